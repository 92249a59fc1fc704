#include "accel/Schedule/Schedule.h"

#include "Allocate.h"
#include "Constants.h"
#include "Emit.h"
#include "Order.h"
#include "Planner.h"
#include "accel/ISA/Clock.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace accel::schedule {

char DoesNotFit::ID = 0;

namespace {

struct Candidate {
  Stream stream;
  Order order;
  std::vector<int64_t> dramBytes;
};

bool isParameterBlock(const Buffer &buffer) {
  return buffer.memory == isa::Memory::Dram && buffer.transient;
}

/// Resolves the addresses in the buffers that `select` picks. Those of others stay far above.
void resolveAddresses(Stream &stream, llvm::function_ref<bool(const Buffer &)> select) {
  for (Task &task : stream.tasks)
    forEachAddress(task.instruction.operation, [&](int64_t &address) {
      if (select(stream.buffers[bufferAt(address)]))
        address = stream.resolve(address);
    });
}

std::optional<Candidate> tryBudget(const Profile &profile, const Budget &budget) {
  const Graph &graph = profile.graph;
  std::optional<Plan> plan = planGraph(profile, budget);
  if (getenv("ACCEL_DEBUG")) {
    llvm::errs() << "budget " << budget.resident << " " << budget.total << (plan ? "" : " no plan")
                 << "\n";
    if (plan && getenv("ACCEL_DEBUG")[0] == '2')
      for (auto &stage : plan->stages) {
        llvm::errs() << "    stage steps " << (stage.members[0].progress.size() + 1) / 2
                     << " reserve " << stage.reserve << ":";
        for (auto &m : stage.members) {
          auto &l = graph.layers[m.layer];
          auto &p = plan->tensors[l.output];
          llvm::errs() << " " << "CVSM"[l.work.index()] << l.source << "[" << m.tiling.lines << "x"
                       << m.tiling.columns << "x" << m.tiling.rows
                       << (m.tiling.holdParameters ? "h" : "")
                       << (m.tiling.limits.streamInput ? "s" : "") << "]" << (p.resident ? "R" : "")
                       << (p.inDram ? "D" : "");
        }
        llvm::errs() << "\n";
      }
  }
  if (!plan)
    return std::nullopt;
  Candidate candidate = {emitPlan(graph, *plan)};
  Stream &stream = candidate.stream;
  if (!allocateScratchpads(graph.target(), stream))
    return std::nullopt;
  candidate.dramBytes = allocateDram(graph, stream);
  std::vector<bool> isConstant(stream.buffers.size());
  for (auto [tensor, buffer] : llvm::zip_equal(graph.tensors, stream.dramBuffers))
    if (!tensor.constant.data.empty())
      isConstant[buffer] = true;
  resolveAddresses(stream, [&](const Buffer &buffer) {
    return buffer.memory != isa::Memory::Accumulators && !isParameterBlock(buffer) &&
           !isConstant[&buffer - stream.buffers.data()];
  });
  candidate.order = orderStream(graph.target(), stream);
  return candidate;
}

/// A plan can fail to fit by fragmentation, and is then made again for less of the scratchpad.
std::optional<Candidate> tryResidentShare(const Profile &profile, double resident) {
  for (double total : {0.92, 0.8, 0.65, 0.5})
    if (std::optional<Candidate> candidate = tryBudget(profile, {resident, total}))
      return candidate;
  return std::nullopt;
}

llvm::Error checkAccumulators(const Graph &graph) {
  for (const Layer &layer : graph.layers) {
    const auto *conv = std::get_if<Conv>(&layer.work);
    int64_t needed = conv ? graph.target().lanes * byteSize(conv->matmul.output.type) : 0;
    if (needed > graph.target().deviceOf(graph.outputOf(layer).core).accumulatorBytes)
      return llvm::make_error<DoesNotFit>(
          layer.source, llvm::formatv("does not fit the accumulators: {0} bytes would do", needed));
  }
  return llvm::Error::success();
}

llvm::Error scratchpadTooSmall(const Profile &profile) {
  const Graph &graph = profile.graph;
  int32_t worst = 0;
  int64_t needed = 0;
  for (int32_t layer = 0; layer < std::ssize(graph.layers); ++layer)
    if (int64_t bytes = leastScratchpad(profile, layer); bytes > needed)
      std::tie(worst, needed) = std::pair(layer, bytes);
  const Layer &layer = graph.layers[worst];
  int64_t size = graph.target().deviceOf(graph.outputOf(layer).core).scratchpadBytes;
  // Twice the least leaves room for any fragmentation.
  return llvm::make_error<DoesNotFit>(
      layer.source, llvm::formatv("does not fit a scratchpad of {0} bytes: {1} KiB would do", size,
                                  llvm::divideCeil(2 * needed, 1024)));
}

llvm::Error checkDram(const isa::Program &program) {
  for (auto [index, device, used] : llvm::enumerate(program.target.devices, program.dramBytes))
    if (used > device.dramBytes)
      return llvm::make_error<DoesNotFit>(
          -1, llvm::formatv("does not fit the {0} bytes of DRAM of device {1}: it needs {2} bytes "
                            "({3} MiB would do)",
                            device.dramBytes, index, used, llvm::divideCeil(used, 1 << 20)));
  return llvm::Error::success();
}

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
    for (auto [task, bytes] : llvm::zip(stream.tasks, change)) {
      live += bytes;
      if (task.core == core)
        peaks[task.instruction.layer] = std::max(peaks[task.instruction.layer], live);
    }
    for (auto [layer, bytes] : peaks)
      samples.push_back({core, layer, bytes});
  }
  return samples;
}

