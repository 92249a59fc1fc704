#include "accel/Conversion/Expand.h"

#include "Steps.h"

using namespace mlir;

namespace accel {

void expansion::replaceWith(Operation *op, function_ref<Value(ImportBuilder &)> build) {
  IRRewriter rewriter(op->getContext());
  Operation *before = op->getPrevNode();
  ImportBuilder builder(rewriter, op);
  Value result = build(builder);
  for (Operation *made = op->getPrevNode(); made != before; made = made->getPrevNode())
    if (!isConstant(made->getResult(0)))
      inheritPlace(op, made);
  rewriter.replaceOp(op, result);
}

void expandForMachine(Block &body, int64_t lanes) {
  IRRewriter rewriter(body.getParentOp()->getContext());
  for (Operation &op : llvm::make_early_inc_range(body))
    if (isNormalization(&op))
      expandNormalization(rewriter, &op);
  expansion::expandReductions(body);
  // The other steps would work across the cores of a function that is placed by hand.
  if (llvm::any_of(body, [](Operation &op) { return namedCoreOf(&op).has_value(); }))
    return;
  eraseUnusedOps(body);
  expansion::tabulate(body);
  expansion::expandLaneMoves(body, lanes);
  eraseUnusedOps(body);
  expansion::straightenPixels(body);
  eraseUnusedOps(body);
}

} // namespace accel
