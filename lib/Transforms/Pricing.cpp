#include "Pricing.h"

#include "llvm/ADT/DenseSet.h"

using namespace mlir;

namespace accel::layout {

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

static void addRows(const ChannelMap &map, int64_t lanes, ReadWork &work) {
  std::optional<ChannelMap::Source> next;
  for (int64_t index = 0; index < rowsFor(map.size(), lanes); ++index) {
    auto [kind, sources] = map.getRow(index, lanes);
    if (kind == ChannelMap::RowKind::Address) {
      work.runs += next != sources.front();
      next = {sources.front().operand, sources.front().index + 1};
      continue;
    }
    work.runs += std::ssize(sources);
    if (kind == ChannelMap::RowKind::Select && work.usesSelects)
      work.vectorSteps += std::ssize(sources) - 1;
    else
      work.shiftTiles += std::ssize(sources);
  }
}

int64_t countShiftTiles(const ChannelMap &map, int64_t lanes) {
  ReadWork work;
  addRows(map, lanes, work);
  return work.shiftTiles;
}

/// The rows that `map` draws on, of the inputs that the host provides or of the others.
static int64_t countSourceRows(const Read &read, const ChannelMap &map, int64_t lanes,
                               bool provided) {
  llvm::SmallDenseSet<std::pair<int32_t, int32_t>, 16> rows;
  for (int64_t row = 0; row < rowsFor(map.size(), lanes); ++row)
    for (ChannelMap::Row drawn = map.getRow(row, lanes); auto [operand, index] : drawn.sources)
      if ((read.sources[operand] == fromHost) == provided)
        rows.insert({operand, index});
  return rows.size();
}

/// Whether the matrix unit can move values of `type` between lanes.
static bool canShift(ElementType type) { return byteSize(type) <= byteSize(ElementType::I32); }

static double tieBreak(const LayoutCostModel &model, int64_t count) {
  return static_cast<double>(count) * model.convCost(1, 1, ElementType::I8) / 64;
}

static double costOfWork(const Pricing &pricing, const Read &read, const ReadWork &work) {
  const LayoutCostModel &model = pricing.model;
  double cost = tieBreak(model, work.runs);
  // Lowering refuses a shift that the machine cannot do, so nearly any layout is better.
  constexpr double prohibitive = 1e6;
  if (work.shiftTiles > 0)
    cost += model.shiftCost(work.shiftTiles, read.pixels, read.type) *
            (canShift(read.type) ? 1 : prohibitive);
  if (work.vectorSteps > 0)
    cost += model.vectorCost(work.vectorSteps * read.pixels, read.type);
  if (work.dramRows > 0)
    cost +=
        model.memoryCost(work.dramRows * pricing.target.lanes * read.pixels * byteSize(read.type));
  return cost;
}

/// The work of a map that the machine runs.
static ReadWork workOnMachine(const Pricing &pricing, const Read &read, Node::Kind user,
                              const ChannelMap &map, bool useSelects) {
  int64_t lanes = pricing.target.lanes;
  std::optional<int64_t> rotation = rotationOf(map);
  if (rotation == 0)
    return {};
  if (rotation && pricing.target.shiftCircuit && !movesWholeRows(map, lanes))
    return {.vectorSteps = user == Node::Kind::ConvInput ? 0 : rowsFor(map.size(), lanes),
            .rotation = rotation};
  ReadWork work{.usesSelects = useSelects};
  if (!useSelects || !llvm::is_contained(read.sources, fromHost)) {
    addRows(map, lanes, work);
    return work;
  }
  StagedMap staged = stageHostChannels(read, map, lanes);
  if (repeatsEntries(staged.host.getEntries()) && canShift(read.type))
    return workOnMachine(pricing, read, user, map, /*useSelects=*/false);
  work.dramRows = staged.host.size() / lanes;
  work.stagesHostChannels = work.dramRows > 0;
  addRows(staged.machine, lanes, work);
  return work;
}

ReadWork Pricing::workOf(const Plan &plan, const Read &read) const {
  Node::Kind user = plan.graph->nodes[read.target].kind;
  ChannelMap map = plan.mapOf(read);
  bool toHost = user == Node::Kind::HostInput;
  if (!toHost && !llvm::all_of(read.sources, [](NodeId id) { return id == fromHost; }))
    return workOnMachine(*this, read, user, map, /*useSelects=*/!asPublished);

  int64_t lanes = target.lanes, rows = rowsFor(map.size(), lanes);
  ReadWork onHost{.dramRows = toHost ? countSourceRows(read, map, lanes, false) : rows,
                  .onHost = true};
  if (!canShift(read.type) || llvm::isa<ArrangeWeightsOp>(read.firstUser))
    return onHost;
  // Only shift matrices keep a map at the boundary from the host. Where DRAM is slow they can pay,
  // by making fewer rows cross it. And the host repeats no value.
  ReadWork shifted = workOnMachine(*this, read, user, map, /*useSelects=*/false);
  shifted.dramRows = countSourceRows(read, map, lanes, true) + (toHost ? rows : 0);
  if (repeatsEntries(map.getEntries()))
    return shifted;
  if (asPublished)
    return read.map && !movesWholeRows(read.getOriginalMap(), lanes) ? shifted : onHost;
  return shifted.shiftTiles > 0 &&
                 costOfWork(*this, read, shifted) < costOfWork(*this, read, onHost)
             ? shifted
             : onHost;
}

double Pricing::costOf(const Plan &plan, const Read &read) const {
  return costOfWork(*this, read, workOf(plan, read));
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

} // namespace accel::layout
