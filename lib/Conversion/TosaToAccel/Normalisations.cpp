// Softmax and layer norm, which exporters write as many ops that must be treated as one.
#include "Patterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace accel {

using Ops = llvm::SmallSetVector<Operation *, 16>;

/// LiteRT's integer softmax, the longest, has about 40 ops.
static constexpr size_t mostSoftmaxOps = 128;

static bool maySitInSoftmax(Operation *op) {
  return op &&
         (op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() ||
          isa<tosa::MulOp, tosa::NegateOp, tosa::TableOp, tosa::RescaleOp, tosa::ReduceSumOp>(op));
}

/// A `tosa.reduce_max` that leads to `op`. Ops are imported in order, so one that is still there
/// stays on the host.
static tosa::ReduceMaxOp findMaximum(Operation *op) {
  Ops seen;
  seen.insert(op);
  for (size_t next = 0; next < std::min(seen.size(), mostSoftmaxOps); ++next)
    for (Value operand : seen[next]->getOperands()) {
      if (auto maximum = operand.getDefiningOp<tosa::ReduceMaxOp>())
        return maximum;
      if (maySitInSoftmax(operand.getDefiningOp()))
        seen.insert(operand.getDefiningOp());
    }
  return nullptr;
}

/// The ops that depend on the maximum, and on nothing else but its input and constants.
static Ops findDependants(tosa::ReduceMaxOp maximum) {
  Ops inside;
  inside.insert(maximum);
  auto isKnown = [&](Value value) {
    return value == maximum.getInput() || inside.contains(value.getDefiningOp()) ||
           isConstant(value);
  };
  for (size_t next = 0; next < std::min(inside.size(), mostSoftmaxOps); ++next)
    for (Operation *user : inside[next]->getUsers())
      if (maySitInSoftmax(user) && llvm::all_of(user->getOperands(), isKnown))
        inside.insert(user);
  return inside;
}

/// Whether `op` widens the input of an integer softmax over the last axis. The host then takes the
/// narrow values, in whatever layout they have.
static bool startsSoftmax(Operation *op) {
  auto takesMaximum = [&](Operation *user) {
    auto maximum = dyn_cast<tosa::ReduceMaxOp>(user);
    return maximum && maximum.getAxis() + 1 == shapeOf(op->getResult(0)).size();
  };
  return isa<tosa::RescaleOp>(op) && op->getResult(0).hasNUses(2) &&
         llvm::any_of(op->getUsers(), takesMaximum) &&
         llvm::any_of(op->getUsers(), llvm::IsaPred<tosa::SubOp>);
}

bool isInHostSoftmax(Operation *op) {
  if (startsSoftmax(op))
    return true;
  tosa::ReduceMaxOp maximum = maySitInSoftmax(op) ? findMaximum(op) : nullptr;
  if (!maximum)
    return false;
  // It ends with the last op that spreads a reduced value over the axis again, and its rescale.
  Ops inside = findDependants(maximum), needed;
  auto isReduced = [&](Value value) {
    return inside.contains(value.getDefiningOp()) &&
           succeeded(verifyCompatibleShape(value.getType(), maximum.getType()));
  };
  for (Operation *step : llvm::reverse(inside))
    if (llvm::any_of(step->getOperands(), isReduced) ||
        llvm::any_of(step->getUsers(), [&](Operation *user) { return needed.contains(user); }))
      needed.insert(step);
  return needed.contains(op) || (isa<tosa::RescaleOp>(op) && inside.contains(op));
}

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
