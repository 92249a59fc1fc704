// The builder's reductions, dense layers and matmuls, as pools and convs.
#include "Evaluate.h"
#include "Frame.h"
#include "Simplify.h"

#include "accel/Host/HostProgram.h"

using namespace mlir;

namespace accel {

using FactorTest = function_ref<bool(Frame::Factor)>;

static int64_t sizeOn(const Frame &frame, MapAxis axis, FactorTest test) {
  int64_t size = 1;
  for (Frame::Factor factor : frame.factors)
    if (factor.mapAxis == axis && test(factor))
      size *= factor.size;
  return size;
}

/// Rearranges pixels among pixels and lanes among lanes, until the `combined` factors are whole
/// lines or columns, and the innermost of the lanes. A pool or a conv can then combine them.
static void gatherWindow(Frame &frame, FactorTest combined) {
  llvm::erase_if(frame.factors, [](Frame::Factor factor) { return factor.size == 1; });
  SmallVector<int64_t> map = frame.mapShape();
  auto isWhole = [&](MapAxis axis) {
    return llvm::is_contained({int64_t{1}, map[axis]}, sizeOn(frame, axis, combined));
  };
  if (sizeOn(frame, Images, combined) > 1 || !isWhole(Lines) || !isWhole(Columns))
    for (Frame::Factor &factor : frame.factors)
      if (factor.mapAxis != Lanes)
        factor.mapAxis = combined(factor) ? Columns : Lines;
  frame.regroup(combined);
}

/// A frame for a tensor that the host provides, with the last axis that is not combined as lanes.
static Frame frameAround(ArrayRef<int64_t> shape, FactorTest combined) {
  Frame frame = Frame::natural(shape);
  auto factors = llvm::reverse(frame.factors);
  auto lanes = llvm::find_if(
      factors, [&](Frame::Factor factor) { return factor.size > 1 && !combined(factor); });
  if (lanes != factors.end()) {
    frame.factors.back().mapAxis = Columns;
    lanes->mapAxis = Lanes;
    frame.regroup(combined);
  }
  return frame;
}

/// Likewise, but with a single lane rather than a combined one.
static Frame frameOverPixels(ArrayRef<int64_t> shape, FactorTest combined) {
  Frame frame = frameAround(shape, combined);
  for (Frame::Factor &factor : frame.factors)
    if (factor.mapAxis == Lanes && combined(factor))
      factor.mapAxis = Columns;
  return frame;
}

/// The rescale that has only widened `value` from i8, which a conv can then read instead.
static RescaleOp findWidening(Value value) {
  Value map = machineTensorOf(value);
  auto widen = map ? map.getDefiningOp<RescaleOp>() : nullptr;
  return widen && widensExactly(widen) && elementTypeOf(widen.getInput()) == ElementType::I8
             ? widen
             : nullptr;
}

FailureOr<Value> ImportBuilder::reduce(PoolKind kind, Value input, Ints axes, Type element) {
  Type own = typeOf(input).getElementType();
  element = element ? element : own;
  SmallVector<int64_t> shape(shapeOf(input));
  for (int64_t axis : axes)
    shape[axis] = 1;
  bool roundsAverage = kind == PoolKind::Average && !own.isFloat();
  if (std::optional<ConstantData> data = getConstantData(input); data && !roundsAverage)
    return constant(evaluateReduction(kind, *data, RankedTensorType::get(shape, element)));

  auto combined = [&](Frame::Factor factor) { return llvm::is_contained(axes, factor.tensorAxis); };
  Frame frame = Frame::of(input);
  if (!machineTensorOf(input) && axes.size() > 1)
    frame = frameAround(shapeOf(input), combined);
  if (sizeOn(frame, Lanes, combined) > 1 && isHostProgram(rewriter.getBlock()->getParentOp()))
    frame = frameOverPixels(shapeOf(input), combined);
  gatherWindow(frame, combined);
  std::array kernel = {sizeOn(frame, Lines, combined), sizeOn(frame, Columns, combined)};
  int64_t width = sizeOn(frame, Lanes, combined);
  bool sums = kind == PoolKind::Sum || (kind == PoolKind::Average && own.isFloat());
  ZeroPoints zeroPoints;
  if (RescaleOp widen = width > 1 && sums ? findWidening(input) : nullptr) {
    own = rewriter.getI8Type();
    zeroPoints.input = widen.getInputZp();
    auto view = input.getDefiningOp<RelayoutOp>();
    input = view ? relayout(widen.getInput(), view.getOrder(), typeOf(input).clone(own))
                 : widen.getInput();
  }
  if (width > 1 && !(sums && convResultElement(own, own) == element))
    return failure();

  Value map = frame.toFeatureMap(*this, input);
  if (width > 1) {
    Value ones = constant({channelsOf(map) / width, 1, 1, width}, own, 1);
    map = conv(map, ones, {}, {}, zeroPoints);
    if (kind == PoolKind::Average)
      map = elementwise(ElementwiseKind::Div, {map, scalarLike(map, static_cast<double>(width))});
  }
  if (kernel[0] * kernel[1] > 1 || typeOf(map).getElementType() != element)
    map = pool(kind, map, {{{kernel[0]}, {kernel[1]}}}, {}, element);
  return frame.resized(shape).toTensor(*this, map);
}

Value ImportBuilder::dense(Value input, Value weights, Value bias, const ZeroPoints &zeroPoints) {
  Frame frame = Frame::of(input);
  int64_t last = frame.rank - 1, filters = shapeOf(weights).front();
  auto combined = [&](Frame::Factor factor) { return factor.tensorAxis == last; };
  if (sizeOn(frame, Lanes, combined) == 1 && frame.mapShape()[Lanes] > 1)
    frame = Frame::natural(shapeOf(input));
  gatherWindow(frame, combined);
  Value map = frame.toFeatureMap(*this, input);

  // The weights lie as the input does, so a flattened map meets a kernel of its own size.
  Frame kernel{2, {{filters, 0, Images}}};
  for (Frame::Factor factor : llvm::make_filter_range(frame.factors, combined))
    kernel.factors.push_back({factor.size, 1, factor.mapAxis, factor.weight});
  weights = kernel.toFeatureMap(*this, weights);
  if (int64_t groups = channelsOf(map) / channelsOf(weights); groups > 1) {
    int64_t outputs = shapeOf(weights).front() * groups;
    weights = tile(weights, withSize(weights, 0, outputs).getShape());
    bias = bias ? tile(reshape(bias, typeOf(bias).getNumElements()), outputs) : bias;
  }

  llvm::erase_if(frame.factors, combined);
  frame.factors.push_back({filters, last, Lanes});
  return frame.toTensor(*this, conv(map, weights, bias, {}, zeroPoints));
}

static bool repeatsOneMatrix(Value matrices) {
  std::optional<ConstantData> data = getConstantData(matrices);
  size_t matrix = data ? data->bytes.size() / shapeOf(matrices).front() : 0;
  return data && data->bytes.drop_front(matrix) == data->bytes.drop_back(matrix);
}

Value ImportBuilder::matmul(Value left, Value right, const ZeroPoints &zeroPoints) {
  auto transposed = [&](Value matrices) { return transpose(matrices, {0, 2, 1}); };
  if (isConstant(left) && !isConstant(right) && elementTypeOf(left) == elementTypeOf(right))
    return transposed(
        matmul(transposed(right), transposed(left), {zeroPoints.weights, zeroPoints.input}));

  auto weightsOf = [&](int32_t batch) {
    return reshape(transposed(gather(right, 0, batch)), {shapeOf(right)[2], shapeOf(right)[1]});
  };
  int64_t batches = shapeOf(left).front();
  if (batches == 1 || repeatsOneMatrix(right))
    return dense(left, weightsOf(0), {}, zeroPoints);
  auto products = llvm::map_to_vector(sequence(batches), [&](int32_t batch) {
    Value rows = gather(left, 0, batch);
    return dense(rows, weightsOf(batch), {}, zeroPoints);
  });
  // Attention's heads lie side by side in the lanes, and so do their products.
  Frame frame = Frame::of(left);
  auto onAxis = [](int64_t axis) {
    return [axis](Frame::Factor factor) { return factor.tensorAxis == axis; };
  };
  if (sizeOn(frame, Lanes, onAxis(0)) != batches ||
      sizeOn(frame, Lanes, onAxis(2)) != channelsOf(left))
    return concat(products, 0);
  return concatIn(*this, frame.resized({batches, shapeOf(left)[1], channelsOf(right)}), products,
                  0);
}

} // namespace accel
