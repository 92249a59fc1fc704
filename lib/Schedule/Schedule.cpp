#include "accel/Schedule/Schedule.h"

#include "Constants.h"
#include "Fit.h"
#include "Search.h"
#include "accel/ISA/Clock.h"
#include "accel/ISA/Verifier.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace accel::schedule {

char DoesNotFit::ID = 0;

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

isa::Program assemble(const Graph &graph, Candidate candidate, bool withConstants) {
  Stream &stream = candidate.stream;
  isa::Program program = graph.program;
  program.memory = sampleMemory(graph.target(), stream);
  program.dramBytes = candidate.dramBytes;
  placeConstants(graph, stream, withConstants, program);
  // The host may download a constant's rows. The uploads of weights, at the end, have addresses.
  for (auto [phase, lowered] : llvm::zip_equal(program.phases, graph.program.phases))
    for (isa::HostStep &step : llvm::MutableArrayRef(phase.host).take_front(lowered.host.size()))
      std::visit(
          [&](auto &exchange) {
            if constexpr (requires { exchange.address; })
              exchange.address = stream.buffers[stream.dramBuffers[exchange.address]].address;
          },
          step);
  for (auto [buffer, address] : llvm::zip_equal(stream.buffers, candidate.order.accumulators))
    if (buffer.memory == isa::Memory::Accumulators)
      buffer.address = address;
  stream.resolveAddresses([](const Buffer &) { return true; });
  placeInstructions(stream, candidate.order.tasks, program);
  return program;
}

llvm::Expected<Scheduled> timed(isa::Program program, Budget budget) {
  llvm::Expected<isa::Timeline> timeline = isa::runClock(program);
  if (!timeline)
    return timeline.takeError();
  return Scheduled{std::move(program), std::move(*timeline), budget};
}

} // namespace

llvm::Expected<Scheduled> scheduleGraph(const Graph &graph, std::optional<Budget> budget) {
  llvm::Expected<Candidate> best = findBestCandidate(graph, budget);
  if (!best)
    return best.takeError();
  budget = best->budget;
  isa::Program program = assemble(graph, std::move(*best), /*withConstants=*/true);
  if (llvm::Error error = checkDram(program))
    return error;
  // Never write a program that the loader would refuse.
  if (llvm::Error error = isa::verify(program))
    return error;
  return timed(std::move(program), *budget);
}

llvm::Expected<std::optional<Scheduled>> scheduleOnTrial(const Graph &graph, int64_t cyclesToBeat) {
  std::optional<Candidate> best = findFasterCandidate(graph, cyclesToBeat);
  if (!best)
    return std::nullopt;
  Budget budget = best->budget;
  isa::Program program = assemble(graph, std::move(*best), /*withConstants=*/false);
  if (llvm::errorToBool(checkDram(program)))
    return std::nullopt;
  return timed(std::move(program), budget);
}

} // namespace accel::schedule
