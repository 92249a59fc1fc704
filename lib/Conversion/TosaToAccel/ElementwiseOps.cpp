// Imports TOSA's element-wise ops, activations and type conversions.
#include "Patterns.h"

#include "accel/Support/FixedPoint.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace accel {

using enum ElementwiseKind;

/// The vector unit computes in i32, on signed values. Constants fold whatever their width.
static bool suitsVectorUnit(Operation *op) {
  auto isWide = [](Type type) { return getElementTypeOrSelf(type).isInteger(48); };
  auto isUnsigned = [](Type type) { return getElementTypeOrSelf(type).isUnsignedInteger(); };
  auto any = [&](auto test) {
    return llvm::any_of(op->getOperandTypes(), test) || llvm::any_of(op->getResultTypes(), test);
  };
  return (!any(isUnsigned) || (isa<tosa::CastOp>(op) && !isUnsigned(op->getResult(0).getType()))) &&
         (!any(isWide) || llvm::all_of(op->getOperands(), isConstant));
}

static Imported importAs(ElementwiseKind kind, Operation *op, ImportBuilder &builder,
                         int64_t shift = 0) {
  ValueRange inputs = op->getOperands().take_front(arityOf(kind));
  bool isFloat = elementOf(inputs.back()).isFloat();
  if (!suitsVectorUnit(op) || !existsFor(kind, isFloat))
    return "the vector unit has no such op on these types";
  return builder.elementwise(kind, inputs, elementOf(op->getResult(0)), shift);
}

template <typename Op, ElementwiseKind Propagating, ElementwiseKind Ignoring>
static Imported importExtreme(Op op, ImportBuilder &builder) {
  return importAs(ignoresNan(op) ? Ignoring : Propagating, op, builder);
}

static Imported importRightShift(tosa::ArithmeticRightShiftOp op, ImportBuilder &builder) {
  return importAs(op.getRound() ? ShiftRightRound : ShiftRight, op, builder);
}

static Imported importMul(tosa::MulOp op, ImportBuilder &builder) {
  std::optional<int64_t> shift = getInteger(op.getShift());
  if (!shift || *shift < 0 || *shift > 63)
    return "the shift is no constant from 0 to 63";
  return importAs(Mul, op, builder, *shift);
}

static Imported importNegate(tosa::NegateOp op, ImportBuilder &builder) {
  std::optional<int64_t> input = getInteger(op.getInput1Zp()),
                         output = getInteger(op.getOutputZp());
  if (!input || !output)
    return "the zero points are not constants";
  Type element = elementOf(op.getOutput());
  if (!element.isSignlessInteger(8) && !element.isSignlessInteger(16))
    return importAs(Negate, op, builder);
  // Narrow integers saturate, which a rescale by 1 does.
  auto scalar = [&](unsigned bits, int64_t value) {
    return builder.constant(SmallVector<int64_t>(shapeOf(op.getOutput()).size(), 1),
                            IntegerType::get(op.getContext(), bits), static_cast<double>(value));
  };
  Value wide = builder.elementwise(Sub, {scalar(32, *input + *output), op.getInput1()},
                                   IntegerType::get(op.getContext(), 32));
  Value one = scalar(32, 1 << 30), shift = scalar(8, 30);
  return builder.rescale(wide, one, shift, element, {}).value_or(Value());
}

static double boundOf(Attribute attr) {
  if (auto real = dyn_cast<FloatAttr>(attr))
    return real.getValueAsDouble();
  return cast<IntegerAttr>(attr).getValue().signedRoundToDouble();
}

static Imported importClamp(tosa::ClampOp op, ImportBuilder &builder) {
  if (!suitsVectorUnit(op) || elementOf(op.getInput()).isInteger(1))
    return "the vector unit does not clamp this type";
  return builder.clamp(op.getInput(), boundOf(op.getMinVal()), boundOf(op.getMaxVal()),
                       ignoresNan(op));
}

template <typename Op, Activation Kind>
static Imported importActivation(Op op, ImportBuilder &builder) {
  if (!elementOf(op.getInput()).isFloat())
    return "works on integers";
  return builder.activation(Kind, op.getInput());
}

