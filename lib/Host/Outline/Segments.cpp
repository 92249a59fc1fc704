#include "Segments.h"

#include "../Lowering/Lowering.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Host/Crossing.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace accel::host {

bool isLeftOver(Operation *op) {
  if (!op || isAccel(op) || op->hasTrait<OpTrait::IsTerminator>())
    return false;
  return !op->hasTrait<OpTrait::ConstantLike>() || !canCross(op->getResult(0).getType());
}

/// A relayout from one left-over op to another would split their segment, so it becomes TOSA.
static void takeBack(RelayoutOp op, Block &body) {
  auto isForHost = [&](OpOperand &use) {
    return isLeftOver(body.findAncestorOpInBlock(*use.getOwner()));
  };
  Value value = op.getInput();
  if (!isLeftOver(value.getDefiningOp()) || llvm::none_of(op->getUses(), isForHost) ||
      elementTypeOf(value) != elementTypeOf(op.getResult()))
    return;
  ImplicitLocOpBuilder builder(op.getLoc(), op);
  if (!op.getSplit().empty()) {
    auto shape =
        llvm::map_to_vector(op.getPermutation(), [&](int64_t i) { return op.getSplit()[i]; });
    value = tosa::TransposeOp::create(builder, typeOf(value).clone(shape),
                                      reshape(builder, value, op.getSplit()),
                                      llvm::to_vector_of<int32_t>(op.getPermutation()));
  }
  op.getResult().replaceUsesWithIf(reshape(builder, value, shapeOf(op)), isForHost);
}

static void eraseDeadOps(Block &body) {
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isOpTriviallyDead(&op))
      op.erase();
}

namespace {

/// Phase p is a host segment, and then the machine's ops that need no later one.
class Phases {
public:
  explicit Phases(Block &body);

  int64_t getCount() const { return count; }
  /// Fails on a constant without data.
  FailureOr<HostOp> outline(int64_t phase);

private:
  /// Whether the segment of `phase` computes `value` itself, rather than taking it as an operand.
  bool isInternal(Value value, int64_t phase) const;
  LogicalResult copyInto(HostOp segment, ArrayRef<Operation *> ops, IRMapping &mapping);

  Block &body;
  DenseMap<Operation *, int64_t> phases;
  /// The ops that depend on no input of the function.
  DenseSet<Operation *> constants;
  int64_t count = 0;
};

} // namespace

Phases::Phases(Block &body) : body(body) {
  for (Operation &op : body.without_terminator()) {
    int64_t phase = 0;
    bool isFixed = isLeftOver(&op) || (op.getNumResults() == 1 && isConstant(op.getResult(0)));
    for (Value input : inputsOf(&op)) {
      Operation *source = input.getDefiningOp();
      bool waits = isLeftOver(&op) && source && !isLeftOver(source) && !constants.contains(source);
      phase = std::max(phase, phases.lookup(source) + (waits ? 1 : 0));
      isFixed &= constants.contains(source);
    }
    phases[&op] = phase;
    count = std::max(count, phase + 1);
    if (isFixed)
      constants.insert(&op);
  }
  // Constants come first, and then each phase's host ops and its machine ops.
  SmallVector<SmallVector<Operation *>> runs(2 * count + 1);
  for (Operation &op : body.without_terminator())
    runs[constants.contains(&op) ? 0 : 2 * phases[&op] + (isLeftOver(&op) ? 1 : 2)].push_back(&op);
  for (ArrayRef<Operation *> run : runs)
    for (Operation *op : run)
      op->moveBefore(body.getTerminator());
}

bool Phases::isInternal(Value value, int64_t phase) const {
  // As text, a table of embeddings would take twice its size, and long to read.
  constexpr int64_t mostElementsInText = 1 << 16;
  if (SplatElementsAttr splat; canCross(value.getType()) && isConstant(value) &&
                               !matchPattern(value, m_Constant(&splat)) &&
                               typeOf(value).getNumElements() > mostElementsInText)
    return false;
  Operation *source = value.getDefiningOp();
  return constants.contains(source) ||
         (isLeftOver(source) && (phases.lookup(source) == phase || !canCross(value.getType())));
}

