// Finds where a compiled model departs from its source.
#ifndef ACCEL_DIFF_DIFF_H
#define ACCEL_DIFF_DIFF_H

#include "accel/Runtime/Array.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <optional>

namespace accel {

/// How one tensor differs from the reference.
struct Mismatch {
  int64_t wrongElements = 0;
  int64_t elements = 0;
  /// The element with the largest error.
  llvm::SmallVector<int64_t> position;
  double expected = 0;
  double actual = 0;
  /// The largest finite magnitude in the reference.
  double magnitude = 0;
};

struct Difference {
  /// The op of the source with which the results start to differ.
  mlir::Operation *layer = nullptr;
  Mismatch mismatch;
};

struct DiffOptions {
  /// Floats may differ by this part of the reference's largest magnitude. Integers must be equal.
  double tolerance = 1e-4;
  int64_t loopLimit = 1'000'000;
};

/// Compiles and runs a function that it may change, on the inputs of the comparison. It reports
/// its own errors.
using CompiledRun = llvm::function_ref<mlir::FailureOr<std::vector<Array>>(mlir::func::FuncOp)>;

/// Runs `model` through upstream MLIR's lowerings, and compares its results with those of
/// `runCompiled`. If they differ, it bisects: the model cut off before the layer that it names
/// agrees in every tensor that is still needed, and cut off after that layer it does not. A model
/// with variables is compared in its first run, and loses them.
mlir::FailureOr<std::optional<Difference>> findDifference(mlir::func::FuncOp model,
                                                          llvm::ArrayRef<ArrayView> inputs,
                                                          CompiledRun runCompiled,
                                                          const DiffOptions &options = {});

} // namespace accel

#endif // ACCEL_DIFF_DIFF_H
