// Cuts each core's layers into stages.
#ifndef ACCEL_LIB_SCHEDULE_PLANNER_H
#define ACCEL_LIB_SCHEDULE_PLANNER_H

#include "Plan.h"
#include "Profile.h"
#include "accel/Schedule/Schedule.h"

namespace accel::schedule {

/// The plan that the cost model likes best, or nothing if a layer does not fit.
std::optional<Plan> planGraph(const Profile &profile, const Budget &budget);

void printPlan(const Graph &graph, const Plan &plan, llvm::raw_ostream &stream);

/// The scratchpad bytes in which `layer` alone can be planned.
int64_t leastScratchpad(const Profile &profile, int32_t layer);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_PLANNER_H
