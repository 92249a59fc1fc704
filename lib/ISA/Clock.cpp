// An event-driven clock: each step starts the instruction that can start soonest.
#include "accel/ISA/Clock.h"

#include "CodeBuffer.h"
#include "ScratchpadPorts.h"
#include "accel/ISA/Fields.h"
#include "accel/ISA/Ranges.h"
#include "accel/ISA/Timing.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>
#include <utility>

namespace accel::isa {
namespace {

/// The end and the finish of an instruction that has started, while the scratchpad may yet slow it.
constexpr int64_t unsettled = INT64_MAX;
/// The index of a candidate that fetches code. It goes ahead of every instruction.
constexpr int32_t fetchIndex = -1;

/// A range of the instruction `index`.
struct RangeUse {
  Range range;
  int32_t index;
};

/// The state of one unit of a core, and of its queue.
struct Queue {
  /// Every instruction issued to the unit so far. Those from `head` on have not started.
  std::vector<int32_t> issued;
  size_t head = 0;
  /// The ranges of those instructions, in order. All before `firstLive` are known to have finished.
  std::vector<RangeUse> accesses;
  size_t firstLive = 0;
  /// Whether the head's conflicts have been found. It is not ready before `earliest`, nor before
  /// those that are left in `conflicts` have finished.
  bool headIsKnown = false;
  int64_t earliest = 0;
  llvm::SmallVector<int32_t> conflicts;
  /// The cycle at which the head is ready, once that is known.
  std::optional<int64_t> ready;

  bool empty() const { return head == issued.size(); }
  int32_t front() const { return issued[head]; }
};

struct Core {
  llvm::ArrayRef<Instruction> code;
  /// One for each issued instruction. Until it starts, `start` is the cycle of its issue.
  std::vector<Event> events;
  std::array<Queue, numUnits> queues;
  int64_t nextIssue = 0;
  CodeBuffer buffer;

  Queue &queue(Unit unit) { return queues[static_cast<size_t>(unit)]; }
  const Operation &headOf(Unit unit) { return code[queue(unit).front()].operation; }
  /// Every instruction holds its unit for a cycle at least.
  bool started(int32_t index) const { return events[index].end > 0; }
  bool settled(int32_t index) const { return started(index) && events[index].end != unsettled; }

  /// The ranges of at least those instructions of `queue` that have not finished by `cycle`.
  llvm::ArrayRef<RangeUse> liveAccesses(Queue &queue, int64_t cycle) const {
    auto live = llvm::ArrayRef(queue.accesses).drop_front(queue.firstLive);
    live = live.drop_while([&](const RangeUse &access) {
      return started(access.index) && events[access.index].finish <= cycle;
    });
    queue.firstLive = queue.accesses.size() - live.size();
    return live;
  }
};

/// A ready instruction, which cannot start before `cycle`. A send stands for its receive too.
struct Candidate {
  int64_t cycle;
  int64_t ready;
  int32_t core;
  int32_t index;
  Unit unit;

  auto operator<=>(const Candidate &) const = default;
};

class PhaseClock {
public:
  PhaseClock(const Target &target, const Phase &phase, int64_t begin, int64_t &comparisonsLeft)
      : target(target), cores(phase.cores.size()), freeAt(numParts(target)), ports(target),
        now(begin), lastFinish(begin), comparisonsLeft(comparisonsLeft) {
    for (auto [core, code] : llvm::zip_equal(cores, phase.cores)) {
      core.code = code;
      core.events.reserve(code.size());
      core.nextIssue = begin;
      if (target.instructionFetch)
        core.buffer = CodeBuffer(target, code, begin);
    }
  }

  /// Appends the phase to `timeline`.
  llvm::Error run(Timeline &timeline) {
    for (size_t core = 0; core < cores.size(); ++core)
      advance(static_cast<int32_t>(core));
    while ((!candidates.empty() || ports.nextEnd() != unsettled) && comparisonsLeft >= 0) {
      if (candidates.empty() || ports.nextEnd() <= candidates.top().cycle) {
        endSharedWork();
        continue;
      }
      Candidate candidate = candidates.top();
      candidates.pop();
      tryToStart(candidate);
    }
    if (comparisonsLeft < 0)
      return makeError("so many instructions are under way at once that finding their conflicts "
                       "passes the limit on comparisons");
    if (std::string waits = describeWaits(); !waits.empty())
      return makeError("deadlock in phase {0} at cycle {1}:{2}", timeline.events.size(), lastFinish,
                       waits);
    timeline.phaseStarts.push_back(std::exchange(timeline.cycles, lastFinish));
    timeline.events.emplace_back();
    for (Core &core : cores)
      timeline.events.back().push_back(std::move(core.events));
    return llvm::Error::success();
  }

private:
  /// Works out all that follows on a core from the instructions that have started.
  void advance(int32_t id) {
    Core &core = cores[id];
    while (core.events.size() < core.code.size() && issue(core))
      ;
    if (std::optional<int64_t> ready = core.buffer.takeNextBlock())
      candidates.push({*ready, *ready, id, fetchIndex, Unit::Load});
    for (size_t unit = 0; unit < numUnits; ++unit) {
      Queue &queue = core.queues[unit];
      if (queue.ready || queue.empty())
        continue;
      queue.ready = readyCycle(core, queue);
      if (queue.ready)
        offer(id, static_cast<Unit>(unit));
    }
  }

