// The families of patterns that import linalg and tensor ops.
#ifndef ACCEL_LIB_CONVERSION_LINALGTOACCEL_PATTERNS_H
#define ACCEL_LIB_CONVERSION_LINALGTOACCEL_PATTERNS_H

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/IR/PatternMatch.h"

namespace accel::linalg_import {

// Named ops and generics are treated alike, by their indexing maps and their bodies. All operands
// of `op` are scalars, or tensors of static and non-zero sizes.

/// Ops without a reduction loop: arithmetic, fills, broadcasts, transposes and gathers.
mlir::LogicalResult importElementwise(mlir::linalg::LinalgOp op, mlir::PatternRewriter &rewriter);
/// Sums of products: convs and matmuls.
mlir::LogicalResult importContraction(mlir::linalg::LinalgOp op, mlir::PatternRewriter &rewriter);
/// Sums and extremes of one tensor: pools and reductions.
mlir::LogicalResult importReduction(mlir::linalg::LinalgOp op, mlir::PatternRewriter &rewriter);

void populateTensorPatterns(mlir::RewritePatternSet &patterns);

/// An integer or a float, before the body widened it.
struct Narrow {
  mlir::Value value;
  bool isUnsigned = false;
  bool operator==(const Narrow &) const = default;
};
Narrow beforeWidening(mlir::Value scalar);

/// The operand of a binary `op` that is not `operand`, or null if neither is.
mlir::Value otherOperand(mlir::Operation *op, mlir::Value operand);

} // namespace accel::linalg_import

#endif // ACCEL_LIB_CONVERSION_LINALGTOACCEL_PATTERNS_H
