// The named pipelines.
#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Registration.h"
#include "accel/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace accel {
namespace {

struct LayOutOptions : PassPipelineOptions<LayOutOptions> {
  Option<std::string> target{*this, "target", llvm::cl::init("ref16"),
                             llvm::cl::desc("A built-in target, or a target file")};
  Option<bool> assumeFinite{*this, "assume-finite",
                            llvm::cl::desc("Assume that no float is Inf or NaN")};
};

} // namespace

void registerPipelines() {
  PassPipelineRegistration<>("accel-import", "Imports TOSA and linalg", [](OpPassManager &passes) {
    passes.addPass(createConvertTosaToAccel());
    passes.addPass(createConvertLinalgToAccel());
  });
  PassPipelineRegistration<LayOutOptions>(
      "accel-lay-out-as-linalg", "Lays channels out for a target, and exports linalg",
      [](OpPassManager &passes, const LayOutOptions &options) {
        passes.addPass(createChooseLayouts({.target = options.target}));
        passes.addPass(createConvertAccelToLinalg({.assumeFinite = options.assumeFinite}));
      });
  PassPipelineRegistration<LayOutOptions>(
      "accel-lay-out-as-tosa", "Lays channels out for a target, and exports TOSA",
      [](OpPassManager &passes, const LayOutOptions &options) {
        passes.addPass(createChooseLayouts({.target = options.target}));
        passes.addPass(createConvertAccelToTosa({.assumeFinite = options.assumeFinite}));
      });
}

} // namespace accel
