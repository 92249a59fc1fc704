#include "accel/Dialect/Accel/HostSide.h"

#include "accel/Dialect/Accel/Ops.h"

using namespace mlir;

namespace accel {

static bool needsHost(Operation *op) {
  auto relayout = dyn_cast<RelayoutOp>(op);
  return !isa_and_present<AccelDialect>(op->getDialect()) ||
         isa<HostOp, UnrollPatchesOp, ArrangeWeightsOp>(op) ||
         (relayout && !relayout.movesPixelsOnly());
}

static bool suitsEitherSide(Operation *op) {
  return isa<ChannelMapOp, CyclicShuffleOp, PixelMapOp, PixelConcatOp, RelayoutOp>(op);
}

/// The machine holds feature maps only.
static bool givesMap(Operation *op) {
  return cast<ShapedType>(op->getResult(0).getType()).getRank() == 4;
}

HostSide::HostSide(Block &body) {
  for (Operation &op : body)
    if (needsHost(&op) || (suitsEitherSide(&op) &&
                           (!givesMap(&op) || llvm::all_of(op.getOperands(), [&](Value operand) {
                             return provides(operand);
                           }))))
      sources.insert(&op);
  for (Operation &op : llvm::reverse(body))
    if (suitsEitherSide(&op) &&
        llvm::all_of(op.getUsers(), [&](Operation *user) { return runs(user); }))
      sinks.insert(&op);
}

} // namespace accel
