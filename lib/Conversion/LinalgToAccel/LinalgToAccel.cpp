// Sends each linalg op to the family that imports it.
#include "Patterns.h"

#include "accel/Conversion/Import.h"
#include "accel/Conversion/ImportBuilder.h"
#include "accel/Host/Normalizations.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace accel::linalg_import {

Narrow beforeWidening(Value scalar) {
  auto widens = [&]<typename... Ops>() {
    Operation *op = scalar.getDefiningOp();
    return isa_and_present<Ops...>(op) && !op->getOperand(0).getType().isInteger(1);
  };
  while (widens.operator()<arith::ExtSIOp, arith::ExtFOp>())
    scalar = scalar.getDefiningOp()->getOperand(0);
  if (widens.operator()<arith::ExtUIOp>())
    return {scalar.getDefiningOp()->getOperand(0), /*isUnsigned=*/true};
  return {scalar};
}

Value otherOperand(Operation *op, Value operand) {
  if (op->getOperand(0) == operand)
    return op->getOperand(1);
  return op->getOperand(1) == operand ? op->getOperand(0) : nullptr;
}

static bool isScalarOrStatic(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return type.isIntOrIndexOrFloat();
  return tensor.hasStaticShape() && tensor.getNumElements() > 0 &&
         tensor.getElementType().isIntOrIndexOrFloat();
}

namespace {
struct ImportLinalgOp : OpInterfaceRewritePattern<linalg::LinalgOp> {
  explicit ImportLinalgOp(func::FuncOp function)
      : OpInterfaceRewritePattern(function.getContext()), function(function) {
    for (Block &block : function.getBody())
      normalizations.insert_range(findNormalizations(block));
  }

  LogicalResult matchAndRewrite(linalg::LinalgOp op, PatternRewriter &rewriter) const override {
    if (normalizations.contains(op))
      return rewriter.notifyMatchFailure(op, "a softmax or normalisation goes to the host whole");
    if (op->getParentOp() != function || op->getNumResults() == 0 ||
        !llvm::all_of(op->getOperandTypes(), isScalarOrStatic))
      return rewriter.notifyMatchFailure(op, "is the host's, or not on static tensors");
    if (op.getNumReductionLoops() == 0)
      return importElementwise(op, rewriter);
    if (!isMemoryEffectFree(op))
      return rewriter.notifyMatchFailure(op, "its body has effects");
    return success(succeeded(importContraction(op, rewriter)) ||
                   succeeded(importReduction(op, rewriter)));
  }

  Operation *function;
  DenseSet<Operation *> normalizations;
};
} // namespace

} // namespace accel::linalg_import

void accel::populateLinalgToAccelPatterns(RewritePatternSet &patterns, func::FuncOp function) {
  patterns.add<linalg_import::ImportLinalgOp>(function);
  if (function.getContext()->getLoadedDialect<tensor::TensorDialect>())
    linalg_import::populateTensorPatterns(patterns);
}
