// The addresses that instructions read and write, and the conflicts that follow.
#ifndef ACCEL_ISA_RANGES_H
#define ACCEL_ISA_RANGES_H

#include "accel/ISA/Instruction.h"

#include "llvm/ADT/ArrayRef.h"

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

/// One range over all of `ranges` that are read, which must be in one memory.
inline Range coverReads(llvm::ArrayRef<Range> ranges) {
  Range cover{.begin = INT64_MAX};
  for (const Range &range : ranges)
    if (!range.written)
      cover = {range.memory, false, std::min(cover.begin, range.begin),
               std::max(cover.end, range.end)};
  return cover;
}

/// The ranges of the inputs, the parameters and the output. An operand that wraps round a ring has
/// two.
llvm::SmallVector<Range, 8> rangesOf(const Operation &operation, int64_t lanes);

} // namespace accel::isa

#endif // ACCEL_ISA_RANGES_H
