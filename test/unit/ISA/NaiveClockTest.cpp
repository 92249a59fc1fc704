// The clock against a model that walks every cycle and compares every pair of instructions.
#include "Programs.h"
#include "accel/ISA/Binary.h"
#include "accel/ISA/Clock.h"
#include "accel/ISA/Ranges.h"
#include "accel/ISA/Timing.h"
#include "accel/ISA/Verifier.h"

#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <set>

namespace accel::isa::test {
namespace {

bool conflict(const Operation &first, const Operation &second) {
  for (const Range &a : rangesOf(first, 16))
    for (const Range &b : rangesOf(second, 16))
      if (a.memory == b.memory && (a.written || b.written) && a.begin < b.end && b.begin < a.end)
        return true;
  return false;
}

class NaiveClock {
public:
  struct Job {
    const Operation *operation;
    int64_t core;
    size_t index;
    std::vector<const Job *> conflicts;
    std::optional<int64_t> ready;
    Event event{.finish = INT64_MAX};
  };
  /// A job, or a send and its receive, with the parts of the machine that they hold.
  using Part = std::pair<std::string, int64_t>;
  struct Running {
    std::vector<Job *> group;
    std::vector<Part> parts;
    int64_t busy;
    /// In 2^-32 of a cycle.
    int64_t done = 0;
  };
  /// A core's code: its bytes, those that have been issued, and its blocks so far.
  struct Code {
    int64_t bytes = 0, issued = 0;
    std::vector<int64_t> ready, arrivals;
  };
  std::vector<std::deque<Job>> jobs;

  NaiveClock(const Target &target, const Phase &phase)
      : jobs(phase.cores.size()), target(target), phase(phase), codes(phase.cores.size()) {
    for (auto [code, instructions] : llvm::zip_equal(codes, phase.cores))
      for (const Instruction &instruction : instructions)
        code.bytes += target.instructionFetch ? encodedBytes(instruction.operation, target) : 0;
  }

  /// Returns the cycle at which everything has finished.
  int64_t run(int64_t cycle) {
    for (; !done(cycle); ++cycle) {
      for (Code &code : codes)
        while (code.bytes > 0 && 256 * std::ssize(code.ready) <= code.bytes &&
               256 * (std::ssize(code.ready) + 1) - code.issued <= 4096)
          code.ready.push_back(cycle);
      for (int64_t core = 0; core < target.numCores(); ++core)
        issue(core, cycle);
      markReady(cycle);
      startWhatCan(cycle);
      work(cycle);
    }
    return cycle;
  }

private:
  bool done(int64_t cycle) const {
    for (size_t core = 0; core < jobs.size(); ++core)
      if (jobs[core].size() < phase.cores[core].size() ||
          llvm::any_of(jobs[core], [&](const Job &job) { return job.event.finish > cycle; }))
        return false;
    return true;
  }

  void issue(int64_t core, int64_t cycle) {
    size_t index = jobs[core].size();
    if (index == phase.cores[core].size())
      return;
    const Operation &operation = phase.cores[core][index].operation;
    std::deque<Job *> &queue = queues[{core, unitOf(operation)}];
    if (std::ssize(queue) == target.queueDepth)
      return;
    if (Code &code = codes[core]; target.instructionFetch) {
      int64_t arrived = llvm::count_if(code.arrivals, [&](int64_t at) { return at <= cycle; });
      if (code.issued + encodedBytes(operation, target) > 256 * arrived)
        return;
      code.issued += encodedBytes(operation, target);
    }
    Job job{&operation, core, index};
    for (const Job &earlier : jobs[core])
      if (unitOf(*earlier.operation) != unitOf(operation) &&
          conflict(*earlier.operation, operation))
        job.conflicts.push_back(&earlier);
    queue.push_back(&jobs[core].emplace_back(job));
  }

  void markReady(int64_t cycle) {
    auto finished = [&](const Job *job) { return job->event.finish <= cycle; };
    for (auto &[key, queue] : queues)
      if (!queue.empty() && !queue[0]->ready && llvm::all_of(queue[0]->conflicts, finished))
        queue[0]->ready = cycle;
  }

  Job *readyHead(int64_t core, Unit unit) {
    std::deque<Job *> &queue = queues[{core, unit}];
    return !queue.empty() && queue[0]->ready ? queue[0] : nullptr;
  }

  void startWhatCan(int64_t cycle) {
    std::map<std::tuple<int64_t, int64_t, int64_t>, std::vector<Job *>> byPriority;
    for (int64_t core = 0; core < target.numCores(); ++core) {
      for (Unit unit : {Unit::Matrix, Unit::Drain, Unit::Vector, Unit::Load, Unit::Store})
        if (Job *job = readyHead(core, unit))
          byPriority[{*job->ready, core, job->index}] = {job};
      if (const Code &code = codes[core]; code.arrivals.size() < code.ready.size())
        byPriority[{code.ready[code.arrivals.size()], core, -1}] = {};
      Job *out = readyHead(core, Unit::Send);
      Job *in = out ? readyHead(std::get<Send>(*out->operation).peer, Unit::Receive) : nullptr;
      if (in && std::get<Receive>(*in->operation).peer == core)
        byPriority[{std::max(*out->ready, *in->ready), core, out->index}] = {out, in};
    }
    for (const auto &[priority, group] : byPriority)
      group.empty() ? fetchIfFree(std::get<1>(priority), cycle) : startIfFree(group, cycle);
  }

