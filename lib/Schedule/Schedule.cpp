#include "accel/Schedule/Schedule.h"

#include "Allocate.h"
#include "Emit.h"
#include "Order.h"
#include "Planner.h"
#include "accel/ISA/Binary.h"
#include "accel/ISA/Verifier.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <map>

namespace accel::schedule {

namespace {

/// The most scratchpad bytes that are live during the tasks of each layer.
std::vector<isa::MemorySample> sampleMemory(const Target &target, const Stream &stream) {
  std::vector<isa::MemorySample> samples;
  for (int32_t core = 0; core < target.numCores(); ++core) {
    std::vector<int64_t> change(stream.tasks.size() + 1);
    for (const Buffer &buffer : stream.buffers) {
      if (buffer.core == core && buffer.memory == isa::Memory::Scratchpad) {
        change[buffer.life.begin] += buffer.size;
        change[buffer.life.end] -= buffer.size;
      }
    }
    std::map<int32_t, int64_t> peaks;
    int64_t live = 0;
    for (auto [task, instruction, bytes] : llvm::zip(stream.tasks, stream.instructions, change)) {
      live += bytes;
      if (task.core == core)
        peaks[instruction.layer] = std::max(peaks[instruction.layer], live);
    }
    for (auto [layer, bytes] : peaks)
      samples.push_back({core, layer, bytes});
  }
  return samples;
}

/// For each stage, the cycle by which its core has computed as long as that stage and the earlier
/// ones take. A stage that overlaps with the next thus gains nothing by leaving its tail to it.
std::vector<int64_t> findFinishes(const Stream &stream, llvm::ArrayRef<int32_t> order,
                                  const isa::Timeline &timeline, size_t stages) {
  struct Core {
    std::vector<isa::Event> events;
    std::map<int32_t, int64_t> workOfStage;
  };
  std::map<int32_t, Core> cores;
  std::map<std::pair<int32_t, int32_t>, size_t> counts;
  for (int32_t index : order) {
    const Task &task = stream.tasks[index];
    const isa::Event &event =
        timeline.events[task.phase][task.core][counts[{task.phase, task.core}]++];
    if (task.unit <= isa::Unit::Vector) {
      cores[task.core].events.push_back(event);
      cores[task.core].workOfStage[task.stage] += event.end - event.start;
    }
  }
  std::vector<int64_t> finishes(stages);
  for (auto &[events, workOfStage] : llvm::make_second_range(cores)) {
    std::ranges::sort(events, {}, &isa::Event::end);
    auto next = events.begin();
    for (int64_t left = 0; auto [stage, work] : workOfStage) {
      for (left += work; left > 0; ++next)
        left -= next->end - next->start;
      finishes[stage] = std::prev(next)->end + left;
    }
  }
  return finishes;
}

/// Moves the instructions to their phases and cores, in the given order of tasks.
void placeInstructions(Stream &stream, llvm::ArrayRef<int32_t> order, isa::Program &program) {
  int64_t cores = program.target.numCores();
  std::vector<size_t> counts(program.phases.size() * cores);
  for (const Task &task : stream.tasks)
    ++counts[task.phase * cores + task.core];
  for (int32_t index : order) {
    const Task &task = stream.tasks[index];
    isa::Phase &phase = program.phases[task.phase];
    phase.cores.resize(cores);
    phase.cores[task.core].reserve(counts[task.phase * cores + task.core]);
    phase.cores[task.core].push_back(std::move(stream.instructions[index]));
  }
}

} // namespace

struct Draft::Details {
  Plan plan;
  /// Without its instructions.
  Stream stream;
};

struct Scheduler::State {
  State(Graph own, std::shared_ptr<const TargetCostModel> model)
      : graph(std::move(own)), costs(std::move(model)), profile(graph, *costs),
        obstacle(findAccumulatorShortage(graph)) {}

  /// A plan, and its instructions with their addresses in the scratchpad, if they fit.
  struct Emitted {
    std::optional<Plan> plan;
    std::optional<Stream> stream;
  };
  /// Lowers the `limits` of the stages that do not fit.
  Emitted emit(std::optional<Plan> plan, std::vector<int64_t> &limits, bool mayCrowd);
  /// Plans again, a few times, while fragmentation defeats some stages.
  Emitted emit(const Budget &budget);
  llvm::Expected<Attempt> attempt(Emitted emitted, int64_t cyclesToBeat);
  void countDram(Stream &stream, Draft &draft) const;

