#include "LaneTracker.h"

#include "AxisPlan.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <functional>
#include <numeric>

namespace accel::interpreter {
namespace {

using isa::Memory::Scratchpad;

bool allLive(llvm::ArrayRef<Tag> tags) {
  return std::accumulate(tags.begin(), tags.end(), live, std::bit_and()) == live;
}

void combine(llvm::MutableArrayRef<Tag> into, llvm::ArrayRef<Tag> from) {
  for (size_t i = 0; i < into.size(); ++i)
    into[i] = std::min(into[i], from[i]);
}

template <typename Function>
void forEachPixel(const isa::Block &block, Function function) {
  for (int64_t y = 0; y < block.height; ++y)
    for (int64_t x = 0; x < block.width; ++x)
      function(y, x);
}

/// Calls `function` on the tags of a block's bytes, as many neighbours at a time as there are.
template <typename Function>
void forEachRun(const View &tags, isa::Block block, int64_t lanes, Function function) {
  int64_t count = lanes * byteSize(tags.type);
  for (int pass = 0; pass < 2; ++pass) {
    if (tags.pixelStride == count * int64_t{sizeof(Tag)})
      count *= std::exchange(block.width, 1);
    if (tags.rowStride == count * int64_t{sizeof(Tag)})
      count *= std::exchange(block.rows, 1);
  }
  forEachPixel(block, [&](int64_t y, int64_t x) {
    for (int64_t row = 0; row < block.rows; ++row)
      function(llvm::MutableArrayRef(reinterpret_cast<Tag *>(tags.at(y, x, row)), count));
  });
}

int64_t addressOf(const isa::Operand &operand, int64_t y, int64_t x, int64_t lane, int64_t lanes) {
  return operand.address + View::of(operand, nullptr).lineOffset(y) + x * operand.pixelStride +
         lane / lanes * operand.rowStride + lane % lanes * byteSize(operand.type);
}

bool isOn(const isa::Gate &gate, int64_t input, int64_t output) {
  return gate.inputs.empty() ||
         (gate.inputs[input] != 0 && gate.inputs[input] == gate.outputs[output]);
}

/// The input lane and the output lane of the element `cell` of a tile.
std::pair<int64_t, int64_t> lanesOfCell(isa::TileFormat format, int64_t cell, int64_t lanes) {
  if (format == isa::TileFormat::Quads)
    return {cell / (4 * lanes) * 4 + cell % 4, cell / 4 % lanes};
  if (format == isa::TileFormat::InputMajor)
    return {cell / lanes, cell % lanes};
  return {cell % lanes, cell / lanes};
}

} // namespace

llvm::Error LaneTracker::checkLimits() const {
  // The verifier bounds every block of tags but the one of `spreadInputs`.
  for (auto [phase, lists] : llvm::enumerate(program.phases))
    for (auto [core, code] : llvm::enumerate(lists.cores))
      for (auto [index, instruction] : llvm::enumerate(code))
        if (const auto *op = std::get_if<isa::Matmul>(&instruction.operation);
            op && isa::windowBlock(*op).pixels() * op->block.rows * lanes > 1 << 30)
          return makeError(
              "{0}: its input pixels times its output lanes pass check mode's limit "
              "of 2^30",
              describe(program, {static_cast<int32_t>(phase), static_cast<int32_t>(core),
                                 static_cast<int32_t>(index)}));
  return llvm::Error::success();
}

View LaneTracker::Tags::view() const {
  int64_t rowBytes = lanes * sizeof(Tag);
  return {reinterpret_cast<uint8_t *>(data), ElementType::I32, block.width * block.rows * rowBytes,
          block.rows * rowBytes, rowBytes};
}

LaneTracker::Tags LaneTracker::allocate(Buffer &buffer, const isa::Block &block) const {
  return {buffer.take<Tag>(block.pixels() * block.rows * lanes), block, lanes};
}

LaneTracker::Tags LaneTracker::allocateLive(Buffer &buffer, const isa::Block &block) const {
  Tags tags = allocate(buffer, block);
  llvm::fill(tags.all(), live);
  return tags;
}

Tag LaneTracker::blame(Origin::Cause cause, isa::Memory memory, int64_t address) {
  if (blamed[cause] == live)
    blamed[cause] = liveness.addOrigin({cause, id, memory, address});
  return blamed[cause];
}

Tag LaneTracker::multiplied(Tag tag, int64_t address) {
  return liveness.isFiller(tag) ? blame(Origin::MultipliesFiller, Scratchpad, address) : tag;
}

void LaneTracker::readElements(isa::Memory memory, int64_t address, int64_t size,
                               llvm::MutableArrayRef<Tag> tags) {
  llvm::ArrayRef<Tag> bytes(liveness.tagAt(id.core, memory, address), tags.size() * size);
  llvm::fill(tags, live);
  if (allLive(bytes))
    return;
  for (size_t element = 0, byte = 0; element < tags.size(); ++element)
    for (int64_t i = 0; i < size; ++i, ++byte) {
      Tag tag = bytes[byte];
      if (tag == unwritten)
        tag = memories.at(id.core, memory).isConstant(address + byte)
                  ? live
                  : blame(Origin::ReadsUnwritten, memory, address + byte);
      tags[element] = std::min(tags[element], tag);
    }
}

bool LaneTracker::isLive(const isa::Operand &operand, const isa::Block &block) const {
  bool result = true;
  forEachRun(liveness.tagsOf(id.core, operand), block, lanes,
             [&](llvm::ArrayRef<Tag> run) { result = result && allLive(run); });
  return result;
}

void LaneTracker::makeLive(const View &bytes, const isa::Block &block) const {
  forEachRun(bytes, block, lanes, [](llvm::MutableArrayRef<Tag> run) { llvm::fill(run, live); });
}

LaneTracker::Tags LaneTracker::readPlain(const isa::Operand &operand, const isa::Block &block,
                                         Buffer &buffer) {
  if (isLive(operand, block))
    return allocateLive(buffer, block);
  Tags tags = allocate(buffer, block);
  forEachPixel(block, [&](int64_t y, int64_t x) {
    int64_t address = addressOf(operand, y, x, 0, 1);
    for (int64_t row = 0; row < block.rows; ++row)
      readElements(operand.memory, address + row * operand.rowStride, byteSize(operand.type),
                   tags.pixel(y, x).slice(row * lanes, lanes));
  });
  return tags;
}

LaneTracker::Tags LaneTracker::read(const isa::Operand &operand, const isa::Block &block,
                                    Buffer &buffer) {
  const isa::Rotation &rotation = operand.rotation;
  if (rotation.channels == 0)
    return readPlain(operand, block, buffer);
  auto rows = static_cast<int32_t>(llvm::divideCeilSigned(rotation.channels, lanes));
  Tags source = readPlain(operand, {block.height, block.width, rows}, unrotated);
  Tags tags = allocate(buffer, block);
  Tag filler = blame(Origin::Rotation, operand.memory, addressOf(operand, 0, 0, 0, lanes));
  copyRotated(tags.view(), source.view(), block, rotation, lanes, sizeof(Tag), &filler);
  return tags;
}

void LaneTracker::write(const View &bytes, Tags tags) const {
  if (allLive(tags.all()))
    return makeLive(bytes, tags.block);
  int64_t size = byteSize(bytes.type);
  const Tag *next = tags.data;
  forEachPixel(tags.block, [&](int64_t y, int64_t x) {
    for (int64_t row = 0; row < tags.block.rows; ++row, next += lanes) {
      auto *to = reinterpret_cast<Tag *>(bytes.at(y, x, row));
      if (allLive({next, next + lanes}))
        std::fill_n(to, lanes * size, live);
      else
        for (int64_t lane = 0; lane < lanes; ++lane)
          to = std::fill_n(to, size, next[lane]);
    }
  });
}

void LaneTracker::write(const isa::Operand &output, Tags tags) const {
  write(liveness.tagsOf(id.core, output), tags);
}

void LaneTracker::clearParameters(int64_t rows) { parameters.assign(rows * lanes, live); }

void LaneTracker::addParameterRow(int64_t row, int64_t address, int64_t size) {
  llvm::MutableArrayRef<Tag> tags(scratch.take<Tag>(lanes), lanes);
  readElements(Scratchpad, address, size, tags);
  combine(llvm::MutableArrayRef(parameters).slice(row * lanes, lanes), tags);
}

void LaneTracker::addParameters(int64_t address, isa::ParameterRows rows, int64_t outputRows) {
  if (rows.kind == isa::ParameterRows::Table) {
    Tag table = live;
    readElements(Scratchpad, address, rows.bytes, table);
    for (Tag &tag : parameters)
      tag = std::min(tag, table);
    return;
  }
  bool isScale = rows.kind == isa::ParameterRows::Scale;
  for (int64_t row = 0; row < rows.rows; ++row, address += rows.stride) {
    addParameterRow(row / (rows.rows / outputRows), address, isScale ? 4 : rows.bytes / lanes);
    if (isScale)
      addParameterRow(row, address + 4 * lanes, 1);
  }
}

void LaneTracker::applyParameters(Tags tags) const {
  if (!allLive(parameters))
    forEachPixel(tags.block, [&](int64_t y, int64_t x) { combine(tags.pixel(y, x), parameters); });
}

LaneTracker::Tags LaneTracker::slide(Tags input, const isa::Window &window,
                                     const isa::Block &block) {
  Tags tags = allocateLive(result, block);
  if (allLive(input.all()))
    return tags;
  forEachPixel(block, [&](int64_t y, int64_t x) {
    Interval lines = tapsInside(window.y, y), columns = tapsInside(window.x, x);
    for (int64_t ky = lines.begin; ky < lines.end; ++ky)
      for (int64_t kx = columns.begin; kx < columns.end; ++kx)
        combine(tags.pixel(y, x),
                input.pixel(inputPosition(window.y, y, ky), inputPosition(window.x, x, kx)));
  });
  return tags;
}

/// What each input pixel passes on to each output lane, unless all of that is live.
std::optional<LaneTracker::Tags> LaneTracker::spreadInputs(const isa::Matmul &op) {
  Tags input = read(op.input, isa::windowBlock(op), second);
  int64_t groupInputs = op.inputRows * lanes, groupOutputs = op.block.rows / op.groups * lanes;
  std::optional<Tags> spread;
  if (allLive(input.all()))
    return spread;
  forEachPixel(input.block, [&](int64_t y, int64_t x) {
    if (allLive(input.pixel(y, x)))
      return;
    for (auto [lane, tag] : llvm::enumerate(input.pixel(y, x))) {
      if (tag == live || (!op.gate.inputs.empty() && op.gate.inputs[lane] == 0))
        continue;
      if (!spread)
        spread = allocateLive(third, {input.block.height, input.block.width, op.block.rows});
      llvm::MutableArrayRef<Tag> outputs = spread->pixel(y, x);
      int64_t first = lane / groupInputs * groupOutputs;
      int64_t address = addressOf(op.input, y, x, lane, lanes);
      for (int64_t output = first; output < first + groupOutputs; ++output)
        if (isOn(op.gate, lane, output))
          outputs[output] = std::min(outputs[output], multiplied(tag, address));
    }
  });
  return spread;
}

void LaneTracker::addWeights(const isa::Matmul &op) {
  int64_t size = byteSize(op.weightType), address = op.weights;
  llvm::MutableArrayRef<Tag> cells(scratch.take<Tag>(lanes * lanes), lanes * lanes);
  for (int64_t row = 0; row < op.block.rows; ++row) {
    int64_t firstRow = row / (op.block.rows / op.groups) * op.inputRows;
    for (int64_t tile = 0; tile < op.window.taps() * op.inputRows;
         ++tile, address += cells.size() * size) {
      if (allLive({liveness.tagAt(id.core, Scratchpad, address), cells.size() * size}))
        continue;
      readElements(Scratchpad, address, size, cells);
      for (auto [cell, tag] : llvm::enumerate(cells)) {
        auto [input, output] = lanesOfCell(op.format, cell, lanes);
        output += row * lanes;
        if (isOn(op.gate, (firstRow + tile % op.inputRows) * lanes + input, output))
          parameters[output] = std::min(parameters[output], multiplied(tag, address + cell * size));
      }
    }
  }
}

void LaneTracker::trackOp(const isa::Matmul &op) {
  std::optional<Tags> spread = spreadInputs(op);
  Tags tags = spread ? slide(*spread, op.window, op.block) : allocateLive(result, op.block);
  if (op.accumulate)
    combine(tags.all(), read(op.output, op.block, second).all());
  clearParameters(op.block.rows);
  addWeights(op);
  for (auto [lane, label] : llvm::enumerate(op.gate.outputs))
    if (label == 0)
      parameters[lane] =
          blame(Origin::Gate, op.output.memory, addressOf(op.output, 0, 0, lane, lanes));
  applyParameters(tags);
  write(op.output, tags);

  if (op.gate.outputs.empty())
    sumsAreLive = sumsAreLive && allLive(tags.all());
  else
    forEachPixel(op.block, [&](int64_t y, int64_t x) {
      Tag summed = live;
      for (auto [tag, label] : llvm::zip_equal(tags.pixel(y, x), op.gate.outputs))
        summed &= label == 0 ? live : tag;
      sumsAreLive &= summed == live;
    });
}

template <typename Op>
void LaneTracker::trackOp(const Op &op) {
  static_assert(isa::unitFor<Op> != isa::Unit::Matrix, "only the matrix unit mixes lanes");
  std::optional<Tags> tags;
  isa::forEachInput(op, [&](const isa::Operand &input, const isa::Block &block, const auto &field) {
    if constexpr (requires { op.window; })
      if (field.access == isa::Access::ReadsWindow)
        return void(tags = slide(read(input, block, second), op.window, op.block));
    if (tags)
      combine(tags->all(), read(input, block, second).all());
    else
      tags = read(input, block, result);
  });
  clearParameters(op.block.rows);
  isa::forEachParameter(op, lanes, [&](int64_t address, isa::ParameterRows rows) {
    addParameters(address, rows, op.block.rows);
  });
  applyParameters(*tags);
  write(op.output, *tags);
}

void LaneTracker::trackOp(const isa::SelectLanes &op) {
  Tags tags = read(op.ifClear, op.block, result), ifSet = read(op.ifSet, op.block, second);
  forEachPixel(op.block, [&](int64_t y, int64_t x) {
    for (auto [tag, set, mask] : llvm::zip_equal(tags.pixel(y, x), ifSet.pixel(y, x), op.mask))
      tag = mask != 0 ? set : tag;
  });
  write(op.output, tags);
}

void LaneTracker::trackOp(const isa::Load &op) {
  const Memory &dram = memories.at(id.core, isa::Memory::Dram);
  if (op.input.rotation.channels == 0 && dram.isRemote(addressOf(op.input, 0, 0, 0, 1)))
    makeLive(liveness.tagsOf(id.core, op.output), op.block);
  else
    write(op.output, read(op.input, op.block, result));
}

void LaneTracker::trackOp(const isa::Send &op) {
  int64_t rowBytes = lanes * byteSize(op.input.type) * sizeof(Tag);
  View bytes = View::dense(second.take(op.block.pixels() * op.block.rows * rowBytes), op.input.type,
                           op.block, rowBytes);
  write(bytes, read(op.input, op.block, result));
  channels[{id.core, op.peer}].send(bytes, op.block, rowBytes);
}

void LaneTracker::trackOp(const isa::Receive &op) {
  channels[{op.peer, id.core}].receive(liveness.tagsOf(id.core, op.output), op.block,
                                       lanes * byteSize(op.output.type) * sizeof(Tag));
}

void LaneTracker::track(InstructionId instruction) {
  id = instruction;
  blamed.fill(live);
  std::visit([&](const auto &op) { trackOp(op); },
             program.phases[id.phase].cores[id.core][id.index].operation);
}

} // namespace accel::interpreter
