#include "RowRules.h"

#include "AxisPlan.h"
#include "accel/ISA/Ranges.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace accel::interpreter {

static int64_t addressOfRow(const isa::Operand &operand, int64_t y, int64_t x, int64_t row) {
  return operand.address + View::of(operand, nullptr).lineOffset(y) + x * operand.pixelStride +
         row * operand.rowStride;
}

/// In the order of a transfer.
template <typename Function>
static void forEachRowOf(const isa::Block &block, Function function) {
  for (int64_t y = 0; y < block.height; ++y)
    for (int64_t row = 0; row < block.rows; ++row)
      for (int64_t x = 0; x < block.width; ++x)
        function(y, x, row);
}

/// A rotation reads every row of its channels.
static int32_t rowsRead(const isa::Operand &operand, const isa::Block &block, int64_t lanes) {
  int32_t channels = operand.rotation.channels;
  return channels == 0 ? block.rows : static_cast<int32_t>(llvm::divideCeilSigned(channels, lanes));
}

template <typename Op>
static std::optional<int64_t> findCrossing(const Op &op, int64_t lanes) {
  constexpr int64_t nobody = -1;
  // For each run of `lanes` bytes of the output, the one row that writes it.
  llvm::DenseMap<int64_t, int64_t> writers;
  auto numberOf = [&](int64_t y, int64_t x, int64_t row) {
    return (y * op.block.width + x) * op.block.rows + row;
  };
  forEachRowOf(op.block, [&](int64_t y, int64_t x, int64_t row) {
    for (int64_t part = 0; part < byteSize(op.output.type); ++part)
      if (auto [entry, isNew] = writers.try_emplace(
              addressOfRow(op.output, y, x, row) / lanes + part, numberOf(y, x, row));
          !isNew)
        entry->second = nobody;
  });
  std::optional<int64_t> crossing;
  auto read = [&](int64_t address, int64_t bytes, std::optional<int64_t> reader) {
    for (int64_t end = address + bytes; address < end && !crossing; address += lanes)
      if (auto writer = writers.find(address / lanes);
          writer != writers.end() && writer->second != reader)
        crossing = address;
  };
  isa::forEachInput(op, [&](const isa::Operand &input, const isa::Block &block, const auto &field) {
    isa::Window window = {{block.height}, {block.width}};
    if constexpr (requires { op.window; })
      window = field.access == isa::Access::ReadsWindow ? op.window : window;
    if (input.memory == op.output.memory)
      forEachRowOf(op.block, [&](int64_t y, int64_t x, int64_t row) {
        Interval lines = tapsInside(window.y, y), columns = tapsInside(window.x, x);
        bool rotates = input.rotation.channels != 0;
        forEachRowOf({static_cast<int32_t>(lines.size()), static_cast<int32_t>(columns.size()),
                      rotates ? rowsRead(input, block, lanes) : 1},
                     [&](int64_t ky, int64_t kx, int64_t source) {
                       read(addressOfRow(input, inputPosition(window.y, y, lines.begin + ky),
                                         inputPosition(window.x, x, columns.begin + kx),
                                         rotates ? source : row),
                            lanes * byteSize(input.type), numberOf(y, x, row));
                     });
      });
  });
  if (op.output.memory == isa::Memory::Scratchpad)
    isa::forEachParameter(op, lanes, [&](int64_t address, isa::ParameterRows rows) {
      for (int64_t row = 0; row < rows.rows; ++row)
        read(address + row * rows.stride, rows.bytes, std::nullopt);
    });
  return crossing;
}

/// An address that `operation` writes for one row of its result and reads for another, if any.
static std::optional<int64_t> findCrossedOverlap(const isa::Operation &operation, int64_t lanes) {
  auto ranges = isa::rangesOf(operation, lanes);
  bool overlaps = llvm::any_of(ranges, [&](const isa::Range &written) {
    return written.written && llvm::any_of(ranges, [&](const isa::Range &read) {
             return !read.written && conflict(written, read);
           });
  });
  return std::visit(
      [&](const auto &op) -> std::optional<int64_t> {
        if constexpr (requires { op.output; })
          if (overlaps)
            return findCrossing(op, lanes);
        return std::nullopt;
      },
      operation);
}

