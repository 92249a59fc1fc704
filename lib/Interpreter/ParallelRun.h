// Spreads the cores of one run over host threads.
#ifndef ACCEL_LIB_INTERPRETER_PARALLELRUN_H
#define ACCEL_LIB_INTERPRETER_PARALLELRUN_H

#include "Decoder.h"
#include "Executor.h"
#include "Host.h"
#include "Threads.h"

namespace accel::interpreter {

/// The cores that have instructions, in order.
std::vector<int32_t> busyCoresOf(const isa::Program &program);

/// Each thread takes a few neighbouring cores, and the uploads to their devices.
class ParallelRun {
public:
  ParallelRun(const isa::Program &program, const DecodedProgram &decoded, int64_t threads,
              const Kernels &kernels, Memories &memories, Host &host);

  /// Resets the cores' memories, and executes every phase.
  llvm::Error run();

private:
  /// A core's tasks in one phase, as the stretches in which they lie among those of the others.
  using Stretches = std::vector<llvm::ArrayRef<Task>>;

  struct Worker {
    Executor executor;
    /// For each phase, the tasks of each of the thread's cores.
    std::vector<std::map<int32_t, Stretches>> phases;
  };

  bool takeHostSteps(const isa::Phase &phase, size_t thread);
  static void executeCores(const std::map<int32_t, Stretches> &cores, Executor &executor);

  const isa::Program &program;
  Memories &memories;
  Host &host;
  std::vector<size_t> threadOfCore;
  std::vector<Worker> workers;
  Barrier barrier;
  /// The error of a host step, which ends the run.
  std::optional<std::string> failure;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_PARALLELRUN_H
