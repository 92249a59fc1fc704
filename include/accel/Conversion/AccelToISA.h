// Lowers the `accel` dialect to the scheduler's graph.
#ifndef ACCEL_CONVERSION_ACCELTOISA_H
#define ACCEL_CONVERSION_ACCELTOISA_H

#include "accel/Dialect/Accel/Ops.h"
#include "accel/Schedule/Schedule.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// Rewrites the few forms that the dialect allows and the machine has no instruction for: a bias
/// or depthwise weights that are not constants, and grouped convs with computed weights.
/// A feature map with more lines, columns or channels than later passes can handle is an error.
mlir::LogicalResult legalizeForMachine(mlir::func::FuncOp function);

/// Describes the layers of an imported function for the statistics, and gives each its index in
/// the attribute `accel.source_layer`, which later passes keep.
std::vector<isa::Layer> describeLayers(mlir::func::FuncOp function, const Target &target);

struct LoweredGraph {
  schedule::Graph graph;
  /// Of each of the program's layers.
  std::vector<mlir::Location> locations;
};

/// Lowers a function that has layers. `layers` are from `describeLayers`.
mlir::FailureOr<LoweredGraph> lowerToGraph(mlir::func::FuncOp function, const Target &target,
                                           std::vector<isa::Layer> layers);

/// The relayouts that send a value of the machine to the host only to have it back.
llvm::SmallVector<RelayoutOp> findRoundTrips(mlir::func::FuncOp function);

} // namespace accel

#endif // ACCEL_CONVERSION_ACCELTOISA_H
