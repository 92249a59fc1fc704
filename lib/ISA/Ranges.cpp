#include "accel/ISA/Ranges.h"

#include "llvm/Support/MathExtras.h"

namespace accel::isa {
namespace {

struct RangeCollector {
  int64_t lanes;
  llvm::SmallVectorImpl<Range> &ranges;

  /// The range of `count` consecutive lines from line `first` on.
  void lines(const Operand &operand, const Block &block, int64_t first, int64_t count,
             bool written) {
    int64_t begin = operand.address + first * operand.lineStride;
    int64_t end = begin + lanes * byteSize(operand.type);
    int64_t rows = operand.rotation.channels != 0
                       ? llvm::divideCeilSigned(operand.rotation.channels, lanes)
                       : block.rows;
    for (int64_t reach : {(count - 1) * operand.lineStride, (block.width - 1) * operand.pixelStride,
                          (rows - 1) * operand.rowStride}) {
      begin += std::min<int64_t>(reach, 0);
      end += std::max<int64_t>(reach, 0);
    }
    ranges.push_back({operand.memory, written, begin, end});
  }

  void access(const Operand &operand, const Block &block, bool written) {
    if (block.pixels() == 0)
      return;
    if (operand.ringLines == 0)
      return lines(operand, block, 0, block.height, written);
    int64_t beforeWrap = operand.ringLines - operand.firstLine;
    lines(operand, block, operand.firstLine, std::min<int64_t>(block.height, beforeWrap), written);
    if (block.height > beforeWrap)
      lines(operand, block, 0, std::min<int64_t>(block.height - beforeWrap, operand.ringLines),
            written);
  }
  void read(const Operand &operand, const Block &block) { access(operand, block, false); }
  void read(const Operand &operand, const Window &window, int32_t rows) {
    read(operand, {window.y.inputSize, window.x.inputSize, rows});
  }
  void write(const Operand &operand, const Block &block) { access(operand, block, true); }

  void parameters(int64_t address, int64_t bytes) {
    ranges.push_back({Memory::Scratchpad, false, address, address + bytes});
  }
  void read(const std::optional<Scale> &scale, const Block &block) {
    if (!scale)
      return;
    int64_t reach = (block.rows - 1) * scale->rowStride;
    parameters(scale->address + std::min<int64_t>(reach, 0), std::abs(reach) + 5 * lanes);
  }

  /// The epilogue and the output of an instruction that computes in `sumType`.
  template <typename Op>
  void finish(const Op &op, ElementType sumType) {
    if (op.epilogue.bias)
      parameters(*op.epilogue.bias, op.block.rows * lanes * byteSize(sumType));
    read(op.epilogue.scale, op.block);
    if (op.epilogue.table)
      parameters(*op.epilogue.table, byteSize(op.output.type) == 1 ? 256 : 1026);
    write(op.output, op.block);
  }

  void operator()(const Matmul &op) {
    read(op.input, op.window, op.groups * op.inputRows);
    parameters(op.weights, op.window.taps() * op.inputRows * op.block.rows * lanes * lanes *
                               byteSize(op.weightType));
    write(op.output, op.block);
  }
  void operator()(const Drain &op) {
    read(op.input, op.block);
    finish(op, op.input.type);
  }
  void operator()(const Depthwise &op) {
    read(op.input, op.window, op.block.rows);
    parameters(op.weights, op.window.taps() * op.block.rows * lanes * byteSize(op.weightType));
    finish(op, sumTypeOf(op.input.type));
  }
  void operator()(const Pool &op) {
    read(op.input, op.window, op.block.rows);
    if (op.resume)
      read(*op.resume, op.block);
    finish(op, ElementType::I32);
  }
  void operator()(const Elementwise &op) {
    ElementType sumType = ElementType::I32;
    for (const Input &input : op.inputs) {
      read(input.operand, op.block);
      read(input.scale, op.block);
      if (input.operand.type == ElementType::I48)
        sumType = ElementType::I48;
    }
    finish(op, sumType);
  }
  void operator()(const SelectLanes &op) {
    read(op.ifClear, op.block);
    read(op.ifSet, op.block);
    write(op.output, op.block);
  }
  void operator()(const Load &op) {
    read(op.input, op.block);
    write(op.output, op.block);
  }
  void operator()(const Store &op) {
    read(op.input, op.block);
    write(op.output, op.block);
  }
  void operator()(const Send &op) { read(op.input, op.block); }
  void operator()(const Receive &op) { write(op.output, op.block); }
};

} // namespace

llvm::SmallVector<Range, 8> rangesOf(const Operation &operation, int64_t lanes) {
  llvm::SmallVector<Range, 8> ranges;
  std::visit(RangeCollector{lanes, ranges}, operation);
  return ranges;
}

} // namespace accel::isa
