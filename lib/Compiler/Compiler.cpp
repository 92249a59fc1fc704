#include "accel/Compiler/Compiler.h"

#include "Placement.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Host/Outline.h"
#include "accel/Partition/Partition.h"
#include "accel/Transforms/ChooseLayouts.h"

using namespace mlir;

namespace accel {

static void loadDialects(MLIRContext &context) {
  DialectRegistry registry;
  registerImportDependencies(registry);
  registerOutlineDependencies(registry);
  context.appendDialectRegistry(registry);
  for (StringRef name : registry.getDialectNames())
    context.getOrLoadDialect(name);
}

/// Chooses layouts and splits, unless the function already has them, and lowers it.
static FailureOr<schedule::Scheduled> layOutAndLower(func::FuncOp function,
                                                     const CompileOptions &options,
                                                     const LoweringOptions &lowering) {
  std::vector<isa::Note> notes;
  if (!isPartitioned(function)) {
    LayoutOptions layout = {options.asPublished};
    if (!lowering.isTrial)
      layout.onDecision = [&](Location loc, StringRef text) {
        notes.push_back({layerName(loc), text.str()});
      };
    if (failed(chooseLayouts(function, options.target, layout)))
      return failure();
    if (options.target.numCores() > 1 &&
        failed(placeFunction(function, options.target, options.partition, lowering)))
      return failure();
  }
  FailureOr<schedule::Scheduled> scheduled = lowerToProgram(function, options.target, lowering);
  if (succeeded(scheduled))
    scheduled->program.notes = std::move(notes);
  return scheduled;
}

/// The cycles of `function` at -O0, or zero if it does not fit there.
static int64_t timeAsPublished(func::FuncOp function, CompileOptions options,
                               LoweringOptions lowering) {
  ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &) {});
  OwningOpRef<func::FuncOp> trial = function.clone();
  options.asPublished = lowering.isTrial = true;
  FailureOr<schedule::Scheduled> scheduled = layOutAndLower(*trial, options, lowering);
  return succeeded(scheduled) ? scheduled->timeline.cycles : 0;
}

FailureOr<isa::Program> compileFunction(func::FuncOp function, const CompileOptions &options) {
  loadDialects(*function.getContext());
  if (!options.partition.switchAt.empty() && options.partition.mode != PartitionMode::Switch)
    return emitError(function.getLoc(), "a layer to switch at needs the partition mode 'switch'");
  if (failed(importFunction(function)) || failed(outlineHostSegments(function, {options.noHost})))
    return failure();
  legalizeForMachine(function);
  LoweringOptions lowering = {describeLayers(function, options.target), options.noHost};
  int64_t baseline = options.measureBaseline ? timeAsPublished(function, options, lowering) : 0;
  FailureOr<schedule::Scheduled> scheduled = layOutAndLower(function, options, lowering);
  if (failed(scheduled))
    return failure();
  scheduled->program.baselineCycles = baseline;
  return std::move(scheduled->program);
}

} // namespace accel
