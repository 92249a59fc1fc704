#include "Placement.h"

#include "accel/Partition/Partition.h"
#include "accel/Runtime/Statistics.h"

#include "mlir/IR/Diagnostics.h"

#include <limits>

using namespace mlir;

namespace accel {

/// `auto` tries every plan that another mode would, so it is never the slower one.
static FailureOr<std::vector<PartitionPlan>> listPlans(func::FuncOp function, const Target &target,
                                                       const PartitionOptions &options) {
  std::vector<std::pair<PartitionOptions, PartitionHints>> requests;
  SmallVector<PartitionMode> modes = {options.mode};
  if (options.mode == PartitionMode::Auto)
    modes.append({PartitionMode::Switch, PartitionMode::Spatial, PartitionMode::Channel,
                  PartitionMode::None});
  for (PartitionMode mode : modes) {
    PartitionOptions variant = options;
    variant.mode = mode;
    requests.emplace_back(variant, PartitionHints{});
  }
  if (options.mode == PartitionMode::Auto) {
    requests.emplace_back(options, PartitionHints{.haloCost = 3, .linkCost = 2});
    requests.emplace_back(options, PartitionHints{.haloCost = 0.4, .linkCost = 0.5});
    // The plan with the fewest weights may spill more maps than the fastest.
    requests.emplace_back(PartitionOptions{.aggregation = options.aggregation}, PartitionHints{});
    // One device alone, and for energy each power of two.
    for (int64_t devices = 1; devices < std::ssize(target.devices); devices *= 2)
      if (devices == 1 || options.objective == Objective::Energy)
        requests.emplace_back(options, PartitionHints{.devices = devices});
  }
  std::vector<PartitionPlan> plans;
  for (const auto &[variant, hints] : requests) {
    FailureOr<PartitionPlan> plan = planPartition(function, target, variant, hints);
    if (failed(plan))
      return failure();
    if (!llvm::is_contained(plans, *plan))
      plans.push_back(std::move(*plan));
  }
  return plans;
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

LogicalResult placeFunction(func::FuncOp function, const Target &target,
                            const PartitionOptions &options, LoweringOptions lowering) {
  FailureOr<std::vector<PartitionPlan>> plans = listPlans(function, target, options);
  if (failed(plans))
    return failure();
  const PartitionPlan *best = &plans->front();
  std::pair<double, int64_t> bestScore = {std::numeric_limits<double>::infinity(), 0};
  lowering.trial = lowering.trial.value_or(schedule::Trial{});
  for (const PartitionPlan &plan :
       ArrayRef(*plans).take_front(plans->size() > 1 ? plans->size() : 0)) {
    ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &) {});
    OwningOpRef<func::FuncOp> trial = function.clone();
    applyPartition(*trial, target, plan);
    FailureOr<schedule::Scheduled> scheduled = lowerToProgram(*trial, target, lowering);
    if (succeeded(scheduled) && scoreOf(*scheduled, options.objective) < bestScore) {
      bestScore = scoreOf(*scheduled, options.objective);
      best = &plan;
      if (options.objective == Objective::Latency)
        lowering.trial->cyclesToBeat = std::min(lowering.trial->cyclesToBeat, bestScore.second);
    }
  }
  applyPartition(function, target, *best);
  return success();
}

} // namespace accel
