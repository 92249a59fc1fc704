#include "Overflow.h"

#include "accel/Support/Text.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace accel::interpreter {
namespace {

template <typename Sum>
Sum laneOf(const uint8_t *row, int64_t lane) {
  return llvm::support::endian::read<Sum>(row + lane * sizeof(Sum), llvm::endianness::native);
}

/// Calls `function(y, x, row)` until it returns true, and says whether it did.
template <typename Function>
bool anyRow(const isa::Block &block, Function function) {
  for (int64_t y = 0; y < block.height; ++y)
    for (int64_t row = 0; row < block.rows; ++row)
      for (int64_t x = 0; x < block.width; ++x)
        if (function(y, x, row))
          return true;
  return false;
}

/// Whether the largest products that the types allow could take any lane past `limit`.
template <typename Sum>
bool mayOverflow(const isa::Matmul &op, const View &sums, int64_t lanes, int64_t limit) {
  auto bits = static_cast<int>(8 * (byteSize(op.input.type) + byteSize(op.weightType)));
  double reach = std::ldexp(static_cast<double>(op.window.taps() * op.inputRows * lanes), bits);
  if (reach >= static_cast<double>(limit))
    return true;
  auto room = static_cast<Sum>(limit - static_cast<int64_t>(reach));
  return op.accumulate && anyRow(op.block, [&](int64_t y, int64_t x, int64_t row) {
           const uint8_t *old = sums.at(y, x, row);
           int outside = 0;
           for (int64_t lane = 0; lane < lanes; ++lane)
             outside |= laneOf<Sum>(old, lane) > room || laneOf<Sum>(old, lane) < -room;
           return outside != 0;
         });
}

struct Overflow {
  int64_t address;
  int64_t sum;
};

template <typename Sum>
std::optional<Overflow> findOverflow(const isa::Matmul &op, int32_t core, int64_t lanes,
                                     const Memories &memories, const Liveness *liveness,
                                     Executor &executor) {
  constexpr int64_t limit = (int64_t{1} << (sizeof(Sum) == 4 ? 31 : 47)) - 1;
  uint8_t *memory = memories.at(core, op.output.memory).data();
  View sums = View::of(op.output, memory + op.output.address);
  if (!mayOverflow<Sum>(op, sums, lanes, limit))
    return std::nullopt;

  View products = executor.wideSums(core, op);
  std::optional<Overflow> found;
  anyRow(op.block, [&](int64_t y, int64_t x, int64_t row) {
    const uint8_t *old = sums.at(y, x, row);
    for (int64_t lane = 0; lane < lanes && !found; ++lane) {
      int64_t address = old - memory + lane * sizeof(Sum), sum = 0;
      bool wraps = llvm::AddOverflow<int64_t>(laneOf<int64_t>(products.at(y, x, row), lane),
                                              op.accumulate ? laneOf<Sum>(old, lane) : 0, sum);
      if ((wraps || sum > limit || sum < -limit - 1) &&
          (!liveness || *liveness->tagAt(core, op.output.memory, address) == live))
        found = {address, sum};
    }
    return found.has_value();
  });
  return found;
}

} // namespace

llvm::Error checkOverflow(const isa::Program &program, InstructionId id, const Memories &memories,
                          const Liveness *liveness, Executor &executor) {
  const auto *op =
      std::get_if<isa::Matmul>(&program.phases[id.phase].cores[id.core][id.index].operation);
  if (!op || isFloat(op->output.type))
    return llvm::Error::success();
  auto *find = op->output.type == ElementType::I32 ? findOverflow<int32_t> : findOverflow<int64_t>;
  std::optional<Overflow> found =
      find(*op, id.core, program.target.lanes, memories, liveness, executor);
  if (!found)
    return llvm::Error::success();
  return makeError("check failed: {0} overflows at {1} address {2}: the sum {3} is no {4}",
                   describe(program, id), nameOf(op->output.memory), found->address, found->sum,
                   nameOf(op->output.type));
}

} // namespace accel::interpreter
