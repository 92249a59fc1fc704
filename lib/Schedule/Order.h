// Reorders a stream so that the units overlap.
#ifndef ACCEL_LIB_SCHEDULE_ORDER_H
#define ACCEL_LIB_SCHEDULE_ORDER_H

#include "Stream.h"
#include "accel/Target/Tuning.h"

namespace accel::schedule {

struct Order {
  /// The tasks, by the time at which they start.
  std::vector<int32_t> tasks;
  /// The address of each accumulator buffer, by its index among all buffers.
  std::vector<int64_t> accumulators;
  /// The list scheduler's own end time, which only guides it: the clock times the program.
  int64_t cycles = 0;
  /// The time of the busiest unit, which no order can beat.
  int64_t bound = 0;

  /// Whether a further search could gain next to nothing.
  bool isNearBound() const { return 1.0 * (cycles - bound) <= cycles * tuning::nearBound; }
  /// Whether a further search, or the clock, would hardly get below `goal`.
  bool isFarAbove(int64_t goal) const {
    double error =
        tasks.size() < tuning::shortProgram ? tuning::shortEstimateError : tuning::estimateError;
    return cycles - static_cast<int64_t>(cycles * error) > goal || bound > goal;
  }
};

/// List scheduling: whenever a unit is free, it takes the most urgent task that is ready. It also
/// allocates the accumulators, which are too small for any fixed allocation not to dictate the
/// order. The tasks' addresses in the scratchpad and in DRAM must be final.
Order orderStream(const Target &target, const Stream &stream, int64_t cyclesToBeat);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_ORDER_H
