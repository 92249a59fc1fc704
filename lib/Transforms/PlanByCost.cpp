// Searches for a cheap plan: a few sweeps of local changes, from each of a few starts.
//
// Reads connect nodes into components, and grouped convs connect those into regions. Across any
// other conv only the number of rows matters, so the regions are searched one at a time.
#include "Candidates.h"
#include "Ledger.h"
#include "Planners.h"
#include "accel/Target/Tuning.h"

#include "llvm/ADT/IntEqClasses.h"

using namespace mlir;

namespace accel::layout {
namespace {

/// The search within one region.
class Search {
public:
  Search(Ledger &ledger, ArrayRef<NodeId> region, int64_t lanes);

  void run(ArrayRef<Plan> plans, ArrayRef<ArrayRef<NodeId>> components);

private:
  const Candidates &candidatesOf(NodeId node) const { return candidates[indices.at(node)]; }
  bool isFree(NodeId node) const { return indices.contains(node) && !graph.nodes[node].pinned; }
  bool mayFollow(NodeId node) const;

  double costAround(NodeId node);
  bool tryEach(NodeId node, Choices choices, llvm::function_ref<void()> followUp);
  void adaptTargets(NodeId node, int depth);
  void adaptSources(NodeId node, int depth);
  bool improveNode(NodeId node);
  bool improveConv(const Conv &conv);
  void wakeNeighbours(NodeId node);
  void descend();
  void tryStarts(ArrayRef<NodeId> nodes, llvm::function_ref<void()> followUp);

