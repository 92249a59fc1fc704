// Folders and canonical forms. None evaluates a constant, so trained values are never copied.
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/IR/PatternMatch.h"

using namespace mlir;
using namespace accel;

static OpFoldResult foldIdentityMap(Operation *op) {
  std::optional<ChannelMap> map = channelMapOf(op);
  return map && map->isIdentity() ? op->getOperand(0) : OpFoldResult();
}

OpFoldResult ChannelMapOp::fold(FoldAdaptor) { return foldIdentityMap(*this); }
OpFoldResult ShiftMatmulOp::fold(FoldAdaptor) { return foldIdentityMap(*this); }

LogicalResult ChannelMapOp::canonicalize(ChannelMapOp op, PatternRewriter &rewriter) {
  MappedValues composed =
      composeMaps(op.getInputs(), *channelMapOf(op), llvm::IsaPred<ChannelMapOp>);
  if (llvm::equal(composed.inputs, op.getInputs()))
    return rewriter.notifyMatchFailure(op, "reads no other map, and each operand once");
  rewriter.modifyOpInPlace(op, [&] {
    op.getInputsMutable().assign(composed.inputs);
    op.setLanes(composed.map.getEntries());
  });
  return success();
}

OpFoldResult CyclicShuffleOp::fold(FoldAdaptor) {
  auto inner = getInput().getDefiningOp<CyclicShuffleOp>();
  int64_t amount = (getAmount() + (inner ? inner.getAmount() : 0)) % channelsOf(getInput());
  Value source = inner ? inner.getInput() : getInput();
  if (amount == 0)
    return source;
  if (!inner)
    return {};
  getInputMutable().assign(source);
  setAmount(amount);
  return getResult();
}

OpFoldResult ArrangeWeightsOp::fold(FoldAdaptor) {
  ArrayRef<int64_t> shape = shapeOf(getTrained());
  if (getType() == getTrained().getType() && isSequence(getOutputs(), shape[0]) &&
      isSequence(getInputs(), shape[3] * getGroups()))
    return getTrained();
  return {};
}

OpFoldResult ElementwiseOp::fold(FoldAdaptor) {
  bool copies = getKind() == ElementwiseKind::Copy || getKind() == ElementwiseKind::Cast;
  return copies && getInputs().front().getType() == getType() ? getInputs().front()
                                                              : OpFoldResult();
}

OpFoldResult ClampOp::fold(FoldAdaptor) {
  Type element = elementOf(getInput());
  if (element.isInteger() && getLow() <= limitOf(element, /*highest=*/false) &&
      getHigh() >= limitOf(element, /*highest=*/true))
    return getInput();
  auto inner = getInput().getDefiningOp<ClampOp>();
  if (!inner || inner.getIgnoreNan() || getIgnoreNan())
    return {};
  Builder builder(getContext());
  double low = getLow(), high = getHigh();
  setLowAttr(builder.getF64FloatAttr(std::clamp(inner.getLow(), low, high)));
  setHighAttr(builder.getF64FloatAttr(std::clamp(inner.getHigh(), low, high)));
  getInputMutable().assign(inner.getInput());
  return getResult();
}

static bool keepsEveryPixel(PixelMapOp op) {
  return llvm::all_of_zip(op.getAxes(), shapeOf(op.getInput()).drop_back(), isSequence);
}

OpFoldResult PixelMapOp::fold(FoldAdaptor) {
  if (keepsEveryPixel(*this))
    return getInput();
  auto inner = getInput().getDefiningOp<PixelMapOp>();
  if (!inner || (pads(inner) && pads(*this) &&
                 !APFloat(inner.getPadValue()).bitwiseIsEqual(APFloat(getPadValue()))))
    return {};
  if (pads(inner))
    setPadValueAttr(inner.getPadValueAttr());
  auto compose = [](ArrayRef<int32_t> first, ArrayRef<int32_t> second) {
    return llvm::map_to_vector(second,
                               [&](int32_t entry) { return entry < 0 ? -1 : first[entry]; });
  };
  setImages(compose(inner.getImages(), getImages()));
  setLines(compose(inner.getLines(), getLines()));
  setColumns(compose(inner.getColumns(), getColumns()));
  getInputMutable().assign(inner.getInput());
  return keepsEveryPixel(*this) ? Value(getInput()) : getResult();
}

OpFoldResult PixelConcatOp::fold(FoldAdaptor) {
  return getInputs().size() == 1 ? getInputs().front() : OpFoldResult();
}

/// A layer whose only op has folded away.
OpFoldResult LayerOp::fold(FoldAdaptor) {
  Value yielded = getBody()->back().getOperand(0);
  return yielded.getParentBlock() == getBody() ? OpFoldResult() : yielded;
}

void RelayoutOp::build(OpBuilder &builder, OperationState &state, Type type, Value input,
                       const Relayout &order) {
  if (order.isReshape())
    build(builder, state, type, input);
  else
    build(builder, state, type, input, order.getSplit(), order.getPermutation());
}

Relayout RelayoutOp::getOrder() {
  if (getSplit().empty())
    return Relayout::reshape(typeOf(getInput()).getNumElements());
  return Relayout::transpose(getSplit(), getPermutation());
}

bool RelayoutOp::movesPixelsOnly() {
  return shapeOf(getInput()).size() == 4 && shapeOf(getResult()).size() == 4 &&
         channelsOf(getInput()) == channelsOf(getResult()) &&
         getOrder().keepsRunsOf(channelsOf(getInput()));
}

OpFoldResult RelayoutOp::fold(FoldAdaptor) {
  Value source = getInput();
  Relayout order = getOrder();
  while (auto inner = source.getDefiningOp<RelayoutOp>()) {
    std::optional<Relayout> both = inner.getOrder().then(order);
    if (!both)
      break;
    order = *both;
    source = inner.getInput();
  }
  if (order.isReshape() && source.getType() == getType())
    return source;
  if (source == getInput())
    return {};
  getInputMutable().assign(source);
  setSplit(order.isReshape() ? SmallVector<int64_t>() : order.getSplit());
  setPermutation(order.isReshape() ? SmallVector<int64_t>() : order.getPermutation());
  return getResult();
}
