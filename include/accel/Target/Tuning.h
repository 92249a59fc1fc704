// The numbers that steer the compiler's choices. None of them changes a result's value.
//
// SWEEP
#ifndef ACCEL_TARGET_TUNING_H
#define ACCEL_TARGET_TUNING_H

#include <array>
#include <cstddef>
#include <cstdint>

namespace accel::tuning {

// Overlap. `TargetCostModel::exposed` shows one part in so many of the work beside the busiest
// unit.
inline constexpr double usualParts = 2.5;
inline constexpr double partsOfOneStripe = 3;
inline constexpr double partsOnALink = 5;
inline constexpr double partsOfAnExchange = 2;
inline constexpr int followUpDepth = 2;
inline constexpr int followUpTries = 32;
inline constexpr size_t hintsForANode = 4;
inline constexpr size_t mostNeighbours = 32;
inline constexpr size_t mostGroupings = 3;
inline constexpr int layoutSweeps = 3;
inline constexpr int64_t smallRegion = 1024;
inline constexpr int64_t coloringEffort = 256;
inline constexpr size_t longestSwapPath = 32;
inline constexpr int coloringSweeps = 8;
inline constexpr int haloLookBack = 8;
inline constexpr double otherExchangesShare = 0.25;
inline constexpr double workBesideSums = 0.75;
inline constexpr double workBesideAnExchange = 0.5;
inline constexpr size_t readyLayersTried = 16;
inline constexpr int64_t leastSlack = 256;
inline constexpr int32_t fewRows = 4;
inline constexpr double cyclesPerInstruction = 24;
inline constexpr double dramShare = 0.15;
inline constexpr double drainShare = 0.25;
inline constexpr double firstLoadShare = 0.5;
inline constexpr double mostLag = 0.35;
inline constexpr int64_t piecesInScratchpad = 16;
inline constexpr size_t mostLayersInStage = 24;
inline constexpr int64_t longLinesInScratchpad = 12;
inline constexpr double tricklingShare = 0.125;
inline constexpr std::array residentShares = {0.42, 0.15, 0.0};
inline constexpr std::array totalShares = {0.92, 0.8, 0.65, 0.5};
inline constexpr std::array<std::array<double, 2>, 2> otherHaloAndLinkCosts = {
    {{3, 2}, {0.4, 0.5}}};
inline constexpr double nearBound = 0.005;
inline constexpr double leastGain = 0.0025;
inline constexpr double estimateError = 0.1;
inline constexpr double shortEstimateError = 1.0 / 3;
inline constexpr size_t shortProgram = 1000;
inline constexpr int64_t longProgram = 150'000;
inline constexpr std::array bytePrices = {1e-4, 100.0, 1.25};
inline constexpr double leastBackEndGain = 0.001;
inline constexpr int backEndSweeps = 2;
inline constexpr int64_t mostCuts = 256;

} // namespace accel::tuning

#endif // ACCEL_TARGET_TUNING_H
