// Groups the ops that the importers left.
#ifndef ACCEL_LIB_HOST_OUTLINE_SEGMENTS_H
#define ACCEL_LIB_HOST_OUTLINE_SEGMENTS_H

#include "accel/Dialect/Accel/Ops.h"

namespace accel::host {

/// Whether `op`, of a function's body, is neither of the `accel` dialect, nor a constant that the
/// machine can hold, nor the terminator.
bool isLeftOver(mlir::Operation *op);

/// Replaces the left-over ops of `body` with `accel.host` ops, and gives those in order. A segment
/// takes every op whose operands are ready, so there are as few barriers as there can be.
mlir::FailureOr<llvm::SmallVector<HostOp>> buildSegments(mlir::Block &body);

/// Whether the result of `op` is its first operand in another shape.
bool isView(mlir::Operation &op);
/// Whether `op` does work, rather than giving a constant or a view.
bool doesWork(mlir::Operation &op);

bool isLoop(mlir::Operation *op);
/// Whether `op` is a loop whose trips do not follow from constants.
bool hasUnknownLength(mlir::Operation *op);

} // namespace accel::host

#endif // ACCEL_LIB_HOST_OUTLINE_SEGMENTS_H
