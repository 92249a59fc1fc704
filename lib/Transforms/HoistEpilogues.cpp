#include "MapOps.h"
#include "Planners.h"
#include "accel/Dialect/Accel/Fusion.h"

using namespace mlir;

namespace accel::layout {

/// Whether an epilogue that alone reads `value` fuses with the op that gives it.
static bool takesEpilogue(Value value, Operation *map) {
  Operation *op = value.getDefiningOp();
  while (op && isEpilogue(op))
    op = op->getOperand(0).getDefiningOp();
  return value.hasOneUse() && isa_and_present<ComputeOpInterface>(op) &&
         op->getBlock() == map->getBlock();
}

/// `epilogue` on one operand of `map`, with its constants taken back through the map.
static Value cloneAhead(OpBuilder &builder, Operation *epilogue, const ChannelMap &map,
                        OpOperand &operand) {
  std::vector<int32_t> lanes = landingsOf(map, static_cast<int32_t>(operand.getOperandNumber()));
  Operation *clone = epilogue->clone();
  SmallVector<OpOperand *> operands = perChannelOperands(clone);
  for (OpOperand *constant : llvm::drop_begin(operands))
    constant->set(
        createChannelMap(builder, clone->getLoc(), constant->get(), ChannelMap(map.size(), lanes)));
  clone->setOperand(0, operand.get());
  clone->getResult(0).setType(withChannels(epilogue->getResult(0), std::ssize(lanes)));
  return builder.insert(clone)->getResult(0);
}

void hoistEpilogues(Block &block) {
  for (Operation &op : llvm::make_early_inc_range(block)) {
    Operation *mapOp = isEpilogue(&op) ? op.getOperand(0).getDefiningOp() : nullptr;
    if (!mapOp || mapOp->getBlock() != &block || !mapsFeatures(mapOp) || !mapOp->hasOneUse() ||
        !llvm::all_of(mapOp->getOperands(),
                      [&](Value input) { return takesEpilogue(input, mapOp); }))
      continue;
    std::optional<ChannelMap> map = channelMapOf(mapOp);
    if (!map || (llvm::isa<RescaleOp>(op) && repeatsEntries(map->getEntries())))
      continue;
    OpBuilder builder(&op);
    SmallVector<Value> inputs;
    for (OpOperand &operand : mapOp->getOpOperands())
      inputs.push_back(cloneAhead(builder, &op, *map, operand));
    op.getResult(0).replaceAllUsesWith(createMap(builder, mapOp, inputs, *map));
    op.erase();
    mapOp->erase();
  }
}

} // namespace accel::layout
