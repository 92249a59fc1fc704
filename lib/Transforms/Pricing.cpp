#include "Pricing.h"

#include "accel/ISA/Timing.h"

using namespace mlir;

namespace accel {

/// The part of the vector unit's time that the matrix unit's is taken not to hide.
static constexpr double exposedVectorTime = 0.4;

double TargetCostModel::convCost(int64_t tiles, int64_t pixels, ElementType type) const {
  return isa::matrixCycles(target, tiles, pixels, type);
}

double TargetCostModel::shiftCost(int64_t tiles, int64_t pixels, ElementType type) const {
  return isa::matrixCycles(target, tiles, pixels, type);
}

double TargetCostModel::vectorCost(int64_t steps, ElementType type) const {
  return exposedVectorTime * isa::vectorCycles(target, steps, type);
}

double TargetCostModel::memoryCost(int64_t bytes) const { return isa::dramCycles(target, bytes); }

namespace layout {

StagedMap stageHostChannels(const Read &read, const ChannelMap &map, int64_t lanes) {
  SmallVector<int64_t> sizes;
  for (int64_t operand = 0; operand < map.getNumOperands(); ++operand)
    sizes.push_back(map.getOperandSize(operand));
  int64_t firstStaged = llvm::sum_of(sizes), lastRow = -1;
  std::vector<int32_t> staged, rest = map.getEntries();
  for (int64_t position = 0; position < map.size(); ++position) {
    std::optional<ChannelMap::Source> source = map.sourceOf(position);
    if (!source || read.sources[source->operand] != fromHost)
      continue;
    if (std::exchange(lastRow, position / lanes) != position / lanes)
      staged.resize(staged.size() + lanes, ChannelMap::filler);
    int64_t slot = std::ssize(staged) - lanes + position % lanes;
    staged[slot] = std::exchange(rest[position], static_cast<int32_t>(firstStaged + slot));
  }
  ChannelMap host(sizes, std::move(staged));
  sizes.push_back(host.size());
  return {std::move(host), ChannelMap(sizes, std::move(rest))};
}

static void addRows(const ChannelMap &map, int64_t lanes, bool useSelects, ReadWork &work) {
  std::optional<ChannelMap::Source> next;
  for (int64_t index = 0; index < rowsFor(map.size(), lanes); ++index) {
    auto [kind, sources] = map.getRow(index, lanes);
    if (kind == ChannelMap::RowKind::Address) {
      work.runs += next != sources.front();
      next = {sources.front().operand, sources.front().index + 1};
      continue;
    }
    work.runs += std::ssize(sources);
    if (kind == ChannelMap::RowKind::Select && useSelects)
      work.vectorSteps += std::ssize(sources) - 1;
    else
      work.shiftTiles += std::ssize(sources);
  }
}

int64_t countShiftTiles(const ChannelMap &map, int64_t lanes) {
  ReadWork work;
  addRows(map, lanes, /*useSelects=*/false, work);
  return work.shiftTiles;
}

/// The rows of the machine's values that the host has to fetch.
static int64_t countStoredRows(const Plan &plan, const Read &read, int64_t lanes) {
  llvm::BitVector rows;
  for (Hint hint : plan.hintsFromSources(read, lanes)) {
    if (hint.piece < 0)
      continue;
    rows.resize(std::max<size_t>(rows.size(), hint.piece + 1));
    rows.set(hint.piece);
  }
  return rows.count();
}

/// Whether the source has a concat, slice or shuffle of feature maps here that splits rows.
static bool isUnalignedInSource(const Read &read, int64_t lanes) {
  return read.map && !movesWholeRows(read.getOriginalMap(), lanes) &&
         read.type != ElementType::I64 && !llvm::isa<ArrangeWeightsOp>(read.firstUser);
}

ReadWork Pricing::workOf(const Plan &plan, const Read &read) const {
  Node::Kind kind = plan.graph->nodes[read.target].kind;
  int64_t rows = rowsFor(plan[read.target].size(), target.lanes);
  size_t provided = llvm::count(read.sources, fromHost);
  if (!asPublished || !isUnalignedInSource(read, target.lanes)) {
    if (kind == Node::Kind::HostInput)
      return {.dramRows = countStoredRows(plan, read, target.lanes), .onHost = true};
    if (provided == read.sources.size())
      return {.dramRows = rows, .onHost = true};
  }

  ReadWork work;
  ChannelMap map = plan.mapOf(read);
  std::optional<int64_t> rotation = rotationOf(map);
  if (rotation == 0)
    return work;
  if (rotation && target.shiftCircuit && !movesWholeRows(map, target.lanes))
    return {.vectorSteps = kind == Node::Kind::ConvInput ? 0 : rows, .rotation = rotation};
  if (provided > 0 && !asPublished) {
    StagedMap staged = stageHostChannels(read, map, target.lanes);
    work.dramRows = staged.host.size() / target.lanes;
    work.stagesHostChannels = work.dramRows > 0;
    map = std::move(staged.machine);
  }
  addRows(map, target.lanes, /*useSelects=*/!asPublished, work);
  return work;
}

static double tieBreak(const LayoutCostModel &model, int64_t count) {
  return static_cast<double>(count) * model.convCost(1, 1, ElementType::I8) / 64;
}

double Pricing::costOf(const Plan &plan, const Read &read) const {
  ReadWork work = workOf(plan, read);
  double cost = tieBreak(model, work.runs);
  if (work.shiftTiles > 0)
    cost += model.shiftCost(work.shiftTiles, read.pixels, read.type);
  if (work.vectorSteps > 0)
    cost += model.vectorCost(work.vectorSteps * read.pixels, read.type);
  if (work.dramRows > 0)
    cost += model.memoryCost(work.dramRows * target.lanes * read.pixels * byteSize(read.type));
  return cost;
}

double Pricing::costOf(const Plan &plan, const Conv &conv) const {
  if (!conv.isGrouped()) {
    int64_t tiles = rowsFor(plan[conv.input.node].size(), target.lanes) *
                    rowsFor(plan[conv.output.node].size(), target.lanes);
    return model.convCost(tiles * conv.taps, conv.pixels, conv.type);
  }
  int64_t tiles = 0, rectangles = 0;
  std::vector<std::vector<int32_t>> live = plan.lanesOf(conv).liveTiles(target.lanes);
  for (auto [index, rows] : llvm::enumerate(live)) {
    tiles += std::ssize(rows);
    if (index == 0 || rows != live[index - 1])
      for (size_t i = 0; i < rows.size(); ++i)
        rectangles += i == 0 || rows[i] != rows[i - 1] + 1;
  }
  return model.convCost(tiles * conv.taps, conv.pixels, conv.type) + tieBreak(model, rectangles);
}

double Pricing::costOf(const Plan &plan, NodeId id) const {
  const Node &node = plan.graph->nodes[id];
  int64_t steps = node.stepsPerRow * rowsFor(plan[id].size(), target.lanes);
  return (steps > 0 ? model.vectorCost(steps, node.type) : 0) +
         tieBreak(model, !plan[id].isIdentity());
}

} // namespace layout
} // namespace accel
