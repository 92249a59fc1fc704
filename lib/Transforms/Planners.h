// The ways to plan a layout. Each channel pass is one of them, followed by `applyPlan`.
#ifndef ACCEL_TRANSFORMS_PLANNERS_H
#define ACCEL_TRANSFORMS_PLANNERS_H

#include "Plan.h"

namespace accel::layout {

class Decisions;
struct Pricing;

/// Pads each group to a multiple of `alignment`, on the chosen sides of each grouped conv.
Plan planAlignedGroups(const ChannelGraph &graph, int64_t alignment, bool inputs = true,
                       bool outputs = true);

/// Puts groups that fit a row twice or more side by side, in blocks of one tile.
Plan planPackedGroups(const ChannelGraph &graph, int64_t lanes);

/// Searches for the cheapest plan. It costs no more than the source's layout or the two above.
Plan planByCost(const ChannelGraph &graph, const Pricing &pricing);

/// Lanes for the live channels of `nodes`, in that order, such that a channel keeps its lane from
/// node to node, and each node and each group of a conv spreads evenly over the lanes.
std::vector<Hints> colorLanes(const ChannelGraph &graph, llvm::ArrayRef<NodeId> nodes,
                              int64_t lanes);

// Rewrites that change a block's ops before its layout is planned:

/// Turns each ungrouped conv on a graph input into `accel.unroll_patches` and a 1x1 conv, where
/// that is cheaper.
void unrollPatches(mlir::Block &block, const Pricing &pricing, const Decisions &decisions);

/// Gives the readers of a tensor of the host's, if there are several, one copy on the machine.
void uploadOnce(mlir::Block &block);

/// Moves each rescale, clamp, table and activation ahead of a map that only it reads, so that it
/// fuses with the ops that give the map's operands.
void hoistEpilogues(mlir::Block &block);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_PLANNERS_H
