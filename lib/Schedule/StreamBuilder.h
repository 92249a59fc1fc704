// Appends instructions to a stream, with the loads and stores that their operands need.
#ifndef ACCEL_LIB_SCHEDULE_STREAMBUILDER_H
#define ACCEL_LIB_SCHEDULE_STREAMBUILDER_H

#include "Plan.h"
#include "Stream.h"

namespace accel::schedule {

/// `operand`, from the given line, column and row on.
isa::Operand advance(isa::Operand operand, int32_t lines, int32_t columns, int32_t rows);

/// `operand` from its first line on, out of its ring, with `stride` bytes from line to line.
isa::Operand withLineStride(isa::Operand operand, int64_t stride);

/// Points a template's operand at `place`, and keeps the type as which the template reads it.
void bind(isa::Operand &operand, const isa::Operand &place);

class StreamBuilder {
public:
  StreamBuilder(const Graph &graph, const Plan &plan);

  /// Later instructions belong to `layer` of stage `stage`.
  void enter(int32_t stage, int32_t layer);
  void append(isa::Operation operation) { append(std::move(operation), core); }
  void append(isa::Operation operation, int32_t onCore);

  /// Returns the address of a new buffer.
  int64_t newBuffer(isa::Memory memory, int64_t size, bool transient, int32_t onCore);
  /// Adds `size` bytes to the buffer at `address`, and returns where they start.
  int64_t grow(int64_t address, int64_t size);
  /// A new buffer that holds `block`.
  isa::Operand newBlock(isa::Memory memory, ElementType type, const isa::Block &block,
                        int32_t onCore, bool transient = true);

  /// The whole of `tensor` as this stage can reach it: in the scratchpad, or else in DRAM.
  isa::Operand locate(int32_t tensor);
  isa::Operand locateInDram(int32_t tensor);
  /// `operand`, loaded first if it is in DRAM.
  isa::Operand onChip(const isa::Operand &operand, const isa::Block &block, int32_t onCore);
  /// A section of `input` within one segment, in the scratchpad.
  isa::Operand fetch(const Input &input, const Section &section);

  /// Where to write a section of the layer's output. `commit` then stores it, if it belongs in
  /// DRAM.
  isa::Operand destination(const Section &section);
  void commit(const Section &section, const isa::Operand &written);

  /// Returns the DRAM address of a block of `size` bytes.
  int64_t newParameters(ParameterBlock block, int64_t size);
  void loadParameters(int64_t from, int64_t to, int64_t size);

  int64_t size() const { return std::ssize(stream.tasks); }
  Stream take() { return std::move(stream); }

  const Graph &graph;

private:
  isa::Operand locateOnChip(int32_t tensor);

  const Plan &plan;
  Stream stream;
  std::vector<int32_t> chipBuffers;
  int32_t stage = 0;
  const Layer *layer = nullptr;
  int32_t core = 0;
  /// The latest fetch in this stage, which the next layer may want too.
  struct {
    int32_t tensor = -1;
    Section section;
    isa::Operand operand;
  } latest;
};

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_STREAMBUILDER_H
