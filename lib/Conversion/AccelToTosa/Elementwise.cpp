// TOSA's lane-wise ops, within the types that each allows.
#include "accel/Conversion/TosaBuilder.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel {

static tosa::NanPropagationMode nanMode(bool ignore) {
  return ignore ? tosa::NanPropagationMode::IGNORE : tosa::NanPropagationMode::PROPAGATE;
}

/// TOSA multiplies by a reciprocal, which overflows or underflows where the quotient need not. So
/// f16 is divided in f32, and where the divisor may be extreme, both sides are first scaled by a
/// power of two.
Value TosaBuilder::divide(Value x, Value y) {
  using enum ElementwiseKind;
  Type element = elementOf(x), f32 = builder.getF32Type();
  auto quotient = [&](Value a, Value b) {
    return elementwise(Mul, {a, elementwise(Reciprocal, b)});
  };
  constexpr double large = 0x1p64;
  std::optional<ConstantData> divisors = getConstantData(y);
  auto isModerate = [&](double divisor) {
    return divisor == 0 || (std::abs(divisor) >= 1 / large && std::abs(divisor) <= large);
  };
  bool isTame = element.isF16() || (divisors && llvm::all_of(divisors->values(), isModerate));
  x = convert(x, f32);
  y = convert(y, f32);
  if (isTame)
    return convert(quotient(x, y), element);
  Value magnitude = elementwise(Abs, y), up = scalarLike(y, large), down = scalarLike(y, 1 / large);
  Value scale =
      elementwise(Select, {elementwise(Greater, {magnitude, up}), down, scalarLike(y, 1)});
  scale = elementwise(Select, {elementwise(Greater, {down, magnitude}), up, scale});
  return convert(quotient(elementwise(Mul, {x, scale}), elementwise(Mul, {y, scale})), element);
}

Value TosaBuilder::applyKind(ElementwiseKind kind, ValueRange inputs, RankedTensorType type,
                             int64_t shift) {
  using enum ElementwiseKind;
  Value x = inputs.front(), y = inputs.back();
  switch (kind) {
  case Copy:
  case Cast:
    return x;
  case Negate: {
    Value zero = zeroPoint(elementOf(x), 0);
    return create<tosa::NegateOp>(type, x, zero, zero);
  }
  case Sqrt:
    return elementwise(Reciprocal, elementwise(Rsqrt, x));
  case Mul:
    return create<tosa::MulOp>(type, x, y, zeroPoint(builder.getI8Type(), shift));
  case Div:
    return elementOf(x).isFloat() ? divide(x, y) : create<tosa::IntDivOp>(type, x, y);
  case Maximum:
  case MaxNum:
    return create<tosa::MaximumOp>(type, x, y, nanMode(kind == MaxNum));
  case Minimum:
  case MinNum:
    return create<tosa::MinimumOp>(type, x, y, nanMode(kind == MinNum));
  case ShiftRight:
  case ShiftRightRound:
    return create<tosa::ArithmeticRightShiftOp>(type, x, y, kind == ShiftRightRound);
  default:
    const ElementwiseSchema &schema = schemaOf(kind);
    bool isLogic = elementOf(y).isInteger(1) && !schema.tosaOnBooleans.empty();
    StringRef name = isLogic ? schema.tosaOnBooleans : schema.tosa;
    assert(!name.empty() && "an element-wise operation has no export to TOSA");
    return builder.create(loc, builder.getStringAttr(name), inputs, type)->getResult(0);
  }
}

/// One cast, or several where TOSA has none between the two types.
Value TosaBuilder::convert(Value input, Type element) {
  Type from = elementOf(input), i32 = builder.getI32Type();
  if (from == element)
    return input;
  if (from.isUnsignedInteger()) {
    if (from.isInteger(8))
      return convert(buildRescale(byOne(
                         {.input = input, .element = builder.getI16Type(), .inputUnsigned = true})),
                     element);
    Value bits = convert(bitcast(input, builder.getI16Type()), i32);
    return convert(binary(ElementwiseKind::And, bits, 0xffff), element);
  }
  if (element.isUnsignedInteger()) {
    if (from.isFloat())
      input = convert(clamp(input, 0, limitOf(element, /*highest=*/true), true), i32);
    return bitcast(convert(input, builder.getIntegerType(element.getIntOrFloatBitWidth())),
                   element);
  }
  if (from.isFloat() && element.isInteger(1))
    return elementwise(ElementwiseKind::Not, binary(ElementwiseKind::Equal, input, 0.0));
  if (from.isInteger(1) && element.isFloat())
    input = convert(input, builder.getI8Type());
  else if (from.isFloat(16) && element.isFloat(16))
    input = convert(input, builder.getF32Type());
  return create<tosa::CastOp>(typeOf(input).clone(element), input);
}

Value TosaBuilder::buildElementwise(ElementwiseKind kind, ValueRange inputs, Type within,
                                    RankedTensorType type, int64_t shift) {
  SmallVector<Value> operands(inputs);
  for (Value &operand : llvm::drop_begin(operands, kind == ElementwiseKind::Select))
    operand = convert(operand, within);
  Value result = applyKind(kind, operands, isComparison(kind) ? type : type.clone(within), shift);
  return convert(result, type.getElementType());
}

