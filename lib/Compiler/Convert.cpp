#include "accel/Compiler/Convert.h"

#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Host/LowerTosa.h"

#include "mlir/Pass/PassManager.h"

using namespace mlir;

namespace accel {

LogicalResult convertFunction(func::FuncOp function, StandardDialect dialect) {
  auto passes = PassManager::on<func::FuncOp>(function.getContext());
  passes.addPass(createConvertTosaToAccel());
  passes.addPass(createConvertLinalgToAccel());
  passes.addPass(dialect == StandardDialect::Tosa ? createConvertAccelToTosa()
                                                  : createConvertAccelToLinalg());
  if (failed(passes.run(function)))
    return failure();
  return dialect == StandardDialect::Tosa ? success() : host::lowerTosa(function);
}

} // namespace accel