llvm::Error RowRules::reset() {
  channels.clear();
  llvm::Error error = llvm::Error::success();
  marks.forEach([&](int64_t core, isa::Memory memory, Pages &pages) {
    if (!error)
      error = Pages::allocate(memories.at(core, memory).size() / lanes + 1).moveInto(pages);
  });
  return error;
}

bool RowRules::isRow(const Mark *row, int64_t size) {
  for (int64_t part = 0; part < size; ++part)
    if (row[part].size != 0 && (row[part].size != size || row[part].part != part))
      return false;
  return true;
}

void RowRules::setRow(Mark *row, int64_t size, bool isComputed) {
  for (int64_t part = 0; part < size; ++part)
    row[part] = {static_cast<uint8_t>(size), static_cast<uint8_t>(part), isComputed};
}

void RowRules::preload(MemoryLocation location, int64_t bytes) {
  auto [core, memory, address] = location;
  std::fill(markAt(core, memory, address), markAt(core, memory, address + bytes + lanes - 1),
            Mark{});
}

void RowRules::track(const isa::Upload &step) {
  const isa::HostTensor &tensor = program.tensors[step.tensor];
  int64_t size = byteSize(tensor.type);
  Mark *first =
      markAt(step.device * program.target.coresPerDevice, isa::Memory::Dram, step.address);
  for (int64_t offset = 0, end = dramBytesOf(step, tensor) / lanes; offset < end; offset += size)
    setRow(first + offset, size, false);
}

llvm::Error RowRules::check(const isa::Download &step) const {
  const isa::HostTensor &tensor = program.tensors[step.tensor];
  int64_t size = byteSize(tensor.type);
  const Mark *first =
      markAt(step.device * program.target.coresPerDevice, isa::Memory::Dram, step.address);
  for (int64_t offset = 0, end = dramBytesOf(step, tensor) / lanes; offset < end; offset += size)
    if (!isRow(first + offset, size))
      return makeError(
          "check failed: tensor {0} is downloaded from a row of {1} at dram address {2} "
          "of device {3}, which straddles the rows that were written there",
          step.tensor, nameOf(tensor.type), step.address + offset * lanes, step.device);
  return llvm::Error::success();
}

void RowRules::fail(const llvm::Twine &reason) {
  if (problem.empty())
    problem = reason.str();
}

void RowRules::readRow(isa::Memory memory, int64_t address, ElementType type) {
  if (!isRow(markAt(id.core, memory, address), byteSize(type)))
    fail(llvm::formatv("it reads a row of {0} at {1} address {2}, which straddles the rows that "
                       "were written there",
                       nameOf(type), nameOf(memory), address));
}

/// A row of sums that is all filler holds whatever was left there. So one that straddles rows is a
/// fault only if it reaches a result.
void RowRules::readSums(const isa::Drain &op) {
  std::optional<Tag> tag;
  forEachRowOf(op.block, [&](int64_t y, int64_t x, int64_t row) {
    int64_t address = addressOfRow(op.input, y, x, row);
    if (isRow(markAt(id.core, op.input.memory, address), byteSize(op.input.type)))
      return;
    if (!tag)
      tag = liveness.addOrigin({Origin::Straddles, id, op.input.memory, address});
    std::fill_n(liveness.tagAt(id.core, op.output.memory, addressOfRow(op.output, y, x, row)),
                lanes * byteSize(op.output.type), *tag);
  });
}

/// Whether the gate switches off every cell in that row of the weights.
static bool isGatedOff(const isa::Matmul &op, int64_t row, int64_t lanes) {
  if (op.gate.inputs.empty() || op.format == isa::TileFormat::Quads)
    return false;
  int64_t tile = row / lanes, outputRow = tile / (op.window.taps() * op.inputRows);
  int64_t inputRow = outputRow / (op.block.rows / op.groups) * op.inputRows + tile % op.inputRows;
  return op.format == isa::TileFormat::InputMajor
             ? op.gate.inputs[inputRow * lanes + row % lanes] == 0
             : op.gate.outputs[outputRow * lanes + row % lanes] == 0;
}

