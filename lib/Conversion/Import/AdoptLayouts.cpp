// Moves relayouts up through layout-agnostic ops, to the values that the host provides.
#include "Frame.h"
#include "Simplify.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accel {

static bool suitsAnyLayout(Operation *op) {
  if (auto rescale = dyn_cast<RescaleOp>(op))
    return getSplatValue(rescale.getMultiplier()) && getSplatValue(rescale.getShift());
  if (auto map = dyn_cast<ChannelMapOp>(op))
    return shapeOf(map).size() == 4 && !llvm::is_contained(map.getLanes(), ChannelMap::filler);
  return isa<ElementwiseOp, ClampOp, ActivationOp, TableOp, PixelMapOp, PixelConcatOp>(op);
}

/// The layout-agnostic ops that depend on no other kind of `accel` op.
static SmallVector<Operation *> findUnanchored(Block &block) {
  SmallVector<Operation *> unanchored;
  DenseSet<Operation *> anchored;
  for (Operation &op : block) {
    if (!isAccel(&op) || isa<HostOp>(op) || isConstant(op.getResult(0)))
      continue;
    auto isAnchored = [&](Value operand) { return anchored.contains(operand.getDefiningOp()); };
    if (llvm::any_of(op.getOperands(), isAnchored) || !(isa<RelayoutOp>(op) || suitsAnyLayout(&op)))
      anchored.insert(&op);
    else if (!isa<RelayoutOp>(op))
      unanchored.push_back(&op);
  }
  return unanchored;
}

/// The frame in which the machine goes on with `value`, if it never uses the present one.
static std::optional<Frame> frameOfUsers(Value value) {
  std::optional<Frame> frame;
  for (Operation *user : llvm::make_filter_range(value.getUsers(), isAccel)) {
    auto relayout = dyn_cast<RelayoutOp>(user);
    if (!relayout)
      return std::nullopt;
    if (!frame && shapeOf(relayout).size() == 4 && !relayout.movesPixelsOnly() &&
        llvm::any_of(relayout->getUsers(), isAccel))
      frame = Frame::between(shapeOf(value), relayout.getOrder(), shapeOf(relayout));
  }
  return frame;
}

static Value rebuildChannelMap(ImportBuilder &builder, const Frame &frame, ChannelMapOp op) {
  ValueRange inputs = op.getInputs();
  std::optional<double> padValue = inputs.size() > 1 ? getSplatValue(inputs.back()) : std::nullopt;
  if (padValue)
    inputs = inputs.drop_back();
  Value joined = inputs.size() > 1 ? concatIn(builder, frame, inputs, Lanes) : inputs.front();
  auto indices = llvm::map_to_vector(
      op.getLanes(), [&](int32_t lane) { return lane < channelsOf(joined) ? lane : -1; });
  return gatherIn(builder, frame, joined, Lanes, indices, padValue.value_or(0));
}

static Value rebuildPixelMap(ImportBuilder &builder, const Frame &frame, PixelMapOp op) {
  Value value = op.getInput();
  for (MapAxis axis : {Images, Lines, Columns})
    value = gatherIn(builder, frame.resized(shapeOf(value)), value, axis, op.getAxes()[axis],
                     op.getPadValue());
  return value;
}

static Value rebuildArithmetic(ImportBuilder &builder, const Frame &frame, Operation *op) {
  SmallVector<int64_t> shape = frame.mapShape();
  SmallVector<Value> operands = op->getOperands();
  for (auto [index, operand] : llvm::enumerate(operands)) {
    if (isa<ElementwiseOp>(op))
      operand = broadcastIn(builder, frame, operand);
    else if (index == 0)
      operand = frame.toFeatureMap(builder, operand);
    else if (isa<RescaleOp>(op))
      operand =
          builder.constant(shape[Lanes], elementOf(operand), getSplatValue(operand).value_or(0));
  }
  return frame.toTensor(builder,
                        builder.clone(op, operands, typeOf(op->getResult(0)).clone(shape)));
}

void adoptUsersLayouts(Block &block) {
  IRRewriter rewriter(block.getParentOp()->getContext());
  SmallVector<Operation *> unanchored = findUnanchored(block);
  for (Operation *op : llvm::reverse(unanchored)) {
    std::optional<Frame> frame = frameOfUsers(op->getResult(0));
    if (!frame)
      continue;
    ImportBuilder builder(rewriter, op);
    (void)builder.replace(
        TypeSwitch<Operation *, Value>(op)
            .Case([&](ChannelMapOp map) { return rebuildChannelMap(builder, *frame, map); })
            .Case([&](PixelMapOp map) { return rebuildPixelMap(builder, *frame, map); })
            .Case([&](PixelConcatOp concat) {
              return concatIn(builder, *frame, concat.getInputs(), concat.getAxis());
            })
            .Default([&](Operation *) { return rebuildArithmetic(builder, *frame, op); }));
  }
}

} // namespace accel
