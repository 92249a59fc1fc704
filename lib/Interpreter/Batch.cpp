#include "accel/Interpreter/Machine.h"

#include "Threads.h"

namespace accel {

llvm::Error runBatch(const isa::Program &program, const MachineOptions &options,
                     llvm::ArrayRef<BatchItem> items) {
  auto threads = static_cast<size_t>(interpreter::threadCount(options.threads));
  size_t machines = std::min(threads, items.size());
  MachineOptions each = options;
  each.threads = static_cast<unsigned>(threads / std::max<size_t>(machines, 1));

  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::map<size_t, std::string> failures;
  auto fail = [&](size_t index, std::string message) {
    std::lock_guard lock(mutex);
    failures.emplace(index, std::move(message));
    next = items.size();
  };
  interpreter::onThreads(machines, [&](size_t) {
    llvm::Expected<Machine> machine = Machine::create(program, each);
    if (!machine)
      return fail(0, llvm::toString(machine.takeError()));
    for (size_t index = next++; index < items.size(); index = next++)
      if (llvm::Error error = machine->run(items[index].inputs, items[index].outputs))
        fail(index, "item " + std::to_string(index) + ": " + llvm::toString(std::move(error)));
  });
  if (!failures.empty())
    return llvm::createStringError(failures.begin()->second);
  return llvm::Error::success();
}

} // namespace accel
