#include "StreamBuilder.h"

#include "accel/ISA/Timing.h"

namespace accel::schedule {

using isa::Memory;
using isa::Operand;

Operand advance(Operand operand, int32_t lines, int32_t columns, int32_t rows) {
  operand.address += columns * operand.pixelStride;
  if (operand.rotation.channels != 0)
    operand.rotation.firstRow += rows;
  else
    operand.address += rows * operand.rowStride;
  if (operand.ringLines != 0)
    operand.firstLine = (operand.firstLine + lines) % operand.ringLines;
  else
    operand.address += lines * operand.lineStride;
  return operand;
}

Operand withLineStride(Operand operand, int64_t stride) {
  operand.address += operand.firstLine * operand.lineStride;
  operand.firstLine = operand.ringLines = 0;
  operand.lineStride = stride;
  return operand;
}

void bind(Operand &operand, const Operand &place) {
  ElementType type = operand.type;
  operand = place;
  operand.type = type;
}

static Operand startOf(const Operand &tensor, const Section &section) {
  return advance(tensor, section.lines.begin, section.columns.begin, section.rows.begin);
}

/// Dense rows, as [row][line][pixel] if planar and else as [line][row][pixel].
static Operand layOut(Memory memory, ElementType type, int64_t address, int64_t rowBytes,
                      const isa::Block &block, bool planar) {
  int64_t run = rowBytes * block.width;
  if (planar)
    return {memory, type, address, run, rowBytes, run * block.height};
  return {memory, type, address, run * block.rows, rowBytes, run};
}

StreamBuilder::StreamBuilder(const Graph &graph, const Plan &plan)
    : graph(graph), plan(plan), chipBuffers(graph.tensors.size(), -1) {
  stream.dramBuffers = chipBuffers;
  // Buffer 0 stands for addresses that are already resolved.
  newBuffer(Memory::Dram, 0, false, 0);
}

void StreamBuilder::enter(int32_t nextStage, int32_t nextLayer) {
  if (std::exchange(stage, nextStage) != nextStage)
    latest = {};
  layer = &graph.layers[nextLayer];
  core = graph.outputOf(*layer).core;
}

void StreamBuilder::append(isa::Operation operation, int32_t onCore) {
  auto task = static_cast<int32_t>(stream.tasks.size());
  forEachAddress(operation, [&](int64_t address) {
    Buffer &buffer = stream.buffers[bufferAt(address)];
    buffer.life = buffer.life.hull({task, task + 1});
    buffer.reserve = std::max(buffer.reserve, plan.stages[stage].reserve);
  });
  stream.tasks.push_back({onCore, layer->phase, isa::unitOf(operation),
                          isa::timeOf(operation, graph.target(), onCore), stage});
  stream.instructions.emplace_back(std::move(operation), layer->source);
}

int64_t StreamBuilder::newBuffer(Memory memory, int64_t size, bool transient, int32_t onCore) {
  // Each starts on a burst, so that a transfer's time is known before its address.
  if (memory == Memory::Dram)
    size = static_cast<int64_t>(llvm::alignTo(size, graph.target().dramBurstBytes));
  stream.buffers.push_back({onCore, memory, size, transient});
  stream.buffers.back().mayOvertake = layer && !matricesOf(*layer).empty();
  return addressOf(static_cast<int32_t>(stream.buffers.size()) - 1);
}

int64_t StreamBuilder::grow(int64_t address, int64_t size) {
  int64_t &total = stream.buffers[bufferAt(address)].size;
  return address + std::exchange(total, total + size);
}

Operand StreamBuilder::newBlock(Memory memory, ElementType type, const isa::Block &block,
                                int32_t onCore, bool transient) {
  int64_t address =
      newBuffer(memory, isa::blockBytes(graph.target(), block, type), transient, onCore);
  return layOut(memory, type, address, graph.target().lanes * byteSize(type), block, true);
}

Operand StreamBuilder::locateOnChip(int32_t index) {
  const Tensor &tensor = graph.tensors[index];
  const Storage &storage = plan.tensors[index];
  int32_t &buffer = chipBuffers[index];
  if (buffer < 0 && storage.replaces >= 0)
    buffer = chipBuffers[storage.replaces];
  if (buffer < 0)
    buffer = bufferAt(
        newBuffer(Memory::Scratchpad, graph.lineBytes(tensor) * storage.lines, false, tensor.core));
  Operand operand =
      layOut(Memory::Scratchpad, tensor.type, addressOf(buffer), graph.rowBytes(tensor),
             {storage.lines, tensor.width, tensor.rows}, storage.planar);
  if (storage.lines < tensor.lines())
    operand.ringLines = storage.lines;
  return operand;
}

Operand StreamBuilder::locateInDram(int32_t index) {
  const Tensor &tensor = graph.tensors[index];
  int32_t &buffer = stream.dramBuffers[index];
  if (buffer < 0)
    buffer = bufferAt(newBuffer(Memory::Dram, graph.bytes(tensor), false, tensor.core));
  stream.buffers[buffer].constant = !tensor.constant.data.empty();
  int64_t row = graph.rowBytes(tensor);
  if (tensor.external)
    return {Memory::Dram,      tensor.type, addressOf(buffer), graph.lineBytes(tensor),
            row * tensor.rows, row};
  return layOut(Memory::Dram, tensor.type, addressOf(buffer), row,
                {tensor.lines(), tensor.width, tensor.rows}, plan.tensors[index].planar);
}

Operand StreamBuilder::locate(int32_t tensor) {
  const Storage &storage = plan.tensors[tensor];
  return storage.resident || (storage.stage == stage && storage.lines > 0) ? locateOnChip(tensor)
                                                                           : locateInDram(tensor);
}

Operand StreamBuilder::onChip(const Operand &operand, const isa::Block &block, int32_t onCore) {
  if (operand.memory != Memory::Dram)
    return operand;
  Operand copy = newBlock(Memory::Scratchpad, operand.type, block, onCore);
  if (block.pixels() > 0)
    append(isa::Load{copy, block, operand}, onCore);
  return copy;
}

Operand StreamBuilder::fetch(const Input &input, const Section &section) {
  bool rotates = input.rotation.channels != 0;
  Segment segment = input.from(rotates ? 0 : section.rows.begin);
  Section stored = section;
  stored.rows = {segment.firstRow, segment.firstRow + (rotates           ? segment.rows
                                                       : segment.repeats ? 1
                                                                         : section.rows.size())};
  if (latest.tensor != segment.tensor || latest.section != stored)
    latest = {segment.tensor, stored,
              onChip(startOf(locate(segment.tensor), stored), stored.block(), core)};
  Operand operand = latest.operand;
  if (segment.repeats)
    operand.rowStride = 0;
  if (rotates)
    operand.rotation = {input.rotation.channels, input.rotation.amount, section.rows.begin};
  return operand;
}

Operand StreamBuilder::destination(const Section &section) {
  if (plan.tensors[layer->output].lines > 0)
    return startOf(locateOnChip(layer->output), section);
  return newBlock(Memory::Scratchpad, graph.outputOf(*layer).type, section.block(), core);
}

void StreamBuilder::commit(const Section &section, const Operand &written) {
  if (plan.tensors[layer->output].inDram)
    append(isa::Store{startOf(locateInDram(layer->output), section), section.block(), written});
}

int64_t StreamBuilder::newParameters(ParameterBlock block, int64_t size) {
  int64_t address = newBuffer(Memory::Dram, size, true, core);
  block.buffer = bufferAt(address);
  stream.buffers.back().constant = true;
  stream.parameters.push_back(block);
  return address;
}

void StreamBuilder::loadParameters(int64_t from, int64_t to, int64_t size) {
  int64_t lanes = graph.target().lanes;
  append(isa::Load{{Memory::Scratchpad, ElementType::I8, to, 0, 0, lanes},
                   {1, 1, static_cast<int32_t>(size / lanes)},
                   {Memory::Dram, ElementType::I8, from, 0, 0, lanes}});
}

} // namespace accel::schedule
