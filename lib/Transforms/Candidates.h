// The layouts that are worth trying for a node.
#ifndef ACCEL_TRANSFORMS_CANDIDATES_H
#define ACCEL_TRANSFORMS_CANDIDATES_H

#include "Plan.h"

namespace accel::layout {

/// Layouts without repeats.
using Choices = llvm::SmallVector<Layout, 0>;

class Candidates {
public:
  Candidates(const ChannelGraph &graph, NodeId id, int64_t lanes);

  /// Channels in their order: as they are, without filler, and padded for the convs nearby.
  const Choices &inOrder() const { return ordered; }
  /// Adds layouts that keep each channel in its hinted lane: piece by piece, in the fewest rows,
  /// and by the groups of the convs nearby.
  void addHinted(const Hints &hints, Choices &choices) const;
  /// The one of them that suits the node's own convs.
  Layout gatherForConvs(const Hints &hints) const;
  /// `groups` in bundles of `count`, each padded to whole rows.
  Layout padded(const Groups &groups, int64_t count) const;

private:
  /// `groups` without dead channels, and with one more for the live channels that it lacks.
  Groups complete(Groups groups) const;
  void addGrouping(const Conv &conv, const Groups &groups);
  void add(Layout layout, Choices &choices) const;

  const Node *node;
  int64_t lanes;
  /// The live channels, as one group.
  Groups whole;
  /// The groups of the node's own convs, then of those that read it, bundled into tiles.
  llvm::SmallVector<Groups, 1> groupings;
  bool hasOwnGrouping = false;
  Choices ordered;
};

/// The numbers of a conv's groups that are worth putting side by side before filler ends the row.
llvm::SmallVector<int64_t> bundleSizes(const Conv &conv, int64_t lanes);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_CANDIDATES_H
