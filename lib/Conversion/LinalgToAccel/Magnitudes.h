// Bounds on the integers that an imported tensor can hold.
#ifndef ACCEL_LIB_CONVERSION_LINALGTOACCEL_MAGNITUDES_H
#define ACCEL_LIB_CONVERSION_LINALGTOACCEL_MAGNITUDES_H

#include "mlir/IR/Value.h"

namespace accel::linalg_import {

/// No element of `tensor`, read as a signed integer, is further from zero than this.
double largestMagnitude(mlir::Value tensor);

} // namespace accel::linalg_import

#endif // ACCEL_LIB_CONVERSION_LINALGTOACCEL_MAGNITUDES_H
