#include "Normalizations.h"

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace accel {

using Ops = llvm::SetVector<Operation *>;

/// 0 for anything but a tensor of static shape.
static int64_t elementsOf(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && type.hasStaticShape() ? type.getNumElements() : 0;
}

static bool isElementwise(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return structured.getNumReductionLoops() == 0 && op->getNumResults() == 1;
  return op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() ||
         (OpTrait::hasElementwiseMappableTraits(op) && op->getNumResults() == 1) ||
         isa<tosa::MulOp, tosa::NegateOp, tosa::RescaleOp, tosa::TableOp, tosa::CastOp,
             tosa::ClampOp, tosa::ReshapeOp, tosa::TileOp, tensor::ExpandShapeOp,
             tensor::CollapseShapeOp>(op);
}

static bool reducesOneAxis(Operation *op) {
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    SmallVector<unsigned> loops;
    structured.getReductionDims(loops);
    return structured.getNumDpsInputs() == 1 && op->getNumResults() > 0 &&
           llvm::count_if(loops, [&](unsigned loop) {
             return structured.getStaticLoopRanges()[loop] > 1;
           }) == 1;
  }
  return isa<tosa::ReduceMaxOp, tosa::ReduceMinOp, tosa::ReduceSumOp>(op) &&
         elementsOf(op->getResult(0)) < elementsOf(op->getOperand(0));
}

/// The operands whose elements `op` reads.
static SmallVector<Value> inputsOf(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return structured ? structured.getDpsInputs() : SmallVector<Value>(op->getOperands());
}

/// The ops that apply what `reduction` gives to another tensor as large as its input.
static Ops findApplications(Operation *reduction) {
  int64_t whole = elementsOf(reduction->getOperand(0));
  Ops summaries, applications;
  summaries.insert(reduction);
  for (size_t next = 0; next < summaries.size(); ++next)
    for (Operation *user : summaries[next]->getUsers()) {
      if (!isElementwise(user) || user->getBlock() != reduction->getBlock())
        continue;
      bool applies = llvm::any_of(inputsOf(user), [&](Value input) {
        return elementsOf(input) == whole && !summaries.contains(input.getDefiningOp());
      });
      if (applies)
        applications.insert(user);
      else if (elementsOf(user->getResult(0)) < whole || inputsOf(user).size() == 1 ||
               isa<tosa::TileOp, tosa::ReshapeOp>(user))
        summaries.insert(user);
    }
  return applications;
}

/// Adds the element-wise ops on every path from one of `members` to another. A path ends where
/// other data joins it, as in a residual add.
static void addOpsBetween(Block &body, DenseSet<Operation *> &members) {
  DenseSet<Operation *> downstream = members;
  DenseSet<Value> data(llvm::from_range, body.getArguments());
  auto isData = [&](Value value) { return data.contains(value); };
  auto isDownstream = [&](Value value) { return downstream.contains(value.getDefiningOp()); };
  auto isForeign = [&](Value value) {
    return isData(value) && !isDownstream(value) &&
           llvm::none_of(value.getUsers(), [&](Operation *user) { return members.contains(user); });
  };
  for (Operation &op : body) {
    if (llvm::any_of(op.getOperands(), isData))
      data.insert_range(op.getResults());
    if (isElementwise(&op) && llvm::any_of(inputsOf(&op), isDownstream) &&
        llvm::none_of(inputsOf(&op), isForeign))
      downstream.insert(&op);
  }
  for (Operation &op : llvm::reverse(body))
    if (downstream.contains(&op) &&
        llvm::any_of(op.getUsers(), [&](Operation *user) { return members.contains(user); }))
      members.insert(&op);
}

/// Whether `value` has the precision in which exporters compute, not one in which layers store.
static bool isWide(Value value) {
  Type element = getElementTypeOrSelf(value);
  return element.isF64() || element.isInteger(32) || element.isInteger(64);
}

/// Adds the element-wise ops that widen the input of a normalisation, and narrow its result.
static void addWideEnds(Block &body, DenseSet<Operation *> &members) {
  auto isMember = [&](Operation *op) { return members.contains(op); };
  for (Operation &op : llvm::reverse(body))
    if (isElementwise(&op) && isWide(op.getResult(0)) && !op.use_empty() &&
        llvm::all_of(op.getUsers(), isMember) && !inputsOf(&op).empty() &&
        elementsOf(inputsOf(&op).front()) == elementsOf(op.getResult(0)))
      members.insert(&op);
  for (Operation &op : body)
    if (isElementwise(&op) && llvm::any_of(inputsOf(&op), [&](Value input) {
          return isWide(input) && isMember(input.getDefiningOp());
        }))
      members.insert(&op);
}

DenseSet<Operation *> findNormalizations(Block &body) {
  DenseSet<Operation *> members;
  for (Operation &op : body) {
    if (!reducesOneAxis(&op) || elementsOf(op.getOperand(0)) == 0)
      continue;
    if (Ops applications = findApplications(&op); !applications.empty()) {
      members.insert(&op);
      members.insert_range(applications);
    }
  }
  if (!members.empty()) {
    addOpsBetween(body, members);
    addWideEnds(body, members);
  }
  return members;
}

} // namespace accel
