// A short cut through the three rescales of a quantised sum.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_SUMESTIMATE_H
#define ACCEL_LIB_INTERPRETER_KERNELS_SUMESTIMATE_H

#include "Rescale.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// Estimates the sum or the difference of two rescaled i8, rescaled again and with its zero point,
/// as `left * a + right * b + offset` in fixed point. The error is below `margin`. So an estimate
/// that is further than that from a rounding boundary gives the exact result, and nearly all are.
class SumEstimate {
public:
  /// Returns false if the parameters rule an estimate out.
  ACCEL_INLINE bool assign(const isa::Elementwise &op, const KernelCall &call, Chunk chunk) {
    if (!op.epilogue.scale || op.epilogue.bias)
      return false;
    ScaleLanes last = loadScale(*op.epilogue.scale, call, chunk);
    Doubles unit = factorOf(last) * one;
    Doubles sum = (op.epilogue.zeroPoint + 0.5) * one + margin;
    Doubles exactReach = 0, reach = 0, factors[2];
    for (int i = 0; i < 2; ++i) {
      const isa::Input &input = op.inputs[i];
      auto shifted = static_cast<double>(int64_t{1} << input.leftShift);
      Doubles factor = input.scale ? factorOf(loadScale(*input.scale, call, chunk)) : 1;
      exactReach +=
          (128 + std::abs(1.0 * input.zeroPoint)) * shifted * max(abs(factor), Doubles(1));
      factors[i] = factor * shifted * (i == 1 && op.kind == ElementwiseKind::Sub ? -unit : unit);
      sum -= factors[i] * static_cast<double>(input.zeroPoint);
      reach += 128 * abs(factors[i]);
    }
    // Each factor is rounded, and so is each input, by up to 3/4. A double round moves the
    // boundary.
    Doubles error =
        2 * 64 + 2 + 1.5 * abs(unit) +
        (last.doubleRound ? factorOf({Ints(1 << 30), max(last.shifts, Ints(32))}) * one : 0);
    constexpr double limit = 0x1p31 - 1024;
    if (anyOf((error >= margin) | (exactReach >= limit) | (reach + abs(sum) >= limit)))
      return false;
    left = convert<int32_t>(roundEven(factors[0]));
    right = convert<int32_t>(roundEven(factors[1]));
    offset = convert<int32_t>(sum);
    return true;
  }

  /// Replaces `a` by the results, and returns whether all of them are certain.
  ACCEL_INLINE bool apply(Batch<int32_t> &a, const Batch<int32_t> &b) const {
    Ints distance = INT32_MAX;
    a.update(b, [&](Ints x, Ints y) {
      Ints estimate = x * left + (y * right + offset);
      distance = min(distance, estimate & (one - 1));
      return estimate >> fractionBits;
    });
    return !anyOf(distance < 2 * margin);
  }

private:
  static constexpr int32_t fractionBits = 21;
  static constexpr int32_t one = 1 << fractionBits;
  /// The offset includes it, which moves all uncertain estimates to just above a boundary.
  static constexpr int32_t margin = 192;

  ACCEL_INLINE static Doubles factorOf(const ScaleLanes &scale) {
    return convert<double>(scale.multipliers) *
           convert<double>(bitCast<Floats>((127 - scale.shifts) << 23));
  }

  Ints left, right, offset;
};

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_SUMESTIMATE_H
