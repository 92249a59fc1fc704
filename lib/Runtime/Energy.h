// The energy and area estimates. docs/targets.md says which events count.
#ifndef ACCEL_LIB_RUNTIME_ENERGY_H
#define ACCEL_LIB_RUNTIME_ENERGY_H

#include "accel/Runtime/Statistics.h"

namespace accel {

/// The energy of the events of one instruction. It has no leakage.
Energy energyOf(const isa::Operation &operation, const Target &target, int64_t core);

/// Square millimetres.
double areaOf(const Target &target, const Device &device);

} // namespace accel

#endif // ACCEL_LIB_RUNTIME_ENERGY_H
