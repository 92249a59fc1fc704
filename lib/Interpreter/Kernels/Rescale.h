// TOSA's fixed-point scale, on vectors.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_RESCALE_H
#define ACCEL_LIB_INTERPRETER_KERNELS_RESCALE_H

#include "Batch.h"
#include "Native.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// The multipliers and the shifts of one chunk.
struct ScaleLanes {
  Ints multipliers;
  Ints shifts;
  bool doubleRound;
};

ACCEL_INLINE ScaleLanes loadScale(const isa::Scale &scale, const KernelCall &call, Chunk chunk) {
  const uint8_t *row = call.scratchpad + scale.address + chunk.row * scale.rowStride;
  return {load<Ints>(row + 4 * chunk.lane),
          clamp(widen<int32_t, int8_t>(row + 4 * call.lanes + chunk.lane), 2, 62),
          scale.doubleRound};
}

/// Applies `applyScale` to each lane, and keeps the bits that fit `T`. Floats are never scaled.
template <typename T>
struct Rescale {
  ACCEL_INLINE bool assign(const ScaleLanes &scale, bool dropsNegatives = false,
                           int32_t addend = 0) {
    return false;
  }
  ACCEL_INLINE void apply(Batch<T> &batch) const {}
};

template <>
struct Rescale<int64_t> {
  Longs multipliers, shifts, round, secondRound;

  ACCEL_INLINE bool assign(const ScaleLanes &scale, bool dropsNegatives = false,
                           int32_t addend = 0) {
    multipliers = convert<int64_t>(scale.multipliers);
    shifts = convert<int64_t>(scale.shifts);
    round = Longs(1) << (shifts - 1);
    secondRound = shifts > 31 ? Longs(scale.doubleRound ? 1 << 30 : 0) : Longs(0);
    return false;
  }

  ACCEL_INLINE void apply(Batch<int64_t> &batch) const {
    batch.update([&](Longs x) {
      return (x * multipliers + round + (x < 0 ? -secondRound : secondRound)) >> shifts;
    });
  }
};

/// The products need 64 bits, so the even and the odd lanes go separately. Shifts of 32 and more,
/// the usual ones, take the high halves of the products and finish in 32 bits.
template <>
struct Rescale<int32_t> {
  struct Half {
    LanePairs multipliers;
    /// What a value that is not negative adds before the shift.
    LanePairs round;
    /// 2^31 where a negative value adds that much less, which is also the value's sign bit.
    LanePairs signBits;
    /// How far a shift falls short of 32.
    LanePairs shortfall;
  };
  Half even, odd;
  Ints excess;
  bool needsSigns, hasShortShifts;

  /// `dropsNegatives` says that a clamp will treat all results up to zero alike. Returns whether
  /// `apply` will also add `addend`, which it does if the 64-bit sums have room for that.
  ACCEL_INLINE bool assign(const ScaleLanes &scale, bool dropsNegatives = false,
                           int32_t addend = 0) {
    even.multipliers = bitCast<LanePairs>(scale.multipliers);
    odd.multipliers = even.multipliers >> 32;
    excess = scale.shifts - 32;
    bool isUsual = addend >= -256 && addend <= 256 &&
                   !anyOf((bitCast<Words>(excess) > 20) | (scale.multipliers < 0));
    if (isUsual)
      assignUsual(scale.doubleRound, dropsNegatives, addend);
    else
      assignAny(scale);
    return isUsual;
  }

  ACCEL_INLINE void apply(Batch<int32_t> &batch) const {
    if (!hasShortShifts && !needsSigns)
      batch.update([&](Ints x) { return apply<false, false>(x); });
    else if (!hasShortShifts)
      batch.update([&](Ints x) { return apply<true, false>(x); });
    else if (!needsSigns)
      batch.update([&](Ints x) { return apply<false, true>(x); });
    else
      batch.update([&](Ints x) { return apply<true, true>(x); });
  }

private:
  ACCEL_INLINE void assignUsual(bool doubleRound, bool dropsNegatives, int32_t addend) {
    Words low = (excess == 0 ? Words(1U << 31) : Words(0)) + (doubleRound ? 1U << 30 : 0);
    Words high = bitCast<Words>(((Ints(1) << excess) >> 1) + (Ints(addend) << excess));
    auto lows = bitCast<LanePairs>(low), highs = bitCast<LanePairs>(high);
    even.round = highs << 32 | (lows & UINT32_MAX);
    odd.round = (highs & ~uint64_t{UINT32_MAX}) | lows >> 32;
    even.signBits = odd.signBits = uint64_t{1} << 31;
    needsSigns = doubleRound && !dropsNegatives;
    hasShortShifts = false;
  }

  ACCEL_INLINE void assignAny(const ScaleLanes &scale) {
    Ints signBits = (scale.shifts > 31) & (scale.doubleRound ? INT32_MIN : 0);
    auto assignHalf = [&](Half &half, int position) ACCEL_INLINE_LAMBDA {
      auto select = [&](Ints lanes) { return bitCast<LanePairs>(lanes) >> position & UINT32_MAX; };
      half.signBits = select(signBits);
      half.round = (LanePairs(1) << select(scale.shifts - 1)) + (half.signBits >> 1);
      half.shortfall = select(max(-excess, Ints(0)));
    };
    assignHalf(even, 0);
    assignHalf(odd, 32);
    hasShortShifts = anyOf(excess < 0);
    excess = max(excess, Ints(0));
    needsSigns = anyOf(signBits < 0);
  }

  template <bool Signs, bool ShortShifts>
  ACCEL_INLINE Ints apply(Ints x) const {
    auto scale = [](const Half &half, LanePairs values) ACCEL_INLINE_LAMBDA {
      LanePairs sums = multiplyEvenLanes(values, half.multipliers) + half.round;
      if constexpr (Signs)
        sums -= values & half.signBits;
      if constexpr (ShortShifts)
        sums <<= half.shortfall;
      return bitCast<Ints>(sums);
    };
    LanePairs values = bitCast<LanePairs>(x);
    return __builtin_shufflevector(scale(even, values), scale(odd, values >> 32), 1, 17, 3, 19, 5,
                                   21, 7, 23, 9, 25, 11, 27, 13, 29, 15, 31) >>
           excess;
  }
};

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_RESCALE_H
