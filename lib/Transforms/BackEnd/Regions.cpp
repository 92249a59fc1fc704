#include "Regions.h"

#include "Workload.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/ConvForms.h"
#include "accel/Dialect/Accel/Fusion.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace mlir;

namespace accel::backend {

using namespace layout;

namespace {

enum class Order : uint8_t {
  Kept,
  OfSources, ///< What comes out of a shuffle stays unshuffled, and the convs after it take it so.
  OfTargets, ///< The convs ahead of a shuffle write their channels shuffled.
};

/// What is padded to a multiple of the alignment.
enum class Padding : uint8_t { Nothing, Tensors, Groups, Runs };

/// Nodes that read one another as they are, and so have one layout.
struct Cluster {
  SmallVector<NodeId> nodes;
  bool isPinned = false;
};

struct Region {
  SmallVector<Cluster *> clusters;
  /// Those that rearrange.
  SmallVector<ReadId> reads;
};

class Arranger {
public:
  Arranger(const ChannelGraph &graph, int64_t alignment, bool assumeFinite);
  std::vector<Choice> listChoices();

private:
  std::vector<int64_t> signatureOf(const Region &region) const;
  void place(const Cluster &cluster, const Layout &layout);
  void reorder(const Region &region, Order order);
  DenseMap<const Cluster *, llvm::BitVector> findRunStarts(const Region &region) const;
  llvm::BitVector findGroupStarts(const Cluster &cluster) const;
  void pad(const Region &region, Padding padding);
  void arrange(const Region &region, Order order, Padding padding, bool byConv,
               Arrangement &arrangement);

