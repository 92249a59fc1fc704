// The export builder's constants, element-wise ops and pools.
#include "accel/Conversion/ExportBuilder.h"
#include "accel/Support/FixedPoint.h"

#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace accel {

Value ExportBuilder::constant(Ints shape, Type element, ArrayRef<double> values) {
  auto type = RankedTensorType::get(shape, element);
  if (values.size() == 1)
    return constant(DenseElementsAttr::get(type, scalarAttr(element, values.front())));
  return portableConstant(ConstantData::of(type, values));
}

Value ExportBuilder::portableConstant(const ConstantData &data) {
  if (data.element != ElementType::Bool || data.getSplat())
    return constant(toAttribute(data));
  ConstantData bytes = {RankedTensorType::get(data.type.getShape(), builder.getI8Type()),
                        ElementType::I8, data.bytes};
  return cast(constant(toAttribute(bytes)), builder.getI1Type());
}

TypedAttr ExportBuilder::scalarAttr(Type element, double value) {
  if (element.isFloat())
    return FloatAttr::get(element, value);
  APSInt bits(element.getIntOrFloatBitWidth(), /*isUnsigned=*/value >= 0);
  bool exact = false;
  APFloat(value).convertToInteger(bits, APFloat::rmTowardZero, &exact);
  // The highest i64 rounds up as a double.
  return IntegerAttr::get(element, value >= 0x1p63 ? APInt::getSignedMaxValue(64) : APInt(bits));
}

Value ExportBuilder::scalarLike(Value like, double value) {
  return constant(SmallVector<int64_t>(shapeOf(like).size(), 1), elementOf(like), value);
}

/// The type in which `kind` is computed.
static Type workingType(ElementwiseKind kind, ValueRange values, Type result) {
  using enum ElementwiseKind;
  auto types = llvm::map_to_vector(values, elementOf);
  if (kind == Copy || kind == Cast || types.front().isFloat())
    return types.front();
  types.push_back(result);
  bool movesBits = kind == Select || (schemaOf(kind).domain == Domain::Integers && kind != Clz);
  if (movesBits && llvm::all_equal(types) && result.isSignlessInteger())
    return result;
  bool wide = llvm::any_of(types, [](Type type) { return type.getIntOrFloatBitWidth() > 32; });
  return IntegerType::get(result.getContext(), wide ? 64 : 32);
}

Value ExportBuilder::elementwise(ElementwiseKind kind, ValueRange inputs, Type element,
                                 int64_t shift) {
  RankedTensorType type = elementwiseType(kind, inputs, element);
  Type within =
      workingType(kind, inputs.drop_front(kind == ElementwiseKind::Select), type.getElementType());
  return buildElementwise(kind, inputs, within, type, shift);
}

Value ExportBuilder::cast(Value input, Type element) {
  return elementOf(input) == element ? input : elementwise(ElementwiseKind::Cast, input, element);
}

Value ExportBuilder::keepWhere(Value input, Ints shape, ArrayRef<double> mask, double other) {
  if (!llvm::is_contained(mask, 0))
    return input;
  return elementwise(ElementwiseKind::Select,
                     {constant(shape, builder.getI1Type(), mask), input, scalarLike(input, other)});
}

AffineMap ExportBuilder::access(Ints sizes, Ints loops, Ints loopSizes) {
  SmallVector<AffineExpr> index;
  for (auto [size, loop] : llvm::zip_equal(sizes, loops))
    index.push_back(size == loopSizes[loop] ? builder.getAffineDimExpr(loop)
                                            : builder.getAffineConstantExpr(0));
  return AffineMap::get(loopSizes.size(), 0, index, builder.getContext());
}

SmallVector<AffineMap> ExportBuilder::broadcastMaps(ValueRange inputs, Ints shape) {
  auto loops = llvm::to_vector(llvm::seq<int64_t>(std::ssize(shape)));
  return llvm::map_to_vector(inputs, [&](Value input) {
    return access(shapeOf(input), Ints(loops).take_back(shapeOf(input).size()), shape);
  });
}

