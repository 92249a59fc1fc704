// The one search driver: lists layouts, partitions and budgets, and times them on the clock.
#include "Steps.h"
#include "accel/Dialect/AccelISA/FieldAttributes.h"
#include "accel/ISA/Floor.h"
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
  /// Whether a user could ask for just this one, by a level or a mode.
  bool hasOption = true;
  /// Its function, if it is split, and its scheduler, for as long as it may win.
  OwningOpRef<func::FuncOp> split;
  std::optional<schedule::Scheduler> scheduler;
  /// The instructions of its best plan, if other styles are worth a try; else zero.
  int64_t toRestyle = 0;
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
  /// Whether it is made of the best parts of its variant's others.
  bool isStitched = false;
};

/// What `auto` tries on `cores` besides its own plan. That is every plan that another mode would,
/// so it is never the slower one.
std::vector<PartitionRequest> listRivals(const PartitionOptions &options,
                                         const std::vector<int32_t> &cores) {
  using enum PartitionMode;
  std::vector<PartitionRequest> requests;
  // The plan with the fewest weights may spill more feature maps than a fast one.
  SmallVector<Objective> objectives = {options.objective};
  if (options.objective == Objective::Memory)
    objectives.push_back(Objective::Latency);
  for (Objective objective : objectives) {
    PartitionOptions own = {Auto, objective, options.aggregation};
    requests.push_back({own, {cores}});
    requests.push_back({own, {.cores = cores, .ignoresDram = true}});
    for (PartitionMode mode : {Switch, Spatial, Channel})
      requests.push_back({{mode, objective, options.aggregation}, {cores}});
    for (auto [halo, link] : tuning::otherHaloAndLinkCosts)
      requests.push_back({own, {cores, halo, link}});
  }
  return requests;
}

std::string describe(const PartitionRequest &request, const Target &target) {
  const PartitionHints &hints = request.hints;
  std::string text = nameOf(request.options.mode).str();
  if (!hints.cores.empty() && std::ssize(hints.cores) < target.numCores())
    text +=
        llvm::formatv(", cores {0:$[ ]}", llvm::make_range(hints.cores.begin(), hints.cores.end()));
  if (hints.haloCost != 1 || hints.linkCost != 1)
    text += llvm::formatv(", halos x{0:F1}, links x{1:F1}", hints.haloCost, hints.linkCost);
  return hints.ignoresDram ? text + ", whatever DRAM it takes" : text;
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
  LogicalResult tryPartitions();
  LogicalResult tryRequests(ArrayRef<PartitionRequest> requests);
  LogicalResult tryVariant(Variant &variant);
  LogicalResult tryBudgets(Variant &variant, bool sharesDepthwise);
  LogicalResult tryStyles(const Candidate &own);
  LogicalResult restyleContenders();
  FailureOr<Candidate *> enter(const Variant &variant, schedule::Budget budget,
                               llvm::Expected<schedule::Attempt> &attempt);
  void keepIfBest(const Candidate &candidate, schedule::Attempt &attempt);
  void remarkOnIdleCores() const;
  const Candidate *bestOf(function_ref<bool(const Variant &)> counts) const;
  const Candidate *bestBaseline() const {
    return bestOf([&](const Variant &variant) { return variant.layout + 1 == layouts.size(); });
  }
  void print(llvm::raw_ostream &stream, const Candidate &candidate) const;

  ArrayRef<func::FuncOp> layouts;
  const Target &target;
  const SearchGoal &goal;
  Objective objective;
  std::shared_ptr<const TargetCostModel> costs;
  std::vector<isa::Layer> layers;
  std::deque<Variant> variants;
  std::deque<Candidate> candidates;

  const Candidate *best = nullptr;
  std::optional<Winner> winner;
  /// The first variant's, to say why nothing fits.
  std::optional<std::pair<schedule::Scheduler, std::vector<Location>>> first;
};

LogicalResult Driver::tryRequests(ArrayRef<PartitionRequest> requests) {
  for (auto [layout, function] : llvm::enumerate(layouts)) {
    FailureOr<std::vector<PartitionPlan>> plans =
        planPartitions(function, target, *costs, requests);
    if (failed(plans))
      return failure();
    for (auto [request, plan] : llvm::zip_equal(requests, *plans)) {
      bool isKnown = llvm::any_of(variants, [&](const Variant &other) {
        return other.layout == layout && other.plan == plan;
      });
      if (!isKnown && failed(tryVariant(variants.emplace_back(
                          layout, plan, describe(request, target), request.hints.haloCost == 1))))
        return failure();
    }
  }
  return success();
}

