#include "accel/Conversion/AccelToISA.h"

#include "GraphBuilder.h"

using namespace mlir;

namespace accel {

using lowering::GraphBuilder;

/// The phase of each op. The host gets the machine's values at the start of the next.
static DenseMap<Operation *, int32_t> assignPhases(Block &body) {
  DenseMap<Operation *, int32_t> phases;
  for (Operation &op : body) {
    int32_t phase = 0;
    op.walk([&](Operation *user) {
      for (Value operand : user->getOperands())
        if (Operation *source = operand.getDefiningOp())
          phase = std::max(phase, phases.lookup(source) +
                                      (runsOnHost(&op) && !runsOnHost(source) ? 1 : 0));
    });
    phases[&op] = phase;
  }
  return phases;
}

SmallVector<RelayoutOp> findRoundTrips(func::FuncOp function) {
  DenseSet<Operation *> feedsMachine, fromMachine;
  for (Operation &op : llvm::reverse(function.front()))
    if (!llvm::isa<HostOp>(op) && llvm::any_of(op.getUsers(), [&](Operation *user) {
          return !runsOnHost(user) || feedsMachine.contains(user);
        }))
      feedsMachine.insert(&op);
  SmallVector<RelayoutOp> trips;
  for (Operation &op : function.front()) {
    bool readsMachine = llvm::any_of(op.getOperands(), [&](Value operand) {
      return rootOf(operand) || fromMachine.contains(operand.getDefiningOp());
    });
    if (readsMachine && llvm::isa<RelayoutOp>(op) && feedsMachine.contains(&op))
      trips.push_back(cast<RelayoutOp>(op));
    else if (readsMachine && !llvm::isa<HostOp>(op))
      fromMachine.insert(&op);
  }
  return trips;
}

static void lowerLayer(GraphBuilder &builder, LayerOp layer) {
  int64_t cores = builder.graph.target().numCores();
  Operation *root = layer.getRoot();
  auto transfer = dyn_cast<TransferOp>(root);
  if (coreOf(layer) < 0 || coreOf(layer) >= cores || (transfer && transfer.getFrom() >= cores))
    builder.error(root->getLoc()) << "the target has " << cores
                                  << " cores, and this op is placed on another";
  else if (lowering::isPixelMove(root))
    lowering::lowerPixelMove(builder, root);
  else if (std::optional<ChannelMap> map = channelMapOf(root))
    lowering::lowerChannelMap(builder, root, *map);
  else if (auto transpose = dyn_cast<TransposeOp>(root))
    lowering::lowerTranspose(builder, transpose);
  else
    lowering::lowerArithmetic(builder, layer);
}

static LogicalResult buildGraph(GraphBuilder &builder, func::FuncOp function) {
  Block &body = function.front();
  isa::Program &program = builder.graph.program;
  for (Value argument : body.getArguments()) {
    program.inputs.push_back(builder.hostTensors[argument] =
                                 static_cast<int32_t>(program.tensors.size()));
    program.tensors.push_back({elementTypeOf(argument), shapeOf(argument).vec()});
  }
  DenseMap<Operation *, int32_t> phases = assignPhases(body);
  auto layers = llvm::to_vector(body.getOps<LayerOp>());
  llvm::stable_sort(layers, [&](LayerOp a, LayerOp b) { return phases[a] < phases[b]; });
  program.phases.resize(*llvm::max_element(llvm::make_second_range(phases)) + 1);
  for (LayerOp layer : layers) {
    builder.phase = phases[layer];
    if (!builder.failed)
      lowerLayer(builder, layer);
  }
  builder.phase = static_cast<int32_t>(program.phases.size()) - 1;
  for (Value result : body.getTerminator()->getOperands()) {
    if (builder.failed)
      return failure();
    int32_t tensor = lowering::hostTensorOf(builder, result);
    if (llvm::isa<BlockArgument>(result) || isConstant(result) ||
        llvm::is_contained(program.outputs, tensor))
      tensor = lowering::copyHostTensor(builder, tensor, shapeOf(result));
    program.outputs.push_back(tensor);
  }
  return builder.failed ? failure() : lowering::describeSignature(function, program);
}

/// Records each conv's tiles for the report. Of a conv that is split, the first part stands for
/// all.
static void describeTiles(schedule::Graph &graph) {
  int64_t lanes = graph.target().lanes;
  for (const schedule::Layer &layer : graph.layers) {
    const auto *conv = std::get_if<schedule::Conv>(&layer.work);
    isa::Layer &source = graph.program.layers[layer.source];
    if (!conv || source.tileColumns != 0 || isa::combinesChannels(source.kind))
      continue;
    source.tileColumns = static_cast<int64_t>(llvm::divideCeil(conv->lanes.inputs.size(), lanes));
    source.tileCells = conv->lanes.countCells(lanes);
  }
}

FailureOr<LoweredGraph> lowerToGraph(func::FuncOp function, const Target &target,
                                     std::vector<isa::Layer> layers) {
  GraphBuilder builder(function.getLoc(), target, std::move(layers));
  if (failed(buildGraph(builder, function)))
    return failure();
  describeTiles(builder.graph);
  schedule::orderLayers(builder.graph);
  return LoweredGraph{std::move(builder.graph), std::move(builder.locations)};
}

} // namespace accel
