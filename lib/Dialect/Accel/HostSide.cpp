#include "accel/Dialect/Accel/HostSide.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"

using namespace mlir;

namespace accel {

static Side sideOf(Operation *op) {
  if (auto move = dyn_cast<MoveOpInterface>(op))
    return move.getSide() == Side::Machine && isConstant(op->getResult(0)) ? Side::Host
                                                                           : move.getSide();
  bool hasInstruction = isa<ComputeOpInterface, EpilogueOpInterface, LayerOp>(op);
  return hasInstruction ? Side::Machine : Side::Host;
}

HostSide::HostSide(Block &body) {
  SmallVector<Operation *> open;
  for (Operation &op : body) {
    Side side = sideOf(&op);
    // The machine holds feature maps only.
    if (side == Side::Host ||
        (side == Side::Either &&
         (shapeOf(op.getResult(0)).size() != 4 ||
          llvm::all_of(op.getOperands(), [&](Value operand) { return provides(operand); }))))
      sources.insert(&op);
    else if (side == Side::Either)
      open.push_back(&op);
  }
  for (Operation *op : llvm::reverse(open))
    if (llvm::all_of(op->getUsers(), [&](Operation *user) { return runs(user); }))
      sinks.insert(op);
}

} // namespace accel
