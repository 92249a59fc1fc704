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

/// Orders the nodes of one phase.
class ListScheduler {
public:
  ListScheduler(const Target &target, const Stream &stream, const std::vector<Node> &nodes,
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
    /// Edges into them from nodes that have not started.
    int32_t waitingFor = 0;
    bool open = false;
  };

  Resource &unitOf(int32_t core, isa::Unit unit, bool ofDevice);
  bool leavesDevice(const Node &node) const {
    return node.peer >= 0 && target.deviceIndexOf(node.core) != target.deviceIndexOf(node.peer);
  }
  Resource &resourceOf(const Node &node);
  bool acquire(const Node &node, Order &order);
  void start(int32_t id, Order &order);
  void startReady(Resource &resource, Order &order);

  const Target &target;
  const Stream &stream;
  const std::vector<Node> &nodes;
  std::vector<int64_t> urgency, readyAt;
  std::vector<int32_t> waitingFor;
  std::vector<Resource> resources;
  /// The resources that have a ready node.
  llvm::BitVector wanted;
  std::vector<Sums> sums;
  std::vector<Accumulators> accumulators;
  /// Each core's accumulator buffers in the stream's order, from the first that is not open.
  std::vector<std::deque<int32_t>> unopened;
  /// A time, and the node that becomes ready then or -1.
  using Event = std::pair<int64_t, int32_t>;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events;
  int64_t now = 0, end = 0, bound = 0;
};

ListScheduler::ListScheduler(const Target &target, const Stream &stream,
                             const std::vector<Node> &nodes, std::vector<int64_t> urgency)
    : target(target), stream(stream), nodes(nodes), urgency(std::move(urgency)),
      readyAt(nodes.size()), resources(2 * isa::numUnits * target.numCores()),
      wanted(resources.size()), sums(stream.buffers.size()), unopened(target.numCores()) {
  for (int64_t core = 0; core < target.numCores(); ++core)
    accumulators.emplace_back(target.deviceOf(core).accumulatorBytes / target.lanes * target.lanes);
  for (auto [id, node] : llvm::enumerate(nodes)) {
    waitingFor.push_back(node.predecessors);
    if (node.predecessors == 0)
      events.emplace(0, id);
    if (node.unit == isa::Unit::Drain)
      unopened[node.core].push_back(node.sums);
    for (Node::Edge edge : node.successors)
      if (int32_t buffer = nodes[edge.to].sums; buffer >= 0 && buffer != node.sums)
        ++sums[buffer].waitingFor;
  }
}

ListScheduler::Resource &ListScheduler::unitOf(int32_t core, isa::Unit unit, bool ofDevice) {
  int64_t owner = ofDevice ? target.numCores() + target.deviceIndexOf(core) : core;
  return resources[owner * isa::numUnits + static_cast<size_t>(unit)];
}

ListScheduler::Resource &ListScheduler::resourceOf(const Node &node) {
  if (node.unit == isa::Unit::Load || node.unit == isa::Unit::Store)
    return unitOf(node.core, isa::Unit::Load, true);
  return unitOf(node.core, node.unit, false);
}

/// Takes what `node` needs besides its own unit, if all of it is free.
bool ListScheduler::acquire(const Node &node, Order &order) {
  if (node.peer >= 0) {
    llvm::SmallVector<Resource *, 3> ports = {&unitOf(node.peer, isa::Unit::Receive, false)};
    if (leavesDevice(node))
      ports.append({&unitOf(node.core, isa::Unit::Send, true),
                    &unitOf(node.peer, isa::Unit::Receive, true)});
    if (llvm::any_of(ports, [&](Resource *port) { return port->freeAt > now; }))
      return false;
    for (Resource *port : ports)
      port->freeAt = now + node.time.busy;
  }
  if (node.sums < 0 || sums[node.sums].open)
    return true;
  // Sums may open out of turn only if nothing can hold them up, or they could block for ever the
  // very work that they wait for.
  std::deque<int32_t> &queue = unopened[node.core];
  if (queue.front() != node.sums && sums[node.sums].waitingFor > 0)
    return false;
  std::optional<int64_t> address =
      accumulators[node.core].allocate(stream.buffers[node.sums].size, now);
  if (!address)
    return false;
  order.accumulators[node.sums] = *address;
  sums[node.sums].open = true;
  while (!queue.empty() && sums[queue.front()].open)
    queue.pop_front();
  return true;
}

void ListScheduler::start(int32_t id, Order &order) {
  const Node &node = nodes[id];
  int64_t done = now + node.time.busy, finish = done + node.time.latency;
  resourceOf(node).freeAt = done;
  // DRAM traffic is no bound, since another plan may need less.
  if (node.unit <= isa::Unit::Vector)
    bound = std::max(bound, resourceOf(node).busy += node.time.busy);
  events.emplace(done, -1);
  end = std::max(end, finish);
  order.tasks.push_back(node.task);
  if (node.peer >= 0)
    order.tasks.push_back(node.task + 1);
  if (node.unit == isa::Unit::Drain) {
    accumulators[node.core].release(order.accumulators[node.sums], finish);
    events.emplace(finish, -1);
  }
  for (Node::Edge edge : node.successors) {
    readyAt[edge.to] = std::max(readyAt[edge.to], done + edge.delay);
    if (--waitingFor[edge.to] == 0)
      events.emplace(readyAt[edge.to], edge.to);
    if (int32_t buffer = nodes[edge.to].sums; buffer >= 0 && buffer != node.sums)
      --sums[buffer].waitingFor;
  }
}

void ListScheduler::startReady(Resource &resource, Order &order) {
  for (auto entry = resource.ready.begin(); entry != resource.ready.end(); ++entry) {
    if (acquire(nodes[entry->second], order)) {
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
        Resource &resource = resourceOf(nodes[id]);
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
  order.cycles += end;
  order.bound += bound;
}

/// The longest chain of work from each node's start to the end.
std::vector<int64_t> pathsToEnd(const std::vector<Node> &nodes) {
  std::vector<int64_t> paths(nodes.size());
  for (auto [node, path] : llvm::reverse(llvm::zip_equal(nodes, paths))) {
    for (Node::Edge edge : node.successors)
      path = std::max(path, edge.delay + paths[edge.to]);
    path += node.time.busy;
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
    std::vector<Node> nodes = findDependences(target, stream, tasks);
    // Neither the stream's own order nor the critical path is always the better guide.
    Order byStream = order;
    ListScheduler(target, stream, nodes, std::vector<int64_t>(nodes.size())).run(byStream);
    bool isSettled = byStream.isNearBound() || byStream.isFarAbove(cyclesToBeat);
    if (!isSettled)
      ListScheduler(target, stream, nodes, pathsToEnd(nodes)).run(order);
    if (isSettled || byStream.cycles <= order.cycles)
      order = std::move(byStream);
  }
  return order;
}

} // namespace accel::schedule
