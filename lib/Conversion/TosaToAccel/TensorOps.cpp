// Imports TOSA's convs, matmul, pools and reductions.
#include "Patterns.h"

#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace accel {

static constexpr const char *noSuchProduct = "the machine does not multiply these types";
static constexpr const char *notConstant = "the zero points are not constants";
static constexpr const char *hugeWindow = "a window's size, stride or padding is 2^23 or more";

static std::optional<Window> getWindow(ArrayRef<int64_t> stride, ArrayRef<int64_t> pad,
                                       ArrayRef<int64_t> dilation = {1, 1},
                                       ArrayRef<int64_t> kernel = {1, 1}) {
  if (!llvm::all_of(llvm::concat<const int64_t>(stride, pad, dilation, kernel), llvm::isInt<24>))
    return std::nullopt;
  return makeWindow(kernel, stride.take_back(2), dilation.take_back(2), pad.take_back(4));
}

static std::optional<Window> getWindow(tosa::TransposeConv2DOp op) {
  return getWindow(op.getStride(), op.getOutPad());
}
static std::optional<Window> getWindow(auto conv) {
  return getWindow(conv.getStride(), conv.getPad(), conv.getDilation());
}

/// Makes the checks that all convs share, and then calls `build` with the zero points.
template <typename Op>
static Imported importConv(Op op, function_ref<Value(const Window &, ZeroPoints)> build) {
  Type result = elementOf(op.getOutput());
  if (convResultElement(elementOf(op.getInput()), elementOf(op.getWeight())) != result ||
      elementOf(op.getBias()) != result)
    return noSuchProduct;
  ArrayRef<int64_t> kernel = shapeOf(op.getWeight());
  if ((std::is_same_v<Op, tosa::DepthwiseConv2DOp> ? kernel[2] : kernel.back()) !=
      channelsOf(op.getInput()))
    return "the weights are for another number of channels";
  std::optional<int64_t> input = getInteger(op.getInputZp()),
                         weights = getInteger(op.getWeightZp());
  if (!input || !weights)
    return notConstant;
  std::optional<Window> window = getWindow(op);
  if (!window)
    return hugeWindow;
  return build(*window, {*input, *weights});
}

template <typename Op, auto Build>
static Imported importConv2D(Op op, ImportBuilder &builder) {
  return importConv(op, [&](const Window &window, ZeroPoints zeroPoints) {
    return (builder.*Build)(op.getInput(), op.getWeight(), op.getBias(), window, zeroPoints);
  });
}

/// For each tap along the depth, the planes that it meets, side by side in the channels.
static Value unrollDepth(tosa::Conv3DOp op, ImportBuilder &builder, int64_t zeroPoint) {
  int64_t depth = shapeOf(op.getInput())[1];
  auto taps = llvm::map_to_vector(llvm::seq(shapeOf(op.getWeight())[1]), [&](int64_t tap) {
    auto planes = llvm::map_to_vector(llvm::seq(shapeOf(op)[1]), [&](int64_t position) {
      int64_t plane = position * op.getStride()[0] + tap * op.getDilation()[0] - op.getPad()[0];
      return plane >= 0 && plane < depth ? static_cast<int32_t>(plane) : -1;
    });
    return builder.gather(op.getInput(), 1, planes, static_cast<double>(zeroPoint));
  });
  return builder.concat(taps, 4);
}

static Imported importConv3D(tosa::Conv3DOp op, ImportBuilder &builder) {
  return importConv(op, [&](const Window &window, ZeroPoints zeroPoints) {
    Value planes = unrollDepth(op, builder, zeroPoints.input);
    ArrayRef<int64_t> in = shapeOf(planes), kernel = shapeOf(op.getWeight());
    Value input = builder.reshape(planes, {in[0] * in[1], in[2], in[3], in[4]});
    Value weights = builder.reshape(builder.transpose(op.getWeight(), {0, 2, 3, 1, 4}),
                                    {kernel[0], kernel[2], kernel[3], in[4]});
    Value sums = builder.conv(input, weights, op.getBias(), window, zeroPoints);
    ArrayRef<int64_t> out = shapeOf(sums);
    return builder.reshape(sums, {in[0], in[1], out[1], out[2], out[3]});
  });
}

static Imported importMatmul(tosa::MatMulOp op, ImportBuilder &builder) {
  if (matmulResultElement(elementOf(op.getA()), elementOf(op.getB())) != elementOf(op.getOutput()))
    return noSuchProduct;
  ArrayRef<int64_t> a = shapeOf(op.getA()), b = shapeOf(op.getB());
  if (a[0] != b[0] || a[2] != b[1])
    return "the operands' shapes do not match";
  std::optional<int64_t> left = getInteger(op.getAZp()), right = getInteger(op.getBZp());
  if (!left || !right)
    return notConstant;
  return builder.matmul(op.getA(), op.getB(), {*left, *right});
}

