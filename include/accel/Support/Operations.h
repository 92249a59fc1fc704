// The lane-wise operations that the `accel` dialect and the ISA have in common.
#ifndef ACCEL_SUPPORT_OPERATIONS_H
#define ACCEL_SUPPORT_OPERATIONS_H

#include "accel/Support/Enum.h"

#include <cstdint>
#include <tuple>

namespace accel {

/// Element-wise operations, with the meaning that TOSA 1.0 gives them. `Div` is `intdiv` on
/// integers and IEEE division on floats. The bitwise ones serve as the logical ones on booleans.
/// `Maximum` and `Minimum` propagate NaN; `MaxNum` and `MinNum` ignore it.
enum class ElementwiseKind : uint8_t {
  // clang-format off
  Copy, Cast, Abs, Negate, Not, Clz, Ceil, Floor, Exp, Log, Sin, Cos, Erf, Reciprocal, Rsqrt, Sqrt,
  Add, Sub, Mul, Div, Pow, Maximum, Minimum, MaxNum, MinNum, And, Or, Xor,
  ShiftLeft, ShiftRight, ShiftRightRound, ShiftRightLogical, Equal, Greater, GreaterEqual,
  Select,
  // clang-format on
};

/// The elements that an operation takes. One that compares takes both, and gives booleans.
enum class Domain : uint8_t { Floats, Integers, Both, Compares };

struct ElementwiseSchema {
  const char *name;
  unsigned arity;
  Domain domain;
  /// The ops of TOSA, and of `arith` or `math`, that mean the same with no further operand or
  /// attribute. The importers and the exporters need no code for these.
  std::string_view tosa, onFloats, onIntegers, tosaOnBooleans;
};

/// In the order of the enumerators.
inline constexpr auto elementwiseSchemas = std::to_array<ElementwiseSchema>({
    // clang-format off
    {"copy", 1, Domain::Both},
    {"cast", 1, Domain::Both, "tosa.cast"},
    {"abs", 1, Domain::Both, "tosa.abs", "math.absf", "math.absi"},
    {"negate", 1, Domain::Both, "", "arith.negf"},
    {"not", 1, Domain::Integers, "tosa.bitwise_not", "", "", "tosa.logical_not"},
    {"clz", 1, Domain::Integers, "tosa.clz", "", "math.ctlz"},
    {"ceil", 1, Domain::Floats, "tosa.ceil", "math.ceil"},
    {"floor", 1, Domain::Floats, "tosa.floor", "math.floor"},
    {"exp", 1, Domain::Floats, "tosa.exp", "math.exp"},
    {"log", 1, Domain::Floats, "tosa.log", "math.log"},
    {"sin", 1, Domain::Floats, "tosa.sin", "math.sin"},
    {"cos", 1, Domain::Floats, "tosa.cos", "math.cos"},
    {"erf", 1, Domain::Floats, "tosa.erf", "math.erf"},
    {"reciprocal", 1, Domain::Floats, "tosa.reciprocal"},
    {"rsqrt", 1, Domain::Floats, "tosa.rsqrt", "math.rsqrt"},
    {"sqrt", 1, Domain::Floats, "", "math.sqrt"},
    {"add", 2, Domain::Both, "tosa.add", "arith.addf", "arith.addi"},
    {"sub", 2, Domain::Both, "tosa.sub", "arith.subf", "arith.subi"},
    {"mul", 2, Domain::Both, "", "arith.mulf", "arith.muli"},
    {"div", 2, Domain::Both, "tosa.intdiv", "arith.divf", "arith.divsi"},
    {"pow", 2, Domain::Floats, "tosa.pow", "math.powf"},
    {"maximum", 2, Domain::Both, "", "arith.maximumf", "arith.maxsi"},
    {"minimum", 2, Domain::Both, "", "arith.minimumf", "arith.minsi"},
    {"max_num", 2, Domain::Both, "", "arith.maxnumf", "arith.maxsi"},
    {"min_num", 2, Domain::Both, "", "arith.minnumf", "arith.minsi"},
    {"and", 2, Domain::Integers, "tosa.bitwise_and", "", "arith.andi", "tosa.logical_and"},
    {"or", 2, Domain::Integers, "tosa.bitwise_or", "", "arith.ori", "tosa.logical_or"},
    {"xor", 2, Domain::Integers, "tosa.bitwise_xor", "", "arith.xori", "tosa.logical_xor"},
    {"shift_left", 2, Domain::Integers, "tosa.logical_left_shift", "", "arith.shli"},
    {"shift_right", 2, Domain::Integers, "", "", "arith.shrsi"},
    {"shift_right_round", 2, Domain::Integers},
    {"shift_right_logical", 2, Domain::Integers, "tosa.logical_right_shift", "", "arith.shrui"},
    {"equal", 2, Domain::Compares, "tosa.equal"},
    {"greater", 2, Domain::Compares, "tosa.greater"},
    {"greater_equal", 2, Domain::Compares, "tosa.greater_equal"},
    {"select", 3, Domain::Both, "tosa.select"},
    // clang-format on
});

template <>
inline constexpr auto enumNames<ElementwiseKind> =
    std::apply([](auto... schemas) { return std::array{schemas.name...}; }, elementwiseSchemas);

constexpr const ElementwiseSchema &schemaOf(ElementwiseKind kind) {
  return elementwiseSchemas[static_cast<size_t>(kind)];
}
constexpr unsigned arityOf(ElementwiseKind kind) { return schemaOf(kind).arity; }
constexpr bool isComparison(ElementwiseKind kind) {
  return schemaOf(kind).domain == Domain::Compares;
}
/// Whether `kind` exists for floats or, if not `isFloat`, for integers.
constexpr bool existsFor(ElementwiseKind kind, bool isFloat) {
  return schemaOf(kind).domain != (isFloat ? Domain::Integers : Domain::Floats);
}

/// The operation that the `arith` or `math` op of this name is.
std::optional<ElementwiseKind> kindOfScalarOp(std::string_view name);

/// `kind` on one element, for constant folding. A unary one ignores `b`; a cast or a select gives
/// `a`.
double applyToFloats(ElementwiseKind kind, double a, double b);
/// Sums and products wrap. `bits` is the width of `a`, and `shift` that of a product.
int64_t applyToIntegers(ElementwiseKind kind, int64_t a, int64_t b, unsigned bits,
                        int64_t shift = 0);

/// Floating-point curves that the drain and the vector unit apply to a result.
/// `HardSigmoid` is clamp(x + 3, 0, 6) / 6, and `LeakyRelu` is x > 0 ? x : alpha * x.
enum class Activation : uint8_t {
  // clang-format off
  None, Sigmoid, Tanh, Silu, HardSigmoid, HardSwish, Gelu, GeluTanh, LeakyRelu,
  // clang-format on
};

template <>
inline constexpr std::array enumNames<Activation> = {"none", "sigmoid",      "tanh",
                                                     "silu", "hard_sigmoid", "hard_swish",
                                                     "gelu", "gelu_tanh",    "leaky_relu"};

/// How a pool combines the pixels of a window. `Max` and `Min` propagate NaN.
enum class PoolKind : uint8_t { Max, Min, Sum, Average };

template <>
inline constexpr std::array enumNames<PoolKind> = {"max", "min", "sum", "average"};

} // namespace accel

#endif // ACCEL_SUPPORT_OPERATIONS_H
