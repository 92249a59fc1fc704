// Makes a function on buffers safe to run on any data.
#include "Lowering.h"

#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accel::host {
namespace {

/// From `low` to `high`, both included.
struct Range {
  int64_t low = 0;
  int64_t high = 0;
};

class Checker {
public:
  explicit Checker(func::FuncOp function)
      : builder(function.getLoc(), function.getContext()), status(function.getArguments().back()) {}

  LogicalResult visit(Operation *op);

  std::vector<Check> checks;

private:
  Value constant(Type type, int64_t value) {
    return arith::ConstantOp::create(builder, builder.getIntegerAttr(type, value));
  }
  Value word(StatusWord which) { return constant(builder.getIndexType(), which); }
  Value compare(arith::CmpIPredicate predicate, Value value, int64_t number) {
    return arith::CmpIOp::create(builder, predicate, value, constant(value.getType(), number));
  }
  Value freeze(Value value);
  void failIf(Value condition, Check check, Value offender = {});

  void confine(OpOperand &index, Range range);
  LogicalResult checkAccess(MemRefType type, MutableOperandRange indices);
  LogicalResult checkView(memref::SubViewOp op);
  void checkDivision(Operation *op);
  void countTrips(scf::ConditionOp op);

  ImplicitLocOpBuilder builder;
  Value status;
};

} // namespace

using enum arith::CmpIPredicate;

/// The range of a sum of products of constants and loop counters, where none is negative.
static std::optional<Range> rangeOf(Value index, int depth = 8) {
  if (std::optional<int64_t> number = getConstantIntValue(index))
    return *number >= 0 ? std::optional(Range{*number, *number}) : std::nullopt;
  if (scf::ForOp loop = scf::getForInductionVarOwner(index)) {
    std::optional<int64_t> end = getConstantIntValue(loop.getUpperBound());
    if (!end || *end < 1 || !isZeroInteger(loop.getLowerBound()) || !isOneInteger(loop.getStep()))
      return std::nullopt;
    return Range{0, *end - 1};
  }
  Operation *op = index.getDefiningOp();
  if (!isa_and_present<arith::AddIOp, arith::MulIOp>(op) || depth == 0)
    return std::nullopt;
  std::optional<Range> a = rangeOf(op->getOperand(0), depth - 1);
  std::optional<Range> b = a ? rangeOf(op->getOperand(1), depth - 1) : std::nullopt;
  if (!b)
    return std::nullopt;
  auto apply = [&](int64_t x, int64_t y) {
    return isa<arith::AddIOp>(op) ? llvm::checkedAdd(x, y) : llvm::checkedMul(x, y);
  };
  std::optional<int64_t> low = apply(a->low, b->low), high = apply(a->high, b->high);
  return low && high ? std::optional(Range{*low, *high}) : std::nullopt;
}

/// An overflow may have made `value` poison, which would let LLVM drop a test of it.
Value Checker::freeze(Value value) {
  if (!value.getType().isIndex())
    return LLVM::FreezeOp::create(builder, value);
  Value integer = arith::IndexCastOp::create(builder, builder.getI64Type(), value);
  return arith::IndexCastOp::create(builder, value.getType(), freeze(integer));
}

void Checker::failIf(Value condition, Check check, Value offender) {
  check.before = layerName(builder.getLoc()) + ": " + check.before;
  checks.push_back(std::move(check));
  OpBuilder::InsertionGuard guard(builder);
  auto enter = [&](Value test) {
    builder.setInsertionPointToStart(scf::IfOp::create(builder, test, false).thenBlock());
  };
  enter(condition);
  enter(compare(eq, memref::LoadOp::create(builder, status, word(Fault)), 0));
  Type i64 = builder.getI64Type();
  memref::StoreOp::create(builder, constant(i64, std::ssize(checks)), status, word(Fault));
  if (offender)
    memref::StoreOp::create(builder, arith::IndexCastOp::create(builder, i64, offender), status,
                            word(Offender));
}

void Checker::confine(OpOperand &index, Range range) {
  std::optional<Range> known = rangeOf(index.get());
  if (known && known->low >= range.low && known->high <= range.high)
    return;
  Value value = freeze(index.get());
  Value outside = arith::OrIOp::create(builder, compare(slt, value, range.low),
                                       compare(sgt, value, range.high));
  failIf(outside, {"the index", llvm::formatv("is outside {0} to {1}", range.low, range.high)},
         value);
  index.set(arith::SelectOp::create(builder, outside, constant(value.getType(), range.low), value));
}

