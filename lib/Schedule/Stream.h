// The instructions of all cores in one order in which they can run, over buffers without addresses.
#ifndef ACCEL_LIB_SCHEDULE_STREAM_H
#define ACCEL_LIB_SCHEDULE_STREAM_H

#include "Tiling.h"
#include "accel/ISA/Operands.h"
#include "accel/ISA/Timing.h"

#include <deque>

namespace accel::schedule {

struct Buffer {
  int32_t core = 0;
  isa::Memory memory = isa::Memory::Scratchpad;
  int64_t size = 0;
  /// A piece that passes through, rather than a tensor or held parameters.
  bool transient = false;
  /// In DRAM from the start. It gets its address last, as nothing conflicts with it.
  bool constant = false;
  /// Sums that may be claimed ahead of their turn, before all their weights are under way.
  bool mayOvertake = false;
  /// The tasks from its first use to its last.
  Interval life;
  /// Scratchpad bytes to leave for transient buffers during its life.
  int64_t reserve = 0;
  int64_t address = 0;
};

/// Until allocation, an address is a buffer's index and an offset.
inline constexpr int offsetBits = 40;
inline int64_t addressOf(int32_t buffer) { return int64_t{buffer} << offsetBits; }
inline int32_t bufferAt(int64_t address) { return static_cast<int32_t>(address >> offsetBits); }

/// Where and for how long an instruction runs. A `Send` is directly followed by its `Receive`.
struct Task {
  int32_t core = 0;
  int32_t phase = 0;
  isa::Unit unit = isa::Unit::Matrix;
  isa::Time time;
  int32_t stage = 0;
};

/// What a DRAM buffer of parameters holds: the weight tiles of a product, or else the other
/// parameters of `rows`.
struct ParameterBlock {
  int32_t buffer = 0;
  int32_t layer = 0;
  Interval rows;
  std::optional<Product> product;
  /// Whether it holds the weights of one row of a depthwise conv instead, as diagonal tiles.
  bool isDiagonal = false;
};

struct Stream {
  std::vector<Task> tasks;
  /// One for each task. They are large, and most passes do not look at them.
  std::deque<isa::Instruction> instructions;
  std::vector<Buffer> buffers;
  std::vector<ParameterBlock> parameters;
  /// The DRAM buffer of each tensor, or -1.
  std::vector<int32_t> dramBuffers;
};

/// Visits the address of each operand, and of each scratchpad parameter.
template <typename Visitor>
void forEachAddress(isa::Operation &operation, Visitor visit) {
  std::visit(
      [&](auto &op) {
        isa::forEachOperand(op, [&](isa::Operand &operand, auto &&...) { visit(operand.address); });
        isa::forEachParameter(op, 0, [&](int64_t &address, isa::ParameterRows) { visit(address); });
      },
      operation);
}

/// Makes the addresses in the buffers that `select` picks final. Those of others stay far above.
template <typename Instructions, typename Select>
void resolveAddresses(Instructions &instructions, llvm::ArrayRef<Buffer> buffers, Select select) {
  for (isa::Instruction &instruction : instructions)
    forEachAddress(instruction.operation, [&](int64_t &address) {
      if (const Buffer &buffer = buffers[bufferAt(address)]; select(buffer))
        address += buffer.address - addressOf(bufferAt(address));
    });
}

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_STREAM_H
