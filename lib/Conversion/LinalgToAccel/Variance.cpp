// How a layer norm's variance is written in linalg.
#include "KnownValues.h"
#include "Patterns.h"

#include "accel/Conversion/ImportVariance.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace accel::linalg_import {

static bool isVarianceStep(Operation *op) {
  auto generic = dyn_cast<linalg::GenericOp>(op);
  if (!generic)
    return isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp>(op);
  return llvm::all_of(generic.getBody()->without_terminator(), [](Operation &scalar) {
    return isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp, arith::ExtFOp,
               arith::TruncFOp>(scalar);
  });
}

/// Whether `op` is a generic whose first result is that of a scalar `Op`.
template <typename Op>
static bool yields(Operation *op) {
  auto generic = dyn_cast_or_null<linalg::GenericOp>(op);
  return generic && generic.getNumResults() > 0 &&
         generic.getBody()->getTerminator()->getOperand(0).getDefiningOp<Op>();
}

static bool squaresDifference(Operation *op) {
  if (!yields<arith::MulFOp>(op))
    return false;
  ValueRange inputs = cast<linalg::GenericOp>(op).getInputs();
  return !inputs.empty() && llvm::all_equal(inputs) &&
         yields<arith::SubFOp>(inputs.front().getDefiningOp());
}

static std::optional<double> getFillValue(Value value) {
  if (value.getDefiningOp<tensor::EmptyOp>())
    return 0;
  if (auto fill = value.getDefiningOp<linalg::FillOp>())
    value = fill.value();
  return isa<ShapedType>(value.getType()) ? getSplatValue(value) : KnownValues().getUniform(value);
}

static LogicalResult narrowLinalgVariance(linalg::GenericOp entry, PatternRewriter &rewriter) {
  return narrowVariance(entry, {isVarianceStep, squaresDifference, getFillValue}, rewriter);
}

void populateVariancePatterns(RewritePatternSet &patterns) { patterns.add(narrowLinalgVariance); }

} // namespace accel::linalg_import
