#include "accel/Registration.h"

#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Ops.h"
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Host/Outline.h"
#include "accel/Partition/Partition.h"
#include "accel/Transforms/Passes.h"

void accel::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<AccelDialect, isa_ops::AccelISADialect>();
}

void accel::registerPasses() {
  registerExportPasses();
  registerImportPasses();
  registerHostPasses();
  registerLayoutPasses();
  registerPartitionPasses();
  registerPipelines();
}

std::vector<std::unique_ptr<mlir::Pass>> accel::createEveryPass() {
  std::array passes = {
      createOptimizeFor(),        createAlignGroups(),          createPackGroups(),
      createFoldShuffles(),       createChooseLayouts(),        createPartitionPass(),
      createConvertTosaToAccel(), createConvertLinalgToAccel(), createSimplify(),
      createOutlineHost(),        createConvertAccelToTosa(),   createConvertAccelToLinalg()};
  return {std::move_iterator(passes.begin()), std::move_iterator(passes.end())};
}
