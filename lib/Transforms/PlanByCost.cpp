// Searches for a cheap plan: a few sweeps of local changes, from each of a few starts.
#include "Candidates.h"
#include "Ledger.h"
#include "Planners.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;

namespace accel::layout {
namespace {

/// How many reads away a change to a node is followed up.
constexpr int reach = 2;
/// How many of a node's reads lead on to other tensors, or give it hints.
constexpr size_t mostBranches = 4;
constexpr int mostSweeps = 3;

/// The search within one region.
class Search {
public:
  Search(Ledger &ledger, ArrayRef<NodeId> region, int64_t lanes);

  void run(ArrayRef<Plan> starts);

private:
  const Candidates &candidatesOf(NodeId node) const { return candidates[indices.at(node)]; }
  bool isFree(NodeId node) const { return indices.contains(node) && !graph.nodes[node].pinned; }

  bool tryEach(NodeId node, Choices choices, llvm::function_ref<void()> followUp);
  void adaptTargets(NodeId node, int depth);
  void adaptSources(NodeId node, int depth);
  bool improveNode(NodeId node);
  bool improveConv(const Conv &conv);
  void descend();

  Ledger &ledger;
  const Plan &plan;
  const ChannelGraph &graph;
  ArrayRef<NodeId> region;
  int64_t lanes;
  /// Each node's place in the region, and so in the lists that follow.
  DenseMap<NodeId, size_t> indices;
  std::vector<Candidates> candidates;
  std::vector<Hints> colors;
};

} // namespace

Search::Search(Ledger &ledger, ArrayRef<NodeId> region, int64_t lanes)
    : ledger(ledger), plan(ledger.getPlan()), graph(*plan.graph), region(region), lanes(lanes),
      colors(colorLanes(graph, region, lanes)) {
  for (NodeId node : region) {
    indices[node] = candidates.size();
    candidates.emplace_back(graph, node, lanes);
  }
}

/// Keeps the choice that is cheapest after `followUp`, if it beats what the node has.
bool Search::tryEach(NodeId node, Choices choices, llvm::function_ref<void()> followUp) {
  llvm::erase(choices, plan[node]);
  bool improved = false;
  for (Placement &choice : choices)
    improved |= ledger.attempt([&] {
      ledger.place(node, std::move(choice));
      followUp();
    });
  return improved;
}

/// Lets the nodes that read `node` take its channels in the lanes that they now have.
void Search::adaptTargets(NodeId node, int depth) {
  for (auto [index, id] : llvm::enumerate(graph.nodes[node].readsOut)) {
    const Read &read = graph.reads[id];
    NodeId target = read.target;
    bool endsHere = graph.nodes[target].kind == Node::Kind::ConvInput;
    if (target == node || !isFree(target) || (!endsHere && (depth == 1 || index >= mostBranches)) ||
        ledger.costOfRead(id) == 0)
      continue;
    Choices choices;
    candidatesOf(target).addHinted(plan.hintsFromSources(read, lanes), choices);
    tryEach(target, std::move(choices), [&] { adaptTargets(target, depth - 1); });
  }
}

/// Lets the nodes that `node` reads give their channels in the lanes that it now has.
void Search::adaptSources(NodeId node, int depth) {
  for (ReadId id : ArrayRef(graph.nodes[node].readsIn).take_front(mostBranches))
    for (NodeId source : ArrayRef(graph.reads[id].sources).take_front(mostBranches)) {
      if (source == node || !isFree(source) || ledger.costOfRead(id) == 0)
        continue;
      Choices choices;
      candidatesOf(source).addHinted(plan.hintsFromTargets(source, id, lanes), choices);
      tryEach(source, std::move(choices), [&] {
        adaptTargets(source, 1);
        if (depth > 1)
          adaptSources(source, depth - 1);
      });
    }
}

bool Search::improveNode(NodeId id) {
  const Node &node = graph.nodes[id];
  const Candidates &mine = candidatesOf(id);
  Choices choices = mine.inOrder();
  mine.addHinted(colors[indices.at(id)], choices);
  for (ReadId read : ArrayRef(node.readsIn).take_front(mostBranches))
    mine.addHinted(plan.hintsFromSources(graph.reads[read], lanes), choices);
  if (!node.readsOut.empty())
    mine.addHinted(plan.hintsFromTargets(id, node.readsOut, lanes), choices);
  return tryEach(id, std::move(choices), [&] { adaptTargets(id, reach); });
}

/// Padding one side of a grouped conv seldom pays unless the other is padded too.
bool Search::improveConv(const Conv &conv) {
  NodeId input = conv.input.node, output = conv.output.node;
  bool improved = false;
  for (int64_t count : bundleSizes(conv, lanes))
    improved |= ledger.attempt([&] {
      ledger.place(output, candidatesOf(output).padded(conv.output.groups, count));
      adaptTargets(output, reach);
      ledger.place(input, candidatesOf(input).padded(conv.input.groups, count));
      adaptSources(input, reach);
    });
  return improved;
}

void Search::descend() {
  bool improved = true;
  for (int sweep = 0; improved && sweep < mostSweeps; ++sweep) {
    improved = false;
    for (NodeId id : llvm::make_filter_range(region, [&](NodeId id) { return isFree(id); })) {
      improved |= improveNode(id);
      for (ConvId index : graph.nodes[id].convs)
        if (const Conv &conv = graph.convs[index];
            conv.isGrouped() && conv.input.node == id && isFree(conv.output.node))
          improved |= improveConv(conv);
    }
  }
}

void Search::run(ArrayRef<Plan> starts) {
  SmallVector<Choices> distinct;
  auto addStart = [&](auto placementOf) {
    Choices start = llvm::map_to_vector<0>(region, placementOf);
    if (!llvm::is_contained(distinct, start))
      distinct.push_back(std::move(start));
  };
  for (const Plan &start : starts)
    addStart([&](NodeId node) { return start[node]; });
  addStart(
      [&](NodeId node) { return candidatesOf(node).gatherForConvs(colors[indices.at(node)]); });
  for (Choices &start : distinct)
    ledger.attempt([&] {
      for (auto [node, placement] : llvm::zip_equal(region, start))
        ledger.place(node, std::move(placement));
      descend();
    });
}

/// The sets of nodes that reads and grouped convs connect. Across any other conv only the number of
/// rows matters, so one region's best layout hardly depends on another's.
static Groups findRegions(const ChannelGraph &graph) {
  llvm::IntEqClasses classes(graph.nodes.size());
  auto onMachine = [&](NodeId node) {
    return node != fromHost && graph.nodes[node].kind != Node::Kind::HostInput;
  };
  for (const Read &read : graph.reads)
    for (NodeId source : read.sources)
      if (onMachine(source) && onMachine(read.target))
        classes.join(source, read.target);
  for (const Conv &conv : graph.convs)
    if (conv.isGrouped())
      classes.join(conv.input.node, conv.output.node);
  classes.compress();
  Groups regions(classes.getNumClasses());
  for (NodeId node = 0; node < std::ssize(graph.nodes); ++node)
    if (onMachine(node))
      regions[classes[node]].push_back(node);
  return regions;
}

/// Whether the node wastes no row, tile or step in the layout that it has.
static bool isSettled(const Plan &plan, const Pricing &pricing, NodeId id) {
  const ChannelGraph &graph = *plan.graph;
  const Node &node = graph.nodes[id];
  int64_t lanes = pricing.target.lanes;
  auto hasWholeTiles = [&](ConvId index) {
    const Conv &conv = graph.convs[index];
    return !conv.isGrouped() ||
           keepsBlocks(plan[id], bundle(conv.sideAt(id).groups, conv.groupsPerTile(lanes)), lanes);
  };
  auto movesNothing = [&](ReadId read) {
    ReadWork work = pricing.workOf(plan, graph.reads[read]);
    return work.shiftTiles == 0 && work.vectorSteps == 0;
  };
  return rowsFor(node.channels(), lanes) == rowsFor(node.live.count(), lanes) &&
         llvm::all_of(node.convs, hasWholeTiles) && llvm::all_of(node.readsIn, movesNothing);
}

/// Where a read's map would only add or drop filler at the end, the target takes its source's size.
static void matchSizes(Plan &plan, int64_t lanes) {
  for (const Read &read : plan.graph->reads) {
    const Node &node = plan.graph->nodes[read.target];
    if (node.pinned || node.readsIn.size() != 1 || read.sources.size() != 1 ||
        read.sources.front() == fromHost)
      continue;
    Placement &placement = plan.placements[read.target];
    int64_t size = plan[read.sources.front()].size();
    if (size == placement.size() || rowsFor(size, lanes) != rowsFor(placement.size(), lanes))
      continue;
    std::vector<int32_t> entries = placement.getEntries();
    entries.resize(size, ChannelMap::filler);
    Placement old = std::exchange(placement, Placement(node.channels(), std::move(entries)));
    if (!holdsLiveChannels(node, placement) || !plan.needsNoMap(read))
      placement = std::move(old);
  }
}

Plan planByCost(const ChannelGraph &graph, const Pricing &pricing) {
  int64_t lanes = pricing.target.lanes;
  Ledger ledger(graph, pricing);
  std::array starts = {Plan(graph), planAlignedGroups(graph, lanes),
                       planPackedGroups(graph, lanes)};
  for (ArrayRef<NodeId> region : findRegions(graph))
    if (!llvm::all_of(region, [&](NodeId id) { return isSettled(ledger.getPlan(), pricing, id); }))
      Search(ledger, region, lanes).run(starts);
  Plan plan = ledger.getPlan();
  matchSizes(plan, lanes);
  for (ConvId conv = 0; conv < std::ssize(graph.convs); ++conv)
    if (!graph.convs[conv].pinned)
      plan.regroup(conv, lanes, lanes);
  return plan;
}

} // namespace accel::layout
