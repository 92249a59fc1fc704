// From a model to standard MLIR of one dialect, for other compilers.
#ifndef ACCEL_COMPILER_CONVERT_H
#define ACCEL_COMPILER_CONVERT_H

#include "accel/Support/StandardDialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// Imports a function that `readModel` gave, and exports it in `dialect`. What TOSA cannot say,
/// such as a sort, stays in linalg.
mlir::LogicalResult convertFunction(mlir::func::FuncOp function, StandardDialect dialect);

} // namespace accel

#endif // ACCEL_COMPILER_CONVERT_H
