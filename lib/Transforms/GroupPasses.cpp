#include "GroupPasses.h"

#include "Explain.h"
#include "accel/Conversion/Import.h"

#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace accel::layout {

std::string nameLeadingNumber(StringRef options, StringRef name) {
  StringRef digits = options.ltrim('-');
  bool startsWithNumber = !digits.empty() && llvm::isDigit(digits.front());
  return startsWithNumber ? (name + "=" + options).str() : options.str();
}

LogicalResult checkRowWidth(Location loc, StringRef name, int64_t value) {
  constexpr int64_t widest = 4096;
  if (value >= 1 && value <= widest)
    return success();
  return emitError(loc) << "the option '" << name << "' is " << value << ", not from 1 to "
                        << widest;
}

static LogicalResult layOutFunction(FunctionOpInterface function, StringRef pass, int64_t lanes,
                                    function_ref<Plan(const ChannelGraph &)> planner) {
  if (failed(importLayers(function)))
    return failure();
  Decisions decisions(function, pass);
  bool hasGroups = false;
  for (Block &block : function.getFunctionBody()) {
    ChannelGraph graph = ChannelGraph::build(block, ComputedWeights::Arrange);
    hasGroups |= llvm::any_of(graph.convs, std::mem_fn(&Conv::isGrouped));
    Plan plan = planner(graph);
    if (decisions) {
      explainGroups(plan, targetWithLanes(lanes), decisions);
      explainRunTimePadding(plan, decisions);
    }
    applyPlan(plan);
  }
  if (!hasGroups)
    decisions.missed(function.getLoc(), "the function's body has no grouped conv of static shape");
  return success();
}

LogicalResult layOutGroups(Operation *root, StringRef pass, int64_t lanes,
                           function_ref<Plan(const ChannelGraph &)> planner) {
  return forEachFunction(root, [&](FunctionOpInterface function) {
    return layOutFunction(function, pass, lanes, planner);
  });
}

} // namespace accel::layout
