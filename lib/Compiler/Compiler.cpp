#include "accel/Compiler/Compiler.h"

#include "accel/Compiler/Passes.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Queries.h"

using namespace mlir;

namespace accel {

void buildCompilePipeline(OpPassManager &passes, const PipelineOptions &options) {
  passes.addPass(createImport());
  passes.addNestedPass<func::FuncOp>(createOutlineHost({options.lowering.noHost}));
  passes.addNestedPass<func::FuncOp>(createLegalize());
  passes.addNestedPass<func::FuncOp>(createDescribeLayers());
  passes.addNestedPass<func::FuncOp>(createExpand());
  // The cost model cannot see all of how units overlap, so the published layout may be the faster.
  passes.addPass(createListLayouts({options.asPublished, /*rival=*/true}, options.costs));
  passes.addNestedPass<func::FuncOp>(createFuse());
  passes.addPass(createSearch(options.search, options.costs));
  passes.addPass(createConvertAccelToISA(options.lowering, options.result));
}

FailureOr<isa::Program> compileFunction(func::FuncOp function, const CompileOptions &options) {
  auto module = cast<ModuleOp>(function->getParentOp());
  module->setAttr(targetAttrName,
                  StringAttr::get(module.getContext(), printTargetBriefly(options.target)));
  const auto &[mode, objective, aggregation, switchAt] = options.partition;
  SearchOptions search = {nameOf(mode).str(), nameOf(objective).str(), nameOf(aggregation).str(),
                          switchAt,           options.measureBaseline, options.printCandidates};
  isa::Program program;
  PassManager passes(module->getName());
  buildCompilePipeline(passes, {options.asPublished,
                                search,
                                {options.noHost, options.printPlan},
                                options.costModel,
                                &program});
  if ((options.instrument && failed(options.instrument(passes))) || failed(passes.run(module)))
    return failure();
  return program;
}

} // namespace accel
