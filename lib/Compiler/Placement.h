// Places a laid-out function on the target's cores, by trying plans on the clock.
#ifndef ACCEL_LIB_COMPILER_PLACEMENT_H
#define ACCEL_LIB_COMPILER_PLACEMENT_H

#include "accel/Conversion/AccelToISA.h"
#include "accel/Partition/Partition.h"

namespace accel {

/// How a function is split and scheduled.
struct Placement {
  /// Nothing on a target of one core.
  std::optional<PartitionPlan> plan;
  /// Nothing unless a trial of the plan has succeeded. It then took `cycles`.
  std::optional<schedule::Budget> budget;
  int64_t cycles = 0;
};

/// Times a few plans, and gives the one that best meets the objective. If none fits, it gives the
/// first, so that lowering it says why. With `cyclesToBeat`, plans that clearly take more count as
/// not fitting. Without, a plan that has no rival is not timed.
mlir::FailureOr<Placement> choosePlacement(mlir::func::FuncOp function, const Target &target,
                                           const PartitionOptions &options,
                                           const std::vector<isa::Layer> &layers,
                                           std::optional<int64_t> cyclesToBeat = {});

} // namespace accel

#endif // ACCEL_LIB_COMPILER_PLACEMENT_H
