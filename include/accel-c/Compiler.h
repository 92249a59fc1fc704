// The C API of the compiler, in the style of MLIR's own. Link `Accel::CAPI`.
#ifndef ACCEL_C_COMPILER_H
#define ACCEL_C_COMPILER_H

#include "mlir-c/IR.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The options of accel-compile. A zero gives a field its default.
typedef struct AccelCompileOptions {
  MlirStringRef target;    ///< A built-in target's name, or the path of a target file.
  MlirStringRef partition; ///< As `--partition`.
  MlirStringRef entry;     ///< The function to compile.
  bool asPublished;        ///< As `-O0`.
  bool noHost;             ///< As `--no-host`.
} AccelCompileOptions;

/// Adds the dialects that a model may use.
MLIR_CAPI_EXPORTED void accelRegisterModelDialects(MlirDialectRegistry registry);

/// Compiles `module` and leaves it as it is. `callback` gets the bytes of the program file, in
/// pieces, and is not called after a failure. Errors are diagnostics of the module's context.
MLIR_CAPI_EXPORTED MlirLogicalResult accelCompile(MlirModule module, AccelCompileOptions options,
                                                  MlirStringCallback callback, void *userData);

#ifdef __cplusplus
}
#endif

#endif // ACCEL_C_COMPILER_H
