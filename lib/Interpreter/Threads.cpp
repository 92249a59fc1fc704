#include "Threads.h"

#include "llvm/Support/Threading.h"

#include <chrono>
#include <thread>
#include <vector>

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

void pollUntil(llvm::function_ref<bool()> isDone) {
  using namespace std::chrono;
  for (auto begin = steady_clock::now(); !isDone();)
    if (steady_clock::now() - begin < 1ms)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(100us);
}

void Barrier::arriveAndWait() {
  size_t all = (arrivals++ / threads + 1) * threads;
  pollUntil([&] { return arrivals >= all; });
}

} // namespace accel::interpreter
