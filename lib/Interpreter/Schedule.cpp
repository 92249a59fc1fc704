#include "Schedule.h"

#include "Operands.h"

#include "accel/ISA/Ranges.h"
#include "accel/ISA/Timing.h"

#include "llvm/ADT/Sequence.h"

#include <bitset>

namespace accel::interpreter {
namespace {

bool conflict(const isa::Range &a, const isa::Range &b) {
  return (a.written || b.written) && a.memory == b.memory && a.begin < b.end && b.begin < a.end;
}

/// False only if each loop's stride clears all that the smaller strides reach.
bool mayRepeatRows(const isa::Operand &operand, const isa::Block &block, int64_t lanes) {
  if (operand.ringLines != 0 && block.height > operand.ringLines)
    return true;
  bool wraps = operand.ringLines != 0 && operand.firstLine + block.height > operand.ringLines;
  std::array<std::pair<int64_t, int64_t>, 3> loops = {
      {{std::abs(operand.lineStride), wraps ? operand.ringLines : block.height},
       {std::abs(operand.pixelStride), block.width},
       {std::abs(operand.rowStride), block.rows}}};
  llvm::sort(loops);
  int64_t reach = lanes * byteSize(operand.type);
  for (auto [stride, count] : loops) {
    if (count > 1 && stride < reach)
      return true;
    reach += (count - 1) * stride;
  }
  return false;
}

bool outputOverlaps(const isa::Operation &operation, int64_t lanes) {
  auto ranges = isa::rangesOf(operation, lanes);
  for (const isa::Range &written : ranges)
    for (const isa::Range &read : ranges)
      if (written.written && !read.written && conflict(written, read))
        return true;
  return std::visit(
      [&]<typename Op>(const Op &op) {
        if constexpr (hasOutput<Op>)
          return mayRepeatRows(op.output, op.block, lanes);
        return false;
      },
      operation);
}

class Scheduler {
public:
  Scheduler(const isa::Phase &phase, int64_t lanes)
      : lists(phase.cores), lanes(lanes), firstOpen(lists.size()) {
    for (const std::vector<isa::Instruction> &list : lists) {
      done.emplace_back(list.size());
      total += list.size();
    }
  }

  llvm::Expected<std::vector<Task>> run() {
    auto cores = llvm::seq<int32_t>(static_cast<int32_t>(lists.size()));
    while (tasks.size() < total) {
      size_t before = tasks.size();
      for (int32_t core : cores)
        advance(core);
      if (tasks.size() == before)
        for (int32_t core : cores)
          passBlocked(core);
      if (tasks.size() == before)
        return llvm::createStringError("the cores wait for each other's sends");
    }
    return std::move(tasks);
  }

private:
  /// Appends the instruction, unless it is a receive whose data has not been sent.
  bool tryAppend(int32_t core, size_t index) {
    const isa::Operation &operation = lists[core][index].operation;
    if (const auto *receive = std::get_if<isa::Receive>(&operation)) {
      int64_t &waiting = inFlight[{receive->peer, core}];
      if (waiting == 0)
        return false;
      --waiting;
    } else if (const auto *send = std::get_if<isa::Send>(&operation)) {
      ++inFlight[{core, send->peer}];
    }
    done[core][index] = true;
    tasks.push_back(
        {&operation, core, static_cast<int32_t>(index), outputOverlaps(operation, lanes)});
    return true;
  }

  void advance(int32_t core) {
    size_t &index = firstOpen[core];
    while (index < lists[core].size() && (done[core][index] || tryAppend(core, index)))
      ++index;
  }

  /// Appends what need not wait for the core's blocked receive, up to the next send.
  void passBlocked(int32_t core) {
    std::bitset<isa::numUnits> blockedUnits;
    llvm::SmallVector<isa::Range> blockedRanges;
    for (size_t index = firstOpen[core]; index < lists[core].size(); ++index) {
      if (done[core][index])
        continue;
      const isa::Operation &operation = lists[core][index].operation;
      auto unit = static_cast<size_t>(isa::unitOf(operation));
      auto ranges = isa::rangesOf(operation, lanes);
      auto isBlocked = [&](const isa::Range &range) {
        return llvm::any_of(blockedRanges, [&](auto &other) { return conflict(range, other); });
      };
      if (blockedUnits[unit] || llvm::any_of(ranges, isBlocked) || !tryAppend(core, index)) {
        blockedUnits[unit] = true;
        blockedRanges.append(ranges);
      }
      if (std::holds_alternative<isa::Send>(operation))
        return;
    }
  }

  llvm::ArrayRef<std::vector<isa::Instruction>> lists;
  int64_t lanes;
  std::vector<size_t> firstOpen;
  std::vector<std::vector<bool>> done;
  /// Sends that have not been received, by sender and receiver.
  std::map<std::pair<int32_t, int32_t>, int64_t> inFlight;
  size_t total = 0;
  std::vector<Task> tasks;
};

} // namespace

llvm::Expected<std::vector<Task>> schedule(const isa::Phase &phase, int64_t lanes) {
  return Scheduler(phase, lanes).run();
}

} // namespace accel::interpreter
