#include "accel/Support/ConvLanes.h"

#include "accel/Support/ChannelMap.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>
#include <set>

using namespace accel;
using testing::ElementsAre;

static ConvLanes padded(int64_t groups, int64_t width, int64_t paddedWidth) {
  std::vector<int32_t> lanes(groups * paddedWidth, ChannelMap::filler);
  for (int32_t channel = 0; channel < groups * width; ++channel)
    lanes[channel / width * paddedWidth + channel % width] = channel;
  return {groups, width, width, lanes, lanes};
}

/// Odd widths, with filler anywhere, and half of the time out of order.
static ConvLanes randomLanes(std::mt19937 &random) {
  auto upTo = [&](int64_t most) { return static_cast<int64_t>(random() % most) + 1; };
  ConvLanes lanes = ConvLanes::trained(upTo(4), upTo(7), upTo(7));
  for (std::vector<int32_t> *side : {&lanes.inputs, &lanes.outputs}) {
    if (upTo(2) == 1)
      std::ranges::shuffle(*side, random);
    for (int64_t count = upTo(6); count > 1; --count)
      side->insert(side->begin() + upTo(std::ssize(*side)), ChannelMap::filler);
  }
  return lanes;
}

static bool isLive(const ConvLanes &lanes, int64_t output, int64_t input) {
  return output < std::ssize(lanes.outputs) && input < std::ssize(lanes.inputs) &&
         lanes.outputs[output] >= 0 && lanes.inputs[input] >= 0 &&
         lanes.outputs[output] / lanes.groupOutputs == lanes.inputs[input] / lanes.groupInputs;
}

TEST(ConvLanes, CountsTheTilesOfUnpaddedAndPaddedGroups) {
  EXPECT_EQ(ConvLanes::trained(4, 24, 24).countTiles(16), 14);
  EXPECT_EQ(padded(4, 24, 32).countTiles(16), 16);
  EXPECT_EQ(ConvLanes::trained(4, 12, 12).countTiles(16), 7);
  EXPECT_EQ(padded(4, 12, 16).countTiles(16), 4);
  EXPECT_EQ(ConvLanes::trained(32, 4, 4).countTiles(16), 8);
  EXPECT_EQ(ConvLanes::trained(200, 6, 6).leastTiles(16), 100);
  EXPECT_EQ(ConvLanes::trained(4, 24, 24).leastTiles(16), 12);
  EXPECT_EQ(ConvLanes::trained(1, 24, 40).leastTiles(16), 6);
}

TEST(ConvLanes, ARowOfFillerHasNoTile) {
  EXPECT_THAT(padded(2, 3, 8).liveTiles(4),
              ElementsAre(ElementsAre(0), ElementsAre(), ElementsAre(2), ElementsAre()));
}

TEST(ConvLanes, TilesAndBlocksAgreeWithEveryCell) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    ConvLanes lanes = randomLanes(random);
    int64_t outputs = std::ssize(lanes.outputs), inputs = std::ssize(lanes.inputs);
    std::set<std::pair<int64_t, int64_t>> expected, actual;
    bool inTwoBlocks = outputs % 2 == 0 && inputs % 2 == 0;
    for (int64_t output = 0; output < outputs; ++output)
      for (int64_t input = 0; input < inputs; ++input)
        if (isLive(lanes, output, input)) {
          expected.emplace(output / 4, input / 4);
          inTwoBlocks &= (2 * output < outputs) == (2 * input < inputs);
        }
    for (int64_t row = 0; const std::vector<int32_t> &inputRows : lanes.liveTiles(4)) {
      EXPECT_TRUE(std::ranges::is_sorted(inputRows));
      for (int32_t inputRow : inputRows)
        actual.emplace(row, inputRow);
      ++row;
    }
    EXPECT_EQ(actual, expected);
    EXPECT_EQ(lanes.countTiles(4), std::ssize(expected));
    EXPECT_EQ(lanes.isBlockDiagonal(2), inTwoBlocks);
  }
}

TEST(ConvLanes, ArrangesLiveCellsAndLeavesTheOthers) {
  constexpr int64_t taps = 3, stride = 11;
  constexpr int16_t inserted = -1;
  std::mt19937 random(2);
  for (int round = 0; round < 300; ++round) {
    ConvLanes lanes = randomLanes(random);
    std::vector<int16_t> trained(lanes.groups * lanes.groupOutputs * taps * lanes.groupInputs);
    std::iota(trained.begin(), trained.end(), 0);
    // The block may reach beyond the last lanes.
    WeightBlock block{round % taps, round % std::ssize(lanes.outputs), 8,
                      round / 7 % std::ssize(lanes.inputs), 8};
    std::vector<int16_t> cells(block.outputs * stride, inserted), expected = cells;
    for (int64_t o = 0; o < block.outputs; ++o)
      for (int64_t i = 0; i < block.inputs; ++i)
        if (int64_t output = block.firstOutput + o, input = block.firstInput + i;
            isLive(lanes, output, input))
          expected[o * stride + i] =
              trained[(lanes.outputs[output] * taps + block.tap) * lanes.groupInputs +
                      lanes.inputs[input] % lanes.groupInputs];
    arrangeWeights(lanes, reinterpret_cast<const uint8_t *>(trained.data()), taps, sizeof(int16_t),
                   block, reinterpret_cast<uint8_t *>(cells.data()), stride);
    EXPECT_EQ(cells, expected);
  }
}
