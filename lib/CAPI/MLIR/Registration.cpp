#include "accel-c/Registration.h"

#include "accel/Dialect/Accel/Ops.h"
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Registration.h"

#include "mlir/CAPI/Registration.h"

MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(Accel, accel, accel::AccelDialect)
MLIR_DEFINE_CAPI_DIALECT_REGISTRATION(AccelISA, accel_isa, accel::isa_ops::AccelISADialect)

void accelRegisterPasses() { accel::registerPasses(); }
