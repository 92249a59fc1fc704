// The host hands a tensor to each reader in a layout of its own, unless the target rules that out.
#include "Planners.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/HostSide.h"

using namespace mlir;

namespace accel::layout {

void uploadOnce(Block &block) {
  HostSide host(block);
  // The host's moves whose results only the machine reads, and not as weights.
  DenseSet<Operation *> handOvers;
  auto goesToMachine = [&](OpOperand &use) {
    Operation *user = use.getOwner();
    return host.runs(user) ? handOvers.contains(user)
                           : !llvm::isa<GroupedConvOp>(user) || use.getOperandNumber() == 0;
  };
  SmallVector<Value> values(block.getArguments());
  for (Operation &op : llvm::reverse(block)) {
    if (!host.runs(&op))
      continue;
    llvm::append_range(values, op.getResults());
    if (auto move = dyn_cast<MoveOpInterface>(op);
        move && move.getSide() == Side::Either && llvm::all_of(op.getUses(), goesToMachine))
      handOvers.insert(&op);
  }
  for (Value value : values) {
    if (!host.provides(value) || llvm::count_if(value.getUses(), goesToMachine) < 2 ||
        isConstant(value) || shapeOf(value).size() != 4)
      continue;
    OpBuilder builder(value.getContext());
    builder.setInsertionPointAfterValue(value);
    auto copy = ElementwiseOp::create(builder, value.getUsers().begin()->getLoc(), value.getType(),
                                      ElementwiseKind::Copy, ValueRange(value));
    value.replaceUsesWithIf(
        copy, [&](OpOperand &use) { return use.getOwner() != copy && goesToMachine(use); });
  }
}

} // namespace accel::layout
