// Chooses where every tensor's channels sit among the machine's lanes.
#ifndef ACCEL_TRANSFORMS_CHOOSELAYOUTS_H
#define ACCEL_TRANSFORMS_CHOOSELAYOUTS_H

#include "accel/Support/ElementType.h"
#include "accel/Support/Target.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <functional>

namespace accel {

/// What work costs on a machine, in any one unit. A layout costs the sum of its work, and the
/// cheapest one that is found wins. No cost may be negative.
class LayoutCostModel {
public:
  virtual ~LayoutCostModel() = default;

  /// `tiles` weight tiles of a conv, each over `pixels` rows of `type`.
  virtual double convCost(int64_t tiles, int64_t pixels, ElementType type) const = 0;
  /// `tiles` shift matrices, each over `pixels` rows of `type`.
  virtual double shiftCost(int64_t tiles, int64_t pixels, ElementType type) const = 0;
  /// `steps` lane-by-lane steps on one row of `type`: a select, a tap or an element-wise op.
  virtual double vectorCost(int64_t steps, ElementType type) const = 0;
  /// `bytes` to or from DRAM.
  virtual double memoryCost(int64_t bytes) const = 0;
};

/// The cycles of a target. The vector unit and DRAM work beside the matrix unit, so only a part of
/// their time counts.
class TargetCostModel : public LayoutCostModel {
public:
  explicit TargetCostModel(Target target) : target(std::move(target)) {}

  double convCost(int64_t tiles, int64_t pixels, ElementType type) const override;
  double shiftCost(int64_t tiles, int64_t pixels, ElementType type) const override;
  double vectorCost(int64_t steps, ElementType type) const override;
  double memoryCost(int64_t bytes) const override;

private:
  Target target;
};

/// Receives what was done to the conv, concat, slice or shuffle at a location, and why.
using DecisionCallback = std::function<void(mlir::Location, llvm::StringRef)>;

struct LayoutOptions {
  /// The methods as published, and no search: every group is padded, and every concat, slice and
  /// shuffle that is not of whole rows runs on the matrix unit. They cannot move i48 values, so a
  /// function that does is searched all the same.
  bool asPublished = false;
  /// If null, the target's `TargetCostModel`.
  const LayoutCostModel *costModel = nullptr;
  /// Optional. Decisions are also remarks, of the category `accel-layouts`.
  DecisionCallback onDecision;
};

/// Imports `function` and lays its channels out for `target`. Afterwards, among the ops that the
/// machine runs, an `accel.channel_map` keeps every value in its lane, and an
/// `accel.cyclic_shuffle` remains only if the target has a shift circuit.
mlir::LogicalResult chooseLayouts(mlir::FunctionOpInterface function, const Target &target,
                                  const LayoutOptions &options = {});

/// Whether an imported function has anything that the search could lay out otherwise than the
/// published methods do: groups, filler or a channel map.
bool hasLayoutChoices(mlir::FunctionOpInterface function);

/// Splits each `accel.channel_map` that the machine runs into an `accel.shift_matmul` for the rows
/// whose values change lanes, and a map for the others. Without `useSelects`, so are the rows that
/// draw on several rows. Other ops stay as they are, and new ops keep the map's attributes.
void legalizeChannelMaps(mlir::FunctionOpInterface function, int64_t lanes, bool useSelects);

} // namespace accel

#endif // ACCEL_TRANSFORMS_CHOOSELAYOUTS_H
