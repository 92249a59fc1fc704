// Reorders a stream so that the units overlap.
#ifndef ACCEL_LIB_SCHEDULE_ORDER_H
#define ACCEL_LIB_SCHEDULE_ORDER_H

#include "Stream.h"

namespace accel::schedule {

struct Order {
  /// The tasks, by the time at which they start.
  std::vector<int32_t> tasks;
  /// The address of each accumulator buffer, by its index among all buffers.
  std::vector<int64_t> accumulators;
  int64_t cycles = 0;
  /// The time of the busiest unit, which no order can beat.
  int64_t bound = 0;

  /// Whether a further search could gain half a percent at most.
  bool isNearBound() const { return cycles - bound <= cycles / 200; }
  /// Whether a further search, or the clock, would hardly get below `goal`. A short program has no
  /// steady state, so both differ more from `cycles`.
  bool isFarAbove(int64_t goal) const {
    constexpr size_t shortProgram = 1000;
    return cycles - cycles / (tasks.size() < shortProgram ? 3 : 10) > goal || bound > goal;
  }
};

/// List scheduling: whenever a unit is free, it takes the most urgent task that is ready. It also
/// allocates the accumulators, which are too small for any fixed allocation not to dictate the
/// order. The tasks' addresses in the scratchpad and in DRAM must be final.
Order orderStream(const Target &target, const Stream &stream, int64_t cyclesToBeat);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_ORDER_H
