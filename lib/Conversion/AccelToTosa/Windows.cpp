// TOSA's convs, matmuls, pools and reductions.
#include "accel/Conversion/TosaBuilder.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

#include <functional>

using namespace mlir;

namespace accel {

static Type accumulatorOf(Type result) {
  return result.isFloat() ? Float32Type::get(result.getContext()) : result;
}

/// TOSA wants the last window to end where the padded map does. This drops the padding, and then
/// the pixels, that no window reads.
Value TosaBuilder::trim(Value input, Window &window, double padValue) {
  for (auto [axis, along] : llvm::zip_equal(llvm::seq<int64_t>(1, 3), window)) {
    int64_t span = along.span(along.outputSize(shapeOf(input)[axis]));
    if (span <= along.padBefore) // No window reaches the map.
      input = padAxis(input, axis, std::exchange(along.padBefore, 0), 0, padValue);
    int64_t pixels = std::min(span - along.padBefore, shapeOf(input)[axis]);
    along.padAfter = span - along.padBefore - pixels;
    input = slice(input, axis, 0, pixels);
  }
  return input;
}

template <typename Op>
Value TosaBuilder::buildConv(const Conv &conv) {
  Type result = conv.type.getElementType();
  Value bias = conv.bias ? conv.bias : constant(conv.type.getShape().back(), result, 0);
  Value inputZp = zeroPoint(elementOf(conv.input), conv.inputZp);
  Value weightZp = zeroPoint(elementOf(conv.weights), conv.weightZp);
  return create<Op>(conv.type, conv.input, conv.weights, bias, inputZp, weightZp,
                    padsOf(conv.window), listOf(conv.window, &WindowAxis::stride),
                    listOf(conv.window, &WindowAxis::dilation), accumulatorOf(result));
}

Value TosaBuilder::groupedConv(const Conv &conv, int64_t groups) {
  Conv part = conv;
  Value input = trim(conv.input, part.window, static_cast<double>(conv.inputZp));
  int64_t inputs = channelsOf(conv.weights), outputs = shapeOf(conv.weights)[0] / groups;
  Ints whole = conv.type.getShape();
  part.type = conv.type.clone({whole[0], whole[1], whole[2], outputs});
  SmallVector<Value> results;
  for (int64_t group : llvm::seq(groups)) {
    part.input = slice(input, 3, group * inputs, inputs);
    part.weights = slice(conv.weights, 0, group * outputs, outputs);
    if (conv.bias)
      part.bias = slice(conv.bias, 0, group * outputs, outputs);
    results.push_back(buildConv<tosa::Conv2DOp>(part));
  }
  return concat(results, 3);
}

Value TosaBuilder::depthwiseConv(const Conv &conv) {
  Conv legal = conv;
  legal.input = trim(conv.input, legal.window, static_cast<double>(conv.inputZp));
  legal.weights =
      reshape(conv.weights, splitAxis(conv.weights, 2, channelsOf(conv.input),
                                      channelsOf(conv.weights) / channelsOf(conv.input)));
  return buildConv<tosa::DepthwiseConv2DOp>(legal);
}

/// TOSA multiplies equal types, has zero points for i8 only, and sums bf16 to f32.
Value TosaBuilder::matmul(const Conv &product) {
  Type element = elementOf(product.input), result = product.type.getElementType();
  Value weights = product.weights;
  int64_t weightZp = product.weightZp;
  if (elementOf(weights) != element)
    weights = rescale(
        byOne({.input = weights, .element = element, .inputZp = std::exchange(weightZp, 0)}));
  Value inputZp = zeroPoint(element, product.inputZp);
  Value sums =
      create<tosa::MatMulOp>(RankedTensorType::get(product.type.getShape(),
                                                   result.isBF16() ? builder.getF32Type() : result),
                             product.input, weights, inputZp, zeroPoint(element, weightZp));
  return cast(sums, result);
}

static bool isTosaPool(const ExportBuilder::Pool &pool) {
  Type element = pool.type.getElementType();
  bool isPlain = llvm::all_of(pool.window, std::mem_fn(&WindowAxis::alwaysMeetsAPixel));
  bool hasZeroPoints = pool.inputZp != 0 || pool.outputZp != 0;
  return isPlain && (pool.kind == PoolKind::Max || pool.kind == PoolKind::Average) &&
         (element.isSignlessInteger(8) ||
          (!hasZeroPoints && (element.isFloat() || element.isSignlessInteger(16))));
}

Value TosaBuilder::termsOf(const Pool &pool) {
  if (pool.kind != PoolKind::Sum || pool.inputZp == 0 ||
      !elementOf(pool.input).isSignlessInteger(8))
    return ExportBuilder::termsOf(pool);
  return rescale(
      byOne({.input = pool.input, .element = builder.getI32Type(), .inputZp = pool.inputZp}));
}

Value TosaBuilder::pool(const Pool &pool) {
  Value input = pool.input;
  if (!isTosaPool(pool))
    return ExportBuilder::pool(pool);
  Window window = pool.window;
  input = trim(input, window, 0);
  if (pool.kind == PoolKind::Max)
    return create<tosa::MaxPool2dOp>(pool.type, input, listOf(window, &WindowAxis::kernel),
                                     listOf(window, &WindowAxis::stride), padsOf(window));
  Type element = elementOf(input);
  Value inputZp = zeroPoint(element, pool.inputZp);
  Value outputZp = zeroPoint(element, pool.outputZp);
  return create<tosa::AvgPool2dOp>(
      pool.type, input, inputZp, outputZp, listOf(window, &WindowAxis::kernel),
      listOf(window, &WindowAxis::stride), padsOf(window),
      element.isFloat() ? accumulatorOf(element) : builder.getI32Type());
}

Value TosaBuilder::reduceAxis(PoolKind kind, Value input, int64_t axis) {
  RankedTensorType type = withSize(input, axis, 1);
  auto index = static_cast<uint32_t>(axis);
  if (kind == PoolKind::Sum)
    return create<tosa::ReduceSumOp>(type, input, index);
  return kind == PoolKind::Max ? create<tosa::ReduceMaxOp>(type, input, index)
                               : create<tosa::ReduceMinOp>(type, input, index);
}

Value TosaBuilder::combineChannels(PoolKind kind, Value input) {
  return reduceAxis(kind, input, typeOf(input).getRank() - 1);
}

/// One window is a reduction, and several are a slice for each tap.
Value TosaBuilder::combineAlong(PoolKind kind, Value input, int64_t axis,
                                const WindowAxis &window) {
  int64_t count = window.outputSize(shapeOf(input)[axis]);
  if (count == 1 && window.kernel > 1)
    return reduceAxis(kind, slice(input, axis, 0, window.kernel, window.dilation), axis);
  Value result = slice(input, axis, 0, count, window.stride);
  for (int64_t tap = 1; tap < window.kernel; ++tap)
    result = elementwise(combinerOf(kind),
                         {result, slice(input, axis, tap * window.dilation, count, window.stride)});
  return result;
}

Value TosaBuilder::combine(PoolKind kind, Value input, const Window &window) {
  return combineAlong(kind, combineAlong(kind, input, 1, window[0]), 2, window[1]);
}

} // namespace accel
