// The one rewriter behind all the channel passes.
#include "MapOps.h"
#include "Plan.h"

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

static void placeNode(const Node &node, const Placement &placement) {
  ChannelMap map(node.channels(), placement.getEntries());
  for (OpOperand *parameter : node.parameters) {
    OpBuilder builder(parameter->getOwner());
    parameter->set(
        createChannelMap(builder, parameter->getOwner()->getLoc(), parameter->get(), map));
  }
  for (Operation *op : node.ops) {
    if (auto relayout = dyn_cast<RelayoutOp>(op))
      resizePixels(relayout, node.channels(), placement.size());
    op->getResult(0).setType(withChannels(op->getResult(0), placement.size()));
  }
}

static void arrangeConv(const Conv &conv, const ConvLanes &lanes, int64_t groups) {
  GroupedConvOp op = conv.op;
  if (lanes.inputs == conv.lanes.inputs && lanes.outputs == conv.lanes.outputs &&
      groups == op.getGroups())
    return;
  Value trained = weightsOf(op).trained;
  ArrayRef<int64_t> shape = shapeOf(trained);
  auto type = typeOf(trained).clone(
      {std::ssize(lanes.outputs), shape[1], shape[2], std::ssize(lanes.inputs) / groups});
  OpBuilder builder(op);
  op.getWeightsMutable().assign(builder.createOrFold<ArrangeWeightsOp>(
      op.getLoc(), type, trained, lanes.outputs, lanes.inputs, lanes.groups, op.getWeightZp()));
  op.setGroups(groups);
}

/// The op whose location and attributes the read's map takes.
static Operation *originOf(const Read &read, const Node &target) {
  if (read.map)
    return read.map;
  return target.kind == Node::Kind::HostInput ? read.inputs.front().getDefiningOp()
                                              : read.firstUser;
}

/// Whether the read goes through one map op that is still right as it stands.
static bool keepsItsMap(const Read &read, const Plan &plan, const DenseSet<Value> &moved) {
  return read.map && plan[read.target].isIdentity() &&
         llvm::none_of(read.map->getOperands(), [&](Value operand) {
           Operation *producer = operand.getDefiningOp();
           return moved.contains(operand) || (producer && mapsFeatures(producer));
         });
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
      if (!buildMap && keepsItsMap(read, plan, moved))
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

void applyPlan(const Plan &plan, MapBuilder buildMap) {
  const ChannelGraph &graph = *plan.graph;
  DenseSet<Value> moved;
  for (auto [node, placement] : llvm::zip_equal(graph.nodes, plan.placements)) {
    if (placement.isIdentity())
      continue;
    placeNode(node, placement);
    for (Operation *op : node.ops)
      moved.insert(op->getResult(0));
  }
  connectReads(plan, moved, buildMap);
  for (auto [conv, groups] : llvm::zip_equal(graph.convs, plan.groups))
    arrangeConv(conv, plan.lanesOf(conv), groups);
  eraseUnusedOps(*graph.block);
}

} // namespace accel::layout
