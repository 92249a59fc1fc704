// How a model is to be split over cores.
#ifndef ACCEL_PARTITION_OPTIONS_H
#define ACCEL_PARTITION_OPTIONS_H

#include "accel/Support/Enum.h"

#include <cstdint>
#include <string>

namespace accel {

enum class PartitionMode : uint8_t {
  Auto,    ///< The best split for each layer.
  Spatial, ///< By pixels.
  Channel, ///< By channels.
  Switch,  ///< By pixels, and from one layer on by channels.
  None,    ///< Everything on one core.
};

enum class Objective : uint8_t { Latency, Energy, Memory };

/// What the cores of a conv that is split by input channels send to the one that adds them up.
enum class Aggregation : uint8_t {
  Auto,        ///< Partial sums, where such a split pays.
  PartialSums, ///< One tensor of sums from each device. A split by channels is by inputs.
  ChannelMaps, ///< A feature map for each input channel. A split by channels is by inputs.
};

struct PartitionOptions {
  PartitionMode mode = PartitionMode::Auto;
  Objective objective = Objective::Latency;
  Aggregation aggregation = Aggregation::Auto;
  /// With `Switch`, the name of the first layer to split by channels. Empty for the best one.
  std::string switchAt;
};

template <>
inline constexpr std::array enumNames<PartitionMode> = {"auto", "spatial", "channel", "switch",
                                                        "none"};
template <>
inline constexpr std::array enumNames<Objective> = {"latency", "energy", "memory"};
template <>
inline constexpr std::array enumNames<Aggregation> = {"auto", "partial-sums", "channel-maps"};

} // namespace accel

#endif // ACCEL_PARTITION_OPTIONS_H
