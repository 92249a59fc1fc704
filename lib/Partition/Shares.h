// The splits that a layer can take, and each core's share under one.
#ifndef ACCEL_LIB_PARTITION_SHARES_H
#define ACCEL_LIB_PARTITION_SHARES_H

#include "Network.h"
#include "accel/Partition/Partition.h"

namespace accel::partition {

/// What one core does of a layer.
struct Share {
  /// The part of the result that others get from this core.
  Extent owned;
  /// The part that it computes: what it owns, and any halo.
  Extent computed;
  /// In a split by inputs, the part of the first operand that it sums over.
  Extent summed;
};

/// One for each of the plan's cores.
using Shares = llvm::SmallVector<Share, 0>;

llvm::SmallVector<Split> possibleSplits(const Layer &layer, int32_t cores);

/// Faster cores get larger shares.
Shares sharesOf(const Network &network, const Layer &layer, const Split &split,
                llvm::ArrayRef<int32_t> cores);

/// The part of `operand` that `share` reads; empty if the core is idle.
Extent needOf(const Network &network, const Layer &layer, const Split &split, const Share &share,
              mlir::OpOperand &operand);

/// The shares of all layers, with the halos that the plan recomputes. `decide` may first change
/// that choice for a layer, given the boxes that its readers need on each core.
std::vector<Shares>
layOutShares(const Network &network, PartitionPlan &plan,
             llvm::function_ref<bool(int32_t layer, llvm::ArrayRef<Box> needed)> decide = {});

std::string describe(const Split &split);

} // namespace accel::partition

#endif // ACCEL_LIB_PARTITION_SHARES_H
