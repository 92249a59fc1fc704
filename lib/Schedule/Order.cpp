#include "Order.h"

#include "Dependences.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

#include <deque>
#include <queue>
#include <set>

namespace accel::schedule {
namespace {

/// The accumulators of one core.
class Accumulators {
public:
  explicit Accumulators(int64_t capacity) : capacity(capacity) {}

  std::optional<int64_t> allocate(int64_t size, int64_t now) {
    llvm::erase_if(blocks, [&](const Block &block) { return block.freeAt <= now; });
    // Blocks grow from both ends, so that two of half the capacity never shut each other out.
    int64_t address = 0;
    auto *next = blocks.begin();
    for (; next != blocks.end() && next->begin < address + size; ++next)
      address = next->end;
    if (address + size > capacity)
      return std::nullopt;
    if (next == blocks.end() && !blocks.empty() && blocks.back().end <= capacity / 2)
      address = capacity - size;
    blocks.insert(next, {address, address + size, INT64_MAX});
    return address;
  }

  void release(int64_t address, int64_t time) {
    llvm::find_if(blocks, [&](const Block &block) { return block.begin == address; })->freeAt =
        time;
  }

private:
  struct Block {
    int64_t begin, end, freeAt;
  };
  int64_t capacity;
  llvm::SmallVector<Block> blocks;
};

/// Orders the jobs of one phase.
class ListScheduler {
public:
  ListScheduler(const Target &target, const Stream &stream, const std::vector<Job> &jobs,
                std::vector<int64_t> urgency);
  /// Appends to `order`.
  void run(Order &order);

private:
  /// A unit, a device's DRAM, or a port of a link.
  struct Resource {
    int64_t freeAt = 0;
    int64_t busy = 0;
    /// By urgency.
    std::set<std::pair<int64_t, int32_t>> ready;
  };
  /// The products and the drain that share an accumulator buffer.
  struct Sums {
    /// Edges into them from jobs that have not started.
    int32_t waitingFor = 0;
    bool open = false;
  };

  llvm::SmallVector<size_t, 4> partsOf(const Job &job) const {
    return isa::partsHeld(target, job.core, job.unit, job.peer);
  }
  Resource &resourceOf(const Job &job) { return resources[partsOf(job).front()]; }
  bool leavesRoom(const Job &job) const;
  bool acquire(const Job &job, Order &order);
  void start(int32_t id, Order &order);
  void startReady(Resource &resource, Order &order);

