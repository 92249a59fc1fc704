// The clock against a model that walks every cycle and compares every pair of instructions.
#include "Programs.h"
#include "accel/ISA/Clock.h"
#include "accel/ISA/Ranges.h"
#include "accel/ISA/Timing.h"
#include "accel/ISA/Verifier.h"

#include <gtest/gtest.h>

#include <deque>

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
  std::vector<std::deque<Job>> jobs;

  NaiveClock(const Target &target, const Phase &phase)
      : jobs(phase.cores.size()), target(target), phase(phase) {}

  /// Returns the cycle at which everything has finished.
  int64_t run(int64_t cycle) {
    for (; !done(cycle); ++cycle) {
      for (int64_t core = 0; core < target.numCores(); ++core)
        issue(core);
      markReady(cycle);
      startWhatCan(cycle);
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

  void issue(int64_t core) {
    size_t index = jobs[core].size();
    if (index == phase.cores[core].size())
      return;
    const Operation &operation = phase.cores[core][index].operation;
    std::deque<Job *> &queue = queues[{core, unitOf(operation)}];
    if (std::ssize(queue) == target.queueDepth)
      return;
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
    std::map<std::tuple<int64_t, int64_t, size_t>, std::vector<Job *>> byPriority;
    for (int64_t core = 0; core < target.numCores(); ++core) {
      for (Unit unit : {Unit::Matrix, Unit::Drain, Unit::Vector, Unit::Load, Unit::Store})
        if (Job *job = readyHead(core, unit))
          byPriority[{*job->ready, core, job->index}] = {job};
      Job *out = readyHead(core, Unit::Send);
      Job *in = out ? readyHead(std::get<Send>(*out->operation).peer, Unit::Receive) : nullptr;
      if (in && std::get<Receive>(*in->operation).peer == core)
        byPriority[{std::max(*out->ready, *in->ready), core, out->index}] = {out, in};
    }
    for (const auto &[priority, group] : byPriority)
      startIfFree(group, cycle);
  }

  void startIfFree(const std::vector<Job *> &group, int64_t cycle) {
    bool crosses = target.deviceIndexOf(group[0]->core) != target.deviceIndexOf(group.back()->core);
    std::vector<std::pair<std::string, int64_t>> parts;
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
      Time time = timeOf(*job->operation, target, job->core);
      job->event = {cycle, cycle + time.busy, cycle + time.busy + time.latency};
      queues[{job->core, unitOf(*job->operation)}].pop_front();
    }
    for (const auto &part : parts)
      heldUntil[part] = group[0]->event.end;
  }

  const Target &target;
  const Phase &phase;
  std::map<std::pair<int64_t, Unit>, std::deque<Job *>> queues;
  std::map<std::pair<std::string, int64_t>, int64_t> heldUntil;
};

TEST(Clock, EqualsANaiveModelOnRandomPrograms) {
  for (unsigned seed = 0; seed < 200; ++seed) {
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

} // namespace
} // namespace accel::isa::test
