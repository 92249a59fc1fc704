// The instructions of a run, as the statistics, the trace and the report see them.
#ifndef ACCEL_LIB_RUNTIME_ACTIVITY_H
#define ACCEL_LIB_RUNTIME_ACTIVITY_H

#include "accel/Runtime/Statistics.h"

namespace accel {

struct Activity {
  const isa::Operation *operation;
  isa::Event event;
  isa::Unit unit;
  size_t phase;
  size_t index;
  /// Into `Statistics::layers`.
  size_t layer;

  int64_t busy() const { return event.end - event.start; }
};

/// Each core's instructions, in program order.
std::vector<std::vector<Activity>> activitiesOf(const isa::Program &program,
                                                const isa::Timeline &timeline);

/// Sets each layer's `cycles` and `overlapCycles`, so that the former add up to `cycles`.
void shareOutCycles(llvm::ArrayRef<std::vector<Activity>> cores, int64_t cycles,
                    llvm::MutableArrayRef<LayerStatistics> layers);

} // namespace accel

#endif // ACCEL_LIB_RUNTIME_ACTIVITY_H
