// Turns per-channel scales and offsets into biases, weights and 1x1 depthwise convs.
#include "Simplify.h"
#include "accel/Dialect/Accel/Fusion.h"

using namespace mlir;

namespace accel {

using Channels = std::valarray<double>;

std::optional<Channels> getPerChannelValues(Value value) {
  std::optional<ConstantData> data = getConstantData(value);
  if (!data)
    return std::nullopt;
  Channels values(channelsOf(value));
  size_t pixel = values.size() * byteSize(data->element);
  if (data->bytes.drop_front(pixel) != data->bytes.drop_back(pixel))
    return std::nullopt;
  for (int64_t channel = 0; channel < channelsOf(value); ++channel)
    values[channel] = (*data)[channel];
  return values;
}

static bool allEqual(const Channels &values, double expected) {
  return llvm::all_of(values, [&](double value) { return value == expected; });
}

static Value createPerChannel(ImportBuilder &builder, ArrayRef<int64_t> shape, Type element,
                              const Channels &values) {
  return builder.constant(shape, element, ArrayRef(&values[0], values.size()));
}

namespace {
/// `input * scale + offset`, made of `steps` ops.
struct Affine {
  Value input;
  Channels scale;
  Channels offset;
  int64_t steps = 1;
};
} // namespace

/// Adding a float so large that it has no fraction, and subtracting it again, is a way to round.
static bool mayRound(const Channels &offsets, Type element) {
  auto real = dyn_cast<FloatType>(element);
  return real && Channels(std::abs(offsets)).max() >= std::exp2(real.getFPMantissaWidth() - 1);
}

/// Narrow floats round after every op, and integer products wrap, so those may only add.
static std::optional<Affine> stepOf(Operation *step) {
  using enum ElementwiseKind;
  auto op = dyn_cast_if_present<ElementwiseOp>(step);
  if (!op || op.getInputs().size() != 2)
    return std::nullopt;
  Value input = op.getInputs().front(), other = op.getInputs().back();
  bool swapped = isConstant(input);
  if (swapped)
    std::swap(input, other);
  ElementwiseKind kind = op.getKind();
  bool adds = kind == Add || (kind == Sub && !swapped);
  bool scales = kind == Mul || kind == Sub || (kind == Div && !swapped);
  if (input.getType() != op.getType() ||
      !(adds || (scales && elementTypeOf(input) == ElementType::F32)))
    return std::nullopt;
  std::optional<Channels> values = getPerChannelValues(other);
  if (!values || ((adds || kind == Sub) && mayRound(*values, elementOf(op))))
    return std::nullopt;
  Affine affine{input, Channels(1, values->size()), Channels(values->size())};
  if (adds) {
    affine.offset = *values * (kind == Add ? 1.0 : -1.0);
  } else if (kind == Sub) {
    affine.scale = -1;
    affine.offset = *values;
  } else {
    affine.scale = kind == Mul ? *values : Channels(1.0 / *values);
  }
  return affine;
}

/// Whether a last bit of `value` decides a result, because it is rounded or compared.
static bool isRounded(Value value) {
  using enum ElementwiseKind;
  return llvm::any_of(value.getUsers(), [](Operation *user) {
    if (isa<ClampOp, RelayoutOp>(user))
      return isRounded(user->getResult(0));
    auto op = dyn_cast<ElementwiseOp>(user);
    return op && (op.getKind() == Floor || op.getKind() == Ceil ||
                  !isFloat(elementTypeOf(op.getResult())));
  });
}

/// `first` and then `second`, unless a constant of that overflows or underflows.
static std::optional<Affine> compose(const Affine &first, const Affine &second) {
  Affine both = {first.input, first.scale * second.scale,
                 first.offset * second.scale + second.offset, first.steps + second.steps};
  auto keepsItsBits = [](double a, double b) { return a == 0 || b == 0 || isNormal(a * b); };
  auto isFinite = [](double value) { return std::isfinite(static_cast<float>(value)); };
  if (!llvm::all_of_zip(first.scale, second.scale, keepsItsBits) ||
      !llvm::all_of_zip(first.offset, second.scale, keepsItsBits) ||
      !llvm::all_of(both.offset, isFinite))
    return std::nullopt;
  return both;
}

/// Nothing may follow an offset: `x * gain - mean * gain` cancels where `x - mean` is exact. And no
/// factor may undo another, which could have overflowed or underflowed.
static bool joinsExactly(const Affine &first, const Affine &second) {
  auto pullTogether = [](double a, double b) { return (std::abs(a) - 1) * (std::abs(b) - 1) >= 0; };
  return allEqual(first.offset, 0) && llvm::all_of_zip(first.scale, second.scale, pullTogether);
}

/// The longest chain of steps that ends in `op`, and whose other values have no other use. One that
/// `joinsSum` may be regrouped as that sum may.
static std::optional<Affine> chainOf(ElementwiseOp op, bool joinsSum) {
  std::optional<Affine> chain = stepOf(op);
  while (chain && chain->input.hasOneUse()) {
    std::optional<Affine> step = stepOf(chain->input.getDefiningOp());
    if (!step || !(joinsSum || joinsExactly(*step, *chain)))
      break;
    step = compose(*step, *chain);
    if (!step)
      break;
    chain = step;
  }
  return chain;
}

/// f32 `weights` in which each channel's scale applies to `run` values in a row. Nothing if that
/// takes a channel's largest weight out of the normal floats.
static std::optional<ConstantData> scaleWeights(const ConstantData &weights, const Channels &scale,
                                                size_t run) {
  std::vector<uint8_t> bytes(weights.bytes.begin(), weights.bytes.end());
  MutableArrayRef<float> rest(reinterpret_cast<float *>(bytes.data()), weights.size());
  Channels largest(scale.size());
  for (size_t next = 0; !rest.empty(); rest = rest.drop_front(run), ++next) {
    size_t channel = next % scale.size();
    auto factor = static_cast<float>(scale[channel]);
    uint32_t magnitude = 0; // Floats without a sign are ordered as their bits, which vectorises.
    for (float &weight : rest.take_front(run)) {
      magnitude = std::max(magnitude, std::bit_cast<uint32_t>(std::abs(weight)));
      weight *= factor;
    }
    largest[channel] = std::max<double>(largest[channel], std::bit_cast<float>(magnitude));
  }
  auto survives = [](double weight, double factor) {
    return !isNormal(weight) || factor == 0 || (isNormal(factor) && isNormal(weight * factor));
  };
  if (!llvm::all_of_zip(largest, scale, survives))
    return std::nullopt;
  return ConstantData::own(weights.type, std::move(bytes));
}

/// The sum of a conv is rounded anyway, by as much as the chain can add. But a single product may
/// be exact, so it counts as one more step of a chain that joins no sum.
template <typename Conv>
static LogicalResult foldIntoConv(ElementwiseOp op, PatternRewriter &rewriter) {
  std::optional<Affine> chain = chainOf(op, /*joinsSum=*/true);
  auto conv = chain ? chain->input.getDefiningOp<Conv>() : nullptr;
  if (!conv || !conv->hasOneUse())
    return failure();
  std::optional<Channels> bias =
      conv.getBias() ? getPerChannelValues(conv.getBias()) : Channels(chain->scale.size());
  if (!bias)
    return failure();
  int64_t terms = typeOf(conv.getWeights()).getNumElements() / channelsOf(conv);
  if (terms == 1 && elementOf(op).isFloat() &&
      (!allEqual(*bias, 0) || chainOf(op, /*joinsSum=*/false)->steps != chain->steps))
    return failure();
  std::optional<Affine> whole = compose({conv, Channels(1, bias->size()), *bias}, *chain);
  if (!whole)
    return failure();

  std::optional<ConstantData> weights;
  if (!allEqual(chain->scale, 1)) {
    if (!conv.getWeights().template getDefiningOp<ArrangeWeightsOp>())
      weights = getConstantData(conv.getWeights());
    if (weights)
      weights =
          scaleWeights(*weights, chain->scale, std::is_same_v<Conv, GroupedConvOp> ? terms : 1);
    if (!weights)
      return failure();
  }

  ImportBuilder builder(rewriter, conv);
  rewriter.modifyOpInPlace(conv, [&] {
    conv.getBiasMutable().assign(
        createPerChannel(builder, channelsOf(conv), elementOf(conv), whole->offset));
    if (weights)
      conv.getWeightsMutable().assign(builder.constant(*weights));
  });
  rewriter.replaceOp(op, conv);
  return success();
}

static LogicalResult foldAffineChain(ElementwiseOp op, PatternRewriter &rewriter) {
  if (op->hasOneUse() && stepOf(*op->user_begin()))
    return rewriter.notifyMatchFailure(op, "does not end a chain of scales and offsets");
  if (succeeded(foldIntoConv<GroupedConvOp>(op, rewriter)) ||
      succeeded(foldIntoConv<DepthwiseConvOp>(op, rewriter)))
    return success();
  std::optional<Affine> chain = chainOf(op, /*joinsSum=*/false);
  Type element = elementOf(op);
  if (!chain || chain->steps < 2 || !element.isF32() || isRounded(op))
    return rewriter.notifyMatchFailure(op, "follows no conv, and is as short as it may be");
  ImportBuilder builder(rewriter, op);
  int64_t channels = channelsOf(op);
  Value weights = createPerChannel(builder, {1, 1, channels}, element, chain->scale);
  Value bias = createPerChannel(builder, channels, element, chain->offset);
  return builder.replace(
      builder.create<DepthwiseConvOp>(op.getType(), chain->input, weights, bias));
}

/// The offset that follows then becomes the bias.
static LogicalResult recogniseIntegerScale(ElementwiseOp op, PatternRewriter &rewriter) {
  if (op.getKind() != ElementwiseKind::Mul || op.getShift() != 0)
    return rewriter.notifyMatchFailure(op, "is no plain product");
  Value wide = op.getInputs().front(), factor = op.getInputs().back();
  if (isConstant(wide))
    std::swap(wide, factor);
  auto widen = wide.getDefiningOp<RescaleOp>();
  if (!widen || wide.getType() != op.getType() || !widensExactly(widen) ||
      elementTypeOf(widen.getInput()) != ElementType::I8)
    return rewriter.notifyMatchFailure(op, "does not scale widened int8 values");
  std::optional<Channels> scale = getPerChannelValues(factor);
  if (!scale || scale->min() < INT8_MIN || scale->max() > INT8_MAX)
    return rewriter.notifyMatchFailure(op, "the factors are no per-channel constants that fit i8");
  ImportBuilder builder(rewriter, op);
  Value weights =
      createPerChannel(builder, {1, 1, channelsOf(op), 1}, rewriter.getI8Type(), *scale);
  return builder.replace(
      builder.depthwiseConv(widen.getInput(), weights, {}, {}, {widen.getInputZp()}));
}

void populateAffinePatterns(RewritePatternSet &patterns) {
  patterns.add(foldAffineChain).add(recogniseIntegerScale);
}

} // namespace accel
