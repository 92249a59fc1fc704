#include "accel/Support/Relayout.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

using namespace accel;
using testing::ElementsAre;
using Indices = std::vector<int64_t>;

namespace {

struct Transpose {
  Indices shape, permutation;

  Relayout relayout() const { return Relayout::transpose(shape, permutation); }

  /// Moves each element by its coordinates.
  Indices apply(const Indices &source) const {
    Indices result(source.size());
    for (int64_t from = 0; from < std::ssize(source); ++from) {
      Indices coordinates(shape.size());
      for (int64_t axis = std::ssize(shape) - 1, rest = from; axis >= 0; rest /= shape[axis--])
        coordinates[axis] = rest % shape[axis];
      int64_t to = 0;
      for (int64_t axis : permutation)
        to = to * shape[axis] + coordinates[axis];
      result[to] = source[from];
    }
    return result;
  }
};

} // namespace

static Indices sequence(int64_t count) {
  Indices values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// The source element that the loops visit at each step.
static Indices visit(const Relayout &relayout) {
  Indices offsets = {0};
  for (Relayout::Loop loop : relayout.getLoops())
    for (int64_t outer : std::exchange(offsets, {}))
      for (int64_t step = 0; step < loop.size; ++step)
        offsets.push_back(outer + step * loop.stride);
  return offsets;
}

/// A transpose of 72 elements in four axes.
static Transpose randomTranspose(std::mt19937 &random) {
  Transpose transpose{Indices(4, 1), sequence(4)};
  for (int64_t factor : {2, 2, 2, 3, 3})
    transpose.shape[random() % 4] *= factor;
  std::ranges::shuffle(transpose.permutation, random);
  return transpose;
}

TEST(Relayout, DenseStridesAreRowMajor) {
  EXPECT_THAT(denseStrides({2, 3, 4}), ElementsAre(12, 4, 1));
}

TEST(Relayout, EqualOrdersCompareEqual) {
  EXPECT_EQ(Relayout::transpose({1, 3, 4, 5}, {0, 2, 3, 1}), Relayout::transpose({3, 20}, {1, 0}));
  EXPECT_TRUE(Relayout::transpose({1, 6, 1}, {2, 1, 0}).isReshape());
  EXPECT_FALSE(Relayout::transpose({2, 3}, {1, 0}).isReshape());
}

TEST(Relayout, KnowsWhichRunsStayTogether) {
  Relayout swapsPixels = Relayout::transpose({2, 3, 8}, {1, 0, 2});
  EXPECT_TRUE(swapsPixels.keepsRunsOf(8));
  EXPECT_TRUE(swapsPixels.keepsRunsOf(4));
  EXPECT_FALSE(swapsPixels.keepsRunsOf(16));
  EXPECT_FALSE(Relayout::transpose({2, 3, 8}, {0, 2, 1}).keepsRunsOf(8));
}

TEST(Relayout, AnAxisMayNotEndUnevenlyInALoop) {
  Relayout order = Relayout::transpose({2, 3}, {1, 0});
  EXPECT_TRUE(order.loopsByAxis({3, 2}));
  EXPECT_TRUE(order.loopsByAxis({6}));
  EXPECT_FALSE(order.loopsByAxis({2, 3}));
}

TEST(Relayout, AgreesWithANaiveTranspose) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    Transpose transpose = randomTranspose(random);
    Relayout relayout = transpose.relayout();
    EXPECT_EQ(visit(relayout), transpose.apply(sequence(72)));
    EXPECT_EQ(Relayout::transpose(relayout.getSplit(), relayout.getPermutation()), relayout);
    EXPECT_EQ(transpose.apply(visit(relayout.inverse())), sequence(72));
    EXPECT_EQ(relayout.then(relayout.inverse()), Relayout::reshape(72));
  }
}

TEST(Relayout, ComposesAsTwoNaiveTransposes) {
  std::mt19937 random(2);
  int composed = 0;
  for (int round = 0; round < 500; ++round) {
    Transpose first = randomTranspose(random), second = randomTranspose(random);
    if (std::optional<Relayout> both = first.relayout().then(second.relayout())) {
      EXPECT_EQ(visit(*both), second.apply(first.apply(sequence(72))));
      ++composed;
    }
  }
  EXPECT_GT(composed, 100);
}

TEST(Relayout, FindsAPermutationOfUnmergedAxes) {
  Relayout toChannelsLast = Relayout::transpose({3, 24}, {1, 0});
  EXPECT_EQ(toChannelsLast.permutationOf({1, 3, 4, 6}), (llvm::SmallVector<int64_t>{0, 2, 3, 1}));
  EXPECT_EQ(toChannelsLast.permutationOf({6, 12}), std::nullopt);
}
