// Spreads the cores of one run over host threads.
#ifndef ACCEL_LIB_INTERPRETER_PARALLELRUN_H
#define ACCEL_LIB_INTERPRETER_PARALLELRUN_H

#include "Decoder.h"
#include "Executor.h"
#include "Host.h"
#include "Threads.h"

namespace accel::interpreter {

/// How many threads can share a run. One, if a core may write DRAM that another uses in the same
/// phase: the result would depend on the threads' timing.
int64_t usefulThreads(const isa::Program &program);

/// Each thread is at home on a few neighbouring cores, and makes the uploads to their devices.
/// While all of those wait for messages, it helps out on the others.
class ParallelRun {
public:
  ParallelRun(const isa::Program &program, const DecodedProgram &decoded, int64_t threads,
              const Kernels &kernels, Memories &memories, Host &host);

  /// Resets the cores' memories, and executes every phase.
  llvm::Error run();

private:
  /// A core's tasks in one phase.
  struct alignas(cacheLineBytes) Job {
    size_t home = 0;
    /// The stretches in which the tasks lie among those of the other cores.
    std::vector<llvm::ArrayRef<Task>> stretches;
    /// Held by the thread that executes the tasks, and guards what is left of them.
    std::atomic_flag taken;
    llvm::ArrayRef<Task> current;
    llvm::ArrayRef<llvm::ArrayRef<Task>> later;
    std::atomic<bool> done;

    /// Executes tasks until one needs a message, and says whether there were any.
    bool tryToAdvance(Executor &executor);
  };
  using Jobs = std::map<int32_t, Job>;

  bool takeHostSteps(const isa::Phase &phase, size_t thread);
  void execute(Jobs &jobs, size_t thread);

  const isa::Program &program;
  Memories &memories;
  Host &host;
  std::vector<size_t> threadOfCore;
  std::vector<Jobs> phases;
  /// One for each thread.
  std::vector<Executor> executors;
  Barrier barrier;
  /// The error of a host step, which ends the run.
  std::optional<std::string> failure;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_PARALLELRUN_H
