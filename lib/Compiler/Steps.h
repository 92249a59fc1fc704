// What the passes of the compiler call.
#ifndef ACCEL_LIB_COMPILER_STEPS_H
#define ACCEL_LIB_COMPILER_STEPS_H

#include "accel/Conversion/AccelToISA.h"
#include "accel/Partition/Partition.h"

#include "mlir/Pass/Pass.h"

namespace accel {

/// Attributes of a function: the `isa::Layer`s and the `isa::Note`s of the program to be.
inline constexpr llvm::StringLiteral sourceLayersAttrName = "accel.source_layers",
                                     notesAttrName = "accel.notes";

/// From the options of a pass.
using NameOption = const mlir::Pass::Option<std::string> &;
mlir::FailureOr<PartitionOptions> parsePartitionOptions(NameOption mode, NameOption objective,
                                                        NameOption aggregation, NameOption switchAt,
                                                        mlir::Location loc);

struct SearchGoal {
  /// Nothing leaves every layer where it is.
  std::optional<PartitionOptions> partition;
  /// Times the last layout even where it cannot win.
  bool measuresBaseline = false;
  /// If null, the target's own.
  const TargetCostModel *costs = nullptr;
  bool printsCandidates = false;
};

/// A draft, and what finishes it.
struct Winner {
  schedule::Scheduler scheduler;
  schedule::Draft draft;
};

/// `layouts` are functions of layers that compute the same. The first gets the winner's body and
/// notes.
mlir::FailureOr<Winner> searchSchedules(llvm::ArrayRef<mlir::func::FuncOp> layouts,
                                        const Target &target, const SearchGoal &goal);

/// Emits a remark if `function`, which became `draft`, has both integer convs and float layers.
void remarkOnFloatLayers(mlir::func::FuncOp function, const schedule::Draft &draft);

} // namespace accel

#endif // ACCEL_LIB_COMPILER_STEPS_H
