#include "accel/Dialect/Accel/ConvForms.h"

#include "accel/Dialect/Accel/Constants.h"

using namespace mlir;

namespace accel {

SmallVector<Operation *> epilogueOf(Value value) {
  SmallVector<Operation *> ops;
  while (value.hasOneUse()) {
    Operation *user = *value.user_begin();
    if (!isEpilogue(user) || user->getOperand(0) != value ||
        user->getBlock() != value.getParentBlock())
      break;
    ops.push_back(user);
    value = user->getResult(0);
  }
  return ops;
}

static void setWeights(GroupedConvOp conv, Value trained, const ConvLanes &lanes, int64_t groups) {
  ArrayRef<int64_t> shape = shapeOf(trained);
  auto type = typeOf(trained).clone(
      {std::ssize(lanes.outputs), shape[1], shape[2], std::ssize(lanes.inputs) / groups});
  OpBuilder builder(conv);
  conv.getWeightsMutable().assign(builder.createOrFold<ArrangeWeightsOp>(
      conv.getLoc(), type, trained, lanes.outputs, lanes.inputs, lanes.groups, conv.getWeightZp()));
  conv.setGroups(groups);
}

void arrangeConv(GroupedConvOp conv, const ConvLanes &lanes, int64_t groups) {
  setWeights(conv, weightsOf(conv).trained, lanes, groups);
}

/// Unlike `createChannelMap`, this leaves the maps that give `inputs` as they are.
static Value createPlainMap(OpBuilder &builder, Location loc, ValueRange inputs,
                            const ChannelMap &map) {
  return builder.createOrFold<ChannelMapOp>(loc, withChannels(inputs.front(), map.size()), inputs,
                                            map.getEntries());
}

static Value createConcat(OpBuilder &builder, Location loc, ValueRange inputs) {
  return createPlainMap(builder, loc, inputs,
                        ChannelMap::concat(llvm::map_to_vector(inputs, channelsOf)));
}

/// A constant is worked out once, and not again for each piece that takes a part of it.
static Value settle(OpBuilder &builder, Value value) {
  Operation *op = value.getDefiningOp();
  if (!isConstantWithData(value) || op->hasTrait<OpTrait::ConstantLike>())
    return value;
  if (std::optional<double> splat = getLiveSplatValue(value))
    return createSplat(builder, op->getLoc(), typeOf(value), *splat);
  return createConstant(builder, op->getLoc(), *evaluateConstant(value));
}

void splitConv(RewriterBase &rewriter, GroupedConvOp conv, ArrayRef<ConvPiece> pieces,
               bool wholeEpilogue) {
  SmallVector<Operation *> ops = epilogueOf(conv);
  if (!wholeEpilogue)
    ops.truncate(!ops.empty() && isa<RescaleOp>(ops.front()));
  ops.insert(ops.begin(), conv);
  rewriter.setInsertionPoint(ops.back());
  auto [trained, lanes] = weightsOf(conv);
  trained = settle(rewriter, trained);
  auto parametersOf = [&](Operation *op) {
    return op == conv ? llvm::to_vector(llvm::make_pointer_range(op->getOpOperands().drop_front(2)))
                      : llvm::to_vector(llvm::drop_begin(perChannelOperands(op)));
  };
  DenseMap<OpOperand *, Value> settled;
  for (Operation *op : ops)
    for (OpOperand *parameter : parametersOf(op))
      settled[parameter] = settle(rewriter, parameter->get());

  SmallVector<Value> parts;
  for (const ConvPiece &piece : pieces) {
    auto slice = [&](Value value, int64_t first, int64_t count) {
      return createPlainMap(rewriter, conv.getLoc(), value,
                            ChannelMap::slice(channelsOf(value), first, count));
    };
    ArrayRef<int64_t> shape = shapeOf(trained);
    Value weights = rewriter.createOrFold<ArrangeWeightsOp>(
        conv.getLoc(), typeOf(trained).clone({piece.outputs, shape[1], shape[2], piece.inputs}),
        trained, ArrayRef(lanes.outputs).slice(piece.firstOutput, piece.outputs),
        ArrayRef(lanes.inputs).slice(piece.firstInput, piece.inputs), lanes.groups,
        conv.getWeightZp());
    Value value = slice(conv.getInput(), piece.firstInput, piece.inputs);
    for (Operation *op : ops) {
      Operation *copy = op->clone();
      copy->setOperand(0, value);
      for (OpOperand *parameter : parametersOf(op))
        copy->setOperand(parameter->getOperandNumber(),
                         slice(settled[parameter], piece.firstOutput, piece.outputs));
      if (auto part = dyn_cast<GroupedConvOp>(copy)) {
        part.getWeightsMutable().assign(weights);
        part.setGroups(1);
      }
      value = rewriter.insert(copy)->getResult(0);
      value.setType(withChannels(value, piece.outputs));
    }
    parts.push_back(value);
  }
  rewriter.replaceOp(ops.pop_back_val(), createConcat(rewriter, conv.getLoc(), parts));
  for (Operation *op : llvm::reverse(ops))
    rewriter.eraseOp(op);
}

void widenKernel(GroupedConvOp conv, int64_t columns) {
  auto [trained, lanes] = weightsOf(conv);
  SmallVector<int64_t> shape(shapeOf(trained));
  auto all = [&](int64_t axis) { return ChannelMap::identity(shape[axis]).getEntries().vec(); };
  std::vector<int32_t> taps = all(2);
  taps.resize(shape[2] += columns, -1);
  OpBuilder builder(conv);
  auto padValue = static_cast<double>(conv.getWeightZp());
  Value wider = PixelMapOp::create(builder, conv.getLoc(), typeOf(trained).clone(shape), trained,
                                   all(0), all(1), taps, padValue);
  setWeights(conv, wider, lanes, conv.getGroups());
}

void replaceWithConv(RewriterBase &rewriter, Operation *op) {
  rewriter.setInsertionPoint(op);
  Location loc = op->getLoc();
  ChannelMap map = *channelMapOf(op);
  Value input = createConcat(rewriter, loc, op->getOperands()), result = op->getResult(0);
  std::vector<double> cells(map.size() * channelsOf(input));
  for (auto [lane, entry] : llvm::enumerate(map.getEntries()))
    if (entry != ChannelMap::filler)
      cells[lane * channelsOf(input) + entry] = 1;
  Value weights = createConstant(
      rewriter, loc,
      ConstantData::of(typeOf(input).clone({map.size(), 1, 1, channelsOf(input)}), cells));
  bool isInteger = elementOf(input).isInteger();
  auto conv = GroupedConvOp::create(
      rewriter, loc, isInteger ? typeOf(result).clone(rewriter.getI32Type()) : typeOf(result),
      ValueRange{input, weights});
  if (!isInteger)
    return rewriter.replaceOp(op, conv);
  auto factor = [&](unsigned bits, double value) {
    return createSplat(rewriter, loc,
                       RankedTensorType::get(map.size(), rewriter.getIntegerType(bits)), value);
  };
  rewriter.replaceOpWithNewOp<RescaleOp>(op, typeOf(result),
                                         ValueRange{conv, factor(32, 1 << 30), factor(8, 30)});
}

} // namespace accel
