// Unrolls the loops of recurrent layers, since the machine has none.
#ifndef ACCEL_LIB_CONVERSION_IMPORT_UNROLL_H
#define ACCEL_LIB_CONVERSION_IMPORT_UNROLL_H

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace accel {

/// Writes out each `scf.for` and `tosa.while_loop` of `function` that has a matmul or a conv in it,
/// and whose trips follow from constants.
void unrollLoops(mlir::FunctionOpInterface function);

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_IMPORT_UNROLL_H
