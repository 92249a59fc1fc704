// An event-driven clock: each step starts the instruction that can start soonest.
#include "accel/ISA/Clock.h"

#include "accel/ISA/Fields.h"
#include "accel/ISA/Ranges.h"
#include "accel/ISA/Timing.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"

#include <queue>

namespace accel::isa {
namespace {

/// Ranges can be nested so that finding their conflicts takes quadratic time and memory.
constexpr size_t maxTrackerSteps = size_t{1} << 27;

/// The state of one unit of a core, and of its queue.
struct Queue {
  /// Every instruction issued to the unit so far. Those from `head` on have not started.
  std::vector<int32_t> issued;
  size_t head = 0;
  /// The cycle at which the head is ready, once that is known.
  std::optional<int64_t> ready;
  int64_t free = 0;

  bool empty() const { return head == issued.size(); }
  int32_t front() const { return issued[head]; }
};

/// What an issued instruction waits for.
struct Wait {
  int64_t cycle = 0;
  /// Its conflicts that `cycle` does not cover yet, as a range of `Core::conflicts`.
  size_t next = 0;
  size_t end = 0;
};

struct Core {
  llvm::ArrayRef<Instruction> code;
  std::vector<Event> events;
  std::vector<Unit> units;
  std::vector<Wait> waits;
  llvm::SmallVector<int32_t, 0> conflicts;
  ConflictTracker tracker;
  /// The tracker lets a later write stand for an earlier one, but a receive over the quicker link
  /// may finish ahead of an earlier one over the slower. This tracker sees none of the former.
  std::optional<ConflictTracker> slowTracker;
  std::array<Queue, numUnits> queues;
  int64_t nextIssue = 0;

  Queue &queue(Unit unit) { return queues[static_cast<size_t>(unit)]; }
  const Operation &headOf(Unit unit) { return code[queue(unit).front()].operation; }
  /// Every instruction holds its unit for a cycle at least.
  bool started(int32_t index) const { return events[index].end > 0; }
};

/// The cycles from which the parts that a device's cores share are free.
struct SharedParts {
  int64_t dram = 0;
  int64_t portOut = 0;
  int64_t portIn = 0;
};

/// A ready instruction, which cannot start before `cycle`. A send stands for its receive too.
struct Candidate {
  int64_t cycle;
  int64_t ready;
  int32_t core;
  int32_t index;

  auto operator<=>(const Candidate &) const = default;
};

class PhaseClock {
public:
  PhaseClock(const Target &target, const Phase &phase, int64_t begin, size_t &trackerSteps)
      : target(target), cores(phase.cores.size()), devices(target.devices.size()), now(begin),
        trackerSteps(trackerSteps) {
    for (auto [core, code] : llvm::zip_equal(cores, phase.cores)) {
      core.code = code;
      core.events.resize(code.size());
      core.nextIssue = begin;
      if (target.devices.size() > 1 && target.coresPerDevice > 1)
        core.slowTracker.emplace();
    }
  }

  /// Appends the phase to `timeline`.
  llvm::Error run(Timeline &timeline) {
    for (size_t core = 0; core < cores.size(); ++core)
      advance(static_cast<int32_t>(core));
    while (!candidates.empty()) {
      Candidate candidate = candidates.top();
      candidates.pop();
      tryToStart(candidate);
    }
    if (trackerSteps > maxTrackerSteps)
      return makeError("the instructions' address ranges pass the limit of 2^27 overlaps");
    if (std::string waits = describeWaits(); !waits.empty())
      return makeError("deadlock in phase {0} at cycle {1}:{2}", timeline.events.size(), now,
                       waits);
    timeline.cycles = now;
    timeline.events.emplace_back();
    for (Core &core : cores)
      timeline.events.back().push_back(std::move(core.events));
    return llvm::Error::success();
  }

private:
  /// Works out all that follows on a core from the instructions that have started.
  void advance(int32_t id) {
    Core &core = cores[id];
    while (core.waits.size() < core.code.size() && trackerSteps <= maxTrackerSteps && issue(id))
      ;
    for (size_t unit = 0; unit < numUnits; ++unit) {
      Queue &queue = core.queues[unit];
      if (queue.ready || queue.empty())
        continue;
      queue.ready = readyCycle(core, queue);
      if (queue.ready)
        offer(id, static_cast<Unit>(unit));
    }
  }

  /// Issues the core's next instruction, unless its queue is full.
  bool issue(int32_t id) {
    Core &core = cores[id];
    auto index = static_cast<int32_t>(core.waits.size());
    const Operation &operation = core.code[index].operation;
    Unit unit = unitOf(operation);
    Queue &queue = core.queue(unit);
    if (std::ssize(queue.issued) >= target.queueDepth) {
      int32_t leaving = queue.issued[queue.issued.size() - target.queueDepth];
      if (!core.started(leaving))
        return false;
      core.nextIssue = std::max(core.nextIssue, core.events[leaving].start + 1);
    }
    size_t first = core.conflicts.size();
    llvm::SmallVector<Range, 8> ranges = rangesOf(operation, target.lanes);
    trackerSteps += core.tracker.add(index, ranges, core.conflicts);
    if (core.slowTracker && !isQuickReceive(id, operation))
      trackerSteps += core.slowTracker->add(index, ranges, core.conflicts);
    core.waits.push_back({core.nextIssue++, first, core.conflicts.size()});
    core.units.push_back(unit);
    queue.issued.push_back(index);
    return true;
  }

