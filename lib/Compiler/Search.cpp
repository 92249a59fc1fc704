// The one search driver: lists layouts, partitions and budgets, and times them on the clock.
#include "Steps.h"
#include "accel/Dialect/AccelISA/FieldAttributes.h"
#include "accel/Runtime/Statistics.h"
#include "accel/Target/Tuning.h"

#include "llvm/Support/DebugLog.h"

#include <deque>

#define DEBUG_TYPE "search"

using namespace mlir;

namespace accel {
namespace {

/// A layout, and how it is split over cores.
struct Variant {
  size_t layout = 0;
  std::optional<PartitionPlan> plan;
  std::string partition;
};

/// A variant with a budget, and what came of it.
struct Candidate {
  const Variant *variant;
  schedule::Budget budget;
  /// Zero if it was not timed.
  int64_t cycles = 0;
  /// What the objective minimises.
  double score = 0;
  std::string reason;
};

/// `auto` tries every plan that another mode would, so it is never the slower one.
std::vector<PartitionRequest> listRequests(const Target &target, const PartitionOptions &options) {
  using enum PartitionMode;
  std::vector<PartitionRequest> requests = {{options}};
  if (options.mode != Auto)
    return requests;
  for (PartitionMode mode : {Switch, Spatial, Channel, None})
    requests.push_back({{mode, options.objective, options.aggregation}});
  for (auto [halo, link] : tuning::otherHaloAndLinkCosts)
    requests.push_back({options, {.haloCost = halo, .linkCost = link}});
  // The plan with the fewest weights may spill more feature maps than the fastest.
  if (options.objective == Objective::Memory)
    requests.push_back({{.aggregation = options.aggregation}});
  // One device alone, and for energy each power of two.
  for (int64_t devices = 1; devices < std::ssize(target.devices); devices *= 2)
    if (devices == 1 || options.objective == Objective::Energy)
      requests.push_back({options, {.devices = devices}});
  return requests;
}

std::string describe(const PartitionRequest &request) {
  std::string text = nameOf(request.options.mode).str();
  if (request.hints.devices != 0)
    return llvm::formatv("{0}, devices: {1}", text, request.hints.devices);
  if (request.hints != PartitionHints())
    return llvm::formatv("{0}, halos x{1:F1}, links x{2:F1}", text, request.hints.haloCost,
                         request.hints.linkCost);
  return text;
}

class Driver {
public:
  Driver(ArrayRef<func::FuncOp> layouts, const Target &target, const SearchGoal &goal)
      : layouts(layouts), target(target), goal(goal),
        objective(goal.partition.value_or(PartitionOptions()).objective),
        costs(goal.costs ? std::shared_ptr<const TargetCostModel>(goal.costs, [](auto) {})
                         : std::make_shared<TargetCostModel>(target)) {}
  FailureOr<Winner> run();

private:
  LogicalResult listVariants();
  LogicalResult tryBudgets(const Variant &variant);
  const Candidate *bestOf(function_ref<bool(size_t layout)> counts) const;
  void print(llvm::raw_ostream &stream, const Candidate &candidate) const;

  ArrayRef<func::FuncOp> layouts;
  const Target &target;
  const SearchGoal &goal;
  Objective objective;
  std::shared_ptr<const TargetCostModel> costs;
  std::vector<isa::Layer> layers;
  std::vector<Variant> variants;
  std::deque<Candidate> candidates;

