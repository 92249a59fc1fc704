// Sends each linalg op, and each `arith` or `math` op on tensors, to the family that imports it.
#include "Patterns.h"

#include "accel/Conversion/Import.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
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

static LogicalResult importLinalgOp(linalg::LinalgOp op, PatternRewriter &rewriter) {
  if (op.getNumReductionLoops() == 0)
    return importElementwise(op, rewriter);
  if (!isMemoryEffectFree(op))
    return rewriter.notifyMatchFailure(op, "its body has effects");
  return success(succeeded(importContraction(op, rewriter)) ||
                 succeeded(importReduction(op, rewriter)));
}

/// The generic that does what an `arith` or `math` op on tensors does.
static linalg::GenericOp generalize(OpBuilder &builder, Operation *op, Value init) {
  int64_t rank = typeOf(init).getRank();
  AffineMap identity = builder.getMultiDimIdentityMap(rank);
  SmallVector<AffineMap> maps;
  for (Type type : op->getOperandTypes())
    maps.push_back(isa<TensorType>(type) ? identity : identity.getSubMap({}));
  maps.push_back(identity);
  return linalg::GenericOp::create(
      builder, op->getLoc(), init.getType(), op->getOperands(), init, maps,
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &inside, Location loc, ValueRange scalars) {
        Operation *scalar = inside.clone(*op);
        scalar->setOperands(scalars.drop_back());
        scalar->getResult(0).setType(scalars.back().getType());
        linalg::YieldOp::create(inside, loc, scalar->getResults());
      },
      llvm::to_vector(op->getDiscardableAttrs()));
}

/// The driver learns of the generic only if that imports.
static LogicalResult importMappable(Operation *op, PatternRewriter &rewriter) {
  OpBuilder builder(op);
  Value result = op->getResult(0);
  auto init = tensor::EmptyOp::create(builder, op->getLoc(), result.getType(), ValueRange());
  linalg::GenericOp generic = generalize(builder, op, init);
  result.replaceAllUsesWith(generic.getResult(0));
  if (succeeded(importElementwise(generic, rewriter))) {
    rewriter.eraseOp(op);
    return success();
  }
  generic.getResult(0).replaceAllUsesWith(result);
  generic.erase();
  init.erase();
  return failure();
}

namespace {
struct ImportArithmetic : RewritePattern {
  explicit ImportArithmetic(FunctionOpInterface function)
      : RewritePattern(MatchAnyOpTypeTag(), /*benefit=*/1, function.getContext()),
        function(function) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    bool isMappable = OpTrait::hasElementwiseMappableTraits(op) && op->getNumResults() == 1 &&
                      isa<TensorType>(op->getResult(0).getType());
    if (!structured && !isMappable)
      return failure();
    if (op->getParentOp() != function || op->getNumResults() == 0 ||
        !llvm::all_of(op->getOperandTypes(), isScalarOrStatic) ||
        !llvm::all_of(op->getResultTypes(), isScalarOrStatic))
      return rewriter.notifyMatchFailure(op, "is the host's, or not on static tensors");
    return structured ? importLinalgOp(structured, rewriter) : importMappable(op, rewriter);
  }

  Operation *function;
};
} // namespace

} // namespace accel::linalg_import

void accel::populateLinalgToAccelPatterns(RewritePatternSet &patterns,
                                          FunctionOpInterface function) {
  patterns.add<linalg_import::ImportArithmetic>(function).add(linalg_import::importSoftmax);
  linalg_import::populateTensorPatterns(patterns);
}
