#include "Unroll.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace mlir;

namespace accel {

static constexpr int64_t mostUnrolledOps = 200'000;

using Counters = SmallVector<std::optional<int64_t>>;

static std::optional<int64_t> constantCounter(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type || !type.hasStaticShape() || type.getNumElements() != 1 ||
      !type.getElementType().isInteger())
    return std::nullopt;
  return getSplatValue(value);
}

/// Those results of a TOSA `block` that are single integers, as far as its known arguments give
/// them.
static Counters evaluateCounters(Block &block, const Counters &arguments) {
  DenseMap<Value, std::optional<int64_t>> known;
  for (auto [argument, value] : llvm::zip(block.getArguments(), arguments))
    known[argument] = value;
  auto lookUp = [&](Value value) {
    return known.contains(value) ? known[value] : constantCounter(value);
  };
  for (Operation &op : block.without_terminator()) {
    if (op.getNumOperands() == 0 || op.getNumResults() != 1 || !lookUp(op.getOperand(0)))
      continue;
    std::string_view name = op.getName().getStringRef();
    const auto *schema = llvm::find_if(elementwiseSchemas, [&](const ElementwiseSchema &own) {
      return own.arity == 2 && (own.tosa == name || own.tosaOnBooleans == name);
    });
    std::optional<int64_t> first = lookUp(op.getOperand(0)), last = lookUp(op.getOperands().back());
    if (isa<tosa::ReshapeOp, tosa::IdentityOp>(op)) {
      known[op.getResult(0)] = first;
    } else if (isa<tosa::LogicalNotOp>(op)) {
      known[op.getResult(0)] = *first == 0;
    } else if (schema != elementwiseSchemas.end() && last) {
      unsigned bits = elementOf(op.getOperand(0)).getIntOrFloatBitWidth();
      int64_t result = applyToIntegers(
          static_cast<ElementwiseKind>(schema - elementwiseSchemas.begin()), *first, *last, bits);
      known[op.getResult(0)] = bits == 1 ? result & 1 : llvm::SignExtend64(result, bits);
    }
  }
  return llvm::map_to_vector(block.back().getOperands(), lookUp);
}

static std::optional<int64_t> countTrips(tosa::WhileOp loop, int64_t most) {
  Counters counters = llvm::map_to_vector(loop->getOperands(), constantCounter);
  for (int64_t trips = 0; trips <= most; ++trips) {
    std::optional<int64_t> goesOn = evaluateCounters(loop.getCondGraph().front(), counters).front();
    if (goesOn != 1)
      return goesOn ? std::optional(trips) : std::nullopt;
    counters = evaluateCounters(loop.getBodyGraph().front(), counters);
  }
  return std::nullopt;
}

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
  std::optional<int64_t> trips;
  if (!counted)
    trips = countTrips(cast<tosa::WhileOp>(loop), most);
  else if (std::optional<APInt> count = counted.getStaticTripCount(); count && count->ule(most))
    trips = count->getZExtValue();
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
