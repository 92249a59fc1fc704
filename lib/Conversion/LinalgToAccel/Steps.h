// Recipes that compute one scalar of a linalg body for all points at once.
#ifndef ACCEL_LIB_CONVERSION_LINALGTOACCEL_STEPS_H
#define ACCEL_LIB_CONVERSION_LINALGTOACCEL_STEPS_H

#include "KnownValues.h"

#include "accel/Conversion/ImportBuilder.h"

#include <functional>

namespace accel::linalg_import {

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

} // namespace accel::linalg_import

#endif // ACCEL_LIB_CONVERSION_LINALGTOACCEL_STEPS_H
