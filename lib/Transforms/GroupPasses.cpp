// `--accel-align-groups` and `--accel-pack-groups`, which differ only in their planner.
#include "Explain.h"
#include "Planners.h"
#include "accel/Conversion/Import.h"
#include "accel/Transforms/Passes.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_ALIGNGROUPS
#define GEN_PASS_DEF_PACKGROUPS
#include "accel/Transforms/Passes.h.inc"

using namespace layout;

namespace {

template <typename Generated>
struct GroupPass : Generated {
  using Generated::Generated;
  /// The option that gives the width of a row.
  virtual const Pass::Option<int64_t> &width() const = 0;
  virtual Plan planFor(const ChannelGraph &graph) const = 0;

  /// A number at the start is the width.
  LogicalResult initializeOptions(StringRef options,
                                  function_ref<LogicalResult(const Twine &)> onError) final {
    StringRef digits = options.ltrim('-');
    bool startsWithNumber = !digits.empty() && llvm::isDigit(digits.front());
    return Generated::initializeOptions(
        startsWithNumber ? (width().ArgStr + "=" + options).str() : options.str(), onError);
  }

  void runOnOperation() final {
    constexpr int64_t widest = 4096;
    if (width() < 1 || width() > widest) {
      emitError(this->getOperation()->getLoc())
          << "the option '" << width().ArgStr << "' is " << width().getValue() << ", not from 1 to "
          << widest;
      return this->signalPassFailure();
    }
    if (failed(forEachFunction(this->getOperation(), [&](auto next) { return layOut(next); })))
      this->signalPassFailure();
  }

  LogicalResult layOut(FunctionOpInterface function) {
    if (failed(importLayers(function)))
      return failure();
    Decisions decisions(function, this->getArgument());
    bool hasGroups = false;
    for (Block &block : function.getFunctionBody()) {
      ChannelGraph graph = ChannelGraph::build(block, ComputedWeights::Arrange);
      hasGroups |= llvm::any_of(graph.convs, std::mem_fn(&Conv::isGrouped));
      Plan plan = planFor(graph);
      if (decisions) {
        explainGroups(plan, targetWithLanes(width()), decisions);
        explainRunTimePadding(plan, decisions);
      }
      applyPlan(plan);
    }
    if (!hasGroups)
      decisions.missed(function.getLoc(),
                       "the function's body has no grouped conv of static shape");
    return success();
  }
};

struct AlignGroupsPass : GroupPass<impl::AlignGroupsBase<AlignGroupsPass>> {
  using GroupPass::GroupPass;
  const Option<int64_t> &width() const override { return alignment; }
  Plan planFor(const ChannelGraph &graph) const override {
    return planAlignedGroups(graph, alignment, sides != ConvSides::Output,
                             sides != ConvSides::Input);
  }
};

struct PackGroupsPass : GroupPass<impl::PackGroupsBase<PackGroupsPass>> {
  using GroupPass::GroupPass;
  const Option<int64_t> &width() const override { return lanes; }
  Plan planFor(const ChannelGraph &graph) const override { return planPackedGroups(graph, lanes); }
};

} // namespace
} // namespace accel
