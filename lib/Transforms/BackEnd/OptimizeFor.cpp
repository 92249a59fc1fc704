// Searches the regions' arrangements, each tried on a copy of the function and priced by the
// profile.
#include "accel/Transforms/OptimizeFor.h"

#include "../Planners.h"
#include "CutConvs.h"
#include "Regions.h"
#include "Shortcuts.h"
#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/ConvForms.h"
#include "accel/Target/Tuning.h"
#include "accel/Transforms/Passes.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_OPTIMIZEFOR
#include "accel/Transforms/Passes.h.inc"

namespace backend {

using layout::ChannelGraph;

/// Filler may hold anything, so it takes the lanes that follow a run. That joins the runs on either
/// side of it, and no constant has to fill it.
static void bridgeFiller(ChannelMapOp op) {
  ChannelMap map = *channelMapOf(op);
  std::vector<int32_t> entries = map.getEntries();
  std::optional<ChannelMap::Source> last;
  for (auto [lane, entry] : llvm::enumerate(entries)) {
    if (entry != ChannelMap::filler)
      last = map.sourceOf(static_cast<int64_t>(lane));
    else if (last && ++last->index < map.getOperandSize(last->operand))
      entry = map.entryOf(*last);
  }
  op.setLanes(entries);
}

static void collectShuffles(Value value, llvm::SetVector<Operation *> &shuffles,
                            DenseSet<Operation *> &seen) {
  Operation *op = value.getDefiningOp();
  if (!op || !layout::mapsFeatures(op) || !seen.insert(op).second)
    return;
  if (layout::reorders(*channelMapOf(op)))
    shuffles.insert(op);
  for (Value operand : op->getOperands())
    collectShuffles(operand, shuffles, seen);
}

/// `block` is the one that the arrangements were made for, or a copy of it.
static void arrange(Block &block, ArrayRef<const Arrangement *> arrangements,
                    const BackEndProfile &profile) {
  ChannelGraph graph = ChannelGraph::build(block, layout::ComputedWeights::Arrange);
  layout::Plan plan(graph);
  llvm::SetVector<layout::ConvId> moved;
  SmallVector<OpOperand *> shuffled;
  for (const Arrangement *arrangement : arrangements) {
    for (const auto &[node, layout] : arrangement->layouts) {
      plan.layouts[node] = layout;
      moved.insert_range(graph.nodes[node].convs);
    }
    for (layout::ReadId read : arrangement->shufflesByConv)
      shuffled.push_back(graph.reads[read].uses.front());
  }
  for (layout::ConvId conv : moved)
    plan.regroup(conv, 1, 1);
  layout::rewire(plan);
  for (const Arrangement *arrangement : arrangements) {
    for (layout::ConvId conv : arrangement->widened)
      widenKernel(graph.convs[conv].op, countUnreadColumns(graph.convs[conv].op));
    for (layout::ConvId conv : arrangement->stridesFolded)
      if (canFoldStride(graph.convs[conv].op)) // Its input may have been padded since.
        foldStride(graph.convs[conv].op);
  }

  llvm::SetVector<Operation *> byConv;
  DenseSet<Operation *> seen;
  for (OpOperand *use : shuffled)
    collectShuffles(use->get(), byConv, seen);
  IRRewriter rewriter(block.getParentOp()->getContext());
  for (Operation *op : byConv)
    replaceWithConv(rewriter, op);
  eraseUnusedOps(block);

  for (ChannelMapOp op : llvm::make_early_inc_range(block.getOps<ChannelMapOp>())) {
    if (!layout::mapsFeatures(op) || isConstant(op))
      continue;
    bridgeFiller(op);
    if (profile.dialect == StandardDialect::Tosa && scattersBytes(op))
      replaceWithConv(rewriter, op);
  }
  if (llvm::any_of(arrangements, std::mem_fn(&Arrangement::hoistsActivations)))
    layout::hoistEpilogues(block);
}

/// The pieces of a conv that was cut are written straight into the concat that it feeds.
static void flattenConcats(Block &block) {
  for (ChannelMapOp op : block.getOps<ChannelMapOp>()) {
    auto isConcat = [](Operation *map) {
      return isa<ChannelMapOp>(map) && map->getNumOperands() > 1 &&
             *channelMapOf(map) ==
                 ChannelMap::concat(llvm::map_to_vector(map->getOperands(), channelsOf));
    };
    if (!isConcat(op))
      continue;
    MappedValues flat = composeMaps(op.getInputs(), *channelMapOf(op), [&](Operation *inner) {
      return isConcat(inner) && inner->hasOneUse();
    });
    op.getInputsMutable().assign(flat.inputs);
    op.setLanes(flat.map.getEntries());
  }
}

namespace {

class Search {
public:
  Search(FunctionOpInterface function, Block &block, const BackEndProfile &profile,
         bool assumeFinite)
      : function(function), block(block), profile(profile), assumeFinite(assumeFinite),
        choices(listChoices(ChannelGraph::build(block, layout::ComputedWeights::Arrange), profile,
                            assumeFinite)) {
    for (const Choice &choice : choices)
      chosen.push_back(&choice.arrangements.front());
  }

