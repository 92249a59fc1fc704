// The families of patterns that import linalg and tensor ops, and what they share.
#ifndef ACCEL_LIB_CONVERSION_LINALGTOACCEL_PATTERNS_H
#define ACCEL_LIB_CONVERSION_LINALGTOACCEL_PATTERNS_H

#include "KnownValues.h"
#include "accel/Conversion/ImportBuilder.h"

#include <functional>

#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace accel::linalg_import {

// Named ops and generics are treated alike, by their indexing maps and their bodies. All operands
// of `op` are scalars, or tensors of static and non-zero sizes.

/// Ops without a reduction loop: arithmetic, fills, broadcasts, transposes and gathers.
mlir::LogicalResult importElementwise(mlir::linalg::LinalgOp op, mlir::PatternRewriter &rewriter);
/// Sums of products: convs and matmuls.
mlir::LogicalResult importContraction(mlir::linalg::LinalgOp op, mlir::PatternRewriter &rewriter);
/// Sums and extremes of one tensor: pools and reductions.
mlir::LogicalResult importSoftmax(mlir::linalg::SoftmaxOp op, mlir::PatternRewriter &rewriter);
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

// Recipes that compute one scalar of a linalg body for all points at once.

/// Matching gives a step and changes no IR, so a body is built only once all of it has matched.
struct Step {
  /// The scalars that it needs.
  llvm::SmallVector<mlir::Value, 3> operands;
  /// Takes a tensor for each of those and gives one. Each tensor has an axis for each loop, of the
  /// loop's size or of size 1.
  std::function<mlir::Value(ImportBuilder &, mlir::ValueRange)> build;
};

/// One `arith` or `math` op, or a select together with its comparison.
std::optional<Step> matchScalarOp(mlir::Operation *op, KnownValues &known);

/// The arithmetic that `tosa.rescale`, an integer `tosa.avg_pool2d` or a shifting `tosa.mul` is
/// lowered to, ending in `scalar`.
std::optional<Step> matchFixedPoint(mlir::Value scalar, KnownValues &known);

/// A function of one integer that looks it up in a constant, as `tosa.table` does.
std::optional<Step> matchTable(mlir::linalg::LinalgOp op, mlir::Value scalar);

inline mlir::Value materialize(ImportBuilder &builder, const Grid &grid) {
  return builder.constant(grid.shape, grid.type, grid.getNumbers());
}

/// No element of `tensor`, read as a signed integer, is further from zero than this.
double largestMagnitude(mlir::Value tensor);

} // namespace accel::linalg_import

#endif // ACCEL_LIB_CONVERSION_LINALGTOACCEL_PATTERNS_H