  const ChannelGraph &graph;
  int64_t alignment;
  bool assumeFinite;
  Plan plan;
  std::vector<Cluster> clusters;
  std::vector<Cluster *> clusterOf;
  std::vector<Region> regions;
};

} // namespace

Arranger::Arranger(const ChannelGraph &graph, int64_t alignment, bool assumeFinite)
    : graph(graph), alignment(alignment), assumeFinite(assumeFinite), plan(graph) {
  auto isPinned = [&](NodeId id) {
    return id == fromHost || graph.nodes[id].pinned ||
           llvm::any_of(graph.nodes[id].convs, [&](ConvId conv) {
             return !isConstantWithData(weightsOf(graph.convs[conv].op).trained);
           });
  };
  llvm::IntEqClasses alike(graph.nodes.size()), joined(graph.nodes.size());
  for (const Read &read : graph.reads) {
    for (NodeId source : read.sources)
      if (source != fromHost)
        joined.join(source, read.target);
    if (read.isDirect && !isPinned(read.sources.front()) && !isPinned(read.target))
      alike.join(read.sources.front(), read.target);
  }
  alike.compress();
  joined.compress();
  clusters.resize(alike.getNumClasses());
  regions.resize(joined.getNumClasses());
  for (NodeId id = 0; id < std::ssize(graph.nodes); ++id) {
    Cluster *cluster = clusterOf.emplace_back(&clusters[alike[id]]);
    if (cluster->nodes.empty())
      regions[joined[id]].clusters.push_back(cluster);
    cluster->nodes.push_back(id);
    cluster->isPinned |= isPinned(id);
  }
  for (auto [id, read] : llvm::enumerate(graph.reads)) {
    if (!read.isDirect)
      regions[joined[read.target]].reads.push_back(static_cast<ReadId>(id));
    else if (isPinned(
                 read.sources.front())) // Another layout would take a copy where there is none.
      clusterOf[read.target]->isPinned = true;
  }
}

std::vector<int64_t> Arranger::signatureOf(const Region &region) const {
  std::vector<int64_t> signature = {std::ssize(region.reads)};
  for (const Cluster *cluster : region.clusters)
    for (NodeId id : cluster->nodes) {
      const Node &node = graph.nodes[id];
      llvm::append_values(signature, node.channels(), node.stepsPerRow, cluster->isPinned);
      for (ConvId conv : node.convs) {
        const Conv &own = graph.convs[conv];
        llvm::append_values(signature, own.pixels, own.taps, own.lanes.groups,
                            own.lanes.groupInputs, own.lanes.groupOutputs);
      }
    }
  return signature;
}

void Arranger::place(const Cluster &cluster, const Layout &layout) {
  if (!cluster.isPinned)
    for (NodeId id : cluster.nodes)
      plan.layouts[id] = layout;
}

/// The channels of `layout`, in the order of their keys. Those without one come last.
static Layout sortBy(const Layout &layout, ArrayRef<int32_t> keys) {
  auto positions = llvm::to_vector(llvm::seq<int32_t>(static_cast<int32_t>(layout.size())));
  llvm::stable_sort(positions, [&](int32_t a, int32_t b) {
    return static_cast<uint32_t>(keys[a]) < static_cast<uint32_t>(keys[b]);
  });
  int64_t channels = layout.getNumChannels();
  return {channels, ChannelMap(channels, layout.getEntries()).then(positions).getEntries()};
}

void Arranger::reorder(const Region &region, Order order) {
  auto reads = region.reads;
  if (order == Order::OfTargets)
    std::reverse(reads.begin(), reads.end());
  for (ReadId id : reads) {
    const Read &read = graph.reads[id];
    ChannelMap map = plan.mapOf(read);
    if (order == Order::Kept || !reorders(map))
      continue;
    if (order == Order::OfSources)
      place(*clusterOf[read.target], sortBy(plan[read.target], map.getEntries()));
    else if (read.sources.size() == 1 && read.sources.front() != fromHost)
      place(*clusterOf[read.sources.front()], sortBy(plan[read.sources.front()], landingsOf(map)));
  }
}

/// The positions at which a run of some map starts or ends, on either side of it. A run that
/// another map cuts is cut on its other side too.
DenseMap<const Cluster *, llvm::BitVector> Arranger::findRunStarts(const Region &region) const {
  DenseMap<const Cluster *, llvm::BitVector> starts;
  for (const Cluster *cluster : region.clusters)
    starts[cluster].resize(plan[cluster->nodes.front()].size() + 1);
  for (bool changed = true; std::exchange(changed, false);)
    for (ReadId id : region.reads) {
      const Read &read = graph.reads[id];
      llvm::BitVector &target = starts[clusterOf[read.target]];
      int64_t lane = 0;
      for (const ChannelMap::Run &run : plan.mapOf(read).getRuns()) {
        target.set(lane);
        if (NodeId id = run.first ? read.sources[run.first->operand] : fromHost; id != fromHost) {
          llvm::BitVector &source = starts[clusterOf[id]];
          for (int64_t step = 0; step <= run.size; ++step) {
            bool here = target[lane + step], there = source[run.first->index + step];
            bool isCut = here || there || step == 0 || step == run.size;
            changed |= isCut && !(here && there);
            target[lane + step] = source[run.first->index + step] = isCut;
          }
        }
        lane += run.size;
      }
    }
  return starts;
}

llvm::BitVector Arranger::findGroupStarts(const Cluster &cluster) const {
  const Layout &layout = plan[cluster.nodes.front()];
  llvm::BitVector starts(layout.size() + 1);
  for (NodeId id : cluster.nodes)
    for (ConvId conv : graph.nodes[id].convs)
      for (const std::vector<int32_t> &group : graph.convs[conv].sideAt(id).groups)
        if (!group.empty())
          starts.set(*llvm::min_element(llvm::map_to_vector(
              group, [&](int32_t channel) { return layout.positionOf(channel); })));
  return starts;
}

void Arranger::pad(const Region &region, Padding padding) {
  if (padding == Padding::Nothing)
    return;
  DenseMap<const Cluster *, llvm::BitVector> runStarts;
  if (padding == Padding::Runs)
    runStarts = findRunStarts(region);
  for (const Cluster *cluster : region.clusters) {
    const Layout &layout = plan[cluster->nodes.front()];
    llvm::BitVector starts =
        padding == Padding::Groups ? findGroupStarts(*cluster) : runStarts.lookup(cluster);
    starts.resize(layout.size());
    Groups parts;
    for (auto [position, channel] : llvm::enumerate(layout.getEntries())) {
      if (parts.empty() || starts[position])
        parts.emplace_back();
      parts.back().push_back(channel);
    }
    place(*cluster, padGroups(layout.getNumChannels(), parts, alignment));
  }
}

void Arranger::arrange(const Region &region, Order order, Padding padding, bool byConv,
                       Arrangement &arrangement) {
  reorder(region, order);
  pad(region, padding);
  for (ReadId id : region.reads) {
    const Read &read = graph.reads[id];
    bool mayBeConv = read.type == ElementType::I8 || (assumeFinite && isFloat(read.type));
    if (byConv && mayBeConv && reorders(plan.mapOf(read)))
      arrangement.shufflesByConv.push_back(id);
  }
  for (const Cluster *cluster : region.clusters)
    for (NodeId id : cluster->nodes)
      if (!plan[id].isIdentity())
        arrangement.layouts.emplace_back(
            id, std::exchange(plan.layouts[id], Layout::identity(graph.nodes[id].channels())));
}

static std::string summaryOf(Order order, Padding padding, bool byConv, int64_t alignment) {
  SmallVector<std::string> parts;
  if (byConv)
    parts.emplace_back("shuffles become 1x1 convs");
  if (order != Order::Kept)
    parts.push_back(std::string("shuffles go into the weights ") +
                    (order == Order::OfSources ? "after" : "before") + " them");
  constexpr std::array padded = {"", "tensors", "groups", "the pieces of splits and concats"};
  if (padding != Padding::Nothing)
    parts.push_back(llvm::formatv("{0} are padded to multiples of {1}",
                                  padded[static_cast<size_t>(padding)], alignment));
  return llvm::join(parts, ", and ");
}

std::vector<Choice> Arranger::listChoices() {
  llvm::MapVector<std::vector<int64_t>, SmallVector<const Region *>,
                  std::map<std::vector<int64_t>, unsigned>>
      alike;
  for (const Region &region : regions)
    alike[signatureOf(region)].push_back(&region);
  std::vector<Choice> choices;
  for (const auto &members : llvm::make_second_range(alike)) {
    Choice choice{.regions = std::ssize(members)};
    auto add = [&](Order order, Padding padding, bool byConv) {
      Arrangement arrangement{.summary = summaryOf(order, padding, byConv, alignment)};
      for (const Region *region : members)
        arrange(*region, order, padding, byConv, arrangement);
      if (!llvm::is_contained(choice.arrangements, arrangement))
        choice.arrangements.push_back(std::move(arrangement));
    };
    for (Order order : {Order::Kept, Order::OfSources, Order::OfTargets})
      for (Padding padding : {Padding::Nothing, Padding::Tensors, Padding::Groups, Padding::Runs})
        add(order, padding, /*byConv=*/false);
    for (Padding padding : {Padding::Nothing, Padding::Tensors, Padding::Groups})
      add(Order::Kept, padding, /*byConv=*/true);
    if (choice.arrangements.size() == 1)
      continue;
    const Region &first = *members.front();
    choice.firstOp = first.reads.empty() ? nullptr : graph.reads[first.reads.front()].map;
    for (const Cluster *cluster : first.clusters)
      for (NodeId id : cluster->nodes)
        if (!choice.firstOp && !graph.nodes[id].ops.empty())
          choice.firstOp = graph.nodes[id].ops.front();
    choices.push_back(std::move(choice));
  }
  return choices;
}

/// The choices that give a kernel columns of zeros.
static std::vector<Choice> listWiderKernels(const ChannelGraph &graph,
                                            const BackEndProfile &profile, bool assumeFinite) {
  // No charge says what a reshape, or a slice of columns, does to a transpose ahead of it.
  auto isTransposed = [](Value input) {
    return isa_and_present<RelayoutOp>(input.getDefiningOp());
  };
  std::vector<Choice> choices;
  llvm::MapVector<Value, std::vector<ConvId>> readers;
  for (auto [index, conv] : llvm::enumerate(graph.convs)) {
    auto id = static_cast<ConvId>(index);
    if ((!assumeFinite && isFloat(conv.type)) || !isConstantWithData(weightsOf(conv.op).trained))
      continue;
    if (profile.foldsStrides && !isTransposed(conv.op->getOperand(0)) && canFoldStride(conv.op) &&
        2 * conv.lanes.groupInputs <= profile.inputStep)
      choices.push_back(
          {{{}, {.stridesFolded = {id}, .summary = "the columns of each stride become one pixel"}},
           conv.op,
           1});
    else if (countUnreadColumns(conv.op) > 0 && windowOf(conv.op)[1].dilation == 1)
      readers[conv.op->getOperand(0)].push_back(id);
  }
  for (const auto &[input, convs] : readers) {
    std::vector<Arrangement> options(!(profile.slicesMisalign && isTransposed(input)));
    options.push_back(
        {.widened = convs,
         .summary = "the kernel gets a column of zeros, which saves slicing its input"});
    choices.push_back({options, graph.convs[convs.front()].op, 1});
  }
  return choices;
}

std::vector<Choice> listChoices(const ChannelGraph &graph, const BackEndProfile &profile,
                                bool assumeFinite) {
  std::vector<Choice> choices = listWiderKernels(graph, profile, assumeFinite);
  llvm::append_range(choices, Arranger(graph, profile.alignment, assumeFinite).listChoices());
  auto activation = llvm::find_if(*graph.block, [](Operation &op) {
    Operation *map = isEpilogue(&op) ? op.getOperand(0).getDefiningOp() : nullptr;
    return map && mapsFeatures(map);
  });
  if (activation != graph.block->end())
    choices.push_back({{{},
                        {.hoistsActivations = true,
                         .summary = "activations move ahead of the concats that they follow"}},
                       &*activation,
                       1});
  return choices;
}

} // namespace accel::backend
