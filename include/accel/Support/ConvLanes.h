// Where a conv's trained channels sit among its lanes, and the weight tiles that follow.
#ifndef ACCEL_SUPPORT_CONVLANES_H
#define ACCEL_SUPPORT_CONVLANES_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <vector>

namespace accel {

/// A cell of a conv's arranged weights is live when its input lane and its output lane hold
/// channels of one trained group. Every other cell was inserted.
struct ConvLanes {
  /// The trained groups, and the channels in each.
  int64_t groups = 1;
  int64_t groupOutputs = 1;
  int64_t groupInputs = 1;
  /// The trained channel in each lane, or -1 for filler.
  std::vector<int32_t> outputs;
  std::vector<int32_t> inputs;

  /// The channels in their trained order.
  static ConvLanes trained(int64_t groups, int64_t groupOutputs, int64_t groupInputs);

  /// The trained group of a lane; -1 for filler, as beyond the last lane.
  int64_t outputGroup(int64_t lane) const { return groupOf(outputs, lane, groupOutputs); }
  int64_t inputGroup(int64_t lane) const { return groupOf(inputs, lane, groupInputs); }

  /// For each output row, the input rows whose tile has a live cell, in order.
  std::vector<std::vector<int32_t>> liveTiles(int64_t lanes) const;
  /// The number of those tiles.
  int64_t countTiles(int64_t lanes) const;
  /// No layout of the trained groups has fewer.
  int64_t leastTiles(int64_t lanes) const;
  /// The live cells of every tile, as [output row][input row].
  std::vector<int32_t> countCells(int64_t lanes) const;

  /// Whether every live cell lies in one of `blocks` equal blocks on the diagonal.
  bool isBlockDiagonal(int64_t blocks) const;

private:
  static int64_t groupOf(llvm::ArrayRef<int32_t> channels, int64_t lane, int64_t width) {
    return lane >= std::ssize(channels) || channels[lane] < 0 ? -1 : channels[lane] / width;
  }
};

/// A part of a conv that is an ungrouped conv by itself: some output lanes, and input lanes that
/// hold all that those need.
struct ConvPiece {
  int64_t firstOutput = 0;
  int64_t outputs = 0;
  int64_t firstInput = 0;
  int64_t inputs = 0;
  bool operator==(const ConvPiece &) const = default;
};

/// A piece for each of `blocks` equal blocks on the diagonal.
std::vector<ConvPiece> equalPieces(const ConvLanes &lanes, int64_t blocks);

/// A rectangle of a conv's arranged weights, for one tap.
struct WeightBlock {
  int64_t tap = 0;
  int64_t firstOutput = 0;
  int64_t outputs = 0;
  int64_t firstInput = 0;
  int64_t inputs = 0;
};

/// Writes the live cells of `block` to `cells`, as [output][input] with `outputStride` elements
/// from one output to the next, and leaves the inserted ones as they are. `trained` is
/// [output][tap][input of the group], in elements of `size` bytes.
void arrangeWeights(const ConvLanes &lanes, const uint8_t *trained, int64_t taps, int64_t size,
                    const WeightBlock &block, uint8_t *cells, int64_t outputStride);

} // namespace accel

#endif // ACCEL_SUPPORT_CONVLANES_H
