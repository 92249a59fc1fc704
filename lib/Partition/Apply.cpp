// Rewrites each layer as one op for each core.
#include "Parts.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Support/FixedPoint.h"

#include "mlir/IR/IRMapping.h"

using namespace mlir;
using namespace accel;
using namespace accel::partition;

namespace {

class Rewriter {
public:
  Rewriter(func::FuncOp function, const Target &target, PartitionPlan plan)
      : body(function.front()), network(body, target), plan(std::move(plan)),
        shares(layOutShares(network, this->plan)), builder(function.getContext()),
        parts(network, this->plan.cores, shares, builder) {}
  void run();

private:
  /// A partial sum, and the core that holds it.
  using Term = std::pair<Value, size_t>;

  Extent widenToLocal(const Layer &layer, Value value, Extent need, size_t core) const;
  SmallVector<Value> fetchOperands(int32_t index, size_t core);
  Value emitConv(const Layer &layer, ValueRange tensors, const Extent &extent,
                 ArrayRef<int32_t> inputLanes, bool withBias, size_t core);
  SmallVector<Value> withParameters(Operation *op, ValueRange tensors, const Rows &rows);
  void emitPart(int32_t index, ValueRange inputs, size_t core);
  void finish(int32_t index, Value value, size_t core);
  Value combine(ElementwiseKind kind, ArrayRef<Term> terms, size_t core);
  SmallVector<Term> sumsFor(int32_t index, ArrayRef<SmallVector<Value>> tensors, size_t core,
                            size_t owner, bool &hasBias);
  Value addByDevice(ArrayRef<Term> terms, size_t owner);
  void splitConvByInputs(int32_t index, ArrayRef<SmallVector<Value>> tensors);
  Value average(PoolOp pool, Value sum, size_t core);
  void splitPoolByInputs(int32_t index, ArrayRef<SmallVector<Value>> tensors);
  void rewrite(int32_t index);
  void collectFor(Operation *op);