/// Fewer cores get one plan, unless their floor rules them out, and the others if that comes near.
LogicalResult Driver::tryPartitions() {
  const PartitionOptions &options = *goal.partition;
  if (options.mode != PartitionMode::Auto)
    return tryRequests(PartitionRequest{options});
  for (auto [index, cores] : llvm::enumerate(listCoreSets(target))) {
    bool fits = best && best->reason.empty();
    if (fits &&
        (objective == Objective::Memory ||
         (objective == Objective::Latency && isa::floorOf(layers, target, cores) >= best->cycles)))
      continue;
    if (index > 0 && failed(tryRequests(PartitionRequest{options, {cores}})))
      return failure();
    const Candidate *own =
        bestOf([&](const Variant &variant) { return variant.plan->cores == cores; });
    bool isNear = own && objective == Objective::Latency &&
                  own->cycles < best->cycles * (1 + tuning::nearRival);
    if ((index == 0 || isNear) && failed(tryRequests(listRivals(options, cores))))
      return failure();
  }
  return success();
}

/// Among those that were timed, are not ruled out, and have a variant that `counts`.
const Candidate *Driver::bestOf(function_ref<bool(const Variant &)> counts) const {
  const Candidate *found = nullptr;
  for (const Candidate &next : candidates)
    if (next.reason.empty() && counts(*next.variant) &&
        (!found || std::pair(next.score, next.cycles) < std::pair(found->score, found->cycles)))
      found = &next;
  return found;
}

FailureOr<Candidate *> Driver::enter(const Variant &variant, schedule::Budget budget,
                                     llvm::Expected<schedule::Attempt> &attempt) {
  if (!attempt)
    return emitError(func::FuncOp(layouts.front()).getLoc(), toString(attempt.takeError()));
  const std::optional<schedule::Draft> &draft = attempt->draft;
  Candidate &candidate = candidates.emplace_back(
      &variant, budget, draft ? draft->timeline.cycles : 0, 0, attempt->reason);
  if (draft && objective != Objective::Latency)
    candidate.score = objective == Objective::Memory
                          ? draft->dramBytes
                          : computeStatistics(draft->program, draft->timeline).energyPj;
  if (draft && draft->isOverfull)
    candidate.reason = "does not fit DRAM";
  return &candidate;
}

/// One that does not fit DRAM is kept only for its error, which names the size that would do.
void Driver::keepIfBest(const Candidate &candidate, schedule::Attempt &attempt) {
  LDBG_OS([&](llvm::raw_ostream &stream) { print(stream, candidate); });
  if (attempt.draft && (!winner || &candidate == bestOf([](const Variant &) { return true; }))) {
    best = &candidate;
    winner = {*candidate.variant->scheduler, *std::move(attempt.draft)};
  }
}

LogicalResult Driver::tryVariant(Variant &variant) {
  func::FuncOp function = layouts[variant.layout];
  if (variant.plan) {
    variant.split = function = function.clone();
    applyPartition(function, target, *variant.plan);
  }
  FailureOr<LoweredGraph> lowered = lowerToGraph(function, target, layers);
  if (failed(lowered))
    return failure();
  variant.scheduler.emplace(std::move(lowered->graph), costs, objective == Objective::Memory);
  if (!first)
    first.emplace(*variant.scheduler, std::move(lowered->locations));
  if (failed(tryBudgets(variant, objective == Objective::Latency)))
    return failure();
  for (Variant &other : variants)
    if (other.toRestyle == 0 && (!best || best->variant != &other)) {
      other.split = nullptr;
      other.scheduler.reset();
    }
  return success();
}

/// A plan that fragmentation defeats is made again for less of the scratchpad. One that fits is
/// followed by one with fewer resident tensors, for as long as that gains.
LogicalResult Driver::tryBudgets(Variant &variant, bool sharesDepthwise) {
  const Candidate *rival = bestOf([&](const Variant &other) {
    return !goal.measuresBaseline || other.layout == variant.layout;
  });
  int64_t toBeat = rival && objective == Objective::Latency ? rival->cycles : INT64_MAX,
          own = INT64_MAX;
  for (size_t resident = 0, total = 0; resident < tuning::residentShares.size();) {
    schedule::Budget budget = {tuning::residentShares[resident], tuning::totalShares[total],
                               sharesDepthwise};
    llvm::Expected<schedule::Attempt> attempt = variant.scheduler->attempt(budget, toBeat);
    Candidate *candidate = enter(variant, budget, attempt).value_or(nullptr);
    if (!candidate)
      return failure();
    const std::optional<schedule::Draft> &draft = attempt->draft;
    // Diagonal tiles take room in both memories.
    bool isLeanest =
        resident + 1 == tuning::residentShares.size() && total + 1 == tuning::totalShares.size();
    bool triesWithout =
        sharesDepthwise &&
        (draft ? draft->isOverfull : attempt->isFragmented && isLeanest && own == INT64_MAX);
    if (draft && !draft->isOverfull && objective == Objective::Latency &&
        1.0 * candidate->cycles >= own * (1 - tuning::leastGain))
      candidate->reason = "is not clearly faster than the last, and needs more DRAM and energy";
    bool isLast =
        attempt->isFragmented ? own != INT64_MAX : !candidate->reason.empty() || draft->isFinal;
    if (candidate->reason.empty() && objective == Objective::Latency)
      variant.toRestyle = draft->mayImprove ? draft->instructions : 0;
    keepIfBest(*candidate, *attempt);
    if (triesWithout)
      return tryBudgets(variant, false);
    if (attempt->isFragmented && ++total < tuning::totalShares.size())
      continue;
    if (isLast)
      break;
    own = attempt->isFragmented ? own : candidate->cycles;
    ++resident;
    total = 0;
  }
  return success();
}