static bool isPoolable(Type element) {
  return !element.isUnsignedInteger() && !element.isInteger(48);
}

template <typename Op>
static Imported importPool(PoolKind kind, Op op, ImportBuilder &builder,
                           ZeroPoints zeroPoints = {}) {
  std::optional<Window> window = getWindow(op.getStride(), op.getPad(), {1, 1}, op.getKernel());
  if (!window)
    return hugeWindow;
  if (!isPoolable(elementOf(op.getInput())))
    return "the vector unit does not pool this type";
  return builder.pool(kind, op.getInput(), *window, zeroPoints);
}

static Imported importAveragePool(tosa::AvgPool2dOp op, ImportBuilder &builder) {
  std::optional<int64_t> input = getInteger(op.getInputZp()), output = getInteger(op.getOutputZp());
  if (!input || !output)
    return notConstant;
  return importPool(PoolKind::Average, op, builder, {.input = *input, .output = *output});
}

static Imported importMaxPool(tosa::MaxPool2dOp op, ImportBuilder &builder) {
  if (ignoresNan(op)) // The machine's pools propagate NaN.
    return "ignores NaN";
  return importPool(PoolKind::Max, op, builder);
}

template <typename Op, PoolKind Kind>
static Imported importReduction(Op op, ImportBuilder &builder) {
  if (ignoresNan(op))
    return "ignores NaN";
  if (!isPoolable(elementOf(op.getInput())) || op.getAxis() >= shapeOf(op).size())
    return "the vector unit does not pool this type";
  return builder.reduce(Kind, op.getInput(), int64_t{op.getAxis()}).value_or(Value());
}

/// The i4 constant that `value` is, or is a reshape or a transpose of.
static DenseIntElementsAttr nibblesBehind(Value value) {
  while (isa_and_present<tosa::ReshapeOp, tosa::TransposeOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  DenseIntElementsAttr nibbles;
  return matchPattern(value, m_Constant(&nibbles)) && nibbles.getElementType().isSignlessInteger(4)
             ? nibbles
             : nullptr;
}

static Value widenNibbles(Value value, PatternRewriter &rewriter) {
  Operation *op = value.getDefiningOp();
  RankedTensorType type = typeOf(value).clone(rewriter.getI8Type());
  if (op->getNumOperands() == 0)
    return tosa::ConstOp::create(
        rewriter, op->getLoc(), type,
        nibblesBehind(value).mapValues(rewriter.getI8Type(),
                                       [](const APInt &nibble) { return nibble.sext(8); }));
  Value wide = widenNibbles(op->getOperand(0), rewriter);
  Operation *copy = rewriter.clone(*op);
  copy->setOperand(0, wide);
  copy->getResult(0).setType(type);
  return copy->getResult(0);
}

/// The machine has no 4-bit lanes, so it holds such weights as i8.
template <typename Op>
static LogicalResult widenWeights(Op op, PatternRewriter &rewriter) {
  if (!isImportable(op.getInput().getType()) || !nibblesBehind(op.getWeight()) ||
      !nibblesBehind(op.getWeightZp()))
    return rewriter.notifyMatchFailure(op, "has no constant i4 weights");
  Value weights = widenNibbles(op.getWeight(), rewriter),
        zeroPoint = widenNibbles(op.getWeightZp(), rewriter);
  rewriter.modifyOpInPlace(op, [&] {
    op.getWeightMutable().assign(weights);
    op.getWeightZpMutable().assign(zeroPoint);
  });
  return success();
}

void populateTosaWideningPatterns(RewritePatternSet &patterns) {
  patterns.add(widenWeights<tosa::Conv2DOp>)
      .add(widenWeights<tosa::Conv3DOp>)
      .add(widenWeights<tosa::DepthwiseConv2DOp>)
      .add(widenWeights<tosa::TransposeConv2DOp>);
}

void addTensorImports(TosaImports &imports) {
  addImport(imports, importAveragePool);
  addImport(imports, importConv2D<tosa::Conv2DOp, &ImportBuilder::conv>);
  addImport(imports, importConv2D<tosa::DepthwiseConv2DOp, &ImportBuilder::depthwiseConv>);
  addImport(imports, importConv2D<tosa::TransposeConv2DOp, &ImportBuilder::transposedConv>);
  addImport(imports, importConv3D);
  addImport(imports, importMatmul);
  addImport(imports, importMaxPool);
  addImport(imports, importReduction<tosa::ReduceAllOp, PoolKind::Min>);
  addImport(imports, importReduction<tosa::ReduceAnyOp, PoolKind::Max>);
  addImport(imports, importReduction<tosa::ReduceMaxOp, PoolKind::Max>);
  addImport(imports, importReduction<tosa::ReduceMinOp, PoolKind::Min>);
  addImport(imports, importReduction<tosa::ReduceSumOp, PoolKind::Sum>);
}

} // namespace accel
