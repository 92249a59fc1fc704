// Lays weights and parameters out in DRAM.
#ifndef ACCEL_LIB_SCHEDULE_CONSTANTS_H
#define ACCEL_LIB_SCHEDULE_CONSTANTS_H

#include "Stream.h"

namespace accel::schedule {

/// Places the stream's parameter blocks and constant tensors after the `dramBytes` that `program`
/// already uses, equal ones once on each device, and adds their contents to it. Without
/// `withContents` it only reserves room.
void placeConstants(const Graph &graph, Stream &stream, bool withContents, isa::Program &program);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_CONSTANTS_H
