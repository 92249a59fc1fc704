// The entry points by which a stock `mlir-opt` loads accel's dialects and passes.
#include "accel/Registration.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "accel", LLVM_VERSION_STRING,
          [](mlir::DialectRegistry *registry) { accel::registerDialects(*registry); }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "accel", LLVM_VERSION_STRING, accel::registerPasses};
}
