// Check mode: carries tags through each instruction, as the kernels carry values.
#ifndef ACCEL_LIB_INTERPRETER_LANETRACKER_H
#define ACCEL_LIB_INTERPRETER_LANETRACKER_H

#include "Buffer.h"
#include "Channel.h"
#include "Liveness.h"

#include "accel/ISA/Operands.h"

namespace accel::interpreter {

class LaneTracker {
public:
  LaneTracker(const isa::Program &program, const Memories &memories, Liveness &liveness)
      : program(program), lanes(program.target.lanes), memories(memories), liveness(liveness) {}

  /// Refuses a program whose tags would take too much memory.
  llvm::Error checkLimits() const;

  void reset() {
    channels.clear();
    sumsAreLive = true;
  }
  /// Tags the output of an instruction. Values play no part.
  void track(InstructionId instruction);
  /// Whether every lane that a matmul has summed into, so far in this run, was live.
  bool summedOnlyLiveLanes() const { return sumsAreLive; }

private:
  /// A tag for each lane of a block, as [line][pixel][row][lane].
  struct Tags {
    Tag *data;
    isa::Block block;
    int64_t lanes;

    int64_t pixelLanes() const { return block.rows * lanes; }
    llvm::MutableArrayRef<Tag> all() const { return {data, data + block.pixels() * pixelLanes()}; }
    llvm::MutableArrayRef<Tag> pixel(int64_t y, int64_t x) const {
      return all().slice((y * block.width + x) * pixelLanes(), pixelLanes());
    }
    View view() const;
  };

  void trackOp(const isa::Matmul &op);
  /// A lane of the result depends on that lane of each input and parameter.
  template <typename Op>
  void trackOp(const Op &op);
  void trackOp(const isa::SelectLanes &op);
  void trackOp(const isa::Load &op);
  void trackOp(const isa::Send &op);
  void trackOp(const isa::Receive &op);

  Tags allocate(Buffer &buffer, const isa::Block &block) const;
  Tags allocateLive(Buffer &buffer, const isa::Block &block) const;
  /// The instruction's one tag for `cause`.
  Tag blame(Origin::Cause cause, isa::Memory memory, int64_t address);
  /// What a lane of the scratchpad passes on to the lanes that it is multiplied into.
  Tag multiplied(Tag tag, int64_t address);

  void readElements(isa::Memory memory, int64_t address, int64_t size,
                    llvm::MutableArrayRef<Tag> tags);
  bool isLive(const isa::Operand &operand, const isa::Block &block) const;
  void makeLive(const View &bytes, const isa::Block &block) const;
  Tags readPlain(const isa::Operand &operand, const isa::Block &block, Buffer &buffer);
  Tags read(const isa::Operand &operand, const isa::Block &block, Buffer &buffer);
  void write(const View &bytes, Tags tags) const;
  void write(const isa::Operand &output, Tags tags) const;

  /// Starts `parameters` afresh for `rows` rows.
  void clearParameters(int64_t rows);
  void addParameterRow(int64_t row, int64_t address, int64_t size);
  void addParameters(int64_t address, isa::ParameterRows rows, int64_t outputRows);
  void applyParameters(Tags tags) const;

  Tags slide(Tags input, const isa::Window &window, const isa::Block &block);
  std::optional<Tags> spreadInputs(const isa::Matmul &op);
  void addWeights(const isa::Matmul &op);

  const isa::Program &program;
  int64_t lanes;
  const Memories &memories;
  Liveness &liveness;
  /// Tags in transit, by sender and receiver.
  std::map<std::pair<int32_t, int32_t>, Channel> channels;
  bool sumsAreLive = true;

  InstructionId id;
  std::array<Tag, Origin::Upload> blamed;
  /// What the weights and the epilogue add to each lane of every pixel.
  std::vector<Tag> parameters;
  Buffer result, second, third, unrotated, scratch;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_LANETRACKER_H
