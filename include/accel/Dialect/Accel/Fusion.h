// Groups ops into what one instruction can do.
#ifndef ACCEL_DIALECT_ACCEL_FUSION_H
#define ACCEL_DIALECT_ACCEL_FUSION_H

#include "accel/Dialect/Accel/Ops.h"

namespace accel {

/// An op, and the ops after it that are its epilogue. An epilogue op with nothing to join is a root
/// too, and is then also in its own field.
struct Fused {
  mlir::Operation *root = nullptr;
  RescaleOp rescale;
  ClampOp clamp;
  TableOp table;
  ActivationOp activation;
  mlir::Value result;

  /// The ops after the root, in order.
  llvm::SmallVector<mlir::Operation *> epilogue() const;
};

Fused fuseFrom(mlir::Operation *root);

/// Whether `op` is a widening rescale that its users, element-wise ops all, do on the way in.
bool isOperandRescale(mlir::Operation *op);

/// The left shift that `rescale` amounts to, if it is exactly one.
std::optional<int32_t> asLeftShift(RescaleOp rescale);

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_FUSION_H
