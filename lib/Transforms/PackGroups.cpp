#include "GroupPasses.h"
#include "Planners.h"
#include "accel/Conversion/Import.h"
#include "accel/Transforms/Passes.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_PACKGROUPS
#include "accel/Transforms/Passes.h.inc"

namespace {

struct PackGroupsPass : impl::PackGroupsBase<PackGroupsPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerImportDependencies(registry);
  }

  LogicalResult initializeOptions(StringRef options,
                                  function_ref<LogicalResult(const Twine &)> onError) override {
    return Base::initializeOptions(layout::nameLeadingNumber(options, "lanes"), onError);
  }

  void runOnOperation() override {
    auto plan = [&](const layout::ChannelGraph &graph) {
      return layout::planPackedGroups(graph, lanes);
    };
    if (failed(layout::checkRowWidth(getOperation()->getLoc(), "lanes", lanes)) ||
        failed(layout::layOutGroups(getOperation(), getArgument(), lanes, plan)))
      signalPassFailure();
  }
};

} // namespace
} // namespace accel