  Graph graph;
  std::shared_ptr<const TargetCostModel> costs;
  Profile profile;
  /// What rules out every smaller budget too.
  std::optional<Misfit> obstacle;
  /// At first, what the loader takes.
  int64_t mostInstructions = 2'000'000;
  /// Different budgets often give the same plan.
  std::vector<Plan> fits;
  std::vector<TimedPlan> timed;
  bool countsDramExactly = false;
};

Scheduler::Scheduler(Graph graph, std::shared_ptr<const TargetCostModel> costs,
                     bool countsDramExactly)
    : state(std::make_shared<State>(std::move(graph), std::move(costs))) {
  state->countsDramExactly = countsDramExactly;
}

llvm::Expected<Attempt> Scheduler::attempt(Budget budget, int64_t cyclesToBeat) {
  if (double least = state->profile.leastCycles(); least > static_cast<double>(cyclesToBeat))
    return Attempt{.reason =
                       llvm::formatv("a matrix unit or a link alone takes {0:F0} cycles", least)};
  return state->attempt(state->emit(budget), cyclesToBeat);
}

llvm::Expected<Attempt> Scheduler::attemptBestParts(int64_t cyclesToBeat) {
  std::vector<int64_t> limits(state->graph.layers.size());
  return state->attempt(state->emit(stitchPlans(state->profile, state->timed), limits, true),
                        cyclesToBeat);
}

Scheduler::State::Emitted Scheduler::State::emit(std::optional<Plan> plan,
                                                 std::vector<int64_t> &limits, bool mayCrowd) {
  if (!plan || llvm::is_contained(fits, *plan))
    return {std::move(plan)};
  obstacle = findDramShortage(profile, *plan);
  if (obstacle)
    return {std::move(plan)};
  std::optional<Stream> stream = emitPlan(graph, *plan, mostInstructions);
  if (!stream) {
    obstacle = {
        -1, llvm::formatv(
                "takes more than the limit of {0} instructions: a larger scratchpad needs fewer",
                mostInstructions)};
    return {std::move(plan)};
  }
  std::vector<const Buffer *> misfits = allocateScratchpads(graph.target(), *stream, mayCrowd);
  for (const Buffer *buffer : misfits) {
    const Stage &stage = plan->stages[stream->tasks[buffer->life.begin].stage];
    for (const Stage::Member &member : stage.members)
      limits[member.layer] =
          std::llround(static_cast<double>(stage.bytes) * tuning::shareAfterMisfit);
  }
  return {std::move(plan), misfits.empty() ? std::move(stream) : std::nullopt};
}

Scheduler::State::Emitted Scheduler::State::emit(const Budget &budget) {
  std::vector<int64_t> limits(graph.layers.size(), INT64_MAX);
  Emitted emitted;
  for (int round = 0; round <= tuning::replannings && !obstacle; ++round) {
    std::optional<Plan> plan = planGraph(profile, budget, limits);
    // If no stage can give way, the last plan may still fit when crowded.
    bool isLast = !plan || round == tuning::replannings;
    emitted = emit(plan ? std::move(plan) : std::move(emitted.plan), limits, isLast);
    if (emitted.stream || isLast || llvm::is_contained(fits, *emitted.plan))
      break;
  }
  return emitted;
}

void Scheduler::State::countDram(Stream &stream, Draft &draft) const {
  auto count = [&](llvm::ArrayRef<int64_t> used) {
    draft.dramBytes = *llvm::max_element(used);
    draft.isOverfull =
        !llvm::all_of_zip(used, graph.target().devices, [](int64_t bytes, const Device &device) {
          return bytes <= device.dramBytes;
        });
  };
  count(dramWithConstants(graph.target(), stream, draft.program.dramBytes));
  if (!draft.isOverfull && !countsDramExactly)
    return;
  isa::Program trial = graph.program;
  trial.dramBytes = draft.program.dramBytes;
  placeConstants(graph, stream, trial);
  count(trial.dramBytes);
}

llvm::Expected<Attempt> Scheduler::State::attempt(Emitted emitted, int64_t cyclesToBeat) {
  auto &[plan, stream] = emitted;
  const Target &target = graph.target();
  if (plan && llvm::is_contained(fits, *plan))
    return Attempt{.reason = "has the same stages as an earlier one"};
  if (obstacle)
    return Attempt{.reason = !fits.empty() ? "needs far more instructions or DRAM than the last"
                                           : obstacle->reason};
  if (!stream)
    return Attempt{.reason = "does not fit the scratchpad", .isFragmented = true};
  fits.push_back(*plan);
  mostInstructions = std::min(
      mostInstructions, std::max(std::ssize(stream->tasks) * 3 / 2, 2 * tuning::longForRestyling));

  Draft draft = {graph.program};
  isa::Program &program = draft.program;
  program.dramBytes = allocateDram(graph, *stream);
  resolveAddresses(stream->instructions, stream->buffers, [](const Buffer &buffer) {
    return buffer.memory != isa::Memory::Accumulators && !buffer.constant;
  });
  Order order = orderStream(target, *stream, cyclesToBeat);
  assert(order.tasks.size() == stream->tasks.size() && "the order has every task");
  if (order.isFarAbove(cyclesToBeat))
    return Attempt{
        .reason = llvm::formatv("was not timed: its order takes about {0} cycles", order.cycles)};
  for (auto [buffer, address] : llvm::zip_equal(stream->buffers, order.accumulators))
    if (buffer.memory == isa::Memory::Accumulators)
      buffer.address = address;
  resolveAddresses(stream->instructions, stream->buffers,
                   [](const Buffer &buffer) { return !buffer.constant; });
  program.memory = sampleMemory(target, *stream);
  placeInstructions(*stream, order.tasks, program);
  // Nothing writes a constant, so the clock does not need its address.
  if (llvm::Error error = isa::runClock(program).moveInto(draft.timeline))
    return error;
  assert(draft.timeline.cycles >= order.bound && "candidates are dropped by this bound");

  countDram(*stream, draft);
  timed.push_back({*plan, findFinishes(*stream, order.tasks, draft.timeline, plan->stages.size())});
  draft.instructions = std::ssize(order.tasks);
  draft.mayImprove = draft.timeline.cycles > order.bound * (1 + tuning::worthRestyling) &&
                     std::ssize(order.tasks) < tuning::longForRestyling;
  draft.isFinal = order.isNearBound() || std::ssize(order.tasks) > tuning::longProgram;
  stream->instructions = {};
  draft.details = std::make_shared<Draft::Details>(std::move(*plan), std::move(*stream));
  return Attempt{std::move(draft)};
}

Misfit Scheduler::explainMisfit() const {
  if (state->obstacle)
    return *state->obstacle;
  const Graph &graph = state->graph;
  int32_t worst = 0;
  int64_t needed = 0;
  for (int32_t layer = 0; layer < std::ssize(graph.layers); ++layer)
    if (int64_t bytes = leastScratchpad(state->profile, layer); bytes > needed)
      std::tie(worst, needed) = std::pair(layer, bytes);
  // The estimate leaves out fragmentation, so a size is tried before it is named.
  for (;; needed += needed / 4) {
    needed = static_cast<int64_t>(llvm::alignTo(needed, 1024));
    State larger(graph, state->costs);
    for (Device &device : larger.graph.program.target.devices) {
      device.dramBytes = INT64_MAX;
      device.scratchpadBytes = std::max(device.scratchpadBytes, needed);
    }
    if (needed > INT32_MAX || llvm::any_of(tuning::totalShares, [&](double total) {
          return larger.emit({0, total}).stream.has_value();
        }))
      break;
  }
  int64_t size =
      std::ranges::min(graph.target().devices, {}, &Device::scratchpadBytes).scratchpadBytes;
  return {graph.layers[worst].source,
          llvm::formatv("does not fit a scratchpad of {0} bytes: {1} KiB would do", size,
                        needed / 1024)};
}

void Scheduler::printPlan(const Draft &draft, llvm::raw_ostream &stream) const {
  schedule::printPlan(state->graph, draft.details->plan, stream);
}

llvm::Expected<isa::Program> Scheduler::finish(Draft draft) const {
  Stream &stream = draft.details->stream;
  isa::Program &program = draft.program;
  placeConstants(state->graph, stream, program);
  limitFloors(state->profile, program.layers);
  for (auto [phase, lowered] : llvm::zip_equal(program.phases, state->graph.program.phases)) {
    // The host may download a constant's rows. The uploads of weights, at the end, have addresses.
    for (isa::HostStep &step : llvm::MutableArrayRef(phase.host).take_front(lowered.host.size()))
      std::visit(
          [&](auto &exchange) {
            if constexpr (requires { exchange.address; })
              exchange.address = stream.buffers[stream.dramBuffers[exchange.address]].address;
          },
          step);
    for (std::vector<isa::Instruction> &code : phase.cores)
      resolveAddresses(code, stream.buffers, [](const Buffer &buffer) { return buffer.constant; });
  }
  if (llvm::Error error = checkDram(program))
    return error;
  // Never write a program that the loader would refuse.
  if (llvm::Error error = isa::verify(program))
    return error;
  assert((llvm::cantFail(isa::verifyEncodable(program)), true));
  return std::move(program);
}

} // namespace accel::schedule
