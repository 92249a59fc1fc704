// How the command-line tools start and fail.
#ifndef ACCEL_SUPPORT_TOOL_H
#define ACCEL_SUPPORT_TOOL_H

#include "llvm/Support/Error.h"
#include "llvm/Support/InitLLVM.h"

namespace accel {

/// The first object of a tool's `main`. From then on, running out of memory is an error like any
/// other: a message, exit status 1, and no output file.
class Tool {
public:
  Tool(llvm::StringLiteral name, int &argc, char **&argv);

  /// Prints `error`, if it is one, and gives the exit status.
  int finish(llvm::Error error) const;

private:
  llvm::InitLLVM init;
  llvm::StringLiteral name;
};

} // namespace accel

#endif // ACCEL_SUPPORT_TOOL_H
