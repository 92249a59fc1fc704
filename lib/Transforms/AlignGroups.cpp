#include "GroupPasses.h"
#include "Planners.h"
#include "accel/Conversion/Import.h"
#include "accel/Transforms/Passes.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_ALIGNGROUPS
#include "accel/Transforms/Passes.h.inc"

namespace {

struct AlignGroupsPass : impl::AlignGroupsBase<AlignGroupsPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerImportDependencies(registry);
  }

  LogicalResult initializeOptions(StringRef options,
                                  function_ref<LogicalResult(const Twine &)> onError) override {
    return Base::initializeOptions(layout::nameLeadingNumber(options, "alignment"), onError);
  }

  void runOnOperation() override {
    auto plan = [&](const layout::ChannelGraph &graph) {
      return layout::planAlignedGroups(graph, alignment, sides != ConvSides::Output,
                                       sides != ConvSides::Input);
    };
    if (failed(layout::checkRowWidth(getOperation()->getLoc(), "alignment", alignment)) ||
        failed(layout::layOutGroups(getOperation(), getArgument(), alignment, plan)))
      signalPassFailure();
  }
};

} // namespace
} // namespace accel
