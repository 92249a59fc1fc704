// Lowers the `accel` dialect to a program of the reference ISA.
#ifndef ACCEL_CONVERSION_ACCELTOISA_H
#define ACCEL_CONVERSION_ACCELTOISA_H

#include "accel/Schedule/Schedule.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// Rewrites the few forms that the dialect allows and the machine has no instruction for: a bias
/// or depthwise weights that are not constants, and grouped convs with computed weights.
void legalizeForMachine(mlir::func::FuncOp function);

/// Whether a map has more lines, columns or channels than the passes after import can handle.
bool hasOversizedMap(mlir::func::FuncOp function);
/// Reports such a map.
mlir::LogicalResult checkMapSizes(mlir::func::FuncOp function);

/// Describes the layers of an imported function for the statistics, and gives each its index in
/// the attribute `accel.layer`, which later passes keep.
std::vector<isa::Layer> describeLayers(mlir::func::FuncOp function, const Target &target);

struct LoweringOptions {
  /// From `describeLayers`.
  std::vector<isa::Layer> layers;
  /// Makes it an error if the host must move data between pixels and lanes in mid-graph.
  bool noHost = false;
  /// From a trial of the same function.
  std::optional<schedule::Budget> budget;
};

/// Lowers a function whose host segments are outlined and whose layouts are chosen.
mlir::FailureOr<schedule::Scheduled> lowerToProgram(mlir::func::FuncOp function,
                                                    const Target &target, LoweringOptions options);

/// The same, but gives nothing if it does not fit the target. Any other failure is an error.
mlir::FailureOr<std::optional<schedule::Scheduled>>
lowerIfItFits(mlir::func::FuncOp function, const Target &target, LoweringOptions options);

/// Lowers it only to be timed, without weights or remarks. Gives nothing if it does not fit the
/// target or clearly takes more than `cyclesToBeat`. Any other failure is an error.
mlir::FailureOr<std::optional<schedule::Scheduled>> lowerOnTrial(mlir::func::FuncOp function,
                                                                 const Target &target,
                                                                 std::vector<isa::Layer> layers,
                                                                 int64_t cyclesToBeat);

} // namespace accel

#endif // ACCEL_CONVERSION_ACCELTOISA_H
