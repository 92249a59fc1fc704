// The one rewriter behind all the channel passes.
#include "MapOps.h"
#include "Plan.h"

#include "accel/Dialect/Accel/ConvForms.h"
#include <map>

using namespace mlir;

namespace accel::layout {

/// A relayout counts in elements, so it has to follow the size of a pixel.
static void resizePixels(RelayoutOp op, int64_t before, int64_t after) {
  if (op.getSplit().empty())
    return;
  SmallVector<Relayout::Loop> loops;
  for (Relayout order = op.getOrder(); Relayout::Loop loop : order.getLoops())
    loops.push_back(loop.stride < before ? Relayout::Loop{loop.size / before, after}
                                         : Relayout::Loop{loop.size, loop.stride / before * after});
  loops.push_back({after, 1});
  Relayout resized(loops);
  op.setSplit(resized.getSplit());
  op.setPermutation(resized.getPermutation());
}

static void placeNode(const Node &node, const Layout &layout) {
  ChannelMap map(node.channels(), layout.getEntries());
  for (OpOperand *parameter : node.parameters) {
    OpBuilder builder(parameter->getOwner());
    parameter->set(
        createChannelMap(builder, parameter->getOwner()->getLoc(), parameter->get(), map));
  }
  for (Operation *op : node.ops) {
    if (auto relayout = dyn_cast<RelayoutOp>(op))
      resizePixels(relayout, node.channels(), layout.size());
    op->getResult(0).setType(withChannels(op->getResult(0), layout.size()));
  }
}

/// The op whose location and attributes the read's map takes.
static Operation *originOf(const Read &read, const Node &target) {
  if (read.map)
    return read.map;
  return target.kind == Node::Kind::HostInput ? read.inputs.front().getDefiningOp()
                                              : read.firstUser;
}

/// Whether `op` rearranges one tensor that only it reads, and that another such map gives.
static bool continuesMap(Operation *op) {
  Operation *inner = op->getOperand(0).getDefiningOp();
  return op->getNumOperands() == 1 && inner && mapsFeatures(inner) && inner->hasOneUse() &&
         inner->getNumOperands() == 1;
}

/// Adds the results of the maps that are to be built anew: those with an operand among `moved`, and
/// those that are better composed.
static void addStaleMaps(Block &block, DenseSet<Value> &moved) {
  for (Operation &op : block)
    if (mapsFeatures(&op) && (continuesMap(&op) || llvm::any_of(op.getOperands(), [&](Value x) {
                                return moved.contains(x);
                              })))
      moved.insert(op.getResult(0));
}

static void connectReads(const Plan &plan, const DenseSet<Value> &moved, MapBuilder buildMap) {
  // The host's maps are kept apart from the machine's: they are free only while it has no use of
  // them.
  using Key = std::tuple<bool, SmallVector<void *>, std::vector<int32_t>>;
  std::map<Key, Value> built;
  for (const Read &read : plan.graph->reads) {
    const Node &target = plan.graph->nodes[read.target];
    Value value = read.inputs.front();
    if (!plan.needsNoMap(read)) {
      if (!buildMap && read.map && plan[read.target].isIdentity() &&
          !moved.contains(read.map->getResult(0)))
        continue;
      ChannelMap map = plan.mapOf(read);
      Value &shared =
          built[{target.kind == Node::Kind::HostInput,
                 llvm::map_to_vector(read.inputs, std::mem_fn(&Value::getAsOpaquePointer)),
                 map.getEntries()}];
      OpBuilder builder(read.firstUser);
      Operation *origin = originOf(read, target);
      if (!shared)
        shared = buildMap ? buildMap(builder, origin, read, map)
                          : createMap(builder, origin, read.inputs, map);
      value = shared;
    }
    for (OpOperand *use : read.uses)
      use->set(value);
  }
}

void rewire(const Plan &plan, MapBuilder buildMap) {
  const ChannelGraph &graph = *plan.graph;
  DenseSet<Value> moved;
  for (auto [node, layout] : llvm::zip_equal(graph.nodes, plan.layouts)) {
    if (layout.isIdentity())
      continue;
    assert(!node.pinned && "a pinned tensor keeps the source's layout");
    placeNode(node, layout);
    for (Operation *op : node.ops)
      moved.insert(op->getResult(0));
  }
  addStaleMaps(*graph.block, moved);
  connectReads(plan, moved, buildMap);
  for (auto [conv, groups] : llvm::zip_equal(graph.convs, plan.groups))
    if (ConvLanes lanes = plan.lanesOf(conv); lanes.inputs != conv.lanes.inputs ||
                                              lanes.outputs != conv.lanes.outputs ||
                                              groups != GroupedConvOp(conv.op).getGroups())
      arrangeConv(conv.op, lanes, groups);
}

void applyPlan(const Plan &plan, MapBuilder buildMap) {
  rewire(plan, buildMap);
  eraseUnusedOps(*plan.graph->block);
}

} // namespace accel::layout
