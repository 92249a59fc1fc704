// Turns the `accel` dialect into linalg or TOSA, with the same results.
#ifndef ACCEL_CONVERSION_EXPORT_H
#define ACCEL_CONVERSION_EXPORT_H

#include "accel/Support/StandardDialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace accel {

struct ExportOptions {
  /// The machine gates inserted weights off, but elsewhere 0 x Inf is NaN. So a float conv's filler
  /// lanes are reset by a select, and groups that share a block of weights are parted again. If no
  /// value is ever Inf or NaN, neither is needed.
  bool assumeFinite = false;
  /// In linalg, an ungrouped conv is `conv_2d_nhwc_hwcf` rather than `conv_2d_nhwc_fhwc`.
  bool filtersLast = false;
  /// In linalg, a grouped conv is an `scf.for` round an ungrouped one.
  bool loopOverGroups = false;
  /// `filtersLast` does not hold for an ungrouped 1x1 conv with more filters.
  int64_t mostFiltersLast = INT64_MAX;
};

/// Patterns for a greedy driver, in any order. They create ops of `arith`, `linalg`, `math` and
/// `tensor`.
void populateAccelToLinalgPatterns(mlir::RewritePatternSet &patterns, ExportOptions options = {});
/// Patterns for a greedy driver, in any order. They create ops of `tosa`.
void populateAccelToTosaPatterns(mlir::RewritePatternSet &patterns, ExportOptions options = {});

/// Applies export patterns to the `accel` ops of `function` and touches no other op. Reports an
/// `accel` op that remains.
mlir::LogicalResult exportWith(mlir::FunctionOpInterface function,
                               mlir::RewritePatternSet &&patterns);

/// What the two passes do to a function.
mlir::LogicalResult exportToLinalg(mlir::FunctionOpInterface function, ExportOptions options = {});
mlir::LogicalResult exportToTosa(mlir::FunctionOpInterface function, ExportOptions options = {});

#define GEN_PASS_DECL
#include "accel/Conversion/ExportPasses.h.inc"

#define GEN_PASS_REGISTRATION
#include "accel/Conversion/ExportPasses.h.inc"

} // namespace accel

#endif // ACCEL_CONVERSION_EXPORT_H
