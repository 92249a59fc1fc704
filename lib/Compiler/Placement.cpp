#include "Placement.h"

#include "accel/Runtime/Statistics.h"

#include <limits>

using namespace mlir;

namespace accel {

/// `auto` tries every plan that another mode would, so it is never the slower one.
static std::vector<PartitionRequest> listRequests(const Target &target,
                                                  const PartitionOptions &options) {
  std::vector<PartitionRequest> requests = {{options}};
  if (options.mode != PartitionMode::Auto)
    return requests;
  for (PartitionMode mode :
       {PartitionMode::Switch, PartitionMode::Spatial, PartitionMode::Channel, PartitionMode::None})
    requests.push_back({{mode, options.objective, options.aggregation}});
  requests.push_back({options, {.haloCost = 3, .linkCost = 2}});
  requests.push_back({options, {.haloCost = 0.4, .linkCost = 0.5}});
  // The plan with the fewest weights may spill more maps than the fastest.
  if (options.objective == Objective::Memory)
    requests.push_back({{.aggregation = options.aggregation}});
  // One device alone, and for energy each power of two.
  for (int64_t devices = 1; devices < std::ssize(target.devices); devices *= 2)
    if (devices == 1 || options.objective == Objective::Energy)
      requests.push_back({options, {.devices = devices}});
  return requests;
}

static FailureOr<std::vector<Placement>> listPlacements(func::FuncOp function, const Target &target,
                                                        const PartitionOptions &options) {
  if (target.numCores() == 1)
    return std::vector<Placement>(1);
  FailureOr<std::vector<PartitionPlan>> plans =
      planPartitions(function, target, listRequests(target, options));
  if (failed(plans))
    return failure();
  std::vector<Placement> placements;
  for (PartitionPlan &plan : *plans)
    placements.push_back({std::move(plan)});
  return placements;
}

/// Lower is better; cycles break ties.
static std::pair<double, int64_t> scoreOf(const schedule::Scheduled &scheduled,
                                          Objective objective) {
  int64_t cycles = scheduled.timeline.cycles;
  if (objective == Objective::Latency)
    return {0, cycles};
  if (objective == Objective::Memory)
    return {*llvm::max_element(scheduled.program.dramBytes), cycles};
  return {computeStatistics(scheduled.program, scheduled.timeline).energyPj, cycles};
}

FailureOr<Placement> choosePlacement(func::FuncOp function, const Target &target,
                                     const PartitionOptions &options,
                                     const std::vector<isa::Layer> &layers,
                                     std::optional<int64_t> cyclesToBeat) {
  FailureOr<std::vector<Placement>> placements = listPlacements(function, target, options);
  if (failed(placements))
    return failure();
  Placement best = placements->front();
  if (placements->size() == 1 && !cyclesToBeat)
    return best;
  std::pair<double, int64_t> bestScore = {std::numeric_limits<double>::infinity(), 0};
  int64_t goal = cyclesToBeat.value_or(INT64_MAX);
  for (const Placement &placement : *placements) {
    OwningOpRef<func::FuncOp> placed = function.clone();
    if (placement.plan)
      applyPartition(*placed, target, *placement.plan);
    FailureOr<std::optional<schedule::Scheduled>> result =
        lowerOnTrial(*placed, target, layers, goal);
    if (failed(result))
      return failure();
    const std::optional<schedule::Scheduled> &trial = *result;
    if (!trial)
      continue;
    if (auto score = scoreOf(*trial, options.objective); score < bestScore) {
      bestScore = score;
      best = {placement.plan, trial->budget, trial->timeline.cycles};
      if (options.objective == Objective::Latency)
        goal = std::min(goal, best.cycles);
    }
  }
  return best;
}

} // namespace accel
