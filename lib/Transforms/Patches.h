// What the two ways to put the patches of a first conv into rows share.
#ifndef ACCEL_LIB_TRANSFORMS_PATCHES_H
#define ACCEL_LIB_TRANSFORMS_PATCHES_H

#include "Explain.h"
#include "Planners.h"
#include "Pricing.h"

namespace accel::layout {

/// How a conv comes by its input: from `source`, through the steps that quantise it, if any.
struct Feed {
  mlir::Value source;
  /// The last first.
  llvm::SmallVector<mlir::Operation *> steps;
  /// What the steps turn into the conv's zero point.
  int64_t padValue = 0;
};

/// The conv's input with each `window` of pixels as one pixel, of which there are `size`. The host
/// unrolls the source, and the steps of `feed` move behind that, to just before `conv`.
mlir::Value unrollFeed(GroupedConvOp conv, const Feed &feed, const Window &window,
                       std::array<int64_t, 2> size);

/// What it costs to bring `rows` rows of the source to the conv.
double costOfFeed(const Feed &feed, int64_t rows, const Pricing &pricing);

/// Replaces `conv` by convs on blocks of neighbouring pixels, which the host puts side by side in a
/// row without repeating any, if that costs less than `costToBeat`.
bool packPixels(GroupedConvOp conv, const Feed &feed, double costToBeat, const Pricing &pricing,
                const Decisions &decisions);

} // namespace accel::layout

#endif // ACCEL_LIB_TRANSFORMS_PATCHES_H
