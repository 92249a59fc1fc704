// Gives each scalar op the element-wise ops that compute it.
#include "Patterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/ADT/TypeSwitch.h"

#include <cmath>

using namespace mlir;

namespace accel::linalg_import {

using enum ElementwiseKind;

static Step elementwise(ElementwiseKind kind, ValueRange operands, Type element) {
  return {operands, [=](ImportBuilder &builder, ValueRange tensors) {
            return builder.elementwise(kind, tensors, element);
          }};
}

static Step alias(Value scalar) {
  return {{scalar}, [](ImportBuilder &, ValueRange tensors) { return tensors.front(); }};
}

static std::optional<Step> matchDirect(Operation *op, KnownValues &known) {
  std::optional<ElementwiseKind> kind = isa<arith::ExtFOp, arith::ExtSIOp, arith::SIToFPOp>(op)
                                            ? Cast
                                            : kindOfScalarOp(op->getName().getStringRef());
  if (!kind)
    return std::nullopt;
  Value first = op->getOperand(0), last = op->getOperands().back();
  Type type = op->getResult(0).getType();
  // `arith` takes true for -1, and the machine for 1.
  bool isLogic = !schemaOf(*kind).tosaOnBooleans.empty();
  if (((type.isInteger(1) || first.getType().isInteger(1)) && !isLogic) ||
      (*kind == Clz && !type.isInteger(32)))
    return std::nullopt;
  if (isa<arith::AddIOp, arith::SubIOp>(op) && known.getUniform(last) == 0.0)
    return alias(first);
  Narrow left = beforeWidening(first), right = beforeWidening(last);
  if (isa<arith::MulIOp>(op) && !left.isUnsigned && !right.isUnsigned &&
      left.value.getType() == right.value.getType())
    return elementwise(Mul, {left.value, right.value}, type);
  return elementwise(*kind, op->getOperands(), type);
}

namespace {
/// A comparison as the machine has it, which is false for NaN, or its negation.
struct Comparison {
  ElementwiseKind kind = Equal;
  Value left;
  Value right;
  bool negated = false;
};
} // namespace

static std::optional<Comparison> matchComparison(Operation *op) {
  StringRef predicate;
  if (auto compare = dyn_cast_or_null<arith::CmpFOp>(op))
    predicate = stringifyCmpFPredicate(compare.getPredicate());
  else if (auto integers = dyn_cast_or_null<arith::CmpIOp>(op))
    predicate = stringifyCmpIPredicate(integers.getPredicate());
  else
    return std::nullopt;
  Value a = op->getOperand(0), b = op->getOperand(1);
  // Between integers, "u" is for unsigned.
  if (a.getType().isInteger(1) || a.getType().isInteger(48) ||
      (isa<arith::CmpIOp>(op) && predicate.starts_with("u")))
    return std::nullopt;
  if ((predicate == "ord" || predicate == "uno") && a == b)
    return Comparison{Equal, a, a, predicate == "uno"};
  return llvm::StringSwitch<std::optional<Comparison>>(predicate)
      .Cases({"oeq", "eq"}, Comparison{Equal, a, b})
      .Cases({"une", "ne"}, Comparison{Equal, a, b, true})
      .Cases({"ogt", "sgt"}, Comparison{Greater, a, b})
      .Cases({"oge", "sge"}, Comparison{GreaterEqual, a, b})
      .Cases({"olt", "slt"}, Comparison{Greater, b, a})
      .Cases({"ole", "sle"}, Comparison{GreaterEqual, b, a})
      .Case("ugt", Comparison{GreaterEqual, b, a, true})
      .Case("uge", Comparison{Greater, b, a, true})
      .Case("ult", Comparison{GreaterEqual, a, b, true})
      .Case("ule", Comparison{Greater, a, b, true})
      .Default(std::nullopt);
}

static std::optional<Step> matchCompare(Operation *op) {
  std::optional<Comparison> compare = matchComparison(op);
  if (!compare)
    return std::nullopt;
  return Step{{compare->left, compare->right},
              [compare = *compare](ImportBuilder &builder, ValueRange tensors) {
                Value result = builder.elementwise(compare.kind, tensors);
                return compare.negated ? builder.elementwise(Not, result) : result;
              }};
}

/// `left > right ? chosen : other` as a maximum or minimum. A NaN on either side selects `other`.
static std::optional<Step> matchExtreme(const Comparison &compare, Value chosen, Value other,
                                        KnownValues &known) {
  auto same = [&](Value a, Value b) {
    return a == b || (known.getUniform(a) && known.getUniform(a) == known.getUniform(b));
  };
  auto isNumber = [&](Value scalar) {
    const Grid *grid = known.lookup(scalar);
    return scalar.getType().isInteger() ||
           (grid && llvm::none_of(grid->getNumbers(), [](double x) { return std::isnan(x); }));
  };
  bool isMax = same(compare.left, chosen) && same(compare.right, other);
  bool isMin = same(compare.right, chosen) && same(compare.left, other);
  if (compare.kind == Equal || !(isMax || isMin))
    return std::nullopt;
  if (isNumber(chosen))
    return elementwise(isMax ? Maximum : Minimum, {other, chosen}, chosen.getType());
  if (isNumber(other))
    return elementwise(isMax ? MaxNum : MinNum, {chosen, other}, chosen.getType());
  return std::nullopt;
}

static Step matchSelect(arith::SelectOp op, KnownValues &known) {
  Value chosen = op.getTrueValue(), other = op.getFalseValue();
  if (std::optional<double> condition = known.getUniform(op.getCondition()))
    return alias(*condition != 0 ? chosen : other);
  std::optional<Comparison> compare = matchComparison(op.getCondition().getDefiningOp());
  if (!compare || known.lookup(op.getCondition()))
    return elementwise(Select, op->getOperands(), op.getType());
  if (compare->negated)
    std::swap(chosen, other);
  if (std::optional<Step> extreme = matchExtreme(*compare, chosen, other, known))
    return *extreme;
  return {{compare->left, compare->right, chosen, other},
          [kind = compare->kind](ImportBuilder &builder, ValueRange tensors) {
            Value condition = builder.elementwise(kind, tensors.take_front(2));
            return builder.elementwise(Select, {condition, tensors[2], tensors[3]});
          }};
}

static std::optional<Step> matchUnsignedCast(Operation *op) {
  Type from = op->getOperand(0).getType(), to = op->getResult(0).getType();
  if (from.isInteger(1))
    return elementwise(Cast, op->getOperands(), to);
  if (!from.isInteger(8) && !from.isInteger(16))
    return std::nullopt;
  return Step{op->getOperands(), [=](ImportBuilder &builder, ValueRange tensors) {
                Value wide =
                    builder.elementwise(Cast, tensors, IntegerType::get(to.getContext(), 32));
                Value mask = builder.scalarLike(wide, (1 << from.getIntOrFloatBitWidth()) - 1);
                return builder.elementwise(Cast, builder.elementwise(And, {wide, mask}), to);
              }};
}

/// The machine's cast rounds to even and saturates. `arith.fptosi` rounds towards zero.
static Step matchToInteger(arith::FPToSIOp op, KnownValues &known) {
  Type type = op.getType();
  double high = static_cast<double>(llvm::maxIntN(type.getIntOrFloatBitWidth()));
  Value source = op.getIn();
  while (isa_and_present<arith::MaximumFOp, arith::MinimumFOp>(source.getDefiningOp())) {
    Operation *limit = source.getDefiningOp();
    double bound = isa<arith::MinimumFOp>(limit) ? high : -high - 1;
    auto isBound = [&](Value operand) { return known.getUniform(operand) == bound; };
    if (llvm::none_of(limit->getOperands(), isBound))
      break;
    source = limit->getOperand(isBound(limit->getOperand(0)) ? 1 : 0);
  }
  if (auto round = source.getDefiningOp<math::RoundEvenOp>())
    return elementwise(Cast, round.getOperand(), type);
  return {{source}, [=](ImportBuilder &builder, ValueRange tensors) {
            Value x = tensors.front();
            Value isPositive = builder.elementwise(Greater, {x, builder.scalarLike(x, 0)});
            Value whole = builder.elementwise(
                Select, {isPositive, builder.elementwise(Floor, x), builder.elementwise(Ceil, x)});
            return builder.elementwise(Cast, whole, type);
          }};
}

static Value lowestBit(ImportBuilder &builder, ValueRange tensors) {
  Value one = builder.scalarLike(tensors.front(), 1);
  return builder.elementwise(Equal, {builder.elementwise(And, {tensors.front(), one}), one});
}

/// Through i32 and back, which drops the sign of a zero. Large floats are whole already.
static Value roundToEven(ImportBuilder &builder, ValueRange tensors) {
  Value x = tensors.front(), magnitude = builder.elementwise(Abs, x);
  auto where = [&](double limit, Value within, Value beyond) {
    Value isWithin = builder.elementwise(GreaterEqual, {builder.scalarLike(x, limit), magnitude});
    return builder.elementwise(Select, {isWithin, within, beyond});
  };
  double wholeFrom = std::exp2(cast<FloatType>(elementOf(x)).getFPMantissaWidth() - 1);
  Value integer = builder.elementwise(Cast, x, IntegerType::get(x.getContext(), 32));
  Value whole = builder.elementwise(Cast, integer, elementOf(x));
  Value zero = builder.elementwise(Mul, {x, builder.scalarLike(x, 0)});
  return where(0.5, zero, where(wholeFrom, whole, x));
}

static std::optional<Step> matchIntegerPower(math::FPowIOp op, KnownValues &known) {
  std::optional<double> exponent = known.getUniform(op.getRhs());
  if (!exponent || std::abs(*exponent) > 256)
    return std::nullopt;
  return Step{{op.getLhs()}, [exponent = *exponent](ImportBuilder &builder, ValueRange tensors) {
                Value x = tensors.front();
                return exponent == 2
                           ? builder.elementwise(Mul, {x, x})
                           : builder.elementwise(Pow, {x, builder.scalarLike(x, exponent)});
              }};
}

/// The product must not be rounded. Only that of two f16 is exact in a type that the machine has.
static std::optional<Step> matchFma(math::FmaOp op) {
  Type type = op.getType();
  if (!type.isF16())
    return std::nullopt;
  return Step{op->getOperands(), [=](ImportBuilder &builder, ValueRange tensors) {
                auto wide = llvm::map_to_vector(tensors, [&](Value tensor) {
                  return builder.elementwise(Cast, tensor, Float32Type::get(type.getContext()));
                });
                Value product = builder.elementwise(Mul, {wide[0], wide[1]});
                return builder.elementwise(Cast, builder.elementwise(Add, {product, wide[2]}),
                                           type);
              }};
}

/// Lowered TOSA changes signedness with a cast of this kind.
static std::optional<Step> matchSignChange(UnrealizedConversionCastOp op) {
  if (op.getNumOperands() != 1 || op.getNumResults() != 1)
    return std::nullopt;
  Type from = op.getOperand(0).getType(), to = op.getType(0);
  if (!from.isInteger() || !to.isInteger(from.getIntOrFloatBitWidth()))
    return std::nullopt;
  return Step{op.getInputs(), [=](ImportBuilder &builder, ValueRange tensors) {
                return builder.bitcast(tensors.front(), to);
              }};
}

std::optional<Step> matchScalarOp(Operation *op, KnownValues &known) {
  // The vector unit computes in 32 bits.
  auto isTooWide = [](Type type) { return type.isInteger(48) || type.isInteger(64); };
  if (llvm::any_of(op->getResultTypes(), isTooWide) ||
      (!isa<math::FPowIOp>(op) && llvm::any_of(op->getOperandTypes(), isTooWide)))
    return std::nullopt;
  ValueRange operands = op->getOperands();
  return TypeSwitch<Operation *, std::optional<Step>>(op)
      .Case<arith::CmpFOp, arith::CmpIOp>(matchCompare)
      .Case<arith::ExtUIOp, arith::UIToFPOp>(matchUnsignedCast)
      .Case(matchSignChange)
      .Case([&](arith::SelectOp select) { return matchSelect(select, known); })
      .Case([&](arith::FPToSIOp cast) { return matchToInteger(cast, known); })
      .Case([&](math::FPowIOp power) { return matchIntegerPower(power, known); })
      .Case([&](math::RoundEvenOp) { return Step{operands, roundToEven}; })
      .Case([&](arith::TruncFOp cast) {
        return cast.getRoundingmode() ? std::nullopt
                                      : std::optional(elementwise(Cast, operands, cast.getType()));
      })
      .Case([&](arith::TruncIOp cast) {
        return cast.getType().isInteger(1) ? Step{operands, lowestBit}
                                           : elementwise(Cast, operands, cast.getType());
      })
      .Case([&](math::TanhOp) {
        return Step{operands, [](ImportBuilder &builder, ValueRange tensors) {
                      return builder.activation(Activation::Tanh, tensors.front());
                    }};
      })
      .Case(matchFma)
      .Default([&](Operation *) { return matchDirect(op, known); });
}

} // namespace accel::linalg_import
