// How the input of a sliding window is laid out for the kernels.
#ifndef ACCEL_LIB_INTERPRETER_AXISPLAN_H
#define ACCEL_LIB_INTERPRETER_AXISPLAN_H

#include "accel/ISA/Instruction.h"

#include "llvm/ADT/SmallVector.h"

namespace accel::interpreter {

/// The input positions that a window reads along one axis, in an order that removes its stride
/// and its dilation: tap k of output p reads entry `tapStarts[k] + p`. Taps share entries where
/// they can. Positions outside the input stand for the pad row.
struct AxisPlan {
  /// Entries whose positions are one stride apart.
  struct Run {
    int64_t first;
    int64_t count;
  };
  llvm::SmallVector<Run> runs;
  llvm::SmallVector<int64_t> tapStarts;
  int64_t size = 0;

  /// Plans `outputs` positions. With a `bundle` above one, a tap stands for that many in a row.
  void assign(const isa::WindowAxis &axis, int64_t outputs, int64_t bundle = 1);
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

/// The entries of `run` that lie inside the input.
Interval entriesInside(const isa::WindowAxis &axis, AxisPlan::Run run);
/// The taps of position `output` that lie inside the input.
Interval tapsInside(const isa::WindowAxis &axis, int64_t output);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_AXISPLAN_H
