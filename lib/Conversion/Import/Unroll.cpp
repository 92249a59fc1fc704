#include "Unroll.h"

#include "accel/Dialect/Accel/Queries.h"
#include "accel/Dialect/Accel/Trips.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace accel {

static constexpr int64_t mostUnrolledOps = 200'000;

static bool multiplies(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return structured ? linalg::isaContractionOpInterface(structured) ||
                          linalg::isaConvolutionOpInterface(structured)
                    : isa<tosa::MatMulOp, tosa::Conv2DOp, tosa::DepthwiseConv2DOp>(op);
}

/// Appends the new ops to `copies`.
static void unroll(Operation *loop, SmallVectorImpl<Operation *> &copies) {
  auto counted = dyn_cast<scf::ForOp>(loop);
  Block &body = loop->getRegions().back().front();
  if (llvm::none_of(llvm::make_pointer_range(body), multiplies))
    return;
  int64_t most = mostUnrolledOps / std::ssize(body.getOperations());
  std::optional<int64_t> trips = countTrips(loop, most);
  if (!trips)
    return;
  IRRewriter rewriter(loop);
  SmallVector<Value> values = counted ? counted.getInitArgs() : loop->getOperands();
  for (Value index = counted ? counted.getLowerBound() : Value(); --*trips >= 0;) {
    IRMapping mapping;
    mapping.map(body.getArguments().take_back(values.size()), values);
    if (counted) {
      mapping.map(counted.getInductionVar(), index);
      index = rewriter.createOrFold<arith::AddIOp>(loop->getLoc(), index, counted.getStep());
    }
    for (Operation &op : body.without_terminator())
      copies.push_back(rewriter.clone(op, mapping));
    values = llvm::map_to_vector(body.back().getOperands(),
                                 [&](Value value) { return mapping.lookupOrDefault(value); });
  }
  rewriter.replaceOp(loop, values);
}

void unrollLoops(FunctionOpInterface function) {
  SmallVector<Operation *> copies;
  for (Operation &op : llvm::make_early_inc_range(function.getFunctionBody().getOps()))
    if (isa<scf::ForOp, tosa::WhileOp>(op))
      unroll(&op, copies);
  // The offsets of slices become static.
  llvm::erase_if(copies, [](Operation *op) {
    return !isa<tensor::TensorDialect>(op->getDialect()) &&
           llvm::any_of(op->getResultTypes(), llvm::IsaPred<ShapedType>);
  });
  if (copies.empty())
    return;
  RewritePatternSet patterns(function.getContext());
  tensor::ExtractSliceOp::getCanonicalizationPatterns(patterns, function.getContext());
  tensor::InsertSliceOp::getCanonicalizationPatterns(patterns, function.getContext());
  std::ignore = applyOpPatternsGreedily(
      copies, std::move(patterns),
      GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingAndNewOps));
}

} // namespace accel
