// The C API of accel's dialects and passes, in the style of MLIR's own. Link `Accel::CAPI`.
#ifndef ACCEL_C_REGISTRATION_H
#define ACCEL_C_REGISTRATION_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(Accel, accel);
MLIR_DECLARE_CAPI_DIALECT_REGISTRATION(AccelISA, accel_isa);

/// Registers the passes and the named pipelines, for `mlirParsePassPipeline`.
MLIR_CAPI_EXPORTED void accelRegisterPasses(void);

#ifdef __cplusplus
}
#endif

#endif // ACCEL_C_REGISTRATION_H
