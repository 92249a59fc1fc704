// `mlir-opt` with accel's dialects and passes.
#include "accel/Registration.h"

#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"

int main(int argc, char **argv) {
  mlir::DialectRegistry registry;
  mlir::registerAllDialects(registry);
  mlir::registerAllExtensions(registry);
  mlir::registerAllPasses();
  accel::registerDialects(registry);
  accel::registerPasses();
  return mlir::asMainReturnCode(mlir::MlirOptMain(argc, argv, "accel optimizer\n", registry));
}
