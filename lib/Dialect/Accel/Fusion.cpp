#include "accel/Dialect/Accel/Fusion.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/HostSide.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/IR/PatternMatch.h"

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

bool widensExactly(RescaleOp op) {
  ElementType input = elementTypeOf(op.getInput());
  if ((input != ElementType::I8 && input != ElementType::I16) || op.getInputUnsigned() ||
      elementTypeOf(op.getResult()) != ElementType::I32 || op.getOutputZp() != 0)
    return false;
  return asLeftShift(op) == 0 && getSplatValue(op.getShift()) > 0;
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
  if (first && byteSize(elementTypeOf(first.getInput())) <= 2 && widensForElementwise(first, true))
    return true;
  // A plain shift of an i32, as after a table, which nothing can follow in its own instruction.
  return elementTypeOf(rescale.getInput()) == ElementType::I32 &&
         getSplatValue(rescale.getMultiplier()) == 1 << 30 && widensForElementwise(rescale, false);
}

bool isWideningRescale(Operation *op) {
  return isa_and_present<RescaleOp>(op) &&
         byteSize(elementTypeOf(op->getResult(0))) > byteSize(elementTypeOf(op->getOperand(0)));
}

bool isEpilogue(Operation *op) { return isa<EpilogueOpInterface>(op) && !isWideningRescale(op); }

/// Whether the instruction that does `last` can go on to do `next`.
static bool canFollow(Operation *last, EpilogueOpInterface next) {
  auto step = dyn_cast<EpilogueOpInterface>(last);
  auto compute = dyn_cast<ComputeOpInterface>(last);
  if (step ? step.getPosition() >= next.getPosition() : !compute || !compute.takesEpilogue())
    return false;
  if (auto rescale = dyn_cast<RescaleOp>(*next)) {
    auto pool = dyn_cast<PoolOp>(last);
    bool saturates = pool && pool.getKind() == PoolKind::Average;
    return !saturates && rescale.getInputZp() == 0 && !rescale.getInputUnsigned() &&
           !isOperandRescale(rescale);
  }
  auto rescale = dyn_cast<RescaleOp>(last);
  return !(rescale && rescale.getOutputUnsigned() && isa<ClampOp>(next));
}

SmallVector<Operation *> fusedEpilogueOf(Operation *root) {
  SmallVector<Operation *> steps;
  for (Operation *last = root; last->hasOneUse(); last = steps.back()) {
    OpOperand &use = *last->use_begin();
    auto next = dyn_cast<EpilogueOpInterface>(use.getOwner());
    if (!next || use.getOperandNumber() != 0 || next->getBlock() != root->getBlock() ||
        coreOf(next) != coreOf(root) || !canFollow(last, next))
      break;
    steps.push_back(next);
  }
  return steps;
}

Operation *LayerOp::getRoot() {
  Operation &other = *llvm::find_if_not(*getBody(), llvm::IsaPred<RescaleOp>);
  return isa<ElementwiseOp>(other) ? &other : &getBody()->front();
}

LayerOp createLayer(OpBuilder builder, ArrayRef<Operation *> ops, std::optional<int64_t> core) {
  Value result = ops.back()->getResult(0);
  auto layer = LayerOp::create(builder, result.getLoc(), result.getType(),
                               core ? builder.getI64IntegerAttr(*core) : nullptr);
  result.replaceAllUsesWith(layer);
  builder.createBlock(&layer.getRegion());
  auto yield = YieldOp::create(builder, result.getLoc(), result);
  for (Operation *op : ops) {
    assert(!op->getParentOfType<LayerOp>() && "an op is in one layer");
    op->moveBefore(yield);
    op->removeDiscardableAttr(coreAttrName);
  }
  return layer;
}

/// Gives `user` its own copy of each rescale that it takes in, and appends those to `ops`.
static void copyOperandRescales(Operation *user, SmallVectorImpl<Operation *> &ops) {
  for (OpOperand &operand : user->getOpOperands()) {
    Operation *rescale = operand.get().getDefiningOp();
    if (!isOperandRescale(rescale))
      continue;
    Operation *copy = rescale->hasOneUse() ? rescale : OpBuilder(rescale).clone(*rescale);
    operand.set(copy->getResult(0));
    copyOperandRescales(copy, ops);
    ops.push_back(copy);
  }
}

/// Moves `op`, and what it needs, ahead of `next`, unless they are among the `earlier` ops.
static void hoist(Operation *op, Operation *next, DenseSet<Operation *> &earlier) {
  if (!op || !earlier.insert(op).second)
    return;
  for (Value operand : op->getOperands())
    hoist(operand.getDefiningOp(), next, earlier);
  op->moveBefore(next);
}

void formLayers(Block &block) {
  eraseUnusedOps(block);
  HostSide host(block);
  // All is decided before any layer is made, since the decisions look at an op's neighbours.
  std::vector<std::tuple<Operation *, SmallVector<Operation *>, std::optional<int64_t>>> layers;
  DenseSet<Operation *> earlier;
  for (Operation &op : block) {
    if (!earlier.insert(&op).second || isa<LayerOp>(op) || host.runs(&op) || isOperandRescale(&op))
      continue;
    SmallVector<Operation *> ops, epilogue = fusedEpilogueOf(&op);
    copyOperandRescales(&op, ops);
    earlier.insert_range(ops);
    ops.push_back(&op);
    // A layer keeps its root's place in the order.
    for (Operation *step : epilogue)
      for (Value parameter : step->getOperands().drop_front())
        hoist(parameter.getDefiningOp(), &op, earlier);
    earlier.insert_range(epilogue);
    ops.append(epilogue);
    layers.emplace_back(&op, std::move(ops), namedCoreOf(&op));
  }
  for (const auto &[root, ops, core] : layers)
    createLayer(OpBuilder(root), ops, core);
}

void dissolveLayer(RewriterBase &rewriter, LayerOp layer) {
  Operation *yield = layer.getBody()->getTerminator();
  for (Operation &op : layer.getBody()->without_terminator())
    if (layer.getCore() && !isa<TransferOp>(op))
      op.setDiscardableAttr(coreAttrName, layer.getCoreAttr());
  rewriter.inlineBlockBefore(layer.getBody(), layer);
  rewriter.replaceOp(layer, yield->getOperands());
  rewriter.eraseOp(yield);
}

void dissolveLayers(Operation *function) {
  IRRewriter rewriter(function->getContext());
  function->walk([&](LayerOp layer) { dissolveLayer(rewriter, layer); });
}

} // namespace accel
