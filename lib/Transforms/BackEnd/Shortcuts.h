// Exact rewrites of quantised layers, which do not depend on a layout.
#ifndef ACCEL_TRANSFORMS_BACKEND_SHORTCUTS_H
#define ACCEL_TRANSFORMS_BACKEND_SHORTCUTS_H

#include "accel/Support/BackEndProfile.h"

#include "mlir/IR/Block.h"

namespace accel::backend {

/// Leaves one rescale on each operand of a quantised add, and makes depthwise convs of sums of
/// bytes if the profile prefers them.
void takeShortcuts(mlir::Block &block, const BackEndProfile &profile);

/// Makes the constant operand of a quantised sum or product a rescale of bytes, as the other one
/// is. Back ends fuse both rescales or neither. It comes last, as an import would undo it.
void narrowConstants(mlir::Block &block);

} // namespace accel::backend

#endif // ACCEL_TRANSFORMS_BACKEND_SHORTCUTS_H
