// The conversions of 16-bit floats that compiled code calls where the processor has none.
#ifndef ACCEL_LIB_HOST_JIT_HALFFLOATS_H
#define ACCEL_LIB_HOST_JIT_HALFFLOATS_H

#include "llvm/ADT/APFloat.h"

#include <bit>

namespace accel::host {

// A 16-bit float is passed in the lower half of a float's register.

template <typename Wide, const llvm::fltSemantics &(*Format)()>
float truncateTo(Wide value) {
  llvm::APFloat number(value);
  bool inexact = false;
  number.convert(Format(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return std::bit_cast<float>(static_cast<uint32_t>(number.bitcastToAPInt().getZExtValue()));
}

inline float extendHalf(float half) {
  llvm::APInt bits(16, std::bit_cast<uint32_t>(half) & 0xffff);
  return llvm::APFloat(llvm::APFloat::IEEEhalf(), bits).convertToFloat();
}

} // namespace accel::host

#endif // ACCEL_LIB_HOST_JIT_HALFFLOATS_H