  const Target &target;
  const Stream &stream;
  const std::vector<Job> &jobs;
  std::vector<int64_t> urgency, readyAt;
  std::vector<int32_t> waitingFor;
  std::vector<Resource> resources;
  /// The resources that have a ready job.
  llvm::BitVector wanted;
  std::vector<Sums> sums;
  std::vector<Accumulators> accumulators;
  /// Each core's accumulator buffers in the stream's order, from the first that is not open.
  std::vector<std::deque<int32_t>> unopened;
  /// A time, and the job that becomes ready then or -1.
  using Event = std::pair<int64_t, int32_t>;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events;
  int64_t now = 0, end = 0, bound = 0;
};

ListScheduler::ListScheduler(const Target &target, const Stream &stream,
                             const std::vector<Job> &jobs, std::vector<int64_t> urgency)
    : target(target), stream(stream), jobs(jobs), urgency(std::move(urgency)), readyAt(jobs.size()),
      resources(isa::numParts(target)), wanted(resources.size()), sums(stream.buffers.size()),
      unopened(target.numCores()) {
  for (int64_t core = 0; core < target.numCores(); ++core)
    accumulators.emplace_back(target.deviceOf(core).accumulatorBytes / target.lanes * target.lanes);
  for (auto [id, job] : llvm::enumerate(jobs)) {
    waitingFor.push_back(job.predecessors);
    if (job.predecessors == 0)
      events.emplace(0, id);
    if (job.unit == isa::Unit::Drain)
      unopened[job.core].push_back(job.sums);
    for (Job::Edge edge : job.successors)
      if (int32_t buffer = jobs[edge.to].sums; buffer >= 0 && buffer != job.sums)
        ++sums[buffer].waitingFor;
  }
}

/// Whether each of the few convs ahead of `job` fits beside it, wherever it lies.
bool ListScheduler::leavesRoom(const Job &job) const {
  if (!stream.buffers[job.sums].mayOvertake)
    return false;
  int64_t room = (target.deviceOf(job.core).accumulatorBytes - stream.buffers[job.sums].size) / 2;
  bool isAhead = true;
  size_t count = 0;
  for (int32_t other : unopened[job.core]) {
    if (++count > tuning::convsOvertaken)
      break;
    isAhead &= other != job.sums;
    if (sums[other].open ? sums[other].waitingFor > 0
                         : isAhead && stream.buffers[other].size > room)
      return false;
  }
  return !isAhead;
}

/// Takes what `job` needs besides its own unit, if all of it is free.
bool ListScheduler::acquire(const Job &job, Order &order) {
  if (job.peer >= 0) {
    llvm::SmallVector<size_t, 4> parts = partsOf(job);
    if (llvm::any_of(parts, [&](size_t part) { return resources[part].freeAt > now; }))
      return false;
    for (size_t part : parts)
      resources[part].freeAt = now + job.time.busy;
  }
  if (job.sums < 0 || sums[job.sums].open)
    return true;
  // A conv may claim accumulators ahead of its turn if all its inputs are under way, so that it is
  // sure to release them, or if it cannot keep the earlier ones out.
  std::deque<int32_t> &queue = unopened[job.core];
  if (queue.front() != job.sums && sums[job.sums].waitingFor > 0 && !leavesRoom(job))
    return false;
  std::optional<int64_t> address =
      accumulators[job.core].allocate(stream.buffers[job.sums].size, now);
  if (!address)
    return false;
  order.accumulators[job.sums] = *address;
  sums[job.sums].open = true;
  while (!queue.empty() && sums[queue.front()].open)
    queue.pop_front();
  return true;
}

void ListScheduler::start(int32_t id, Order &order) {
  const Job &job = jobs[id];
  int64_t done = now + job.time.busy, finish = done + job.time.latency;
  Resource &resource = resourceOf(job);
  resource.freeAt = done;
  // DRAM traffic is no bound, since another plan may need less.
  if (job.unit <= isa::Unit::Vector)
    bound = std::max(bound, resource.busy += job.time.busy);
  events.emplace(done, -1);
  end = std::max(end, finish);
  order.tasks.push_back(job.task);
  if (job.peer >= 0)
    order.tasks.push_back(job.task + 1);
  if (job.unit == isa::Unit::Drain) {
    accumulators[job.core].release(order.accumulators[job.sums], finish);
    events.emplace(finish, -1);
  }
  for (Job::Edge edge : job.successors) {
    readyAt[edge.to] = std::max(readyAt[edge.to], done + edge.delay);
    if (--waitingFor[edge.to] == 0)
      events.emplace(readyAt[edge.to], edge.to);
    if (int32_t buffer = jobs[edge.to].sums; buffer >= 0 && buffer != job.sums)
      --sums[buffer].waitingFor;
  }
}

void ListScheduler::startReady(Resource &resource, Order &order) {
  for (auto entry = resource.ready.begin(); entry != resource.ready.end(); ++entry) {
    if (acquire(jobs[entry->second], order)) {
      start(entry->second, order);
      resource.ready.erase(entry);
      return;
    }
  }
}

void ListScheduler::run(Order &order) {
  while (!events.empty()) {
    for (now = events.top().first; !events.empty() && events.top().first == now; events.pop()) {
      if (int32_t id = events.top().second; id >= 0) {
        Resource &resource = resourceOf(jobs[id]);
        resource.ready.emplace(-urgency[id], id);
        wanted.set(&resource - resources.data());
      }
    }
    for (unsigned index : wanted.set_bits()) {
      if (resources[index].freeAt <= now)
        startReady(resources[index], order);
      wanted[index] = !resources[index].ready.empty();
    }
  }
  assert(wanted.none() && llvm::none_of(waitingFor, llvm::identity()) && "the order deadlocks");
  order.cycles += end;
  order.bound += bound;
}

/// The longest chain of work from each job's start to the end.
std::vector<int64_t> pathsToEnd(const std::vector<Job> &jobs) {
  std::vector<int64_t> paths(jobs.size());
  for (auto [job, path] : llvm::reverse(llvm::zip_equal(jobs, paths))) {
    for (Job::Edge edge : job.successors)
      path = std::max(path, edge.delay + paths[edge.to]);
    path += job.time.busy;
  }
  return paths;
}

} // namespace

Order orderStream(const Target &target, const Stream &stream, int64_t cyclesToBeat) {
  Order order;
  order.accumulators.resize(stream.buffers.size());
  for (Interval tasks; tasks.end < std::ssize(stream.tasks);) {
    tasks.begin = tasks.end;
    while (tasks.end < std::ssize(stream.tasks) &&
           stream.tasks[tasks.end].phase == stream.tasks[tasks.begin].phase)
      ++tasks.end;
    std::vector<Job> jobs = findDependences(target, stream, tasks);
    // Neither the stream's own order nor the critical path is always the better guide.
    Order byStream = order;
    ListScheduler(target, stream, jobs, std::vector<int64_t>(jobs.size())).run(byStream);
    bool isSettled = byStream.isNearBound() || byStream.isFarAbove(cyclesToBeat);
    if (!isSettled)
      ListScheduler(target, stream, jobs, pathsToEnd(jobs)).run(order);
    if (isSettled || byStream.cycles <= order.cycles)
      order = std::move(byStream);
  }
  return order;
}

} // namespace accel::schedule
