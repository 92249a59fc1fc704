#include "accel/Transforms/ChooseLayouts.h"

#include "Explain.h"
#include "MapOps.h"
#include "Planners.h"
#include "accel/Conversion/Import.h"
#include "accel/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/Support/DebugLog.h"

#define DEBUG_TYPE "layouts"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_CHOOSELAYOUTS
#include "accel/Transforms/Passes.h.inc"

using namespace layout;

/// The ops that do the read's work as `Pricing` counted it.
static Value createRead(OpBuilder &builder, Operation *origin, const Read &read,
                        const ChannelMap &map, const ReadWork &work, const Pricing &pricing) {
  if (work.onHost)
    return createMap(builder, origin, read.inputs, map);
  if (work.rotation)
    return createLike<CyclicShuffleOp>(builder, origin, read.inputs.front().getType(),
                                       read.inputs.front(), *work.rotation);
  int64_t lanes = pricing.target.lanes;
  if (!work.stagesHostChannels)
    return createLegalMap(builder, origin, read.inputs, map, lanes, work.usesSelects);
  StagedMap staged = stageHostChannels(read, map, lanes);
  auto inputs = read.inputs;
  inputs.push_back(createMap(builder, origin, read.inputs, staged.host));
  return createLegalMap(builder, origin, inputs, staged.machine, lanes, work.usesSelects);
}

static void layOut(Block &block, const Pricing &pricing, const Decisions &decisions) {
  const Target &target = pricing.target;
  PatternRewriter rewriter(block.getParentOp()->getContext());
  for (ChannelMapOp map : block.getOps<ChannelMapOp>())
    std::ignore = ChannelMapOp::canonicalize(map, rewriter);
  eraseUnusedOps(block);
  if (!target.hostUnrolls)
    uploadOnce(block);
  unrollPatches(block, pricing, decisions);
  // Several convs may now read the blocks of pixels that one did.
  if (!target.hostUnrolls)
    uploadOnce(block);
  if (!pricing.asPublished)
    hoistEpilogues(block);
  ChannelGraph graph = ChannelGraph::build(block, ComputedWeights::Pin);
  Plan plan =
      pricing.asPublished ? planAlignedGroups(graph, target.lanes) : planByCost(graph, pricing);
  auto works = llvm::map_to_vector(graph.reads,
                                   [&](const Read &read) { return pricing.workOf(plan, read); });
  for (const Conv &conv : graph.convs)
    LDBG() << layerName(conv.op->getLoc()) << ": " << plan[conv.input.node].size() << " lanes in, "
           << plan[conv.output.node].size() << " out, cost " << pricing.costOf(plan, conv);
  if (decisions) {
    explainGroups(plan, target, decisions);
    explainReads(plan, works, pricing, decisions);
  }
  applyPlan(
      plan, [&](OpBuilder &builder, Operation *origin, const Read &read, const ChannelMap &map) {
        return createRead(builder, origin, read, map, works[&read - graph.reads.data()], pricing);
      });
}

static bool mapsWideSums(FunctionOpInterface function) {
  return llvm::any_of(function.getFunctionBody().getOps(), [](Operation &op) {
    return mapsFeatures(&op) && elementTypeOf(op.getResult(0)) == ElementType::I48;
  });
}

LogicalResult chooseLayouts(FunctionOpInterface function, const Target &target,
                            const LayoutOptions &options) {
  if (failed(importFunction(function)))
    return failure();
  TargetCostModel cycles(target);
  Pricing pricing{target, options.costModel ? *options.costModel : cycles,
                  options.asPublished && !mapsWideSums(function)};
  Decisions decisions(function, "accel-choose-layouts", options.onDecision);
  for (Block &block : function.getFunctionBody())
    layOut(block, pricing, decisions);
  // A shift matrix at the boundary brings the rearrangements beyond it onto the machine.
  legalizeChannelMaps(function, target.lanes, /*useSelects=*/!pricing.asPublished);
  return success();
}

bool hasLayoutChoices(FunctionOpInterface function) {
  return llvm::any_of(function.getFunctionBody().getOps(), [](Operation &op) {
    auto conv = dyn_cast<GroupedConvOp>(op);
    return mapsFeatures(&op) || llvm::isa<ArrangeWeightsOp>(op) || (conv && conv.getGroups() > 1);
  });
}

namespace {

struct ChooseLayoutsPass : impl::ChooseLayoutsBase<ChooseLayoutsPass> {
  using Base::Base;

  void runOnOperation() override {
    FailureOr<Target> machine = targetOf(getOperation(), target);
    if (failed(machine))
      return signalPassFailure();
    auto choose = [&](auto function) { return chooseLayouts(function, *machine, {asPublished}); };
    if (failed(forEachFunction(getOperation(), choose)))
      signalPassFailure();
  }
};

} // namespace
} // namespace accel
