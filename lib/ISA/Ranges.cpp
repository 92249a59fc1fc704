#include "accel/ISA/Ranges.h"
#include "accel/ISA/Operands.h"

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

  template <typename Op>
  void operator()(const Op &op) {
    forEachInput(op, [&](const Operand &input, const Block &block, const auto &) {
      access(input, block, false);
    });
    forEachParameter(op, lanes, [&](int64_t address, ParameterRows rows) {
      int64_t reach = (rows.rows - 1) * rows.stride;
      address += std::min<int64_t>(reach, 0);
      ranges.push_back(
          {Memory::Scratchpad, false, address, address + std::abs(reach) + rows.bytes});
    });
    if constexpr (requires { op.output; })
      access(op.output, op.block, true);
  }
};

} // namespace

llvm::SmallVector<Range, 8> rangesOf(const Operation &operation, int64_t lanes) {
  llvm::SmallVector<Range, 8> ranges;
  std::visit(RangeCollector{lanes, ranges}, operation);
  return ranges;
}

} // namespace accel::isa