  Ledger &ledger;
  const Plan &plan;
  const ChannelGraph &graph;
  ArrayRef<NodeId> region;
  int64_t lanes;
  /// Each node's place in the region, and so in the lists that follow.
  DenseMap<NodeId, size_t> indices;
  std::vector<Candidates> candidates;
  std::vector<Hints> colors;
  SmallVector<Choices> starts;
  /// The nodes around which something has changed since they were last improved.
  DenseSet<NodeId> awake;
  int triesLeft = 0;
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

/// A node with very many neighbours does not follow each of them, or the time would grow with their
/// square.
bool Search::mayFollow(NodeId id) const {
  if (!isFree(id))
    return false;
  const Node &node = graph.nodes[id];
  return node.readsIn.size() + node.readsOut.size() + node.convs.size() <= tuning::mostNeighbours;
}

double Search::costAround(NodeId id) {
  const Node &node = graph.nodes[id];
  double cost = ledger.costOfWork(id);
  for (ReadId read : llvm::concat<const ReadId>(node.readsIn, node.readsOut))
    cost += ledger.costOfRead(read);
  return cost;
}

/// Keeps the choice that is cheapest after `followUp`, if it beats what the node has. A choice that
/// would not gain even with free reads is not followed up.
bool Search::tryEach(NodeId node, Choices choices, llvm::function_ref<void()> followUp) {
  llvm::erase(choices, plan[node]);
  bool improved = false;
  for (Layout &choice : choices)
    improved |= ledger.attempt([&] {
      --triesLeft;
      double budget = costAround(node);
      ledger.place(node, std::move(choice));
      if (ledger.costOfWork(node) >= budget)
        return false;
      followUp();
      return true;
    });
  return improved;
}

/// Lets the nodes that read `node` take its channels in the lanes that they now have.
void Search::adaptTargets(NodeId node, int depth) {
  for (ReadId id : graph.nodes[node].readsOut) {
    const Read &read = graph.reads[id];
    NodeId target = read.target;
    bool endsHere = graph.nodes[target].kind == Node::Kind::ConvInput;
    if (target == node || !mayFollow(target) || (!endsHere && (depth == 1 || triesLeft <= 0)) ||
        ledger.costOfRead(id) == 0)
      continue;
    Choices choices;
    candidatesOf(target).addHinted(plan.hintsFromSources(read, lanes), choices);
    tryEach(target, std::move(choices), [&] { adaptTargets(target, depth - 1); });
  }
}

/// Lets the nodes that `node` reads give their channels in the lanes that it now has.
void Search::adaptSources(NodeId node, int depth) {
  for (ReadId id : graph.nodes[node].readsIn)
    for (NodeId source : graph.reads[id].sources) {
      if (source == node || !mayFollow(source) || triesLeft <= 0 || ledger.costOfRead(id) == 0)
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
  for (ReadId read : ArrayRef(node.readsIn).take_front(tuning::hintsForANode))
    mine.addHinted(plan.hintsFromSources(graph.reads[read], lanes), choices);
  if (!node.readsOut.empty())
    mine.addHinted(plan.hintsFromTargets(id, node.readsOut, lanes), choices);
  return tryEach(id, std::move(choices), [&] {
    triesLeft = tuning::followUpTries;
    adaptTargets(id, tuning::followUpDepth);
  });
}

/// Padding one side of a grouped conv seldom pays unless the other is padded too.
bool Search::improveConv(const Conv &conv) {
  NodeId input = conv.input.node, output = conv.output.node;
  bool improved = false;
  for (int64_t count : bundleSizes(conv, lanes))
    improved |= ledger.attempt([&] {
      triesLeft = tuning::followUpTries;
      if (mayFollow(output)) {
        ledger.place(output, candidatesOf(output).padded(conv.output.groups, count));
        adaptTargets(output, tuning::followUpDepth);
      }
      ledger.place(input, candidatesOf(input).padded(conv.input.groups, count));
      triesLeft = tuning::followUpTries;
      adaptSources(input, tuning::followUpDepth);
      return true;
    });
  return improved;
}

/// Calls for another look at the nodes that share a read or a conv with this one.
void Search::wakeNeighbours(NodeId id) {
  const Node &node = graph.nodes[id];
  for (ReadId read : node.readsIn)
    awake.insert_range(graph.reads[read].sources);
  for (ReadId read : node.readsOut)
    awake.insert(graph.reads[read].target);
  for (ConvId conv : node.convs)
    awake.insert_range(std::array{graph.convs[conv].input.node, graph.convs[conv].output.node});
}

void Search::descend() {
  awake.insert_range(region);
  for (int sweep = 0; sweep < tuning::layoutSweeps; ++sweep)
    for (NodeId id : region) {
      if (!isFree(id) || !awake.erase(id))
        continue;
      bool improved = improveNode(id);
      for (ConvId index : graph.nodes[id].convs)
        if (const Conv &conv = graph.convs[index];
            conv.isGrouped() && conv.input.node == id && mayFollow(id))
          improved |= improveConv(conv);
      if (improved)
        wakeNeighbours(id);
    }
}

/// Gives `nodes` the start that is cheapest after `followUp`, if it beats what they have.
void Search::tryStarts(ArrayRef<NodeId> nodes, llvm::function_ref<void()> followUp) {
  for (const Choices &start : starts)
    ledger.attempt([&] {
      for (NodeId node : nodes)
        ledger.place(node, start[indices.at(node)]);
      followUp();
      return true;
    });
}

void Search::run(ArrayRef<Plan> plans, ArrayRef<ArrayRef<NodeId>> components) {
  auto addStart = [&](auto layoutOf) {
    Choices start = llvm::map_to_vector<0>(region, layoutOf);
    if (!llvm::is_contained(starts, start))
      starts.push_back(std::move(start));
  };
  for (const Plan &start : plans)
    addStart([&](NodeId node) { return start[node]; });
  addStart(
      [&](NodeId node) { return candidatesOf(node).gatherForConvs(colors[indices.at(node)]); });

  int64_t channels = 0;
  for (NodeId node : region)
    channels += graph.nodes[node].channels();
  if (channels <= tuning::smallRegion)
    return tryStarts(region, [&] { descend(); });

  // A large region descends once, from the best start for the whole and then for each component.
  auto restart = [&](ArrayRef<NodeId> nodes) {
    tryStarts(nodes, [&] {
      for (NodeId node : nodes)
        adaptTargets(node, 1);
    });
  };
  restart(region);
  if (components.size() > 1)
    llvm::for_each(components, restart);
  descend();
}

/// The sets of nodes that reads connect, and grouped convs too if `acrossConvs`.
static Groups findConnected(const ChannelGraph &graph, bool acrossConvs) {
  llvm::IntEqClasses classes(graph.nodes.size());
  auto onMachine = [&](NodeId node) {
    return node != fromHost && graph.nodes[node].kind != Node::Kind::HostInput;
  };
  for (const Read &read : graph.reads)
    for (NodeId source : read.sources)
      if (onMachine(source) && onMachine(read.target))
        classes.join(source, read.target);
  for (const Conv &conv : graph.convs)
    if (acrossConvs && conv.isGrouped())
      classes.join(conv.input.node, conv.output.node);
  classes.compress();
  Groups sets(classes.getNumClasses());
  for (NodeId node = 0; node < std::ssize(graph.nodes); ++node)
    if (onMachine(node))
      sets[classes[node]].push_back(node);
  llvm::erase_if(sets, [](ArrayRef<NodeId> set) { return set.empty(); });
  return sets;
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
    Layout &layout = plan.layouts[read.target];
    int64_t size = plan[read.sources.front()].size();
    if (size == layout.size() || rowsFor(size, lanes) != rowsFor(layout.size(), lanes))
      continue;
    std::vector<int32_t> entries = layout.getEntries();
    entries.resize(size, ChannelMap::filler);
    Layout old = std::exchange(layout, Layout(node.channels(), std::move(entries)));
    if (!holdsLiveChannels(node, layout) || !plan.needsNoMap(read))
      layout = std::move(old);
  }
}

Plan planByCost(const ChannelGraph &graph, const Pricing &pricing) {
  int64_t lanes = pricing.target.lanes;
  Ledger ledger(graph, pricing);
  std::array starts = {Plan(graph), planAlignedGroups(graph, lanes),
                       planPackedGroups(graph, lanes)};
  Groups components = findConnected(graph, /*acrossConvs=*/false);
  DenseMap<NodeId, ArrayRef<NodeId>> componentFrom;
  for (ArrayRef<NodeId> component : components)
    componentFrom[component.front()] = component;
  for (ArrayRef<NodeId> region : findConnected(graph, /*acrossConvs=*/true)) {
    if (llvm::all_of(region, [&](NodeId id) { return isSettled(ledger.getPlan(), pricing, id); }))
      continue;
    SmallVector<ArrayRef<NodeId>> parts;
    for (NodeId node : region)
      if (componentFrom.contains(node))
        parts.push_back(componentFrom[node]);
    Search(ledger, region, lanes).run(starts, parts);
  }
  Plan plan = ledger.getPlan();
  matchSizes(plan, lanes);
  for (ConvId conv = 0; conv < std::ssize(graph.convs); ++conv)
    if (!graph.convs[conv].pinned)
      plan.regroup(conv, lanes, lanes);
  return plan;
}

} // namespace accel::layout
