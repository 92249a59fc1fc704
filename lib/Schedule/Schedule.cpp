#include "accel/Schedule/Schedule.h"

#include "Constants.h"
#include "Search.h"
#include "accel/ISA/Clock.h"
#include "accel/ISA/Verifier.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace accel::schedule {

char DoesNotFit::ID = 0;

namespace {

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
  stream.resolveAddresses([](const Buffer &) { return true; });
  for (int32_t index : candidate.order.tasks) {
    Task &task = stream.tasks[index];
    isa::Phase &phase = program.phases[task.phase];
    phase.cores.resize(graph.target().numCores());
    phase.cores[task.core].push_back(std::move(task.instruction));
  }
  return program;
}

} // namespace

llvm::Expected<Scheduled> scheduleGraph(const Graph &graph, const std::optional<Trial> &trial) {
  llvm::Expected<Candidate> best = findBestCandidate(graph, trial);
  if (!best)
    return best.takeError();
  isa::Program program = assemble(graph, std::move(*best), !trial);
  if (llvm::Error error = checkDram(program))
    return error;
  // Never write a program that the loader would refuse.
  if (llvm::Error error = trial ? llvm::Error::success() : isa::verify(program))
    return error;
  llvm::Expected<isa::Timeline> timeline = isa::runClock(program);
  if (!timeline)
    return timeline.takeError();
  return Scheduled{std::move(program), std::move(*timeline)};
}

} // namespace accel::schedule
