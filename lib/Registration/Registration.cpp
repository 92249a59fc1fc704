#include "accel/Registration.h"

#include "accel/Compiler/Passes.h"
#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Ops.h"
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Transforms/Passes.h"

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace accel {
namespace {

using llvm::cl::desc;
using llvm::cl::init;

struct LayOutOptions : PassPipelineOptions<LayOutOptions> {
  Option<std::string> target{*this, "target", desc("A built-in target, or a target file")};
  Option<bool> assumeFinite{*this, "assume-finite", desc("Assume that no float is Inf or NaN")};
};

/// Those of `accel-compile`.
struct CompileFlags : PassPipelineOptions<CompileFlags> {
  Option<std::string> target{*this, "target"}, entry{*this, "entry"}, switchAt{*this, "switch-at"},
      partition{*this, "partition", init("auto")}, objective{*this, "objective", init("latency")},
      aggregation{*this, "aggregation", init("auto")};
  Option<int64_t> batch{*this, "batch"};
  ListOption<std::string> inputShapes{*this, "input-shape"};
  Option<bool> asPublished{*this, "O0"}, noHost{*this, "no-host"}, baseline{*this, "baseline"},
      printCandidates{*this, "print-candidates"}, printPlan{*this, "print-plan"};
};

} // namespace

void registerDialects(DialectRegistry &registry) {
  registry.insert<AccelDialect, isa_ops::AccelISADialect>();
}

void registerPasses() {
  registerExportPasses();
  registerImportPasses();
  registerLayoutPasses();
  registerCompilerPasses();
  registerPipelines();
}

void registerPipelines() {
  PassPipelineRegistration<CompileFlags>(
      "accel-compile", "Compiles a model to accel_isa; the options are accel-compile's",
      [](OpPassManager &passes, const CompileFlags &flags) {
        passes.addPass(createPrepareModel(
            {flags.entry, flags.batch, {flags.inputShapes.begin(), flags.inputShapes.end()}}));
        passes.addPass(createSetTarget({flags.target}));
        SearchOptions search = {flags.partition, flags.objective, flags.aggregation,
                                flags.switchAt,  flags.baseline,  flags.printCandidates};
        buildCompilePipeline(passes, {flags.asPublished, search, {flags.noHost, flags.printPlan}});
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
