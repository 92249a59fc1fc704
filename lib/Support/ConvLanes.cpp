#include "accel/Support/ConvLanes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>
#include <numeric>

namespace accel {

ConvLanes ConvLanes::trained(int64_t groups, int64_t groupOutputs, int64_t groupInputs) {
  ConvLanes lanes{groups, groupOutputs, groupInputs, std::vector<int32_t>(groups * groupOutputs),
                  std::vector<int32_t>(groups * groupInputs)};
  std::iota(lanes.outputs.begin(), lanes.outputs.end(), 0);
  std::iota(lanes.inputs.begin(), lanes.inputs.end(), 0);
  return lanes;
}

std::vector<std::vector<int32_t>> ConvLanes::liveTiles(int64_t lanes) const {
  std::vector<llvm::SmallVector<int32_t, 4>> rowsOfGroup(groups);
  for (int64_t lane = 0; lane < std::ssize(inputs); ++lane) {
    int64_t group = inputGroup(lane);
    auto row = static_cast<int32_t>(lane / lanes);
    if (group >= 0 && (rowsOfGroup[group].empty() || rowsOfGroup[group].back() != row))
      rowsOfGroup[group].push_back(row);
  }
  std::vector<std::vector<int32_t>> tiles(llvm::divideCeil(outputs.size(), lanes));
  for (auto [row, inputRows] : llvm::enumerate(tiles)) {
    llvm::SmallVector<int64_t> seen;
    for (int64_t lane = 0; lane < lanes; ++lane) {
      int64_t group = outputGroup(static_cast<int64_t>(row) * lanes + lane);
      if (group < 0 || llvm::is_contained(seen, group))
        continue;
      seen.push_back(group);
      llvm::append_range(inputRows, rowsOfGroup[group]);
    }
    if (seen.size() > 1) {
      llvm::sort(inputRows);
      inputRows.erase(llvm::unique(inputRows), inputRows.end());
    }
  }
  return tiles;
}

int64_t ConvLanes::countTiles(int64_t lanes) const {
  int64_t count = 0;
  for (const std::vector<int32_t> &inputRows : liveTiles(lanes))
    count += std::ssize(inputRows);
  return count;
}

/// A row with some live lanes of one side holds so many groups at least, and has a tile for each
/// row that their channels on the other side fill.
int64_t ConvLanes::leastTiles(int64_t lanes) const {
  auto bound = [&](int64_t own, int64_t other) {
    int64_t least = INT64_MAX, all = groups == 1
                                         ? llvm::divideCeilSigned(own, lanes) * std::min(own, lanes)
                                         : groups * own;
    for (int64_t live = 1; live <= std::min(lanes, groups * own); ++live) {
      int64_t tiles = llvm::divideCeilSigned(llvm::divideCeilSigned(live, own) * other, lanes);
      least = std::min(least, llvm::divideCeilSigned(all * tiles, live));
    }
    return least;
  };
  return std::max(bound(groupOutputs, groupInputs), bound(groupInputs, groupOutputs));
}

std::vector<int32_t> ConvLanes::countCells(int64_t lanes) const {
  std::vector<std::vector<int32_t>> tiles = liveTiles(lanes);
  size_t columns = llvm::divideCeil(inputs.size(), lanes);
  std::vector<int32_t> cells(tiles.size() * columns);
  std::vector<int32_t> lanesOfGroup(groups);
  for (int64_t row = 0; row < std::ssize(tiles); ++row) {
    auto addOutputs = [&](int32_t amount) {
      for (int64_t lane = row * lanes; lane < (row + 1) * lanes; ++lane)
        if (int64_t group = outputGroup(lane); group >= 0)
          lanesOfGroup[group] += amount;
    };
    addOutputs(1);
    for (int64_t column : tiles[row])
      for (int64_t lane = column * lanes; lane < (column + 1) * lanes; ++lane)
        if (int64_t group = inputGroup(lane); group >= 0)
          cells[row * columns + column] += lanesOfGroup[group];
    addOutputs(-1);
  }
  return cells;
}

bool ConvLanes::isBlockDiagonal(int64_t blocks) const {
  if (std::ssize(outputs) % blocks != 0 || std::ssize(inputs) % blocks != 0)
    return false;
  // The one block in which a group has lanes on one side: -1 for none, -2 for several.
  auto blocksOfGroups = [&](llvm::ArrayRef<int32_t> channels, int64_t width) {
    std::vector<int64_t> blockOf(groups, -1);
    for (int64_t lane = 0; lane < std::ssize(channels); ++lane) {
      int64_t group = groupOf(channels, lane, width),
              block = lane / (std::ssize(channels) / blocks);
      if (group >= 0)
        blockOf[group] = blockOf[group] == -1 || blockOf[group] == block ? block : -2;
    }
    return blockOf;
  };
  return llvm::all_of_zip(
      blocksOfGroups(outputs, groupOutputs), blocksOfGroups(inputs, groupInputs),
      [](int64_t out, int64_t in) { return out == -1 || in == -1 || (out == in && out >= 0); });
}

std::vector<ConvPiece> equalPieces(const ConvLanes &lanes, int64_t blocks) {
  int64_t outputs = std::ssize(lanes.outputs) / blocks, inputs = std::ssize(lanes.inputs) / blocks;
  std::vector<ConvPiece> pieces;
  pieces.reserve(blocks);
  for (int64_t block = 0; block < blocks; ++block)
    pieces.push_back({block * outputs, outputs, block * inputs, inputs});
  return pieces;
}

void arrangeWeights(const ConvLanes &lanes, const uint8_t *trained, int64_t taps, int64_t size,
                    const WeightBlock &block, uint8_t *cells, int64_t outputStride) {
  // Runs of consecutive channels of one group copy at once.
  struct Run {
    int64_t group, lane, channel, count;
  };
  llvm::SmallVector<Run, 16> runs;
  int64_t inputs = std::min(block.inputs, std::ssize(lanes.inputs) - block.firstInput);
  const int32_t *channels = lanes.inputs.data() + block.firstInput;
  for (int64_t lane = 0; lane < inputs;) {
    int64_t first = channels[lane], count = 1;
    if (first >= 0) {
      int64_t channel = first % lanes.groupInputs;
      int64_t most = std::min(inputs - lane, lanes.groupInputs - channel);
      while (count < most && channels[lane + count] == first + count)
        ++count;
      runs.push_back({first / lanes.groupInputs, lane, channel, count});
    }
    lane += count;
  }
  for (int64_t output = 0; output < block.outputs; ++output) {
    int64_t group = lanes.outputGroup(block.firstOutput + output);
    if (group < 0)
      continue;
    int64_t filter = lanes.outputs[block.firstOutput + output];
    const uint8_t *source = trained + (filter * taps + block.tap) * lanes.groupInputs * size;
    for (const Run &run : runs)
      if (run.group == group)
        std::memcpy(cells + (output * outputStride + run.lane) * size, source + run.channel * size,
                    run.count * size);
  }
}

} // namespace accel
