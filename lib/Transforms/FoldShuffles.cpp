// Folds shuffles into the convs around them, by reordering whole runs of nodes.
#include "Explain.h"
#include "MapOps.h"
#include "accel/Conversion/Import.h"
#include "accel/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_FOLDSHUFFLES
#include "accel/Transforms/Passes.h.inc"

using namespace layout;

/// For each position of a node, the position that its channel comes from.
using Order = std::vector<int32_t>;

/// Whether `map` does more than join, slice and pad. One that repeats a channel cannot be undone by
/// reordering, and does not count.
static bool isShuffle(const ChannelMap &map) {
  return reorders(map) && !repeatsEntries(map.getEntries());
}

/// The order that sorts the positions that have a key, and leaves those with -1 where they are.
static Order sortByKey(ArrayRef<int32_t> keys) {
  Order order = Layout::identity(std::ssize(keys)).getEntries();
  auto slots = llvm::filter_to_vector(order, [&](int32_t position) { return keys[position] >= 0; });
  auto sorted = slots;
  llvm::sort(sorted, [&](int32_t a, int32_t b) { return keys[a] < keys[b]; });
  for (auto [slot, position] : llvm::zip_equal(slots, sorted))
    order[slot] = position;
  return order;
}

/// Whether the node may take `order`: every channel stays within its group of each conv.
static bool canReorder(const Plan &plan, NodeId id, const Order &order) {
  const Node &node = plan.graph->nodes[id];
  return !node.pinned && llvm::all_of(node.convs, [&](ConvId conv) {
    size_t width = order.size() / plan.groups[conv];
    return llvm::all_of(llvm::enumerate(order),
                        [&](auto entry) { return entry.index() / width == entry.value() / width; });
  });
}

/// Gives `order` to `start`, and to the nodes that share its layout as far as they can take it, if
/// fewer shuffles remain.
static bool tryOrder(Plan &plan, NodeId start, const Order &order) {
  const ChannelGraph &graph = *plan.graph;
  if (start == fromHost || !canReorder(plan, start, order))
    return false;
  SetVector<NodeId> nodes;
  SetVector<ReadId> reads;
  nodes.insert(start);
  for (size_t next = 0; next < nodes.size(); ++next) {
    const Node &node = graph.nodes[nodes[next]];
    for (ReadId id : llvm::concat<const ReadId>(node.readsIn, node.readsOut)) {
      const Read &read = graph.reads[id];
      if (!reads.insert(id) || !plan.needsNoMap(read))
        continue;
      for (NodeId end : {read.sources.front(), read.target})
        if (end != fromHost && canReorder(plan, end, order))
          nodes.insert(end);
    }
  }
  auto countShuffles = [&] {
    return llvm::count_if(reads, [&](ReadId id) { return isShuffle(plan.mapOf(graph.reads[id])); });
  };
  int64_t before = countShuffles();
  std::vector<Layout> old;
  for (NodeId id : nodes) {
    int64_t channels = graph.nodes[id].channels();
    ChannelMap reordered = ChannelMap(channels, plan[id].getEntries()).then(order);
    old.push_back(std::exchange(plan.layouts[id], Layout(channels, reordered.getEntries())));
  }
  if (countShuffles() < before)
    return true;
  for (auto [id, layout] : llvm::zip_equal(nodes, old))
    plan.layouts[id] = std::move(layout);
  return false;
}

static void foldShuffle(Plan &plan, const Read &read) {
  ChannelMap map = plan.mapOf(read);
  if (isShuffle(map) && !tryOrder(plan, read.target, sortByKey(map.getEntries())) &&
      read.sources.size() == 1)
    tryOrder(plan, read.sources.front(), sortByKey(landingsOf(map)));
}

/// Returns whether the block has a shuffle.
static bool explainShuffles(const Plan &plan, const Decisions &decisions) {
  bool hasShuffles = false;
  for (const Read &read : plan.graph->reads) {
    if (!read.map || (!read.isDirect && !isShuffle(read.getOriginalMap())))
      continue;
    hasShuffles = true;
    Location loc = read.map->getLoc();
    std::string subject = ("the " + nameOfMap(read)).str();
    std::string stake = llvm::formatv("; as shift matrices on ref16 it takes {0} cycles",
                                      shiftCyclesOf(read, Target()));
    if (read.isDirect)
      decisions.passed(loc, subject + " cancels out");
    else if (isShuffle(plan.mapOf(read)))
      decisions.missed(loc, subject + " stays, because on each side it meets a conv whose groups " +
                                "it would mix, or a use that needs the present order" + stake);
    else
      decisions.passed(loc, subject + " is folded into the weights " +
                                (plan[read.target].isIdentity() ? "before" : "after") + " it" +
                                stake);
  }
  return hasShuffles;
}

static void nameRotations(Block &block) {
  for (ChannelMapOp op : llvm::make_early_inc_range(block.getOps<ChannelMapOp>())) {
    std::optional<ChannelMap> map = mapsFeatures(op) ? channelMapOf(op) : std::nullopt;
    std::optional<int64_t> amount = map ? map->getRotation() : std::nullopt;
    if (!amount)
      continue;
    OpBuilder builder(op);
    op.replaceAllUsesWith(
        createLike<CyclicShuffleOp>(builder, op, op.getType(), op.getInputs().front(), *amount)
            .getResult());
    op.erase();
  }
}

namespace {

struct FoldShufflesPass : impl::FoldShufflesBase<FoldShufflesPass> {
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), [&](auto function) { return fold(function); })))
      signalPassFailure();
  }

  LogicalResult fold(FunctionOpInterface function) {
    if (failed(importLayers(function)))
      return failure();
    Decisions decisions(function, getArgument());
    bool hasShuffles = false;
    for (Block &block : function.getFunctionBody()) {
      ChannelGraph graph = ChannelGraph::build(block, ComputedWeights::Arrange);
      Plan plan(graph);
      for (const Read &read : graph.reads)
        foldShuffle(plan, read);
      hasShuffles |= decisions && explainShuffles(plan, decisions);
      applyPlan(plan);
      nameRotations(block);
    }
    if (!hasShuffles)
      decisions.missed(function.getLoc(), "the function's body has no shuffle of static shape");
    return success();
  }
};

} // namespace
} // namespace accel
