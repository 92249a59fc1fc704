// The dialects that accel imports and exports.
#ifndef ACCEL_SUPPORT_STANDARDDIALECT_H
#define ACCEL_SUPPORT_STANDARDDIALECT_H

#include "accel/Support/Enum.h"

namespace accel {

enum class StandardDialect : uint8_t { Tosa, Linalg };
template <>
inline constexpr std::array enumNames<StandardDialect> = {"tosa", "linalg"};

} // namespace accel

#endif // ACCEL_SUPPORT_STANDARDDIALECT_H
