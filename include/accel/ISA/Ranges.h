// The addresses that instructions read and write, and the conflicts that follow.
#ifndef ACCEL_ISA_RANGES_H
#define ACCEL_ISA_RANGES_H

#include "accel/ISA/Instruction.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <map>

namespace accel::isa {

/// The bytes [begin, end) of a memory, gaps included.
struct Range {
  Memory memory = Memory::Scratchpad;
  bool written = false;
  int64_t begin = 0;
  int64_t end = 0;
};

/// Whether the two overlap, and one is written.
inline bool conflict(const Range &a, const Range &b) {
  return (a.written | b.written) & (a.memory == b.memory) & (a.begin < b.end) & (b.begin < a.end);
}

/// Every range of `operation`, parameters too. An operand that wraps round a ring has two.
llvm::SmallVector<Range, 8> rangesOf(const Operation &operation, int64_t lanes);

/// Finds the earlier instructions of one core that an instruction conflicts with.
class ConflictTracker {
public:
  /// Records instruction `id`, and appends to `conflicts`, once each, the last writers of its
  /// ranges and, for the ranges that it writes, the readers since. Every other conflict follows
  /// from these through a chain. Returns the steps that this took, which also bound its memory.
  size_t add(int32_t id, llvm::ArrayRef<Range> ranges, llvm::SmallVectorImpl<int32_t> &conflicts);

private:
  struct Span {
    int32_t writer = -1;
    llvm::SmallVector<int32_t, 4> readers;
  };
  /// For each memory, the spans by their first address. Each ends where the next begins.
  std::array<std::map<int64_t, Span>, numMemories> spans;
};

} // namespace accel::isa

#endif // ACCEL_ISA_RANGES_H
