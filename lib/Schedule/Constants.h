// Lays weights and parameters out in DRAM.
#ifndef ACCEL_LIB_SCHEDULE_CONSTANTS_H
#define ACCEL_LIB_SCHEDULE_CONSTANTS_H

#include "Stream.h"

namespace accel::schedule {

/// Places the stream's parameter blocks and constant tensors after the `dramBytes` that `program`
/// already uses, equal ones once on each device, and adds their contents to it.
void placeConstants(const Graph &graph, Stream &stream, isa::Program &program);
/// The most DRAM that each device then needs, given what is `used` without constants.
std::vector<int64_t> dramWithConstants(const Target &target, const Stream &stream,
                                       std::vector<int64_t> used);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_CONSTANTS_H
