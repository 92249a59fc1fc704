// Gives buffers their addresses.
#ifndef ACCEL_LIB_SCHEDULE_ALLOCATE_H
#define ACCEL_LIB_SCHEDULE_ALLOCATE_H

#include "Stream.h"

namespace accel::schedule {

/// Places the scratchpad buffers of every core, and returns those that find no room. An instruction
/// waits for the earlier users of its addresses, so a buffer goes where nothing has been for the
/// longest time. If that fails and they `mayCrowd`, all take the lowest address, and little
/// overlaps.
std::vector<const Buffer *> allocateScratchpads(const Target &target, Stream &stream,
                                                bool mayCrowd);

/// Places the DRAM buffers of the tensors that are not constant, and returns the bytes that they
/// take on each device.
std::vector<int64_t> allocateDram(const Graph &graph, Stream &stream);

/// Places the stream's parameter blocks and constant tensors after the `dramBytes` that `program`
/// already uses, equal ones once on each device, and adds their contents to it.
void placeConstants(const Graph &graph, Stream &stream, isa::Program &program);
/// The most DRAM that each device then needs, given what is `used` without constants.
std::vector<int64_t> dramWithConstants(const Target &target, const Stream &stream,
                                       std::vector<int64_t> used);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_ALLOCATE_H