/// Only a rescale changes signedness. It moves values by half their range, which flips the top bit.
Value TosaBuilder::bitcast(Value input, Type element) {
  bool toUnsigned = element.isUnsignedInteger();
  int64_t half = int64_t{1} << (element.getIntOrFloatBitWidth() - 1);
  auto flip = [&](Value bits) {
    return binary(ElementwiseKind::Xor, bits, -static_cast<double>(half));
  };
  Value moved = buildRescale(byOne({.input = toUnsigned ? flip(input) : input,
                                    .element = element,
                                    .inputZp = toUnsigned ? 0 : half,
                                    .outputZp = toUnsigned ? half : 0,
                                    .inputUnsigned = !toUnsigned,
                                    .outputUnsigned = toUnsigned}));
  return toUnsigned ? moved : flip(moved);
}

Value TosaBuilder::clamp(Value input, double low, double high, bool ignoreNan) {
  Type element = elementOf(input);
  if (element.isFloat() || element.isSignlessInteger(8) || element.isSignlessInteger(16))
    return create<tosa::ClampOp>(input.getType(), input, scalarAttr(element, low),
                                 scalarAttr(element, high), nanMode(ignoreNan));
  return binary(ElementwiseKind::Minimum, binary(ElementwiseKind::Maximum, input, low), high);
}

ExportBuilder::Rescale TosaBuilder::byOne(Rescale rescale) {
  rescale.multiplier = constant(1, builder.getI32Type(), 1 << 30);
  rescale.shift = constant(1, builder.getI8Type(), 30);
  return rescale;
}

Value TosaBuilder::buildRescale(const Rescale &rescale) {
  using enum tosa::RoundingMode;
  Value inputZp = zeroPoint(elementOf(rescale.input), rescale.inputZp);
  Value outputZp = zeroPoint(rescale.element, rescale.outputZp);
  return create<tosa::RescaleOp>(
      typeOf(rescale.input).clone(rescale.element), rescale.input, rescale.multiplier,
      rescale.shift, inputZp, outputZp, elementOf(rescale.multiplier).isInteger(32),
      rescale.doubleRound ? DOUBLE_ROUND : SINGLE_ROUND, channelsOf(rescale.shift) > 1,
      rescale.inputUnsigned, rescale.outputUnsigned);
}

/// An i48 takes a 16-bit multiplier, which must stay a constant if it is one. One that needs more
/// bits stays as it is, which is outside TOSA but keeps the values.
Value TosaBuilder::narrowMultiplier(Value multiplier) {
  std::optional<ConstantData> data = getConstantData(multiplier);
  if (!data)
    return convert(multiplier, builder.getI16Type());
  auto values = llvm::to_vector(data->values());
  return *llvm::max_element(values) > INT16_MAX
             ? multiplier
             : constant(shapeOf(multiplier), builder.getI16Type(), values);
}

Value TosaBuilder::rescale(const Rescale &rescale) {
  Rescale legal = rescale;
  if (getSplatValue(legal.multiplier) && getSplatValue(legal.shift)) {
    legal.multiplier = slice(legal.multiplier, 0, 0, 1);
    legal.shift = slice(legal.shift, 0, 0, 1);
  }
  // TOSA does not round twice with a 16-bit multiplier.
  if (elementOf(legal.input).isInteger(48) && !legal.doubleRound)
    legal.multiplier = narrowMultiplier(legal.multiplier);

  // TOSA has zero points for 8 bits, and unsigned values only opposite signed ones of 8 or 16 bits.
  auto isLegal = [](Type own, bool isUnsigned, int64_t zeroPoint, Type other, bool otherUnsigned) {
    if (!isUnsigned)
      return zeroPoint == 0 || own.isInteger(8);
    return !otherUnsigned && (own.isInteger(8) ? other.getIntOrFloatBitWidth() <= 16
                                               : other.isInteger(16) && zeroPoint % 32768 == 0);
  };
  Type i32 = builder.getI32Type(), from = elementOf(legal.input);
  auto apply = [&](ElementwiseKind kind, Value values, int64_t operand) {
    return binary(kind, values, static_cast<double>(operand));
  };
  if (!isLegal(from, legal.inputUnsigned, legal.inputZp, legal.element, legal.outputUnsigned)) {
    legal.input = convert(legal.input, i32);
    if (std::exchange(legal.inputUnsigned, false))
      legal.input =
          apply(ElementwiseKind::And, legal.input, llvm::maxUIntN(from.getIntOrFloatBitWidth()));
    legal.input = apply(ElementwiseKind::Sub, legal.input, std::exchange(legal.inputZp, 0));
  }
  if (isLegal(legal.element, legal.outputUnsigned, legal.outputZp, elementOf(legal.input),
              legal.inputUnsigned))
    return buildRescale(legal);
  legal.element = i32;
  legal.outputZp = 0;
  legal.outputUnsigned = false;
  Type range = rescale.outputUnsigned
                   ? builder.getIntegerType(rescale.element.getIntOrFloatBitWidth(), false)
                   : rescale.element;
  Value sums = apply(ElementwiseKind::Add, buildRescale(legal), rescale.outputZp);
  return convert(clamp(sums, limitOf(range, false), limitOf(range, true), false), rescale.element);
}

Value TosaBuilder::table(Value input, Value entries, Type element) {
  return create<tosa::TableOp>(typeOf(input).clone(element), input, entries);
}

Value TosaBuilder::sigmoid(Value input) { return create<tosa::SigmoidOp>(input.getType(), input); }

Value TosaBuilder::tanh(Value input) { return create<tosa::TanhOp>(input.getType(), input); }

} // namespace accel
