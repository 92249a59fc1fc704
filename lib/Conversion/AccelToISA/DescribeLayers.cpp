// The source model's layers, with their useful work and their floors.
#include "GraphBuilder.h"
#include "accel/Conversion/AccelToISA.h"
#include "accel/Dialect/Accel/HostSide.h"
#include "accel/Dialect/Accel/Normalizations.h"
#include "accel/ISA/Timing.h"

using namespace mlir;

namespace accel {

static int64_t bytesOf(Value value) {
  return typeOf(value).getNumElements() * byteSize(elementTypeOf(value));
}

static void describeConv(GroupedConvOp op, const Target &target, bool readsInput,
                         isa::Layer &layer) {
  auto rows = [&](int64_t channels) { return llvm::divideCeilSigned(channels, target.lanes); };
  ConvWeights weights = weightsOf(op);
  layer.groups = weights.lanes.groups;
  layer.groupInputs = weights.lanes.groupInputs;
  layer.groupOutputs = weights.lanes.groupOutputs;
  int64_t pixels = pixelsOf(op.getResult()), taps = tapsOf(windowOf(op));
  layer.usefulMacs = pixels * typeOf(weights.trained).getNumElements();
  int64_t tiles = taps * weights.lanes.leastTiles(target.lanes);
  if (readsInput && layer.groups == 1)
    tiles = rows(layer.groupInputs * taps) * rows(layer.groupOutputs);
  layer.floorMatrix = isa::matrixCycles(target, tiles, pixels, elementTypeOf(op.getInput()));
  layer.floorDram = isa::dramCycles(target, bytesOf(weights.trained));
}

static void describeMatmul(MatmulOp op, const Target &target, isa::Layer &layer) {
  layer.groups = 1;
  layer.groupInputs = channelsOf(op.getInput());
  layer.groupOutputs = channelsOf(op);
  layer.usefulMacs = typeOf(op).getNumElements() * layer.groupInputs;
  int64_t tiles = llvm::divideCeilSigned(layer.groupInputs, target.lanes) *
                  llvm::divideCeilSigned(layer.groupOutputs, target.lanes);
  int64_t matrices = shapeOf(op.getMatrices()).front();
  layer.floorMatrix = isa::matrixCycles(target, tiles * matrices, pixelsOf(op) / matrices,
                                        elementTypeOf(op.getInput()));
}

namespace {

/// Gathers the ops of each softmax or norm that is no op of its own, as on integers: a reduction,
/// what is computed from it, and all that follows from only those.
class Normalizations {
public:
  /// The layer that `op` is a part of, if any. Ops must come in order.
  std::optional<int64_t> join(Operation *op, std::vector<isa::Layer> &layers);
  void start(Operation *op, int64_t layer) {
    if (llvm::isa<ReduceOp>(op) || isNormalization(op))
      members[op->getResult(0)] = {layer, llvm::isa<ReduceOp>(op)};
    if (auto reduce = dyn_cast<ReduceOp>(op); reduce && reduce.getKind() == PoolKind::Max)
      startsWithMaximum.insert(layer);
  }

private:
  struct Member {
    int64_t layer;
    /// Whether it is computed from reductions alone.
    bool isSummary;
  };
  DenseMap<Value, Member> members;
  DenseSet<int64_t> startsWithMaximum;
};

} // namespace

std::optional<int64_t> Normalizations::join(Operation *op, std::vector<isa::Layer> &layers) {
  if (!llvm::isa<ElementwiseOp, EpilogueOpInterface, ReduceOp, ChannelMapOp, RelayoutOp,
                 DepthwiseConvOp>(op) ||
      windowOf(op) != Window())
    return std::nullopt;
  std::optional<Member> joined;
  bool readsOthers = false, readsSummary = false, isSummary = true;
  for (Value operand : llvm::make_filter_range(op->getOperands(), std::not_fn(isConstant))) {
    auto member = members.find(operand);
    readsOthers |= member == members.end();
    isSummary &= member != members.end() && member->second.isSummary;
    if (member != members.end() && !readsSummary) {
      joined = member->second;
      readsSummary = joined->isSummary;
    }
  }
  if (!joined || (readsOthers && !readsSummary))
    return std::nullopt;
  std::string &kind = layers[joined->layer].kind;
  if (llvm::isa<ReduceOp>(op) && kind != "norm")
    return std::nullopt;
  if (llvm::isa<ReduceOp>(op))
    kind = startsWithMaximum.contains(joined->layer) ? "softmax" : "layer_norm";
  else if (kind == "reduce" && !isSummary)
    kind = "norm";
  members[op->getResult(0)] = {joined->layer, isSummary || llvm::isa<ReduceOp>(op)};
  return joined->layer;
}

static void describeLanewise(Operation *op, const Target &target, isa::Layer &layer) {
  Value result = op->getResult(0), input = op->getOperand(0);
  int64_t taps = tapsOf(windowOf(op));
  while (isOperandRescale(input.getDefiningOp()))
    input = input.getDefiningOp()->getOperand(0);
  int64_t channels = channelsOf(llvm::isa<ReduceOp>(op) ? input : result);
  int64_t steps = pixelsOf(result) * llvm::divideCeilSigned(channels, target.lanes) * taps;
  layer.floorVector = isa::vectorCycles(target, steps, elementTypeOf(input));
  // A depthwise conv of one tap is how a batch norm imports, and that is no conv of the source's.
  if (auto depthwise = dyn_cast<DepthwiseConvOp>(op); depthwise && taps > 1) {
    layer.usefulMacs = typeOf(result).getNumElements() * taps;
    layer.floorDram = isa::dramCycles(target, bytesOf(depthwise.getWeights()));
  } else if (depthwise) {
    layer.kind = "elementwise";
  }
}

/// Whether `op` pools all pixels of the one image, for convs that each mix all its channels.
static bool isBarrier(Operation *op) {
  auto pool = dyn_cast<PoolOp>(op);
  if (!pool || pixelsOf(pool) != 1 || pool.getKernel() != shapeOf(pool.getInput()).slice(1, 2))
    return false;
  while (op->hasOneUse() && llvm::isa<EpilogueOpInterface>(*op->user_begin()))
    op = *op->user_begin();
  return llvm::all_of(op->getUsers(), [](Operation *user) {
    auto conv = dyn_cast<GroupedConvOp>(user);
    return conv && weightsOf(conv).lanes.groups == 1;
  });
}

/// A layer lies in a section if all of it waits for one barrier, and the next waits for all of it.
static void findSections(Block &body, std::vector<isa::Layer> &layers) {
  DenseMap<Operation *, int32_t> before, next;
  int32_t count = 0;
  for (Operation &op : body) {
    // A move has parts that wait for one operand only.
    bool moves = llvm::isa<MoveOpInterface>(op);
    std::optional<int32_t> own;
    for (Value operand : llvm::make_filter_range(op.getOperands(), std::not_fn(isConstant))) {
      Operation *source = operand.getDefiningOp();
      int32_t passed = before.lookup(source) + (next.contains(source) ? 1 : 0);
      own = moves ? std::min(own.value_or(passed), passed) : std::max(own.value_or(passed), passed);
    }
    before[&op] = own.value_or(0);
    if (before[&op] == count && isBarrier(&op))
      next[&op] = count++;
  }
  for (Operation &op : llvm::reverse(body)) {
    int32_t own = next.lookup_or(&op, count);
    for (Operation *user : op.getUsers())
      if (!llvm::isa<MoveOpInterface>(user) ||
          typeOf(user->getResult(0)).getNumElements() >=
              llvm::sum_of(llvm::map_range(user->getOperands(),
                                           [](Value x) { return typeOf(x).getNumElements(); })))
        own = std::min(own, next.lookup_or(user, count));
    next[&op] = own;
    if (auto index = op.getAttrOfType<IntegerAttr>(lowering::layerAttrName); index && count > 0)
      layers[index.getInt()].section = own == before[&op] ? own : -1;
  }
}

std::vector<isa::Layer> describeLayers(func::FuncOp function, const Target &target) {
  std::vector<isa::Layer> layers;
  Block &body = function.front();
  HostSide host(body);
  Builder builder(function.getContext());
  Normalizations normalizations;
  for (Operation &op : body) {
    auto compute = dyn_cast<ComputeOpInterface>(op);
    std::optional<int64_t> whole = normalizations.join(&op, layers);
    if (whole || compute)
      op.setAttr(lowering::layerAttrName, builder.getI64IntegerAttr(whole.value_or(layers.size())));
    if (whole || !compute)
      continue;
    normalizations.start(&op, std::ssize(layers));
    isa::Layer &layer = layers.emplace_back(layerName(op.getLoc()), compute.getLayerKind().str());
    if (auto conv = dyn_cast<GroupedConvOp>(op)) {
      Value source = conv.getInput();
      while (Value earlier = uniformlyMapped(source.getDefiningOp()))
        source = earlier;
      describeConv(conv, target, host.provides(source), layer);
    } else if (auto matmul = dyn_cast<MatmulOp>(op)) {
      describeMatmul(matmul, target, layer);
    } else {
      describeLanewise(&op, target, layer);
    }
  }
  findSections(body, layers);
  // The first layer must load the graph's inputs, and the last store its outputs.
  auto addTraffic = [&](isa::Layer &layer, ValueRange values) {
    for (Value value : values)
      layer.floorDram += value.use_empty() ? 0 : isa::dramCycles(target, bytesOf(value));
  };
  if (!layers.empty()) {
    addTraffic(layers.front(), body.getArguments());
    addTraffic(layers.back(), body.getTerminator()->getOperands());
  }
  return layers;
}

} // namespace accel
