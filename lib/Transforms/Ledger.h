// A plan with a running cost, on which changes can be tried and taken back.
#ifndef ACCEL_TRANSFORMS_LEDGER_H
#define ACCEL_TRANSFORMS_LEDGER_H

#include "Pricing.h"

namespace accel::layout {

/// A change costs time in proportion to the reads and convs next to it, not to the graph.
class Ledger {
public:
  /// Starts from the layout that the IR has.
  Ledger(const ChannelGraph &graph, const Pricing &pricing);

  const Plan &getPlan() const { return plan; }
  double total();
  double costOfRead(ReadId read);
  /// The cost of the node's own ops and of its convs.
  double costOfWork(NodeId node);

  /// Does nothing to a pinned node.
  void place(NodeId node, Layout layout);
  /// Runs `change`, and takes it back unless it returns true and the plan has become cheaper.
  /// Attempts may nest.
  bool attempt(llvm::function_ref<bool()> change);

private:
  /// The cost is a sum of terms: one for each node, then each read, then each conv.
  size_t termOfRead(ReadId read) const { return graph.nodes.size() + read; }
  size_t termOfConv(ConvId conv) const { return termOfRead(0) + graph.reads.size() + conv; }
  double price(size_t term) const;
  void invalidate(size_t term);
  double refresh(size_t term);

  const ChannelGraph &graph;
  const Pricing &pricing;
  Plan plan;
  std::vector<double> terms;
  double sum = 0;
  llvm::BitVector isStale;
  std::vector<size_t> stale;

  /// What the open attempts have overwritten.
  std::vector<std::pair<NodeId, Layout>> oldLayouts;
  std::vector<std::pair<size_t, double>> oldTerms;
  int openAttempts = 0;
};

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_LEDGER_H
