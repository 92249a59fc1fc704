// The bytes that an instruction moves in each memory.
#include "accel/ISA/Operands.h"
#include "accel/ISA/Timing.h"

#include "llvm/Support/MathExtras.h"

#include <map>
#include <numeric>

namespace accel::isa {

/// The bytes of the bursts that `block` touches from `address` on, out of any ring. The DMA walks
/// the loop of the smallest stride innermost, so its runs are as long as they can be.
static int64_t burstBytes(const Target &target, const Operand &operand, const Block &block,
                          int64_t address) {
  std::array<std::pair<int64_t, int64_t>, 3> loops = {{{operand.lineStride, block.height},
                                                       {operand.pixelStride, block.width},
                                                       {operand.rowStride, block.rows}}};
  for (auto &[stride, count] : loops) {
    address += std::min<int64_t>(stride, 0) * (count - 1);
    stride = std::abs(stride);
  }
  llvm::sort(loops);
  int64_t burst = target.dramBurstBytes, run = target.lanes * byteSize(operand.type);
  // How many runs start at each offset within a burst.
  std::map<int64_t, int64_t> starts = {{address & (burst - 1), 1}};
  for (auto [stride, count] : loops) {
    if (stride == run) {
      run *= count;
      continue;
    }
    int64_t period = burst / std::gcd(stride, burst);
    for (auto [offset, runs] : std::exchange(starts, {}))
      for (int64_t step = 0; step < std::min(count, period); ++step)
        starts[(offset + step * stride) % burst] +=
            runs * llvm::divideCeilSigned(count - step, period);
  }
  int64_t bytes = 0;
  for (auto [offset, runs] : starts)
    bytes += runs * llvm::divideCeilSigned(offset + run, burst) * burst;
  return bytes;
}

static int64_t dramTraffic(const Target &target, const Operand &operand, Block block) {
  if (target.dramBurstBytes <= target.lanes)
    return blockBytes(target, block, operand.type);
  auto lines = [&](int32_t first, int32_t count) {
    return count == 0 ? 0
                      : burstBytes(target, operand, {count, block.width, block.rows},
                                   operand.address + first * operand.lineStride);
  };
  if (operand.ringLines == 0)
    return lines(0, block.height);
  int32_t beforeWrap = std::min(block.height, operand.ringLines - operand.firstLine);
  auto [rounds, rest] = std::div(block.height - beforeWrap, operand.ringLines);
  return lines(operand.firstLine, beforeWrap) +
         (rounds > 0 ? rounds * lines(0, operand.ringLines) : 0) + lines(0, rest);
}

template <typename Op>
static std::array<int64_t, numMemories> trafficOf(const Op &op, const Target &target) {
  std::array<int64_t, numMemories> bytes = {};
  auto in = [&](Memory memory) -> int64_t & { return bytes[static_cast<size_t>(memory)]; };
  int64_t steps = tapsOf(op);
  if constexpr (unitFor<Op> == Unit::Matrix)
    steps *= op.inputRows;
  forEachOperand(op, [&](const Operand &operand, const Block &, const auto &field) {
    int64_t times = field.access == Access::ReadsWindow ? steps : 1;
    // Every pass through a tile writes its sums, and reads them too unless it sets them.
    if constexpr (unitFor<Op> == Unit::Matrix)
      times = field.access == Access::Writes ? 2 * steps - (op.accumulate ? 0 : 1) : times;
    in(operand.memory) += operand.memory == Memory::Dram
                              ? dramTraffic(target, operand, op.block)
                              : times * blockBytes(target, op.block, operand.type);
  });
  if constexpr (requires { op.weights; })
    in(Memory::Scratchpad) += op.weightRows(target.lanes) * target.lanes * byteSize(op.weightType);
  return bytes;
}

std::array<int64_t, numMemories> bytesAccessed(const Operation &operation, const Target &target) {
  return std::visit([&](const auto &op) { return trafficOf(op, target); }, operation);
}

} // namespace accel::isa