/// How many real pixels each window of `pool` holds, line by line; or one count, if all agree.
static SmallVector<double> windowSizesOf(const ExportBuilder::Pool &pool) {
  auto count = [&](int64_t axis, int64_t position) {
    return pool.window[axis - 1].countPixels(position, shapeOf(pool.input)[axis]);
  };
  SmallVector<double> counts;
  for (int64_t line : llvm::seq(pool.type.getShape()[1]))
    for (int64_t column : llvm::seq(pool.type.getShape()[2]))
      counts.push_back(static_cast<double>(std::max(count(1, line) * count(2, column), 1L)));
  if (llvm::all_equal(counts))
    counts.resize(1);
  return counts;
}

Value ExportBuilder::average(const Pool &pool, Value sums) {
  SmallVector<double> counts = windowSizesOf(pool);
  Ints shape = pool.type.getShape();
  if (elementOf(sums).isFloat()) {
    Value divisor = constant({1, shape[1], shape[2], 1}, elementOf(sums), counts);
    return cast(elementwise(ElementwiseKind::Div, {sums, divisor}), pool.type.getElementType());
  }
  SmallVector<double> multipliers, shifts;
  for (double count : counts) {
    FixedPointScale scale = reciprocalScale(static_cast<uint32_t>(count));
    multipliers.push_back(scale.multiplier);
    shifts.push_back(scale.shift);
  }
  auto divide = [&](Value values) {
    return rescale({.input = values,
                    .multiplier = constant(channelsOf(values), builder.getI32Type(), multipliers),
                    .shift = constant(channelsOf(values), builder.getI8Type(), shifts),
                    .element = pool.type.getElementType(),
                    .outputZp = pool.outputZp,
                    .outputUnsigned = pool.type.getElementType().isUnsignedInteger()});
  };
  if (counts.size() == 1)
    return divide(sums);
  // A rescale's factors vary along the last axis, so the pixels go there.
  Value planes = reshape(sums, {shape[0], 1, shape[1] * shape[2], shape[3]});
  return reshape(transpose(divide(transpose(planes, {0, 1, 3, 2})), {0, 1, 3, 2}), shape);
}

Value ExportBuilder::termsOf(const Pool &pool) {
  bool sums = pool.kind == PoolKind::Sum || pool.kind == PoolKind::Average;
  Type element = elementOf(pool.input);
  if (element.isFloat())
    element = sums ? builder.getF32Type() : element;
  else if (sums || limitOf(element, /*highest=*/false) == 0)
    element = builder.getIntegerType(element.getIntOrFloatBitWidth() > 32 ? 64 : 32);
  Value values = cast(pool.input, element);
  if (sums && pool.inputZp != 0)
    values = binary(ElementwiseKind::Sub, values, static_cast<double>(pool.inputZp));
  return values;
}

Value ExportBuilder::reduce(const Pool &pool) {
  Value terms = termsOf(pool);
  if (int64_t groups = pool.type.getShape().back(); groups > 1)
    terms = reshape(terms, splitAxis(terms, 3, groups, channelsOf(terms) / groups));
  return cast(reshape(combineChannels(pool.kind, terms), pool.type.getShape()),
              pool.type.getElementType());
}

Value ExportBuilder::pool(const Pool &pool) {
  bool averages = pool.kind == PoolKind::Average;
  PoolKind kind = averages ? PoolKind::Sum : pool.kind;
  Value values = termsOf(pool);
  Window window = pool.window;
  values = padWindow(values, window, identityOf(kind, elementOf(values)));
  for (WindowAxis &axis : window)
    axis.padBefore = axis.padAfter = 0;
  Value combined = combine(kind, values, window);
  return averages ? average(pool, combined) : cast(combined, pool.type.getElementType());
}

} // namespace accel
