// Finds the earlier instructions of one core that an instruction conflicts with.
#ifndef ACCEL_LIB_SCHEDULE_CONFLICTTRACKER_H
#define ACCEL_LIB_SCHEDULE_CONFLICTTRACKER_H

#include "accel/ISA/Ranges.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace accel::schedule {

class ConflictTracker {
public:
  /// Records instruction `id`, and appends to `conflicts`, once each, the last writers of its
  /// ranges and, for the ranges that it writes, the readers since. Every other conflict follows
  /// from these through a chain.
  void add(int32_t id, llvm::ArrayRef<isa::Range> ranges,
           llvm::SmallVectorImpl<int32_t> &conflicts);

private:
  struct Span {
    int32_t writer = -1;
    llvm::SmallVector<int32_t, 4> readers;
  };
  /// For each memory, the spans by their first address. Each ends where the next begins.
  std::array<std::map<int64_t, Span>, isa::numMemories> spans;
};

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_CONFLICTTRACKER_H
