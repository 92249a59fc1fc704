#include "Dependences.h"

#include "accel/ISA/Ranges.h"

namespace accel::schedule {

std::vector<Node> findDependences(const Target &target, const Stream &stream, Interval tasks) {
  struct Issued {
    int32_t node;
    isa::Unit unit;
    int32_t latency;
  };
  std::vector<Issued> issued;
  std::vector<Node> nodes;
  nodes.reserve(tasks.size());
  std::vector<isa::ConflictTracker> trackers(target.numCores());
  llvm::SmallVector<int32_t> conflicts;
  for (int32_t index = tasks.begin; index < tasks.end; ++index) {
    const Task &task = stream.tasks[index];
    const isa::Operation &operation = task.instruction.operation;
    isa::Unit unit = isa::unitOf(operation);
    isa::Time time = isa::timeOf(operation, target, task.core);
    if (unit == isa::Unit::Receive)
      nodes.back().peer = task.core;
    else
      nodes.push_back({index, task.core, -1, unit});
    Node &node = nodes.back();
    node.time = time;
    auto id = static_cast<int32_t>(nodes.size()) - 1;

    llvm::SmallVector<isa::Range, 8> ranges = isa::rangesOf(operation, target.lanes);
    for (const isa::Range &range : ranges)
      if (range.memory == isa::Memory::Accumulators)
        node.sums = bufferAt(range.begin);
    conflicts.clear();
    trackers[task.core].add(index - tasks.begin, ranges, conflicts);
    for (int32_t conflict : conflicts) {
      const Issued &earlier = issued[conflict];
      nodes[earlier.node].successors.push_back({id, earlier.unit == unit ? 0 : earlier.latency});
      ++node.predecessors;
    }
    issued.push_back({id, unit, static_cast<int32_t>(time.latency)});
  }
  return nodes;
}

} // namespace accel::schedule
