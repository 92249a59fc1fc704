// Splits a function's layers over the cores of a target.
#ifndef ACCEL_PARTITION_PARTITION_H
#define ACCEL_PARTITION_PARTITION_H

#include "accel/Partition/Options.h"
#include "accel/Support/Target.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"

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
  /// How many devices to use; zero for all.
  int64_t devices = 0;
  /// Scales the estimated cost of an exchange of halos, against computing them twice.
  double haloCost = 1;
  /// Scales the estimated share of link time that work does not hide.
  double linkCost = 1;

  bool operator==(const PartitionHints &) const = default;
};

struct PartitionRequest {
  PartitionOptions options;
  PartitionHints hints;
};

/// Chooses each layer's split by a cost model, for each request, and lists each plan once.
/// Neighbouring requests with the same hints share most of the work.
mlir::FailureOr<std::vector<PartitionPlan>>
planPartitions(mlir::func::FuncOp function, const Target &target,
               llvm::ArrayRef<PartitionRequest> requests);

/// Rewrites `function`, or a clone of the one that was planned for, into ops on single cores with
/// an `accel.transfer` for each exchange.
void applyPartition(mlir::func::FuncOp function, const Target &target, const PartitionPlan &plan);

/// Whether the ops of `function` already name their cores.
bool isPartitioned(mlir::func::FuncOp function);

#define GEN_PASS_DECL
#include "accel/Partition/Passes.h.inc"

void registerPartitionPasses();

} // namespace accel

#endif // ACCEL_PARTITION_PARTITION_H
