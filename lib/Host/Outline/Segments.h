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

} // namespace accel::host

#endif // ACCEL_LIB_HOST_OUTLINE_SEGMENTS_H
