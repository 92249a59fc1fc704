// Whether a model fits the accumulators and DRAM.
#ifndef ACCEL_LIB_SCHEDULE_FIT_H
#define ACCEL_LIB_SCHEDULE_FIT_H

#include "Plan.h"
#include "Profile.h"
#include "accel/Schedule/Schedule.h"

namespace accel::schedule {

/// Names the layer with the widest sums among those that do not fit, so that its size does for all.
std::optional<Misfit> findAccumulatorShortage(const Graph &graph);

/// Says so if the feature maps that one stage uses at once are huge, and too large for their
/// device.
std::optional<Misfit> findDramShortage(const Profile &profile, const Plan &plan);

llvm::Error checkDram(const isa::Program &program);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_FIT_H
