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
  /// Whether the matrix unit may take a share of depthwise convs.
  bool sharesDepthwise = false;
  const tuning::Style *style = tuning::styles.data();

  // For a conv on its own. The first two are those of `TilingLimits`.
  int32_t pixels = 0;
  bool fillsAccumulators = false;
  /// It goes over its input once for every so many output rows, and holds at most `mostHeld` bytes.
  int32_t passRows = 0;
  int64_t mostHeld = INT64_MAX;

  /// Whether its layers take turns stripe by stripe, but hand their results on through DRAM.
  bool withoutRings = false;

  bool isForOneLayer() const { return streamInput || pixels != 0; }
};

/// How a conv with several tiles comes by its weights.
enum class Weights : uint8_t {
  Streamed, ///< Anew for each tile.
  Swept,    ///< Once for each stripe, whose input is held while each chunk goes over its tiles.
  Held,
};
inline constexpr std::array allWeights = {Weights::Streamed, Weights::Swept, Weights::Held};

/// The tiling of a layer that does `lines` lines at a time in a stage of `shape`.
Tiling tilingIn(const Profile &profile, int32_t layer, const StageShape &shape, int32_t lines);

/// Sets what `tiling` holds.
void chooseWhatToHold(const Profile &profile, int32_t layer, const StageShape &shape,
                      Weights weights, Tiling &tiling);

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
  /// Whether that way differs from streaming.
  bool offers(Weights weights) const {
    return weights == Weights::Streamed || costsOf(weights).differs;
  }
  StageEstimate estimate(Weights weights) const;
  /// The share of each depthwise conv that the matrix unit takes, for the layers in order.
  std::vector<double> matrixShares() const;
  /// Bytes that the stage needs whatever layers join it later.
  int64_t committedBytes() const { return peak + costs.front().held + costs.front().stagedMost; }

private:
  /// A tensor that the stage computes.
  struct Product {
    /// How far it trails the stage's first layer, as a share of the feature map.
    double lag = 0;
    /// Its bytes in the scratchpad.
    int64_t bytes = 0;
    bool comesLast = false;
  };

  /// Layers that overlap with each other, and not with those before and after them.
  struct Section {
    double matrix = 0, drain = 0, vector = 0;
    /// The vector unit's time for depthwise convs, what they would take on the other two units, and
    /// the bytes of their diagonal tiles.
    double sharable = 0, onMatrix = 0, onDrain = 0, diagonalBytes = 0, heldDiagonalBytes = 0;
    /// The matrix unit's time until the vector unit can start on them.
    double head = 0;
    /// Whether a depthwise conv has come since the last conv.
    bool trickles = false;
    size_t layers = 0;
  };
  /// What depends on how the weights come.
  struct Costs {
    int64_t parameterTraffic = 0, inputTraffic = 0;
    int64_t held = 0, streamedPiece = 0, stagedTotal = 0, stagedMost = 0;
    bool differs = false;
  };

  const Costs &costsOf(Weights weights) const { return costs[static_cast<size_t>(weights)]; }
  double matrixShareOf(const Section &section) const;
  void addWork(int32_t index, const Tiling &tiling);
  double lagOf(int32_t index) const;
  bool canJoin(int32_t index) const;
  void readFromDram(int32_t index, const Tiling &tiling, Costs &sums) const;
  void growRings(int32_t index, double lag);
  void release(int32_t index);
  void addParameters(int32_t index, const Tiling &tiling, Costs &sums) const;
  double partsInPipeline() const;

  const Profile &profile;
  const std::vector<bool> &resident;
  StageShape shape;
  llvm::SmallDenseMap<int32_t, Product, 32> products;

  int32_t last = -1;
  llvm::SmallVector<Section, 4> sections = {Section()};
  double instructions = 0;
  /// The bytes of feature maps that go to DRAM.
  int64_t outputTraffic = 0;
  std::array<Costs, allWeights.size()> costs;
  /// Feature maps in the scratchpad: now, and at most.
  int64_t held, peak;
  int64_t outputPiece = 0;
};

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_STAGEMODEL_H
