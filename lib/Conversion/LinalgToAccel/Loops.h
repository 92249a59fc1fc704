// Relates the loops of a linalg op to the axes of its operands.
#ifndef ACCEL_LIB_CONVERSION_LINALGTOACCEL_LOOPS_H
#define ACCEL_LIB_CONVERSION_LINALGTOACCEL_LOOPS_H

#include "Grid.h"

#include "accel/Conversion/ImportBuilder.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"

namespace accel::linalg_import {

using Loops = llvm::SmallVector<int64_t>;

/// The "loop" of an axis of size 1 that is read at 0.
inline constexpr int64_t noLoop = -1;

/// An axis that is read at `position * stride + tap * dilation`.
struct WindowLoops {
  int64_t position = noLoop;
  int64_t tap = noLoop;
  int64_t stride = 1;
  int64_t dilation = 1;
};

/// An operand whose axes each follow a loop of their own, or a window.
struct Operand {
  mlir::Value value;
  /// The loop of each axis. For a window, that of its position.
  Loops loops;
  llvm::SmallVector<WindowLoops, 2> windows;

  static std::optional<Operand> of(mlir::linalg::LinalgOp op, mlir::OpOperand *operand);

  bool follows(int64_t loop) const { return llvm::is_contained(loops, loop); }
  /// The tensor with an axis for each of `groups`, which joins the axes of that group's loops.
  /// Every axis that is left out has size 1.
  mlir::Value arrange(ImportBuilder &builder, llvm::ArrayRef<Loops> groups) const;
  /// The inverse of `arrange`: `arranged` in this operand's shape.
  mlir::Value restore(ImportBuilder &builder, mlir::Value arranged,
                      llvm::ArrayRef<Loops> groups) const;
};

/// A group for each of `count` loops.
llvm::SmallVector<Loops> eachLoop(size_t count);

/// The two windows of a conv or pool, lines first.
struct Plane {
  std::array<WindowLoops, 2> windows;
  /// The loops' sizes.
  std::array<int64_t, 2> positions = {1, 1};
  std::array<int64_t, 2> kernel = {1, 1};

  /// Fails if there are more than two windows.
  static std::optional<Plane> of(llvm::ArrayRef<WindowLoops> windows, Ints loopSizes);

  Window getWindow() const { return {getAxis(0), getAxis(1)}; }
  WindowAxis getAxis(size_t axis) const;
  /// Cuts an NHWC tensor where it has room for more windows than the loops visit.
  mlir::Value trim(ImportBuilder &builder, mlir::Value input) const;
};

/// `value`, cut to size 1 along every axis where it is a constant that does not change.
mlir::Value dropRepeats(ImportBuilder &builder, mlir::Value value);

} // namespace accel::linalg_import

#endif // ACCEL_LIB_CONVERSION_LINALGTOACCEL_LOOPS_H
