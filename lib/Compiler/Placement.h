// Places a laid-out function on the target's cores, by trying plans on the clock.
#ifndef ACCEL_LIB_COMPILER_PLACEMENT_H
#define ACCEL_LIB_COMPILER_PLACEMENT_H

#include "accel/Conversion/AccelToISA.h"
#include "accel/Partition/Options.h"

namespace accel {

/// Schedules a few plans, and applies the one that best meets the objective. If none fits, it
/// applies the first, so that lowering it says why.
mlir::LogicalResult placeFunction(mlir::func::FuncOp function, const Target &target,
                                  const PartitionOptions &options, LoweringOptions lowering);

} // namespace accel

#endif // ACCEL_LIB_COMPILER_PLACEMENT_H
