// Spreads the cores of a phase over host threads.
#ifndef ACCEL_LIB_INTERPRETER_THREADS_H
#define ACCEL_LIB_INTERPRETER_THREADS_H

#include "Executor.h"

namespace accel::interpreter {

/// The threads that the option `threads` stands for.
int64_t threadCount(unsigned requested);

/// Calls `function` with 0 to `count` - 1, all at once, and waits for them.
void onThreads(size_t count, llvm::function_ref<void(size_t)> function);

/// Executes `tasks` on a thread for each executor. Each core keeps its order.
void executeTasks(llvm::ArrayRef<Task> tasks, llvm::MutableArrayRef<Executor> executors,
                  const Links &links);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_THREADS_H
