// How a layer norm's variance is written in TOSA.
#include "Patterns.h"

#include "accel/Conversion/ImportVariance.h"

using namespace mlir;

namespace accel {

static bool isVarianceStep(Operation *op) {
  return isa<tosa::CastOp, tosa::ReduceSumOp, tosa::SubOp, tosa::MulOp, tosa::ReshapeOp>(op);
}

static bool squaresDifference(Operation *op) {
  return isa<tosa::MulOp>(op) && op->getOperand(0) == op->getOperand(1) &&
         op->getOperand(0).getDefiningOp<tosa::SubOp>();
}

static LogicalResult narrowTosaVariance(tosa::CastOp entry, PatternRewriter &rewriter) {
  return narrowVariance(entry, {isVarianceStep, squaresDifference, getSplatValue}, rewriter);
}

void populateTosaVariancePatterns(RewritePatternSet &patterns) { patterns.add(narrowTosaVariance); }

} // namespace accel