  void fetchIfFree(int64_t core, int64_t cycle) {
    int64_t &until = heldUntil[{"dram", target.deviceIndexOf(core)}];
    if (until > cycle)
      return;
    Time time = timeOf(load(0, 256 / 16), target, core);
    until = cycle + time.busy;
    codes[core].arrivals.push_back(until + time.latency);
  }

  /// Does one cycle of each running job, or less of it if its scratchpad cannot keep up.
  void work(int64_t cycle) {
    std::map<int64_t, double> wanted;
    auto rowsOf = [&](const Job *job) {
      return bytesAccessed(*job->operation, target, Memory::Scratchpad) / 16;
    };
    for (const Running &each : running)
      for (const Job *job : each.group)
        wanted[job->core] += std::floor(0x1p24 * rowsOf(job) / each.busy);
    for (Running &each : running) {
      double share = 1;
      for (const Job *job : each.group)
        if (target.scratchpadRowsPerCycle > 0 && rowsOf(job) > 0)
          share = std::min(share, 0x1p24 * target.scratchpadRowsPerCycle /
                                      target.cycleOf(job->core) / wanted[job->core]);
      each.done += std::llround(std::ceil(0x1p32 * share));
    }
    llvm::erase_if(running, [&](const Running &each) {
      if (each.done < each.busy << 32)
        return false;
      for (Job *job : each.group) {
        job->event.end = cycle + 1;
        job->event.finish = cycle + 1 + timeOf(*job->operation, target, job->core).latency;
      }
      for (const Part &part : each.parts)
        heldUntil[part] = cycle + 1;
      return true;
    });
  }

  void startIfFree(const std::vector<Job *> &group, int64_t cycle) {
    bool crosses = target.deviceIndexOf(group[0]->core) != target.deviceIndexOf(group.back()->core);
    std::vector<Part> parts;
    for (Job *job : group) {
      Unit unit = unitOf(*job->operation);
      parts.emplace_back(nameOf(unit), job->core);
      if (unit == Unit::Load || unit == Unit::Store)
        parts.emplace_back("dram", target.deviceIndexOf(job->core));
      if (crosses)
        parts.emplace_back(unit == Unit::Send ? "out" : "in", target.deviceIndexOf(job->core));
    }
    if (llvm::any_of(parts, [&](const auto &part) { return heldUntil[part] > cycle; }))
      return;
    for (Job *job : group) {
      job->event.start = cycle;
      queues[{job->core, unitOf(*job->operation)}].pop_front();
    }
    for (const auto &part : parts)
      heldUntil[part] = INT64_MAX;
    running.push_back({group, parts, timeOf(*group[0]->operation, target, group[0]->core).busy});
  }

  const Target &target;
  const Phase &phase;
  std::map<std::pair<int64_t, Unit>, std::deque<Job *>> queues;
  std::map<Part, int64_t> heldUntil;
  std::vector<Running> running;
  std::vector<Code> codes;
};

TEST(Clock, EqualsANaiveModelOnRandomPrograms) {
  for (unsigned seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    Program program = randomProgram(seed);
    ASSERT_EQ(llvm::toString(verify(program)), "");
    Timeline timeline = llvm::cantFail(runClock(program));
    int64_t cycle = 0;
    for (auto [phase, events] : llvm::zip_equal(program.phases, timeline.events)) {
      NaiveClock naive(program.target, phase);
      cycle = naive.run(cycle);
      for (const auto &jobs : naive.jobs) {
        for (const NaiveClock::Job &job : jobs) {
          const Event &event = events[job.core][job.index];
          ASSERT_EQ(std::tie(event.start, event.end, event.finish),
                    std::tie(job.event.start, job.event.end, job.event.finish))
              << "core " << job.core << ", instruction " << job.index;
        }
      }
    }
    ASSERT_EQ(timeline.cycles, cycle);
  }
}

TEST(Clock, BurstsEqualAWalkOverEveryRow) {
  std::mt19937 random(1);
  auto below = [&](int64_t limit) { return static_cast<int32_t>(random() % limit); };
  for (int trial = 0; trial < 2000; ++trial) {
    Target target = {.dramBurstBytes = 1 << below(10)};
    // Lines of pixels of rows, in any order and direction, with or without gaps.
    std::array<int32_t, 3> counts = {1 + below(5), 1 + below(5), 1 + below(5)}, order = {0, 1, 2};
    std::ranges::shuffle(order, random);
    std::array<int64_t, 3> strides = {};
    for (int64_t reach = 32; int32_t axis : order) {
      reach += counts[axis] > 1 ? 16 * below(2) * below(9) : 0;
      strides[axis] = below(2) == 0 ? reach : -reach;
      reach += (counts[axis] - 1) * reach;
    }
    Operand from = {Memory::Dram, ElementType::I16, 65536 + 16 * below(32),
                    strides[0],   strides[1],       strides[2]};
    std::set<int64_t> rows;
    for (int32_t row = 0; row < counts[0] * counts[1] * counts[2]; ++row)
      rows.insert(from.address + row % counts[0] * strides[0] +
                  row / counts[0] % counts[1] * strides[1] +
                  row / counts[0] / counts[1] * strides[2]);
    int64_t burst = target.dramBurstBytes, bytes = 0;
    for (int64_t start : rows) {
      int64_t end = start;
      while (!rows.contains(start - 32) && rows.contains(end))
        end += 32;
      bytes += end == start ? 0 : ((end - 1) / burst - start / burst + 1) * burst;
    }
    ASSERT_EQ(
        bytesAccessed(Load{{}, {counts[0], counts[1], counts[2]}, from}, target, Memory::Dram),
        bytes)
        << trial;
  }
}

} // namespace
} // namespace accel::isa::test
