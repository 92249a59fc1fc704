// The types that a lane can hold.
#ifndef ACCEL_SUPPORT_ELEMENTTYPE_H
#define ACCEL_SUPPORT_ELEMENTTYPE_H

#include "accel/Support/Enum.h"

#include <cstdint>

namespace accel {

/// `Bool` is a byte that holds 0 or 1. `I48` is stored sign-extended in 8 bytes. `I64` exists on
/// the host only.
enum class ElementType : uint8_t { I8, U8, I16, U16, I32, I48, I64, F16, BF16, F32, Bool };

template <>
inline constexpr std::array enumNames<ElementType> = {"i8",  "u8",  "i16",  "u16", "i32", "i48",
                                                      "i64", "f16", "bf16", "f32", "bool"};

constexpr int64_t byteSize(ElementType type) {
  constexpr std::array sizes = {1, 1, 2, 2, 4, 8, 8, 2, 2, 4, 1};
  return sizes[static_cast<size_t>(type)];
}

constexpr bool isFloat(ElementType type) {
  return type == ElementType::F16 || type == ElementType::BF16 || type == ElementType::F32;
}

/// The type in which the products of `input` elements are summed.
constexpr ElementType sumTypeOf(ElementType input) {
  if (isFloat(input))
    return ElementType::F32;
  return byteSize(input) == 1 ? ElementType::I32 : ElementType::I48;
}

} // namespace accel

#endif // ACCEL_SUPPORT_ELEMENTTYPE_H
