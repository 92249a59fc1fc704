// What passes between an op, or a host segment, and the rest of a function.
#ifndef ACCEL_HOST_CROSSING_H
#define ACCEL_HOST_CROSSING_H

#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/SetVector.h"

namespace accel::host {

/// Whether a value of `type` can pass to and from the host.
inline bool canCross(mlir::Type type) {
  auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  return tensor && tensor.hasStaticShape() && elementTypeOf(tensor.getElementType());
}

/// The operands of `op`, and the values that its regions use from outside.
inline llvm::SetVector<mlir::Value> inputsOf(mlir::Operation *op) {
  llvm::SetVector<mlir::Value> inputs(op->operand_begin(), op->operand_end());
  mlir::getUsedValuesDefinedAbove(op->getRegions(), inputs);
  return inputs;
}

} // namespace accel::host

#endif // ACCEL_HOST_CROSSING_H
