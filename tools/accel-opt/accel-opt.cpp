// `mlir-opt` with accel's dialects and passes.
#include "accel/Registration.h"
#include "accel/Support/OutputFiles.h"
#include "accel/Support/Text.h"
#include "accel/Support/Tool.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace accel;

int main(int argc, char **argv) {
  Tool tool("accel-opt", argc, argv);
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllPasses();
  accel::registerDialects(registry);
  accel::registerPasses();
  auto [inputPath, outputPath] =
      mlir::registerAndParseCLIOptions(argc, argv, "accel optimizer\n", registry);
  auto config = mlir::MlirOptMainConfig::createFromCLOptions();

  // MLIR's own main writes the output in place, and so leaves half of it after a kill.
  bool onlyLists = config.shouldShowDialects() || config.shouldListPasses();
  auto input = onlyLists ? llvm::MemoryBuffer::getMemBuffer("")
                         : llvm::MemoryBuffer::getFileOrSTDIN(inputPath);
  if (!input)
    return tool.finish(makeError("cannot read '{0}': {1}", inputPath, input.getError().message()));
  OutputFiles files;
  llvm::Expected<llvm::raw_ostream &> output = files.open(outputPath);
  if (!output)
    return tool.finish(output.takeError());
  if (mlir::failed(mlir::MlirOptMain(*output, std::move(*input), registry, config)))
    return EXIT_FAILURE;
  return tool.finish(files.commit());
}
