// `mlir-opt` with accel's dialects and passes.
#include "accel/Compiler/Passes.h"
#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Reader/Diagnostics.h"
#include "accel/Reader/Nesting.h"
#include "accel/Registration.h"
#include "accel/Support/OutputFiles.h"
#include "accel/Support/Text.h"
#include "accel/Support/Tool.h"
#include "accel/Transforms/Passes.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/WithColor.h"

using namespace accel;

static mlir::LogicalResult checkNesting(const llvm::MemoryBuffer &input) {
  if (mlir::isBytecode(input))
    return mlir::success();
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  printDiagnostics(context, "accel-opt");
  auto file = mlir::StringAttr::get(&context, input.getBufferIdentifier());
  return verifyNesting(input.getBuffer(), file, defaultNestingLimit);
}

/// What to do about an input that does not parse, if that is known.
static llvm::StringRef adviseOn(const llvm::MemoryBuffer &input,
                                const mlir::DialectRegistry &registry) {
  mlir::MLIRContext context(registry, mlir::MLIRContext::Threading::DISABLED);
  context.allowUnregisteredDialects();
  mlir::ScopedDiagnosticHandler quiet(&context, [](mlir::Diagnostic &) {});
  bool parses = static_cast<bool>(mlir::parseSourceString(input.getBuffer(), &context));
  return parses ? "" : explainSyntax(input.getBuffer());
}

/// MLIR's help has over a thousand lines, so ours goes ahead of it.
static void printOwnHelp() {
  constexpr size_t indent = 2, width = 40;
  llvm::outs() << "accel's passes:\n\n";
  for (const auto &pass : {createOptimizeFor(),
                           createAlignGroups(),
                           createPackGroups(),
                           createFoldShuffles(),
                           createChooseLayouts(),
                           createPartitionPass(),
                           createConvertTosaToAccel(),
                           createConvertLinalgToAccel(),
                           createSimplify(),
                           createPrepareModel(),
                           createSetTarget(),
                           createImport(),
                           createOutlineHost(),
                           createLegalize(),
                           createDescribeLayers(),
                           createListLayouts(),
                           createFuse(),
                           createSearch(),
                           createConvertAccelToISA(),
                           createConvertAccelToTosa(),
                           createConvertAccelToLinalg()}) {
    pass->lookupPassInfo()->printHelpStr(indent, width);
    std::string pipeline;
    llvm::raw_string_ostream stream(pipeline);
    pass->printAsTextualPipeline(stream);
    if (llvm::StringRef defaults = llvm::StringRef(pipeline).split('{').second; !defaults.empty())
      llvm::outs().indent(2 * indent) << "by default: " << defaults.drop_back() << "\n";
  }
  llvm::outs() << "\n  --accel-compile=target=ref16 runs all that accel-compile does, and takes "
                  "its options.\n"
                  "  --remarks-filter=accel-layouts prints what they decide.\n"
                  "  --mlir-print-op-generic prints what a newer MLIR can read.\n\n";
}

int main(int argc, char **argv) {
  Tool tool("accel-opt", argc, argv);
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllPasses();
  accel::registerDialects(registry);
  accel::registerPasses();
  if (llvm::any_of(llvm::ArrayRef(argv, argc), [](llvm::StringRef word) {
        return word == "--help" || word == "-help" || word == "-h";
      }))
    printOwnHelp();
  auto [inputPath, outputPath] =
      mlir::registerAndParseCLIOptions(argc, argv, "accel optimizer\n", registry);
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();

  // MLIR's own main writes the output in place, and so leaves half of it after a kill.
  bool onlyLists = config.shouldShowDialects() || config.shouldListPasses();
  auto input = onlyLists ? llvm::MemoryBuffer::getMemBuffer("")
                         : llvm::MemoryBuffer::getFileOrSTDIN(inputPath);
  if (!input)
    return tool.finish(makeError("cannot read '{0}': {1}", inputPath, input.getError().message()));
  if (mlir::failed(checkNesting(**input)))
    return EXIT_FAILURE;
  OutputFiles files;
  llvm::Expected<llvm::raw_ostream &> output = files.open(outputPath);
  if (!output)
    return tool.finish(output.takeError());
  if (mlir::failed(mlir::MlirOptMain(*output, llvm::MemoryBuffer::getMemBuffer(**input), registry,
                                     config))) {
    if (llvm::StringRef advice = adviseOn(**input, registry); !advice.empty())
      llvm::WithColor::note(llvm::errs(), "accel-opt") << advice << "\n";
    return EXIT_FAILURE;
  }
  return tool.finish(files.commit());
}
