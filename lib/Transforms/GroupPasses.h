// What `--accel-align-groups` and `--accel-pack-groups` have in common.
#ifndef ACCEL_TRANSFORMS_GROUPPASSES_H
#define ACCEL_TRANSFORMS_GROUPPASSES_H

#include "Plan.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace accel::layout {

/// `options`, with a number at its start given the option name `name`.
std::string nameLeadingNumber(llvm::StringRef options, llvm::StringRef name);

/// Reports the option `name` unless `value` can be the width of a row.
mlir::LogicalResult checkRowWidth(mlir::Location loc, llvm::StringRef name, int64_t value);

/// Imports the functions within `root`, then plans, explains and rewrites each of their blocks.
mlir::LogicalResult layOutGroups(mlir::Operation *root, llvm::StringRef pass, int64_t lanes,
                                 llvm::function_ref<Plan(const ChannelGraph &)> planner);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_GROUPPASSES_H
