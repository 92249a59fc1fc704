// Names for enumerations, shared by the IR, the ISA's text and the tools.
#ifndef ACCEL_SUPPORT_ENUM_H
#define ACCEL_SUPPORT_ENUM_H

#include "llvm/ADT/StringRef.h"

#include <array>
#include <optional>

namespace accel {

/// Specialised for each enumeration as a `std::array` of its names, in order.
template <typename Enum>
inline constexpr std::nullptr_t enumNames = nullptr;

template <typename Enum>
llvm::StringRef nameOf(Enum value) {
  return enumNames<Enum>[static_cast<size_t>(value)];
}

template <typename Enum>
std::optional<Enum> parseEnum(llvm::StringRef name) {
  for (size_t i = 0; i < enumNames<Enum>.size(); ++i)
    if (name == enumNames<Enum>[i])
      return static_cast<Enum>(i);
  return std::nullopt;
}

} // namespace accel

#endif // ACCEL_SUPPORT_ENUM_H
