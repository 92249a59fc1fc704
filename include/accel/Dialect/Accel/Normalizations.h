// Softmaxes and norms, in terms of simpler ops.
#ifndef ACCEL_DIALECT_ACCEL_NORMALIZATIONS_H
#define ACCEL_DIALECT_ACCEL_NORMALIZATIONS_H

#include "accel/Dialect/Accel/Ops.h"

namespace accel {

inline bool isNormalization(mlir::Operation *op) {
  return llvm::isa<SoftmaxOp, LayerNormOp, RmsNormOp>(op);
}

/// Replaces such an op with reductions and element-wise ops, which keep its `accel` attributes.
void expandNormalization(mlir::RewriterBase &rewriter, mlir::Operation *op);

/// Gives `to` the attributes by which passes know the source layer and the core of `from`.
void inheritPlace(mlir::Operation *from, mlir::Operation *to);

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_NORMALIZATIONS_H
