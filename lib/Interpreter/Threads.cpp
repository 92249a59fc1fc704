#include "Threads.h"

#include "llvm/Support/Threading.h"

#include <thread>

namespace accel::interpreter {

int64_t threadCount(unsigned requested) {
  return requested != 0 ? requested : llvm::hardware_concurrency().compute_thread_count();
}

void onThreads(size_t count, llvm::function_ref<void(size_t)> function) {
  std::vector<std::jthread> threads;
  for (size_t i = 1; i < count; ++i)
    threads.emplace_back(function, i);
  if (count > 0)
    function(0);
}

/// Runs each core until it needs a message, and sleeps when all of them do.
static void executeCores(llvm::ArrayRef<Task> tasks, size_t thread, size_t threads,
                         Executor &executor, const Links &links) {
  std::map<int32_t, std::vector<Task>> lists;
  for (const Task &task : tasks)
    if (task.core % threads == thread)
      lists[task.core].push_back(task);
  std::vector<llvm::ArrayRef<Task>> cores;
  for (const auto &[core, list] : lists)
    cores.emplace_back(list);

  while (!cores.empty()) {
    uint32_t sends = links.sendCount();
    for (llvm::ArrayRef<Task> &rest : cores)
      rest = executor.executeUntilBlocked(rest);
    std::erase_if(cores, [](llvm::ArrayRef<Task> rest) { return rest.empty(); });
    if (!cores.empty())
      links.sendCount().wait(sends);
  }
}

void executeTasks(llvm::ArrayRef<Task> tasks, llvm::MutableArrayRef<Executor> executors,
                  const Links &links) {
  // In their own order, no task waits.
  if (executors.size() == 1)
    std::ignore = executors.front().executeUntilBlocked(tasks);
  else
    onThreads(executors.size(), [&](size_t thread) {
      executeCores(tasks, thread, executors.size(), executors[thread], links);
    });
}

} // namespace accel::interpreter
