// Check mode: what an instruction can spell, and the machine cannot do.
#ifndef ACCEL_LIB_INTERPRETER_ROWRULES_H
#define ACCEL_LIB_INTERPRETER_ROWRULES_H

#include "Liveness.h"
#include "accel/ISA/Operands.h"

#include <deque>

namespace accel::interpreter {

/// Faults on a read that straddles rows, on parameters that did not come by DMA, and on an output
/// that overlaps an input other than row for row.
class RowRules {
public:
  RowRules(const isa::Program &program, const Memories &memories, Liveness &liveness)
      : program(program), lanes(program.target.lanes), memories(memories), liveness(liveness),
        marks(program.target) {}

  /// Starts a run.
  llvm::Error reset();
  /// Such bytes count as loaded, and may be read as rows of any type, like constants.
  void preload(MemoryLocation location, int64_t bytes);
  void track(const isa::Upload &step);
  llvm::Error check(const isa::Download &step) const;
  /// Checks an instruction, and marks what it writes. It must follow `LaneTracker::track`.
  llvm::Error track(InstructionId instruction);

private:
  /// Stands for as many bytes as there are lanes. Zero fits any row.
  struct Mark {
    /// The bytes of an element of the row that they were written in, and which part of it they are.
    uint8_t size : 4;
    uint8_t part : 3;
    bool isComputed : 1;
  };

  Mark *markAt(int64_t core, isa::Memory memory, int64_t address) const {
    return reinterpret_cast<Mark *>(marks.at(core, memory).data()) + address / lanes;
  }
  static bool isRow(const Mark *row, int64_t size);
  static void setRow(Mark *row, int64_t size, bool isComputed);
  void fail(const llvm::Twine &reason);
  void readRow(isa::Memory memory, int64_t address, ElementType type);
  void readSums(const isa::Drain &op);
  template <typename Op>
  void checkParameters(const Op &op, int64_t first, isa::ParameterRows rows);
  std::vector<Mark> take(const isa::Operand &input, const isa::Block &block) const;
  template <typename Op>
  void trackOp(const Op &op);

  const isa::Program &program;
  int64_t lanes;
  const Memories &memories;
  Liveness &liveness;
  PerMemory<Pages> marks;
  /// Marks in transit, by sender and receiver.
  std::map<std::pair<int32_t, int32_t>, std::deque<std::vector<Mark>>> channels;
  InstructionId id;
  std::string problem;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_ROWRULES_H
