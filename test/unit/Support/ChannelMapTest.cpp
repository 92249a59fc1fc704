#include "accel/Support/ChannelMap.h"

#include <gmock/gmock.h>

using namespace accel;
using testing::ElementsAre;
using testing::IsEmpty;
using Kind = ChannelMap::RowKind;
using Source = ChannelMap::Source;

static constexpr int32_t filler = ChannelMap::filler;

TEST(ChannelMap, ConcatNumbersItsOperandsInOrder) {
  ChannelMap map = ChannelMap::concat({2, 3});
  EXPECT_THAT(map.getEntries(), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_EQ(map.getNumOperands(), 2);
  EXPECT_EQ(map.getOperandSize(1), 3);
  EXPECT_EQ(map.sourceOf(1), (Source{0, 1}));
  EXPECT_EQ(map.sourceOf(2), (Source{1, 0}));
  EXPECT_EQ(map.entryOf({1, 2}), 4);
}

TEST(ChannelMap, AnEmptyOperandHasNoChannels) {
  EXPECT_EQ(ChannelMap::concat({2, 0, 3}).sourceOf(2), (Source{2, 0}));
}

TEST(ChannelMap, RotatesEitherWay) {
  EXPECT_THAT(ChannelMap::rotation(5, 2).getEntries(), ElementsAre(3, 4, 0, 1, 2));
  EXPECT_THAT(ChannelMap::rotation(5, -1).getEntries(), ElementsAre(1, 2, 3, 4, 0));
  for (int64_t amount = -7; amount <= 7; ++amount)
    EXPECT_EQ(ChannelMap::rotation(5, amount).getRotation(), (amount + 10) % 5);
}

TEST(ChannelMap, LookAlikesAreNoRotations) {
  EXPECT_FALSE(ChannelMap::slice(6, 0, 5).getRotation());
  EXPECT_FALSE(ChannelMap::concat({2, 3}).getRotation());
  EXPECT_FALSE(ChannelMap(6, {0, 3, 1, 4, 2, 5}).getRotation());
  EXPECT_FALSE(ChannelMap(3, {filler, 0, 1}).getRotation());
  EXPECT_FALSE(ChannelMap(3, {0, 1, filler}).isIdentity());
}

TEST(ChannelMap, AShuffleCancelsWithItsInverseOnly) {
  ChannelMap shuffle(6, {0, 3, 1, 4, 2, 5});
  EXPECT_TRUE(shuffle.then({0, 2, 4, 1, 3, 5}).isIdentity());
  EXPECT_THAT(shuffle.then(shuffle.getEntries()).getEntries(), ElementsAre(0, 4, 3, 2, 1, 5));
}

TEST(ChannelMap, ComposingKeepsFillerAndRepeats) {
  ChannelMap map = ChannelMap(4, {0, 1, filler, 2, 3, filler}).then({3, 3, 2, filler, 0});
  EXPECT_THAT(map.getEntries(), ElementsAre(2, 2, filler, filler, 0));
  EXPECT_EQ(map.getOperandSize(0), 4);
  EXPECT_FALSE(map.sourceOf(2));
}

TEST(ChannelMap, TellsWhatEachRowTakes) {
  // The second operand starts at entry 6, and its lanes count from there.
  ChannelMap map({6, 8}, {filler, filler, filler, filler, // Nothing.
                          10, filler, 12, 13,             // Its second row.
                          4, 7, 2, 3,                     // Three rows, lane by lane.
                          1, 2});                         // A short last row, moved.
  EXPECT_EQ(map.getRow(0, 4).kind, Kind::Filler);
  EXPECT_THAT(map.getRow(0, 4).sources, IsEmpty());
  EXPECT_EQ(map.getRow(1, 4).kind, Kind::Address);
  EXPECT_THAT(map.getRow(1, 4).sources, ElementsAre(Source{1, 1}));
  EXPECT_EQ(map.getRow(2, 4).kind, Kind::Select);
  EXPECT_THAT(map.getRow(2, 4).sources, ElementsAre(Source{0, 0}, Source{0, 1}, Source{1, 0}));
  EXPECT_EQ(map.getRow(3, 4).kind, Kind::Shift);
  EXPECT_THAT(map.getRow(3, 4).sources, ElementsAre(Source{0, 0}));
}