  /// Issues the core's next instruction, unless it has yet to arrive or its queue is full.
  bool issue(Core &core) const {
    auto index = static_cast<int32_t>(core.events.size());
    const Operation &operation = core.code[index].operation;
    Queue &queue = core.queue(unitOf(operation));
    std::optional<int64_t> arrival = core.buffer.arrivalOf(index);
    if (!arrival)
      return false;
    core.nextIssue = std::max(core.nextIssue, *arrival);
    if (std::ssize(queue.issued) >= target.queueDepth) {
      int32_t leaving = queue.issued[queue.issued.size() - target.queueDepth];
      if (!core.started(leaving))
        return false;
      core.nextIssue = std::max(core.nextIssue, core.events[leaving].start + 1);
    }
    if (queue.firstLive > queue.accesses.size() / 2)
      queue.accesses.erase(queue.accesses.begin(),
                           queue.accesses.begin() + std::exchange(queue.firstLive, 0));
    for (const Range &range : rangesOf(operation, target.lanes))
      queue.accesses.push_back({range, index});
    core.buffer.issued(index, core.nextIssue);
    core.events.push_back({.start = core.nextIssue++});
    queue.issued.push_back(index);
    return true;
  }

  /// Compares a new head with the earlier instructions on other units. It cannot be ready before
  /// `now`, so only the few that are still under way matter.
  void findConflicts(Core &core, Queue &queue) {
    int32_t index = queue.front();
    llvm::ArrayRef<RangeUse> own = core.liveAccesses(queue, now);
    own = own.drop_front(llvm::partition_point(
                             own, [&](const RangeUse &access) { return access.index < index; }) -
                         own.begin())
              .take_while([&](const RangeUse &access) { return access.index == index; });
    for (Queue &other : core.queues) {
      if (&other == &queue)
        continue;
      for (const RangeUse &earlier : core.liveAccesses(other, now)) {
        if (earlier.index > index)
          break;
        --comparisonsLeft;
        bool conflicts = false;
        for (const RangeUse &access : own)
          conflicts |= conflict(access.range, earlier.range);
        if (conflicts)
          queue.conflicts.push_back(earlier.index);
      }
    }
    queue.earliest = core.events[index].start;
    if (queue.head != 0)
      queue.earliest =
          std::max(queue.earliest, core.events[queue.issued[queue.head - 1]].start + 1);
  }

  /// When the head of `queue` is ready; nothing while the finish of a conflict is unknown.
  std::optional<int64_t> readyCycle(Core &core, Queue &queue) {
    if (!std::exchange(queue.headIsKnown, true))
      findConflicts(core, queue);
    for (; !queue.conflicts.empty(); queue.conflicts.pop_back()) {
      if (!core.settled(queue.conflicts.back()))
        return std::nullopt;
      queue.earliest = std::max(queue.earliest, core.events[queue.conflicts.back()].finish);
    }
    return queue.earliest;
  }

  int32_t peerOf(int32_t core, Unit unit) {
    const Operation &operation = cores[core].headOf(unit);
    return unit == Unit::Send ? std::get<Send>(operation).peer : std::get<Receive>(operation).peer;
  }

  /// Makes a candidate of a head that has become ready, or of its transfer if both ends now are.
  void offer(int32_t core, Unit unit) {
    const Queue &queue = cores[core].queue(unit);
    if (unit != Unit::Send && unit != Unit::Receive)
      return candidates.push({*queue.ready, *queue.ready, core, queue.front(), unit});
    int32_t peer = peerOf(core, unit);
    Unit opposite = unit == Unit::Send ? Unit::Receive : Unit::Send;
    const Queue &other = cores[peer].queue(opposite);
    if (!other.ready || peerOf(peer, opposite) != core)
      return;
    int64_t ready = std::max(*queue.ready, *other.ready);
    int32_t sender = unit == Unit::Send ? core : peer;
    candidates.push({ready, ready, sender, cores[sender].queue(Unit::Send).front(), Unit::Send});
  }

