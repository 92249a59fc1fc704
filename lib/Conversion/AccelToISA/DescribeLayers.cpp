// The source model's layers, with their useful work and their floors.
#include "GraphBuilder.h"
#include "accel/Conversion/AccelToISA.h"
#include "accel/Dialect/Accel/HostSide.h"
#include "accel/ISA/Timing.h"

using namespace mlir;

namespace accel {

static int64_t bytesOf(Value value) {
  return typeOf(value).getNumElements() * byteSize(elementTypeOf(value));
}

static void describeConv(GroupedConvOp op, const Target &target, bool readsInput,
                         isa::Layer &layer) {
  auto rows = [&](int64_t channels) { return llvm::divideCeilSigned(channels, target.lanes); };
  ConvWeights weights = weightsOf(op);
  layer.groups = weights.lanes.groups;
  layer.groupInputs = weights.lanes.groupInputs;
  layer.groupOutputs = weights.lanes.groupOutputs;
  int64_t pixels = pixelsOf(op.getResult()), taps = tapsOf(windowOf(op));
  layer.usefulMacs = pixels * typeOf(weights.trained).getNumElements();
  // The fewer of the tiles of padded groups and those of the unpadded block diagonal.
  int64_t tiles =
      taps * std::min(layer.groups * rows(layer.groupInputs) * rows(layer.groupOutputs),
                      ConvLanes::trained(layer.groups, layer.groupOutputs, layer.groupInputs)
                          .countTiles(target.lanes));
  if (readsInput && layer.groups == 1)
    tiles = rows(layer.groupInputs * taps) * rows(layer.groupOutputs);
  layer.floorMatrix = isa::matrixCycles(target, tiles, pixels, elementTypeOf(op.getInput()));
  layer.floorDram = isa::dramCycles(target, bytesOf(weights.trained));
}

static void describeLanewise(Operation *op, const Target &target, isa::Layer &layer) {
  Value result = op->getResult(0), input = op->getOperand(0);
  int64_t taps = tapsOf(windowOf(op));
  while (isOperandRescale(input.getDefiningOp()))
    input = input.getDefiningOp()->getOperand(0);
  int64_t steps =
      pixelsOf(result) * llvm::divideCeilSigned(channelsOf(result), target.lanes) * taps;
  layer.floorVector = isa::vectorCycles(target, steps, elementTypeOf(input));
  // A depthwise conv of one tap is how a batch norm imports, and that is no conv of the source's.
  if (auto depthwise = dyn_cast<DepthwiseConvOp>(op); depthwise && taps > 1) {
    layer.usefulMacs = typeOf(result).getNumElements() * taps;
    layer.floorDram = isa::dramCycles(target, bytesOf(depthwise.getWeights()));
  }
}

std::vector<isa::Layer> describeLayers(func::FuncOp function, const Target &target) {
  std::vector<isa::Layer> layers;
  Block &body = function.front();
  HostSide host(body);
  Builder builder(function.getContext());
  for (Operation &op : body) {
    auto compute = dyn_cast<ComputeOpInterface>(op);
    if (!compute)
      continue;
    op.setAttr(lowering::layerAttrName, builder.getI64IntegerAttr(std::ssize(layers)));
    isa::Layer &layer = layers.emplace_back(layerName(op.getLoc()), compute.getLayerKind().str());
    if (auto conv = dyn_cast<GroupedConvOp>(op)) {
      Value source = conv.getInput();
      while (Value earlier = uniformlyMapped(source.getDefiningOp()))
        source = earlier;
      describeConv(conv, target, host.provides(source), layer);
    } else {
      describeLanewise(&op, target, layer);
    }
  }
  // The first layer must load the graph's inputs, and the last store its outputs.
  auto addTraffic = [&](isa::Layer &layer, ValueRange values) {
    for (Value value : values)
      layer.floorDram += value.use_empty() ? 0 : isa::dramCycles(target, bytesOf(value));
  };
  if (!layers.empty()) {
    addTraffic(layers.front(), body.getArguments());
    addTraffic(layers.back(), body.getTerminator()->getOperands());
  }
  return layers;
}

} // namespace accel
