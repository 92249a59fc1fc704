// The tasks of a stream as a graph.
#ifndef ACCEL_LIB_SCHEDULE_DEPENDENCES_H
#define ACCEL_LIB_SCHEDULE_DEPENDENCES_H

#include "Stream.h"
#include "accel/ISA/Timing.h"

namespace accel::schedule {

/// A task, or a send together with its receive.
struct Job {
  int32_t task = 0;
  int32_t core = 0;
  /// The receiving core of a transfer; else -1.
  int32_t peer = -1;
  isa::Unit unit = isa::Unit::Matrix;
  isa::Time time;
  /// The accumulator buffer that it uses, or -1.
  int32_t sums = -1;
  int32_t predecessors = 0;

  struct Edge {
    int32_t to;
    /// The cycles from the end of this job's busy time until `to` may start.
    int32_t delay;
  };
  llvm::SmallVector<Edge, 4> successors;
};

/// The jobs of `tasks`, in their order, with an edge for each conflict.
std::vector<Job> findDependences(const Target &target, const Stream &stream, Interval tasks);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_DEPENDENCES_H
