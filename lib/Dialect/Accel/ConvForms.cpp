#include "accel/Dialect/Accel/ConvForms.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Fusion.h"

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

/// The conv's trained weights, with columns that add nothing before and after them.
static Value padKernel(GroupedConvOp conv, int64_t before, int64_t after) {
  Value trained = weightsOf(conv).trained;
  SmallVector<int64_t> shape(shapeOf(trained));
  SmallVector<int32_t> taps = sequence(shape[2]);
  taps.insert(taps.begin(), before, -1);
  taps.resize(shape[2] += before + after, -1);
  OpBuilder builder(conv);
  return PixelMapOp::create(builder, conv.getLoc(), typeOf(trained).clone(shape), trained,
                            sequence(shape[0]), sequence(shape[1]), taps,
                            static_cast<double>(conv.getWeightZp()));
}

void widenKernel(GroupedConvOp conv, int64_t columns) {
  setWeights(conv, padKernel(conv, 0, columns), weightsOf(conv).lanes, conv.getGroups());
}

/// The conv's window along the columns, in pixels that are each a stride wide.
static WindowAxis foldedWindowOf(GroupedConvOp conv) {
  WindowAxis own = windowOf(conv)[1];
  int64_t before = llvm::divideCeilSigned(own.padBefore, own.stride);
  int64_t kernel = before + llvm::divideCeilSigned(own.kernel - own.padBefore, own.stride);
  int64_t after = shapeOf(conv)[2] - shapeOf(conv.getInput())[2] / own.stride + kernel - 1 - before;
  return {.kernel = kernel, .padBefore = before, .padAfter = after};
}

bool canFoldStride(GroupedConvOp conv) {
  WindowAxis own = windowOf(conv)[1];
  ConvLanes lanes = weightsOf(conv).lanes;
  return own.stride > 1 && own.dilation == 1 && shapeOf(conv.getInput())[2] % own.stride == 0 &&
         lanes.groups == 1 && ChannelMap(lanes.groupInputs, lanes.inputs).isIdentity() &&
         foldedWindowOf(conv).padAfter >= 0;
}

void foldStride(GroupedConvOp conv) {
  auto [lines, columns] = windowOf(conv);
  WindowAxis folded = foldedWindowOf(conv);
  OpBuilder builder(conv);
  auto fold = [&, stride = columns.stride](Value value) -> Value {
    ArrayRef<int64_t> shape = shapeOf(value);
    return RelayoutOp::create(
        builder, conv.getLoc(),
        typeOf(value).clone({shape[0], shape[1], shape[2] / stride, shape[3] * stride}), value);
  };
  int64_t before = folded.padBefore * columns.stride - columns.padBefore;
  Value weights =
      fold(padKernel(conv, before, folded.kernel * columns.stride - before - columns.kernel));
  ConvLanes own = weightsOf(conv).lanes,
            lanes = ConvLanes::trained(1, own.groupOutputs, channelsOf(weights));
  lanes.outputs = own.outputs;
  conv.getInputMutable().assign(fold(conv.getInput()));
  conv.setStride({lines.stride, 1});
  conv.setPad({lines.padBefore, lines.padAfter, folded.padBefore, folded.padAfter});
  setWeights(conv, weights, lanes, 1);
}

bool isChannelMultiplier(Operation *op) {
  auto map = dyn_cast_if_present<ChannelMapOp>(op);
  if (!map || map.getInputs().size() != 1 || isConstant(map))
    return false;
  int64_t channels = channelsOf(map.getInputs().front()), multiplier = channelsOf(map) / channels;
  auto isDepthwiseInput = [](OpOperand &use) {
    return isa<DepthwiseConvOp>(use.getOwner()) && use.getOperandNumber() == 0;
  };
  return multiplier > 1 && channelsOf(map) == channels * multiplier &&
         llvm::all_of(map->getUses(), isDepthwiseInput) &&
         llvm::all_of(llvm::enumerate(map.getLanes()), [&](auto lane) {
           return lane.value() == static_cast<int64_t>(lane.index()) / multiplier;
         });
}

bool scattersBytes(Operation *op) {
  Value result = op->getResult(0);
  return shapeOf(result).size() == 4 && elementOf(result).isSignlessInteger(8) &&
         !isConstant(result) && channelMapOf(op)->isScattered() && !isChannelMultiplier(op);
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
  auto [multiplier, shift] = createFactors(rewriter, loc, map.size(), {1 << 30, 30});
  rewriter.replaceOpWithNewOp<RescaleOp>(op, typeOf(result), ValueRange{conv, multiplier, shift});
}

} // namespace accel
