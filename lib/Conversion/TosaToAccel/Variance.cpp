// Computes a layer norm's variance in f32, where an exporter has written it in f64.
#include "Patterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace accel {

using Ops = llvm::SmallSetVector<Operation *, 16>;

static bool isDouble(Value value) { return getElementTypeOrSelf(value).isF64(); }

/// The f64 ops between `entry` and casts back to f32, if they are those of a mean and a variance.
static std::optional<Ops> findVariance(tosa::CastOp entry) {
  Ops island;
  island.insert(entry);
  for (size_t next = 0; next < island.size(); ++next)
    for (Operation *user : island[next]->getUsers()) {
      if (isa<tosa::ReduceSumOp, tosa::SubOp, tosa::MulOp, tosa::ReshapeOp>(user))
        island.insert(user);
      else if (!isa<tosa::CastOp>(user) || !getElementTypeOrSelf(user->getResult(0)).isF32())
        return std::nullopt;
    }
  auto isInside = [&](Value operand) {
    return !isDouble(operand) || island.contains(operand.getDefiningOp()) || getSplatValue(operand);
  };
  auto squares = [](Operation *op) {
    return isa<tosa::MulOp>(op) && op->getOperand(0) == op->getOperand(1) &&
           op->getOperand(0).getDefiningOp<tosa::SubOp>();
  };
  if (llvm::none_of(island, squares) || !llvm::all_of(island, [&](Operation *op) {
        return llvm::all_of(op->getOperands(), isInside);
      }))
    return std::nullopt;
  return island;
}

/// torch-mlir writes the variance of f32 values in f64, which is neither in TOSA nor what PyTorch's
/// own layer norm does.
static LogicalResult narrowVariance(tosa::CastOp entry, PatternRewriter &rewriter) {
  if (!isImportable(entry.getInput().getType()) || !elementOf(entry.getInput()).isF32() ||
      !isDouble(entry))
    return rewriter.notifyMatchFailure(entry, "does not widen f32 to f64");
  std::optional<Ops> island = findVariance(entry);
  if (!island)
    return rewriter.notifyMatchFailure(entry, "does not start a variance");
  auto narrowed = [&](Value value) {
    return cast<ShapedType>(value.getType()).clone(rewriter.getF32Type());
  };
  for (Operation *op : *island) {
    ImportBuilder builder(rewriter, op);
    rewriter.modifyOpInPlace(op, [&] {
      for (OpOperand &operand : op->getOpOperands())
        if (isDouble(operand.get()))
          if (std::optional<double> value = getSplatValue(operand.get()))
            operand.set(builder.constant(shapeOf(operand.get()), rewriter.getF32Type(), *value));
      op->getResult(0).setType(narrowed(op->getResult(0)));
    });
  }
  rewriter.replaceOp(entry, entry.getInput());
  return success();
}

void populateTosaVariancePatterns(RewritePatternSet &patterns) { patterns.add(narrowVariance); }

} // namespace accel
