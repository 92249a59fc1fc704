// Tells a batch from a first axis along which a model combines values.
#ifndef ACCEL_READER_BATCHENTRIES_H
#define ACCEL_READER_BATCHENTRIES_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// A size to which to bind an open first axis, to see what the model does along it. A prime, and
/// longer than the slices that models take.
inline constexpr int64_t probedEntries = 251;

/// The first op of `function` for which it is not proved that each entry of the results depends on
/// that entry of the inputs alone, or null. The function has static shapes, and its inputs whose
/// first size is `probedEntries` hold the entries.
mlir::Operation *findOpThatCombinesEntries(mlir::func::FuncOp function);

} // namespace accel

#endif // ACCEL_READER_BATCHENTRIES_H