static Imported importTable(tosa::TableOp op, ImportBuilder &builder) {
  Type element = elementOf(op.getInput1());
  int64_t entries = element.isSignlessInteger(8) ? 256 : element.isSignlessInteger(16) ? 513 : 0;
  if (op.getTable().getType() != RankedTensorType::get(entries, element) ||
      !isConstant(op.getTable()))
    return "the table is no constant of 256 x i8 or 513 x i16";
  return builder.table(op.getInput1(), op.getTable());
}

/// A zero point is stored in its side's own type, so an unsigned one may look negative.
static std::optional<int64_t> getZeroPoint(Value value, bool isUnsigned) {
  std::optional<int64_t> zeroPoint = getInteger(value);
  if (zeroPoint && isUnsigned)
    *zeroPoint &= llvm::maskTrailingOnes<uint32_t>(typeOf(value).getElementTypeBitWidth());
  return zeroPoint;
}

static bool suitsRescale(Value multiplier, Value shift) {
  auto allWithin = [](Value constant, double low, double high) {
    std::optional<ConstantData> data = getConstantData(constant);
    return !data || llvm::all_of(data->values(), [&](double x) { return x >= low && x <= high; });
  };
  return allWithin(multiplier, 0, INT32_MAX) && allWithin(shift, leastShift, greatestShift);
}

static Imported importRescale(tosa::RescaleOp op, ImportBuilder &builder) {
  Type from = elementOf(op.getInput()), to = elementOf(op.getOutput());
  RescaleOptions options{.doubleRound = op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND,
                         .inputUnsigned = op.getInputUnsigned() || from.isUnsignedInteger(),
                         .outputUnsigned = op.getOutputUnsigned() || to.isUnsignedInteger()};
  auto fits = [](Type type, bool isUnsigned, unsigned widest) {
    unsigned bits = type.getIntOrFloatBitWidth();
    return bits >= 8 && bits <= (isUnsigned ? 16 : widest);
  };
  if (!fits(from, options.inputUnsigned, 48) || !fits(to, options.outputUnsigned, 32))
    return "the drain does not rescale these types";
  std::optional<int64_t> input = getZeroPoint(op.getInputZp(), options.inputUnsigned),
                         output = getZeroPoint(op.getOutputZp(), options.outputUnsigned);
  if (!input || !output || !isConstant(op.getMultiplier()) || !isConstant(op.getShift()))
    return "the factors and zero points are not constants";
  if (!suitsRescale(op.getMultiplier(), op.getShift()))
    return "a multiplier is negative, or a shift is outside 2 to 62";
  options.zeroPoints = {.input = *input, .output = *output};

  auto alongLastAxis = [&](Value factors) {
    SmallVector<int64_t> shape(shapeOf(op.getInput()).size(), 1);
    if (!shape.empty())
      shape.back() = channelsOf(factors);
    return builder.reshape(factors, shape);
  };
  Value multiplier = op.getMultiplier();
  if (!op.getScale32())
    multiplier = builder.elementwise(Cast, multiplier, IntegerType::get(op.getContext(), 32));
  multiplier = alongLastAxis(multiplier);
  return builder.rescale(op.getInput(), multiplier, alongLastAxis(op.getShift()), to, options)
      .value_or(Value());
}

void addElementwiseImports(TosaImports &imports) {
  for (auto [index, schema] : llvm::enumerate(elementwiseSchemas))
    for (StringRef name : {schema.tosa, schema.tosaOnBooleans})
      if (auto kind = static_cast<ElementwiseKind>(index); !name.empty())
        imports[name] = [kind](Operation *op, ImportBuilder &builder) {
          return importAs(kind, op, builder);
        };
  addImport(imports, importActivation<tosa::SigmoidOp, Activation::Sigmoid>);
  addImport(imports, importActivation<tosa::TanhOp, Activation::Tanh>);
  addImport(imports, importClamp);
  addImport(imports, importExtreme<tosa::MaximumOp, Maximum, MaxNum>);
  addImport(imports, importExtreme<tosa::MinimumOp, Minimum, MinNum>);
  addImport(imports, importMul);
  addImport(imports, importNegate);
  addImport(imports, importRescale);
  addImport(imports, importRightShift);
  addImport(imports, importTable);
}

} // namespace accel
