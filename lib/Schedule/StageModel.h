// Estimates the time and the scratchpad bytes of a stage as layers join it.
#ifndef ACCEL_LIB_SCHEDULE_STAGEMODEL_H
#define ACCEL_LIB_SCHEDULE_STAGEMODEL_H

#include "Profile.h"
#include "Tiling.h"

#include "llvm/ADT/DenseMap.h"

namespace accel::schedule {

/// How a stage runs.
struct StageShape {
  int32_t stripes = 1;
  int64_t pieceBytes = 0;
  bool streamInput = false;
};

/// The tiling of a layer that does `lines` lines at a time in a stage of `shape`.
Tiling tilingIn(const Profile &profile, int32_t layer, const StageShape &shape, int32_t lines);

/// Whether a layer holds its parameters even in a stage that streams its weights.
bool alwaysHolds(const Profile &profile, int32_t layer, const StageShape &shape);

struct StageEstimate {
  double cycles = 0;
  int64_t bytes = 0;
  /// The part of `bytes` for pieces that pass through.
  int64_t reserve = 0;
  /// The part for feature maps.
  int64_t tensorBytes = 0;
};

class StageModel {
public:
  /// `residentBytes` are those of the resident tensors that are live when the stage starts.
  StageModel(const Profile &profile, const std::vector<bool> &resident, int64_t residentBytes,
             StageShape shape)
      : profile(profile), resident(resident), shape(shape), held(residentBytes),
        peak(residentBytes) {}

  /// Adds the next layer, unless it cannot run in this stage.
  bool append(int32_t index);
  StageEstimate estimate(bool holdWeights) const;
  /// Bytes that the stage needs whatever layers join it later.
  int64_t committedBytes() const { return peak + heldParameters[0] + stagedMost; }

private:
  /// A tensor that the stage computes.
  struct Product {
    /// How far it trails the stage's first layer, as a share of the feature map.
    double lag = 0;
    /// Its bytes in the scratchpad.
    int64_t bytes = 0;
    bool comesLast = false;
  };

  double lagOf(int32_t index) const;
  bool canJoin(int32_t index) const;
  void readFromDram(int32_t index, Read read, const Tiling &tiling, int64_t &staged);
  void growRings(int32_t index, double lag);
  void release(int32_t index);
  void addParameters(int32_t index, const Tiling &tiling);
  double partsInPipeline() const;

  const Profile &profile;
  const std::vector<bool> &resident;
  StageShape shape;
  llvm::SmallDenseMap<int32_t, Product, 32> products;

  int32_t last = -1;
  double matrix = 0, drain = 0, vector = 0;
  double instructions = 0;
  /// DRAM traffic of feature maps.
  int64_t tensorTraffic = 0;
  /// Indexed by whether the stage holds its weights.
  std::array<int64_t, 2> parameterTraffic = {}, heldParameters = {}, streamedPiece = {};
  /// Feature maps in the scratchpad: now, and at most.
  int64_t held, peak;
  int64_t stagedTotal = 0, stagedMost = 0, outputPiece = 0;
};

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_STAGEMODEL_H
