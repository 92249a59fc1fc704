// The energy and area estimates. docs/targets.md says which events count.
#ifndef ACCEL_LIB_RUNTIME_ENERGY_H
#define ACCEL_LIB_RUNTIME_ENERGY_H

#include "accel/Runtime/Statistics.h"

namespace accel {

/// Prices the instructions of one core.
class EnergyMeter {
public:
  EnergyMeter(const Target &target, int64_t core);
  /// The energy of the events of one instruction. It has no leakage.
  Energy measure(const isa::Operation &operation) const;

private:
  const Target &target;
  int64_t core;
  /// Picojoules for a byte of each memory.
  std::array<double, isa::numMemories> byteCosts;
};

/// Square millimetres.
double areaOf(const Target &target, const Device &device);

} // namespace accel

#endif // ACCEL_LIB_RUNTIME_ENERGY_H
