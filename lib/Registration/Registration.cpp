#include "accel/Registration.h"

#include "accel/Dialect/Accel/Ops.h"

void accel::registerDialects(mlir::DialectRegistry &registry) {
  registry.insert<AccelDialect>();
}

void accel::registerPasses() {
}
