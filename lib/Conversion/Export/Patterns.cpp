// Replaces `accel` ops with their lowerings.
#include "Lowerings.h"

#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace accel {

static bool isExported(Operation *op) {
  return isa_and_nonnull<AccelDialect>(op->getDialect()) && !isa<YieldOp>(op);
}

static bool isEmpty(Value value) { return typeOf(value).getNumElements() == 0; }

/// Arranged constants and weights are built where an `accel` op uses them. So a chain of
/// arrangements is evaluated once, and a conv sees its live cells in any order of rewrites.
static bool isBuiltByUsers(Value value) {
  return isConstant(value) || value.getDefiningOp<ArrangeWeightsOp>();
}

/// The constant that `value` is, if it is one. Reports missing data.
static FailureOr<DenseElementsAttr> contentsOf(Value value) {
  if (!isConstant(value))
    return DenseElementsAttr();
  FailureOr<ConstantData> data = evaluateConstant(value);
  return failed(data) ? FailureOr<DenseElementsAttr>() : toAttribute(*data);
}

/// Gives the new op behind `result` the attributes that others put on `source`.
static void inheritAttributes(Operation *source, Value result, ValueRange operands) {
  if (llvm::is_contained(operands, result))
    return;
  for (NamedAttribute attribute : source->getDiscardableAttrs())
    if (attribute.getName() != coreAttrName)
      result.getDefiningOp()->setDiscardableAttr(attribute.getName(), attribute.getValue());
}

namespace {
class ExportOp : public RewritePattern {
public:
  ExportOp(MLIRContext *context, ExportOptions options, ExportBuilderFactory factory)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, context), options(options),
        factory(factory) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    if (!isExported(op))
      return failure();
    if (llvm::any_of(op->getOperands(), isEmpty) || llvm::any_of(op->getResults(), isEmpty))
      return rewriter.notifyMatchFailure(op, "has a tensor without elements");
    std::unique_ptr<ExportBuilder> builder = factory(rewriter, op->getLoc());
    auto host = dyn_cast<HostOp>(op);
    if (!host && isBuiltByUsers(op->getResult(0)))
      return replaceForeignUses(op->getResult(0), *builder, rewriter);

    // Nothing is built before every constant is known to have its data.
    auto contents = llvm::map_to_vector(op->getOperands(), contentsOf);
    if (!llvm::all_of(contents, succeeded))
      return rewriter.notifyMatchFailure(op, "a constant has no data");
    SmallVector<Value> operands;
    for (auto [operand, values] : llvm::zip_equal(op->getOperands(), contents))
      operands.push_back(build(operand, *values, *builder));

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
  Value build(Value value, DenseElementsAttr contents, ExportBuilder &builder) const {
    if (contents)
      return builder.constant(contents);
    auto weights = value.getDefiningOp<ArrangeWeightsOp>();
    if (!weights)
      return value;
    return lowerOp(weights, build(weights.getTrained(), {}, builder), builder, options);
  }

  LogicalResult replaceForeignUses(Value value, ExportBuilder &builder,
                                   PatternRewriter &rewriter) const {
    if (llvm::all_of(value.getUsers(), isExported))
      return rewriter.notifyMatchFailure(value.getLoc(), "its users build it");
    FailureOr<DenseElementsAttr> contents = contentsOf(value);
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

void populateExportPatterns(RewritePatternSet &patterns, ExportOptions options,
                            ExportBuilderFactory factory) {
  patterns.add<ExportOp>(patterns.getContext(), options, factory);
  populatePartGroupsPatterns(patterns, options);
}

LogicalResult exportWith(func::FuncOp function, RewritePatternSet &&patterns) {
  // The driver erases the constants that it is given once they have no users.
  llvm::SetVector<Operation *> ops;
  function.walk([&](Operation *op) {
    if (!isExported(op))
      return;
    for (Value operand : op->getOperands())
      if (isConstant(operand))
        ops.insert(operand.getDefiningOp());
    ops.insert(op);
  });
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps).enableFolding(false);
  if (failed(applyOpPatternsGreedily(ops.getArrayRef(), std::move(patterns), config)))
    return function.emitError("the export did not settle");
  WalkResult walk = function.walk([](Operation *op) -> WalkResult {
    if (isExported(op))
      return emitError(op->getLoc()) << "cannot export " << op->getName();
    return WalkResult::advance();
  });
  return failure(walk.wasInterrupted());
}

} // namespace accel
