// Imports linalg ops without a reduction, by running their bodies on whole tensors.
#include "Loops.h"
#include "Patterns.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;

namespace accel::linalg_import {
namespace {

class Body {
public:
  explicit Body(linalg::LinalgOp op) : op(op), known(op) {}

  /// Whether the body does nothing but give its results.
  bool hasNoEffects();
  /// Finds the steps that lead to a result of the body.
  LogicalResult planResult(Value scalar);
  Value build(ImportBuilder &builder, Value scalar);

private:
  LogicalResult plan(Value scalar);
  LogicalResult adopt(Value scalar, std::optional<Step> step);
  std::optional<Step> matchConstant(Value scalar);
  std::optional<Step> matchAccess(Value scalar);
  std::optional<Step> match(Value scalar);

  linalg::LinalgOp op;
  KnownValues known;
  DenseMap<Value, Step> steps;
  DenseMap<Value, Value> tensors;
};

} // namespace

bool Body::hasNoEffects() {
  return llvm::all_of(*op.getBlock(), [&](Operation &inner) {
    auto check = dyn_cast<cf::AssertOp>(inner);
    return check ? known.getUniform(check.getArg()) == 1.0 : isMemoryEffectFree(&inner);
  });
}

static bool fitsLane(Type element) { return isImportable(RankedTensorType::get({}, element)); }

std::optional<Step> Body::matchConstant(Value scalar) {
  const Grid *grid = known.lookup(scalar);
  if (!grid || !elementTypeOf(grid->type) || !grid->fitsDoubles())
    return std::nullopt;
  return Step{{},
              [grid](ImportBuilder &builder, ValueRange) { return materialize(builder, *grid); }};
}

/// An access is a gather along each axis and a transpose, if no loop drives two axes and no axis
/// follows two loops. A tensor that the body defines ends with it.
std::optional<Step> Body::matchAccess(Value scalar) {
  std::optional<Access> access = known.accessOf(scalar);
  if (!access || !isImportable(access->tensor.getType()) ||
      access->tensor.getParentRegion() != op->getParentRegion())
    return std::nullopt;
  Loops loops;
  for (const Grid &index : access->indices) {
    const int64_t *size = llvm::find(index.shape, std::ssize(index.cells));
    int64_t loop = index.isUniform() ? noLoop : size - index.shape.begin();
    if (loop != noLoop && (size == index.shape.end() || llvm::is_contained(loops, loop)))
      return std::nullopt;
    loops.push_back(loop);
  }
  return Step{
      {}, [access = *access, loops, count = op.getNumLoops()](ImportBuilder &builder, ValueRange) {
        Value tensor = access.tensor;
        for (auto [axis, index] : llvm::enumerate(access.indices))
          if (!llvm::equal(index.cells, llvm::seq(shapeOf(tensor)[axis])))
            tensor = builder.gather(tensor, axis, llvm::to_vector_of<int32_t>(index.cells));
        return Operand{tensor, loops}.arrange(builder, eachLoop(count));
      }};
}

std::optional<Step> Body::match(Value scalar) {
  if (!fitsLane(scalar.getType()))
    return std::nullopt;
  if (std::optional<Step> step = matchConstant(scalar))
    return step;
  if (std::optional<Step> step = matchAccess(scalar))
    return step;
  if (std::optional<Step> step = matchFixedPoint(scalar, known))
    return step;
  Operation *source = scalar.getDefiningOp();
  return source ? matchScalarOp(source, known) : std::nullopt;
}

LogicalResult Body::adopt(Value scalar, std::optional<Step> step) {
  if (!step || llvm::any_of(step->operands, [&](Value operand) { return failed(plan(operand)); }))
    return failure();
  steps[scalar] = std::move(*step);
  return success();
}

LogicalResult Body::plan(Value scalar) {
  return steps.contains(scalar) ? success() : adopt(scalar, match(scalar));
}

LogicalResult Body::planResult(Value scalar) {
  // A mere rearrangement of a constant is not evaluated, so that weights are not copied. A constant
  // result may be of a type that the machine lacks: indices for a later gather.
  return success(succeeded(adopt(scalar, matchAccess(scalar))) ||
                 succeeded(adopt(scalar, matchConstant(scalar))) || succeeded(plan(scalar)) ||
                 succeeded(adopt(scalar, matchTable(op, scalar))));
}

Value Body::build(ImportBuilder &builder, Value scalar) {
  if (Value tensor = tensors.lookup(scalar))
    return tensor;
  const Step &step = steps.at(scalar);
  SmallVector<Value> operands;
  for (Value operand : step.operands)
    operands.push_back(build(builder, operand));
  return tensors[scalar] = step.build(builder, operands);
}

/// `tensor`, which has an axis for each loop, in the shape of `result`.
static Value fill(ImportBuilder &builder, const Operand &result, Value tensor, Ints sizes) {
  return result.restore(builder, builder.tile(tensor, sizes), eachLoop(sizes.size()));
}

LogicalResult importElementwise(linalg::LinalgOp op, PatternRewriter &rewriter) {
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  SmallVector<Operand> results;
  for (OpOperand &init : op.getDpsInitsMutable()) {
    std::optional<Operand> result = Operand::of(op, &init);
    if (!result || typeOf(init.get()).getNumElements() != llvm::product_of(sizes))
      return rewriter.notifyMatchFailure(op, "does not write each element once");
    results.push_back(*result);
  }
  Body body(op);
  ValueRange yielded = op.getBlock()->getTerminator()->getOperands();
  if (!body.hasNoEffects() ||
      llvm::any_of(yielded, [&](Value scalar) { return failed(body.planResult(scalar)); }))
    return rewriter.notifyMatchFailure(op, "the machine cannot run its body");
  ImportBuilder builder(rewriter, op);
  SmallVector<Value> values;
  for (auto [result, scalar] : llvm::zip_equal(results, yielded))
    values.push_back(fill(builder, result, body.build(builder, scalar), sizes));
  if (values.size() == 1)
    return builder.replace(values.front());
  rewriter.replaceOp(op, values);
  return success();
}

} // namespace accel::linalg_import
