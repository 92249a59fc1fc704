#include "accel/Compiler/Compiler.h"

#include "accel/Conversion/AccelToISA.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Host/Outline.h"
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

FailureOr<isa::Program> compileFunction(func::FuncOp function, const CompileOptions &options) {
  loadDialects(*function.getContext());
  if (failed(importFunction(function)) || failed(outlineHostSegments(function, {options.noHost})))
    return failure();
  legalizeForMachine(function);
  LoweringOptions lowering = {describeLayers(function, options.target), options.noHost};

  std::vector<isa::Note> notes;
  LayoutOptions layout = {options.asPublished, nullptr, [&](Location loc, StringRef text) {
                            notes.push_back({layerName(loc), text.str()});
                          }};
  if (failed(chooseLayouts(function, options.target, layout)))
    return failure();
  FailureOr<schedule::Scheduled> scheduled = lowerToProgram(function, options.target, lowering);
  if (failed(scheduled))
    return failure();
  scheduled->program.notes = std::move(notes);
  return std::move(scheduled->program);
}

} // namespace accel