template <typename Op>
void RowRules::checkParameters(const Op &op, int64_t first, isa::ParameterRows rows) {
  constexpr std::array names = {"weights", "bias", "scale", "table"};
  for (int64_t row = 0, address = first; row < rows.rows; ++row, address += rows.stride) {
    if constexpr (std::is_same_v<Op, isa::Matmul>)
      if (isGatedOff(op, row, lanes))
        continue;
    if constexpr (requires { op.weightType; })
      if (rows.kind == isa::ParameterRows::Weights) {
        readRow(isa::Memory::Scratchpad, address, op.weightType);
        continue;
      }
    if (std::any_of(markAt(id.core, isa::Memory::Scratchpad, address),
                    markAt(id.core, isa::Memory::Scratchpad, address + rows.bytes + lanes - 1),
                    [](Mark mark) { return mark.isComputed; }))
      fail(llvm::formatv("its {0} at scratchpad address {1} did not come by DMA", names[rows.kind],
                         address));
  }
}

/// The marks of what a copy reads, in the order of a transfer.
std::vector<RowRules::Mark> RowRules::take(const isa::Operand &input,
                                           const isa::Block &block) const {
  int64_t size = byteSize(input.type);
  std::vector<Mark> taken(block.pixels() * block.rows * size);
  Mark *next = taken.data();
  forEachRowOf(block, [&](int64_t y, int64_t x, int64_t row) {
    if (input.rotation.channels != 0)
      setRow(next, size, false);
    else
      std::copy_n(markAt(id.core, input.memory, addressOfRow(input, y, x, row)), size, next);
    next += size;
  });
  return taken;
}

template <typename Op>
void RowRules::trackOp(const Op &op) {
  constexpr isa::Unit unit = isa::unitFor<Op>;
  constexpr bool copies = unit >= isa::Unit::Load;
  auto readAll = [&](const isa::Operand &input, isa::Block block) {
    // A copy of bytes may carry wider rows, which stay what they are.
    if (copies && byteSize(input.type) == 1 && input.rotation.channels == 0)
      return;
    block.rows = rowsRead(input, block, lanes);
    forEachRowOf(block, [&](int64_t y, int64_t x, int64_t row) {
      readRow(input.memory, addressOfRow(input, y, x, row), input.type);
    });
  };
  if constexpr (unit == isa::Unit::Drain)
    readSums(op);
  else
    isa::forEachInput(op, [&](const isa::Operand &input, const isa::Block &block, const auto &) {
      readAll(input, block);
    });
  if constexpr (unit == isa::Unit::Matrix)
    if (op.accumulate)
      readAll(op.output, op.block);
  isa::forEachParameter(op, lanes, [&](int64_t address, isa::ParameterRows rows) {
    checkParameters(op, address, rows);
  });
  std::vector<Mark> carried;
  if constexpr (unit == isa::Unit::Receive) {
    auto &channel = channels[{op.peer, id.core}];
    carried = std::move(channel.front());
    channel.pop_front();
  } else if constexpr (copies) {
    carried = take(op.input, op.block);
  }
  if constexpr (unit == isa::Unit::Send) {
    channels[{id.core, op.peer}].push_back(std::move(carried));
  } else {
    int64_t size = byteSize(op.output.type);
    const Mark *next = carried.data();
    forEachRowOf(op.block, [&](int64_t y, int64_t x, int64_t row) {
      Mark *written = markAt(id.core, op.output.memory, addressOfRow(op.output, y, x, row));
      setRow(written, size, true);
      for (int64_t part = 0; copies && part < size; ++part, ++next)
        written[part] = {next->size, next->part, unit != isa::Unit::Load};
    });
  }
}

llvm::Error RowRules::track(InstructionId instruction) {
  id = instruction;
  problem.clear();
  const isa::Operation &operation = program.phases[id.phase].cores[id.core][id.index].operation;
  if (std::optional<int64_t> address = findCrossedOverlap(operation, lanes))
    fail(llvm::formatv("its output overlaps an input other than row for row, at address {0}",
                       *address));
  std::visit([&](const auto &op) { trackOp(op); }, operation);
  if (problem.empty())
    return llvm::Error::success();
  return makeError("check failed: {0}: {1}", describe(program, id), problem);
}

} // namespace accel::interpreter
