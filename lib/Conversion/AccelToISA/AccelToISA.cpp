#include "accel/Conversion/AccelToISA.h"

#include "GraphBuilder.h"

using namespace mlir;

namespace accel {

using lowering::GraphBuilder;

/// The phase of each op. The host gets the machine's values at the start of the next.
static DenseMap<Operation *, int32_t> assignPhases(Block &body, const HostSide &host) {
  DenseMap<Operation *, int32_t> phases;
  for (Operation &op : body) {
    int32_t phase = 0;
    for (Value operand : op.getOperands())
      if (Operation *source = operand.getDefiningOp())
        phase = std::max(phase, phases[source] + (host.runs(&op) && !host.runs(source) ? 1 : 0));
    phases[&op] = phase;
  }
  return phases;
}

/// Counts the relayouts that send a value of the machine to the host only to have it back.
static void reportRoundTrips(GraphBuilder &builder, Block &body, bool noHost) {
  DenseSet<Operation *> feedsMachine, fromMachine;
  for (Operation &op : llvm::reverse(body))
    if (!llvm::isa<HostOp>(op) &&
        (!builder.host.runs(&op) ||
         llvm::any_of(op.getUsers(), [&](Operation *user) { return feedsMachine.contains(user); })))
      feedsMachine.insert(&op);
  for (Operation &op : body) {
    bool readsMachine = llvm::any_of(op.getOperands(), [&](Value operand) {
      return fromMachine.contains(operand.getDefiningOp());
    });
    bool isRoundTrip = readsMachine && llvm::isa<RelayoutOp>(op) && builder.host.runs(&op) &&
                       feedsMachine.contains(&op);
    if (!builder.host.runs(&op) || (readsMachine && !isRoundTrip && !llvm::isa<HostOp>(op)))
      fromMachine.insert(&op);
    if (!isRoundTrip)
      continue;
    ++builder.graph.program.hostOps;
    (noHost ? builder.error(op.getLoc()) : emitRemark(op.getLoc()))
        << "the host rearranges " << op.getOperand(0).getType() << " as "
        << op.getResult(0).getType() << ", because that moves values between pixels and lanes";
  }
}

static void lowerOps(GraphBuilder &builder, ArrayRef<Operation *> ops) {
  int64_t cores = builder.graph.target().numCores();
  DenseSet<Operation *> fusedAway;
  for (Operation *op : ops) {
    auto transfer = dyn_cast<TransferOp>(op);
    if (coreOf(op) < 0 || coreOf(op) >= cores || (transfer && transfer.getFrom() >= cores)) {
      builder.error(op->getLoc()) << "the target has " << cores
                                  << " cores, and this op is placed on another";
      return;
    }
    if (builder.failed)
      return;
    if (fusedAway.contains(op) || isOperandRescale(op))
      continue;
    if (lowering::isPixelMove(op)) {
      lowering::lowerPixelMove(builder, op);
    } else if (std::optional<ChannelMap> map = channelMapOf(op)) {
      lowering::lowerChannelMap(builder, op, *map);
    } else if (!llvm::isa<RelayoutOp>(op)) { // Its convs take a transposition of weights in.
      Fused fused = fuseFrom(op);
      fusedAway.insert_range(fused.epilogue());
      lowering::lowerFused(builder, fused);
    }
  }
}

static LogicalResult buildGraph(GraphBuilder &builder, func::FuncOp function) {
  for (Type type : llvm::concat<const Type>(function.getArgumentTypes(), function.getResultTypes()))
    if (!elementTypeOf(cast<ShapedType>(type).getElementType()))
      return emitError(function.getLoc()) << "a program cannot take or return " << type;
  Block &body = function.front();
  isa::Program &program = builder.graph.program;
  for (Value argument : body.getArguments()) {
    program.inputs.push_back(builder.hostTensors[argument] =
                                 static_cast<int32_t>(program.tensors.size()));
    program.tensors.push_back({elementTypeOf(argument), shapeOf(argument).vec()});
  }
  DenseMap<Operation *, int32_t> phases = assignPhases(body, builder.host);
  std::vector<std::vector<Operation *>> machineOps(phases[body.getTerminator()] + 1);
  DenseSet<Operation *> live = {body.getTerminator()};
  for (Operation &op : llvm::reverse(body))
    if (llvm::any_of(op.getUsers(), [&](Operation *user) { return live.contains(user); }))
      live.insert(&op);
  for (Operation &op : body)
    if (!builder.host.runs(&op) && live.contains(&op))
      machineOps[phases[&op]].push_back(&op);

  program.phases.resize(machineOps.size());
  for (auto [phase, ops] : llvm::enumerate(machineOps)) {
    builder.phase = static_cast<int32_t>(phase);
    lowerOps(builder, ops);
  }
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
    if (!conv || source.tileColumns != 0)
      continue;
    source.tileColumns = static_cast<int64_t>(llvm::divideCeil(conv->lanes.inputs.size(), lanes));
    source.tileCells = conv->lanes.countCells(lanes);
  }
}

static LogicalResult report(const GraphBuilder &builder, Location loc, llvm::Error failed) {
  llvm::handleAllErrors(
      std::move(failed),
      [&](const schedule::DoesNotFit &error) {
        if (error.layer < 0)
          emitError(loc) << "the model " << error.reason;
        else
          emitError(builder.locations[error.layer])
              << "layer '" << builder.graph.program.layers[error.layer].name << "' "
              << error.reason;
      },
      [&](const llvm::ErrorInfoBase &error) { emitError(loc, error.message()); });
  return failure();
}

/// If it `mayNotFit`, a function that does not gives nothing, and no error.
static FailureOr<std::optional<schedule::Scheduled>>
lower(func::FuncOp function, const Target &target, LoweringOptions options, bool mayNotFit) {
  GraphBuilder builder(function.front(), target, std::move(options.layers));
  reportRoundTrips(builder, function.front(), options.noHost);
  if (failed(buildGraph(builder, function)))
    return failure();
  describeTiles(builder.graph);
  schedule::orderForLowPeak(builder.graph);
  auto scheduled = schedule::scheduleGraph(builder.graph, options.budget);
  if (scheduled)
    return std::optional(std::move(*scheduled));
  if (!mayNotFit || !scheduled.errorIsA<schedule::DoesNotFit>())
    return report(builder, function.getLoc(), scheduled.takeError());
  llvm::consumeError(scheduled.takeError());
  return std::optional<schedule::Scheduled>();
}

FailureOr<schedule::Scheduled> lowerToProgram(func::FuncOp function, const Target &target,
                                              LoweringOptions options) {
  auto scheduled = lower(function, target, std::move(options), /*mayNotFit=*/false);
  if (failed(scheduled))
    return failure();
  return std::move(**scheduled);
}

FailureOr<std::optional<schedule::Scheduled>>
lowerIfItFits(func::FuncOp function, const Target &target, LoweringOptions options) {
  return lower(function, target, std::move(options), /*mayNotFit=*/true);
}

FailureOr<std::optional<schedule::Scheduled>> lowerOnTrial(func::FuncOp function,
                                                           const Target &target,
                                                           std::vector<isa::Layer> layers,
                                                           int64_t cyclesToBeat) {
  GraphBuilder builder(function.front(), target, std::move(layers));
  if (failed(buildGraph(builder, function)))
    return failure();
  schedule::orderForLowPeak(builder.graph);
  auto scheduled = schedule::scheduleOnTrial(builder.graph, cyclesToBeat);
  if (!scheduled)
    return report(builder, function.getLoc(), scheduled.takeError());
  return std::move(*scheduled);
}

} // namespace accel
