#include "ParallelRun.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::interpreter {

std::vector<int32_t> busyCoresOf(const isa::Program &program) {
  std::vector<int32_t> cores;
  for (int32_t core = 0; core < program.target.numCores(); ++core)
    if (llvm::any_of(program.phases, [&](const isa::Phase &phase) {
          return !phase.cores.empty() && !phase.cores[core].empty();
        }))
      cores.push_back(core);
  return cores;
}

ParallelRun::ParallelRun(const isa::Program &program, const DecodedProgram &decoded,
                         int64_t threads, const Kernels &kernels, Memories &memories, Host &host)
    : program(program), memories(memories), host(host), threadOfCore(program.target.numCores()),
      barrier(threads) {
  std::vector<int32_t> cores = busyCoresOf(program);
  for (auto [rank, core] : llvm::enumerate(cores))
    threadOfCore[core] = rank * threads / cores.size();
  for (int64_t thread = 0; thread < threads; ++thread) {
    workers.push_back({Executor(kernels, program.target.lanes, memories)});
    workers.back().phases.resize(decoded.phases.size());
  }
  for (auto [phase, tasks] : llvm::enumerate(decoded.phases))
    for (llvm::ArrayRef<Task> rest = tasks; !rest.empty();) {
      int32_t core = rest.front().core;
      auto stretch = rest.take_while([&](const Task &task) { return task.core == core; });
      workers[threadOfCore[core]].phases[phase][core].push_back(stretch);
      rest = rest.drop_front(stretch.size());
    }
}

llvm::Error ParallelRun::run() {
  failure.reset();
  onThreads(workers.size(), [&](size_t thread) {
    for (auto [core, owner] : llvm::enumerate(threadOfCore))
      if (owner == thread)
        resetCore(memories, static_cast<int64_t>(core));
    Worker &worker = workers[thread];
    for (auto [phase, cores] : llvm::zip_equal(program.phases, worker.phases)) {
      if (&phase != &program.phases.front())
        barrier.arriveAndWait();
      if (!takeHostSteps(phase, thread))
        return;
      executeCores(cores, worker.executor);
    }
  });
  return failure ? llvm::createStringError(*failure) : llvm::Error::success();
}

/// The uploads that end the list are shared out. The first thread takes the steps before them.
bool ParallelRun::takeHostSteps(const isa::Phase &phase, size_t thread) {
  llvm::ArrayRef<isa::HostStep> serial = phase.host;
  while (!serial.empty() && std::holds_alternative<isa::Upload>(serial.back()))
    serial = serial.drop_back();
  if (!serial.empty()) {
    for (const isa::HostStep &step : serial)
      if (thread == 0 && !failure)
        if (llvm::Error error = host.execute(step))
          failure = llvm::toString(std::move(error));
    barrier.arriveAndWait();
    if (failure)
      return false;
  }
  int64_t coresPerDevice = program.target.coresPerDevice;
  for (const isa::HostStep &step : llvm::drop_begin(phase.host, serial.size()))
    if (threadOfCore[std::get<isa::Upload>(step).device * coresPerDevice] == thread)
      llvm::cantFail(host.execute(step));
  // Another thread's core may share the device.
  if (coresPerDevice > 1)
    barrier.arriveAndWait();
  return true;
}

/// Runs each core until it needs a message, and waits when all of them do.
void ParallelRun::executeCores(const std::map<int32_t, Stretches> &cores, Executor &executor) {
  struct Progress {
    llvm::ArrayRef<Task> current;
    llvm::ArrayRef<llvm::ArrayRef<Task>> later;
  };
  llvm::SmallVector<Progress> unfinished;
  for (const Stretches &stretches : llvm::make_second_range(cores))
    unfinished.push_back({{}, stretches});
  auto advance = [&](Progress &core) {
    const Task *first = core.current.data();
    while ((core.current = executor.executeUntilBlocked(core.current)).empty() &&
           !core.later.empty())
      core.current = core.later.consume_front();
    return core.current.data() != first;
  };
  while (!unfinished.empty()) {
    pollUntil([&] { return llvm::count_if(unfinished, advance) != 0; });
    llvm::erase_if(unfinished, [](const Progress &core) { return core.current.empty(); });
  }
}

} // namespace accel::interpreter
