// Brings a function into the forms and the sizes that the machine and its compiler take.
#include "GraphBuilder.h"

#include "accel/Conversion/AccelToISA.h"
#include "accel/Dialect/Accel/HostSide.h"
#include "accel/Dialect/Accel/Normalizations.h"

#include "mlir/IR/PatternMatch.h"

using namespace mlir;

namespace accel {

/// The drain's bias arrives with the program, so another one is an addition.
template <typename Conv>
static void splitBias(RewriterBase &rewriter, Conv conv) {
  Value bias = conv.getBias();
  if (!bias || isConstant(bias))
    return;
  conv.getBiasMutable().clear();
  rewriter.setInsertionPointAfter(conv);
  Value map = RelayoutOp::create(rewriter, conv.getLoc(),
                                 typeOf(bias).clone({1, 1, 1, channelsOf(bias)}), bias);
  auto sum = ElementwiseOp::create(rewriter, conv.getLoc(), conv.getType(), ElementwiseKind::Add,
                                   ValueRange{conv.getResult(), map});
  rewriter.replaceAllUsesExcept(conv.getResult(), sum, sum);
}

/// Only the matrix unit takes weights from the host, so each channel becomes a group.
static void convertToGroups(RewriterBase &rewriter, DepthwiseConvOp conv) {
  ArrayRef<int64_t> shape = shapeOf(conv.getWeights());
  rewriter.setInsertionPoint(conv);
  Value weights = RelayoutOp::create(
      rewriter, conv.getLoc(), typeOf(conv.getWeights()).clone({shape[2], shape[0], shape[1], 1}),
      conv.getWeights(), Relayout::transpose(shape, {2, 0, 1}));
  rewriter.replaceOpWithNewOp<GroupedConvOp>(
      conv, conv.getType(), conv.getInput(), weights, conv.getBias(), shape[2], conv.getStride(),
      conv.getDilation(), conv.getPad(), conv.getInputZp(), conv.getWeightZp());
}

/// A computed tile is loaded as it lies in memory, so each group becomes a conv of its own, and its
/// channels take their trained lanes.
static void splitGroups(RewriterBase &rewriter, GroupedConvOp conv) {
  auto [trained, lanes] = weightsOf(conv);
  Location loc = conv.getLoc();
  rewriter.setInsertionPoint(conv);
  ArrayRef<int64_t> shape = shapeOf(trained);
  auto lanesHolding = [&](ArrayRef<int32_t> channels, int64_t group, int64_t width) {
    std::vector<int32_t> entries(width, ChannelMap::filler);
    for (auto [lane, channel] : llvm::enumerate(channels))
      if (channel >= 0 && channel / width == group)
        entries[channel % width] = static_cast<int32_t>(lane);
    return ChannelMap(std::ssize(channels), std::move(entries));
  };
  SmallVector<Value> parts;
  for (int64_t group = 0; group < lanes.groups; ++group) {
    Value weights =
        rewriter.createOrFold<PixelMapOp>(loc, withSize(trained, 0, lanes.groupOutputs), trained,
                                          sequence(lanes.groupOutputs, group * lanes.groupOutputs),
                                          sequence(shape[1]), sequence(shape[2]));
    Value input = createChannelMap(rewriter, loc, conv.getInput(),
                                   lanesHolding(lanes.inputs, group, lanes.groupInputs));
    Value bias = conv.getBias();
    if (bias)
      bias = createChannelMap(rewriter, loc, bias,
                              lanesHolding(lanes.outputs, group, lanes.groupOutputs));
    parts.push_back(GroupedConvOp::create(rewriter, loc,
                                          withChannels(conv.getResult(), lanes.groupOutputs), input,
                                          weights, bias, 1, conv.getStride(), conv.getDilation(),
                                          conv.getPad(), conv.getInputZp(), conv.getWeightZp()));
    inheritPlace(conv, parts.back().getDefiningOp());
  }
  ChannelMap join = ChannelMap::concat(SmallVector<int64_t>(lanes.groups, lanes.groupOutputs));
  rewriter.replaceOp(conv, createChannelMap(rewriter, loc, parts, join.then(lanes.outputs)));
}

/// A move keeps a buffer for each of its inputs, so a long concat is made in parts.
static void splitConcat(RewriterBase &rewriter, PixelConcatOp concat) {
  rewriter.setInsertionPoint(concat);
  while (concat.getInputs().size() > 2 * lowering::operandsOfAPart) {
    SmallVector<Value> parts;
    for (ValueRange rest = concat.getInputs(); !rest.empty();) {
      ValueRange inputs = rest.take_front(lowering::operandsOfAPart);
      rest = rest.drop_front(inputs.size());
      int64_t size = llvm::sum_of(
          llvm::map_range(inputs, [&](Value input) { return shapeOf(input)[concat.getAxis()]; }));
      parts.push_back(rewriter.createOrFold<PixelConcatOp>(
          concat.getLoc(), withSize(concat, concat.getAxis(), size), inputs, concat.getAxis()));
    }
    concat.getInputsMutable().assign(parts);
  }
}

static std::pair<int64_t, StringRef> longestAxisOf(Value map) {
  ArrayRef<int64_t> shape = shapeOf(map);
  return std::max<std::pair<int64_t, StringRef>>(
      {{shape[0] * shape[1], "lines"}, {shape[2], "columns"}, {shape[3], "channels"}});
}

LogicalResult legalizeForMachine(func::FuncOp function) {
  HostSide host(function.front());
  SmallVector<GroupedConvOp> computed;
  for (Operation &op : function.front()) {
    for (Value value : llvm::concat<Value>(op.getOperands(), op.getResults()))
      if (!host.runs(&op) && shapeOf(value).size() == 4)
        if (auto [size, axis] = longestAxisOf(value); size > axisLimit)
          return emitError(op.getLoc())
                 << "as the feature map " << value.getType() << ", this has " << size << " " << axis
                 << ", which is more than the limit of 2^24: spread them over more axes";
    if (auto conv = dyn_cast<GroupedConvOp>(op);
        conv && !host.provides(weightsOf(conv).trained) &&
        (conv.getGroups() > 1 || conv.getWeights().getDefiningOp<ArrangeWeightsOp>()))
      computed.push_back(conv);
  }
  IRRewriter rewriter(function.getContext());
  for (PixelConcatOp concat : llvm::to_vector(function.getOps<PixelConcatOp>()))
    splitConcat(rewriter, concat);
  for (DepthwiseConvOp conv : llvm::make_early_inc_range(function.getOps<DepthwiseConvOp>())) {
    splitBias(rewriter, conv);
    if (!isConstant(conv.getWeights()))
      convertToGroups(rewriter, conv);
  }
  for (GroupedConvOp conv : function.getOps<GroupedConvOp>())
    splitBias(rewriter, conv);
  for (GroupedConvOp conv : computed)
    splitGroups(rewriter, conv);
  return success();
}

} // namespace accel