  void run(const layout::Decisions &decisions);

private:
  double costOfChosen();
  void choose();

  FunctionOpInterface function;
  Block &block;
  const BackEndProfile &profile;
  bool assumeFinite;
  std::vector<Choice> choices;
  SmallVector<const Arrangement *> chosen;
};

} // namespace

double Search::costOfChosen() {
  IRMapping mapping;
  OwningOpRef<Operation *> copy = function->clone(mapping);
  arrange(*mapping.lookup(&block), chosen, profile);
  Workload workload(*mapping.lookup(&block), profile, assumeFinite);
  return chooseForms(workload, profile, assumeFinite) ? workload.cost() : HUGE_VAL;
}

void Search::choose() {
  double best = choices.empty() ? 0 : costOfChosen();
  bool changed = true;
  for (int sweep = 0; sweep < tuning::backEndSweeps && std::exchange(changed, false); ++sweep)
    for (auto [choice, current] : llvm::zip_equal(choices, chosen))
      for (const Arrangement &arrangement : choice.arrangements) {
        const Arrangement *before = std::exchange(current, &arrangement);
        if (double cost = before == current ? best : costOfChosen();
            cost < best * (1 - tuning::leastBackEndGain))
          best = cost, changed = true;
        else
          current = before;
      }
}

void Search::run(const layout::Decisions &decisions) {
  double before = Workload(block, profile, assumeFinite).cost();
  choose();
  for (auto [choice, arrangement] : llvm::zip_equal(choices, chosen))
    if (decisions && choice.firstOp && !arrangement->summary.empty())
      decisions.passed(
          choice.firstOp->getLoc(),
          arrangement->summary +
              (choice.regions > 1
                   ? llvm::formatv(", here and in {0} more like it", choice.regions - 1).str()
                   : ""));
  arrange(block, chosen, profile);
  Workload workload(block, profile, assumeFinite);
  chooseForms(workload, profile, assumeFinite);
  if (double after = workload.cost(); after < before)
    decisions.passed(
        function.getLoc(),
        llvm::formatv("by the profile, its layers become {0:f2} times as fast", before / after)
            .str());
  else
    decisions.missed(function.getLoc(),
                     "by the profile, no other layout or grouping of its layers is faster");
  applyForms(workload, decisions);
  flattenConcats(block);
}

} // namespace backend

LogicalResult exportFor(FunctionOpInterface function, const BackEndProfile &profile,
                        bool assumeFinite) {
  ExportOptions options{assumeFinite, profile.filtersLast,
                        /*loopOverGroups=*/profile.equalGroups == EqualGroups::Loop,
                        profile.mostFiltersLast};
  return profile.dialect == StandardDialect::Tosa ? exportToTosa(function, options)
                                                  : exportToLinalg(function, options);
}

LogicalResult optimizeFor(FunctionOpInterface function, const BackEndProfile &profile,
                          const OptimizeOptions &options) {
  IRRewriter rewriter(function.getContext());
  (void)runRegionDCE(rewriter, function.getFunctionBody());
  if (failed(importLayers(function, /*forBackEnd=*/true)) ||
      failed(importRestFor(function, profile.dialect)))
    return failure();
  layout::Decisions decisions(function, "accel-optimize-for", options.onDecision);
  for (Block &block : function.getFunctionBody()) {
    backend::takeShortcuts(block, profile);
    backend::Search(function, block, profile, options.assumeFinite).run(decisions);
    if (profile.dialect == StandardDialect::Tosa)
      backend::narrowConstants(block);
  }
  return exportFor(function, profile, options.assumeFinite);
}

std::vector<Charges> listCharges(FunctionOpInterface function, const BackEndProfile &profile) {
  return backend::Workload(function.front(), profile, /*assumeFinite=*/false).getSteps();
}

void registerOptimizeDependencies(DialectRegistry &registry) {
  createConvertAccelToLinalg()->getDependentDialects(registry);
  createConvertAccelToTosa()->getDependentDialects(registry);
}

namespace {

struct OptimizeForPass : impl::OptimizeForBase<OptimizeForPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerOptimizeDependencies(registry);
  }

  LogicalResult initializeOptions(StringRef options,
                                  function_ref<LogicalResult(const Twine &)> onError) override {
    StringRef first = options.ltrim().split(' ').first;
    bool isNamed =
        first.empty() || first.starts_with("profile=") || first.starts_with("assume-finite");
    return Base::initializeOptions(isNamed ? options.str() : "profile=" + options.ltrim().str(),
                                   onError);
  }

  void runOnOperation() override {
    llvm::Expected<BackEndProfile> loaded = loadProfile(profile);
    if (!loaded) {
      emitError(UnknownLoc::get(&getContext()), llvm::toString(loaded.takeError()));
      return signalPassFailure();
    }
    auto optimize = [&](FunctionOpInterface function) {
      return optimizeFor(function, *loaded, {.assumeFinite = assumeFinite});
    };
    if (failed(forEachFunction(getOperation(), optimize)))
      signalPassFailure();
  }
};

} // namespace
} // namespace accel
