#include "accel/Schedule/Schedule.h"

#include "Allocate.h"
#include "Emit.h"
#include "Order.h"
#include "Planner.h"
#include "accel/ISA/Binary.h"
#include "accel/ISA/Verifier.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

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

  /// Instructions whose addresses in the scratchpad are settled.
  std::optional<Stream> emit(const Plan &plan) {
    obstacle = findDramShortage(profile, plan);
    if (obstacle)
      return std::nullopt;
    std::optional<Stream> stream = emitPlan(graph, plan, mostInstructions);
    if (!stream)
      obstacle = {
          -1, llvm::formatv(
                  "takes more than the limit of {0} instructions: a larger scratchpad needs fewer",
                  mostInstructions)};
    return stream && allocateScratchpads(graph.target(), *stream) ? std::move(stream)
                                                                  : std::nullopt;
  }

  Graph graph;
  std::shared_ptr<const TargetCostModel> costs;
  Profile profile;
  /// What rules out every smaller budget too.
  std::optional<Misfit> obstacle;
  /// At first, what the loader takes.
  int64_t mostInstructions = 2'000'000;
  /// Different budgets often give the same plan.
  std::vector<Plan> misfits;
  std::optional<Plan> latestFit;
};

Scheduler::Scheduler(Graph graph, std::shared_ptr<const TargetCostModel> costs)
    : state(std::make_shared<State>(std::move(graph), std::move(costs))) {}

llvm::Expected<Attempt> Scheduler::attempt(Budget budget, int64_t cyclesToBeat) {
  const Graph &graph = state->graph;
  const Target &target = graph.target();
  if (double least = state->profile.leastCycles(); least > static_cast<double>(cyclesToBeat))
    return Attempt{.reason =
                       llvm::formatv("a matrix unit or a link alone takes {0:F0} cycles", least)};
  std::optional<Plan> plan = state->obstacle ? std::nullopt : planGraph(state->profile, budget);
  if (plan && plan == state->latestFit)
    return Attempt{.reason = "has the same stages as the last"};
  std::optional<Stream> stream =
      plan && !llvm::is_contained(state->misfits, *plan) ? state->emit(*plan) : std::nullopt;
  if (state->obstacle)
    return Attempt{.reason = state->latestFit ? "needs far more instructions or DRAM than the last"
                                              : state->obstacle->reason};
  if (!stream) {
    if (plan)
      state->misfits.push_back(std::move(*plan));
    return Attempt{.reason = "does not fit the scratchpad", .isFragmented = true};
  }
  state->latestFit = plan;
  state->mostInstructions = std::ssize(stream->tasks) * 3 / 2;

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

  for (auto [device, bytes] :
       llvm::zip_equal(target.devices, dramWithConstants(target, *stream, program.dramBytes))) {
    draft.dramBytes = std::max(draft.dramBytes, bytes);
    draft.isOverfull |= bytes > device.dramBytes;
  }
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
          std::optional<Plan> plan =
              larger.obstacle ? std::nullopt : planGraph(larger.profile, {0, total});
          return plan && larger.emit(*plan);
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