LogicalResult Phases::copyInto(HostOp segment, ArrayRef<Operation *> ops, IRMapping &mapping) {
  OpBuilder builder = OpBuilder::atBlockEnd(segment.getBody());
  for (Operation *op : ops) {
    if (!isa<AccelDialect>(op->getDialect())) {
      builder.clone(*op, mapping);
      continue;
    }
    FailureOr<ConstantData> data = evaluateConstant(op->getResult(0));
    if (failed(data))
      return failure();
    mapping.map(op->getResult(0),
                tosa::ConstOp::create(builder, op->getLoc(), data->type, toAttribute(*data)));
  }
  return success();
}

/// Later phases come first, so every use that is left of this phase's values is a real one.
FailureOr<HostOp> Phases::outline(int64_t phase) {
  auto isOutside = [&](OpOperand &use) {
    return !isLeftOver(body.findAncestorOpInBlock(*use.getOwner()));
  };
  llvm::SetVector<Operation *> ops;
  SmallVector<Value> results;
  for (Operation &op : body) {
    if (!isLeftOver(&op) || phases.lookup(&op) != phase)
      continue;
    if (op.getNumResults() == 0 || !isMemoryEffectFree(&op))
      ops.insert(&op);
    for (Value result : op.getResults())
      if (llvm::any_of(result.getUses(), isOutside)) {
        if (!canCross(result.getType()))
          return emitError(op.getLoc(), "a program cannot give a result of type ")
                 << result.getType();
        results.push_back(result);
        ops.insert(&op);
      }
  }
  if (ops.empty())
    return HostOp();
  llvm::SetVector<Value> operands;
  for (size_t next = 0; next < ops.size(); ++next)
    for (Value input : isLeftOver(ops[next]) ? inputsOf(ops[next]) : llvm::SetVector<Value>()) {
      if (isInternal(input, phase))
        ops.insert(input.getDefiningOp());
      else if (canCross(input.getType()))
        operands.insert(input);
      else
        return emitError(input.getLoc(), "a program cannot take an input of type ")
               << input.getType();
    }
  SmallVector<Operation *> sorted = ops.takeVector();
  llvm::sort(sorted, [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });

  OpBuilder builder(body.getParentOp());
  builder.setInsertionPointAfter(sorted.back());
  auto first = llvm::find_if(sorted, [&](Operation *op) { return !constants.contains(op); });
  Location loc = (first == sorted.end() ? sorted.back() : *first)->getLoc();
  auto segment =
      HostOp::create(builder, loc, ValueRange(results).getTypes(), operands.getArrayRef());
  Block *inside = builder.createBlock(&segment.getRegion());
  IRMapping mapping;
  for (Value operand : operands)
    mapping.map(operand, inside->addArgument(operand.getType(), loc));
  if (failed(copyInto(segment, sorted, mapping)))
    return failure();
  YieldOp::create(builder, loc, llvm::map_to_vector(results, [&](Value result) {
                    return mapping.lookup(result);
                  }));
  for (auto [result, replacement] : llvm::zip_equal(results, segment.getResults()))
    result.replaceUsesWithIf(replacement, isOutside);
  return segment;
}

FailureOr<SmallVector<HostOp>> buildSegments(Block &body) {
  for (RelayoutOp op : llvm::to_vector(body.getOps<RelayoutOp>()))
    takeBack(op, body);
  eraseDeadOps(body);
  Phases phases(body);
  SmallVector<HostOp> segments;
  for (int64_t phase : llvm::reverse(llvm::seq(phases.getCount()))) {
    FailureOr<HostOp> segment = phases.outline(phase);
    if (failed(segment))
      return failure();
    if (*segment)
      segments.insert(segments.begin(), *segment);
  }
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(body)))
    if (isLeftOver(&op) || (!isa<HostOp>(op) && isOpTriviallyDead(&op)))
      op.erase();
  return segments;
}

} // namespace accel::host
