// The work that a plan leaves to the machine, and its cost.
#ifndef ACCEL_TRANSFORMS_PRICING_H
#define ACCEL_TRANSFORMS_PRICING_H

#include "Plan.h"
#include "accel/Transforms/ChooseLayouts.h"

namespace accel::layout {

/// A map of values from both the host and the machine, in two steps: the host puts its channels in
/// their final lanes, and the machine takes that as one more operand, after the read's inputs.
struct StagedMap {
  ChannelMap host;
  ChannelMap machine;
};
StagedMap stageHostChannels(const Read &read, const ChannelMap &map, int64_t lanes);

/// What a read takes for each pixel.
struct ReadWork {
  int64_t shiftTiles = 0;
  int64_t vectorSteps = 0;
  int64_t dramRows = 0;
  /// Runs of rows that one instruction can take together.
  int64_t runs = 0;
  bool onHost = false;
  bool usesSelects = false;
  bool stagesHostChannels = false;
  /// The amount, if the shift circuit does it.
  std::optional<int64_t> rotation;
};

struct Pricing {
  ReadWork workOf(const Plan &plan, const Read &read) const;

  /// A plan costs the sum of these. Each also has a small term that settles ties in favour of the
  /// source's layout and of few instructions.
  double costOf(const Plan &plan, const Read &read) const;
  double costOf(const Plan &plan, const Conv &conv) const;
  double costOf(const Plan &plan, NodeId node) const;

  const Target &target;
  const LayoutCostModel &model;
  /// Whether the matrix unit also does what selects could, and the source's maps that the host
  /// could.
  bool asPublished = false;
};

/// The shift matrices that `map` takes without selects.
int64_t countShiftTiles(const ChannelMap &map, int64_t lanes);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_PRICING_H
