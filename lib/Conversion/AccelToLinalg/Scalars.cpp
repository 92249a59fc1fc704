#include "Scalars.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::arith;

namespace accel {

static unsigned widthOf(Type type) { return type.getIntOrFloatBitWidth(); }

static Type signless(Type type) {
  return type.isInteger() ? IntegerType::get(type.getContext(), widthOf(type)) : type;
}

Value ScalarBuilder::constant(Type type, double value) {
  return bitcast(create<ConstantOp>(ExportBuilder::scalarAttr(signless(type), value)), type);
}

Value ScalarBuilder::bitcast(Value value, Type type) {
  if (value.getType() == type)
    return value;
  // `arith` has signless integers only. The casts cancel on the way to LLVM, which has no others.
  return UnrealizedConversionCastOp::create(builder, loc, type, value).getResult(0);
}

Value ScalarBuilder::resize(Value integer, Type type, bool isUnsigned) {
  Value bits = bitcast(integer, signless(integer.getType()));
  if (widthOf(type) < widthOf(bits.getType()))
    bits = create<TruncIOp>(signless(type), bits);
  else if (widthOf(type) > widthOf(bits.getType()))
    bits =
        isUnsigned ? create<ExtUIOp>(signless(type), bits) : create<ExtSIOp>(signless(type), bits);
  return bitcast(bits, type);
}

/// Rounds to the nearest even and saturates. An f64 holds the bounds of an i48 exactly.
Value ScalarBuilder::roundToInteger(Value value, Type type) {
  Value wide = convert(value, widthOf(type) > 16 ? builder.getF64Type() : builder.getF32Type());
  double high = std::min(limitOf(type, /*highest=*/true), 0x1p63 - 1024);
  Value limited = clamp(create<math::RoundEvenOp>(wide), limitOf(type, /*highest=*/false), high,
                        /*ignoreNan=*/true);
  if (type.isUnsignedInteger())
    return bitcast(create<FPToUIOp>(signless(type), limited), type);
  return create<FPToSIOp>(type, limited);
}

Value ScalarBuilder::convert(Value value, Type type) {
  Type from = value.getType();
  if (from == type)
    return value;
  if (type.isInteger(1)) {
    Value bits = bitcast(value, signless(from));
    return apply(ElementwiseKind::Not,
                 apply(ElementwiseKind::Equal, {bits, constant(bits.getType(), 0)}));
  }
  if (from.isInteger()) {
    bool isUnsigned = from.isUnsignedInteger() || from.isInteger(1);
    if (type.isInteger())
      return resize(value, type, isUnsigned);
    return isUnsigned ? create<UIToFPOp>(type, bitcast(value, signless(from)))
                      : create<SIToFPOp>(type, value);
  }
  if (type.isInteger())
    return roundToInteger(value, type);
  if (widthOf(type) == widthOf(from))
    return convert(convert(value, builder.getF32Type()), type);
  return widthOf(type) > widthOf(from) ? create<ExtFOp>(type, value)
                                       : create<TruncFOp>(type, value);
}

/// Shifts an i64 right, and rounds a half up. The shift may be 0.
Value ScalarBuilder::shiftAndRound(Value value, Value shift) {
  Value one = constant(value.getType(), 1);
  Value half = create<ShRUIOp>(create<ShLIOp>(one, shift), one);
  return create<ShRSIOp>(create<AddIOp>(value, half), shift);
}

Value ScalarBuilder::multiplyAndShift(Value x, Value y, int64_t shift) {
  if (shift == 0)
    return create<MulIOp>(x, y);
  Type i64 = builder.getI64Type();
  Value left = resize(x, i64), product = create<MulIOp>(left, resize(y, i64));
  return resize(shiftAndRound(product, constant(i64, static_cast<double>(shift))), x.getType());
}

Value ScalarBuilder::apply(ElementwiseKind kind, ValueRange operands, int64_t shift) {
  using enum ElementwiseKind;
  Value x = operands.front(), y = operands.back();
  Type type = y.getType();
  bool real = type.isFloat();
  auto compare = [&](CmpFPredicate ofFloats, CmpIPredicate ofIntegers) {
    return real ? create<CmpFOp>(ofFloats, x, y) : create<CmpIOp>(ofIntegers, x, y);
  };
  if (StringRef name = real ? schemaOf(kind).onFloats : schemaOf(kind).onIntegers;
      !name.empty() && (real || kind != Mul))
    return builder.create(loc, builder.getStringAttr(name), operands, type)->getResult(0);
  switch (kind) {
    // clang-format off
  case Copy: case Cast: return x;
  case Negate: return create<SubIOp>(constant(type, 0), x);
  case Not: return create<XOrIOp>(x, constant(type, -1));
  case Reciprocal: return create<DivFOp>(constant(type, 1), x);
  case Mul: return multiplyAndShift(x, y, shift);
  case Equal: return compare(CmpFPredicate::OEQ, CmpIPredicate::eq);
  case Greater: return compare(CmpFPredicate::OGT, CmpIPredicate::sgt);
  case GreaterEqual: return compare(CmpFPredicate::OGE, CmpIPredicate::sge);
  case Select: return create<SelectOp>(x, operands[1], y);
    // clang-format on
  case ShiftRightRound:
    x = resize(x, builder.getI64Type());
    return resize(shiftAndRound(x, resize(y, x.getType())), type);
  default:
    llvm_unreachable("an element-wise operation has no export to linalg");
  }
}

Value ScalarBuilder::clamp(Value value, double low, double high, bool ignoreNan) {
  using enum ElementwiseKind;
  Type type = value.getType();
  if (type.isUnsignedInteger() || type.isInteger(1))
    return convert(clamp(convert(value, builder.getI32Type()), low, high), type);
  if (ignoreNan || low > limitOf(type, /*highest=*/false))
    value = apply(ignoreNan ? MaxNum : Maximum, {value, constant(type, low)});
  if (high < limitOf(type, /*highest=*/true))
    value = apply(Minimum, {value, constant(type, high)});
  return value;
}

Value ScalarBuilder::rescale(Value value, Value multiplier, Value shift,
                             const ExportBuilder::Rescale &options) {
  Type i32 = builder.getI32Type(), i64 = builder.getI64Type();
  auto add = [&](Value to, int64_t amount) {
    return amount == 0 ? to
                       : create<AddIOp>(to, constant(to.getType(), static_cast<double>(amount)));
  };
  value = add(resize(value, i64, options.inputUnsigned), -options.inputZp);
  shift = resize(shift, i64);
  Value product = create<MulIOp>(value, resize(multiplier, i64));
  if (options.doubleRound) {
    Value zero = constant(i64, 0), up = constant(i64, 1 << 30), down = constant(i64, -(1 << 30));
    Value nudge = create<SelectOp>(create<CmpIOp>(CmpIPredicate::sge, value, zero), up, down);
    Value applies = create<CmpIOp>(CmpIPredicate::sgt, shift, constant(i64, 31));
    product = create<AddIOp>(product, create<SelectOp>(applies, nudge, zero));
  }
  Type range = options.outputUnsigned ? builder.getIntegerType(widthOf(options.element), false)
                                      : signless(options.element);
  Value result = clamp(add(resize(shiftAndRound(product, shift), i32), options.outputZp),
                       limitOf(range, /*highest=*/false), limitOf(range, /*highest=*/true));
  return resize(result, options.element);
}

Value ScalarBuilder::lookUp(Value value, Value entries) {
  Type i32 = builder.getI32Type();
  auto entry = [&](Value position, double offset) {
    Value index = create<AddIOp>(position, constant(i32, offset));
    return create<tensor::ExtractOp>(entries, create<IndexCastOp>(builder.getIndexType(), index));
  };
  Value wide = resize(value, i32);
  if (value.getType().isInteger(8))
    return entry(wide, 128);
  // The upper nine bits pick two entries, and the lower seven interpolate.
  Value bits = constant(i32, 7), position = create<ShRSIOp>(wide, bits);
  Value base = resize(entry(position, 256), i32), next = resize(entry(position, 257), i32);
  Value fraction = create<AndIOp>(wide, constant(i32, 127));
  Value rise = create<MulIOp>(create<SubIOp>(next, base), fraction);
  return create<AddIOp>(create<ShLIOp>(base, bits), rise);
}

Value ScalarBuilder::sigmoid(Value value) {
  Value one = constant(value.getType(), 1);
  return create<DivFOp>(one, create<AddFOp>(create<math::ExpOp>(create<NegFOp>(value)), one));
}

} // namespace accel
