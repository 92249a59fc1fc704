// The scalars of a linalg body that depend on constants and loop indices only.
#ifndef ACCEL_LIB_CONVERSION_LINALGTOACCEL_KNOWNVALUES_H
#define ACCEL_LIB_CONVERSION_LINALGTOACCEL_KNOWNVALUES_H

#include "Grid.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

#include <memory>

namespace accel::linalg_import {

/// The element of `tensor` that a scalar is, at each point of the loops.
struct Access {
  mlir::Value tensor;
  /// One for each axis of the tensor, and within its bounds.
  llvm::SmallVector<Grid> indices;
};

class KnownValues {
public:
  /// For scalars outside any loop.
  KnownValues() = default;
  explicit KnownValues(mlir::linalg::LinalgOp op);
  /// Takes `input`, an integer in the body of `op`, through all its values as the only loop.
  static KnownValues sweeping(mlir::linalg::LinalgOp op, mlir::Value input);

  Ints getLoopSizes() const { return sizes; }

  /// Null if `scalar` depends on data.
  const Grid *lookup(mlir::Value scalar);
  /// The value of a scalar that is the same at every point, if a double holds it.
  std::optional<double> getUniform(mlir::Value scalar);

  /// What an argument of the body or a `tensor.extract` reads, if the indices are known.
  std::optional<Access> accessOf(mlir::Value scalar);
  /// The operand of the linalg op that `scalar` stands for, or null.
  mlir::OpOperand *operandOf(mlir::Value scalar);

private:
  std::optional<Grid> evaluate(mlir::Value scalar);
  std::optional<Grid> evaluate(mlir::AffineExpr index);
  std::optional<Grid> read(const Access &access);

  mlir::linalg::LinalgOp op;
  llvm::SmallVector<int64_t> sizes;
  /// Whether `sizes` are those of the op's own loops.
  bool hasOwnLoops = false;
  llvm::DenseMap<mlir::Value, std::unique_ptr<Grid>> grids;
};

/// The result of a scalar `arith` or `math` op on known operands. Fails for any other op, and where
/// the result is undefined.
std::optional<Grid> evaluateScalarOp(mlir::Operation *op, llvm::ArrayRef<const Grid *> operands);

} // namespace accel::linalg_import

#endif // ACCEL_LIB_CONVERSION_LINALGTOACCEL_KNOWNVALUES_H
