// Folds pads and trims into convs and pools, and puts together the pools that exporters take apart.
#include "Frame.h"
#include "Simplify.h"

using namespace mlir;

namespace accel {

/// The window that reads `size` pixels as `window` reads the picks `entries` of them, if there is
/// one.
static std::optional<WindowAxis> absorb(WindowAxis window, ArrayRef<int32_t> entries,
                                        int64_t size) {
  auto isPad = [](int32_t entry) { return entry < 0; };
  int64_t outputs = window.outputSize(std::ssize(entries));
  int64_t before = std::ssize(entries.take_while(isPad));
  ArrayRef<int32_t> kept = entries.drop_while(isPad).take_until(isPad);
  ArrayRef<int32_t> after = entries.drop_front(before + kept.size());
  if (kept.empty() || !isSequence(kept, std::ssize(kept)) || !llvm::all_of(after, isPad))
    return std::nullopt;
  window.padBefore += before;
  window.padAfter += std::ssize(after);
  if (std::ssize(kept) == size)
    return window;
  // Trimmed pixels come back. No window may reach them, and they may not make room for another.
  int64_t reach = window.span(outputs) - window.padBefore;
  window.padAfter = 0;
  if (reach > std::ssize(kept) || window.outputSize(size) != outputs)
    return std::nullopt;
  return window;
}

/// Whether a pixel of `value` adds nothing to a window, as the op's own padding does.
static bool isNeutral(Operation *op, double value) {
  auto pool = dyn_cast<PoolOp>(op);
  if (!pool || pool.getKind() == PoolKind::Sum)
    return value == static_cast<double>(op->getAttrOfType<IntegerAttr>("input_zp").getInt());
  return pool.getKind() != PoolKind::Average &&
         value == identityOf(pool.getKind(), elementOf(pool));
}

template <typename Op>
static LogicalResult absorbPixelMap(Op op, PatternRewriter &rewriter) {
  // A group's slice or a depthwise multiplier may stand between the two.
  auto lanes = op.getInput().template getDefiningOp<ChannelMapOp>();
  if (lanes && lanes.getInputs().size() != 1)
    lanes = nullptr;
  auto map = (lanes ? lanes.getInputs().front() : Value(op.getInput()))
                 .template getDefiningOp<PixelMapOp>();
  if (!map || !isSequence(map.getImages(), shapeOf(map.getInput())[Images]))
    return rewriter.notifyMatchFailure(op, "reads no pad or slice of lines and columns");
  if (pads(map) && !isNeutral(op, map.getPadValue()))
    return rewriter.notifyMatchFailure(op, "the pad value takes part in the result");

  SmallVector<int64_t, 4> pad;
  for (auto [axis, own] : llvm::zip_equal(std::array{Lines, Columns}, windowOf(op))) {
    std::optional<WindowAxis> window =
        absorb(own, map.getAxes()[axis], shapeOf(map.getInput())[axis]);
    if (!window || (pads(map) && std::is_same_v<Op, PoolOp> && !window->alwaysMeetsAPixel()))
      return rewriter.notifyMatchFailure(op, "no padding of its own picks the same pixels");
    pad.append({window->padBefore, window->padAfter});
  }
  Value input = map.getInput();
  if (lanes)
    input =
        ImportBuilder(rewriter, lanes).clone(lanes, input, withChannels(input, channelsOf(lanes)));
  rewriter.modifyOpInPlace(op, [&] {
    op.getInputMutable().assign(input);
    op.setPad(pad);
  });
  return success();
}

static bool isPlainPool(PoolOp op) {
  return llvm::all_of(windowOf(op),
                      [](const WindowAxis &window) { return window == WindowAxis{window.kernel}; });
}

/// TOSA reduces one axis at a time.
static LogicalResult mergePools(PoolOp op, PatternRewriter &rewriter) {
  auto inner = op.getInput().getDefiningOp<PoolOp>();
  if (!inner || !inner->hasOneUse() || inner.getKind() != op.getKind() || !isPlainPool(op) ||
      !isPlainPool(inner) || op.getInputZp() != 0 ||
      elementTypeOf(inner.getResult()) != elementTypeOf(op.getResult()) ||
      (op.getKind() == PoolKind::Average && !isFloat(elementTypeOf(op.getResult()))))
    return rewriter.notifyMatchFailure(op, "follows no pool of its own kind");
  SmallVector<int64_t, 2> kernel;
  for (auto [first, second] : llvm::zip_equal(inner.getKernel(), op.getKernel())) {
    if (first > 1 && second > 1)
      return rewriter.notifyMatchFailure(op, "both pools work along one axis");
    kernel.push_back(first * second);
  }
  rewriter.modifyOpInPlace(op, [&] {
    op.getInputMutable().assign(inner.getInput());
    op.setKernel(kernel);
    op.setInputZp(inner.getInputZp());
  });
  return success();
}

static LogicalResult sumNarrowPixels(PoolOp op, PatternRewriter &rewriter) {
  auto widen = op.getInput().getDefiningOp<RescaleOp>();
  if (op.getKind() != PoolKind::Sum || op.getInputZp() != 0 || !widen || !widensExactly(widen))
    return rewriter.notifyMatchFailure(op, "is no sum of widened pixels");
  rewriter.modifyOpInPlace(op, [&] {
    op.getInputMutable().assign(widen.getInput());
    op.setInputZp(widen.getInputZp());
  });
  return success();
}

static bool holdsWindowSizes(const ConstantData &data, PoolOp pool, bool inverted) {
  auto [lines, columns] = windowOf(pool);
  ArrayRef<int64_t> input = shapeOf(pool.getInput()), result = shapeOf(pool),
                    own = data.type.getShape();
  for (int64_t y = 0; y < result[Lines]; ++y)
    for (int64_t x = 0; x < result[Columns]; ++x) {
      auto count = static_cast<double>(lines.countPixels(y, input[Lines]) *
                                       columns.countPixels(x, input[Columns]));
      int64_t pixel = y % own[Lines] * own[Columns] + x % own[Columns];
      for (int64_t lane = 0; lane < own[Lanes]; ++lane)
        if (count == 0 || !isNear(data[pixel * own[Lanes] + lane], inverted ? 1 / count : count))
          return false;
    }
  return own[Images] == 1;
}

static LogicalResult recogniseAverage(ElementwiseOp op, PatternRewriter &rewriter) {
  bool multiplies = op.getKind() == ElementwiseKind::Mul;
  if ((!multiplies && op.getKind() != ElementwiseKind::Div) ||
      !isFloat(elementTypeOf(op.getResult())))
    return rewriter.notifyMatchFailure(op, "is no float product or quotient");
  Value sum = op.getInputs().front(), divisor = op.getInputs().back();
  if (multiplies && isConstant(sum))
    std::swap(sum, divisor);
  auto pool = sum.getDefiningOp<PoolOp>();
  if (!pool || pool.getKind() != PoolKind::Sum || !sum.hasOneUse() || sum.getType() != op.getType())
    return rewriter.notifyMatchFailure(op, "does not scale a sum pool");
  std::optional<ConstantData> data = getConstantData(divisor);
  if (!data || !holdsWindowSizes(*data, pool, multiplies))
    return rewriter.notifyMatchFailure(op, "does not divide by the windows' sizes");
  rewriter.modifyOpInPlace(pool, [&] { pool.setKind(PoolKind::Average); });
  rewriter.replaceOp(op, pool);
  return success();
}

/// The convs of a transposed conv then drain to narrow values, and only those are interleaved.
static LogicalResult narrowBeforeMoving(RescaleOp op, PatternRewriter &rewriter) {
  Operation *move = op.getInput().getDefiningOp();
  auto map = dyn_cast_if_present<PixelMapOp>(move);
  bool picks = map && !pads(map);
  if (!(picks || isa_and_present<PixelConcatOp>(move)) || !move->hasOneUse() ||
      byteSize(elementTypeOf(op.getResult())) >= byteSize(elementTypeOf(op.getInput())) ||
      !isa_and_present<GroupedConvOp, DepthwiseConvOp, PixelConcatOp>(
          move->getOperand(0).getDefiningOp()))
    return rewriter.notifyMatchFailure(op, "does not narrow the rearranged sums of a conv");
  ImportBuilder builder(rewriter, op);
  auto narrow = llvm::map_to_vector(move->getOperands(), [&](Value sums) {
    return builder.clone(op, {sums, op.getMultiplier(), op.getShift()},
                         typeOf(op).clone(shapeOf(sums)));
  });
  return builder.replace(builder.clone(move, narrow, op.getType()));
}

void populateWindowPatterns(RewritePatternSet &patterns) {
  patterns.add(absorbPixelMap<GroupedConvOp>)
      .add(absorbPixelMap<DepthwiseConvOp>)
      .add(absorbPixelMap<PoolOp>)
      .add(mergePools)
      .add(sumNarrowPixels)
      .add(recogniseAverage)
      .add(narrowBeforeMoving);
}

} // namespace accel
