// Plans aligned and packed groups: each grouped conv asks for blocks, and its neighbours adapt.
#include "Planners.h"

using namespace mlir;

namespace accel::layout {
namespace {

/// What one side of a conv asks of its node.
struct Demand {
  Groups blocks;
  int64_t alignment = 1;
  /// The layout that it would choose, unless it is content with any that keeps its blocks.
  std::optional<Layout> wish;
  bool needsFiller = false;

  bool accepts(const Layout &layout) const { return keepsBlocks(layout, blocks, alignment); }
};

/// The groups in each block of a conv's input and output; 0 leaves that side alone.
using BlockSizes = llvm::function_ref<std::pair<int64_t, int64_t>(const Conv &)>;

class GroupPlanner {
public:
  GroupPlanner(const ChannelGraph &graph, int64_t alignment, BlockSizes blockSizes);
  Plan plan() &&;

private:
  Demand demandOf(const Conv &conv, const Conv::Side &side, int64_t groupsInBlock) const;
  void placeTensors(NodeId id);
  void placeConvInput(NodeId id);
  std::optional<Layout> followSources(const Read &read) const;

  const ChannelGraph &graph;
  int64_t alignment;
  Plan result;
  /// By conv.
  std::vector<Demand> inputs, outputs;
};

} // namespace

GroupPlanner::GroupPlanner(const ChannelGraph &graph, int64_t alignment, BlockSizes blockSizes)
    : graph(graph), alignment(alignment), result(graph) {
  for (const Conv &conv : graph.convs) {
    auto [input, output] = blockSizes(conv);
    inputs.push_back(demandOf(conv, conv.input, input));
    outputs.push_back(demandOf(conv, conv.output, output));
  }
}

Demand GroupPlanner::demandOf(const Conv &conv, const Conv::Side &side,
                              int64_t groupsInBlock) const {
  if (!conv.isGrouped())
    return {side.groups};
  if (groupsInBlock == 0 || conv.pinned) {
    // It stays as aligned as it is.
    Groups blocks =
        bundle(side.groups, rowsFor(conv.lanes.groups, GroupedConvOp(conv.op).getGroups()));
    bool isAligned = keepsBlocks(result[side.node], blocks, alignment);
    return {std::move(blocks), isAligned ? alignment : 1};
  }
  Groups blocks = bundle(side.groups, groupsInBlock);
  int64_t widest = 1;
  for (const std::vector<int32_t> &block : blocks)
    widest = std::max(widest, std::ssize(block));
  Layout wish = padGroups(graph.nodes[side.node].channels(), blocks, alignment, widest);
  return {std::move(blocks), alignment, std::move(wish), widest % alignment != 0};
}

/// A reader's wish goes first if the producers can serve it, because it then needs no map.
void GroupPlanner::placeTensors(NodeId id) {
  const Node &node = graph.nodes[id];
  SmallVector<const Demand *> demands;
  for (bool needsFiller : {true, false})
    for (ReadId read : node.readsOut) {
      const Node &target = graph.nodes[graph.reads[read].target];
      if (graph.reads[read].isDirect && target.kind == Node::Kind::ConvInput &&
          inputs[target.convs.front()].needsFiller == needsFiller)
        demands.push_back(&inputs[target.convs.front()]);
    }
  size_t readers = demands.size();
  for (ConvId conv : node.convs)
    demands.push_back(&outputs[conv]);

  for (auto [index, demand] : llvm::enumerate(demands)) {
    if (!demand->wish || !holdsLiveChannels(node, *demand->wish))
      continue;
    const Layout &wish = *demand->wish;
    if (index >= readers ||
        llvm::all_of(node.convs, [&](ConvId conv) { return outputs[conv].accepts(wish); })) {
      result.layouts[id] = preferIdentity(node, wish);
      return;
    }
  }
}

/// The layout that takes the sources' filler along, if the read is of whole rows.
std::optional<Layout> GroupPlanner::followSources(const Read &read) const {
  if (llvm::all_of(read.sources,
                   [&](NodeId id) { return id == fromHost || result[id].isIdentity(); }))
    return std::nullopt;
  if (read.isDirect)
    return result[read.sources.front()];
  if (!movesWholeRows(read.getOriginalMap(), alignment))
    return std::nullopt;
  return keepPieces(result.hintsFromSources(read, alignment),
                    graph.nodes[read.target].liveChannels(), alignment);
}

void GroupPlanner::placeConvInput(NodeId id) {
  const Node &node = graph.nodes[id];
  auto accepts = [&](const Layout &layout) {
    return llvm::all_of(node.convs, [&](ConvId conv) { return inputs[conv].accepts(layout); });
  };
  const Read &read = graph.reads[node.readsIn.front()];
  std::optional<Layout> layout = followSources(read);
  if (!layout || !accepts(*layout))
    layout = inputs[node.convs.front()].wish;
  if (layout)
    result.layouts[id] = preferIdentity(node, std::move(*layout));
}

Plan GroupPlanner::plan() && {
  for (Node::Kind kind : {Node::Kind::Tensors, Node::Kind::ConvInput})
    for (NodeId id = 0; id < std::ssize(graph.nodes); ++id)
      if (graph.nodes[id].kind == kind && !graph.nodes[id].pinned)
        kind == Node::Kind::Tensors ? placeTensors(id) : placeConvInput(id);
  for (ConvId id = 0; id < std::ssize(graph.convs); ++id) {
    const Conv &conv = graph.convs[id];
    if (inputs[id].wish || outputs[id].wish || !result[conv.input.node].isIdentity() ||
        !result[conv.output.node].isIdentity())
      result.regroup(id, inputs[id].alignment, outputs[id].alignment);
  }
  return std::move(result);
}

Plan planAlignedGroups(const ChannelGraph &graph, int64_t alignment, bool inputs, bool outputs) {
  auto blockSizes = [&](const Conv &) { return std::pair<int64_t, int64_t>(inputs, outputs); };
  return GroupPlanner(graph, alignment, blockSizes).plan();
}

Plan planPackedGroups(const ChannelGraph &graph, int64_t lanes) {
  auto blockSizes = [&](const Conv &conv) {
    int64_t count = conv.groupsPerTile(lanes) > 1 ? conv.groupsPerTile(lanes) : 0;
    return std::pair(count, count);
  };
  return GroupPlanner(graph, lanes, blockSizes).plan();
}

} // namespace accel::layout
