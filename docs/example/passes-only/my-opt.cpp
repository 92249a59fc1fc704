// An `opt` tool of another project, with accel's import, channel passes and export.
#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Transforms/OptimizeFor.h"
#include "accel/Transforms/Passes.h"

#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  registry.insert<mlir::func::FuncDialect, mlir::ml_program::MLProgramDialect>();
  accel::registerOptimizeDependencies(registry);
  accel::registerImportPasses();
  accel::registerLayoutPasses();
  accel::registerExportPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "My optimizer\n", registry));
}
