#include "accel/Dialect/Accel/HostSide.h"

#include "accel/Dialect/Accel/Queries.h"

using namespace mlir;

namespace accel {

static bool needsHost(Operation *op) {
  auto relayout = dyn_cast<RelayoutOp>(op);
  return !isa_and_present<AccelDialect>(op->getDialect()) ||
         isa<HostOp, UnrollPatchesOp, ArrangeWeightsOp>(op) ||
         (relayout && !relayout.movesPixelsOnly());
}

/// Whether `op` only turns a matrix of [inputs][outputs] into weights of plain 1x1 convs. The
/// matrix unit loads such tiles as they lie.
static bool transposesWeights(Operation *op) {
  auto relayout = dyn_cast<RelayoutOp>(op);
  if (!relayout || shapeOf(relayout.getInput()).size() != 4)
    return false;
  int64_t inputs = pixelsOf(relayout.getInput()), outputs = channelsOf(relayout.getInput());
  return relayout.getType() == typeOf(relayout.getInput()).clone({outputs, 1, 1, inputs}) &&
         relayout.getOrder() == Relayout::transpose({inputs, outputs}, {1, 0}) &&
         llvm::all_of(op->getUses(), [](OpOperand &use) {
           auto conv = dyn_cast<GroupedConvOp>(use.getOwner());
           return conv && conv.getGroups() == 1 && &use == &conv.getWeightsMutable();
         });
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
    if ((needsHost(&op) && !transposesWeights(&op)) ||
        (suitsEitherSide(&op) &&
         (!givesMap(&op) ||
          llvm::all_of(op.getOperands(), [&](Value operand) { return provides(operand); }))))
      sources.insert(&op);
  for (Operation &op : llvm::reverse(body))
    if (suitsEitherSide(&op) &&
        llvm::all_of(op.getUsers(), [&](Operation *user) { return runs(user); }))
      sinks.insert(&op);
}

} // namespace accel
