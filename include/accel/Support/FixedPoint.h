// TOSA 1.0's fixed-point arithmetic.
#ifndef ACCEL_SUPPORT_FIXEDPOINT_H
#define ACCEL_SUPPORT_FIXEDPOINT_H

#include <bit>
#include <cstdint>

namespace accel {

/// The shifts that TOSA's rescale, and so the machine's, allows.
inline constexpr int32_t leastShift = 2, greatestShift = 62;

/// The factor `multiplier / 2^shift`.
struct FixedPointScale {
  int32_t multiplier = 1 << 30;
  int32_t shift = 30;
};

/// TOSA's `apply_scale_32` and `apply_scale_16`. `shift` is 1 to 63.
constexpr int64_t applyScale(int64_t value, FixedPointScale scale, bool doubleRound) {
  int64_t round = int64_t{1} << (scale.shift - 1);
  if (doubleRound && scale.shift > 31)
    round += value >= 0 ? 1 << 30 : -(1 << 30);
  uint64_t sum = static_cast<uint64_t>(value) * static_cast<uint64_t>(scale.multiplier) +
                 static_cast<uint64_t>(round);
  return static_cast<int64_t>(sum) >> scale.shift;
}

/// TOSA's `reciprocal_scale`: the factor by which an integer average divides by `count` > 0.
constexpr FixedPointScale reciprocalScale(uint32_t count) {
  int bits = std::bit_width(count - 1);
  return {static_cast<int32_t>((((int64_t{1} << 30) + 1) << bits) / count), 30 + bits};
}

} // namespace accel

#endif // ACCEL_SUPPORT_FIXEDPOINT_H
