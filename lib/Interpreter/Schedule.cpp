// The order in which the interpreter executes a phase.
#include "Decoder.h"

#include "accel/ISA/Ranges.h"
#include "accel/ISA/Timing.h"

#include "llvm/ADT/Sequence.h"

namespace accel::interpreter {
namespace {

class Scheduler {
public:
  Scheduler(const isa::Phase &phase, const Target &target)
      : lists(phase.cores), target(target), firstOpen(lists.size()) {
    for (const std::vector<isa::Instruction> &list : lists) {
      done.emplace_back(list.size());
      total += list.size();
    }
    tasks.reserve(total);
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
      if (stepsLeft < 0)
        return llvm::createStringError(
            "ordering the sends that pass a waiting receive passes the limit of 2^32 comparisons");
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
    tasks.push_back({&operation, core, static_cast<int32_t>(index)});
    return true;
  }

  void advance(int32_t core) {
    size_t &index = firstOpen[core];
    while (index < lists[core].size() && (done[core][index] || tryAppend(core, index)))
      ++index;
  }

  /// Appends what need not wait for the core's blocked receive, up to the next send or a full
  /// queue.
  void passBlocked(int32_t core) {
    std::array<int64_t, isa::numUnits> queued = {};
    llvm::SmallVector<isa::Range> blockedRanges;
    for (size_t index = firstOpen[core]; index < lists[core].size() && --stepsLeft >= 0; ++index) {
      if (done[core][index])
        continue;
      const isa::Operation &operation = lists[core][index].operation;
      int64_t &ahead = queued[static_cast<size_t>(isa::unitOf(operation))];
      if (ahead == target.queueDepth)
        return;
      auto ranges = isa::rangesOf(operation, target.lanes);
      auto isBlocked = [&](const isa::Range &range) {
        stepsLeft -= std::ssize(blockedRanges);
        return llvm::any_of(blockedRanges, [&](auto &other) { return conflict(range, other); });
      };
      if (ahead > 0 || llvm::any_of(ranges, isBlocked) || !tryAppend(core, index)) {
        ++ahead;
        blockedRanges.append(ranges);
      }
      if (std::holds_alternative<isa::Send>(operation))
        return;
    }
  }

  llvm::ArrayRef<std::vector<isa::Instruction>> lists;
  const Target &target;
  std::vector<size_t> firstOpen;
  std::vector<std::vector<bool>> done;
  /// Sends that have not been received, by sender and receiver.
  std::map<std::pair<int32_t, int32_t>, int64_t> inFlight;
  size_t total = 0;
  int64_t stepsLeft = int64_t{1} << 32;
  std::vector<Task> tasks;
};

} // namespace

llvm::Expected<std::vector<Task>> schedule(const isa::Phase &phase, const Target &target) {
  return Scheduler(phase, target).run();
}

} // namespace accel::interpreter
