// Transcendental functions from IEEE operations alone, so that every host gives the same bits.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_MATH_H
#define ACCEL_LIB_INTERPRETER_KERNELS_MATH_H

#include "Vector.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// The polynomial whose coefficient of x^i is `coefficient(i)`.
template <int Terms, typename T, typename Coefficient>
ACCEL_INLINE Vec<T> polynomial(Vec<T> x, Coefficient coefficient) {
  return [&]<int... I>(std::integer_sequence<int, I...>) ACCEL_INLINE_LAMBDA {
    constexpr T coefficients[] = {static_cast<T>(Coefficient{}(I))...};
    Vec<T> sum = coefficients[Terms - 1];
#pragma unroll
    for (int i = Terms - 2; i >= 0; --i)
      sum = fma(sum, x, coefficients[i]);
    return sum;
  }(std::make_integer_sequence<int, Terms>{});
}

constexpr double factorial(int n) { return n == 0 ? 1 : n * factorial(n - 1); }
constexpr double alternate(int n) { return n % 2 == 0 ? 1 : -1; }

ACCEL_INLINE Floats powerOfTwo(Ints exponent) { return bitCast<Floats>((exponent + 127) << 23); }

/// The number `(1 + fraction) * 2^exponent`.
struct Exponential {
  Floats fraction;
  Ints exponent;
};

/// e^x, for |x| below a thousand.
ACCEL_INLINE Exponential splitExp(Floats x) {
  constexpr float ln2 = std::numbers::ln2_v<float>;
  // Adding this rounds to an integer, and leaves that in the low bits.
  constexpr float rounder = 0x1.8p23F;
  Floats shifted = fma(x, std::numbers::log2e_v<float>, rounder);
  Floats n = shifted - rounder;
  Floats r = fma(n, static_cast<float>(ln2 - std::numbers::ln2), fma(n, -ln2, x));
  Floats tail = polynomial<6>(r, [](int i) { return 1 / factorial(i + 2); });
  return {fma(r * r, tail, r), bitCast<Ints>(shifted) - bitCast<int32_t>(rounder)};
}

ACCEL_INLINE Floats exp(Floats x) {
  auto [fraction, exponent] = splitExp(clamp(x, -110.0F, 90.0F));
  return (1 + fraction) * powerOfTwo(exponent >> 1) * powerOfTwo(exponent - (exponent >> 1));
}

ACCEL_INLINE Floats sigmoid(Floats x) {
  Floats small = exp(-abs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

ACCEL_INLINE Floats tanh(Floats x) {
  auto [fraction, exponent] = splitExp(min(Floats(20), 2 * abs(x)));
  Floats scale = powerOfTwo(exponent);
  Floats expMinusOne = fma(fraction, scale, scale - 1);
  return __builtin_elementwise_copysign(expMinusOne / (expMinusOne + 2), x);
}

/// The Taylor series below 1, and formula 7.1.26 of Abramowitz and Stegun from there on.
ACCEL_INLINE Floats erf(Floats x) {
  Floats size = min(Floats(5), abs(x));
  Floats square = size * size;
  Floats near = size * polynomial<11>(square, [](int i) {
                  return 2 * std::numbers::inv_sqrtpi * alternate(i) / (factorial(i) * (2 * i + 1));
                });
  Floats t = 1 / fma(size, 0.3275911F, 1);
  Floats tail =
      t * polynomial<5>(t, [](int i) {
        return std::array{0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429}[i];
      });
  return __builtin_elementwise_copysign(size < 1 ? near : fma(-tail, exp(-square), 1), x);
}

/// The logarithm of an f32, to nearly the precision of an f64.
inline Doubles preciseLog(Floats value) {
  Doubles x = convert<double>(value);
  Longs exponent = (bitCast<Longs>(x) - bitCast<int64_t>(1 / std::numbers::sqrt2)) >> 52;
  Doubles mantissa = bitCast<Doubles>(bitCast<Longs>(x) - (exponent << 52));
  Doubles s = (mantissa - 1) / (mantissa + 1);
  Doubles series = s * polynomial<8>(s * s, [](int i) { return 2.0 / (2 * i + 1); });
  Doubles result = fma(convert<double>(convert<int32_t>(exponent)), std::numbers::ln2, series);
  result = x == 0 ? Doubles(-infinity) : result;
  result = x < infinity ? result : x;
  return x < 0 ? Doubles(quietNan) : result;
}

inline Floats log(Floats x) { return convert<float>(preciseLog(x)); }

/// With the special cases of C's `pow`.
inline Floats pow(Floats x, Floats y) {
  Doubles power = clamp(preciseLog(abs(x)) * convert<double>(y), -110.0, 90.0);
  Floats head = convert<float>(power);
  Floats rest = convert<float>(power - convert<double>(head));
  Floats result = exp(head);
  result = result < infinity ? fma(result, rest, result) : result;

  Ints isInteger = roundEven(y) == y;
  Ints isOdd = isInteger & (roundEven(y * 0.5F) != y * 0.5F);
  result = isOdd ? __builtin_elementwise_copysign(result, x) : result;
  result = (x < 0) & (x > -infinity) & ~isInteger ? quietNan : result;
  return (y == 0) | (x == 1) | ((x == -1) & (abs(y) == infinity)) ? 1 : result;
}

/// sin(x + 2 pi `turns`). The pieces of 1 / (2 pi) are so short that their products with an f32
/// are exact, which keeps the reduction accurate for the largest arguments.
inline Floats shiftedSine(Floats value, double turns) {
  Doubles x = convert<double>(value);
  Doubles angle = turns;
  for (double piece : {0x1.45f3068p-3, 0x1.727220ap-29, 0x1.29fc274p-58, 0x1.7d1f534p-86,
                       0x1.bb81b68p-115, 0x1.14acc9ep-141, 0x1.0e4107p-172}) {
    angle += x * piece - roundEven(x * piece);
    angle -= roundEven(angle);
  }
  Doubles mirrored = __builtin_elementwise_copysign(Doubles(0.5), angle) - angle;
  angle = (abs(angle) > 0.25 ? mirrored : angle) * (2 * std::numbers::pi);
  return convert<float>(angle * polynomial<8>(angle * angle, [](int i) {
                          return alternate(i) / factorial(2 * i + 1);
                        }));
}

inline Floats sin(Floats x) { return x == 0 ? x : shiftedSine(x, 0); }
inline Floats cos(Floats x) { return shiftedSine(x, 0.25); }

ACCEL_INLINE Floats hardSigmoid(Floats x) { return clamp(x + 3, 0, 6) / 6; }

ACCEL_INLINE Floats gelu(Floats x) {
  return 0.5F * x * (1 + erf(x * static_cast<float>(1 / std::numbers::sqrt2)));
}

ACCEL_INLINE Floats geluTanh(Floats x) {
  constexpr auto factor = static_cast<float>(std::numbers::sqrt2 * std::numbers::inv_sqrtpi);
  return 0.5F * x * (1 + tanh(factor * fma(0.044715F * x * x, x, x)));
}

/// TOSA's maximum and minimum, which propagate NaN.
template <typename V>
ACCEL_INLINE V maximum(V a, V b) {
  return isNan(b) ? b : max(b, a);
}

template <typename V>
ACCEL_INLINE V minimum(V a, V b) {
  return isNan(a) ? a : min(a, b);
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_MATH_H
