#include "accel/Registration.h"

#include "accel/Compiler/Passes.h"
#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Ops.h"
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Transforms/Passes.h"

void accel::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<AccelDialect, isa_ops::AccelISADialect>();
}

void accel::registerPasses() {
  registerExportPasses();
  registerImportPasses();
  registerLayoutPasses();
  registerCompilerPasses();
  registerPipelines();
}

std::vector<std::unique_ptr<mlir::Pass>> accel::createEveryPass() {
  std::array passes = {createOptimizeFor(),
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
                       createConvertAccelToLinalg()};
  return {std::move_iterator(passes.begin()), std::move_iterator(passes.end())};
}
