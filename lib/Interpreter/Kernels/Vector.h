// Vectors of 16 lanes, and their conversions to and from each element type.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_VECTOR_H
#define ACCEL_LIB_INTERPRETER_KERNELS_VECTOR_H

#include "Prelude.h"

namespace accel::interpreter::ACCEL_LEVEL {

template <typename T, int Lanes = vectorLanes>
using Vec = T __attribute__((ext_vector_type(Lanes)));

using Ints = Vec<int32_t>;
using Words = Vec<uint32_t>;
using Longs = Vec<int64_t>;
using Floats = Vec<float>;
using Doubles = Vec<double>;
/// Other views of the 64 bytes of `Ints`.
using Bytes = Vec<uint8_t, 64>;
using SignedBytes = Vec<int8_t, 64>;
using Shorts = Vec<int16_t, 32>;
using LanePairs = Vec<uint64_t, 8>;

template <typename V>
ACCEL_INLINE V load(const void *from) {
  V value;
  __builtin_memcpy(&value, from, sizeof(V));
  return value;
}

template <typename V>
ACCEL_INLINE void store(void *to, V value) {
  __builtin_memcpy(to, &value, sizeof(V));
}

/// Loads from an array that has no slack, and so may end after a row of few lanes.
template <typename T>
ACCEL_INLINE Vec<T> loadRow(const T *from, int64_t lanes) {
  if (lanes >= vectorLanes)
    return load<Vec<T>>(from);
  Vec<T> value = 0;
  std::memcpy(&value, from, lanes * sizeof(T));
  return value;
}

template <typename To, typename From, int Lanes>
ACCEL_INLINE Vec<To, Lanes> convert(Vec<From, Lanes> value) {
  return __builtin_convertvector(value, Vec<To, Lanes>);
}

template <typename To, typename From>
ACCEL_INLINE To bitCast(From value) {
  return __builtin_bit_cast(To, value);
}

template <typename T, int Lanes>
ACCEL_INLINE Vec<T, 2 * Lanes> join(Vec<T, Lanes> low, Vec<T, Lanes> high) {
  return [&]<int... I>(std::integer_sequence<int, I...>) ACCEL_INLINE_LAMBDA {
    return __builtin_shufflevector(low, high, I...);
  }(std::make_integer_sequence<int, 2 * Lanes>{});
}

/// Lane i of the result is lane `source(i)` of `value`.
template <typename T, int Lanes, typename Source>
ACCEL_INLINE Vec<T, Lanes> shuffle(Vec<T, Lanes> value, Source source) {
  return [&]<int... I>(std::integer_sequence<int, I...>) ACCEL_INLINE_LAMBDA {
    return __builtin_shufflevector(value, value, Source{}(I)...);
  }(std::make_integer_sequence<int, Lanes>{});
}

template <typename V>
ACCEL_INLINE auto isNan(V value) {
  return value != value; // NOLINT(misc-redundant-expression)
}

template <typename V>
ACCEL_INLINE V min(V a, V b) {
  return a < b ? a : b;
}

template <typename V>
ACCEL_INLINE V max(V a, V b) {
  return a > b ? a : b;
}

/// NaN stays NaN.
template <typename V>
ACCEL_INLINE V clamp(V value, std::type_identity_t<V> low, std::type_identity_t<V> high) {
  return min(high, max(low, value));
}

template <typename V>
ACCEL_INLINE V abs(V value) {
  return __builtin_elementwise_abs(value);
}

template <typename V>
ACCEL_INLINE V fma(V a, std::type_identity_t<V> b, std::type_identity_t<V> c) {
  return __builtin_elementwise_fma(a, b, c);
}

template <typename V>
ACCEL_INLINE V roundEven(V value) {
  return __builtin_elementwise_roundeven(value);
}

template <typename Mask>
ACCEL_INLINE bool anyOf(Mask mask) {
  return __builtin_reduce_or(mask) != 0;
}

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float quietNan = std::numeric_limits<float>::quiet_NaN();

/// Hosts differ in the sign and the payload of the NaNs that they make, so only one is stored.
ACCEL_INLINE Floats canonical(Floats value) { return isNan(value) ? quietNan : value; }

/// The element types that C++ has no name for.
enum class BFloat : uint16_t {};
enum class Bool : uint8_t {};

template <typename Element>
inline constexpr bool isFloatElement =
    std::is_same_v<Element, float> || std::is_same_v<Element, _Float16> ||
    std::is_same_v<Element, BFloat>;

/// Calls `function` with a value of the C++ type that holds an element of `type`.
template <typename Function>
ACCEL_INLINE void withElement(ElementType type, Function function) {
  switch (type) {
    // clang-format off
  case ElementType::I8: return function(int8_t{});
  case ElementType::U8: return function(uint8_t{});
  case ElementType::I16: return function(int16_t{});
  case ElementType::U16: return function(uint16_t{});
  case ElementType::I32: return function(int32_t{});
  case ElementType::I48:
  case ElementType::I64: return function(int64_t{});
  case ElementType::F16: return function(_Float16{});
  case ElementType::BF16: return function(BFloat{});
  case ElementType::F32: return function(float{});
  case ElementType::Bool: return function(Bool{});
    // clang-format on
  }
}

/// The range of an integer element, of which `int64_t` holds 48 bits.
template <typename Element>
inline constexpr int64_t highest =
    sizeof(Element) == 8 ? (int64_t{1} << 47) - 1 : std::numeric_limits<Element>::max();
template <typename Element>
inline constexpr int64_t lowest = std::is_signed_v<Element> ? -highest<Element> - 1 : 0;

/// Rounds to the nearest even integer and saturates, as TOSA's cast does. NaN gives zero.
template <typename Element, typename Float>
ACCEL_INLINE Vec<Element> saturate(Vec<Float> value) {
  using Exact = std::conditional_t<sizeof(Element) <= 2, Float, double>;
  Vec<Exact> rounded = convert<Exact>(roundEven(isNan(value) ? 0 : value));
  return convert<Element>(
      clamp(rounded, static_cast<Exact>(lowest<Element>), static_cast<Exact>(highest<Element>)));
}

/// Loads elements as numbers of type `T`.
template <typename T, typename Element>
ACCEL_INLINE Vec<T> widen(const uint8_t *from) {
  if constexpr (std::is_same_v<Element, BFloat>)
    return convert<T>(bitCast<Floats>(widen<uint32_t, uint16_t>(from) << 16));
  else if constexpr (std::is_same_v<Element, Bool>)
    return widen<T, uint8_t>(from);
  else
    return convert<T>(load<Vec<Element>>(from));
}

/// Stores numbers as elements. Floats are rounded, and integers truncated.
template <typename Element, typename T>
ACCEL_INLINE void narrow(uint8_t *to, Vec<T> value) {
  if constexpr (std::is_same_v<Element, BFloat>) {
    Words bits = bitCast<Words>(canonical(convert<float>(value)));
    store(to, convert<uint16_t>((bits + 0x7fff + (bits >> 16 & 1)) >> 16));
  } else if constexpr (isFloatElement<Element>) {
    store(to, convert<Element>(canonical(convert<float>(value))));
  } else if constexpr (std::is_same_v<Element, Bool>) {
    if constexpr (std::is_floating_point_v<T>)
      value = value != 0 ? Vec<T>(1) : Vec<T>(0);
    store(to, convert<uint8_t>(convert<int32_t>(value) & 1));
  } else if constexpr (std::is_floating_point_v<T>) {
    store(to, saturate<Element>(value));
  } else if constexpr (sizeof(Element) == 8) {
    store(to, convert<int64_t>(value) << 16 >> 16);
  } else {
    store(to, convert<Element>(value));
  }
}

/// The element that is nearest to `value`.
template <typename Element>
Element nearest(double value) {
  if constexpr (std::is_integral_v<Element>) {
    return static_cast<Element>(
        std::clamp<double>(isNan(value) ? 0 : std::rint(value), lowest<Element>, highest<Element>));
  } else {
    uint8_t elements[vectorLanes * sizeof(Element)];
    narrow<Element>(elements, Floats(static_cast<float>(value)));
    return load<Element>(elements);
  }
}

inline void encode(double value, ElementType type, uint8_t *element) {
  withElement(type, [&]<typename Element>(Element) { store(element, nearest<Element>(value)); });
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_VECTOR_H
