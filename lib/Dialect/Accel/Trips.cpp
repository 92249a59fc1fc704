#include "accel/Dialect/Accel/Trips.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel {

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

std::optional<int64_t> countTrips(Operation *op, int64_t most) {
  if (auto counted = dyn_cast<scf::ForOp>(op)) {
    std::optional<APInt> count = counted.getStaticTripCount();
    return count && count->ule(most) ? std::optional<int64_t>(count->getZExtValue()) : std::nullopt;
  }
  auto loop = dyn_cast<tosa::WhileOp>(op);
  if (!loop)
    return std::nullopt;
  Counters counters = llvm::map_to_vector(loop->getOperands(), constantCounter);
  for (int64_t trips = 0; trips <= most; ++trips) {
    std::optional<int64_t> goesOn = evaluateCounters(loop.getCondGraph().front(), counters).front();
    if (goesOn != 1)
      return goesOn ? std::optional(trips) : std::nullopt;
    counters = evaluateCounters(loop.getBodyGraph().front(), counters);
  }
  return std::nullopt;
}

} // namespace accel
