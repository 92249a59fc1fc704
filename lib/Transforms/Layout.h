// Where a tensor's channels sit among its lanes, and the ways to make such a layout.
#ifndef ACCEL_LIB_TRANSFORMS_LAYOUT_H
#define ACCEL_LIB_TRANSFORMS_LAYOUT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/MathExtras.h"

#include <cstdint>
#include <vector>

namespace accel::layout {

inline int64_t rowsFor(int64_t channels, int64_t lanes) {
  return llvm::divideCeilSigned(channels, lanes);
}

/// The channel, or filler, at each position of a tensor's last axis. No channel appears twice.
class Layout {
public:
  Layout(int64_t channels, std::vector<int32_t> entries);
  static Layout identity(int64_t channels);

  int64_t size() const { return std::ssize(entries); }
  int64_t getNumChannels() const { return std::ssize(positions); }
  llvm::ArrayRef<int32_t> getEntries() const { return entries; }
  /// The position of `channel`, or -1 if it is left out.
  int32_t positionOf(int64_t channel) const { return positions[channel]; }
  bool isIdentity() const { return unchanged; }

  bool operator==(const Layout &other) const { return entries == other.entries; }

private:
  std::vector<int32_t> entries;
  std::vector<int32_t> positions;
  bool unchanged;
};

/// Disjoint lists of channels, such as a conv's groups.
using Groups = std::vector<std::vector<int32_t>>;

/// Joins each `count` neighbouring groups into one.
Groups bundle(const Groups &groups, int64_t count);

/// The groups in order, each followed by filler up to a multiple of `alignment`, and to at least
/// `leastWidth` positions.
Layout padGroups(int64_t channels, const Groups &groups, int64_t alignment, int64_t leastWidth = 0);

/// Whether `layout` has a block for each group that holds no other group's channels, all of one
/// width, which is a multiple of `alignment`.
bool keepsBlocks(const Layout &layout, const Groups &groups, int64_t alignment);

/// The lane that suits a channel, or -1 for any. Channels of one piece are best kept in one row.
struct Hint {
  int32_t lane = -1;
  int32_t piece = -1;
};
/// A hint for each channel.
using Hints = std::vector<Hint>;

enum class Packing : uint8_t {
  Padded, ///< Each group has rows of its own.
  Dense,  ///< A group starts in the row where the one before it ends.
};

/// Puts each channel of `groups` in its hinted lane, and each group in as few rows as that allows.
Layout gather(const Hints &hints, const Groups &groups, int64_t lanes, Packing packing);

/// Puts each of `channels` in its hinted lane, and each piece in a row of its own.
Layout keepPieces(const Hints &hints, llvm::ArrayRef<int32_t> channels, int64_t lanes);

} // namespace accel::layout

#endif // ACCEL_LIB_TRANSFORMS_LAYOUT_H
