// Host threads, and how they wait for each other.
#ifndef ACCEL_LIB_INTERPRETER_THREADS_H
#define ACCEL_LIB_INTERPRETER_THREADS_H

#include "llvm/ADT/STLFunctionalExtras.h"

#include <atomic>

namespace accel::interpreter {

/// The threads that the option `threads` stands for.
int64_t threadCount(unsigned requested);

/// Calls `function` with 0 to `count` - 1, all at once, and waits for them. No thread outlives the
/// call, so the process may fork afterwards.
void onThreads(size_t count, llvm::function_ref<void(size_t)> function);

/// Polls until `isDone`. To wake a sleeping thread takes as long as dozens of instructions do, so
/// this naps only after a millisecond.
void pollUntil(llvm::function_ref<bool()> isDone);

/// Holds each thread until all have arrived, any number of times.
class Barrier {
public:
  explicit Barrier(size_t threads) : threads(threads) {}
  void arriveAndWait();

private:
  size_t threads;
  std::atomic<size_t> arrivals = 0;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_THREADS_H
