// Replaces `accel` ops with their lowerings.
#include "Lowerings.h"
#include "accel/Dialect/Accel/ConvForms.h"
#include "accel/Dialect/Accel/Fusion.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace accel {

static bool isExported(Operation *op) { return isAccel(op) && !isa<YieldOp>(op); }

static bool isEmpty(Value value) { return typeOf(value).getNumElements() == 0; }

/// Arranged constants and weights are built where an `accel` op uses them. So a chain of
/// arrangements is evaluated once, and a conv sees its live cells in any order of rewrites. A
/// broadcast is not built at all for an element-wise op, nor a multiplier for a depthwise conv.
static bool isBuiltByUsers(Value value) {
  return isConstant(value) || value.getDefiningOp<ArrangeWeightsOp>() || broadcastSourceOf(value) ||
         isChannelMultiplier(value.getDefiningOp());
}

/// What `op` takes in place of `operand`, if its standard form repeats the channels itself.
static Value repeatedSourceOf(Operation *op, Value operand) {
  if (isChannelMultiplier(operand.getDefiningOp()))
    return operand.getDefiningOp()->getOperand(0);
  return isa<ElementwiseOp>(op) ? broadcastSourceOf(operand) : Value();
}

using Contents = std::optional<ConstantData>;

/// The constant that `value` is, if it is one. Reports missing data.
static FailureOr<Contents> contentsOf(Value value) {
  if (!isConstant(value))
    return Contents();
  FailureOr<ConstantData> data = evaluateConstant(value);
  return failed(data) ? FailureOr<Contents>() : Contents(std::in_place, *data);
}

/// Likewise, but one factor or operand for all channels stays one, whatever filler has been added.
static FailureOr<Contents> contentsOfOperand(OpOperand &operand) {
  Value value = operand.get();
  Operation *op = operand.getOwner();
  bool takesOne = isa<ElementwiseOp, RescaleOp>(op) && isConstantWithData(value);
  std::optional<double> splat = takesOne ? getLiveSplatValue(value) : std::nullopt;
  if (!splat || (operand.getOperandNumber() == 0 && llvm::all_of(op->getOperands(), isConstant)))
    return contentsOf(value);
  return Contents(ConstantData::of(
      isa<RescaleOp>(op) ? typeOf(value) : typeOf(value).clone({1, 1, 1, 1}), *splat));
}

/// Gives the new op behind `result` the attributes that others put on `source`.
static void inheritAttributes(Operation *source, Value result, ValueRange operands) {
  if (llvm::is_contained(operands, result))
    return;
  for (NamedAttribute attribute : source->getDiscardableAttrs())
    if (!attribute.getName().strref().starts_with("accel."))
      result.getDefiningOp()->setDiscardableAttr(attribute.getName(), attribute.getValue());
}

namespace {
class ExportOp : public RewritePattern {
public:
  ExportOp(MLIRContext *context, ExportOptions options, ExportBuilderFactory factory)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context), options(options),
        factory(std::move(factory)) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    if (!isExported(op))
      return failure();
    if (llvm::any_of(op->getOperands(), isEmpty) || llvm::any_of(op->getResults(), isEmpty))
      return rewriter.notifyMatchFailure(op, "has a tensor without elements");
    if (auto layer = dyn_cast<LayerOp>(op)) {
      dissolveLayer(rewriter, layer);
      return success();
    }
    std::unique_ptr<ExportBuilder> builder = factory(rewriter, op->getLoc());
    auto host = dyn_cast<HostOp>(op);
    if (!host && isBuiltByUsers(op->getResult(0)))
      return replaceForeignUses(op->getResult(0), *builder, rewriter);

    // Nothing is built before every constant is known to have its data.
    auto contents = llvm::map_to_vector(op->getOpOperands(), contentsOfOperand);
    if (!llvm::all_of(contents, succeeded))
      return rewriter.notifyMatchFailure(op, "a constant has no data");
    SmallVector<Value> operands;
    for (auto [operand, values] : llvm::zip_equal(op->getOperands(), contents)) {
      Value source = repeatedSourceOf(op, operand);
      operands.push_back(source ? build(source, {}, *builder) : build(operand, *values, *builder));
    }

    if (host) {
      Operation *yield = host.getBody()->getTerminator();
      rewriter.inlineBlockBefore(host.getBody(), host, operands);
      rewriter.replaceOp(host, yield->getOperands());
      rewriter.eraseOp(yield);
      return success();
    }
    Value result = lowerOp(op, operands, *builder, options);
    inheritAttributes(op, result, operands);
    rewriter.replaceOp(op, result);
    return success();
  }

private:
  /// `value` in the standard dialect, if it is built by its users.
  Value build(Value value, const Contents &contents, ExportBuilder &builder) const {
    if (contents)
      return builder.portableConstant(*contents);
    if (isConstant(value) || !isBuiltByUsers(value))
      return value;
    Operation *op = value.getDefiningOp();
    return lowerOp(op, build(op->getOperand(0), {}, builder), builder, options);
  }

  LogicalResult replaceForeignUses(Value value, ExportBuilder &builder,
                                   PatternRewriter &rewriter) const {
    if (llvm::all_of(value.getUsers(), isExported))
      return rewriter.notifyMatchFailure(value.getLoc(), "its users build it");
    FailureOr<Contents> contents = contentsOf(value);
    if (failed(contents))
      return rewriter.notifyMatchFailure(value.getLoc(), "a constant has no data");
    Operation *op = value.getDefiningOp();
    rewriter.replaceUsesWithIf(value, build(value, *contents, builder),
                               [](OpOperand &use) { return !isExported(use.getOwner()); });
    if (op->use_empty())
      rewriter.eraseOp(op);
    return success();
  }

  ExportOptions options;
  ExportBuilderFactory factory;
};
} // namespace

void populateExportPatterns(RewritePatternSet &patterns, StandardDialect dialect,
                            ExportOptions options, ExportBuilderFactory factory) {
  patterns.add<ExportOp>(patterns.getContext(), options, std::move(factory));
  populatePartGroupsPatterns(patterns, options);
  populatePreparations(patterns, dialect);
}

/// The `accel` ops and their constants, which the driver erases once they have no users. It starts
/// at the end of this list, and so with the function's first op.
static SmallVector<Operation *> opsToExport(FunctionOpInterface function) {
  llvm::SetVector<Operation *> ops;
  function->walk([&](Operation *op) {
    if (!isExported(op))
      return;
    for (Value operand : op->getOperands())
      if (isConstant(operand))
        ops.insert(operand.getDefiningOp());
    ops.insert(op);
  });
  return llvm::to_vector(llvm::reverse(ops));
}

LogicalResult exportWith(FunctionOpInterface function, RewritePatternSet &&patterns) {
  dissolveLayers(function);
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps).enableFolding(false);
  FrozenRewritePatternSet frozen(std::move(patterns));
  for (bool changed = true; changed;)
    if (failed(applyOpPatternsGreedily(opsToExport(function), frozen, config, &changed)))
      return function.emitError("the export did not settle");
  WalkResult walk = function.walk([](Operation *op) -> WalkResult {
    if (isExported(op))
      return emitError(op->getLoc()) << "cannot export " << op->getName();
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

} // namespace accel
