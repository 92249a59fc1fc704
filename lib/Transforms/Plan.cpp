#include "Plan.h"

using namespace mlir;

namespace accel::layout {

Plan::Plan(const ChannelGraph &graph) : graph(&graph) {
  for (const Node &node : graph.nodes)
    layouts.push_back(Layout::identity(node.channels()));
  for (const Conv &conv : graph.convs)
    groups.push_back(GroupedConvOp(conv.op).getGroups());
}

ChannelMap Plan::mapOf(const Read &read) const {
  SmallVector<int64_t> sizes, starts;
  int64_t total = 0;
  for (auto [input, source] : llvm::zip_equal(read.inputs, read.sources)) {
    sizes.push_back(source == fromHost ? channelsOf(input) : layouts[source].size());
    starts.push_back(std::exchange(total, total + sizes.back()));
  }
  std::vector<int32_t> entries = layouts[read.target].getEntries();
  for (int32_t &entry : entries) {
    if (entry == ChannelMap::filler)
      continue;
    auto [operand, position] = read.channels[entry];
    if (operand >= 0 && read.sources[operand] != fromHost)
      position = layouts[read.sources[operand]].positionOf(position);
    entry = operand < 0 || position < 0 ? ChannelMap::filler
                                        : static_cast<int32_t>(starts[operand] + position);
  }
  return {sizes, std::move(entries)};
}

ConvLanes Plan::lanesOf(const Conv &conv) const {
  auto place = [&](ArrayRef<int32_t> trained, NodeId node) {
    std::vector<int32_t> entries = layouts[node].getEntries();
    for (int32_t &entry : entries)
      if (entry != ChannelMap::filler)
        entry = trained[entry];
    return entries;
  };
  const ConvLanes &lanes = conv.lanes;
  return {lanes.groups, lanes.groupOutputs, lanes.groupInputs,
          place(lanes.outputs, conv.output.node), place(lanes.inputs, conv.input.node)};
}

bool Plan::needsNoMap(const Read &read) const { return rotationOf(mapOf(read)) == 0; }

Hints Plan::hintsFromSources(const Read &read, int64_t lanes) const {
  SmallVector<int64_t> firstRows = {0};
  for (NodeId source : read.sources)
    firstRows.push_back(firstRows.back() +
                        (source == fromHost ? 0 : rowsFor(layouts[source].size(), lanes)));
  Hints hints(read.channels.size());
  for (auto [hint, channel] : llvm::zip_equal(hints, read.channels)) {
    if (channel.operand < 0 || read.sources[channel.operand] == fromHost)
      continue;
    int32_t position = layouts[read.sources[channel.operand]].positionOf(channel.index);
    if (position >= 0)
      hint = {static_cast<int32_t>(position % lanes),
              static_cast<int32_t>(firstRows[channel.operand] + position / lanes)};
  }
  return hints;
}

Hints Plan::hintsFromTargets(NodeId source, ArrayRef<ReadId> reads, int64_t lanes) const {
  Hints hints(graph->nodes[source].channels());
  int64_t firstRow = 0;
  for (ReadId id : reads) {
    const Read &read = graph->reads[id];
    const Layout &target = layouts[read.target];
    if (graph->nodes[read.target].kind == Node::Kind::HostInput)
      continue;
    for (auto [index, channel] : llvm::enumerate(read.channels)) {
      if (channel.operand < 0 || read.sources[channel.operand] != source ||
          hints[channel.index].lane >= 0)
        continue;
      int32_t position = target.positionOf(static_cast<int64_t>(index));
      hints[channel.index] = {static_cast<int32_t>(position % lanes),
                              static_cast<int32_t>(firstRow + position / lanes)};
    }
    firstRow += rowsFor(target.size(), lanes);
  }
  return hints;
}

void Plan::regroup(ConvId conv, int64_t inputAlignment, int64_t outputAlignment) {
  ConvLanes lanes = lanesOf(graph->convs[conv]);
  auto mostBlocks = [&](int64_t input, int64_t output) {
    int64_t blocks = lanes.groups;
    while (blocks > 0 &&
           (std::ssize(lanes.inputs) % (blocks * input) != 0 ||
            std::ssize(lanes.outputs) % (blocks * output) != 0 || !lanes.isBlockDiagonal(blocks)))
      --blocks;
    return blocks;
  };
  int64_t aligned = mostBlocks(inputAlignment, outputAlignment);
  groups[conv] = aligned > 0 ? aligned : mostBlocks(1, 1);
}

bool holdsLiveChannels(const Node &node, const Layout &layout) {
  return llvm::all_of(node.live.set_bits(),
                      [&](unsigned channel) { return layout.positionOf(channel) >= 0; });
}

Layout preferIdentity(const Node &node, Layout layout) {
  auto staysPut = [&](unsigned channel) {
    return std::cmp_equal(layout.positionOf(channel), channel);
  };
  // Dropping the channels at the end may save rows, so it is no longer the identity.
  if (layout.isIdentity() || layout.size() != node.channels() ||
      !llvm::all_of(node.live.set_bits(), staysPut))
    return layout;
  return Layout::identity(node.channels());
}

std::optional<int64_t> rotationOf(const ChannelMap &map) {
  int64_t size = map.size();
  if (map.getNumOperands() != 1 || map.getOperandSize(0) != size)
    return std::nullopt;
  int64_t amount = -1;
  for (auto [lane, entry] : llvm::enumerate(map.getEntries())) {
    if (entry == ChannelMap::filler)
      continue;
    int64_t step = static_cast<int64_t>(lane) - entry;
    step += step < 0 ? size : 0;
    if (amount >= 0 && step != amount)
      return std::nullopt;
    amount = step;
  }
  return std::max<int64_t>(amount, 0);
}

bool movesWholeRows(const ChannelMap &map, int64_t lanes) {
  return llvm::all_of(llvm::seq(rowsFor(map.size(), lanes)), [&](int64_t row) {
    return map.getRow(row, lanes).kind <= ChannelMap::RowKind::Address;
  });
}

bool reorders(const ChannelMap &map) {
  llvm::SmallDenseMap<int32_t, int32_t> latest;
  std::optional<int32_t> operand;
  for (const ChannelMap::Run &run : map.getRuns()) {
    if (!run.first)
      continue;
    auto [seen, isNew] = latest.try_emplace(run.first->operand, run.first->index);
    if (!isNew && (operand != run.first->operand || run.first->index < seen->second))
      return true;
    seen->second = run.first->index;
    operand = run.first->operand;
  }
  return false;
}

std::vector<int32_t> landingsOf(const ChannelMap &map, int32_t operand) {
  std::vector<int32_t> landings(map.getOperandSize(operand), ChannelMap::filler);
  for (int32_t lane = 0; lane < map.size(); ++lane)
    if (auto source = map.sourceOf(lane); source && source->operand == operand)
      landings[source->index] = lane;
  return landings;
}

} // namespace accel::layout
