// Runs tensor ops on the host's processor, through upstream MLIR's lowerings.
#ifndef ACCEL_HOST_EXECUTABLE_H
#define ACCEL_HOST_EXECUTABLE_H

#include "accel/Runtime/HostInterface.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <memory>

namespace accel {

class HostExecutable {
public:
  /// Checks and compiles the text of a module with one function, `main`. It need not be trusted.
  /// A run fails if its `while` and `for` loops take more than `loopLimit` trips in all.
  static llvm::Expected<HostExecutable> compile(llvm::StringRef source, int64_t loopLimit);

  /// Fails unless the buffers are those of `main`. Several threads may call it at once.
  llvm::Error run(llvm::ArrayRef<AccelHostBuffer> inputs,
                  llvm::ArrayRef<AccelHostBuffer> outputs) const;

private:
  struct State;
  explicit HostExecutable(std::shared_ptr<const State> state) : state(std::move(state)) {}

  std::shared_ptr<const State> state;
};

} // namespace accel

#endif // ACCEL_HOST_EXECUTABLE_H
