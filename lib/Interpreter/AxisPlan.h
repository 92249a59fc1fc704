// How the input of a sliding window is laid out for the kernels.
#ifndef ACCEL_LIB_INTERPRETER_AXISPLAN_H
#define ACCEL_LIB_INTERPRETER_AXISPLAN_H

#include "accel/ISA/Instruction.h"

namespace accel::interpreter {

/// The input positions that a window reads along one axis, in an order that removes its stride
/// and its dilation: tap k of output p reads `positions[tapStarts[k] + p]`. Taps share entries
/// where they can. Positions outside the input stand for the pad row.
struct AxisPlan {
  std::vector<int64_t> positions;
  std::vector<int64_t> tapStarts;

  /// Plans `outputs` positions. With a `bundle` above one, a tap stands for that many in a row.
  void assign(const isa::WindowAxis &axis, int64_t outputs, int64_t bundle = 1);

  int64_t size() const { return static_cast<int64_t>(positions.size()); }
};

/// The indices [begin, end).
struct Interval {
  int64_t begin = 0;
  int64_t end = 0;

  int64_t size() const { return end - begin; }
};

inline int64_t inputPosition(const isa::WindowAxis &axis, int64_t output, int64_t tap) {
  return output * axis.stride + tap * axis.dilation - axis.pad;
}

inline bool isInside(const isa::WindowAxis &axis, int64_t position) {
  return position >= 0 && position < axis.inputSize;
}

/// Those of `outputs` positions whose tap `tap` lies inside the input.
Interval outputsInside(const isa::WindowAxis &axis, int64_t outputs, int64_t tap);
/// The taps of position `output` that lie inside the input.
Interval tapsInside(const isa::WindowAxis &axis, int64_t output);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_AXISPLAN_H
