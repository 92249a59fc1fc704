#include "ChannelGraph.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Dialect/Accel/HostSide.h"

#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;

namespace accel::layout {

std::vector<int32_t> Node::liveChannels() const {
  std::vector<int32_t> channels;
  channels.reserve(live.count());
  llvm::append_range(channels, live.set_bits());
  return channels;
}

ChannelMap Read::getOriginalMap() const {
  SmallVector<int64_t> sizes = llvm::map_to_vector(inputs, channelsOf);
  ChannelMap numbering(sizes, {});
  std::vector<int32_t> entries;
  for (ChannelMap::Source channel : channels)
    entries.push_back(channel.operand < 0 ? ChannelMap::filler : numbering.entryOf(channel));
  return {sizes, std::move(entries)};
}

static bool isFeatureMap(Value value) {
  return typeOf(value).getRank() == 4 && typeOf(value).getNumElements() > 0;
}

bool mapsFeatures(Operation *op) {
  return isa<ChannelMapOpInterface>(op) && isFeatureMap(op->getResult(0));
}

static Groups groupsOf(ArrayRef<int32_t> trained, int64_t groups, int64_t width) {
  Groups result(groups);
  for (auto [channel, index] : llvm::enumerate(trained))
    if (index != ChannelMap::filler)
      result[index / width].push_back(static_cast<int32_t>(channel));
  for (std::vector<int32_t> &group : result)
    llvm::sort(group, [&](int32_t a, int32_t b) {
      return std::pair(trained[a], a) < std::pair(trained[b], b);
    });
  return result;
}

static llvm::BitVector liveInputsOf(const ConvLanes &lanes) {
  llvm::BitVector live(lanes.inputs.size());
  for (auto [lane, channel] : llvm::enumerate(lanes.inputs))
    live[lane] = channel != ChannelMap::filler;
  return live;
}

namespace {

class GraphBuilder {
public:
  GraphBuilder(Block &block, ComputedWeights computedWeights)
      : block(block), host(block), computedWeights(computedWeights) {}

  ChannelGraph build() &&;

private:
  bool isLaidOut(Operation *op) const { return op && tied.contains(op); }
  bool looksThrough(Operation *op) const {
    return op && op->getBlock() == &block && mapsFeatures(op);
  }

  /// Whether a channel map on `operand` would cut a layer in two, or move wide sums.
  bool mustTie(OpOperand &operand) const {
    ElementType type = elementTypeOf(operand.get());
    return epilogues.contains(operand.getOwner()) ||
           isOperandRescale(operand.get().getDefiningOp()) || type == ElementType::I32 ||
           type == ElementType::I48;
  }

  void findOps();
  void addConv(GroupedConvOp op);
  void tieOps();
  void tie(OpOperand &operand, bool always);
  llvm::BitVector &liveOf(Value value);
  void findLiveChannels(Operation &op);

  NodeId addNode(Node::Kind kind, llvm::BitVector live, bool pinned);
  NodeId nodeOf(Value value);
  NodeId inputNodeOf(Conv &conv);
  void addOp(Operation *op);
  void addConvOperands(GroupedConvOp op, NodeId node);
  void addPerChannelOperands(Operation *op, NodeId node);
  void addFixedUse(OpOperand &use, Operation *user, Node::Kind kind);
  void addRead(OpOperand &use, Operation *user, NodeId target);

  Block &block;
  HostSide host;
  ComputedWeights computedWeights;
  ChannelGraph graph;

