// Cuts each core's layers into stages, paces them, and says whether they fit the memories.
#ifndef ACCEL_LIB_SCHEDULE_PLANNER_H
#define ACCEL_LIB_SCHEDULE_PLANNER_H

#include "Plan.h"
#include "Profile.h"
#include "accel/Schedule/Schedule.h"

namespace accel::schedule {

/// The plan that the cost model likes best, or nothing if a layer does not fit. A stage takes no
/// more scratchpad than any of its layers has in `limits`.
std::optional<Plan> planGraph(const Profile &profile, const Budget &budget,
                              llvm::ArrayRef<int64_t> limits);

/// Orders the stages, and lets convs start early and results overwrite their operands.
void finishPlan(const Profile &profile, Plan &plan);

/// A plan, and the cycle at which each of its stages finished on the clock.
struct TimedPlan {
  Plan plan;
  std::vector<int64_t> finishes;
};
/// The plan that takes each stretch of layers from whichever of `plans` was the fastest there.
Plan stitchPlans(const Profile &profile, llvm::ArrayRef<TimedPlan> plans);

void printPlan(const Graph &graph, const Plan &plan, llvm::raw_ostream &stream);

/// The scratchpad bytes in which `layer` alone can be planned.
int64_t leastScratchpad(const Profile &profile, int32_t layer);

/// Sets each member's progress, so that the stage's last layers take `stripes` even steps and every
/// other layer stays just far enough ahead.
void paceStage(const Profile &profile, int32_t stripes, Stage &stage);

/// The most lines that `member` does in one step.
int32_t tallestStripe(const Stage::Member &member);

/// The most lines of `producer`'s output that the stage needs at once; zero if it reads none.
int32_t linesInFlight(const Profile &profile, const Stage &stage, const Stage::Member &producer);

/// The operand into whose ring `member` can write, as the stage makes and reads it in step; or -1.
int32_t ringToShare(const Profile &profile, const Stage &stage, const Stage::Member &member);

/// Names the layer with the widest sums among those that do not fit, so that its size does for all.
std::optional<Misfit> findAccumulatorShortage(const Graph &graph);

/// Says so if the feature maps that one stage uses at once are huge, and too large for their
/// device.
std::optional<Misfit> findDramShortage(const Profile &profile, const Plan &plan);

/// Lowers the floor of each of `sources` to the work that is left of it in the graph.
void limitFloors(const Profile &profile, std::vector<isa::Layer> &sources);

llvm::Error checkDram(const isa::Program &program);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_PLANNER_H
