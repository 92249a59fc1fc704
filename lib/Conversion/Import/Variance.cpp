#include "accel/Conversion/ImportBuilder.h"
#include "accel/Conversion/ImportVariance.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace accel {

using Island = llvm::SmallSetVector<Operation *, 16>;

static bool isDouble(Value value) { return getElementTypeOrSelf(value).isF64(); }

/// `entry`, and the ops that its f64 values reach.
static Island findIsland(Operation *entry) {
  Island island;
  island.insert(entry);
  for (size_t next = 0; next < island.size(); ++next)
    for (Value result : llvm::make_filter_range(island[next]->getResults(), isDouble))
      island.insert_range(result.getUsers());
  return island;
}

/// The uses of f64 values from elsewhere, by the island's ops and in their bodies.
static SmallVector<OpOperand *> findForeignUses(const Island &island) {
  SmallVector<OpOperand *> uses;
  for (Operation *op : island)
    op->walk([&](Operation *user) {
      for (OpOperand &use : user->getOpOperands())
        if (isDouble(use.get()) && !island.contains(use.get().getDefiningOp()) &&
            !op->isAncestor(use.get().getParentRegion()->getParentOp()))
          uses.push_back(&use);
    });
  return uses;
}

static Type narrowed(Type type) {
  Type f32 = Float32Type::get(type.getContext());
  auto tensor = dyn_cast<ShapedType>(type);
  return tensor ? tensor.clone(f32) : f32;
}

static void narrowValues(ValueRange values) {
  for (Value value : llvm::make_filter_range(values, isDouble))
    value.setType(narrowed(value.getType()));
}

/// Turns the results of `op` and the scalars of its body to f32. `arith` has no cast to the same
/// type.
static void narrowOp(Operation *op, PatternRewriter &rewriter) {
  op->walk([&](Block *body) { narrowValues(body->getArguments()); });
  op->walk([&](Operation *inner) { narrowValues(inner->getResults()); });
  op->walk([&](Operation *inner) {
    if (isa<arith::ExtFOp, arith::TruncFOp>(inner) &&
        inner->getOperand(0).getType() == inner->getResult(0).getType())
      rewriter.replaceOp(inner, inner->getOperands());
  });
}

LogicalResult narrowVariance(Operation *entry, const VarianceSpelling &spelling,
                             PatternRewriter &rewriter) {
  if (entry->getNumResults() != 1 || !isDouble(entry->getResult(0)) ||
      entry->getNumOperands() == 0 || !isImportable(entry->getOperand(0).getType()) ||
      !elementOf(entry->getOperand(0)).isF32())
    return rewriter.notifyMatchFailure(entry, "does not widen f32 to f64");
  Island island = findIsland(entry);
  auto isStep = [&](Operation *op) {
    return spelling.isStep(op) && llvm::all_of(op->getResults(), [](Value result) {
             return isDouble(result) || getElementTypeOrSelf(result).isF32();
           });
  };
  if (!llvm::all_of(island, isStep) || llvm::none_of(island, spelling.squaresDifference))
    return rewriter.notifyMatchFailure(entry, "does not start a variance");

  SmallVector<std::pair<OpOperand *, TypedAttr>> constants;
  for (OpOperand *use : findForeignUses(island)) {
    std::optional<double> value = spelling.getUniform(use->get());
    auto tensor = dyn_cast<ShapedType>(narrowed(use->get().getType()));
    if (!value || (tensor && !isImportable(tensor)))
      return rewriter.notifyMatchFailure(entry, "other f64 values join the variance");
    TypedAttr scalar = rewriter.getF32FloatAttr(static_cast<float>(*value));
    constants.emplace_back(use, tensor ? DenseElementsAttr::get(tensor, scalar) : scalar);
  }
  for (auto [use, value] : constants) {
    Operation *user = use->getOwner();
    rewriter.setInsertionPoint(user);
    use->set(arith::ConstantOp::create(rewriter, user->getLoc(), value));
  }
  for (Operation *op : island)
    rewriter.modifyOpInPlace(op, [&] { narrowOp(op, rewriter); });
  return success();
}

} // namespace accel