  DenseMap<Operation *, ConvId> convIds;
  /// The ops that will join the layer of another.
  DenseSet<Operation *> epilogues;
  /// The ops that are laid out, in the classes that share a node.
  llvm::EquivalenceClasses<Operation *> tied;
  /// By the leader of a class, a conv in it that has its own need of the layout.
  DenseMap<Operation *, ConvId> demands;
  DenseMap<Value, llvm::BitVector> live;
  DenseMap<Value, NodeId> nodeIds;
  DenseMap<Value, SmallVector<ConvId, 2>> convsReading;
  DenseMap<std::pair<Value, Node::Kind>, NodeId> fixedNodes;
  DenseMap<std::pair<Value, NodeId>, ReadId> readIds;
};

} // namespace

void GraphBuilder::findOps() {
  // The epilogues of ops that keep their lanes.
  DenseSet<Operation *> fixed;
  for (Operation &op : block) {
    auto conv = dyn_cast<GroupedConvOp>(op);
    if (!conv && isa<ComputeOpInterface>(op) && perChannelOperands(&op).empty())
      fixed.insert_range(fusedEpilogueOf(&op));
    if (host.runs(&op) || fixed.contains(&op) || (!conv && perChannelOperands(&op).empty()) ||
        !isFeatureMap(op.getOperand(0)) || !isFeatureMap(op.getResult(0)))
      continue;
    tied.insert(&op);
    if (!epilogues.contains(&op))
      epilogues.insert_range(fusedEpilogueOf(&op));
    if (conv)
      addConv(conv);
  }
}

void GraphBuilder::addConv(GroupedConvOp op) {
  auto id = static_cast<ConvId>(graph.convs.size());
  Conv &conv = graph.convs.emplace_back();
  conv.op = op;
  const ConvLanes &lanes = conv.lanes = weightsOf(op).lanes;
  conv.input.groups = groupsOf(lanes.inputs, lanes.groups, lanes.groupInputs);
  conv.output.groups = groupsOf(lanes.outputs, lanes.groups, lanes.groupOutputs);
  conv.pinned = computedWeights == ComputedWeights::Pin && !host.provides(op.getWeights());
  conv.taps = shapeOf(op.getWeights())[1] * shapeOf(op.getWeights())[2];
  conv.pixels = pixelsOf(op.getResult());
  conv.type = elementTypeOf(op.getInput());
  convIds[op] = id;
  if (conv.pinned || conv.isGrouped())
    demands[op] = id;
}

/// Unless `always`, convs that need different layouts stay apart, with room for a map between them.
void GraphBuilder::tie(OpOperand &operand, bool always) {
  Operation *producer = tied.getLeaderValue(operand.get().getDefiningOp());
  Operation *user = tied.getLeaderValue(operand.getOwner());
  ConvId first = demands.lookup_or(producer, -1), second = demands.lookup_or(user, -1);
  if (!always && first >= 0 && second >= 0) {
    const Conv &a = graph.convs[first], &b = graph.convs[second];
    if (a.pinned != b.pinned || a.output.groups != b.output.groups)
      return;
  }
  demands[*tied.unionSets(producer, user)] = std::max(first, second);
}

void GraphBuilder::tieOps() {
  for (bool always : {true, false})
    for (Operation &op : block)
      if (isLaidOut(&op))
        for (OpOperand *operand : perChannelOperands(&op))
          if (isLaidOut(operand->get().getDefiningOp()) && mustTie(*operand) == always)
            tie(*operand, always);
}

llvm::BitVector &GraphBuilder::liveOf(Value value) {
  return live.try_emplace(value, channelsOf(value)).first->second;
}

/// Passes what is live in the result of `op` on to its operands. Its users have done so already.
void GraphBuilder::findLiveChannels(Operation &op) {
  Value result = op.getResult(0);
  for (OpOperand &use : result.getUses()) {
    Operation *user = use.getOwner();
    bool isWeights = isa<GroupedConvOp>(user) && use.getOperandNumber() != 0;
    if (isWeights || !(isLaidOut(user) || looksThrough(user)))
      liveOf(result).set();
  }
  llvm::BitVector needed = liveOf(result);
  if (std::optional<ChannelMap> map = channelMapOf(&op)) {
    for (unsigned lane : needed.set_bits())
      if (std::optional<ChannelMap::Source> source = map->sourceOf(lane))
        liveOf(op.getOperand(source->operand)).set(source->index);
  } else if (isa<GroupedConvOp>(op)) {
    liveOf(op.getOperand(0)) |= liveInputsOf(graph.convs[convIds[&op]].lanes);
  } else {
    for (OpOperand *operand : perChannelOperands(&op))
      liveOf(operand->get()) |= needed;
  }
}

NodeId GraphBuilder::addNode(Node::Kind kind, llvm::BitVector channels, bool pinned) {
  graph.nodes.push_back({.kind = kind, .live = std::move(channels), .pinned = pinned});
  return static_cast<NodeId>(graph.nodes.size() - 1);
}

NodeId GraphBuilder::nodeOf(Value value) {
  if (host.provides(value))
    return fromHost;
  bool laidOut = isLaidOut(value.getDefiningOp());
  Value key = laidOut ? tied.getLeaderValue(value.getDefiningOp())->getResult(0) : value;
  auto [entry, isNew] = nodeIds.try_emplace(key);
  if (isNew)
    entry->second = addNode(Node::Kind::Tensors, liveOf(value), /*pinned=*/!laidOut);
  return entry->second;
}

/// Convs that read one value in the same groups share a node, and so pay for one map.
NodeId GraphBuilder::inputNodeOf(Conv &conv) {
  SmallVector<ConvId, 2> &others = convsReading[conv.op.getInput()];
  for (ConvId id : others)
    if (graph.convs[id].pinned == conv.pinned && graph.convs[id].input.groups == conv.input.groups)
      return graph.convs[id].input.node;
  others.push_back(convIds[conv.op]);
  return addNode(Node::Kind::ConvInput, liveInputsOf(conv.lanes), conv.pinned);
}

void GraphBuilder::addRead(OpOperand &use, Operation *user, NodeId target) {
  Value value = use.get();
  auto [entry, isNew] = readIds.try_emplace({value, target}, graph.reads.size());
  ReadId id = entry->second;
  if (!isNew) {
    graph.reads[id].uses.push_back(&use);
    return;
  }
  auto [inputs, map] = composeMaps(value, ChannelMap::identity(channelsOf(value)),
                                   [&](Operation *op) { return looksThrough(op); });
  Read read{.uses = {&use},
            .firstUser = user,
            .map = looksThrough(value.getDefiningOp()) ? value.getDefiningOp() : nullptr,
            .inputs = std::move(inputs),
            .target = target,
            .isDirect = map.isIdentity(),
            .pixels = pixelsOf(value),
            .type = elementTypeOf(value)};
  for (int64_t lane = 0; lane < map.size(); ++lane)
    read.channels.push_back(map.sourceOf(lane).value_or(ChannelMap::Source{-1, 0}));
  for (Value input : read.inputs) {
    NodeId source = nodeOf(input);
    if (source != fromHost && !llvm::is_contained(read.sources, source))
      graph.nodes[source].readsOut.push_back(id);
    read.sources.push_back(source);
  }
  graph.nodes[target].readsIn.push_back(id);
  graph.reads.push_back(std::move(read));
}

/// A use that must go on seeing the value as it is.
void GraphBuilder::addFixedUse(OpOperand &use, Operation *user, Node::Kind kind) {
  Value value = use.get();
  Operation *producer = value.getDefiningOp();
  if (!isLaidOut(producer) && (!looksThrough(producer) || isConstant(value)))
    return;
  auto [entry, isNew] = fixedNodes.try_emplace({value, kind});
  if (isNew)
    entry->second = addNode(kind, llvm::BitVector(channelsOf(value), true), /*pinned=*/true);
  addRead(use, user, entry->second);
}

void GraphBuilder::addConvOperands(GroupedConvOp op, NodeId node) {
  ConvId id = convIds[op];
  Conv &conv = graph.convs[id];
  conv.output.node = node;
  conv.input.node = inputNodeOf(conv);
  graph.nodes[conv.input.node].convs.push_back(id);
  graph.nodes[node].convs.push_back(id);
  graph.nodes[node].pinned |= conv.pinned;
  addRead(op.getInputMutable(), op, conv.input.node);
  if (!host.provides(op.getWeights()))
    addFixedUse(op.getWeightsMutable(), op, Node::Kind::Tensors);
  if (op.getBias())
    graph.nodes[node].parameters.push_back(&op.getBiasMutable()[0]);
}

void GraphBuilder::addPerChannelOperands(Operation *op, NodeId node) {
  for (OpOperand *operand : perChannelOperands(op)) {
    Value value = operand->get();
    if (typeOf(value).getRank() != 4 || isConstant(value)) {
      graph.nodes[node].parameters.push_back(operand);
    } else if (!isLaidOut(value.getDefiningOp()) || nodeOf(value) != node) {
      addRead(*operand, op, node);
    }
  }
  if (!epilogues.contains(op) && !isOperandRescale(op))
    graph.nodes[node].stepsPerRow += tapsOf(windowOf(op)) * pixelsOf(op->getResult(0));
}

void GraphBuilder::addOp(Operation *op) {
  Value result = op->getResult(0);
  NodeId id = nodeOf(result);
  Node &node = graph.nodes[id];
  node.ops.push_back(op);
  node.live |= liveOf(result);
  if (ElementType type = elementTypeOf(result); byteSize(type) < byteSize(node.type))
    node.type = type;
  if (auto conv = dyn_cast<GroupedConvOp>(op))
    addConvOperands(conv, id);
  else
    addPerChannelOperands(op, id);
}

ChannelGraph GraphBuilder::build() && {
  graph.block = &block;
  findOps();
  tieOps();
  for (Operation &op : llvm::reverse(block))
    if (isLaidOut(&op) || looksThrough(&op))
      findLiveChannels(op);
  for (Operation &op : block) {
    if (isLaidOut(&op))
      addOp(&op);
    else if (!looksThrough(&op))
      op.walk([&](Operation *user) {
        for (OpOperand &use : user->getOpOperands())
          addFixedUse(use, &op, Node::Kind::HostInput);
      });
  }
  for (Operation &op : block)
    for (OpOperand &use : op.getUses())
      if (!block.findAncestorOpInBlock(*use.getOwner()))
        addFixedUse(use, &block.back(), Node::Kind::HostInput);
  for (Node &node : graph.nodes)
    node.pinned |= node.live.none();
  for (Read &read : graph.reads) {
    llvm::BitVector needed = graph.nodes[read.target].live;
    if (read.map)
      needed &= liveOf(read.map->getResult(0));
    for (unsigned channel : needed.flip().set_bits())
      read.channels[channel].operand = -1;
  }
  return std::move(graph);
}

ChannelGraph ChannelGraph::build(Block &block, ComputedWeights computedWeights) {
  eraseUnusedOps(block);
  return GraphBuilder(block, computedWeights).build();
}

} // namespace accel::layout
