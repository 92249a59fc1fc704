// Drives import and simplification, and tidies up after them.
#include "Simplify.h"

#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Fusion.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace accel {

/// The driver's own folding is off, because it would also change other dialects' ops.
template <typename Op>
static LogicalResult applyFolder(Op op, PatternRewriter &rewriter) {
  SmallVector<OpFoldResult, 1> folded;
  if (failed(op->fold(folded)))
    return rewriter.notifyMatchFailure(op, "does not fold");
  if (folded.empty())
    rewriter.modifyOpInPlace(op, [] {});
  else
    rewriter.replaceOp(op, cast<Value>(folded.front()));
  return success();
}

static LogicalResult shareRelayout(RelayoutOp op, PatternRewriter &rewriter) {
  if (!isConstant(op.getInput()))
    for (Operation *user : op.getInput().getUsers()) {
      auto other = dyn_cast<RelayoutOp>(user);
      if (other && other != op && other.getType() == op.getType() &&
          other.getOrder() == op.getOrder() && other->getBlock() == op->getBlock() &&
          other->isBeforeInBlock(op)) {
        rewriter.replaceOp(op, other);
        return success();
      }
    }
  return rewriter.notifyMatchFailure(op, "no earlier op does the same");
}

static void populateFolderPatterns(RewritePatternSet &patterns) {
  patterns.add(applyFolder<RelayoutOp>)
      .add(applyFolder<ChannelMapOp>)
      .add(applyFolder<CyclicShuffleOp>)
      .add(applyFolder<PixelMapOp>)
      .add(applyFolder<ClampOp>)
      .add(shareRelayout);
}

namespace {
/// Gives `accel` ops an `arith.constant` for another dialect's constant. Other users keep theirs.
struct UseArithConstant : OpTraitRewritePattern<OpTrait::ConstantLike> {
  using OpTraitRewritePattern::OpTraitRewritePattern;

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    auto isOurs = [](OpOperand &use) { return isAccel(use.getOwner()); };
    ElementsAttr attr;
    if (isa<arith::ConstantOp>(op) || llvm::none_of(op->getUses(), isOurs) ||
        !matchPattern(op, m_Constant(&attr)) || attr.getType() != op->getResult(0).getType() ||
        !arith::ConstantOp::isBuildableWith(attr, attr.getType()) ||
        attr.getElementType().isUnsignedInteger())
      return rewriter.notifyMatchFailure(op, "is no foreign, signless constant of an accel op");
    auto constant = arith::ConstantOp::create(rewriter, op->getLoc(), attr);
    constant->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    rewriter.replaceUsesWithIf(op->getResult(0), constant, isOurs);
    if (op->use_empty())
      rewriter.eraseOp(op);
    return success();
  }
};

struct ReplacementCounter : RewriterBase::Listener {
  using Listener::notifyOperationReplaced;
  void notifyOperationReplaced(Operation *, ValueRange) override { ++count; }
  int64_t count = 0;
};
} // namespace

static int64_t countSlices(const ChannelMap &map) {
  return map.getShuffleGroups() ? 1 : std::ssize(map.getRuns());
}

/// Maps of features become one only if that takes no more slices, so that an export gives a concat
/// of a concat, or a slice of a shuffle, back as it was.
static LogicalResult composeIfNoWorse(ChannelMapOp op, PatternRewriter &rewriter) {
  ChannelMap map = *channelMapOf(op);
  if (!isConstant(op) &&
      countSlices(composeMaps(op.getInputs(), map, llvm::IsaPred<ChannelMapOp>).map) >
          countSlices(map))
    return rewriter.notifyMatchFailure(op, "would take more slices");
  return ChannelMapOp::canonicalize(op, rewriter);
}

static void populateCleanupPatterns(RewritePatternSet &patterns) {
  patterns.add(composeIfNoWorse).add<UseArithConstant>(patterns.getContext());
}

/// A later stage would take apart what an earlier one looks for: the `+ 3` of a hard-sigmoid would
/// become a bias, and a group's slice would merge with the shuffle ahead of it.
using Populate = void (*)(RewritePatternSet &);
static constexpr std::array<std::array<Populate, 3>, 3> stages = {{
    {populateActivationPatterns, populateNormalizationPatterns, populateWindowPatterns},
    {populateGroupPatterns, populateAffinePatterns},
    {populateCleanupPatterns, populateWindowPatterns},
}};

/// To all ops, or else to those of `only` and to new ones.
static LogicalResult applyInOrder(FunctionOpInterface function, RewritePatternSet &&patterns,
                                  RewriterBase::Listener *listener = nullptr,
                                  std::optional<ArrayRef<Operation *>> only = std::nullopt) {
  GreedyRewriteConfig config;
  config.setUseTopDownTraversal()
      .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled)
      .enableFolding(false)
      .enableConstantCSE(false)
      .setListener(listener);
  if (only)
    config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
  // Given a list, the driver starts at its end.
  if (failed(only ? applyOpPatternsGreedily(llvm::to_vector(llvm::reverse(*only)),
                                            std::move(patterns), config)
                  : applyPatternsGreedily(function, std::move(patterns), config)))
    return function.emitError("the import of this function did not converge");
  return success();
}

LogicalResult simplifyFunction(FunctionOpInterface function) {
  dissolveLayers(function);
  for (Block &block : function.getFunctionBody())
    adoptUsersLayouts(block);
  for (const auto &stage : stages) {
    RewritePatternSet patterns(function.getContext());
    populateFolderPatterns(patterns);
    for (Populate populate : stage)
      if (populate)
        populate(patterns);
    if (failed(applyInOrder(function, std::move(patterns))))
      return failure();
  }
  return success();
}

LogicalResult importWith(FunctionOpInterface function, RewritePatternSet &&patterns,
                         std::optional<ArrayRef<Operation *>> only) {
  ReplacementCounter imported;
  if (failed(applyInOrder(function, std::move(patterns), &imported, only)))
    return failure();
  return imported.count > 0 ? simplifyFunction(function) : success();
}

} // namespace accel
