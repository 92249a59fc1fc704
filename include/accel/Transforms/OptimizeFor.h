// Rewrites a function in TOSA or linalg so that another compiler's code for it is faster.
#ifndef ACCEL_TRANSFORMS_OPTIMIZEFOR_H
#define ACCEL_TRANSFORMS_OPTIMIZEFOR_H

#include "accel/Support/BackEndProfile.h"
#include "accel/Transforms/ChooseLayouts.h"

namespace accel {

struct OptimizeOptions {
  /// Lets groups of floats be merged, and leaves out the guards on their filler.
  bool assumeFinite = false;
  /// Optional. Decisions are also remarks, of the category `accel-layouts`.
  DecisionCallback onDecision;
};

/// Imports the layers of `function`, chooses their layouts and forms by `profile`, and exports them
/// in its dialect. Needs `registerOptimizeDependencies`.
mlir::LogicalResult optimizeFor(mlir::FunctionOpInterface function, const BackEndProfile &profile,
                                const OptimizeOptions &options = {});

/// Exports the `accel` ops of `function` in the forms that `profile` likes, and chooses nothing.
mlir::LogicalResult exportFor(mlir::FunctionOpInterface function, const BackEndProfile &profile,
                              bool assumeFinite = false);

/// What the back end is charged for each step of that export. A profile's prices are fitted to
/// these.
std::vector<Charges> listCharges(mlir::FunctionOpInterface function, const BackEndProfile &profile);

void registerOptimizeDependencies(mlir::DialectRegistry &registry);

} // namespace accel

#endif // ACCEL_TRANSFORMS_OPTIMIZEFOR_H
