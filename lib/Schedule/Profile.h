// What the planner knows of each layer and tensor, whatever the plan.
#ifndef ACCEL_LIB_SCHEDULE_PROFILE_H
#define ACCEL_LIB_SCHEDULE_PROFILE_H

#include "Geometry.h"
#include "accel/Target/CostModel.h"

namespace accel::schedule {

/// The rows that a layer reads of one tensor, through one input.
struct Read {
  int32_t tensor = 0;
  int32_t input = 0;
  int32_t rows = 0;
};

/// For each line of a layer's domain, the lines of an input that it and the later lines start at,
/// and that it and the earlier lines end at.
using LineNeeds = std::vector<Interval>;

struct LayerProfile {
  /// The cost model's time for each unit, if every tile has enough pixels.
  double matrix = 0, drain = 0, vector = 0;
  /// The matrix unit's true cycles in that case.
  double leastMatrix = 0;
  /// Weights and parameters.
  int64_t parameterBytes = 0;
  int32_t lines = 1;
  /// The fewest lines that keep the matrix unit busy while the next tile loads.
  int32_t leastLines = 1;
  /// In attention, the lines that share a matrix, which stripes should divide. Else zero.
  int32_t headLines = 0;
  /// The tensor whose ring its result can take over, or -1.
  int32_t overwrites = -1;
  llvm::SmallVector<Read, 2> reads;
  llvm::SmallVector<LineNeeds, 2> needs;
  /// For each input, the most lines that must be there at once: those that one line needs, or those
  /// past the last that is read, which the producer makes in one step.
  llvm::SmallVector<int32_t, 2> widestNeeds;
  /// Whether a pool takes its result whole, so that what follows waits for all of it.
  bool endsInBarrier = false;
  /// Whether it reads a tensor of another core.
  bool crossesCores = false;
};

struct Profile {
  Profile(const Graph &graph, const TargetCostModel &costs);
  /// The cycles, of device 0, of the busiest matrix unit or link port. No plan takes fewer.
  double leastCycles() const;

  const Graph &graph;
  const TargetCostModel &costs;
  std::vector<LayerProfile> layers;
  /// The last layer that reads each tensor, or -1.
  std::vector<int32_t> lastReader;
  /// The layers that work on each core, in order: its own, and the moves that read from it.
  std::vector<std::vector<int32_t>> cores;
  /// Whether any depthwise conv reads several lines for one.
  bool hasDepthwiseHalos = false;
  /// Above 1 for a graph that is so large that the length of its program matters.
  double instructionWeight = 1;
};

/// Whether an element-wise layer is the last to read a tensor of its own size, and reads all of it.
bool mayOverwrite(const Profile &profile, int32_t layer, Read read);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_PROFILE_H
