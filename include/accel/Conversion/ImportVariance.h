// Computes a layer norm's variance in f32, where an exporter has written it in f64.
#ifndef ACCEL_CONVERSION_IMPORTVARIANCE_H
#define ACCEL_CONVERSION_IMPORTVARIANCE_H

#include "mlir/IR/PatternMatch.h"

#include <optional>

namespace accel {

/// How a dialect writes a mean and a variance.
struct VarianceSpelling {
  /// Whether the op only adds, subtracts, multiplies, divides, reshapes or casts.
  bool (*isStep)(mlir::Operation *);
  bool (*squaresDifference)(mlir::Operation *);
  /// The value of a tensor or a scalar that is known, and the same everywhere.
  std::optional<double> (*getUniform)(mlir::Value);
};

/// torch-mlir writes the variance of f32 values in f64, which is neither in TOSA nor what PyTorch's
/// own layer norm does. If `entry` starts one, this turns all its ops to f32.
mlir::LogicalResult narrowVariance(mlir::Operation *entry, const VarianceSpelling &spelling,
                                   mlir::PatternRewriter &rewriter);

} // namespace accel

#endif // ACCEL_CONVERSION_IMPORTVARIANCE_H
