// Recognises clamps and activations by the function that a few ops compute, however they spell it.
#include "Simplify.h"

#include <cmath>
#include <numbers>

using namespace mlir;

namespace accel {

using enum ElementwiseKind;

/// No spelling of an activation is a longer chain of ops.
static constexpr int deepest = 6;
static constexpr double infinity = std::numeric_limits<double>::infinity();

/// What `value` is computed from, when one always follows the last non-constant operand.
static SmallVector<Value> ancestorsOf(Value value) {
  SmallVector<Value> chain;
  while (chain.size() < deepest) {
    Operation *op = value.getDefiningOp();
    if (!isa_and_present<ElementwiseOp, ClampOp, ActivationOp>(op))
      break;
    auto operands = llvm::reverse(op->getOperands());
    auto next = llvm::find_if_not(operands, isConstant);
    if (next == operands.end())
      break;
    chain.push_back(value = *next);
  }
  return chain;
}

//===----------------------------------------------------------------------===//
// Clamps
//===----------------------------------------------------------------------===//

static LogicalResult recogniseClamp(ElementwiseOp op, PatternRewriter &rewriter) {
  ElementwiseKind kind = op.getKind();
  if (!llvm::is_contained({Maximum, Minimum, MaxNum, MinNum}, kind))
    return rewriter.notifyMatchFailure(op, "is no maximum or minimum");
  Value input = op.getInputs().front(), other = op.getInputs().back();
  if (isConstant(input))
    std::swap(input, other);
  std::optional<double> bound = getSplatValue(other);
  Type element = elementOf(op);
  if (!bound || std::isnan(*bound) || input.getType() != op.getType() ||
      elementTypeOf(other) != elementTypeOf(input) || element.isInteger(1) ||
      element.isUnsignedInteger())
    return rewriter.notifyMatchFailure(op, "has no constant bound");
  ImportBuilder builder(rewriter, op);
  // torch-mlir's lower bound replaces NaN, so it does not matter what the upper one does with it.
  auto below = input.getDefiningOp<ClampOp>();
  if ((kind == Minimum || kind == MinNum) && below && below.getIgnoreNan() &&
      below.getLow() <= *bound)
    return builder.replace(builder.clamp(below.getInput(), below.getLow(),
                                         std::min(below.getHigh(), *bound), /*ignoreNan=*/true));
  if (kind == MinNum)
    return rewriter.notifyMatchFailure(op, "a clamp turns NaN into its lower bound only");
  double low = limitOf(element, /*highest=*/false), high = limitOf(element, /*highest=*/true);
  (kind == Minimum ? high : low) = *bound;
  return builder.replace(builder.clamp(input, low, high, kind == MaxNum));
}

//===----------------------------------------------------------------------===//
// Leaky ReLU and PReLU
//===----------------------------------------------------------------------===//

namespace {
/// For each channel, a function that is `above * x` for x > 0 and `below * x` for x < 0.
struct Slopes {
  std::valarray<double> above;
  std::valarray<double> below;
};
} // namespace

static Slopes envelope(bool upper, Slopes a, const Slopes &b) {
  for (size_t i = 0; i < a.above.size(); ++i) {
    a.above[i] = (a.above[i] > b.above[i]) == upper ? a.above[i] : b.above[i];
    a.below[i] = (a.below[i] < b.below[i]) == upper ? a.below[i] : b.below[i];
  }
  return a;
}

/// Whether `condition` holds where `x` is positive or where it is negative, if it tests x's sign.
static std::optional<bool> holdsAboveZero(Value condition, Value x) {
  auto test = condition.getDefiningOp<ElementwiseOp>();
  if (!test || (test.getKind() != Greater && test.getKind() != GreaterEqual))
    return std::nullopt;
  for (bool above : {true, false})
    if (test.getInputs()[above ? 0 : 1] == x && getSplatValue(test.getInputs()[above ? 1 : 0]) == 0)
      return above;
  return std::nullopt;
}

static std::optional<Slopes> slopesOf(Value value, Value x, int depth = deepest);

static std::optional<Slopes> slopesOf(ElementwiseOp op, Value x, int depth) {
  ElementwiseKind kind = op.getKind();
  Value left = op.getInputs().take_back(2).front(), right = op.getInputs().back();
  if (kind == Mul && isConstant(left))
    std::swap(left, right);
  std::optional<Slopes> a = slopesOf(left, x, depth);
  // After a second factor, the source could have overflowed or underflowed on the way.
  auto isUnscaled = [](double slope) { return slope == 0 || std::abs(slope) == 1; };
  if (a && kind == Mul && llvm::all_of(a->above, isUnscaled) && llvm::all_of(a->below, isUnscaled))
    if (auto factor = getPerChannelValues(right); factor && llvm::all_of(*factor, isNormal))
      return Slopes{a->above * *factor, a->below * *factor};
  std::optional<Slopes> b = a ? slopesOf(right, x, depth) : std::nullopt;
  if (!a || !b)
    return std::nullopt;
  // Terms that meet on one side of zero could cancel.
  auto areApart = [](double first, double second) { return first == 0 || second == 0; };
  if (kind == Add && llvm::all_of_zip(a->above, b->above, areApart) &&
      llvm::all_of_zip(a->below, b->below, areApart))
    return Slopes{a->above + b->above, a->below + b->below};
  if (kind == Maximum || kind == Minimum)
    return envelope(kind == Maximum, *a, *b);
  if (kind == Select)
    if (std::optional<bool> above = holdsAboveZero(op.getInputs().front(), x))
      return *above ? Slopes{a->above, b->below} : Slopes{b->above, a->below};
  return std::nullopt;
}

static std::optional<Slopes> slopesOf(Value value, Value x, int depth) {
  auto straight = [&](double slope) {
    std::valarray<double> slopes(slope, channelsOf(x));
    return Slopes{slopes, slopes};
  };
  if (value == x)
    return straight(1);
  if (depth == 0)
    return std::nullopt;
  if (auto op = value.getDefiningOp<ElementwiseOp>())
    return slopesOf(op, x, depth - 1);
  auto clamp = value.getDefiningOp<ClampOp>();
  if (!clamp || clamp.getIgnoreNan())
    return std::nullopt;
  bool upper = clamp.getLow() == 0 && clamp.getHigh() == infinity;
  if (upper || (clamp.getLow() == -infinity && clamp.getHigh() == 0))
    if (std::optional<Slopes> inner = slopesOf(clamp.getInput(), x, depth - 1))
      return envelope(upper, *inner, straight(0));
  return std::nullopt;
}

static LogicalResult recogniseLeakyRelu(ElementwiseOp op, PatternRewriter &rewriter) {
  if (!isFloat(elementTypeOf(op.getResult())) ||
      !llvm::is_contained({Add, Maximum, Select}, op.getKind()))
    return rewriter.notifyMatchFailure(op, "cannot end a leaky ReLU");
  for (Value x : ancestorsOf(op)) {
    std::optional<Slopes> slopes =
        x.getType() == op.getType() ? slopesOf(op.getResult(), x) : std::nullopt;
    if (!slopes || slopes->above.min() != 1 || slopes->above.max() != 1)
      continue;
    const std::valarray<double> &slope = slopes->below;
    ImportBuilder builder(rewriter, op);
    if (slope.min() == slope.max() && slope[0] != 0)
      return builder.replace(builder.activation(Activation::LeakyRelu, x, slope[0]));
    // A zero slope would turn +Inf into NaN.
    if (op.getKind() == Maximum ||
        llvm::any_of(slope, [](double a) { return a == 0 || !(a <= 1); }))
      continue;
    Value factors =
        builder.constant({1, 1, 1, channelsOf(x)}, elementOf(x), ArrayRef(&slope[0], slope.size()));
    return builder.replace(
        builder.elementwise(Maximum, {x, builder.elementwise(Mul, {x, factors})}));
  }
  return rewriter.notifyMatchFailure(op, "is no leaky ReLU");
}

//===----------------------------------------------------------------------===//
// Smooth curves: a gate between 0 and 1, or x times one
//===----------------------------------------------------------------------===//

/// Coefficients, from the constant one up.
using Cubic = std::array<double, 4>;

static std::optional<Cubic> multiply(const Cubic &a, const Cubic &b) {
  Cubic product = {};
  for (size_t i = 0; i < a.size(); ++i)
    for (size_t j = 0; j < b.size(); ++j) {
      if (i + j < product.size())
        product[i + j] += a[i] * b[j];
      else if (a[i] * b[j] != 0)
        return std::nullopt;
    }
  if (llvm::any_of(product, [](double term) { return term != 0 && !isModerate(term); }))
    return std::nullopt;
  return product;
}

static std::optional<Cubic> polynomialOf(Value value, Value x, int depth = deepest) {
  if (value == x)
    return Cubic{0, 1};
  if (std::optional<double> constant = getSplatValue(value))
    return Cubic{*constant};
  auto op = value.getDefiningOp<ElementwiseOp>();
  if (!op || depth == 0)
    return std::nullopt;
  std::optional<Cubic> a = polynomialOf(op.getInputs().front(), x, depth - 1);
  if (a && op.getKind() == Negate)
    return multiply(*a, {-1});
  std::optional<Cubic> b = a ? polynomialOf(op.getInputs().back(), x, depth - 1) : std::nullopt;
  if (!a || !b)
    return std::nullopt;
  if (op.getKind() == Add || op.getKind() == Sub) {
    for (auto [sum, term] : llvm::zip_equal(*a, *b)) {
      if (sum != 0 && term != 0) // They could cancel.
        return std::nullopt;
      sum += op.getKind() == Add ? term : -term;
    }
    return a;
  }
  if (op.getKind() == Mul)
    return multiply(*a, *b);
  if (op.getKind() == Div && *b == Cubic{b->front()})
    return multiply(*a, {1 / b->front()});
  if (op.getKind() == Pow && *a == Cubic{0, 1} && *b == Cubic{3})
    return Cubic{0, 0, 0, 1};
  return std::nullopt;
}

static bool equalsPolynomial(Value value, Value x, const Cubic &expected) {
  std::optional<Cubic> actual = polynomialOf(value, x);
  return actual && llvm::all_of_zip(*actual, expected, isNear);
}

namespace {
struct Factor {
  Value value;
  bool divides = false;
};

/// `gain` times the factors.
struct Product {
  double gain = 1;
  SmallVector<Factor> factors;
};

/// `gain` times a curve of x that rises from 0 to 1.
struct Gate {
  double gain = 1;
  Activation alone = Activation::None;
  Activation timesInput = Activation::None;
};
} // namespace

static void collectFactors(Factor factor, Product &product, int depth = deepest) {
  if (std::optional<double> constant = getSplatValue(factor.value);
      constant && isModerate(*constant)) {
    product.gain *= factor.divides ? 1 / *constant : *constant;
    return;
  }
  auto op = factor.value.getDefiningOp<ElementwiseOp>();
  if (!op || !llvm::is_contained({Mul, Div, Reciprocal}, op.getKind()) || depth == 0 ||
      (depth < deepest && !op->hasOneUse())) {
    product.factors.push_back(factor);
    return;
  }
  for (auto [index, operand] : llvm::enumerate(op.getInputs())) {
    bool inverts = op.getKind() != Mul && index + 1 == op.getInputs().size();
    collectFactors({operand, factor.divides != inverts}, product, depth - 1);
  }
}

/// Where `factor` is `a * (1 + t)` or divides by that, for a curve `t` of x.
static std::optional<Gate> gateAroundCurve(Factor factor, Value t, Value x) {
  std::optional<Cubic> outer = polynomialOf(factor.value, t);
  if (!outer || !isNear((*outer)[0], (*outer)[1]) || (*outer)[2] != 0 || (*outer)[3] != 0)
    return std::nullopt;
  double a = outer->front();
  auto applies = [&](Operation *curve, const Cubic &argument) {
    return curve && equalsPolynomial(curve->getOperand(0), x, argument);
  };
  if (factor.divides)
    return applies(definedBy(Exp, t), {0, -1})
               ? std::optional(Gate{1 / a, Activation::Sigmoid, Activation::Silu})
               : std::nullopt;
  if (applies(definedBy(Erf, t), {0, 1 / std::numbers::sqrt2}))
    return Gate{2 * a, Activation::None, Activation::Gelu};
  auto tanh = t.getDefiningOp<ActivationOp>();
  double slope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
  if (tanh && tanh.getKind() == Activation::Tanh && applies(tanh, {0, slope, 0, 0.044715 * slope}))
    return Gate{2 * a, Activation::None, Activation::GeluTanh};
  return std::nullopt;
}

static std::optional<Gate> gateOf(Factor factor, Value x) {
  auto curve = factor.value.getDefiningOp<ActivationOp>();
  if (curve && !factor.divides && curve.getInput() == x) {
    if (curve.getKind() == Activation::Sigmoid)
      return Gate{1, Activation::Sigmoid, Activation::Silu};
    if (curve.getKind() == Activation::HardSigmoid)
      return Gate{1, Activation::HardSigmoid, Activation::HardSwish};
  }
  auto clamp = factor.value.getDefiningOp<ClampOp>();
  if (clamp && !factor.divides && clamp.getLow() == 0 && isModerate(clamp.getHigh()) &&
      equalsPolynomial(clamp.getInput(), x, {clamp.getHigh() / 2, clamp.getHigh() / 6}))
    // The product with a NaN input is NaN, even if the gate is not.
    return Gate{clamp.getHigh(), clamp.getIgnoreNan() ? Activation::None : Activation::HardSigmoid,
                Activation::HardSwish};
  for (Value t : ancestorsOf(factor.value))
    if (std::optional<Gate> gate = gateAroundCurve(factor, t, x))
      return gate;
  return std::nullopt;
}

template <typename Op>
static LogicalResult recogniseCurve(Op op, PatternRewriter &rewriter) {
  if (!isFloat(elementTypeOf(op.getResult())))
    return rewriter.notifyMatchFailure(op, "works on integers");
  Product product;
  collectFactors({op.getResult()}, product);
  if (product.factors.empty() || product.factors.size() > 2 ||
      (std::is_same_v<Op, ElementwiseOp> && product.factors.front().value == op.getResult()))
    return rewriter.notifyMatchFailure(op, "is no product of a gate and its input");
  auto tryGate = [&](Factor factor, Value x, Activation Gate::*curve) {
    std::optional<Gate> gate = x.getType() == op.getType() ? gateOf(factor, x) : std::nullopt;
    if (!gate || (*gate).*curve == Activation::None || !isNear(gate->gain * product.gain, 1))
      return false;
    ImportBuilder builder(rewriter, op);
    return succeeded(builder.replace(builder.activation((*gate).*curve, x)));
  };
  Factor first = product.factors.front(), last = product.factors.back();
  if (product.factors.size() == 1)
    return success(llvm::any_of(ancestorsOf(first.value),
                                [&](Value x) { return tryGate(first, x, &Gate::alone); }));
  return success((!last.divides && tryGate(first, last.value, &Gate::timesInput)) ||
                 (!first.divides && tryGate(last, first.value, &Gate::timesInput)));
}

void populateActivationPatterns(RewritePatternSet &patterns) {
  patterns.add(recogniseClamp)
      .add(recogniseLeakyRelu)
      .add(recogniseCurve<ElementwiseOp>)
      .add(recogniseCurve<ClampOp>);
}

} // namespace accel
