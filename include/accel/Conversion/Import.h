// Brings TOSA and linalg into the `accel` dialect.
#ifndef ACCEL_CONVERSION_IMPORT_H
#define ACCEL_CONVERSION_IMPORT_H

#include "accel/Support/StandardDialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace accel {

/// Imports the TOSA and linalg ops that the machine can run, and simplifies the result. A function
/// with nothing to import is not touched. Needs `registerImportDependencies`.
mlir::LogicalResult importFunction(mlir::FunctionOpInterface function);

/// Imports only the ops on feature maps that an export gives back as they were, which leaves out
/// matmuls, resizes, transposed convs and the like. `forBackEnd`, it also works out what is
/// computed from constants, and makes convs of TOSA's integer matmuls with constant weights.
mlir::LogicalResult importLayers(mlir::FunctionOpInterface function, bool forBackEnd = false);

/// Imports what `importLayers` has left, unless it is in `dialect` already.
mlir::LogicalResult importRestFor(mlir::FunctionOpInterface function, StandardDialect dialect);

/// The dialects that `importFunction` creates, for a pass's `getDependentDialects`.
void registerImportDependencies(mlir::DialectRegistry &registry);

/// Patterns that import the TOSA ops of `function`. They work best from the first op to the last,
/// as `importWith` applies them, because an op adopts the layout of its operands.
void populateTosaToAccelPatterns(mlir::RewritePatternSet &patterns,
                                 mlir::FunctionOpInterface function);

/// Patterns that import the linalg and `tensor` ops of `function`, likewise.
void populateLinalgToAccelPatterns(mlir::RewritePatternSet &patterns,
                                   mlir::FunctionOpInterface function);

/// Applies import patterns to the ops of `function` in order, or to `only` some, and to the ops
/// that they create. If any applied, it then simplifies the function.
mlir::LogicalResult
importWith(mlir::FunctionOpInterface function, mlir::RewritePatternSet &&patterns,
           std::optional<llvm::ArrayRef<mlir::Operation *>> only = std::nullopt);

/// What `--accel-simplify` does.
mlir::LogicalResult simplifyFunction(mlir::FunctionOpInterface function);

#define GEN_PASS_DECL
#include "accel/Conversion/ImportPasses.h.inc"
#define GEN_PASS_REGISTRATION
#include "accel/Conversion/ImportPasses.h.inc"

} // namespace accel

#endif // ACCEL_CONVERSION_IMPORT_H
