// Recognises softmaxes and norms in the reductions and element-wise ops that exporters write.
#include "Simplify.h"

using namespace mlir;

namespace accel {

using enum ElementwiseKind;

// The matchers take and give null for "no match". Between a reduction and its use, an exporter may
// broadcast at any point.

static Value unspread(Value value) {
  Value source = value ? broadcastSourceOf(value) : Value();
  return source ? source : value;
}

/// The operands of the op of `kind` that gives `value`.
static std::pair<Value, Value> operandsOf(ElementwiseKind kind, Value value) {
  ElementwiseOp op = value ? definedBy(kind, unspread(value)) : nullptr;
  if (!op)
    return {};
  return {op.getInputs().front(), op.getInputs().back()};
}

static Value operandOf(ElementwiseKind kind, Value value) { return operandsOf(kind, value).first; }

/// The other operand and the constant, where `value` is a sum or a product with a splat.
static std::pair<Value, double> withConstant(ElementwiseKind kind, Value value) {
  auto [other, constant] = operandsOf(kind, value);
  if (other && isConstant(other) && kind != Div && kind != Pow)
    std::swap(other, constant);
  std::optional<double> number = other ? getSplatValue(constant) : std::nullopt;
  return {number ? other : Value(), number.value_or(0)};
}

/// The tensor all of whose channels `value` combines.
static Value reducedBy(PoolKind kind, Value value) {
  auto op = value ? unspread(value).getDefiningOp<ReduceOp>() : nullptr;
  return op && op.getKind() == kind && channelsOf(op) == 1 ? op.getInput() : Value();
}

static Value averagedBy(Value value) {
  for (ElementwiseKind kind : {Div, Mul}) {
    auto [sum, factor] = withConstant(kind, value);
    if (Value terms = reducedBy(PoolKind::Sum, sum))
      if (isNear(kind == Div ? factor : 1 / factor, static_cast<double>(channelsOf(terms))))
        return terms;
  }
  return {};
}

static Value squaredBy(Value value) {
  if (auto [left, right] = operandsOf(Mul, value); left && left == right)
    return left;
  auto [base, exponent] = withConstant(Pow, value);
  return exponent == 2 ? base : Value();
}

/// `x`, where `value` is `x - mean(x)`.
static Value centredBy(Value value) {
  auto [x, mean] = operandsOf(Sub, value);
  return x && averagedBy(mean) == x ? x : Value();
}

static Value invertedBy(Value value) {
  auto [one, divisor] = operandsOf(Div, value);
  return one && getSplatValue(one) == 1 ? divisor : operandOf(Reciprocal, value);
}

/// Tries `match(numerator, divisor, inverse)` on each way to read `op` as a quotient. One of the
/// last two may be null.
static LogicalResult matchQuotient(ElementwiseOp op,
                                   function_ref<LogicalResult(Value, Value, Value)> match) {
  Value left = op.getInputs().front(), right = op.getInputs().back();
  auto tryWith = [&](Value numerator, Value divisor, Value inverse) {
    return numerator.getType() == op.getType() && succeeded(match(numerator, divisor, inverse));
  };
  if (!elementOf(op).isFloat())
    return failure();
  if (op.getKind() == Div)
    return success(tryWith(left, right, {}));
  return success(op.getKind() == Mul && (tryWith(left, invertedBy(right), right) ||
                                         tryWith(right, invertedBy(left), left)));
}

static LogicalResult recogniseSoftmax(ElementwiseOp op, PatternRewriter &rewriter) {
  return matchQuotient(op, [&](Value powers, Value total, Value) {
    auto [x, largest] = operandsOf(Sub, operandOf(Exp, powers));
    // Stock MLIR starts a maximum from the lowest finite value, which gives the same softmax.
    if (auto clamp = x ? unspread(largest).getDefiningOp<ClampOp>() : nullptr;
        clamp && !clamp.getIgnoreNan() && clamp.getHigh() == HUGE_VAL &&
        clamp.getLow() <= APFloat::getLargest(cast<FloatType>(elementOf(op)).getFloatSemantics(),
                                              /*Negative=*/true)
                              .convertToDouble())
      largest = clamp.getInput();
    if (!x || x.getType() != op.getType() || reducedBy(PoolKind::Max, largest) != x ||
        reducedBy(PoolKind::Sum, total) != powers)
      return rewriter.notifyMatchFailure(op, "ends no softmax over the channels");
    ImportBuilder builder(rewriter, op);
    return builder.replace(builder.create<SoftmaxOp>(x.getType(), x));
  });
}

static LogicalResult recogniseNorm(ElementwiseOp op, PatternRewriter &rewriter) {
  return matchQuotient(op, [&](Value values, Value deviation, Value inverse) {
    auto [variance, epsilon] =
        withConstant(Add, deviation ? operandOf(Sqrt, deviation) : operandOf(Rsqrt, inverse));
    Value terms = squaredBy(averagedBy(variance)), x = centredBy(values);
    bool centres = x && x == centredBy(terms) && x.getType() == op.getType();
    if (!centres && terms != values)
      return rewriter.notifyMatchFailure(op, "ends no norm over the channels");
    ImportBuilder builder(rewriter, op);
    return builder.replace(centres ? builder.create<LayerNormOp>(x.getType(), x, epsilon)
                                   : builder.create<RmsNormOp>(op.getType(), values, epsilon));
  });
}

/// PyTorch gives zeros for a query whose keys are all masked. A clamp does that in no step.
static LogicalResult recogniseZeroForNan(ElementwiseOp op, PatternRewriter &rewriter) {
  Value p = op.getInputs().back();
  if (op.getKind() != Select || !p.getDefiningOp<SoftmaxOp>() || p.getType() != op.getType() ||
      operandsOf(Equal, operandOf(Not, op.getInputs().front())) != std::pair(p, p) ||
      getSplatValue(op.getInputs()[1]) != 0)
    return rewriter.notifyMatchFailure(op, "does not replace a softmax's NaN");
  ImportBuilder builder(rewriter, op);
  return builder.replace(builder.clamp(p, 0, HUGE_VAL, /*ignoreNan=*/true));
}

void populateNormalizationPatterns(RewritePatternSet &patterns) {
  patterns.add(recogniseSoftmax).add(recogniseNorm).add(recogniseZeroForNan);
}

} // namespace accel