isa::Program assemble(const Graph &graph, Candidate candidate, bool withConstants) {
  Stream &stream = candidate.stream;
  isa::Program program = graph.program;
  for (isa::Phase &phase : program.phases)
    for (isa::HostStep &step : phase.host)
      std::visit(
          [&](auto &exchange) {
            if constexpr (requires { exchange.address; })
              exchange.address = stream.buffers[stream.dramBuffers[exchange.address]].address;
          },
          step);
  program.memory = sampleMemory(graph.target(), stream);
  program.dramBytes = candidate.dramBytes;
  placeConstants(graph, stream, withConstants, program);
  for (auto [buffer, address] : llvm::zip_equal(stream.buffers, candidate.order.accumulators))
    if (buffer.memory == isa::Memory::Accumulators)
      buffer.address = address;
  resolveAddresses(stream, [](const Buffer &) { return true; });
  for (int32_t index : candidate.order.tasks) {
    Task &task = stream.tasks[index];
    isa::Phase &phase = program.phases[task.phase];
    phase.cores.resize(graph.target().numCores());
    phase.cores[task.core].push_back(std::move(task.instruction));
  }
  return program;
}

} // namespace

llvm::Expected<Scheduled> scheduleGraph(const Graph &graph, bool withConstants) {
  if (llvm::Error error = checkAccumulators(graph))
    return error;
  Profile profile(graph);
  std::optional<Candidate> best;
  for (double resident : {0.42, 0.15, 0.0}) {
    std::optional<Candidate> next = tryResidentShare(profile, resident);
    if (next && (!best || next->order.cycles < best->order.cycles))
      best = std::move(next);
    if (best && best->order.isNearBound())
      break;
  }
  if (!best)
    return scratchpadTooSmall(profile);
  isa::Program program = assemble(graph, std::move(*best), withConstants);
  if (llvm::Error error = checkDram(program))
    return error;
  llvm::Expected<isa::Timeline> timeline = isa::runClock(program);
  if (!timeline)
    return timeline.takeError();
  return Scheduled{std::move(program), std::move(*timeline)};
}

} // namespace accel::schedule
