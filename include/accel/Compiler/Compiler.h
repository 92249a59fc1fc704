// From a model to a program.
#ifndef ACCEL_COMPILER_COMPILER_H
#define ACCEL_COMPILER_COMPILER_H

#include "accel/ISA/Program.h"
#include "accel/Partition/Options.h"
#include "accel/Reader/ModelReader.h"
#include "accel/Target/CostModel.h"

#include "mlir/Pass/PassManager.h"

namespace accel {

struct CompileOptions {
  Target target;
  /// -O0: the channel methods as published, with no search.
  bool asPublished = false;
  /// Makes an op that needs the host an error.
  bool noHost = false;
  /// Also times the model at -O0, for the report.
  bool measureBaseline = false;
  PartitionOptions partition;
  /// Chooses layouts, partitions and stages. If null, the target's own.
  const TargetCostModel *costModel = nullptr;
  /// To standard error: each candidate of the search, and the winner's stages.
  bool printCandidates = false, printPlan = false;
  /// Optional. Sets the pass manager up to print IR or to time passes.
  std::function<mlir::LogicalResult(mlir::PassManager &)> instrument;
};

/// Compiles a function that `readModel` gave. Errors and remarks are the context's diagnostics.
/// Afterwards `function` is the laid-out and placed IR that the program was made from. The program
/// does not depend on the context.
mlir::FailureOr<isa::Program> compileFunction(mlir::func::FuncOp function,
                                              const CompileOptions &options);

} // namespace accel

#endif // ACCEL_COMPILER_COMPILER_H
