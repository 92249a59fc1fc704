// The passes of the compiler, and the pipeline that runs them.
#ifndef ACCEL_COMPILER_PASSES_H
#define ACCEL_COMPILER_PASSES_H

#include "accel/ISA/Program.h"
#include "accel/Target/CostModel.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace accel {

#define GEN_PASS_DECL
#include "accel/Compiler/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "accel/Compiler/Passes.h.inc"

// With `costs`, these choose by that model in place of the target's own. It must outlive the pass.
std::unique_ptr<mlir::Pass> createListLayouts(ListLayoutsOptions options,
                                              const TargetCostModel *costs);
std::unique_ptr<mlir::Pass> createSearch(SearchOptions options, const TargetCostModel *costs);
/// With `result`, the program goes there and the function stays: ops for it would be slow to make.
std::unique_ptr<mlir::Pass> createConvertAccelToISA(ConvertAccelToISAOptions options,
                                                    isa::Program *result);

struct PipelineOptions {
  bool asPublished = false;
  SearchOptions search;
  ConvertAccelToISAOptions lowering;
  const TargetCostModel *costs = nullptr;
  isa::Program *result = nullptr;
};

/// Every step after `--accel-prepare-model` and `--accel-set-target`, on a module.
void buildCompilePipeline(mlir::OpPassManager &passes, const PipelineOptions &options);

} // namespace accel

#endif // ACCEL_COMPILER_PASSES_H