/// Plans a variant again in each other style, and then joins the best parts of all its plans.
LogicalResult Driver::tryStyles(const Candidate &own) {
  schedule::Scheduler scheduler = *own.variant->scheduler;
  for (size_t style = 1; style < tuning::styles.size() + tuning::stitchings; ++style) {
    bool stitches = style >= tuning::styles.size();
    schedule::Budget budget = own.budget;
    budget.style = stitches ? 0 : style;
    if (double resident = tuning::styles[budget.style].resident; resident >= 0)
      budget.resident = resident;
    if (budget.total == tuning::totalShares.front())
      budget.total = tuning::styles[budget.style].total;
    llvm::Expected<schedule::Attempt> attempt =
        stitches ? scheduler.attemptBestParts(own.cycles) : scheduler.attempt(budget, own.cycles);
    Candidate *candidate = enter(*own.variant, budget, attempt).value_or(nullptr);
    if (!candidate)
      return failure();
    candidate->isStitched = stitches;
    keepIfBest(*candidate, *attempt);
  }
  return success();
}

/// Other styles can lift a variant past one that is a little ahead of it.
LogicalResult Driver::restyleContenders() {
  const Candidate *leader = best;
  const Candidate *baseline = bestBaseline();
  for (const Variant &variant : variants) {
    const Candidate *own = bestOf([&](const Variant &other) { return &other == &variant; });
    if (!own || variant.toRestyle == 0)
      continue;
    bool isNear = 1.0 * own->cycles < leader->cycles * (1 + tuning::restylingGain);
    bool contends = variant.hasOption &&
                    variant.toRestyle < (isNear ? tuning::longForRivals
                                                : static_cast<int64_t>(tuning::shortProgram));
    if ((own == leader || own == baseline || contends) && failed(tryStyles(*own)))
      return failure();
  }
  return success();
}

void Driver::remarkOnIdleCores() const {
  auto usesAll = [&](const Variant &variant) {
    return std::ssize(variant.plan->cores) == target.numCores();
  };
  if (!best->variant->plan || goal.partition->mode != PartitionMode::Auto ||
      usesAll(*best->variant))
    return;
  auto idle = llvm::filter_to_vector(llvm::seq(target.numCores()), [&](int64_t core) {
    return !llvm::is_contained(best->variant->plan->cores, core);
  });
  InFlightDiagnostic remark = emitRemark(func::FuncOp(layouts.front()).getLoc());
  remark << (target.coresPerDevice == 1 ? "device" : "core") << (idle.size() == 1 ? " " : "s ")
         << idle << (idle.size() == 1 ? " is" : " are") << " left idle: ";
  const Candidate *all = bestOf(usesAll);
  if (!all)
    remark << "a plan for all " << candidates.front().reason;
  else if (objective == Objective::Latency)
    remark << "with all, the model takes " << all->cycles << " cycles rather than " << best->cycles;
  else
    remark << "with all, the model needs more " << nameOf(objective);
}

void Driver::print(llvm::raw_ostream &stream, const Candidate &candidate) const {
  const auto &[variant, budget, cycles, score, reason, isStitched] = candidate;
  stream << llvm::formatv("@{0}, partition {1}, resident {2:P0}, total {3:P0}",
                          func::FuncOp(layouts[variant->layout]).getName(), variant->partition,
                          budget.resident, budget.total);
  if (budget.style != 0)
    stream << ", style " << budget.style;
  stream << (isStitched ? ", best parts: " : ": ");
  if (cycles != 0)
    stream << cycles << " cycles, ";
  if (&candidate == best || !reason.empty() || !best)
    stream << (&candidate == best ? "chosen" : reason);
  else if (objective == Objective::Latency || score == best->score)
    stream << llvm::formatv("{0:P2} slower", 1.0 * cycles / best->cycles - 1);
  else
    stream << "needs more " << nameOf(objective);
}

FailureOr<Winner> Driver::run() {
  func::FuncOp function = layouts.front();
  if (Attribute described = function->getAttr(sourceLayersAttrName))
    if (llvm::Error error = isa_ops::fromAttribute(described, layers))
      return emitError(function.getLoc(), toString(locate(sourceLayersAttrName, std::move(error))));
  if (goal.partition && target.numCores() > 1 && !isPartitioned(function)) {
    if (failed(tryPartitions()))
      return failure();
  } else {
    for (size_t layout = 0; layout < layouts.size(); ++layout)
      if (failed(tryVariant(variants.emplace_back(layout, std::nullopt,
                                                  isPartitioned(function) ? "as placed" : "none"))))
        return failure();
  }
  if (failed(restyleContenders()))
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
  const Candidate *baseline = bestBaseline();
  remarkOnIdleCores();
  if (goal.measuresBaseline && baseline)
    winner->draft.program.baselineCycles = baseline->cycles;
  if (func::FuncOp source =
          best->variant->split ? *best->variant->split : layouts[best->variant->layout];
      source != function) {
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
