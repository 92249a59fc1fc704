// Check mode's record of which bytes are live, and of why the others are not.
#ifndef ACCEL_LIB_INTERPRETER_LIVENESS_H
#define ACCEL_LIB_INTERPRETER_LIVENESS_H

#include "Memories.h"
#include "View.h"

#include "accel/Interpreter/Machine.h"

namespace accel::interpreter {

/// Says that a byte or a lane is live, or else why it is not. Two tags combine to their minimum.
/// Those between `unwritten` and `live` stand for an `Origin`.
using Tag = uint32_t;
inline constexpr Tag unwritten = 0;
inline constexpr Tag live = UINT32_MAX;

/// Where some lanes stopped being live. The address is that of the first of them.
struct Origin {
  enum Cause : uint8_t { ReadsUnwritten, MultipliesFiller, Straddles, Gate, Rotation, Upload };

  Cause cause;
  InstructionId instruction;
  isa::Memory memory;
  int64_t address;
};

/// Names an instruction in a message.
std::string describe(const isa::Program &program, InstructionId id);

/// A tag for each byte of each memory. Constants that nothing has overwritten count as live,
/// although their tags are `unwritten`.
class Liveness {
public:
  Liveness(const isa::Program &program, const Memories &memories)
      : program(program), memories(memories), shadows(program.target) {}

  /// Starts a run.
  llvm::Error reset();
  void markLive(MemoryLocation location, int64_t bytes);
  void track(const isa::Upload &step);
  /// Fails if a lane that goes to a channel is not live.
  llvm::Error check(const isa::Download &step, int32_t phase) const;

  Tag *tagAt(int64_t core, isa::Memory memory, int64_t address) const {
    return reinterpret_cast<Tag *>(shadows.at(core, memory).data()) + address;
  }
  /// The tags of the bytes of `operand`.
  View tagsOf(int64_t core, const isa::Operand &operand) const;

  Tag addOrigin(const Origin &origin);
  /// Whether `tag` is that of filler which has stayed in its own lane.
  bool isFiller(Tag tag) const;

private:
  std::string explain(Tag tag) const;
  std::optional<InstructionId> findLastStore(int32_t device, int64_t address, int32_t phase) const;

  const isa::Program &program;
  const Memories &memories;
  PerMemory<Pages> shadows;
  std::vector<Origin> origins;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_LIVENESS_H
