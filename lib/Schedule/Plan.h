// The coarse decisions: which layers run together, in what stripes, and where each tensor lives.
#ifndef ACCEL_LIB_SCHEDULE_PLAN_H
#define ACCEL_LIB_SCHEDULE_PLAN_H

#include "Tiling.h"

namespace accel::schedule {

/// Consecutive layers of one core that run together: in each step, each does its next stripe.
struct Stage {
  struct Member {
    int32_t layer = 0;
    Tiling tiling;
    /// The lines of its domain that are done after each step.
    std::vector<int32_t> progress;

    bool operator==(const Member &) const = default;
  };
  std::vector<Member> members;
  /// Scratchpad bytes that the pieces passing through need.
  int64_t reserve = 0;
  /// The estimate of all that it holds at once.
  int64_t bytes = 0;

  bool operator==(const Stage &) const = default;
};

struct Storage {
  /// The lines that the scratchpad holds: all, a ring of some, or none.
  int32_t lines = 0;
  /// Whether the scratchpad copy outlives the producer's stage.
  bool resident = false;
  bool inDram = false;
  /// Stored [row][line][pixel] rather than [line][row][pixel]. A range includes its gaps, so the
  /// axis along which producer and consumer overlap has to be outermost.
  bool planar = false;
  /// The stage of its producer.
  int32_t stage = -1;
  /// The tensor whose buffer it overwrites, or -1.
  int32_t replaces = -1;

  bool operator==(const Storage &) const = default;
};

struct Plan {
  /// In an order in which they can run.
  std::vector<Stage> stages;
  std::vector<Storage> tensors;

  bool operator==(const Plan &) const = default;
};

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_PLAN_H
