#include "Lowerings.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>
#include <numbers>

using namespace mlir;

namespace accel {
namespace {

class Lowering {
public:
  Lowering(ValueRange operands, ExportBuilder &builder, ExportOptions options)
      : operands(operands), input(operands.front()), b(builder), options(options) {}

  Value lower(GroupedConvOp op) {
    ExportBuilder::Conv conv = describe(op);
    if (isFloat(elementTypeOf(input)) && !options.assumeFinite) {
      auto live = llvm::map_to_vector(weightsOf(op).lanes.inputs, [](int32_t channel) {
        return channel == ChannelMap::filler ? 0.0 : 1.0;
      });
      conv.input = b.keepWhere(input, {1, 1, 1, channelsOf(input)}, live, 0);
    }
    return b.groupedConv(conv, op.getGroups());
  }

  Value lower(DepthwiseConvOp op) { return b.depthwiseConv(describe(op)); }
  Value lower(PoolOp op) {
    return b.pool(
        {op.getKind(), input, windowOf(op), op.getType(), op.getInputZp(), op.getOutputZp()});
  }
  Value lower(ReduceOp op) {
    return b.reduce({op.getKind(), input, {}, op.getType(), op.getInputZp()});
  }
  Value lower(MatmulOp op) {
    auto asMatrices = [&](Value value) {
      ArrayRef<int64_t> shape = shapeOf(value);
      return b.reshape(value, {shape[0], shape[1], shape[3]});
    };
    Value left = asMatrices(input), right = b.pick(asMatrices(operands[1]), 0, op.getPicks(), 0);
    if (op.getTransposed())
      right = b.transpose(right, {0, 2, 1});
    RankedTensorType type = withChannels(left, channelsOf(op)).clone(elementOf(op));
    return b.reshape(b.matmul({left, right, {}, {}, op.getInputZp(), op.getWeightZp(), type}),
                     shapeOf(op));
  }
  Value lower(TransposeOp) { return b.transpose(input, {0, 3, 2, 1}); }
  Value lower(TableOp op) { return b.table(input, operands[1], op.getType().getElementType()); }
  Value lower(PixelConcatOp op) { return b.concat(operands, op.getAxis()); }
  Value lower(TransferOp) { return input; }

  Value lower(ElementwiseOp op) {
    SmallVector<Value> inputs(operands);
    // A filler lane must not trap.
    if (op.getKind() == ElementwiseKind::Div && !isFloat(elementTypeOf(input)))
      inputs[1] = replaceZeros(inputs[1], 1);
    Value result =
        b.elementwise(op.getKind(), inputs, op.getType().getElementType(), op.getShift());
    // The result may be larger than every operand.
    for (auto [axis, size] : llvm::enumerate(shapeOf(op)))
      if (shapeOf(result)[axis] != size)
        result = b.pick(result, static_cast<int64_t>(axis), std::vector<int32_t>(size), 0);
    return result;
  }

  Value lower(RescaleOp op) {
    // Filler has a shift of 0, which TOSA forbids. This one is legal whatever the lane holds.
    constexpr double fillerShift = 62;
    return b.rescale({input, operands[1], replaceZeros(operands[2], fillerShift),
                      op.getType().getElementType(), op.getInputZp(), op.getOutputZp(),
                      op.getDoubleRound(), op.getInputUnsigned(), op.getOutputUnsigned()});
  }

  Value lower(ClampOp op) {
    Type element = op.getType().getElementType();
    auto limit = [&](double bound) {
      return std::clamp(bound, limitOf(element, /*highest=*/false),
                        limitOf(element, /*highest=*/true));
    };
    return b.clamp(input, limit(op.getLow()), limit(op.getHigh()), op.getIgnoreNan());
  }

  Value lower(ActivationOp op) {
    using enum ElementwiseKind;
    using std::numbers::pi, std::numbers::sqrt2;
    Value x = input;
    auto hardSigmoid = [&] { return apply(Mul, b.clamp(apply(Add, x, 3), 0, 6, false), 1.0 / 6); };
    auto gelu = [&](Value curve) { return apply(Mul, apply(Mul, x, 0.5), apply(Add, curve, 1)); };
    switch (op.getKind()) {
    case Activation::None:
      return x;
    case Activation::Sigmoid:
      return b.sigmoid(x);
    case Activation::Tanh:
      return b.tanh(x);
    case Activation::Silu:
      return apply(Mul, x, b.sigmoid(x));
    case Activation::HardSigmoid:
      return hardSigmoid();
    case Activation::HardSwish:
      return apply(Mul, x, hardSigmoid());
    case Activation::Gelu:
      return gelu(b.elementwise(Erf, apply(Mul, x, 1 / sqrt2)));
    case Activation::GeluTanh: {
      Value cubic = apply(Add, x, apply(Mul, apply(Mul, apply(Mul, x, x), x), 0.044715));
      return gelu(b.tanh(apply(Mul, cubic, std::sqrt(2 / pi))));
    }
    case Activation::LeakyRelu:
      return b.elementwise(Select, {apply(Greater, x, 0.0), x, apply(Mul, x, op.getAlpha())});
    }
    llvm_unreachable("unknown activation");
  }

