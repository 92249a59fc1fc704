// Estimates the cycles of split layers, and of the traffic between them.
#ifndef ACCEL_LIB_PARTITION_COSTS_H
#define ACCEL_LIB_PARTITION_COSTS_H

#include "Shares.h"

namespace accel::partition {

/// One way to split a layer.
struct Choice {
  Split split;
  Shares shares;
  /// Those of the slowest core, with the adding up of a split by inputs.
  double cycles = 0;
  /// The most bytes of weights and of graph inputs in the DRAM of one device.
  int64_t dramBytes = 0;

  /// What a core reads of an earlier layer.
  struct Read {
    size_t core;
    Extent extent;
  };
  llvm::SmallVector<std::pair<int32_t, llvm::SmallVector<Read, 0>>, 2> reads;
};

/// Counts the work of a split, and asks the cost model for its price.
class Estimator {
public:
  Estimator(const Network &network, const TargetCostModel &costs, llvm::ArrayRef<int32_t> cores,
            const PartitionHints &hints)
      : network(network), target(network.target), costs(costs), cores(cores), hints(hints) {}

  Choice choiceOf(const Layer &layer, const Split &split) const;
  /// The cycles that `consumer` waits for its `reads` of `source`, which is split as `producer`.
  double exchangeCycles(const Layer &source, const Choice &producer, const Choice &consumer,
                        llvm::ArrayRef<Choice::Read> reads) const;
  /// The cycles in which core number `core` computes `extent` of a layer.
  double workCycles(const Layer &layer, const Extent &extent, size_t core) const;
  /// What it costs to receive the parts of `needed` that lie outside each core's own.
  double haloCycles(const Layer &layer, const Shares &shares, llvm::ArrayRef<Box> needed) const;

private:
  class Traffic;
  double cyclesOf(const Layer &layer, int64_t pixels, int64_t rows, int64_t tiles,
                  size_t core) const;
  int64_t tilesOf(const Layer &layer, const Rows &outputs, const Rows *inputs) const;
  int64_t weightBytes(const Layer &conv, int64_t tiles) const;
  int64_t addReads(const Layer &layer, size_t core, Choice &choice) const;
  double addingCycles(const Layer &layer, const Choice &choice) const;

  const Network &network;
  const Target &target;
  const TargetCostModel &costs;
  llvm::ArrayRef<int32_t> cores;
  PartitionHints hints;
};

/// Sets `recomputesHalo` in the plan's splits.
void chooseHalos(const Network &network, const Estimator &costs, PartitionPlan &plan);

} // namespace accel::partition

#endif // ACCEL_LIB_PARTITION_COSTS_H