  bool isQuickReceive(int32_t core, const Operation &operation) const {
    const auto *receive = std::get_if<Receive>(&operation);
    return receive && target.linkBetween(core, receive->peer).latency <
                          std::max(target.deviceLink.latency, target.coreLink.latency);
  }

  /// When the head of `queue` is ready; nothing while one of its conflicts has yet to start.
  static std::optional<int64_t> readyCycle(Core &core, const Queue &queue) {
    Wait &wait = core.waits[queue.front()];
    for (; wait.next < wait.end; ++wait.next) {
      int32_t other = core.conflicts[wait.next];
      if (core.units[other] == core.units[queue.front()])
        continue;
      if (!core.started(other))
        return std::nullopt;
      wait.cycle = std::max(wait.cycle, core.events[other].finish);
    }
    if (queue.head == 0)
      return wait.cycle;
    return std::max(wait.cycle, core.events[queue.issued[queue.head - 1]].start + 1);
  }

  int32_t peerOf(int32_t core, Unit unit) {
    const Operation &operation = cores[core].headOf(unit);
    return unit == Unit::Send ? std::get<Send>(operation).peer : std::get<Receive>(operation).peer;
  }

  /// Makes a candidate of a head that has become ready, or of its transfer if both ends now are.
  void offer(int32_t core, Unit unit) {
    const Queue &queue = cores[core].queue(unit);
    if (unit != Unit::Send && unit != Unit::Receive)
      return candidates.push({*queue.ready, *queue.ready, core, queue.front()});
    int32_t peer = peerOf(core, unit);
    Unit opposite = unit == Unit::Send ? Unit::Receive : Unit::Send;
    const Queue &other = cores[peer].queue(opposite);
    if (!other.ready || peerOf(peer, opposite) != core)
      return;
    int64_t ready = std::max(*queue.ready, *other.ready);
    int32_t sender = unit == Unit::Send ? core : peer;
    candidates.push({ready, ready, sender, cores[sender].queue(Unit::Send).front()});
  }

  /// The cycles at which each part that the head of `unit` needs is next free.
  llvm::SmallVector<int64_t *, 4> partsOf(int32_t core, Unit unit) {
    SharedParts &device = devices[target.deviceIndexOf(core)];
    llvm::SmallVector<int64_t *, 4> parts = {&cores[core].queue(unit).free};
    if (unit == Unit::Load || unit == Unit::Store)
      parts.push_back(&device.dram);
    if (unit == Unit::Send) {
      int32_t peer = peerOf(core, unit);
      SharedParts &peerDevice = devices[target.deviceIndexOf(peer)];
      parts.push_back(&cores[peer].queue(Unit::Receive).free);
      // Within a device, the ports are held exactly when the two units are.
      if (&peerDevice != &device)
        parts.append({&device.portOut, &peerDevice.portIn});
    }
    return parts;
  }

  void tryToStart(Candidate candidate) {
    Unit unit = cores[candidate.core].units[candidate.index];
    llvm::SmallVector<int64_t *, 4> parts = partsOf(candidate.core, unit);
    int64_t free = **llvm::max_element(parts, [](int64_t *a, int64_t *b) { return *a < *b; });
    if (free > candidate.cycle) {
      candidate.cycle = free;
      return candidates.push(candidate);
    }
    int32_t peer = unit == Unit::Send ? peerOf(candidate.core, unit) : -1;
    int64_t end = start(candidate.core, unit, candidate.cycle);
    for (int64_t *part : parts)
      *part = end;
    if (peer >= 0) {
      start(peer, Unit::Receive, candidate.cycle);
      advance(peer);
    }
    advance(candidate.core);
  }

  /// Starts the head of `unit`, and returns the cycle at which it lets go of the unit.
  int64_t start(int32_t id, Unit unit, int64_t cycle) {
    Core &core = cores[id];
    Queue &queue = core.queue(unit);
    Time time = timeOf(core.headOf(unit), target, id);
    Event &event = core.events[queue.front()];
    event.start = cycle;
    event.end = cycle + std::max<int64_t>(time.busy, 1);
    event.finish = event.end + time.latency;
    now = std::max(now, event.finish);
    ++queue.head;
    queue.ready.reset();
    return event.end;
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
    int32_t other = core.conflicts[core.waits[core.queue(unit).front()].next];
    return llvm::formatv("instruction {0} ({1})", other, mnemonicOf(core.code[other].operation));
  }

  const Target &target;
  std::vector<Core> cores;
  std::vector<SharedParts> devices;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> candidates;
  /// The latest finish so far.
  int64_t now;
  /// Over all phases.
  size_t &trackerSteps;
};

} // namespace

llvm::Expected<Timeline> runClock(const Program &program) {
  Timeline timeline;
  size_t trackerSteps = 0;
  for (const Phase &phase : program.phases)
    if (llvm::Error error =
            PhaseClock(program.target, phase, timeline.cycles, trackerSteps).run(timeline))
      return error;
  return timeline;
}

} // namespace accel::isa
