// Splits a function's layers over the cores of a target.
#ifndef ACCEL_PARTITION_PARTITION_H
#define ACCEL_PARTITION_PARTITION_H

#include "accel/Dialect/Accel/Queries.h"
#include "accel/Partition/Options.h"
#include "accel/Target/CostModel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace accel {

/// How one layer is split.
struct Split {
  enum class Kind : uint8_t {
    Outputs,    ///< Each core computes a part of the result.
    Inputs,     ///< Each core sums over a part of the input, and the sums are then added.
    Replicated, ///< Each core computes all of it.
  };
  Kind kind = Kind::Outputs;
  /// The parts along images, lines, columns and channels. All ones leaves it on one core.
  std::array<int32_t, 4> grid = {1, 1, 1, 1};
  /// Each core also computes the halo that its next layers read, and so does not receive it.
  bool recomputesHalo = false;

  bool cutsPixels() const { return grid[0] * grid[1] * grid[2] > 1; }
  bool cutsChannels() const { return grid[3] > 1; }
  bool operator==(const Split &) const = default;
};

struct PartitionPlan {
  /// The cores that work. The first takes the layers that are not split.
  std::vector<int32_t> cores;
  /// One for each layer, in order.
  std::vector<Split> splits;
  Aggregation aggregation = Aggregation::Auto;

  bool operator==(const PartitionPlan &) const = default;
};

/// What the cost model cannot know, so that a caller can try several and time the results.
struct PartitionHints {
  /// The cores to use, as `listCoreSets` gives them; none for all.
  std::vector<int32_t> cores;
  /// Scales the estimated cost of an exchange of halos, against computing them twice.
  double haloCost = 1;
  /// Scales the estimated share of link time that work does not hide.
  double linkCost = 1;
  /// Takes the fastest plan, even if its weights do not seem to fit DRAM.
  bool ignoresDram = false;

  bool operator==(const PartitionHints &) const = default;
};

/// The sets of cores that are worth a try: first all, and then smaller ones, which leave out the
/// weakest devices, some devices, or some cores of each. The first core of each is its best.
std::vector<std::vector<int32_t>> listCoreSets(const Target &target);

struct PartitionRequest {
  PartitionOptions options;
  PartitionHints hints;
};

/// Chooses each layer's split by `costs`, and gives a plan for each request. Neighbouring requests
/// with the same hints share most of the work. `function` must have layers.
mlir::FailureOr<std::vector<PartitionPlan>>
planPartitions(mlir::func::FuncOp function, const Target &target, const TargetCostModel &costs,
               llvm::ArrayRef<PartitionRequest> requests);

/// Rewrites `function`, or a clone of the one that was planned for, into layers on single cores
/// with an `accel.transfer` for each exchange.
void applyPartition(mlir::func::FuncOp function, const Target &target, const PartitionPlan &plan);

/// Whether any op of `function` names its core.
inline bool isPartitioned(mlir::func::FuncOp function) {
  return llvm::any_of(function.getOps(),
                      [](mlir::Operation &op) { return namedCoreOf(&op).has_value(); });
}

} // namespace accel

#endif // ACCEL_PARTITION_PARTITION_H
