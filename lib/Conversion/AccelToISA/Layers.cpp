// Lowers the ops that do arithmetic, each with its epilogue.
#include "GraphBuilder.h"

#include "accel/Support/FixedPoint.h"
#include "accel/Support/StridedCopy.h"

#include "llvm/ADT/TypeSwitch.h"

#include <limits>

using namespace mlir;

namespace accel::lowering {

schedule::Conv makeConv(ConvLanes convLanes, int64_t lanes, ElementType input,
                        ElementType weights) {
  schedule::Conv conv;
  conv.matmul.input.type = input;
  conv.matmul.weightType = weights;
  conv.matmul.output.type = sumTypeOf(input);
  conv.matmul.format = schedule::formatFor(weights);
  conv.tiles = convLanes.liveTiles(lanes);
  // A channel with no inputs, as in a partial sum, still needs a tile to set its sum to zero.
  for (int64_t lane = 0; lane < std::ssize(convLanes.outputs); ++lane)
    if (convLanes.outputGroup(lane) >= 0 && conv.tiles[lane / lanes].empty())
      conv.tiles[lane / lanes].push_back(0);
  conv.lanes = std::move(convLanes);
  return conv;
}

namespace {

ElementType asUnsigned(ElementType type, bool isUnsigned) {
  if (byteSize(type) > 2)
    return type;
  if (byteSize(type) == 1)
    return isUnsigned ? ElementType::U8 : ElementType::I8;
  return isUnsigned ? ElementType::U16 : ElementType::I16;
}

isa::Clamp rangeOf(ElementType type) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (isFloat(type))
    return {-infinity, infinity};
  double span = std::exp2(8 * byteSize(type));
  double low = type == ElementType::U8 || type == ElementType::U16 ? 0 : -span / 2;
  return {low, low + span - 1};
}

class LayerLowering {
public:
  LayerLowering(GraphBuilder &builder, LayerOp fused)
      : builder(builder), fused(fused), root(fused.getRoot()), core(coreOf(fused)),
        rows(builder.rowsOf(channelsOf(fused))) {}
  void run();

private:
  int64_t addParameter(schedule::Parameter parameter);
  isa::Scale addScale(RescaleOp rescale);
  int64_t addBias(Value bias, ElementType sumType);
  void addInput(Value value) {
    layer.inputs.push_back(builder.viewOf(value, core).asInput(llvm::isa<ElementwiseOp>(root)));
  }
  template <typename Op>
  void addEpilogue(Op &op);
  template <typename Op>
  void finishLanewise(Op op);

  void setWeights(schedule::Conv &conv, Value trained);
  isa::Input addElementwiseInput(Value value, ElementwiseKind kind);
  void lower(GroupedConvOp op);
  void lower(DepthwiseConvOp op);
  void lower(PoolOp op);
  void lower(ElementwiseOp op);
  void finish(schedule::Layer last);
  void lowerEpilogueAlone();

