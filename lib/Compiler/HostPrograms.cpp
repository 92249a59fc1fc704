// Spares a run the loading of MLIR, where the interpreter can do a host segment's work.
#include "Steps.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Host/HostProgram.h"
#include "accel/Host/Outline.h"
#include "accel/ISA/Verifier.h"
#include "accel/Transforms/ChooseLayouts.h"

#include "llvm/ADT/StringMap.h"

using namespace mlir;

namespace accel {

static bool suitsHostProgram(Operation &op) {
  // The host reports an integer division by zero, which the machine does not.
  if (auto arithmetic = dyn_cast<ElementwiseOp>(op))
    return arithmetic.getKind() != ElementwiseKind::Div || isFloat(elementTypeOf(arithmetic));
  return llvm::isa<AccelDialect>(op.getDialect()) || llvm::isa<func::ReturnOp>(op) ||
         (op.getNumResults() == 1 && isConstant(op.getResult(0)));
}

/// Nothing if the ISA cannot express the segment, or it does not fit.
static FailureOr<std::optional<isa::Program>> compileHostProgram(HostOp segment) {
  ScopedDiagnosticHandler quiet(segment.getContext(), [](Diagnostic &diagnostic) {
    return success(diagnostic.getSeverity() == DiagnosticSeverity::Remark);
  });
  OwningOpRef<ModuleOp> module = copyForHost(segment.getRegion());
  auto function = cast<func::FuncOp>(module->getBody()->front());
  function->setAttr(hostProgramAttrName, UnitAttr::get(segment.getContext()));
  if (failed(importFunction(function)))
    return failure();
  std::optional<isa::Program> program;
  {
    // A feature map that is too large stays with MLIR.
    ScopedDiagnosticHandler silent(segment.getContext(), [](Diagnostic &) {});
    if (!llvm::all_of(function.front(), suitsHostProgram) || failed(legalizeForMachine(function)))
      return program;
  }
  Target ref16;
  // The search saves cycles by giving each channel its own row, which the interpreter pays for.
  if (failed(chooseLayouts(function, ref16, {.asPublished = true})))
    return failure();
  formLayers(function.front());
  FailureOr<std::optional<Winner>> winner = searchSchedules(function, ref16, {.mayNotFit = true});
  if (failed(winner))
    return failure();
  if (*winner && !(*winner)->draft.isOverfull)
    if (llvm::Error error =
            (*winner)->scheduler.finish(std::move((*winner)->draft)).moveInto(program))
      return emitError(segment.getLoc(), toString(std::move(error)));
  return program;
}

/// Drops what only the statistics read.
static isa::Program stripDescriptions(isa::Program program) {
  program.layers.clear();
  program.memory.clear();
  program.hostOps = 0;
  for (isa::Phase &phase : program.phases)
    for (std::vector<isa::Instruction> &code : phase.cores)
      for (isa::Instruction &instruction : code)
        instruction.layer = -1;
  return program;
}

LogicalResult addHostPrograms(func::FuncOp function, isa::Program &program) {
  std::vector<isa::Program> hostPrograms;
  llvm::StringMap<int32_t> indexOfSource;
  for (HostOp segment : function.getOps<HostOp>()) {
    std::string source = serializeHostSegment(segment);
    if (indexOfSource.contains(source))
      continue;
    FailureOr<std::optional<isa::Program>> compiled = compileHostProgram(segment);
    if (failed(compiled))
      return failure();
    if (*compiled) {
      indexOfSource[source] = static_cast<int32_t>(hostPrograms.size());
      hostPrograms.push_back(stripDescriptions(std::move(**compiled)));
    }
  }
  if (hostPrograms.empty())
    return success();

  isa::Program changed = program;
  changed.hostPrograms = std::move(hostPrograms);
  for (isa::Phase &phase : changed.phases)
    for (isa::HostStep &step : phase.host)
      if (auto *call = std::get_if<isa::HostCall>(&step);
          call && indexOfSource.contains(call->source))
        call->program = indexOfSource.at(std::exchange(call->source, {}));
  // Host programs count toward the limits of the whole, which sources do not.
  if (llvm::Error error = isa::verify(changed))
    emitRemark(function.getLoc(),
               "the host's segments are stored as MLIR text, because as programs ")
        << llvm::toString(std::move(error));
  else
    program = std::move(changed);
  return success();
}

} // namespace accel
