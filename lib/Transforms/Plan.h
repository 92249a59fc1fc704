// A plan places the channels of every node. Any plan gives the same results; only the cost differs.
#ifndef ACCEL_TRANSFORMS_PLAN_H
#define ACCEL_TRANSFORMS_PLAN_H

#include "ChannelGraph.h"

namespace accel::layout {

struct Plan {
  /// The layout that the IR has.
  explicit Plan(const ChannelGraph &graph);

  const Layout &operator[](NodeId node) const { return layouts[node]; }

  /// The map from the read's inputs to its target, once both are placed.
  ChannelMap mapOf(const Read &read) const;
  ConvLanes lanesOf(const Conv &conv) const;
  /// Whether the read's target is one of its inputs, as it stands, and so needs no map.
  bool needsNoMap(const Read &read) const;

  /// For the read's target, the lanes and rows in which its channels arrive.
  Hints hintsFromSources(const Read &read, int64_t lanes) const;
  /// For `source`, the lanes and rows in which the targets of `reads` hold its channels.
  Hints hintsFromTargets(NodeId source, llvm::ArrayRef<ReadId> reads, int64_t lanes) const;

  /// Sets the conv's `groups` to the most blocks on the diagonal of its weights, of widths that
  /// are multiples of these where that can be.
  void regroup(ConvId conv, int64_t inputAlignment, int64_t outputAlignment);

  const ChannelGraph *graph;
  /// By node. Each holds all of the node's live channels.
  std::vector<Layout> layouts;
  /// By conv, the `groups` of its op.
  std::vector<int64_t> groups;
};

bool holdsLiveChannels(const Node &node, const Layout &layout);

/// `layout`, or the identity if that only adds channels that are not live.
Layout preferIdentity(const Node &node, Layout layout);

/// The amount by which `map` rotates its one operand, whatever its filler lanes then hold.
std::optional<int64_t> rotationOf(const ChannelMap &map);

/// Whether each row of `map` is filler or a row of an operand.
bool movesWholeRows(const ChannelMap &map, int64_t lanes);
/// Whether `map` moves channels past each other.
bool reorders(const ChannelMap &map);
/// For each channel of `operand`, the last lane of `map` that holds it, or filler.
std::vector<int32_t> landingsOf(const ChannelMap &map, int32_t operand = 0);

/// Creates the ops that compute `map` for a read. They take after `origin`.
using MapBuilder = llvm::function_ref<mlir::Value(mlir::OpBuilder &, mlir::Operation *origin,
                                                  const Read &, const ChannelMap &map)>;

/// Rewrites the block to the plan, after which the graph is stale. With `buildMap`, every map is
/// built anew. Without it, those that change become an `accel.channel_map`.
void applyPlan(const Plan &plan, MapBuilder buildMap = nullptr);

/// The same, but it erases no op, so the graph's pointers stay good.
void rewire(const Plan &plan, MapBuilder buildMap = nullptr);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_PLAN_H
