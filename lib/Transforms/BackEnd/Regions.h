// The parts of a graph that channel maps join, and the ways to lay each out for another back end.
#ifndef ACCEL_LIB_TRANSFORMS_BACKEND_REGIONS_H
#define ACCEL_LIB_TRANSFORMS_BACKEND_REGIONS_H

#include "../Plan.h"
#include "accel/Support/BackEndProfile.h"

namespace accel::backend {

/// One way to lay out some nodes.
struct Arrangement {
  std::vector<std::pair<layout::NodeId, layout::Layout>> layouts;
  /// The reads whose shuffles become 1x1 convs.
  std::vector<layout::ReadId> shufflesByConv;
  /// The convs whose kernels grow over the columns that would otherwise be sliced off.
  std::vector<layout::ConvId> widened;
  std::vector<layout::ConvId> stridesFolded;
  /// Whether activations move ahead of the concats that they follow.
  bool hoistsActivations = false;
  /// What it does, for a remark.
  std::string summary;

  bool operator==(const Arrangement &other) const {
    return layouts == other.layouts && shufflesByConv == other.shufflesByConv;
  }
};

/// Regions meet only in convs, whose weights take any layout. Those that look alike, as the blocks
/// of a network's stage do, are laid out alike, and so are one choice.
struct Choice {
  /// The first changes nothing, and no two are the same.
  std::vector<Arrangement> arrangements;
  mlir::Operation *firstOp = nullptr;
  int64_t regions = 0;
};

std::vector<Choice> listChoices(const layout::ChannelGraph &graph, const BackEndProfile &profile,
                                bool assumeFinite);

} // namespace accel::backend

#endif // ACCEL_LIB_TRANSFORMS_BACKEND_REGIONS_H