  Block &body;
  Network network;
  PartitionPlan plan;
  std::vector<Shares> shares;
  OpBuilder builder;
  Parts parts;
};

/// A window rounds its output down, so it can take a few more pixels rather than have them cropped.
Extent Rewriter::widenToLocal(const Layer &layer, Value value, Extent need, size_t core) const {
  Sources sources = network.sourcesOf(value, need.rows);
  Box local = sources.empty() ? boxOf(value) : shares[sources.front().first][core].computed.box;
  for (size_t axis : {1, 2})
    if (int32_t spare = local[axis].end - need.box[axis].end;
        spare > 0 && spare < layer.window[axis - 1].stride)
      need.box[axis].end += spare;
  return need;
}

SmallVector<Value> Rewriter::fetchOperands(int32_t index, size_t core) {
  const Layer &layer = network.layers[index];
  SmallVector<Value> tensors;
  for (OpOperand *operand : layer.operands) {
    Extent need = needOf(network, layer, plan.splits[index], shares[index][core], *operand);
    // A part of a concat may lack some operands.
    if (need.empty() && !shares[index][core].computed.empty() &&
        llvm::isa<PixelConcatOp>(layer.root))
      tensors.emplace_back();
    if (need.empty())
      continue;
    if (plan.splits[index].kind != Split::Kind::Inputs)
      need = widenToLocal(layer, operand->get(), need, core);
    tensors.push_back(parts.fetch(operand->get(), need, core));
  }
  return tensors;
}

/// `inputLanes` are the conv's input lanes that the first of `tensors` holds, or filler to leave
/// out.
Value Rewriter::emitConv(const Layer &layer, ValueRange tensors, const Extent &extent,
                         ArrayRef<int32_t> inputLanes, bool withBias, size_t core) {
  auto conv = cast<GroupedConvOp>(layer.root);
  std::vector<int32_t> outputLanes = parts.channelsIn(conv, extent.rows);
  SmallVector<Value> operands = {tensors.front(),
                                 tensors.size() > 1 ? tensors.back() : conv.getWeights()};
  bool isWhole = std::ssize(extent.rows) == layer.rows &&
                 llvm::equal(inputLanes, llvm::seq(channelsOf(conv.getInput())));
  if (!isWhole) {
    auto [trained, lanes] = weightsOf(conv);
    ChannelMap outputs(lanes.groups * lanes.groupOutputs, lanes.outputs),
        inputs(lanes.groups * lanes.groupInputs, lanes.inputs);
    ArrayRef<int64_t> shape = shapeOf(trained);
    operands[1] = ArrangeWeightsOp::create(
        builder, trained.getLoc(),
        typeOf(trained).clone(
            {std::ssize(outputLanes), shape[1], shape[2], std::ssize(inputLanes)}),
        trained, outputs.then(outputLanes).getEntries(), inputs.then(inputLanes).getEntries(),
        lanes.groups, conv.getWeightZp());
  }
  if (conv.getBias() && withBias)
    operands.push_back(parts.slice(conv.getBias(), extent.rows));
  auto result =
      cast<GroupedConvOp>(parts.copy(conv, operands, extent.box, std::ssize(outputLanes), core));
  if (!isWhole)
    result.setGroups(1);
  return result;
}

/// `tensors`, and then the further operands of `op` for some rows of its result.
SmallVector<Value> Rewriter::withParameters(Operation *op, ValueRange tensors, const Rows &rows) {
  SmallVector<Value> operands = tensors;
  SmallVector<OpOperand *> perChannel = perChannelOperands(op);
  for (OpOperand &parameter : op->getOpOperands().drop_front(tensors.size()))
    operands.push_back(llvm::is_contained(perChannel, &parameter)
                           ? parts.slice(parameter.get(), rows)
                           : parameter.get());
  llvm::erase(operands, Value());
  return operands;
}

/// A copy of the layer on `core`, for that core's share of the result.
void Rewriter::emitPart(int32_t index, ValueRange inputs, size_t core) {
  const Layer &layer = network.layers[index];
  const Extent &extent = shares[index][core].computed;
  int64_t channels = std::ssize(parts.channelsIn(layer.result, extent.rows));
  SmallVector<Operation *> copies;
  IRMapping copied;
  for (Operation &op : layer.root->getBlock()->without_terminator()) {
    SmallVector<Value> tensors;
    for (OpOperand &operand : op.getOpOperands())
      if (const auto *input = llvm::find(layer.operands, &operand); input != layer.operands.end())
        tensors.push_back(inputs[input - layer.operands.begin()]);
      else if (Value earlier = copied.lookupOrNull(operand.get()))
        tensors.push_back(earlier);
    if (&op == layer.root && layer.isConv()) {
      Rows rows = network.need(layer, *layer.operands.front(), extent).rows;
      copies.push_back(emitConv(layer, tensors, extent, parts.channelsIn(op.getOperand(0), rows),
                                true, Parts::host)
                           .getDefiningOp());
    } else {
      Box box = op.isBeforeInBlock(layer.root) ? boxOf(tensors.front()) : extent.box;
      copies.push_back(
          parts.copy(&op, withParameters(&op, tensors, extent.rows), box, channels, Parts::host));
    }
    if (auto splittable = dyn_cast<SplittableOpInterface>(op))
      splittable.adaptPart(copies.back(), extent.box);
    copied.map(op.getResult(0), copies.back()->getResult(0));
  }
  if (auto relayout = dyn_cast<RelayoutOp>(copies.back());
      relayout && !relayout.getSplit().empty() && std::ssize(extent.rows) != layer.rows) {
    // The channels are the innermost part of the last axis of the split.
    Relayout order = cast<RelayoutOp>(layer.root).getOrder();
    SmallVector<int64_t> split = order.getSplit();
    split.back() = split.back() / channelsOf(layer.result) * channels;
    relayout.setSplit(split);
    relayout.setPermutation(order.getPermutation());
  }
  parts.define(index, core, createLayer(builder, copies, plan.cores[core]));
}

/// Applies the layer's epilogue to `value`, which is the sum of its root's parts on `core`.
void Rewriter::finish(int32_t index, Value value, size_t core) {
  const Extent &extent = shares[index][core].computed;
  for (Operation &step : network.layers[index].result.getDefiningOp<LayerOp>().getEpilogue())
    value = parts
                .copy(&step, withParameters(&step, value, extent.rows), extent.box,
                      channelsOf(value), core)
                ->getResult(0);
  parts.define(index, core, value);
}

Value Rewriter::combine(ElementwiseKind kind, ArrayRef<Term> terms, size_t core) {
  auto values = llvm::map_to_vector(
      terms, [&](Term term) { return parts.transfer(term.first, term.second, core); });
  Value total = values.front();
  for (Value value : llvm::drop_begin(values))
    total = parts.place(ElementwiseOp::create(builder, value.getLoc(), total.getType(), kind,
                                              ValueRange{total, value}),
                        core);
  return total;
}

/// What the input channels of `core` add to the rows of `owner`.
SmallVector<Rewriter::Term> Rewriter::sumsFor(int32_t index, ArrayRef<SmallVector<Value>> tensors,
                                              size_t core, size_t owner, bool &hasBias) {
  const Layer &layer = network.layers[index];
  const Extent &extent = shares[index][owner].owned;
  if (extent.empty() || tensors[core].empty())
    return {};
  auto conv = cast<GroupedConvOp>(layer.root);
  ConvLanes lanes = weightsOf(conv).lanes;
  DenseSet<int64_t> groups;
  for (int32_t lane : parts.channelsIn(conv, extent.rows))
    groups.insert(lanes.outputGroup(lane));
  std::vector<int32_t> inputs = parts.channelsIn(conv.getInput(), shares[index][core].summed.rows);
  auto counts = [&](int32_t lane) {
    return lanes.inputGroup(lane) >= 0 && groups.contains(lanes.inputGroup(lane));
  };
  SmallVector<Term> terms;
  auto addTerm = [&](ArrayRef<int32_t> inputLanes) {
    terms.emplace_back(
        emitConv(layer, tensors[core], extent, inputLanes, !std::exchange(hasBias, true), core),
        core);
  };
  // Rows that hold only filler get no contribution, and still need a value.
  bool onlyFiller = groups.size() == 1 && groups.contains(-1);
  if (onlyFiller ? !hasBias
                 : plan.aggregation != Aggregation::ChannelMaps && llvm::any_of(inputs, counts))
    addTerm(inputs);
  else if (plan.aggregation == Aggregation::ChannelMaps)
    for (int32_t lane : llvm::make_filter_range(inputs, counts))
      addTerm(llvm::map_to_vector(
          inputs, [&](int32_t other) { return other == lane ? lane : ChannelMap::filler; }));
  return terms;
}

/// Each other device first adds up its own cores' terms, so that one tensor crosses its link.
Value Rewriter::addByDevice(ArrayRef<Term> terms, size_t owner) {
  if (plan.aggregation == Aggregation::ChannelMaps)
    return combine(ElementwiseKind::Add, terms, owner);
  auto deviceOf = [&](size_t core) { return network.target.deviceIndexOf(plan.cores[core]); };
  llvm::MapVector<int64_t, SmallVector<Term>> devices;
  for (Term term : terms)
    devices[deviceOf(term.second)].push_back(term);
  SmallVector<Term> sums;
  for (auto &[device, own] : devices) {
    size_t core = device == deviceOf(owner) ? owner : own[owner % own.size()].second;
    sums.emplace_back(combine(ElementwiseKind::Add, own, core), core);
  }
  return combine(ElementwiseKind::Add, sums, owner);
}

/// Each core aggregates a range of the output's rows. It computes its own term for those last, so
/// that the other terms are on their way by then.
void Rewriter::splitConvByInputs(int32_t index, ArrayRef<SmallVector<Value>> tensors) {
  size_t cores = plan.cores.size();
  std::vector<SmallVector<Term>> terms(cores);
  SmallVector<bool> hasBias(cores);
  for (size_t round = 1; round <= cores; ++round)
    for (size_t owner = 0; owner < cores; ++owner)
      terms[owner].append(sumsFor(index, tensors, (owner + round) % cores, owner, hasBias[owner]));
  for (size_t owner = 0; owner < cores; ++owner)
    if (!terms[owner].empty())
      finish(index, addByDevice(terms[owner], owner), owner);
}

/// Divides the sum of all of a pool's pixels as the pool would.
Value Rewriter::average(PoolOp pool, Value sum, size_t core) {
  Location loc = pool.getLoc();
  int64_t count = llvm::product_of(pool.getKernel());
  if (isFloat(elementTypeOf(sum))) {
    Value divisor = createSplat(builder, loc, typeOf(sum), static_cast<double>(count));
    return combine(ElementwiseKind::Div, {{sum, core}, {divisor, core}}, core);
  }
  auto [multiplier, shift] = createFactors(builder, loc, channelsOf(sum), reciprocalScale(count));
  return parts.place(RescaleOp::create(builder, loc, pool.getType(), sum, multiplier, shift, 0,
                                       pool.getOutputZp()),
                     core);
}

void Rewriter::splitPoolByInputs(int32_t index, ArrayRef<SmallVector<Value>> tensors) {
  auto pool = cast<PoolOp>(network.layers[index].root);
  bool averages = pool.getKind() == PoolKind::Average;
  SmallVector<Term> terms;
  for (auto [core, own] : llvm::enumerate(tensors)) {
    if (own.empty())
      continue;
    auto part = cast<PoolOp>(parts.copy(pool, own, boxOf(pool), channelsOf(pool), core));
    part.setKernel(shapeOf(own.front()).slice(1, 2));
    if (averages) {
      part.setKind(PoolKind::Sum);
      part.setOutputZp(0);
      if (!isFloat(elementTypeOf(pool.getResult())))
        part.getResult().setType(typeOf(pool).clone(builder.getI32Type()));
    }
    terms.emplace_back(part, core);
  }
  for (size_t core = 0; core < tensors.size(); ++core) {
    Value total = combine(combinerOf(pool.getKind()), terms, core);
    finish(index, averages ? average(pool, total, core) : total, core);
  }
}

void Rewriter::rewrite(int32_t index) {
  const Layer &layer = network.layers[index];
  builder.setInsertionPointAfterValue(layer.result);
  layer.root->setAttr("accel.split", builder.getStringAttr(describe(plan.splits[index])));
  // All exchanges come first, so that none stands in the middle of a core's work.
  auto tensors = llvm::map_to_vector(llvm::seq(plan.cores.size()),
                                     [&](size_t core) { return fetchOperands(index, core); });
  if (plan.splits[index].kind == Split::Kind::Inputs)
    return layer.isConv() ? splitConvByInputs(index, tensors) : splitPoolByInputs(index, tensors);
  for (auto [core, share] : llvm::enumerate(shares[index]))
    if (!share.computed.empty())
      emitPart(index, tensors[core], core);
}

/// Gives a host op the whole of each value that the machine computes for it.
void Rewriter::collectFor(Operation *op) {
  builder.setInsertionPoint(op);
  size_t core = network.target.ioDevice ? 0 : Parts::host;
  op->walk([&](Operation *user) {
    for (OpOperand &operand : user->getOpOperands())
      if (rootOf(operand.get()))
        operand.set(parts.fetch(operand.get(), network.whole(operand.get()), core));
  });
}

void Rewriter::run() {
  // New ops go where the old ones stand, and in their order, so that each precedes all its users.
  for (Operation *op : llvm::to_vector(llvm::make_pointer_range(body))) {
    if (runsOnHost(op))
      collectFor(op);
    else if (int32_t layer = network.layerOf(op->getResult(0)); layer >= 0)
      rewrite(layer);
  }
  // The new crops, joins, transfers and sums.
  formLayers(body);
}

} // namespace

void accel::applyPartition(func::FuncOp function, const Target &target, const PartitionPlan &plan) {
  assert(!isPartitioned(function) && "a function is split once");
  Rewriter(function, target, plan).run();
}
