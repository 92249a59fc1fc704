// Which ops of a function the host runs.
#ifndef ACCEL_DIALECT_ACCEL_HOSTSIDE_H
#define ACCEL_DIALECT_ACCEL_HOSTSIDE_H

#include "mlir/IR/Block.h"
#include "llvm/ADT/DenseSet.h"

namespace accel {

/// The host runs what the machine cannot. It also does every rearrangement that it can add to that
/// work, or to handing over the graph's inputs and outputs, because there it takes no cycles. But
/// it repeats no value: a resize or a tile is the machine's. All this depends on the layouts, so
/// this analysis holds until the block changes. `formLayers` then writes the answer into the IR.
class HostSide {
public:
  explicit HostSide(mlir::Block &body);

  /// Constants and their arrangements count as the host's.
  bool runs(mlir::Operation *op) const { return sources.contains(op) || sinks.contains(op); }
  /// Whether the host has `value` before the machine does, and so can hand it over in any layout.
  bool provides(mlir::Value value) const {
    return !value.getDefiningOp() || sources.contains(value.getDefiningOp());
  }

private:
  llvm::DenseSet<mlir::Operation *> sources;
  llvm::DenseSet<mlir::Operation *> sinks;
};

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_HOSTSIDE_H
