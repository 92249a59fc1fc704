// Estimates the cycles of split layers, and of the traffic between them.
#ifndef ACCEL_LIB_PARTITION_COSTS_H
#define ACCEL_LIB_PARTITION_COSTS_H

#include "Shares.h"

namespace accel::partition {

/// One way to split a node.
struct Choice {
  Split split;
  Shares shares;
  /// Those of the slowest core, with the adding up of a split by inputs.
  double cycles = 0;
  /// The most bytes of weights and of graph inputs in the DRAM of one device.
  int64_t dramBytes = 0;

  /// What a core reads of an earlier node.
  struct Read {
    size_t core;
    Extent extent;
  };
  llvm::SmallVector<std::pair<int32_t, llvm::SmallVector<Read, 0>>, 2> reads;
};

class CostModel {
public:
  CostModel(const Network &network, llvm::ArrayRef<int32_t> cores, const PartitionHints &hints)
      : network(network), target(network.target), cores(cores), hints(hints) {}

  Choice choiceOf(const Node &node, const Split &split) const;
  /// The cycles that `consumer` waits for its `reads` of `source`, which is split as `producer`.
  double exchangeCycles(const Node &source, const Choice &producer, const Choice &consumer,
                        llvm::ArrayRef<Choice::Read> reads) const;
  /// The cycles in which core number `core` computes `extent` of a node.
  double workCycles(const Node &node, const Extent &extent, size_t core) const;
  /// What it costs to receive the parts of `needed` that lie outside each core's own.
  double haloCycles(const Node &node, const Shares &shares, llvm::ArrayRef<Box> needed) const;

private:
  class Traffic;
  double cyclesOf(const Node &node, int64_t pixels, int64_t rows, int64_t tiles, size_t core) const;
  int64_t tilesOf(const Node &node, const Rows &outputs, const Rows *inputs) const;
  int64_t weightBytes(const Node &conv, int64_t tiles) const;
  int64_t addReads(const Node &node, size_t core, Choice &choice) const;
  double addingCycles(const Node &node, const Choice &choice) const;

  const Network &network;
  const Target &target;
  llvm::ArrayRef<int32_t> cores;
  PartitionHints hints;
};

} // namespace accel::partition

#endif // ACCEL_LIB_PARTITION_COSTS_H
