#include "Planner.h"
#include "accel/Target/Tuning.h"

#include "StageModel.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <limits>

namespace accel::schedule {
namespace {

/// A way to run a core's layers up to some point, by its last stage.
struct Cut {
  double cycles = std::numeric_limits<double>::infinity();
  size_t start = 0;
  StageShape shape;
  bool holdWeights = false;
  StageEstimate estimate;
};

/// Plans one core by dynamic programming over the cuts between its layers.
class CorePlanner {
public:
  CorePlanner(const Profile &profile, int32_t core, const Budget &budget,
              std::vector<bool> &resident)
      : profile(profile), graph(profile.graph), core(core), layers(profile.cores[core]),
        resident(resident), size(graph.target().deviceOf(core).scratchpadBytes),
        capacity(share(budget.total)), residentAt(layers.size() + 1), cuts(layers.size() + 1),
        rivals(cuts.size()) {
    chooseResidents(share(budget.resident));
  }

  bool plan(Plan &plan);

private:
  int64_t share(double fraction) const {
    return static_cast<int64_t>(static_cast<double>(size) * fraction);
  }
  bool owns(size_t position) const {
    return graph.outputOf(graph.layers[layers[position]]).core == core;
  }
  size_t positionOf(int32_t layer) const {
    return llvm::lower_bound(layers, layer) - layers.begin();
  }

  bool isScalarStep(size_t position) const {
    const Tensor &output = graph.outputOf(graph.layers[layers[position]]);
    return output.rows == 1 && output.width == 1 && output.height > 1;
  }
  void chooseResidents(int64_t budget);
  bool mayFollow(size_t position) const;
  bool tryStages(size_t start, const StageShape &shape);
  void tryStagesFrom(size_t start);
  Stage buildStage(const Cut &cut, size_t end, Plan &plan) const;
  bool fitsWhenPaced(const Cut &cut, size_t end, Plan &plan) const;
  void settle(size_t end, Plan &plan);

