// The passes that wrap one function each.
#include "accel/Compiler/Passes.h"

#include "Steps.h"
#include "accel/Conversion/Expand.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Dialect/AccelISA/FieldAttributes.h"
#include "accel/Host/Outline.h"
#include "accel/Reader/ModelReader.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_DESCRIBELAYERS
#define GEN_PASS_DEF_EXPAND
#define GEN_PASS_DEF_FUSE
#define GEN_PASS_DEF_LEGALIZE
#define GEN_PASS_DEF_OUTLINEHOST
#define GEN_PASS_DEF_PARTITIONPASS
#define GEN_PASS_DEF_PREPAREMODEL
#define GEN_PASS_DEF_SETTARGET
#include "accel/Compiler/Passes.h.inc"

FailureOr<PartitionOptions> parsePartitionOptions(NameOption mode, NameOption objective,
                                                  NameOption aggregation, NameOption switchAt,
                                                  Location loc) {
  PartitionOptions options = {.switchAt = switchAt};
  auto parse = [&]<typename Enum>(NameOption option, Enum &value) {
    std::optional<Enum> parsed = parseEnum<Enum>(option.getValue());
    if (!parsed)
      emitError(loc) << "'" << option.getValue() << "' is no " << option.ArgStr << ": use "
                     << option.HelpStr;
    value = parsed.value_or(value);
    return parsed.has_value();
  };
  if (!parse(mode, options.mode) || !parse(objective, options.objective) ||
      !parse(aggregation, options.aggregation))
    return failure();
  if (!options.switchAt.empty() && options.mode != PartitionMode::Switch)
    return emitError(loc, "a layer to switch at needs the partition mode 'switch'");
  return options;
}

namespace {

struct PrepareModelPass : impl::PrepareModelBase<PrepareModelPass> {
  using Base::Base;
  void getDependentDialects(DialectRegistry &registry) const override {
    registerModelDialects(registry);
  }
  void runOnOperation() override {
    ReadOptions options = {entry,
                           batch == 0 ? std::nullopt : std::optional(batch.getValue()),
                           {inputShapes.begin(), inputShapes.end()}};
    if (failed(prepareModel(getOperation(), options)))
      signalPassFailure();
  }
};

struct SetTargetPass : impl::SetTargetBase<SetTargetPass> {
  using Base::Base;
  void runOnOperation() override {
    FailureOr<Target> machine = targetOf(getOperation(), target);
    if (failed(machine))
      return signalPassFailure();
    getOperation()->setAttr(targetAttrName,
                            StringAttr::get(&getContext(), printTargetBriefly(*machine)));
  }
};

struct OutlineHostPass : impl::OutlineHostBase<OutlineHostPass> {
  using Base::Base;
  void runOnOperation() override {
    if (failed(outlineHostSegments(getOperation(), noHost)))
      signalPassFailure();
  }
};

struct LegalizePass : impl::LegalizeBase<LegalizePass> {
  void runOnOperation() override {
    if (!getOperation().isExternal() && failed(legalizeForMachine(getOperation())))
      signalPassFailure();
  }
};

struct DescribeLayersPass : impl::DescribeLayersBase<DescribeLayersPass> {
  void runOnOperation() override {
    Builder builder(&getContext());
    FailureOr<Target> target = targetOf(getOperation());
    if (failed(target) || failed(verifyPrepared(getOperation())))
      return signalPassFailure();
    getOperation()->setAttr(sourceLayersAttrName,
                            isa_ops::toAttribute(builder, describeLayers(getOperation(), *target)));
  }
};

struct ExpandPass : impl::ExpandBase<ExpandPass> {
  void runOnOperation() override {
    FailureOr<Target> target = targetOf(getOperation());
    if (failed(target))
      return signalPassFailure();
    dissolveLayers(getOperation());
    for (Block &block : getOperation().getBody())
      expandForMachine(block, target->lanes);
    // The machine now has weights that the host had, and more concats.
    if (!getOperation().isExternal() && failed(legalizeForMachine(getOperation())))
      signalPassFailure();
  }
};

struct FusePass : impl::FuseBase<FusePass> {
  void runOnOperation() override { llvm::for_each(getOperation().getBody(), formLayers); }
};

struct PartitionPass : impl::PartitionPassBase<PartitionPass> {
  using Base::Base;
  void runOnOperation() override {
    func::FuncOp function = getOperation();
    FailureOr<Target> machine = targetOf(function, target, "ref16x4");
    FailureOr<PartitionOptions> options =
        parsePartitionOptions(mode, objective, aggregation, switchAt, function.getLoc());
    if (failed(machine) || failed(options))
      return signalPassFailure();
    if (!function.getBody().hasOneBlock() || isPartitioned(function)) {
      if (!function.isExternal())
        emitRemark(function.getLoc(),
                   "left as it is: only a single block that names no cores is split");
      return;
    }
    bool hasLayers = !function.getOps<LayerOp>().empty();
    if (!hasLayers && failed(importFunction(function)))
      return signalPassFailure();
    formLayers(function.front());
    auto plans = planPartitions(function, *machine, TargetCostModel(*machine), {{*options}});
    if (failed(plans))
      return signalPassFailure();
    applyPartition(function, *machine, plans->front());
    if (!hasLayers)
      dissolveLayers(function);
  }
};

} // namespace
} // namespace accel
