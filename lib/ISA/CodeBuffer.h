// When the code of one core may be fetched, and when its instructions have arrived.
#ifndef ACCEL_LIB_ISA_CODEBUFFER_H
#define ACCEL_LIB_ISA_CODEBUFFER_H

#include "accel/ISA/Binary.h"

namespace accel::isa {

class CodeBuffer {
public:
  /// For a target that fetches nothing.
  CodeBuffer() = default;
  CodeBuffer(const Target &target, llvm::ArrayRef<Instruction> code, int64_t begin)
      : roomAt(fetchBufferBytes / fetchBlockBytes, begin) {
    for (int64_t bytes = 0; const Instruction &instruction : code)
      ends.push_back(bytes += encodedBytes(instruction.operation, target));
  }

  /// The cycle from which the next block is ready to be fetched. It tells each block once, and
  /// only when the one before it has been `fetched`.
  std::optional<int64_t> takeNextBlock() {
    if (ends.empty() || taken != arrivals.size() || taken == roomAt.size() ||
        std::cmp_equal(taken, blocksOfCode(ends.back())))
      return std::nullopt;
    return roomAt[taken++];
  }
  void fetched(int64_t arrival) { arrivals.push_back(arrival); }

  /// When the last byte of an instruction arrives; nothing until its fetch has started.
  std::optional<int64_t> arrivalOf(size_t index) const {
    if (ends.empty())
      return 0;
    size_t block = (ends[index] - 1) / fetchBlockBytes;
    return block < arrivals.size() ? std::optional(arrivals[block]) : std::nullopt;
  }

  /// An instruction's bytes are free from the cycle after its issue.
  void issued(size_t index, int64_t cycle) {
    if (!ends.empty())
      roomAt.resize((ends[index] + fetchBufferBytes) / fetchBlockBytes, cycle + 1);
  }

private:
  /// The bytes up to the end of each instruction.
  std::vector<int64_t> ends;
  /// For each block, as far as they are known.
  std::vector<int64_t> roomAt, arrivals;
  size_t taken = 0;
};

} // namespace accel::isa

#endif // ACCEL_LIB_ISA_CODEBUFFER_H