  void tryToStart(Candidate candidate) {
    Unit unit = candidate.unit;
    int32_t peer = unit == Unit::Send ? peerOf(candidate.core, unit) : -1;
    llvm::SmallVector<size_t, 4> parts = partsHeld(target, candidate.core, unit, peer);
    int64_t free = 0;
    for (size_t part : parts)
      free = std::max(free, freeAt[part]);
    if (free == unsettled)
      return blocked.push_back(candidate);
    if (free > candidate.cycle) {
      candidate.cycle = free;
      return candidates.push(candidate);
    }
    now = candidate.cycle;
    int64_t end =
        candidate.index == fetchIndex ? fetch(candidate.core) : start(candidate.core, unit, peer);
    for (size_t part : parts)
      freeAt[part] = end;
    if (peer >= 0)
      advance(peer);
    advance(candidate.core);
  }

  /// Starts to fetch a block of code, and returns the cycle at which that lets go of DRAM.
  int64_t fetch(int32_t id) {
    Time time = fetchTime(target, id);
    cores[id].buffer.fetched(now + time.busy + time.latency);
    return now + time.busy;
  }

  /// Starts the head of `unit`, with its receive if it sends to `peer`. Returns its end.
  int64_t start(int32_t id, Unit unit, int32_t peer) {
    ScratchpadPorts::Users users = {takeHead(id, unit)};
    if (peer >= 0)
      users.push_back(takeHead(peer, Unit::Receive));
    Time time = timeOf(cores[id].code[users.front().index].operation, target, id);
    time.busy = std::max<int64_t>(time.busy, 1);
    if (llvm::any_of(users, [](const auto &user) { return user.bytes > 0; })) {
      ports.start(now, time.busy, users);
      return unsettled;
    }
    settle(users, now + time.busy);
    return now + time.busy;
  }

  ScratchpadPorts::User takeHead(int32_t id, Unit unit) {
    Core &core = cores[id];
    Queue &queue = core.queue(unit);
    int32_t index = queue.issued[queue.head++];
    core.events[index] = {now, unsettled, unsettled};
    queue.headIsKnown = false;
    queue.ready.reset();
    bool isLimited = target.scratchpadRowsPerCycle > 0;
    return {id, index,
            isLimited ? bytesAccessed(core.code[index].operation, target, Memory::Scratchpad) : 0};
  }

  void settle(const ScratchpadPorts::Users &users, int64_t end) {
    for (const ScratchpadPorts::User &user : users) {
      Core &core = cores[user.core];
      Event &event = core.events[user.index];
      event.end = end;
      event.finish = end + latencyOf(core.code[user.index].operation, target, user.core);
      lastFinish = std::max(lastFinish, event.finish);
    }
  }

  /// Goes on to the next cycle at which instructions that share a scratchpad end.
  void endSharedWork() {
    now = ports.nextEnd();
    llvm::SmallVector<ScratchpadPorts::Users, 2> ended = ports.takeEnded();
    for (const ScratchpadPorts::Users &users : ended) {
      settle(users, now);
      auto [id, index, bytes] = users.front();
      for (size_t part :
           partsHeld(target, id, unitOf(cores[id].code[index].operation), users.back().core))
        freeAt[part] = now;
    }
    for (const ScratchpadPorts::Users &users : ended)
      for (const ScratchpadPorts::User &user : users)
        advance(user.core);
    for (const Candidate &candidate : blocked)
      candidates.push(candidate);
    blocked.clear();
  }

  /// A line for the head of each queue that has not run dry.
  std::string describeWaits() {
    std::string text;
    for (auto [id, core] : llvm::enumerate(cores)) {
      for (auto [unit, queue] : llvm::enumerate(core.queues)) {
        if (queue.empty())
          continue;
        text += llvm::formatv("\n  core {0}: instruction {1} ({2}) waits for ", id, queue.front(),
                              mnemonicOf(core.code[queue.front()].operation));
        text += describeWait(static_cast<int32_t>(id), static_cast<Unit>(unit));
      }
    }
    return text;
  }

  std::string describeWait(int32_t id, Unit unit) {
    Core &core = cores[id];
    if (core.queue(unit).ready)
      return llvm::formatv("core {0} to {1}", peerOf(id, unit),
                           unit == Unit::Send ? "receive" : "send");
    int32_t other = core.queue(unit).conflicts.back();
    return llvm::formatv("instruction {0} ({1})", other, mnemonicOf(core.code[other].operation));
  }

  const Target &target;
  std::vector<Core> cores;
  /// For each part of the machine.
  std::vector<int64_t> freeAt;
  ScratchpadPorts ports;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  /// Those that wait for a part whose holder is unsettled.
  std::vector<Candidate> blocked;
  /// The cycle of the latest start or end. They come in the order of their cycles.
  int64_t now;
  int64_t lastFinish;
  /// For all phases.
  int64_t &comparisonsLeft;
};

} // namespace

llvm::Expected<Timeline> runClock(const Program &program, int64_t maxComparisons) {
  Timeline timeline;
  for (const Phase &phase : program.phases)
    if (llvm::Error error =
            PhaseClock(program.target, phase, timeline.cycles, maxComparisons).run(timeline))
      return error;
  return timeline;
}

} // namespace accel::isa
