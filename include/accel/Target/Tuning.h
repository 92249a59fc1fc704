// The numbers that steer the compiler's choices. None of them changes a result's value.
//
// A weight is a round number that was chosen by trial on the zoo. A limit bounds the time of a
// search. Brackets give the change in cycles, in percent, when the number is halved and when it is
// doubled: the geometric mean over 19 int8 CNNs on ref16, or on ref16x4 for partitions. Without
// brackets, both are below 0.05, unless the section says otherwise.
#ifndef ACCEL_TARGET_TUNING_H
#define ACCEL_TARGET_TUNING_H

#include <array>
#include <cstdint>

namespace accel::tuning {
// clang-format off

// Overlap, as weights. Of the work beside the busiest unit, one part in so many shows:
constexpr double usualParts = 2.5;      // before stages are known
constexpr double partsOfOneStripe = 3;  // in a stage that overlaps by channels [+0.3, 0]
constexpr double partsOnALink = 5;      // of a tensor that is sent as it is made [-0.1, +0.3]
constexpr double partsOfAnExchange = 2; // of the transfers and sums in an exchange [-0.3, -0.1]

// Moves between pixels and lanes: a weight, without figures.
constexpr int64_t rowsForAPart = 64; // the time that each part or tile takes to start

// Layouts: limits. A change is followed up over so many reads, with so many layouts tried.
constexpr int followUpDepth = 2, followUpTries = 32; // the depth: [+0.1, 0]
constexpr size_t hintsForANode = 4;     // the reads that suggest a tensor's layout
constexpr size_t mostNeighbours = 32;   // the most users and sources of one that is followed up
constexpr size_t mostGroupings = 3;     // the groupings of its convs that a tensor tries
constexpr int layoutSweeps = 3;         // the passes over all tensors
constexpr int64_t smallRegion = 1024;   // up to so many channels, every start is improved in full
constexpr int64_t coloringEffort = 256; // the steps of lane colouring, for each vertex and edge
constexpr size_t longestSwapPath = 32;  // the longest chain of swaps between two lanes
constexpr int coloringSweeps = 8;       // the passes over all such chains

// Partitions: a limit, and weights.
constexpr int haloLookBack = 8;              // the layers through which a halo may be recomputed
constexpr double otherExchangesShare = 0.25; // what shows of a layer's exchanges but the longest
constexpr double workBesideSums = 0.75;      // the share of a conv that hides its sums [+0.3, 0]
constexpr double workBesideAnExchange = 0.5; // of its neighbours that hides an input [-0.1, -0.1]

// Stages: weights. The first favours little DRAM traffic among equals.
constexpr double dramShare = 0.15;            // of DRAM's time, even if it is hidden [-0.15, +0.1]
constexpr double drainShare = 0.25;           // of the drain's time, beside the rest [-0.1, -0.1]
constexpr double firstLoadShare = 0.5;        // what shows of the first load of held weights
constexpr double mostLag = 0.35;              // of a tensor's lines, by which the last layer trails
constexpr double tricklingShare = 0.125;      // a source this slow starts a conv early [-0.1, 0]
constexpr int32_t fewRows = 4;                // worth a fetch, and enough to pipeline [+0.6, +0.2]
constexpr int64_t piecesInScratchpad = 16;    // sets the size of a streamed piece [+0.2, -0.2]
constexpr int64_t longLinesInScratchpad = 12; // if fewer lines fit, a stripe may be one line
constexpr double ringErrorShare = 0.08; // of the scratchpad, by which rings may pass their estimate
constexpr double spilledScoresCost = 8; // times their DRAM time, so that attention stays on chip
constexpr int64_t leastSlack = 256;           // fewer cycles between uses of an address are as none

// Stages: weights, without figures.
constexpr double leastMatrixShare = 0.04;    // of a depthwise conv, for the matrix unit to take any
constexpr double bytesPerInstruction = 100;  // of code, for each that is counted
constexpr double longRun = 5e7;              // past so many cycles, an instruction weighs more,
constexpr double mostInstructionWeight = 12; // in proportion, and up to this

// Stages: weights whose best values differ from layer to layer. The first style plans every
// candidate. The others plan the winner again, and the clock picks among them stage by stage.
// The figures of the other sections are for the first style alone.
struct Style {
  double cyclesPerInstruction;  // charged, so as to favour short programs
  int32_t chunks;               // of rows, in which one stripe passes from layer to layer
  int64_t mostDepthwiseSteps;   // in one instruction, which short ones have to wait behind
  int32_t spareStripes;         // in a ring, by which its producer may run ahead
  double vectorWeight;          // on the vector unit's time, when the matrix unit's share is set
  int32_t thinness;             // a stripe may have so many times too few pixels for a tile
  int64_t pieces;               // in the scratchpad, which sets the size of a streamed one
  double resident;              // the share for tensors that stay, if not the winner's
  double total = 0.97;          // the share that a plan may fill
};
inline constexpr std::array<Style, 8> styles = {{{24, 4, INT32_MAX, 1, 0.97, 1, 16, -1, 0.92},
                                                 {12, 8, 4000, 1, 0.97, 1, 16, -1, 0.88},
                                                 {12, 8, 2000, 2, 1, 1, 32, -1},
                                                 {6, 6, 8000, 1, 0.85, 8, 32, -1},
                                                 {48, 8, 3000, 2, 0.92, 1, 10, -1},
                                                 {6, 8, 3000, 1, 1, 8, 64, 0.28},
                                                 {12, 4, 4000, 1, 0.92, 2, 32, 0.62},
                                                 {12, 12, 2000, 1, 0.97, 4, 24, 0.07}}};
constexpr double worthRestyling = 0.01;      // a winner this far above its busiest unit's time,
constexpr int64_t longForRestyling = 40'000; // with fewer instructions than this
constexpr double restylingGain = 0.03;       // a rival this near to the winner,
constexpr int64_t longForRivals = 20'000;    // with fewer instructions than this
constexpr size_t stitchings = 3;             // plans that are made of the best parts of others

// The search: limits, without figures.
constexpr int replannings = 5;            // of the stages that fragmentation defeats,
constexpr double shareAfterMisfit = 0.92; // each time for this share of their bytes
constexpr double nearRival = 0.15;        // fewer cores that come this near get every partition
constexpr size_t mostLayersWithoutRings = 3;

// The search: limits.
constexpr size_t mostLayersInStage = 24; // [-0.1, 0]
constexpr size_t mostLayersAndScalarSteps = 96;
constexpr size_t convsOvertaken = 16; // by one that still waits for its weights
constexpr size_t readyLayersTried = 16;  // for each step of the order with the lowest peak
constexpr int64_t longProgram = 150'000; // with more instructions, one budget has to do
constexpr double nearBound = 0.005;      // this near the busiest unit's time, a schedule is final
constexpr double leastGain = 0.0025;     // what a budget with more spills must gain
// The list scheduler's time may be this far above the clock's; more in a short program.
constexpr double estimateError = 0.1, shortEstimateError = 1.0 / 3;
constexpr size_t shortProgram = 1000;
// The shares of the scratchpad for tensors that stay between stages, in turn [-0.1, +0.1].
constexpr std::array residentShares = {0.42, 0.15, 0.0};

// Steps that cover a range, and have no figures. The shares of the scratchpad that a plan may fill:
constexpr std::array totalShares = {0.92, 0.75, 0.5};
// The pieces that the scratchpad holds for a conv on its own, and the least pixels of its tiles:
constexpr std::array<int64_t, 3> piecesOfALoneConv = {6, 16, 48};
constexpr int64_t leastTilePixels = 8;
// The factors on the costs of halos and of links with which further partitions are planned:
constexpr std::array<std::array<double, 2>, 2> otherHaloAndLinkCosts = {{{3, 2}, {0.4, 0.5}}};
// The least and the most cycles that a byte of weights is worth where DRAM is short, and the step:
constexpr std::array bytePrices = {1e-4, 100.0, 1.25};

// Other back ends: limits, without figures.
constexpr double leastBackEndGain = 0.001; // the share of the whole that a change must gain
constexpr int backEndSweeps = 2;           // the passes over all choices
constexpr int64_t mostCuts = 256;          // the places at which a conv may be cut

// clang-format on
} // namespace accel::tuning

#endif // ACCEL_TARGET_TUNING_H
