#include "accel/Compiler/Compiler.h"

#include "FloatLayers.h"
#include "HostPrograms.h"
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

static FailureOr<schedule::Scheduled> placeAndLower(func::FuncOp function, const Target &target,
                                                    const Placement &placement,
                                                    LoweringOptions lowering) {
  if (placement.plan)
    applyPartition(function, target, *placement.plan);
  lowering.budget = placement.budget;
  return lowerToProgram(function, target, std::move(lowering));
}

static FailureOr<std::vector<isa::Note>> layOut(func::FuncOp function, const Target &target,
                                                bool asPublished) {
  std::vector<isa::Note> notes;
  auto note = [&](Location loc, StringRef text) { notes.push_back({layerName(loc), text.str()}); };
  if (failed(chooseLayouts(function, target, {asPublished, nullptr, note})))
    return failure();
  return notes;
}

namespace {
/// A function as the published methods lay it out.
struct Baseline {
  /// Null if it is not needed, or is the same as the function that was laid out by cost.
  OwningOpRef<func::FuncOp> function;
  std::vector<isa::Note> notes;
};
} // namespace

/// The cost model of layouts cannot see how the units will overlap. So the methods as published
/// are timed as well, and replace `function` and `scheduled` in the rare case that they are faster.
static LogicalResult compareWith(Baseline baseline, func::FuncOp function,
                                 schedule::Scheduled &scheduled, const CompileOptions &options,
                                 const LoweringOptions &lowering) {
  int64_t cycles = scheduled.timeline.cycles;
  FailureOr<Placement> placement =
      choosePlacement(*baseline.function, options.target, options.partition, lowering.layers,
                      options.measureBaseline ? INT64_MAX : cycles);
  if (failed(placement))
    return failure();
  if (placement->budget && placement->cycles < cycles &&
      options.partition.objective == Objective::Latency) {
    // Its remarks would repeat those already made.
    ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &diagnostic) {
      return success(diagnostic.getSeverity() == DiagnosticSeverity::Remark);
    });
    function.getBody().takeBody(baseline.function->getBody());
    FailureOr<schedule::Scheduled> faster =
        placeAndLower(function, options.target, *placement, lowering);
    if (failed(faster))
      return failure();
    scheduled = std::move(*faster);
    scheduled.program.notes = std::move(baseline.notes);
  }
  scheduled.program.baselineCycles = options.measureBaseline ? placement->cycles : 0;
  return success();
}

/// Lays out `copy`, a copy of what `function` was before its own layout.
static FailureOr<Baseline> layOutBaseline(OwningOpRef<func::FuncOp> copy, func::FuncOp function,
                                          const Target &target) {
  if (!copy)
    return Baseline{};
  FailureOr<std::vector<isa::Note>> notes = layOut(*copy, target, /*asPublished=*/true);
  if (failed(notes))
    return failure();
  if (OperationEquivalence::isEquivalentTo(function, *copy, OperationEquivalence::IgnoreLocations))
    return Baseline{};
  return Baseline{std::move(copy), std::move(*notes)};
}

static FailureOr<schedule::Scheduled> layOutAndLower(func::FuncOp function,
                                                     const CompileOptions &options,
                                                     const LoweringOptions &lowering) {
  const Target &target = options.target;
  OwningOpRef<func::FuncOp> copy;
  if (!options.asPublished && hasLayoutChoices(function) &&
      (options.measureBaseline || options.partition.objective == Objective::Latency))
    copy = function.clone();
  FailureOr<std::vector<isa::Note>> notes = layOut(function, target, options.asPublished);
  if (failed(notes))
    return failure();
  FailureOr<Baseline> baseline = layOutBaseline(std::move(copy), function, target);
  FailureOr<Placement> placement =
      choosePlacement(function, target, options.partition, lowering.layers);
  if (failed(baseline) || failed(placement))
    return failure();
  FailureOr<schedule::Scheduled> scheduled = placeAndLower(function, target, *placement, lowering);
  if (failed(scheduled))
    return failure();
  scheduled->program.notes = std::move(*notes);
  scheduled->program.baselineCycles = options.measureBaseline ? scheduled->timeline.cycles : 0;
  if (baseline->function &&
      failed(compareWith(std::move(*baseline), function, *scheduled, options, lowering)))
    return failure();
  return scheduled;
}

static FailureOr<isa::Program> importAndLower(func::FuncOp function,
                                              const CompileOptions &options) {
  loadDialects(*function.getContext());
  if (!options.partition.switchAt.empty() && options.partition.mode != PartitionMode::Switch)
    return emitError(function.getLoc(), "a layer to switch at needs the partition mode 'switch'");
  if (failed(importFunction(function)) || failed(outlineHostSegments(function, {options.noHost})) ||
      failed(checkMapSizes(function)))
    return failure();
  legalizeForMachine(function);
  LoweringOptions lowering = {describeLayers(function, options.target), options.noHost};
  FailureOr<schedule::Scheduled> scheduled =
      isPartitioned(function) ? lowerToProgram(function, options.target, lowering)
                              : layOutAndLower(function, options, lowering);
  if (failed(scheduled))
    return failure();
  remarkOnFloatLayers(function, *scheduled);
  return std::move(scheduled->program);
}

FailureOr<isa::Program> compileFunction(func::FuncOp function, const CompileOptions &options) {
  FailureOr<isa::Program> program = importAndLower(function, options);
  if (failed(program) || failed(addHostPrograms(function, *program)))
    return failure();
  return program;
}

} // namespace accel
