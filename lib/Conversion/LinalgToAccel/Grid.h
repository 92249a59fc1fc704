// A scalar that is known at compile time at every point of a loop nest.
#ifndef ACCEL_LIB_CONVERSION_LINALGTOACCEL_GRID_H
#define ACCEL_LIB_CONVERSION_LINALGTOACCEL_GRID_H

#include "accel/Dialect/Accel/Constants.h"

#include <optional>
#include <vector>

namespace accel::linalg_import {

using Ints = llvm::ArrayRef<int64_t>;

/// One scalar: an integer sign-extended from its width, or the bits of a double.
using Cell = int64_t;
Cell toCell(mlir::Type type, double value);
/// True is 1.
double toNumber(mlir::Type type, Cell cell);

struct Grid {
  using Rule = llvm::function_ref<std::optional<Cell>(Ints)>;

  mlir::Type type;
  /// A size for each loop: 1 for every loop along which the value does not change.
  llvm::SmallVector<int64_t> shape;
  std::vector<Cell> cells;

  static Grid uniform(mlir::Type type, size_t loops, Cell cell);
  /// `rule` at each point of `shape`. Fails if it does, or if there are too many points.
  static std::optional<Grid> generate(mlir::Type type, Ints shape, Rule rule);
  /// `rule` on the cells of `operands` at each point.
  static std::optional<Grid> combine(mlir::Type type, llvm::ArrayRef<const Grid *> operands,
                                     Rule rule);

  Cell at(Ints point) const;
  bool isUniform() const { return cells.size() == 1; }
  /// Whether `getNumbers` is exact.
  bool fitsDoubles() const { return type.isFloat() || llvm::all_of(cells, fitsDouble); }
  llvm::SmallVector<double> getNumbers() const;
};

/// The shape of `data`, with 1 for every axis along which it does not change.
llvm::SmallVector<int64_t> varyingShape(const ConstantData &data);

} // namespace accel::linalg_import

#endif // ACCEL_LIB_CONVERSION_LINALGTOACCEL_GRID_H
