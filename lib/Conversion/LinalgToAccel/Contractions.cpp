// Imports every conv and matmul, whatever its layout, by the part that each loop plays.
#include "Loops.h"
#include "Patterns.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace accel::linalg_import {
namespace {

/// One side of the product: `widen(element) - zeroPoint`.
struct Factor : Operand {
  int64_t zeroPoint = 0;
};

/// `init + image * filter`, and its loops other than those of the windows.
struct Contraction {
  Factor image;
  Factor filter;
  Operand init;
  Plane plane;
  Loops batch;   ///< Of the image and the result.
  Loops groups;  ///< Of all three.
  Loops outputs; ///< Of the filter and the result.
  Loops inputs;  ///< Of the image and the filter.
};

} // namespace

static std::optional<Factor> matchFactor(linalg::LinalgOp op, KnownValues &known, Value scalar) {
  std::optional<double> zeroPoint = 0;
  if (auto difference = scalar.getDefiningOp<arith::SubIOp>()) {
    zeroPoint = known.getUniform(difference.getRhs());
    scalar = difference.getLhs();
  }
  Narrow narrow = beforeWidening(scalar);
  OpOperand *input = known.operandOf(narrow.value);
  std::optional<Operand> operand = Operand::of(op, input);
  if (!operand || !op.isDpsInput(input) || !zeroPoint || narrow.isUnsigned ||
      !llvm::isIntN(elementOf(operand->value).getIntOrFloatBitWidth(),
                    static_cast<int64_t>(*zeroPoint)))
    return std::nullopt;
  return Factor{*operand, static_cast<int64_t>(*zeroPoint)};
}

static std::optional<Contraction> matchBody(linalg::LinalgOp op) {
  Operation *sum = op.getBlock()->getTerminator()->getOperand(0).getDefiningOp();
  if (!isa_and_present<arith::AddFOp, arith::AddIOp>(sum))
    return std::nullopt;
  Value term = otherOperand(sum, op.getRegionOutputArgs().front());
  Operation *product = term ? term.getDefiningOp() : nullptr;
  if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product))
    return std::nullopt;
  KnownValues known(op);
  std::optional<Factor> image = matchFactor(op, known, product->getOperand(0));
  std::optional<Factor> filter = matchFactor(op, known, product->getOperand(1));
  std::optional<Operand> init = Operand::of(op, op.getDpsInitOperand(0));
  if (!image || !filter || !init)
    return std::nullopt;
  bool constantComesFirst = isConstant(image->value) && !isConstant(filter->value) &&
                            elementOf(image->value) == elementOf(filter->value);
  if (image->windows.empty() && (!filter->windows.empty() || constantComesFirst))
    std::swap(image, filter);
  if (!filter->windows.empty() || !init->windows.empty())
    return std::nullopt;
  return Contraction{*image, *filter, *init};
}

static LogicalResult classifyLoops(Contraction &c, Ints sizes) {
  std::optional<Plane> plane = Plane::of(c.image.windows, sizes);
  if (!plane)
    return failure();
  c.plane = *plane;
  llvm::SmallDenseSet<int64_t> ofWindows;
  for (WindowLoops window : c.image.windows) {
    if (!c.init.follows(window.position) || c.filter.follows(window.position) ||
        !c.filter.follows(window.tap) || c.init.follows(window.tap))
      return failure();
    ofWindows.insert_range(std::array{window.position, window.tap});
  }
  // The result's order comes first, so that it needs no shuffle of its channels.
  for (int64_t loop : c.init.loops) {
    if (loop == noLoop || ofWindows.contains(loop))
      continue;
    if (c.image.follows(loop))
      (c.filter.follows(loop) ? c.groups : c.batch).push_back(loop);
    else if (c.filter.follows(loop))
      c.outputs.push_back(loop);
    else if (sizes[loop] > 1)
      return failure();
  }
  auto isSummed = [&](int64_t loop) {
    return loop != noLoop && !c.init.follows(loop) && !ofWindows.contains(loop);
  };
  llvm::append_range(c.inputs, llvm::make_filter_range(c.image.loops, isSummed));
  return success(llvm::all_of(llvm::seq(std::ssize(sizes)), [&](int64_t loop) {
    return !isSummed(loop) || sizes[loop] == 1 || (c.image.follows(loop) && c.filter.follows(loop));
  }));
}

/// Floats are widened to the result's type first, and an i32 sum may be truncated afterwards.
static bool hasMachineTypes(const Contraction &c) {
  Type result = elementOf(c.init.value);
  if (result.isFloat())
    return true;
  Type sum = convResultElement(elementOf(c.image.value), elementOf(c.filter.value));
  return sum && (sum == result || (sum.isInteger(32) && result.getIntOrFloatBitWidth() < 32));
}

