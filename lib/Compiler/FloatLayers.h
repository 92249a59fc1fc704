// Says what the float layers of a quantised model cost.
#ifndef ACCEL_LIB_COMPILER_FLOATLAYERS_H
#define ACCEL_LIB_COMPILER_FLOATLAYERS_H

#include "accel/Schedule/Schedule.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// Emits a remark if `function`, which became `draft`, has both integer convs and float layers.
void remarkOnFloatLayers(mlir::func::FuncOp function, const schedule::Draft &draft);

} // namespace accel

#endif // ACCEL_LIB_COMPILER_FLOATLAYERS_H
