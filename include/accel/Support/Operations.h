// The lane-wise operations that the `accel` dialect and the ISA have in common.
#ifndef ACCEL_SUPPORT_OPERATIONS_H
#define ACCEL_SUPPORT_OPERATIONS_H

#include "accel/Support/Enum.h"

#include <cstdint>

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

template <>
inline constexpr std::array enumNames<ElementwiseKind> = {
    // clang-format off
    "copy", "cast", "abs", "negate", "not", "clz", "ceil", "floor", "exp", "log", "sin", "cos",
    "erf", "reciprocal", "rsqrt", "sqrt",
    "add", "sub", "mul", "div", "pow", "maximum", "minimum", "max_num", "min_num", "and", "or",
    "xor", "shift_left", "shift_right", "shift_right_round", "shift_right_logical", "equal",
    "greater", "greater_equal",
    "select",
    // clang-format on
};

constexpr unsigned arityOf(ElementwiseKind kind) {
  if (kind == ElementwiseKind::Select)
    return 3;
  return kind < ElementwiseKind::Add ? 1 : 2;
}

constexpr bool isComparison(ElementwiseKind kind) {
  return kind >= ElementwiseKind::Equal && kind <= ElementwiseKind::GreaterEqual;
}

/// Whether `kind` exists for floats or, if not `isFloat`, for integers.
constexpr bool existsFor(ElementwiseKind kind, bool isFloat) {
  using enum ElementwiseKind;
  if (isFloat)
    return kind != Not && kind != Clz && (kind < And || kind > ShiftRightLogical);
  return kind != Pow && (kind < Ceil || kind > Sqrt);
}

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
