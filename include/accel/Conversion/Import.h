// Brings TOSA and linalg into the `accel` dialect.
#ifndef ACCEL_CONVERSION_IMPORT_H
#define ACCEL_CONVERSION_IMPORT_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Pass/Pass.h"

namespace accel {

/// Imports the TOSA and linalg ops that the machine can run, and simplifies the result. A function
/// with nothing to import is not touched. Needs `registerImportDependencies`.
mlir::LogicalResult importFunction(mlir::func::FuncOp function);

/// The dialects that `importFunction` creates, for a pass's `getDependentDialects`.
void registerImportDependencies(mlir::DialectRegistry &registry);

/// Patterns that import the TOSA ops of `function`. They work best from the first op to the last,
/// as `importWith` applies them, because an op adopts the layout of its operands. They leave each
/// softmax over channels whole, for the host.
void populateTosaToAccelPatterns(mlir::RewritePatternSet &patterns, mlir::func::FuncOp function);

/// Patterns that import the linalg and `tensor` ops of `function`, likewise. They leave each
/// softmax that it has now whole, for the host.
void populateLinalgToAccelPatterns(mlir::RewritePatternSet &patterns, mlir::func::FuncOp function);

/// Applies import patterns to the ops of `function` in order, and to the ops that they create. If
/// any applied, it then simplifies the function.
mlir::LogicalResult importWith(mlir::func::FuncOp function, mlir::RewritePatternSet &&patterns);

/// What `--accel-simplify` does.
mlir::LogicalResult simplifyFunction(mlir::func::FuncOp function);

#define GEN_PASS_DECL
#include "accel/Conversion/ImportPasses.h.inc"

void registerImportPasses();

} // namespace accel

#endif // ACCEL_CONVERSION_IMPORT_H
