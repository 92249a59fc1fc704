// The builder's reductions.
#include "Frame.h"
#include "Simplify.h"

#include "accel/Conversion/Evaluate.h"

using namespace mlir;

namespace accel {

/// A frame for a tensor that the host provides, with the last axis that is not combined as lanes.
static Frame frameAround(ArrayRef<int64_t> shape, Frame::Test combined) {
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

/// The rescale that has only widened `value` from i8, which a sum can then read instead.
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
  frame.gatherWindow(combined);
  std::array kernel = {frame.sizeOn(Lines, combined), frame.sizeOn(Columns, combined)};
  int64_t width = frame.sizeOn(Lanes, combined);
  bool sums = kind == PoolKind::Sum || kind == PoolKind::Average;
  if (width > 1 && roundsAverage)
    return failure();
  int64_t zeroPoint = 0;
  if (RescaleOp widen = width > 1 && sums ? findWidening(input) : nullptr) {
    zeroPoint = widen.getInputZp();
    auto view = input.getDefiningOp<RelayoutOp>();
    input = view ? relayout(widen.getInput(), view.getOrder(),
                            typeOf(input).clone(rewriter.getI8Type()))
                 : widen.getInput();
  }
  Value map = frame.toFeatureMap(*this, input);
  if (width > 1) {
    map = create<ReduceOp>(withChannels(map, channelsOf(map) / width).clone(element),
                           sums ? PoolKind::Sum : kind, map, zeroPoint);
    if (kind == PoolKind::Average)
      map = elementwise(ElementwiseKind::Div, {map, scalarLike(map, static_cast<double>(width))});
  }
  if (kernel[0] * kernel[1] > 1 || typeOf(map).getElementType() != element)
    map = pool(kind, map, {{{kernel[0]}, {kernel[1]}}}, {}, element);
  return frame.resized(shape).toTensor(*this, map);
}

} // namespace accel
