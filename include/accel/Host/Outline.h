// Hands the ops that the machine cannot run to the host.
#ifndef ACCEL_HOST_OUTLINE_H
#define ACCEL_HOST_OUTLINE_H

#include "accel/Dialect/Accel/Ops.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// Moves every op of an imported function that is neither `accel` nor a constant into as few
/// `accel.host` ops as its dependences allow, and says in a remark which ops and why. An op that
/// the host cannot run either is an error, and with `noHost` so is any. It creates TOSA ops.
mlir::LogicalResult outlineHostSegments(mlir::func::FuncOp function, bool noHost);

/// The text of a module whose function `main` is a copy of `body`: a region of one block, which
/// uses no value from outside. Its locations are the layers' names.
std::string serializeForHost(mlir::Region &body);
inline std::string serializeHostSegment(HostOp op) { return serializeForHost(op.getRegion()); }

/// The ops in the body of `op`, other than constants and reshapes.
int64_t countHostOps(HostOp op);

/// What one op in the body of a segment costs, by the rules of docs/machine.md.
struct HostOpCost {
  mlir::Operation *op;
  int64_t steps = 0;
  int64_t macs = 0;
  int64_t bytes = 0;
};
llvm::SmallVector<HostOpCost> priceHostOps(HostOp segment);

} // namespace accel

#endif // ACCEL_HOST_OUTLINE_H