LogicalResult Checker::checkAccess(MemRefType type, MutableOperandRange indices) {
  if (!type.hasStaticShape() || type.getNumElements() == 0)
    return builder.emitError("the host needs tensors of static, non-zero sizes");
  for (auto [index, size] : llvm::zip_equal(indices, type.getShape()))
    confine(index, {0, size - 1});
  return success();
}

LogicalResult Checker::checkView(memref::SubViewOp op) {
  if (!op.getSizes().empty() || !op.getStrides().empty() || !op.getSourceType().hasStaticShape())
    return builder.emitError("the host needs slices of constant sizes and strides");
  OpOperand *dynamicOffset = op.getOffsetsMutable().begin();
  for (auto [offset, size, stride, whole] :
       llvm::zip_equal(op.getStaticOffsets(), op.getStaticSizes(), op.getStaticStrides(),
                       op.getSourceType().getShape())) {
    std::optional<int64_t> span = llvm::checkedMul(size - 1, stride);
    if (size < 1 || !span || *span >= whole || *span <= -whole)
      return builder.emitError("a slice is larger than its tensor");
    Range starts{std::max<int64_t>(0, -*span), whole - 1 - std::max<int64_t>(0, *span)};
    if (ShapedType::isDynamic(offset))
      confine(*dynamicOffset++, starts);
    else if (offset < starts.low || offset > starts.high)
      return builder.emitError("a slice lies outside its tensor");
  }
  return success();
}

/// The processor traps on a division by 0, and on the lowest integer divided by -1.
void Checker::checkDivision(Operation *op) {
  if (getConstantIntValue(op->getOperand(1)).value_or(0) > 0)
    return;
  Value dividend = freeze(op->getOperand(0)), divisor = freeze(op->getOperand(1));
  Type type = divisor.getType();
  Value invalid = compare(eq, divisor, 0);
  if (isa<arith::DivSIOp, arith::RemSIOp>(op)) {
    int64_t lowest = llvm::minIntN(type.isIndex() ? 64 : type.getIntOrFloatBitWidth());
    Value overflows =
        arith::AndIOp::create(builder, compare(eq, dividend, lowest), compare(eq, divisor, -1));
    invalid = arith::OrIOp::create(builder, invalid, overflows);
  }
  failIf(invalid, {"an integer division is by zero, or overflows"});
  op->setOperands(
      {dividend, arith::SelectOp::create(builder, invalid, constant(type, 1), divisor)});
}

void Checker::countTrips(scf::ConditionOp op) {
  builder.setLoc(op->getParentOp()->getLoc());
  Value goesOn = freeze(op.getCondition());
  Value left = memref::LoadOp::create(builder, status, word(TripsLeft));
  failIf(arith::AndIOp::create(builder, goesOn, compare(sle, left, 0)),
         {"the loop did not end within the limit on trips"});
  goesOn = arith::AndIOp::create(builder, goesOn, compare(sgt, left, 0));
  Value taken = arith::ExtUIOp::create(builder, left.getType(), goesOn);
  memref::StoreOp::create(builder, arith::SubIOp::create(builder, left, taken), status,
                          word(TripsLeft));
  op.getConditionMutable().assign(goesOn);
}

LogicalResult Checker::visit(Operation *op) {
  builder.setInsertionPoint(op);
  builder.setLoc(op->getLoc());
  if (auto load = dyn_cast<memref::LoadOp>(op))
    return checkAccess(load.getMemRefType(), load.getIndicesMutable());
  if (auto store = dyn_cast<memref::StoreOp>(op))
    return checkAccess(store.getMemRefType(), store.getIndicesMutable());
  if (auto view = dyn_cast<memref::SubViewOp>(op))
    return checkView(view);
  if (isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp, index::RemUOp>(op)) {
    checkDivision(op);
  } else if (auto condition = dyn_cast<scf::ConditionOp>(op)) {
    countTrips(condition);
  } else if (auto assertion = dyn_cast<cf::AssertOp>(op)) {
    failIf(compare(eq, freeze(assertion.getArg()), 0), {assertion.getMsg().str()});
    op->erase();
  } else if (isa<memref::MemRefDialect>(op->getDialect()) &&
             !isa<memref::AllocOp, memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
                  memref::GetGlobalOp>(op)) {
    return builder.emitError("the host cannot check the bounds of ") << op->getName();
  }
  return success();
}

FailureOr<std::vector<Check>> insertChecks(func::FuncOp function) {
  SmallVector<Operation *> ops;
  function.getBody().walk([&](Operation *op) { ops.push_back(op); });
  Checker checker(function);
  for (Operation *op : ops)
    if (failed(checker.visit(op)))
      return failure();
  return std::move(checker.checks);
}

} // namespace accel::host