  GraphBuilder &builder;
  LayerOp fused;
  Operation *root;
  int64_t core;
  int32_t rows;
  schedule::Layer layer;
};

int64_t LayerLowering::addParameter(schedule::Parameter parameter) {
  // DMA moves whole rows.
  parameter.bytes.resize(llvm::alignTo(parameter.bytes.size(), builder.lanes()));
  layer.parameters.push_back(std::move(parameter));
  return std::ssize(layer.parameters) - 1;
}

isa::Scale LayerLowering::addScale(RescaleOp rescale) {
  ConstantData multipliers = builder.constantOf(rescale.getMultiplier());
  ConstantData shifts = builder.constantOf(rescale.getShift());
  // A row has the multipliers of all lanes, and then their shifts.
  constexpr int64_t multiplierBytes = sizeof(int32_t);
  int64_t lanes = builder.lanes(), rowBytes = (multiplierBytes + 1) * lanes;
  bool shared = multipliers.getSplat() && shifts.getSplat();
  std::vector<uint8_t> bytes((shared ? 1 : rows) * rowBytes);
  for (int64_t lane = 0; lane < (shared ? 1 : rows) * lanes; ++lane) {
    // Filler repeats the first channel, so that it never sends a kernel down a slow path.
    int64_t channel = lane < shifts.size() && shifts.bytes[lane] != 0 ? lane : 0;
    if (double shift = shifts[channel];
        !builder.failed && shift != 0 &&
        (shift < leastShift || shift > greatestShift || multipliers[channel] < 0))
      builder.error(rescale.getLoc())
          << "channel " << channel << " has a negative multiplier, or a shift outside 2 to 62";
    uint8_t *row = &bytes[lane / lanes * rowBytes];
    std::memcpy(row + multiplierBytes * (lane % lanes),
                &multipliers.bytes[multiplierBytes * channel], multiplierBytes);
    row[multiplierBytes * lanes + lane % lanes] = shifts.bytes[channel];
  }
  int64_t stride = shared ? 0 : rowBytes;
  return {addParameter({std::move(bytes), stride}), stride, rescale.getDoubleRound()};
}

int64_t LayerLowering::addBias(Value bias, ElementType sumType) {
  ConstantData data = builder.constantOf(bias);
  int64_t size = byteSize(sumType), rowBytes = builder.lanes() * size;
  std::vector<uint8_t> bytes(rows * rowBytes);
  for (int64_t channel = 0; channel < data.size(); ++channel)
    storeElement(sumType, data[channel], &bytes[channel * size]);
  return addParameter({std::move(bytes), rowBytes});
}

template <typename Op>
void LayerLowering::addEpilogue(Op &op) {
  isa::Epilogue &epilogue = op.epilogue;
  op.output.type = elementTypeOf(fused.getResult());
  for (Operation *step = root; step; step = step->getNextNode()) {
    if (auto rescale = dyn_cast<RescaleOp>(step)) {
      epilogue.scale = addScale(rescale);
      epilogue.zeroPoint = static_cast<int32_t>(rescale.getOutputZp());
      ElementType type =
          asUnsigned(elementTypeOf(rescale.getResult()), rescale.getOutputUnsigned());
      if (byteSize(type) <= 2)
        epilogue.clamp = rangeOf(type);
    } else if (auto clamp = dyn_cast<ClampOp>(step)) {
      isa::Clamp before = epilogue.clamp.value_or(rangeOf(elementTypeOf(clamp.getResult())));
      epilogue.clamp = {std::clamp(before.low, clamp.getLow(), clamp.getHigh()),
                        std::clamp(before.high, clamp.getLow(), clamp.getHigh()),
                        clamp.getIgnoreNan()};
    } else if (auto table = dyn_cast<TableOp>(step)) {
      epilogue.table = addParameter({builder.constantOf(table.getTable()).bytes.vec()});
    } else if (auto activation = dyn_cast<ActivationOp>(step)) {
      epilogue.activation = activation.getKind();
      epilogue.alpha = static_cast<float>(activation.getAlpha());
    } else {
      assert(!llvm::isa<EpilogueOpInterface>(step) && "an epilogue op has no lowering");
    }
  }
}

template <typename Op>
void LayerLowering::finishLanewise(Op op) {
  addEpilogue(op);
  layer.work = schedule::Lanewise{std::move(op)};
}

void LayerLowering::setWeights(schedule::Conv &conv, Value trained) {
  if (isConstant(trained)) {
    conv.constantWeights = bytesOf(builder.constantOf(trained));
  } else if (!rootOf(trained)) {
    conv.hostWeights = copyHostTensor(builder, hostTensorOf(builder, trained),
                                      {1, 1, 1, typeOf(trained).getNumElements()});
  } else {
    conv.matmul.format = isa::TileFormat::OutputMajor;
    conv.computedWeights = builder.gather(trained, core);
    builder.graph.tensors[conv.computedWeights].external = true;
  }
}

void LayerLowering::lower(GroupedConvOp op) {
  ConvWeights weights = weightsOf(op);
  ElementType input = elementTypeOf(op.getInput());
  schedule::Conv conv =
      makeConv(weights.lanes, builder.lanes(), input, elementTypeOf(weights.trained));
  conv.matmul.inputZeroPoint = static_cast<int32_t>(op.getInputZp());
  conv.matmul.weightZeroPoint = static_cast<int32_t>(op.getWeightZp());
  setWeights(conv, weights.trained);
  if (op.getBias())
    conv.drain.epilogue.bias = addBias(op.getBias(), sumTypeOf(input));
  addEpilogue(conv.drain);
  addInput(op.getInput());
  layer.window = isaWindowOf(op, static_cast<double>(op.getInputZp()));
  layer.work = std::move(conv);
}

void LayerLowering::lower(DepthwiseConvOp op) {
  isa::Depthwise depthwise;
  depthwise.input.type = elementTypeOf(op.getInput());
  depthwise.inputZeroPoint = static_cast<int32_t>(op.getInputZp());
  depthwise.weightType = elementTypeOf(op.getWeights());
  depthwise.weightZeroPoint = static_cast<int32_t>(op.getWeightZp());
  layer.window = isaWindowOf(op, static_cast<double>(op.getInputZp()));

  ConstantData weights = builder.constantOf(op.getWeights());
  int64_t lanes = builder.lanes(), size = byteSize(weights.element), taps = layer.window.taps();
  int64_t channels = channelsOf(op.getInput());
  std::vector<uint8_t> bytes(rows * taps * lanes * size);
  for (int64_t first = 0; first < channels; first += lanes)
    stridedCopy({taps, std::min(lanes, channels - first)}, size, &weights.bytes[first * size],
                {channels, 1}, &bytes[first * taps * size], {lanes, 1});
  depthwise.weights = addParameter({std::move(bytes), taps * lanes * size});
  if (op.getBias())
    depthwise.epilogue.bias = addBias(op.getBias(), sumTypeOf(depthwise.input.type));
  addInput(op.getInput());
  finishLanewise(depthwise);
}

void LayerLowering::lower(PoolOp op) {
  isa::Pool pool = {op.getKind()};
  ElementType type = pool.input.type = elementTypeOf(op.getInput());
  double pad = identityOf(pool.kind, elementOf(op.getInput()));
  if (pool.kind == PoolKind::Sum || pool.kind == PoolKind::Average) {
    pool.inputZeroPoint = static_cast<int32_t>(op.getInputZp());
    pad = pool.inputZeroPoint;
  }
  if (pool.kind == PoolKind::Average && !isFloat(type))
    pool.epilogue = {.zeroPoint = static_cast<int32_t>(op.getOutputZp()), .clamp = rangeOf(type)};
  layer.window = isaWindowOf(op, pad);
  addInput(op.getInput());
  finishLanewise(pool);
}

isa::Input LayerLowering::addElementwiseInput(Value value, ElementwiseKind kind) {
  using enum ElementwiseKind;
  isa::Input input;
  bool isUnsigned = false;
  while (value.getParentBlock() == fused.getBody()) {
    auto rescale = cast<RescaleOp>(value.getDefiningOp());
    if (std::optional<int32_t> left = asLeftShift(rescale))
      input.leftShift = std::min(input.leftShift + *left, 31); // Any more overflows all but zero.
    else
      input.scale = addScale(rescale);
    input.zeroPoint = static_cast<int32_t>(rescale.getInputZp());
    isUnsigned = rescale.getInputUnsigned();
    value = rescale.getInput();
  }
  input.operand.type = isUnsigned ? asUnsigned(elementTypeOf(value), true) : elementTypeOf(value);
  // A step takes the time of its widest operand, so a constant is as narrow as its values.
  if (input.operand.type == ElementType::I32 &&
      llvm::is_contained({Add, Sub, Mul, Div, Maximum, Minimum}, kind) && isConstant(value)) {
    ConstantData data = builder.constantOf(value);
    auto values = llvm::to_vector(data.values());
    if (llvm::all_of(values, [](double v) { return v >= INT8_MIN && v <= INT8_MAX; })) {
      input.operand.type = ElementType::I8;
      auto type = data.type.clone(IntegerType::get(value.getContext(), 8));
      layer.inputs.push_back(builder.addConstant(ConstantData::of(type, values), core).asInput());
      return input;
    }
  }
  addInput(value);
  return input;
}

void LayerLowering::lower(ElementwiseOp op) {
  isa::Elementwise elementwise = {op.getKind()};
  elementwise.shift = static_cast<int32_t>(op.getShift());
  for (Value input : op.getInputs())
    elementwise.inputs.push_back(addElementwiseInput(input, op.getKind()));
  layer.window.y.inputSize = static_cast<int32_t>(shapeOf(op.getResult())[1]);
  finishLanewise(std::move(elementwise));
}

void LayerLowering::finish(schedule::Layer last) {
  layer = std::move(last);
  if (auto *conv = std::get_if<schedule::Conv>(&layer.work))
    addEpilogue(conv->drain);
  else
    addEpilogue(std::get<isa::Elementwise>(std::get<schedule::Lanewise>(layer.work).operation));
}

void LayerLowering::lowerEpilogueAlone() {
  isa::Elementwise copy;
  Value value = root->getOperand(0);
  isa::Input &input = copy.inputs.emplace_back();
  input.operand.type = elementTypeOf(value);
  if (auto rescale = dyn_cast<RescaleOp>(root)) {
    input.operand.type = asUnsigned(input.operand.type, rescale.getInputUnsigned());
    input.zeroPoint = static_cast<int32_t>(rescale.getInputZp());
  }
  layer.window = isaWindowOf(root, 0);
  addInput(value);
  finishLanewise(std::move(copy));
}

void LayerLowering::run() {
  TypeSwitch<Operation *>(root)
      .Case<GroupedConvOp, DepthwiseConvOp, PoolOp, ElementwiseOp>([&](auto op) { lower(op); })
      .Case([&](MatmulOp op) { finish(lowerMatmul(builder, op)); })
      .Case([&](ReduceOp op) { finish(lowerReduction(builder, op)); })
      .Case([&](EpilogueOpInterface) { lowerEpilogueAlone(); })
      .Default([&](Operation *op) {
        builder.error(op->getLoc()) << "the machine has no instruction for " << op->getName()
                                    << "; --accel-expand takes it apart";
      });
  if (builder.failed)
    return;
  auto compute = dyn_cast<ComputeOpInterface>(root);
  bool scales = llvm::isa<DepthwiseConvOp>(root) && layer.window.taps() == 1;
  layer.source =
      builder.sourceOf(root, compute && !scales ? compute.getLayerKind() : "elementwise");
  builder.setView(root, builder.addLayer(std::move(layer), fused.getType(), rows, core));
}

} // namespace

void lowerArithmetic(GraphBuilder &builder, LayerOp layer) { LayerLowering(builder, layer).run(); }

} // namespace accel::lowering
