#include "accel/Compiler/Compiler.h"

#include "Placement.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Host/Outline.h"
#include "accel/Partition/Partition.h"
#include "accel/Transforms/ChooseLayouts.h"

#include "mlir/IR/OperationSupport.h"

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

static FailureOr<schedule::Scheduled> placeAndLower(func::FuncOp function,
                                                    const CompileOptions &options,
                                                    const LoweringOptions &lowering) {
  if (options.target.numCores() > 1 &&
      failed(placeFunction(function, options.target, options.partition, lowering)))
    return failure();
  return lowerToProgram(function, options.target, lowering);
}

static FailureOr<std::vector<isa::Note>> layOut(func::FuncOp function, const Target &target,
                                                bool asPublished) {
  std::vector<isa::Note> notes;
  auto note = [&](Location loc, StringRef text) { notes.push_back({layerName(loc), text.str()}); };
  if (failed(chooseLayouts(function, target, {asPublished, nullptr, note})))
    return failure();
  return notes;
}

/// The cycles of `function`, or zero if it does not fit or cannot beat `cyclesToBeat`.
static int64_t timeTrial(func::FuncOp function, const CompileOptions &options,
                         LoweringOptions lowering, int64_t cyclesToBeat) {
  ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &) {});
  lowering.trial = {cyclesToBeat};
  FailureOr<schedule::Scheduled> scheduled = placeAndLower(function, options, lowering);
  return succeeded(scheduled) ? scheduled->timeline.cycles : 0;
}

/// The cost model of layouts cannot see how the units will overlap. So the methods as published
/// are timed as well, and taken in the rare case that they are faster.
static FailureOr<isa::Program> layOutAndLower(func::FuncOp function, const CompileOptions &options,
                                              const LoweringOptions &lowering) {
  OwningOpRef<func::FuncOp> published = function.clone();
  FailureOr<std::vector<isa::Note>> notes = layOut(function, options.target, options.asPublished);
  FailureOr<std::vector<isa::Note>> publishedNotes = notes;
  if (succeeded(notes) && !options.asPublished)
    publishedNotes = layOut(*published, options.target, true);
  if (failed(publishedNotes))
    return failure();
  bool isSame = options.asPublished ||
                OperationEquivalence::isEquivalentTo(function, *published,
                                                     OperationEquivalence::IgnoreLocations);
  FailureOr<schedule::Scheduled> scheduled = placeAndLower(function, options, lowering);
  if (failed(scheduled))
    return failure();
  int64_t cycles = scheduled->timeline.cycles;
  int64_t baseline = isSame ? cycles
                            : timeTrial(*published, options, lowering,
                                        options.measureBaseline ? INT64_MAX : cycles);
  if (baseline > 0 && baseline < cycles && options.partition.objective == Objective::Latency) {
    // Its remarks would repeat those already made.
    ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &diagnostic) {
      return success(diagnostic.getSeverity() == DiagnosticSeverity::Remark);
    });
    function.getBody().takeBody(published->getBody());
    notes = publishedNotes;
    scheduled = lowerToProgram(function, options.target, lowering);
    if (failed(scheduled))
      return failure();
  }
  scheduled->program.notes = std::move(*notes);
  scheduled->program.baselineCycles = options.measureBaseline ? baseline : 0;
  return std::move(scheduled->program);
}

FailureOr<isa::Program> compileFunction(func::FuncOp function, const CompileOptions &options) {
  loadDialects(*function.getContext());
  if (!options.partition.switchAt.empty() && options.partition.mode != PartitionMode::Switch)
    return emitError(function.getLoc(), "a layer to switch at needs the partition mode 'switch'");
  if (failed(importFunction(function)) || failed(outlineHostSegments(function, {options.noHost})))
    return failure();
  legalizeForMachine(function);
  LoweringOptions lowering = {describeLayers(function, options.target), options.noHost};
  if (!isPartitioned(function))
    return layOutAndLower(function, options, lowering);
  FailureOr<schedule::Scheduled> scheduled = lowerToProgram(function, options.target, lowering);
  if (failed(scheduled))
    return failure();
  return std::move(scheduled->program);
}

} // namespace accel
