// Spares a run the loading of MLIR, where the interpreter can do a host segment's work.
#ifndef ACCEL_LIB_COMPILER_HOSTPROGRAMS_H
#define ACCEL_LIB_COMPILER_HOSTPROGRAMS_H

#include "accel/ISA/Program.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// Gives each host call of `program` a host program in place of its source, if the ISA can express
/// it. `program` was lowered from `function`. No statistic changes.
mlir::LogicalResult addHostPrograms(mlir::func::FuncOp function, isa::Program &program);

} // namespace accel

#endif // ACCEL_LIB_COMPILER_HOSTPROGRAMS_H
