// Chooses where every tensor's channels sit among the machine's lanes.
#ifndef ACCEL_TRANSFORMS_CHOOSELAYOUTS_H
#define ACCEL_TRANSFORMS_CHOOSELAYOUTS_H

#include "accel/Target/CostModel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

#include <functional>

namespace accel {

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
