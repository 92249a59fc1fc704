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
  Weights weights = Weights::Streamed;
  StageEstimate estimate;
};

/// Plans one core by dynamic programming over the cuts between its layers.
class CorePlanner {
public:
  CorePlanner(const Profile &profile, int32_t core, const Budget &budget,
              llvm::ArrayRef<int64_t> limits, std::vector<bool> &resident)
      : profile(profile), graph(profile.graph), core(core), layers(profile.cores[core]),
        limits(limits), resident(resident), size(graph.target().deviceOf(core).scratchpadBytes),
        capacity(share(budget.total)), sharesDepthwise(budget.sharesDepthwise),
        style(&tuning::styles[budget.style]), residentAt(layers.size() + 1),
        cuts(layers.size() + 1), rivals(cuts.size()) {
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
  int64_t roomAt(size_t position) const { return std::min(capacity, limits[layers[position]]); }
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
  void tryLoopOrders(size_t start);
  void tryStagesFrom(size_t start);
  void balanceTail(const Stage &stage, Stage::Member &member) const;
  Stage buildStage(const Cut &cut, size_t end, Plan &plan) const;
  bool fitsWhenPaced(const Cut &cut, size_t end, Plan &plan) const;
  void settle(size_t end, Plan &plan);

  const Profile &profile;
  const Graph &graph;
  int32_t core;
  llvm::ArrayRef<int32_t> layers;
  llvm::ArrayRef<int64_t> limits;
  std::vector<bool> &resident;
  int64_t size, capacity;
  bool sharesDepthwise;
  const tuning::Style *style;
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
  size_t limit = start + (shape.isForOneLayer() ? 1
                          : shape.withoutRings  ? tuning::mostLayersWithoutRings
                                                : tuning::mostLayersInStage);
  bool fits = false;
  int64_t room = capacity;
  for (size_t end = start + 1; end <= std::min(limit, layers.size()); ++end) {
    // A softmax takes many steps on one value for each query, which do not count.
    if (!shape.isForOneLayer() && !isScalarStep(start) && isScalarStep(end - 1))
      limit = std::min(limit + 1, start + tuning::mostLayersAndScalarSteps);
    if ((end > start + 1 && !mayFollow(end - 1)) || !model.append(layers[end - 1]))
      break;
    room = std::min(room, roomAt(end - 1));
    for (Weights weights : allWeights) {
      if (!model.offers(weights))
        continue;
      StageEstimate estimate = model.estimate(weights);
      if (estimate.bytes > room)
        continue;
      fits = true;
      rivals[end].push_back(
          {cuts[start].cycles + estimate.cycles, start, shape, weights, estimate});
    }
    if (model.committedBytes() > room)
      break;
  }
  return fits;
}

/// For a conv whose weights and input are both too large to hold: every size of tile, with as many
/// weights held as then fit, for some output rows at a time.
void CorePlanner::tryLoopOrders(size_t start) {
  int32_t index = layers[start];
  const Layer &layer = graph.layers[index];
  const Tensor &output = graph.outputOf(layer);
  int64_t weights = profile.layers[index].parameterBytes, room = roomAt(start) - residentAt[start];
  if (!std::holds_alternative<Conv>(layer.work) || !matricesOf(layer).empty() ||
      output.pixels() == 1 ||
      weights + 8 * graph.lineBytes(graph.shapeOf(layer.inputs.front())) < room / 2)
    return;
  int64_t slot = accumulatorSlot(graph, layer);
  auto tryShape = [&](StageShape shape) {
    StageModel model(profile, resident, residentAt[start], shape);
    model.append(index);
    StageEstimate streamed = model.estimate(Weights::Streamed);
    tryStages(start, shape);
    // Weights that are all held need no pieces to pass through.
    int64_t rowBytes = llvm::divideCeilSigned(weights, output.rows);
    int64_t spare = roomAt(start) - streamed.bytes;
    int64_t rows =
        (spare + (shape.fillsAccumulators ? 1 : 2) * std::min(weights, shape.pieceBytes)) /
        rowBytes;
    if (StageShape passes = shape; rows > 0 && rows < output.rows) {
      passes.passRows = evenPart(output.rows, rows);
      tryStages(start, passes);
    }
    shape.mostHeld = spare;
    for (int32_t passRows : {0, 1})
      if (shape.passRows = passRows; spare > 0 && spare < (passRows ? rowBytes : weights))
        tryStages(start, shape);
  };
  for (int64_t pixels = std::min(2 * slot, output.pixels());
       pixels >= std::min<int64_t>(slot, tuning::leastTilePixels);
       pixels = std::min(pixels / 2, slot))
    for (int64_t pieces : tuning::piecesOfALoneConv)
      for (bool streamInput : {false, true})
        for (bool fills : {false, true})
          if (fills ? pixels > slot || streamInput : pixels <= slot)
            tryShape(
                {1, room / pieces, streamInput, false, style, static_cast<int32_t>(pixels), fills});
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
    tryStages(start, {stripes, size / style->pieces, false, sharesDepthwise, style});
  // A line at a time makes many instructions, which only very long lines are worth.
  if (graph.lineBytes(graph.outputOf(graph.layers[layers[start]])) >
      size / tuning::longLinesInScratchpad)
    for (bool withoutRings : {false, true})
      tryStages(start, {.stripes = lines,
                        .pieceBytes = size / style->pieces,
                        .sharesDepthwise = sharesDepthwise,
                        .style = style,
                        .withoutRings = withoutRings});
  int64_t piece =
      std::min(size / tuning::piecesInScratchpad * 4, (roomAt(start) - residentAt[start]) / 6);
  while (piece > 0 && !tryStages(start, {1, piece, /*streamInput=*/true}))
    piece = piece * 3 / 4;
  tryLoopOrders(start);
}

/// Ahead of a barrier, the matrix unit runs out of work while a depthwise conv has lines to go.
/// Then it takes a full share of those, and that much less of the earlier ones.
void CorePlanner::balanceTail(const Stage &stage, Stage::Member &member) const {
  size_t step = 0;
  for (const Stage::Member &other : stage.members)
    if (const LayerProfile &work = profile.layers[other.layer];
        work.matrix > 0 && other.layer < member.layer)
      step =
          std::max<size_t>(step, llvm::find(other.progress, work.lines) - other.progress.begin());
  Tiling &tiling = member.tiling;
  tiling.tailLine = step == 0 ? 0 : member.progress[step - 1];
  double tail = 1 - 1.0 * tiling.tailLine / member.progress.back();
  double full = 1 / (1 + graph.target().vectorStepsPerCycle / graph.target().matrixRowsPerCycle);
  tiling.matrixShare =
      tail == 1 ? 0 : std::max((tiling.matrixShare - tail * full) / (1 - tail), 0.0);
}

Stage CorePlanner::buildStage(const Cut &cut, size_t end, Plan &plan) const {
  Stage stage;
  stage.reserve = cut.estimate.reserve;
  stage.bytes = cut.estimate.bytes;
  StageModel model(profile, resident, residentAt[cut.start], cut.shape);
  for (int32_t layer : layers.slice(cut.start, end - cut.start)) {
    stage.members.push_back({layer});
    model.append(layer);
  }
  paceStage(profile, cut.shape.stripes, stage);
  for (auto [member, share] : llvm::zip_equal(stage.members, model.matrixShares())) {
    const Layer &layer = graph.layers[member.layer];
    const Tensor &output = graph.outputOf(layer), &domain = domainOf(graph, layer);
    int32_t stripe = tallestStripe(member);
    member.tiling = tilingIn(profile, member.layer, cut.shape, stripe);
    bool oneTile = member.tiling.pixels() == domain.pixels();
    chooseWhatToHold(profile, member.layer, cut.shape, cut.weights, member.tiling);
    if (share > 0 && sharableDepthwise(graph, layer)) {
      member.tiling.matrixShare = share;
      // The tiles of its usual share, and of one more row.
      int64_t rowTiles = layer.window.taps() * graph.target().lanes *
                         graph.rowBytes(graph.shapeOf(layer.inputs.front()));
      member.tiling.heldBytes = oneTile ? 0
                                        : 2 * profile.layers[member.layer].parameterBytes +
                                              rowTiles * std::llround(share * output.rows + 0.5);
    }
    if (cut.shape.sharesDepthwise && cut.shape.stripes > 1 &&
        profile.layers[member.layer].endsInBarrier && sharableDepthwise(graph, layer))
      balanceTail(stage, member);
    Storage &storage = plan.tensors[layer.output] = {};
    bool readLater = profile.lastReader[layer.output] > layers[end - 1];
    storage.resident = readLater && resident[layer.output];
    storage.inDram = output.external || (readLater && !storage.resident);
    storage.planar = oneTile;
    if (cut.shape.withoutRings) {
      storage.inDram = true;
      continue;
    }
    // One more stripe lets the producer write while its readers read.
    if (int32_t inFlight = linesInFlight(profile, stage, member))
      storage.lines = std::min(inFlight + stripe * cut.shape.style->spareStripes, output.lines());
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

} // namespace

std::optional<Plan> planGraph(const Profile &profile, const Budget &budget,
                              llvm::ArrayRef<int64_t> limits) {
  const Graph &graph = profile.graph;
  Plan plan;
  plan.tensors.resize(graph.tensors.size(), {.inDram = true});
  std::vector<bool> resident(graph.tensors.size());
  // A move reads other cores' tensors, so all residents are chosen before any stage.
  std::vector<CorePlanner> planners;
  for (int32_t core = 0; core < std::ssize(profile.cores); ++core)
    planners.emplace_back(profile, core, budget, limits, resident);
  for (CorePlanner &planner : planners)
    if (!planner.plan(plan))
      return std::nullopt;
  finishPlan(profile, plan);
  return plan;
}

int64_t leastScratchpad(const Profile &profile, int32_t layer) {
  std::vector<bool> resident(profile.graph.tensors.size());
  StageModel model(profile, resident, 0, {1, 1, /*streamInput=*/true});
  model.append(layer);
  return model.estimate(Weights::Streamed).bytes;
}

} // namespace accel::schedule
