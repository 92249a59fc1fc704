// Arithmetic, comparisons, casts and activations.
#include "Node.h"

#include <numbers>

using namespace mlir;

namespace accel::onnx {
using enum ElementwiseKind;

static Value applyToAll(OnnxNode &n, ElementwiseKind kind) {
  if (arityOf(kind) != 2)
    return n.apply(kind, llvm::to_vector_of<Operand>(n.inputs));
  Value result = n[0];
  for (Value next : llvm::drop_begin(n.inputs))
    result = n.apply(kind, {result, next});
  return result;
}

static Value truncate(OnnxNode &n, Value x) {
  return n.select(n.greater(x, 0.0), n.apply(Floor, {x}), n.apply(Ceil, {x}));
}

static Results lowerCast(OnnxNode &n) {
  Type to = n.resultElement();
  // TOSA rounds to the nearest integer.
  bool rounds = elementOf(n[0]).isFloat() && to.isInteger() && !to.isInteger(1);
  return n.cast(rounds ? truncate(n, n[0]) : n[0], to);
}

static Results lowerPow(OnnxNode &n) {
  Value x = n[0];
  std::optional<double> exponent = getSplatValue(n[1]);
  if (exponent == 2 && sizeOf(n[1]) == 1)
    return n.mul(x, n.withRank(x, std::max(rankOf(x), rankOf(n[1]))));
  if (elementOf(x).isFloat())
    return n.apply(Pow, {x, n.cast(n[1], elementOf(x))});
  Type wide = Float64Type::get(x.getContext());
  return n.cast(truncate(n, n.apply(Pow, {n.cast(x, wide), n.cast(n[1], wide)})), elementOf(x));
}

static Results lowerMod(OnnxNode &n) {
  Value rest = n.map(elementOf(n[0]).isFloat() ? "arith.remf" : "arith.remsi", n.inputs);
  if (n.integer("fmod"))
    return rest;
  // The divisor's sign.
  Value opposes = n.select(n.greater(n[1], 0.0), n.greater(0.0, rest), n.greater(rest, 0.0));
  return n.select(opposes, n.add(rest, n[1]), rest);
}

static Results lowerClip(OnnxNode &n) {
  Value x = n[0];
  std::optional<double> low = n.number(1, "min", limitOf(elementOf(x), /*highest=*/false)),
                        high = n.number(2, "max", limitOf(elementOf(x), /*highest=*/true));
  if (low && high && !std::isnan(*low) && !std::isnan(*high))
    return n.limit(x, *low, *high);
  x = n[1] ? n.apply(Maximum, {x, n[1]}) : x;
  return n[2] ? n.apply(Minimum, {x, n[2]}) : x;
}

/// `max(x, 0) + log1p(exp(-|x|))`. With `w = 1 + u`, `log(w) * u / (w - 1)` undoes the rounding of
/// `w`.
static Results lowerSoftplus(OnnxNode &n) {
  Value u = n.apply(Exp, {n.apply(Negate, {n.apply(Abs, {n[0]})})}), w = n.add(u, 1);
  Value tail = n.mul(n.apply(Log, {w}), n.div(u, n.sub(w, 1)));
  return n.add(n.limit(n[0], 0, HUGE_VAL), n.select(n.apply(Equal, {w, 1}), u, tail));
}

static Value leaky(OnnxNode &n, Operand slope) {
  return n.select(n.greater(n[0], 0.0), n[0], n.mul(n[0], slope));
}

static Value hardSigmoid(OnnxNode &n, double slope, double offset) {
  return n.limit(n.add(n.mul(n[0], slope), offset), 0, 1);
}

static Results lowerGelu(OnnxNode &n) {
  using std::numbers::pi, std::numbers::sqrt2;
  Value x = n[0], curve;
  if (n.text("approximate") == "tanh")
    curve = n.tanh(n.mul(n.add(x, n.mul(n.mul(n.mul(x, x), x), 0.044715)), std::sqrt(2 / pi)));
  else
    curve = n.apply(Erf, {n.mul(x, 1 / sqrt2)});
  return n.mul(n.mul(x, 0.5), n.add(curve, 1));
}

static Results lowerSign(OnnxNode &n) {
  Value x = n[0];
  return n.select(n.greater(x, 0.0), 1, n.select(n.greater(0.0, x), -1, x));
}

static Results lowerIsInf(OnnxNode &n) {
  auto is = [&](StringRef attribute, double value) {
    return n.apply(Equal, {n[0], n.integer(attribute) ? value : NAN});
  };
  return n.apply(Or, {is("detect_positive", HUGE_VAL), is("detect_negative", -HUGE_VAL)});
}

void addElementwise(Patterns &patterns) {
  auto add = [&](StringRef name, std::function<Results(OnnxNode &)> lower,
                 uint8_t traits = Computes) {
    patterns[name] = {std::move(lower), static_cast<uint8_t>(Pointwise | traits)};
  };
  using Plain = std::pair<StringRef, ElementwiseKind>;
  for (auto [name, kind] : std::initializer_list<Plain>{{"Abs", Abs},
                                                        {"Add", Add},
                                                        {"And", And},
                                                        {"BitwiseAnd", And},
                                                        {"BitwiseNot", Not},
                                                        {"BitwiseOr", Or},
                                                        {"BitwiseXor", Xor},
                                                        {"Ceil", Ceil},
                                                        {"Cos", Cos},
                                                        {"Div", Div},
                                                        {"Erf", Erf},
                                                        {"Exp", Exp},
                                                        {"Floor", Floor},
                                                        {"Log", Log},
                                                        {"Mul", Mul},
                                                        {"Neg", Negate},
                                                        {"Not", Not},
                                                        {"Or", Or},
                                                        {"Reciprocal", Reciprocal},
                                                        {"Sin", Sin},
                                                        {"Sqrt", Sqrt},
                                                        {"Sub", Sub},
                                                        {"Sum", Add},
                                                        {"Xor", Xor}})
    add(name, [kind](OnnxNode &n) { return applyToAll(n, kind); });
  for (auto [name, kind] : std::initializer_list<Plain>{{"Equal", Equal},
                                                        {"Greater", Greater},
                                                        {"GreaterOrEqual", GreaterEqual},
                                                        {"Max", Maximum},
                                                        {"Min", Minimum},
                                                        {"Where", Select}})
    add(name, [kind](OnnxNode &n) { return applyToAll(n, kind); }, Orders);
  for (StringRef name : {"Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Cosh", "Sinh", "Tan"})
    add(name, [](OnnxNode &n) { return n.map("math." + n.name().lower(), n[0]); });
  add("Less", [](OnnxNode &n) { return n.greater(n[1], n[0]); }, Orders);
  add("LessOrEqual", [](OnnxNode &n) { return n.apply(GreaterEqual, {n[1], n[0]}); }, Orders);
  add("Clip", lowerClip, Orders);
  add("BitShift", [](OnnxNode &n) {
    return applyToAll(n, n.text("direction") == "LEFT" ? ShiftLeft : ShiftRightLogical);
  });
  add("Cast", lowerCast);
  add("Gelu", lowerGelu);
  add("HardSigmoid", [](OnnxNode &n) { return hardSigmoid(n, n.real("alpha"), n.real("beta")); });
  add("HardSwish", [](OnnxNode &n) { return n.mul(n[0], hardSigmoid(n, 1.0 / 6, 0.5)); });
  add("IsInf", lowerIsInf);
  add("IsNaN", [](OnnxNode &n) { return n.apply(Not, {n.apply(Equal, {n[0], n[0]})}); });
  add("LeakyRelu", [](OnnxNode &n) { return leaky(n, n.real("alpha")); });
  add("Mean",
      [](OnnxNode &n) { return n.div(applyToAll(n, Add), static_cast<double>(n.inputs.size())); });
  add("Mod", lowerMod);
  add("Pow", lowerPow);
  add("PRelu", [](OnnxNode &n) { return leaky(n, n[1]); });
  add("Relu", [](OnnxNode &n) { return n.limit(n[0], 0, HUGE_VAL); });
  add("Round", [](OnnxNode &n) { return n.map("math.roundeven", n[0]); });
  add("Sigmoid", [](OnnxNode &n) { return n.sigmoid(n[0]); });
  add("Sign", lowerSign);
  add("Softplus", lowerSoftplus);
  add("Tanh", [](OnnxNode &n) { return n.tanh(n[0]); });
}

} // namespace accel::onnx