  Value lower(const ChannelMap &map) {
    return b.pick(operands, typeOf(input).getRank() - 1, map, 0);
  }

  Value lower(ArrangeWeightsOp op) {
    ConvLanes lanes = lanesOf(op);
    auto inserted = static_cast<double>(op.getInserted());
    int64_t width = channelsOf(op), blocks = std::ssize(lanes.inputs) / width;
    int64_t height = std::ssize(lanes.outputs) / blocks;
    SmallVector<Value> parts;
    SmallVector<double> kept;
    for (int64_t block = 0; block < blocks; ++block) {
      auto columns = llvm::map_to_vector(
          ArrayRef(lanes.inputs).slice(block * width, width), [&](int32_t channel) {
            return channel < 0 ? channel : channel % static_cast<int32_t>(lanes.groupInputs);
          });
      Value rows =
          b.pick(input, 0, ArrayRef(lanes.outputs).slice(block * height, height), inserted);
      parts.push_back(b.pick(rows, 3, columns, inserted));
      // That leaves the cells between two groups.
      for (int64_t output : llvm::seq(block * height, (block + 1) * height))
        for (int64_t lane : llvm::seq(block * width, (block + 1) * width)) {
          int64_t to = lanes.outputGroup(output), from = lanes.inputGroup(lane);
          kept.push_back(to < 0 || from < 0 || to == from ? 1 : 0);
        }
    }
    return b.keepWhere(b.concat(parts, 0), {blocks * height, 1, 1, width}, kept, inserted);
  }

  Value lower(PixelMapOp op) {
    Value result = input;
    for (auto [axis, entries] : llvm::enumerate(op.getAxes()))
      result = b.pick(result, static_cast<int64_t>(axis), entries, op.getPadValue());
    return result;
  }

  Value lower(RelayoutOp op) {
    Type element = op.getType().getElementType();
    bool casts = element != elementOf(input);
    // Values move while they are signless.
    Value result = casts && !element.isUnsignedInteger() ? b.bitcast(input, element) : input;
    if (Relayout order = op.getOrder(); !order.isReshape())
      result = reorder(result, order, shapeOf(op));
    result = b.reshape(result, shapeOf(op));
    return casts && element.isUnsignedInteger() ? b.bitcast(result, element) : result;
  }

  Value lower(UnrollPatchesOp op) {
    Window window = windowOf(op);
    auto tap = [&](Value map, int64_t axis, int64_t index) {
      WindowAxis along = window[axis - 1];
      return b.slice(map, axis, index * along.dilation, shapeOf(op)[axis], along.stride);
    };
    Value padded = b.padWindow(input, window, op.getPadValue());
    SmallVector<Value> taps;
    for (int64_t y : llvm::seq(window[0].kernel)) {
      Value lines = tap(padded, 1, y);
      for (int64_t x : llvm::seq(window[1].kernel))
        taps.push_back(tap(lines, 2, x));
    }
    return b.concat(taps, 3);
  }

private:
  template <typename Op>
  ExportBuilder::Conv describe(Op op) {
    return {input,        operands[1],     op.getBias() ? operands[2] : Value(),
            windowOf(op), op.getInputZp(), op.getWeightZp(),
            op.getType()};
  }

  /// Back ends expect a transpose of the input's or the result's own axes, not of merged ones.
  Value reorder(Value value, const Relayout &order, ArrayRef<int64_t> shape) {
    if (auto permutation = order.permutationOf(shapeOf(value)))
      return b.transpose(value, *permutation);
    if (auto back = order.inverse().permutationOf(shape))
      return b.transpose(b.reshape(value, applyPermutation(shape, *back)),
                         invertPermutationVector(*back));
    return b.transpose(b.reshape(value, order.getSplit()), order.getPermutation());
  }

  Value apply(ElementwiseKind kind, Value left, auto right) { return b.binary(kind, left, right); }

  Value replaceZeros(Value values, double replacement) {
    if (!isConstant(values))
      return b.elementwise(ElementwiseKind::Select, {apply(ElementwiseKind::Equal, values, 0.0),
                                                     b.scalarLike(values, replacement), values});
    ConstantData data = *evaluateConstant(values);
    auto replaced =
        llvm::map_to_vector(data.values(), [&](double x) { return x == 0 ? replacement : x; });
    return b.constant(shapeOf(values), data.type.getElementType(), replaced);
  }

  ValueRange operands;
  Value input;
  ExportBuilder &b;
  ExportOptions options;
};

} // namespace

Value lowerOp(Operation *op, ValueRange operands, ExportBuilder &builder, ExportOptions options) {
  Lowering lowering(operands, builder, options);
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](ChannelMapOpInterface map) { return lowering.lower(map.getChannelMap()); })
      .Case<ActivationOp, ArrangeWeightsOp, ClampOp, DepthwiseConvOp, ElementwiseOp, GroupedConvOp,
            MatmulOp, PixelConcatOp, PixelMapOp, PoolOp, ReduceOp, RelayoutOp, RescaleOp, TableOp,
            TransferOp, TransposeOp, UnrollPatchesOp>(
          [&](auto typed) { return lowering.lower(typed); })
      .DefaultUnreachable("an accel op has no export");
}

} // namespace accel
