// Chooses between receiving a halo and computing it twice.
#include "Costs.h"
#include "accel/Target/Tuning.h"

using namespace mlir;

namespace accel::partition {
namespace {

/// A recomputed halo needs a halo of the layer before, so each choice looks some layers back.
class HaloPlanner {
public:
  HaloPlanner(const Network &network, const Estimator &costs, const PartitionPlan &plan)
      : network(network), costs(costs), splits(plan.splits) {
    for (auto [layer, split] : llvm::zip_equal(network.layers, splits)) {
      shares.push_back(sharesOf(network, layer, split, plan.cores));
      auto owned =
          llvm::map_to_vector(shares.back(), [](const Share &share) { return share.owned.box; });
      ownNeeds.push_back(
          sourceCycles(static_cast<int32_t>(ownNeeds.size()), owned, tuning::haloLookBack));
    }
  }

  bool recomputes(int32_t index, ArrayRef<Box> needed) const {
    double exchange = costs.haloCycles(network.layers[index], shares[index], needed);
    return recomputeCycles(index, needed, exchange, tuning::haloLookBack) < exchange;
  }

private:
  /// What computing `boxes` of a layer costs beyond its own parts; at least `limit` if that is
  /// more.
  double recomputeCycles(int32_t index, ArrayRef<Box> boxes, double limit, int depth) const {
    if (depth == 0 || limit == 0 || splits[index].kind != Split::Kind::Outputs ||
        !splits[index].cutsPixels())
      return limit;
    const Layer &layer = network.layers[index];
    double before = 0, after = 0;
    for (auto [core, share, box] : llvm::enumerate(shares[index], boxes)) {
      before = std::max(before, costs.workCycles(layer, share.owned, core));
      after = std::max(after, costs.workCycles(layer, {box, share.owned.rows}, core));
    }
    if (after - before >= limit)
      return limit;
    return after - before + std::max(sourceCycles(index, boxes, depth - 1) - ownNeeds[index], 0.0);
  }

  /// The cheaper way to the halos of its sources that `boxes` of a layer read.
  double sourceCycles(int32_t index, ArrayRef<Box> boxes, int depth) const {
    const Layer &layer = network.layers[index];
    double cycles = 0;
    for (OpOperand *operand : layer.operands) {
      Sources sources = network.sourcesOf(operand->get(), network.whole(operand->get()).rows);
      // Each branch gets a part of the depth, so that the search stays small.
      int branchDepth = sources.size() * layer.operands.size() > 1 ? depth / 2 : depth;
      for (const auto &[source, rows] : sources) {
        if (splits[source].grid != splits[index].grid)
          continue;
        SmallVector<Box> needed;
        for (auto [box, mine, theirs] : llvm::zip_equal(boxes, shares[index], shares[source]))
          needed.push_back(mine.owned.empty() ? theirs.owned.box
                                              : theirs.owned.box.hull(
                                                    network.need(layer, *operand, {box, {0}}).box));
        double exchange = costs.haloCycles(network.layers[source], shares[source], needed);
        cycles += std::min(exchange, recomputeCycles(source, needed, exchange, branchDepth));
      }
    }
    return cycles;
  }

  const Network &network;
  const Estimator &costs;
  std::vector<Split> splits;
  std::vector<Shares> shares;
  /// For each layer, `sourceCycles` of its own parts.
  std::vector<double> ownNeeds;
};

} // namespace

void chooseHalos(const Network &network, const Estimator &costs, PartitionPlan &plan) {
  HaloPlanner planner(network, costs, plan);
  layOutShares(network, plan, [&](int32_t layer, ArrayRef<Box> needed) {
    return planner.recomputes(layer, needed);
  });
}

} // namespace accel::partition
