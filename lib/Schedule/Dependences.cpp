#include "Dependences.h"

#include "accel/ISA/Ranges.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace accel::schedule {

namespace {

/// Finds the earlier instructions of one core that an instruction conflicts with.
class ConflictTracker {
public:
  /// Records instruction `id`, and appends to `conflicts`, once each, the last writers of its
  /// ranges and, for the ranges that it writes, the readers since. Every other conflict follows
  /// from these through a chain.
  void add(int32_t id, llvm::ArrayRef<isa::Range> ranges,
           llvm::SmallVectorImpl<int32_t> &conflicts) {
    size_t known = conflicts.size();
    for (const isa::Range &range : ranges) {
      std::map<int64_t, Span> &memory = spans[static_cast<size_t>(range.memory)];
      auto splitAt = [&](int64_t address) {
        auto next = memory.lower_bound(address);
        if (next != memory.end() && next->first == address)
          return next;
        return memory.emplace_hint(next, address,
                                   next == memory.begin() ? Span{} : std::prev(next)->second);
      };
      auto first = splitAt(range.begin), last = splitAt(range.end);
      for (auto &[address, span] : llvm::make_range(first, last)) {
        if (span.writer >= 0 && (conflicts.size() == known || conflicts.back() != span.writer))
          conflicts.push_back(span.writer);
        if (range.written)
          conflicts.append(span.readers);
        else
          span.readers.push_back(id);
      }
      if (range.written) {
        first->second = {id, {}};
        memory.erase(std::next(first), last);
      }
    }
    std::sort(conflicts.begin() + known, conflicts.end());
    conflicts.erase(std::unique(conflicts.begin() + known, conflicts.end()), conflicts.end());
    if (conflicts.size() > known && conflicts.back() == id)
      conflicts.pop_back();
  }

private:
  struct Span {
    int32_t writer = -1;
    llvm::SmallVector<int32_t, 4> readers;
  };
  /// For each memory, the spans by their first address. Each ends where the next begins.
  std::array<std::map<int64_t, Span>, isa::numMemories> spans;
};

/// Finds the conflicts among the tasks of one core.
class CoreTracker {
public:
  /// Returns the accumulator buffer that the task uses, or -1.
  int32_t add(int32_t id, llvm::SmallVector<isa::Range, 8> ranges,
              llvm::SmallVectorImpl<int32_t> &conflicts) {
    int32_t used = -1;
    // A tracker slows down as it fills, so it gets only what can still conflict. That leaves out
    // constants, and sums once their drain has come.
    llvm::SmallVector<isa::Range, 2> onSums;
    for (const isa::Range &range : ranges)
      if (range.memory == isa::Memory::Accumulators)
        used = bufferAt(onSums.emplace_back(range).begin);
    llvm::erase_if(ranges, [](const isa::Range &range) { return bufferAt(range.begin) != 0; });
    placed.add(id, ranges, conflicts);
    if (used < 0)
      return used;
    if (std::exchange(latestSums, used) != used)
      sums = {};
    sums.add(id, onSums, conflicts);
    return used;
  }

private:
  ConflictTracker placed, sums;
  int32_t latestSums = -1;
};

} // namespace

std::vector<Job> findDependences(const Target &target, const Stream &stream, Interval tasks) {
  std::vector<Job> jobs;
  jobs.reserve(tasks.size());
  std::vector<int32_t> jobOfTask;
  std::vector<CoreTracker> trackers(target.numCores());
  llvm::SmallVector<int32_t> conflicts;
  for (int32_t index = tasks.begin; index < tasks.end; ++index) {
    const Task &task = stream.tasks[index];
    if (task.unit == isa::Unit::Receive)
      jobs.back().peer = task.core;
    else
      jobs.push_back({index, task.core, -1, task.unit});
    Job &job = jobs.back();
    job.time = task.time;
    int32_t id = jobOfTask.emplace_back(jobs.size() - 1);

    conflicts.clear();
    job.sums = trackers[task.core].add(
        index, isa::rangesOf(stream.instructions[index].operation, target.lanes), conflicts);
    for (int32_t conflict : conflicts) {
      const Task &earlier = stream.tasks[conflict];
      auto delay = static_cast<int32_t>(earlier.unit == task.unit ? 0 : earlier.time.latency);
      jobs[jobOfTask[conflict - tasks.begin]].successors.push_back({id, delay});
      ++job.predecessors;
    }
  }
  return jobs;
}

} // namespace accel::schedule
