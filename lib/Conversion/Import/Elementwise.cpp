// The builder's element-wise ops.
#include "Frame.h"

#include "accel/Conversion/Evaluate.h"

#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace mlir;

namespace accel {

Value broadcastIn(ImportBuilder &builder, const Frame &frame, Value input) {
  SmallVector<int64_t> shape = frame.mapShape();
  if (std::optional<double> value = getSplatValue(input))
    return builder.constant({1, 1, 1, shape[Lanes]}, elementOf(input), *value);
  Frame own = frame.resized(shapeOf(input));
  Value map = own.toFeatureMap(builder, input);
  for (MapAxis axis : {Lanes, Columns, Lines, Images}) {
    int64_t size = shapeOf(map)[axis];
    if (size == shape[axis] || (size == 1 && axis != Lanes))
      continue;
    SmallVector<int32_t> indices = {0};
    for (auto [factor, kept] : llvm::zip_equal(frame.factors, own.factors))
      if (factor.mapAxis == axis)
        for (int32_t outer : std::exchange(indices, {}))
          indices.append(sequence(factor.size, outer * kept.size, kept.size > 1 ? 1 : 0));
    map = gatherAlong(builder, map, axis, indices);
  }
  return map;
}

/// The operand whose frame the op adopts.
static Value leadingOperand(ValueRange inputs) {
  auto weight = [](Value input) {
    return std::pair(priorityOf(input), typeOf(input).getNumElements());
  };
  return *llvm::max_element(inputs, [&](Value a, Value b) { return weight(a) < weight(b); });
}

static std::optional<SmallVector<ConstantData>> getAllConstantData(ValueRange values) {
  if (!llvm::all_of(values, isConstantWithData))
    return std::nullopt;
  return llvm::map_to_vector(values, [](Value value) { return *evaluateConstant(value); });
}

static bool isSplat(Value value) {
  SplatElementsAttr splat;
  return matchPattern(value, m_Constant(&splat)) && !splat.getElementType().isUnsignedInteger();
}

Value ImportBuilder::elementwise(ElementwiseKind kind, ValueRange inputs, Type element,
                                 int64_t shift) {
  RankedTensorType type = elementwiseType(kind, inputs, element);
  if (kind == ElementwiseKind::Cast && elementOf(inputs.front()) == type.getElementType())
    return inputs.front();
  Ints shape = type.getShape();
  if (type.getNumElements() > 1 && llvm::all_of(inputs, isSplat)) {
    auto scalars = llvm::map_to_vector(
        inputs, [&](Value input) { return tile(input, SmallVector<int64_t>(shape.size(), 1)); });
    return tile(elementwise(kind, scalars, element, shift), shape);
  }
  if (auto data = getAllConstantData(inputs))
    return constant(evaluateElementwise(kind, *data, type, shift));

  Frame frame = Frame::of(leadingOperand(inputs)).resized(shape);
  auto maps =
      llvm::map_to_vector(inputs, [&](Value input) { return broadcastIn(*this, frame, input); });
  return frame.toTensor(*this,
                        create<ElementwiseOp>(type.clone(frame.mapShape()), kind, maps, shift));
}

static Value inOwnFrame(ImportBuilder &builder, Value input, function_ref<Value(Value)> build) {
  Frame frame = Frame::of(input);
  return frame.toTensor(builder, build(frame.toFeatureMap(builder, input)));
}

Value ImportBuilder::clamp(Value input, double low, double high, bool ignoreNan) {
  if (std::optional<ConstantData> data = getConstantData(input))
    return constant(evaluateClamp(*data, low, high, ignoreNan));
  return inOwnFrame(*this, input, [&](Value map) {
    return create<ClampOp>(map.getType(), map, low, high, ignoreNan);
  });
}

Value ImportBuilder::activation(Activation kind, Value input, double alpha) {
  if (kind == Activation::Sigmoid || kind == Activation::Tanh)
    if (std::optional<ConstantData> data = getConstantData(input))
      return constant(evaluateEach(*data, [&](double value) {
        return kind == Activation::Tanh ? std::tanh(value) : 1 / (1 + std::exp(-value));
      }));
  return inOwnFrame(*this, input, [&](Value map) {
    return create<ActivationOp>(map.getType(), kind, map, alpha);
  });
}

Value ImportBuilder::table(Value input, Value entries) {
  Type element = rewriter.getIntegerType(channelsOf(entries) == 256 ? 8 : 32);
  if (auto data = getAllConstantData({input, entries}))
    return constant(evaluateTable((*data)[0], (*data)[1], typeOf(input).clone(element)));
  return inOwnFrame(*this, input, [&](Value map) {
    return create<TableOp>(typeOf(map).clone(element), map, entries);
  });
}

/// A frame of `input` in which `factors` vary along the lanes only.
static Frame frameForFactors(Value input, ValueRange factors) {
  auto varies = [&](Frame::Factor factor) {
    return llvm::any_of(factors, [&](Value value) {
      return shapeOf(value)[factor.tensorAxis] > 1 && !getSplatValue(value);
    });
  };
  Frame frame = Frame::of(input);
  if (llvm::none_of(frame.factors, [&](Frame::Factor factor) {
        return factor.mapAxis != Lanes && varies(factor);
      }))
    return frame;
  frame = Frame::natural(shapeOf(input));
  for (Frame::Factor &factor : frame.factors)
    factor.mapAxis = varies(factor) ? Lanes : std::min(factor.mapAxis, Columns);
  frame.regroup(varies);
  return frame;
}

FailureOr<Value> ImportBuilder::rescale(Value input, Value multiplier, Value shift, Type element,
                                        const RescaleOptions &options) {
  if (!isConstant(multiplier) || !isConstant(shift))
    return failure();
  if (auto data = getAllConstantData({input, multiplier, shift}))
    return constant(
        evaluateRescale((*data)[0], (*data)[1], (*data)[2], typeOf(input).clone(element), options));
  auto signless = [&](Type type) { return rewriter.getIntegerType(type.getIntOrFloatBitWidth()); };
  Frame frame = frameForFactors(input, {multiplier, shift});
  Value map = frame.toFeatureMap(*this, bitcast(input, signless(elementOf(input))));
  auto perLane = [&](Value factor) {
    return reshape(broadcastIn(*this, frame, factor), channelsOf(map));
  };
  Value multipliers = perLane(multiplier), shifts = perLane(shift);
  Value result =
      create<RescaleOp>(typeOf(map).clone(signless(element)), map, multipliers, shifts,
                        options.zeroPoints.input, options.zeroPoints.output, options.doubleRound,
                        options.inputUnsigned, options.outputUnsigned);
  return bitcast(frame.toTensor(*this, result), element);
}

} // namespace accel
