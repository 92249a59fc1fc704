// The inputs that a part of a sliding window's output reads.
#ifndef ACCEL_SCHEDULE_WINDOW_H
#define ACCEL_SCHEDULE_WINDOW_H

#include "accel/ISA/Instruction.h"
#include "accel/Support/Window.h"

namespace accel::schedule {

/// An axis of an op's window, whose fields are all below 2^24, as an instruction stores it.
inline isa::WindowAxis windowOver(int64_t inputSize, const WindowAxis &axis) {
  return {static_cast<int32_t>(inputSize), static_cast<int32_t>(axis.kernel),
          static_cast<int32_t>(axis.stride), static_cast<int32_t>(axis.dilation),
          static_cast<int32_t>(axis.padBefore)};
}

/// The input positions from the first tap of `outputs` positions to their last.
inline int64_t reach(const isa::WindowAxis &axis, int64_t outputs) {
  return (outputs - 1) * axis.stride + int64_t{axis.kernel - 1} * axis.dilation + 1;
}

/// The inputs that some outputs read through some taps, and the window over just those inputs.
struct AxisPart {
  Interval inputs;
  isa::WindowAxis window;
};

inline AxisPart partOf(const isa::WindowAxis &axis, Interval outputs, Interval taps) {
  isa::WindowAxis window = axis;
  window.kernel = taps.size();
  int32_t first = outputs.begin * axis.stride + taps.begin * axis.dilation - axis.pad;
  auto end = static_cast<int32_t>(first + reach(window, outputs.size()));
  Interval inputs = Interval{first, end}.intersect({0, axis.inputSize});
  if (inputs.empty())
    inputs = {};
  window.inputSize = inputs.size();
  window.pad = inputs.empty() ? 0 : inputs.begin - first;
  return {inputs, window};
}

inline AxisPart partOf(const isa::WindowAxis &axis, Interval outputs) {
  return partOf(axis, outputs, {0, axis.kernel});
}

} // namespace accel::schedule

#endif // ACCEL_SCHEDULE_WINDOW_H