static Loops join(const Loops &outer, const Loops &inner) {
  return llvm::to_vector(llvm::concat<const int64_t>(outer, inner));
}

/// `sums` plus the initial value, both with an axis for each of `groups`.
/// `compute` gives the sums, plus its bias if that is not null.
static Value accumulate(ImportBuilder &builder, const Contraction &c, ArrayRef<Loops> groups,
                        bool takesBias, llvm::function_ref<Value(Value bias)> compute) {
  Value init;
  if (!c.init.value.getDefiningOp<tensor::EmptyOp>())
    init = dropRepeats(builder, c.init.arrange(builder, groups));
  if (init && getSplatValue(init) == 0.0)
    init = nullptr;
  Type element = elementOf(c.init.value);
  Value bias;
  if (init && takesBias && isConstant(init) && pixelsOf(init) == 1 &&
      (element.isFloat() || element.getIntOrFloatBitWidth() >= 32)) {
    bias = builder.reshape(init, {channelsOf(init)});
    init = nullptr;
  }
  Value sums = builder.elementwise(ElementwiseKind::Cast, compute(bias), element);
  if (init)
    sums = builder.elementwise(ElementwiseKind::Add, {sums, init});
  return c.init.restore(builder, sums, groups);
}

static ZeroPoints zeroPointsOf(const Contraction &c) {
  return {c.image.zeroPoint, c.filter.zeroPoint};
}

static Value buildConv(ImportBuilder &builder, const Contraction &c, Ints sizes) {
  auto [lines, columns] = c.plane.windows;
  Value input = c.plane.trim(
      builder,
      c.image.arrange(builder,
                      {c.batch, {lines.position}, {columns.position}, join(c.groups, c.inputs)}));
  Loops channels = join(c.groups, c.outputs);
  bool isDepthwise =
      !c.groups.empty() && llvm::all_of(c.inputs, [&](int64_t loop) { return sizes[loop] == 1; });
  auto convolve = [&](Value bias) {
    if (isDepthwise)
      return builder.depthwiseConv(
          input, c.filter.arrange(builder, {{lines.tap}, {columns.tap}, c.groups, c.outputs}), bias,
          c.plane.getWindow(), zeroPointsOf(c));
    return builder.conv(input,
                        c.filter.arrange(builder, {channels, {lines.tap}, {columns.tap}, c.inputs}),
                        bias, c.plane.getWindow(), zeroPointsOf(c));
  };
  return accumulate(builder, c, {c.batch, {lines.position}, {columns.position}, channels},
                    /*takesBias=*/true, convolve);
}

static Value buildMatmul(ImportBuilder &builder, const Contraction &c) {
  Value left = c.image.arrange(builder, {c.groups, c.batch, c.inputs});
  Value weights = c.filter.arrange(builder, {c.groups, c.outputs, c.inputs});
  Ints shape = shapeOf(weights);
  // Exporters repeat a dense layer's weights for each matrix of a batch.
  if (shape[0] > 1)
    if (Value compact = dropRepeats(builder, weights); shapeOf(compact)[0] == 1)
      weights = builder.tile(compact, {1, shape[1], shape[2]});
  bool isDense = shapeOf(weights)[0] == 1 && isConstant(weights);
  return accumulate(builder, c, {c.groups, c.batch, c.outputs}, isDense, [&](Value bias) {
    if (isDense)
      return builder.dense(left, builder.reshape(weights, shape.drop_front()), bias,
                           zeroPointsOf(c));
    return builder.matmul(left, builder.transpose(weights, {0, 2, 1}), zeroPointsOf(c));
  });
}

LogicalResult importContraction(linalg::LinalgOp op, PatternRewriter &rewriter) {
  if (op.getNumDpsInits() != 1 || !isImportable(op))
    return rewriter.notifyMatchFailure(op, "needs one result, and the machine's types");
  std::optional<Contraction> c = matchBody(op);
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  if (!c || failed(classifyLoops(*c, sizes)))
    return rewriter.notifyMatchFailure(op, "is no matmul, and no conv in one or two dimensions");
  if (!hasMachineTypes(*c))
    return rewriter.notifyMatchFailure(op, "the matrix unit cannot multiply these types");
  ImportBuilder builder(rewriter, op);
  if (Type element = elementOf(c->init.value); element.isFloat())
    for (Factor *factor : {&c->image, &c->filter})
      factor->value = builder.elementwise(ElementwiseKind::Cast, factor->value, element);
  return builder.replace(c->image.windows.empty() ? buildMatmul(builder, *c)
                                                  : buildConv(builder, *c, sizes));
}

} // namespace accel::linalg_import
