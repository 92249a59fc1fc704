// How often a loop of a model runs.
#ifndef ACCEL_DIALECT_ACCEL_TRIPS_H
#define ACCEL_DIALECT_ACCEL_TRIPS_H

#include "mlir/IR/Operation.h"

namespace accel {

/// The trips of an `scf.for` or a `tosa.while_loop`, if they follow from constants and are no more
/// than `most`.
std::optional<int64_t> countTrips(mlir::Operation *op, int64_t most);

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_TRIPS_H
