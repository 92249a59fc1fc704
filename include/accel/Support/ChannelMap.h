// The channel map: which channel of which operand each lane of a result holds.
#ifndef ACCEL_SUPPORT_CHANNELMAP_H
#define ACCEL_SUPPORT_CHANNELMAP_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>
#include <vector>

namespace accel {

/// Padding a group, a concat, a slice, a rotation and a ShuffleNet transpose are all channel maps.
/// A channel may appear in several lanes or in none.
class ChannelMap {
public:
  /// The entry of a lane whose value is unspecified and must reach no result.
  static constexpr int32_t filler = -1;

  /// A channel of one operand, or a row of one.
  struct Source {
    int32_t operand = 0;
    int32_t index = 0;
    auto operator<=>(const Source &) const = default;
  };

  /// What it takes to make one row of the result.
  enum class RowKind : uint8_t {
    Filler,  ///< Nothing.
    Address, ///< It is a row of an operand.
    Select,  ///< Every value stays in its lane.
    Shift,   ///< Values change lanes.
  };
  struct Row {
    RowKind kind = RowKind::Filler;
    /// The operands' rows that it draws on, sorted.
    llvm::SmallVector<Source, 2> sources;
  };

  /// Neighbouring lanes that hold neighbouring channels of one operand, or filler.
  struct Run {
    std::optional<Source> first;
    int64_t size = 0;
  };

  /// `entries` number the channels of all operands in a row, as their concat would.
  ChannelMap(llvm::ArrayRef<int64_t> operandSizes, std::vector<int32_t> entries);

  static ChannelMap identity(int64_t channels) { return concat({channels}); }
  static ChannelMap concat(llvm::ArrayRef<int64_t> operandSizes);
  static ChannelMap slice(int64_t channels, int64_t first, int64_t count);
  /// Channel c lands in lane (c + amount) mod channels.
  static ChannelMap rotation(int64_t channels, int64_t amount);

  int64_t size() const { return static_cast<int64_t>(entries.size()); }
  llvm::ArrayRef<int32_t> getEntries() const { return entries; }
  int64_t getNumOperands() const { return static_cast<int64_t>(starts.size()) - 1; }
  int64_t getOperandSize(int64_t operand) const { return starts[operand + 1] - starts[operand]; }
  /// The entry that stands for `source`.
  int32_t entryOf(Source source) const { return starts[source.operand] + source.index; }
  /// The channel in `lane`, or nothing for filler.
  std::optional<Source> sourceOf(int64_t lane) const;

  /// This map, then a map of one operand with the given entries.
  ChannelMap then(llvm::ArrayRef<int32_t> next) const;

  bool isIdentity() const;
  /// The amount, in [0, size), if the map rotates its one operand.
  std::optional<int64_t> getRotation() const;

  /// The groups, if the map is a ShuffleNet transpose of its operands' concat.
  std::optional<int64_t> getShuffleGroups() const;
  std::vector<Run> getRuns() const;
  /// Whether a slice for each run would be a slice for every few channels. A concat takes none.
  bool isScattered() const;

  /// Row `row` of the result, on a machine with `lanes` lanes.
  Row getRow(int64_t row, int64_t lanes) const;

  bool operator==(const ChannelMap &) const = default;

private:
  /// The first entry of each operand, then their total.
  llvm::SmallVector<int32_t, 4> starts;
  std::vector<int32_t> entries;
};

/// Whether `entries` has one twice. Those that are negative stand for nothing.
bool repeatsEntries(llvm::ArrayRef<int32_t> entries);

} // namespace accel

#endif // ACCEL_SUPPORT_CHANNELMAP_H
