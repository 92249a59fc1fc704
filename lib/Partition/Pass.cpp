#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Partition/Partition.h"

using namespace mlir;

namespace accel {
#define GEN_PASS_DEF_PARTITIONPASS
#include "accel/Partition/Passes.h.inc"

bool isPartitioned(func::FuncOp function) {
  return llvm::any_of(function.getOps(), [](Operation &op) {
    return op.hasAttr(coreAttrName) || llvm::isa<TransferOp>(op);
  });
}

namespace {

struct PartitionPass : impl::PartitionPassBase<PartitionPass> {
  using Base::Base;

  void getDependentDialects(DialectRegistry &registry) const override {
    registerImportDependencies(registry);
  }

  template <typename Enum>
  static LogicalResult parse(const Option<std::string> &option, Enum &value, Location loc) {
    std::optional<Enum> parsed = parseEnum<Enum>(option.getValue());
    if (!parsed)
      return emitError(loc) << "'" << option.getValue() << "' is no " << option.ArgStr << ": use "
                            << option.HelpStr;
    value = *parsed;
    return success();
  }

  LogicalResult initialize(MLIRContext *context) override {
    Location loc = UnknownLoc::get(context);
    llvm::Expected<Target> loaded = loadTarget(target);
    if (!loaded)
      return emitError(loc, toString(loaded.takeError()));
    machine = std::move(*loaded);
    options.switchAt = switchAt;
    return success(succeeded(parse(mode, options.mode, loc)) &&
                   succeeded(parse(objective, options.objective, loc)) &&
                   succeeded(parse(aggregation, options.aggregation, loc)));
  }

  void runOnOperation() override {
    func::FuncOp function = getOperation();
    if (!function.getBody().hasOneBlock() || isPartitioned(function)) {
      if (!function.isExternal())
        emitRemark(function.getLoc(),
                   "left as it is: only a single block that names no cores is split");
      return;
    }
    if (failed(importFunction(function)))
      return signalPassFailure();
    FailureOr<std::vector<PartitionPlan>> plans = planPartitions(function, machine, {{options}});
    if (failed(plans))
      return signalPassFailure();
    applyPartition(function, machine, plans->front());
  }

  Target machine;
  PartitionOptions options;
};

} // namespace

void registerPartitionPasses() {
  registerPass([] { return createPartitionPass(); });
}

} // namespace accel