  const Profile &profile;
  const Graph &graph;
  int32_t core;
  llvm::ArrayRef<int32_t> layers;
  std::vector<bool> &resident;
  int64_t size, capacity;
  /// The bytes of resident tensors that are live just before each layer.
  std::vector<int64_t> residentAt;
  /// For each point, the best way to it, and those that have yet to be compared.
  std::vector<Cut> cuts;
  std::vector<std::vector<Cut>> rivals;
};

/// Short-lived tensors come first, as they save the most traffic for the room that they take.
void CorePlanner::chooseResidents(int64_t budget) {
  struct Life {
    size_t length, birth;
  };
  std::vector<Life> lives;
  for (size_t position = 0; position < layers.size(); ++position) {
    int32_t reader = profile.lastReader[graph.layers[layers[position]].output];
    if (owns(position) && reader >= 0)
      lives.push_back({positionOf(reader) - position, position});
  }
  llvm::stable_sort(lives, [](Life a, Life b) { return a.length < b.length; });
  for (Life life : lives) {
    int32_t tensor = graph.layers[layers[life.birth]].output;
    int64_t bytes = graph.bytes(graph.tensors[tensor]);
    auto live = llvm::MutableArrayRef(residentAt).slice(life.birth + 1, life.length);
    if (*llvm::max_element(live) + bytes > budget)
      continue;
    resident[tensor] = true;
    for (int64_t &total : live)
      total += bytes;
  }
}

/// Whether the layer at `position` may share a stage with the one before it.
bool CorePlanner::mayFollow(size_t position) const {
  int32_t previous = layers[position - 1], next = layers[position];
  return !profile.layers[previous].crossesCores && !profile.layers[next].crossesCores &&
         graph.layers[previous].phase == graph.layers[next].phase;
}

/// Returns whether any stage of this shape fits.
bool CorePlanner::tryStages(size_t start, const StageShape &shape) {
  StageModel model(profile, resident, residentAt[start], shape);
  size_t limit = start + (shape.streamInput ? 1 : tuning::mostLayersInStage);
  bool fits = false;
  for (size_t end = start + 1; end <= std::min(limit, layers.size()); ++end) {
    // A softmax takes many steps on one value for each query, which do not count.
    if (!shape.streamInput && !isScalarStep(start) && isScalarStep(end - 1))
      limit = std::min(limit + 1, start + tuning::mostLayersAndScalarSteps);
    if ((end > start + 1 && !mayFollow(end - 1)) || !model.append(layers[end - 1]))
      break;
    for (bool holdWeights : {false, true}) {
      StageEstimate estimate = model.estimate(holdWeights);
      if (estimate.bytes > capacity)
        continue;
      fits = true;
      rivals[end].push_back(
          {cuts[start].cycles + estimate.cycles, start, shape, holdWeights, estimate});
    }
    if (model.committedBytes() > capacity)
      break;
  }
  return fits;
}

void CorePlanner::tryStagesFrom(size_t start) {
  if (!owns(start)) {
    rivals[start + 1].push_back({cuts[start].cycles, start});
    return;
  }
  int32_t lines = profile.layers[layers[start]].lines;
  int32_t headLines = profile.layers[layers[start]].headLines,
          heads = headLines ? lines / headLines : lines;
  auto next = [](int32_t count) { return std::max(count + 1, count * 7 / 5); };
  // Whole heads in a stripe, and then whole stripes in a head.
  for (int32_t stripes = 1; stripes <= lines;
       stripes = stripes < heads || !headLines
                     ? std::min(next(stripes), headLines ? heads : INT32_MAX)
                     : heads * next(stripes / heads))
    tryStages(start, {stripes, size / tuning::piecesInScratchpad});
  // A line at a time makes many instructions, which only very long lines are worth.
  if (graph.lineBytes(graph.outputOf(graph.layers[layers[start]])) >
      size / tuning::longLinesInScratchpad)
    tryStages(start, {lines, size / tuning::piecesInScratchpad});
  int64_t piece =
      std::min(size / tuning::piecesInScratchpad * 4, (capacity - residentAt[start]) / 6);
  while (piece > 0 && !tryStages(start, {1, piece, /*streamInput=*/true}))
    piece = piece * 3 / 4;
}

Stage CorePlanner::buildStage(const Cut &cut, size_t end, Plan &plan) const {
  Stage stage;
  stage.reserve = cut.estimate.reserve;
  for (int32_t layer : layers.slice(cut.start, end - cut.start))
    stage.members.push_back({layer});
  paceStage(profile, cut.shape.stripes, stage);
  for (Stage::Member &member : stage.members) {
    const Layer &layer = graph.layers[member.layer];
    const Tensor &output = graph.outputOf(layer), &domain = domainOf(graph, layer);
    int32_t stripe = tallestStripe(member);
    member.tiling = tilingIn(profile, member.layer, cut.shape, stripe);
    bool oneTile = member.tiling.pixels() == domain.pixels();
    bool reuses =
        member.tiling.tilesIn(domain) > std::max<int64_t>(std::ssize(matricesOf(layer)), 1);
    member.tiling.holdParameters =
        reuses && (cut.holdWeights || alwaysHolds(profile, member.layer, cut.shape));
    Storage &storage = plan.tensors[layer.output] = {};
    bool readLater = profile.lastReader[layer.output] > layers[end - 1];
    storage.resident = readLater && resident[layer.output];
    storage.inDram = output.external || (readLater && !storage.resident);
    storage.planar = oneTile;
    // One more stripe lets the producer write while its readers read.
    if (int32_t inFlight = linesInFlight(profile, stage, member))
      storage.lines = std::min(inFlight + stripe, output.lines());
    if (storage.resident)
      storage.lines = output.lines();
  }
  return stage;
}

/// The model only estimates the rings, which the pace of the stage's layers settles.
bool CorePlanner::fitsWhenPaced(const Cut &cut, size_t end, Plan &plan) const {
  if (cut.shape.stripes == 1)
    return true;
  Stage stage = buildStage(cut, end, plan);
  int64_t bytes = residentAt[cut.start] + cut.estimate.bytes - cut.estimate.tensorBytes;
  for (const Stage::Member &member : stage.members) {
    int32_t output = graph.layers[member.layer].output, ring = ringToShare(profile, stage, member);
    int32_t shared = ring < 0 ? 0 : plan.tensors[ring].lines;
    int32_t &lines = plan.tensors[output].lines;
    lines = lines == 0 ? 0 : std::max(lines, shared);
    bytes += std::max(lines - shared, 0) * graph.lineBytes(graph.tensors[output]);
  }
  return bytes <= capacity + share(tuning::ringErrorShare);
}

void CorePlanner::settle(size_t end, Plan &plan) {
  std::vector<Cut> ways = std::move(rivals[end]);
  while (!ways.empty()) {
    auto best = std::ranges::min_element(ways, {}, &Cut::cycles);
    if (fitsWhenPaced(*best, end, plan))
      return void(cuts[end] = *best);
    ways.erase(best);
  }
}

bool CorePlanner::plan(Plan &plan) {
  cuts.front().cycles = 0;
  for (size_t start = 0; start < layers.size(); ++start) {
    if (std::isfinite(cuts[start].cycles))
      tryStagesFrom(start);
    settle(start + 1, plan);
  }
  if (!std::isfinite(cuts.back().cycles))
    return false;
  for (size_t end = layers.size(); end > 0; end = cuts[end].start)
    if (owns(end - 1))
      plan.stages.push_back(buildStage(cuts[end], end, plan));
  return true;
}

/// A conv whose input trickles in, from the vector unit or a link, starts on the rows that it has.
/// Only the output rows that fit the accumulators together can do so.
void startEagerly(const Profile &profile, const Plan &plan, Stage::Member &member) {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[member.layer];
  const LayerProfile &work = profile.layers[member.layer];
  if (!std::holds_alternative<Conv>(layer.work) || !plan.tensors[layer.output].planar)
    return;
  bool trickles = llvm::any_of(work.reads, [&](Read read) {
    const Storage &input = plan.tensors[read.tensor];
    int32_t producer = graph.tensors[read.tensor].producer;
    return input.planar && input.lines > 0 &&
           (profile.layers[producer].crossesCores ||
            profile.layers[producer].vector > work.matrix * tuning::tricklingShare);
  });
  if (trickles)
    member.tiling.eagerRows =
        static_cast<int32_t>(2 * accumulatorSlot(graph, layer) / member.tiling.pixels());
}

void shareRing(const Profile &profile, Plan &plan, const Stage &stage,
               const Stage::Member &member) {
  int32_t tensor = ringToShare(profile, stage, member),
          output = profile.graph.layers[member.layer].output;
  Storage &storage = plan.tensors[output];
  if (tensor < 0 || storage.lines == 0 || plan.tensors[tensor].planar != storage.planar)
    return;
  storage.replaces = tensor;
  int32_t lines = std::max(storage.lines, plan.tensors[tensor].lines);
  for (int32_t sharer = output; sharer >= 0; sharer = plan.tensors[sharer].replaces)
    plan.tensors[sharer].lines = lines;
}

/// An element-wise layer overwrites an operand of its own size that nothing else still reads.
void workInPlace(const Profile &profile, Plan &plan, const Stage &stage,
                 const Stage::Member &member) {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[member.layer];
  Storage &storage = plan.tensors[layer.output];
  for (Read read : profile.layers[member.layer].reads) {
    const Storage &source = plan.tensors[read.tensor];
    // In a striped stage, an earlier reader may come back to lines that this layer has passed.
    auto comesBack = [&](const Stage::Member &other) {
      return &other != &member && member.progress.size() > 1 &&
             llvm::any_of(profile.layers[other.layer].reads,
                          [&](Read r) { return r.tensor == read.tensor; });
    };
    if (mayOverwrite(profile, member.layer, read) &&
        source.lines == graph.tensors[read.tensor].lines() &&
        storage.lines == graph.outputOf(layer).lines() && source.planar == storage.planar &&
        (source.resident || source.stage == storage.stage) &&
        llvm::none_of(stage.members, comesBack))
      storage.replaces = read.tensor;
  }
  if (storage.replaces < 0 && member.progress.size() > 1)
    shareRing(profile, plan, stage, member);
}

} // namespace

std::optional<Plan> planGraph(const Profile &profile, const Budget &budget) {
  const Graph &graph = profile.graph;
  Plan plan;
  plan.tensors.resize(graph.tensors.size(), {.inDram = true});
  std::vector<bool> resident(graph.tensors.size());
  // A move reads other cores' tensors, so all residents are chosen before any stage.
  std::vector<CorePlanner> planners;
  for (int32_t core = 0; core < std::ssize(profile.cores); ++core)
    planners.emplace_back(profile, core, budget, resident);
  for (CorePlanner &planner : planners)
    if (!planner.plan(plan))
      return std::nullopt;
  llvm::sort(plan.stages, [](const Stage &a, const Stage &b) {
    return a.members.back().layer < b.members.back().layer;
  });
  for (auto [index, stage] : llvm::enumerate(plan.stages))
    for (Stage::Member &member : stage.members) {
      plan.tensors[graph.layers[member.layer].output].stage = static_cast<int32_t>(index);
      startEagerly(profile, plan, member);
      workInPlace(profile, plan, stage, member);
    }
  return plan;
}

int64_t leastScratchpad(const Profile &profile, int32_t layer) {
  std::vector<bool> resident(profile.graph.tensors.size());
  StageModel model(profile, resident, 0, {1, 1, /*streamInput=*/true});
  model.append(layer);
  return model.estimate(/*holdWeights=*/false).bytes;
}

} // namespace accel::schedule
