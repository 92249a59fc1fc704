#include "accel/Interpreter/Machine.h"

#include "Threads.h"

#include <map>
#include <mutex>

namespace accel {

BatchRunner::BatchRunner(const isa::Program &program, MachineOptions machineOptions)
    : program(program), options(std::move(machineOptions)),
      machines(program.variables.empty() ? interpreter::threadCount(options.threads) : 1) {
  options.threads = 1;
}

llvm::Error BatchRunner::run(llvm::ArrayRef<BatchItem> items) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::map<size_t, std::string> failures;
  auto fail = [&](size_t index, std::string message) {
    std::lock_guard lock(mutex);
    failures.emplace(index, std::move(message));
    next = items.size();
  };
  interpreter::onThreads(std::min(threads(), items.size()), [&](size_t thread) {
    std::optional<Machine> &machine = machines[thread];
    if (!machine)
      if (llvm::Error error = Machine::create(program, options).moveInto(machine))
        return fail(0, llvm::toString(std::move(error)));
    for (size_t index = next++; index < items.size(); index = next++)
      if (llvm::Error error = machine->run(items[index].inputs, items[index].outputs))
        fail(index, "item " + std::to_string(index) + ": " + llvm::toString(std::move(error)));
  });
  if (!failures.empty())
    return llvm::createStringError(failures.begin()->second);
  return llvm::Error::success();
}

} // namespace accel
