// TOSA as linalg, with the specification's results where stock MLIR departs from them.
#ifndef ACCEL_HOST_LOWERTOSA_H
#define ACCEL_HOST_LOWERTOSA_H

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel::host {

/// Lowers TOSA to linalg, `arith`, `math`, `scf` and `tensor`.
mlir::LogicalResult lowerTosa(mlir::func::FuncOp function);

} // namespace accel::host

#endif // ACCEL_HOST_LOWERTOSA_H
