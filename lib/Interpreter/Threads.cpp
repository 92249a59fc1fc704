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
static void executeCores(std::map<int32_t, std::deque<const Task *>> cores, Executor &executor,
                         const Links &links) {
  while (!cores.empty()) {
    uint32_t sends = links.sendCount();
    for (auto &[core, tasks] : cores)
      while (!tasks.empty() && executor.execute(*tasks.front()))
        tasks.pop_front();
    std::erase_if(cores, [](const auto &core) { return core.second.empty(); });
    if (!cores.empty())
      links.sendCount().wait(sends);
  }
}

void executeTasks(llvm::ArrayRef<Task> tasks, llvm::MutableArrayRef<Executor> executors,
                  const Links &links) {
  if (executors.size() == 1) {
    for (const Task &task : tasks)
      executors.front().execute(task);
    return;
  }
  onThreads(executors.size(), [&](size_t thread) {
    std::map<int32_t, std::deque<const Task *>> cores;
    for (const Task &task : tasks)
      if (task.core % executors.size() == thread)
        cores[task.core].push_back(&task);
    executeCores(std::move(cores), executors[thread], links);
  });
}

} // namespace accel::interpreter
