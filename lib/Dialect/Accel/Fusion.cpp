#include "accel/Dialect/Accel/Fusion.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"

using namespace mlir;

namespace accel {

std::optional<int32_t> asLeftShift(RescaleOp rescale) {
  std::optional<double> multiplier = getSplatValue(rescale.getMultiplier()),
                        shift = getSplatValue(rescale.getShift());
  if (!multiplier || !shift || *multiplier < 1 ||
      !llvm::isPowerOf2_64(static_cast<uint64_t>(*multiplier)))
    return std::nullopt;
  int32_t left = std::ilogb(*multiplier) - static_cast<int32_t>(*shift);
  return left >= 0 && left < 31 ? std::optional(left) : std::nullopt;
}

static bool widensForElementwise(RescaleOp rescale, bool mayChain) {
  if (!rescale || elementTypeOf(rescale.getResult()) != ElementType::I32 ||
      rescale.getOutputZp() != 0)
    return false;
  return llvm::all_of(rescale->getUsers(), [&](Operation *user) {
    if (coreOf(user) != coreOf(rescale))
      return false;
    if (auto elementwise = dyn_cast<ElementwiseOp>(user))
      return elementwise.getKind() != ElementwiseKind::Cast &&
             elementwise.getKind() != ElementwiseKind::Clz &&
             elementwise.getKind() != ElementwiseKind::ShiftRightLogical;
    auto next = dyn_cast<RescaleOp>(user);
    return mayChain && next && next.getInputZp() == 0 && asLeftShift(rescale) &&
           widensForElementwise(next, false);
  });
}

bool isOperandRescale(Operation *op) {
  auto rescale = dyn_cast_or_null<RescaleOp>(op);
  if (!rescale)
    return false;
  if (byteSize(elementTypeOf(rescale.getInput())) <= 2)
    return widensForElementwise(rescale, true);
  auto first = rescale.getInput().getDefiningOp<RescaleOp>();
  return first && byteSize(elementTypeOf(first.getInput())) <= 2 &&
         widensForElementwise(first, true);
}

/// Whether the value that `root` computes is its result as it is, and is not yet to be truncated.
static bool isExact(Operation *root) {
  ElementType type = elementTypeOf(root->getResult(0));
  bool isWide = isFloat(type) || type == ElementType::I32;
  if (auto pool = dyn_cast<PoolOp>(root))
    return isWide || pool.getKind() != PoolKind::Sum;
  auto elementwise = dyn_cast<ElementwiseOp>(root);
  if (!elementwise)
    return true;
  using enum ElementwiseKind;
  if (elementwise.getKind() == Cast || isComparison(elementwise.getKind()))
    return false;
  if (isWide)
    return true;
  return llvm::is_contained({Copy, Maximum, Minimum, MaxNum, MinNum}, elementwise.getKind()) &&
         llvm::all_of(elementwise.getInputs(),
                      [&](Value input) { return elementTypeOf(input) == type; });
}

SmallVector<Operation *> Fused::epilogue() const {
  return llvm::filter_to_vector(ArrayRef<Operation *>{rescale, clamp, table, activation},
                                [&](Operation *op) { return op && op != root; });
}

Fused fuseFrom(Operation *root) {
  Fused fused = {root,
                 dyn_cast<RescaleOp>(root),
                 dyn_cast<ClampOp>(root),
                 dyn_cast<TableOp>(root),
                 dyn_cast<ActivationOp>(root),
                 root->getResult(0)};
  if (fused.table || fused.activation || !isExact(root))
    return fused;
  auto take = [&]<typename Op>(Op &step, auto accept) {
    if (!fused.result.hasOneUse())
      return;
    OpOperand &use = *fused.result.use_begin();
    auto next = dyn_cast<Op>(use.getOwner());
    if (next && !step && use.getOperandNumber() == 0 && coreOf(next) == coreOf(root) &&
        accept(next)) {
      step = next;
      fused.result = next.getResult();
    }
  };
  auto pool = dyn_cast<PoolOp>(root);
  bool saturates = fused.clamp || (pool && pool.getKind() == PoolKind::Average);
  take(fused.rescale, [&](RescaleOp next) {
    return !saturates && next.getInputZp() == 0 && !next.getInputUnsigned() &&
           !isOperandRescale(next);
  });
  take(fused.clamp, [&](ClampOp) { return !fused.rescale || !fused.rescale.getOutputUnsigned(); });
  take(fused.table, [](TableOp) { return true; });
  take(fused.activation, [](ActivationOp) { return true; });
  return fused;
}

} // namespace accel