  const Candidate *best = nullptr;
  std::optional<Winner> winner;
  /// The winner's function, if it is split.
  OwningOpRef<func::FuncOp> placed;
  /// The first variant's, to say why nothing fits.
  std::optional<std::pair<schedule::Scheduler, std::vector<Location>>> first;
};

LogicalResult Driver::listVariants() {
  for (auto [layout, function] : llvm::enumerate(layouts)) {
    if (!goal.partition || target.numCores() == 1 || isPartitioned(function)) {
      variants.push_back({layout, {}, isPartitioned(function) ? "as placed" : "none"});
      continue;
    }
    std::vector<PartitionRequest> requests = listRequests(target, *goal.partition);
    FailureOr<std::vector<PartitionPlan>> plans =
        planPartitions(function, target, *costs, requests);
    if (failed(plans))
      return failure();
    for (auto [request, plan] : llvm::zip_equal(requests, *plans))
      if (&*llvm::find(*plans, plan) == &plan)
        variants.push_back({layout, plan, describe(request)});
  }
  return success();
}

/// Among those that were timed, are not ruled out, and have a layout that `counts`.
const Candidate *Driver::bestOf(function_ref<bool(size_t)> counts) const {
  const Candidate *found = nullptr;
  for (const Candidate &next : candidates)
    if (next.reason.empty() && counts(next.variant->layout) &&
        (!found || std::pair(next.score, next.cycles) < std::pair(found->score, found->cycles)))
      found = &next;
  return found;
}

/// A plan that fragmentation defeats is made again for less of the scratchpad. One that fits is
/// followed by one with fewer resident tensors, for as long as that gains.
LogicalResult Driver::tryBudgets(const Variant &variant) {
  func::FuncOp function = layouts[variant.layout];
  OwningOpRef<func::FuncOp> split;
  if (variant.plan) {
    split = function = function.clone();
    applyPartition(function, target, *variant.plan);
  }
  FailureOr<LoweredGraph> lowered = lowerToGraph(function, target, layers);
  if (failed(lowered))
    return failure();
  schedule::Scheduler scheduler(std::move(lowered->graph), costs);
  if (&variant == &variants.front())
    first.emplace(scheduler, std::move(lowered->locations));
  const Candidate *rival =
      bestOf([&](size_t layout) { return !goal.measuresBaseline || layout == variant.layout; });
  int64_t toBeat = rival && objective == Objective::Latency ? rival->cycles : INT64_MAX,
          own = INT64_MAX;

  for (size_t resident = 0, total = 0; resident < tuning::residentShares.size();) {
    schedule::Budget budget = {tuning::residentShares[resident], tuning::totalShares[total]};
    llvm::Expected<schedule::Attempt> attempt = scheduler.attempt(budget, toBeat);
    if (!attempt)
      return emitError(function.getLoc(), toString(attempt.takeError()));
    std::optional<schedule::Draft> &draft = attempt->draft;
    Candidate &candidate = candidates.emplace_back(
        &variant, budget, draft ? draft->timeline.cycles : 0, 0, attempt->reason);
    if (draft && objective != Objective::Latency)
      candidate.score = objective == Objective::Memory
                            ? draft->dramBytes
                            : computeStatistics(draft->program, draft->timeline).energyPj;
    if (draft && draft->isOverfull)
      candidate.reason = "may not fit DRAM";
    else if (draft && 1.0 * candidate.cycles >= own * (1 - tuning::leastGain))
      candidate.reason = "is not clearly faster than the last, and needs more DRAM and energy";
    LDBG_OS([&](llvm::raw_ostream &stream) { print(stream, candidate); });

    bool isLast =
        attempt->isFragmented ? own != INT64_MAX : !candidate.reason.empty() || draft->isFinal;
    // One that may not fit DRAM is the last resort.
    if (draft && (!winner || &candidate == bestOf([&](size_t layout) {
          return layout == 0 || objective == Objective::Latency;
        }))) {
      best = &candidate;
      winner = {scheduler, *std::move(draft)};
      if (placed.get() != function)
        placed = std::exchange(split, nullptr);
    }
    if (attempt->isFragmented && ++total < tuning::totalShares.size())
      continue;
    if (isLast)
      break;
    own = attempt->isFragmented ? own : candidate.cycles;
    ++resident;
    total = 0;
  }
  return success();
}

void Driver::print(llvm::raw_ostream &stream, const Candidate &candidate) const {
  const auto &[variant, budget, cycles, score, reason] = candidate;
  stream << llvm::formatv("@{0}, partition {1}, resident {2:P0}, total {3:P0}: ",
                          func::FuncOp(layouts[variant->layout]).getName(), variant->partition,
                          budget.resident, budget.total);
  if (cycles != 0)
    stream << cycles << " cycles, ";
  if (&candidate == best || !reason.empty() || !best)
    stream << (&candidate == best ? "chosen" : reason);
  else if (objective == Objective::Latency || score == best->score)
    stream << llvm::formatv("{0:P2} slower", 1.0 * cycles / best->cycles - 1);
  else
    stream << (variant->layout > 0 ? "is only the baseline"
                                   : "needs more " + nameOf(objective).str());
}

FailureOr<Winner> Driver::run() {
  func::FuncOp function = layouts.front();
  if (Attribute described = function->getAttr(sourceLayersAttrName))
    if (llvm::Error error = isa_ops::fromAttribute(described, layers))
      return emitError(function.getLoc(), toString(locate(sourceLayersAttrName, std::move(error))));
  if (failed(listVariants()) ||
      llvm::any_of(variants, [&](const Variant &variant) { return failed(tryBudgets(variant)); }))
    return failure();
  if (goal.printsCandidates)
    for (const Candidate &candidate : candidates) {
      print(llvm::errs(), candidate);
      llvm::errs() << "\n";
    }
  if (!winner) {
    auto [layer, reason] = first->first.explainMisfit();
    if (layer < 0)
      return emitError(function.getLoc(), "the model ") << reason;
    return emitError(first->second[layer], "layer '")
           << layerName(first->second[layer]) << "' " << reason;
  }
  assert(best->cycles == winner->draft.timeline.cycles && "the winner is the best candidate");
  const Candidate *baseline = bestOf([&](size_t layout) { return layout + 1 == layouts.size(); });
  if (goal.measuresBaseline && baseline)
    winner->draft.program.baselineCycles = baseline->cycles;
  if (func::FuncOp source = placed ? *placed : layouts[best->variant->layout]; source != function) {
    function.getBody().takeBody(source.getBody());
    if (Attribute notes = source->getAttr(notesAttrName))
      function->setAttr(notesAttrName, notes);
  }
  return *std::move(winner);
}

} // namespace

FailureOr<Winner> searchSchedules(ArrayRef<func::FuncOp> layouts, const Target &target,
                                  const SearchGoal &goal) {
  return Driver(layouts, target, goal).run();
}

} // namespace accel
