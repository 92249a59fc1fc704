#include "accel/Target/CostModel.h"

#include "accel/ISA/Timing.h"
#include "accel/Target/Tuning.h"

namespace accel {

double TargetCostModel::convCost(int64_t tiles, int64_t pixels, ElementType type) const {
  return isa::matrixCycles(target, tiles, pixels, type);
}
double TargetCostModel::shiftCost(int64_t tiles, int64_t pixels, ElementType type) const {
  return isa::matrixCycles(target, tiles, pixels, type);
}
double TargetCostModel::vectorCost(int64_t steps, ElementType type) const {
  return exposed(vectorTime(steps, type), tuning::usualParts);
}
double TargetCostModel::memoryCost(int64_t bytes) const { return isa::dramCycles(target, bytes); }
double TargetCostModel::vectorTime(int64_t steps, ElementType type) const {
  return isa::vectorCycles(target, steps, type);
}
double TargetCostModel::drainTime(int64_t rows) const { return isa::drainCycles(target, rows); }
double TargetCostModel::linkTime(const Link &link, int64_t bytes) const {
  return static_cast<double>(bytes) / link.bytesPerCycle;
}

} // namespace accel
