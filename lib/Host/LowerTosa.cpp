// Lowers TOSA with upstream's passes, after rewriting what they reject or get wrong.
#include "Lowering.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accel::host {

static RankedTensorType tensorOf(Value value) { return cast<RankedTensorType>(value.getType()); }

Value reshape(ImplicitLocOpBuilder &builder, Value value, ArrayRef<int64_t> shape) {
  if (tensorOf(value).getShape() == shape)
    return value;
  return tosa::ReshapeOp::create(builder, tensorOf(value).clone(shape), value,
                                 tosa::getTosaConstShape(builder, shape));
}

static void replace(Operation *op, Value value) {
  op->getResult(0).replaceAllUsesWith(value);
  op->erase();
}

/// Upstream divides a negative position towards zero, and so extrapolates. With the first line or
/// column doubled, no position is negative.
static void avoidNegativeOffsets(ImplicitLocOpBuilder &builder, tosa::ResizeOp op) {
  SmallVector<int64_t> scale, offset;
  if (!tosa::getConstShapeValues(op.getScale().getDefiningOp(), scale) ||
      !tosa::getConstShapeValues(op.getOffset().getDefiningOp(), offset))
    return;
  Value input = op.getInput();
  for (int64_t axis : {1, 2}) {
    if (offset[axis - 1] >= 0)
      continue;
    offset[axis - 1] += scale[2 * (axis - 1)];
    SmallVector<int64_t> edge(tensorOf(input).getShape()), grown = edge;
    edge[axis] = 1;
    ++grown[axis];
    Value first = tosa::SliceOp::create(builder, tensorOf(input).clone(edge), input,
                                        tosa::getTosaConstShape(builder, {0, 0, 0, 0}),
                                        tosa::getTosaConstShape(builder, edge));
    input = tosa::ConcatOp::create(builder, tensorOf(input).clone(grown), ValueRange{first, input},
                                   axis);
  }
  op.getInputMutable().assign(input);
  op.getOffsetMutable().assign(tosa::getTosaConstShape(builder, offset));
}

/// Upstream needs constant zero points. Others are subtracted beforehand, in the result's type.
static void subtractZeroPoints(ImplicitLocOpBuilder &builder, Operation *op) {
  MutableArrayRef<OpOperand> zeroPoints = op->getOpOperands().take_back(2);
  if (llvm::all_of(zeroPoints, [](OpOperand &zp) { return matchPattern(zp.get(), m_Constant()); }))
    return;
  Type element = tensorOf(op->getResult(0)).getElementType();
  auto widen = [&](Value value) {
    return builder.createOrFold<tosa::CastOp>(tensorOf(value).clone(element), value);
  };
  for (auto [operand, zeroPoint] : llvm::zip(op->getOpOperands(), zeroPoints)) {
    // Floats have no zero point but 0.
    Type own = element.isInteger() ? element : tensorOf(operand.get()).getElementType();
    if (element.isInteger()) {
      Value wide = widen(operand.get());
      SmallVector<int64_t> ones(tensorOf(wide).getRank(), 1);
      operand.set(tosa::SubOp::create(builder, wide.getType(), wide,
                                      reshape(builder, widen(zeroPoint.get()), ones)));
    }
    auto type = RankedTensorType::get({1}, own);
    zeroPoint.set(
        tosa::ConstOp::create(builder, type, cast<ElementsAttr>(builder.getZeroAttr(type))));
  }
}

/// A transposed conv is a conv with reversed weights, on an input spread out by the stride.
static void convolveSpreadInput(ImplicitLocOpBuilder &builder, tosa::TransposeConv2DOp op) {
  ArrayRef<int64_t> kernel = tensorOf(op.getWeight()).getShape(), pad = op.getOutPad();
  SmallVector<int64_t> shape(tensorOf(op.getInput()).getShape()), steps(4, 1), convPad;
  Value weights = op.getWeight();
  for (int64_t axis : {1, 2}) {
    steps[axis] = op.getStride()[axis - 1];
    shape[axis] = (shape[axis] - 1) * steps[axis] + 1;
    for (int64_t extra : pad.slice(2 * (axis - 1), 2))
      convPad.push_back(kernel[axis] - 1 + extra);
    weights = tosa::ReverseOp::create(builder, weights.getType(), weights, axis);
  }
  auto indices = [&](ArrayRef<int64_t> values) {
    return getAsIndexOpFoldResult(builder.getContext(), values);
  };
  Value zeroPoint = tensor::ExtractOp::create(
      builder, op.getInputZp(), arith::ConstantIndexOp::create(builder, 0).getResult());
  Value spread = tensor::InsertSliceOp::create(
      builder, op.getInput(), tensor::SplatOp::create(builder, zeroPoint, shape),
      indices({0, 0, 0, 0}), indices(tensorOf(op.getInput()).getShape()), indices(steps));
  DenseI64ArrayAttr ones = builder.getDenseI64ArrayAttr({1, 1});
  replace(op, tosa::Conv2DOp::create(builder, op.getType(), spread, weights, op.getBias(),
                                     op.getInputZp(), op.getWeightZp(),
                                     builder.getDenseI64ArrayAttr(convPad), ones, ones,
                                     op.getAccTypeAttr()));
}

/// Upstream reads a condition as a tensor of rank 0.
static void flattenCondition(OpOperand &condition) {
  ImplicitLocOpBuilder builder(condition.getOwner()->getLoc(), condition.getOwner());
  if (tensorOf(condition.get()).getRank() > 0)
    condition.set(reshape(builder, condition.get(), {}));
}

static void closeGap(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  TypeSwitch<Operation *>(op)
      .Case([&](tosa::ResizeOp resize) { avoidNegativeOffsets(builder, resize); })
      .Case<tosa::Conv2DOp, tosa::Conv3DOp, tosa::DepthwiseConv2DOp, tosa::MatMulOp>(
          [&](Operation *) { subtractZeroPoints(builder, op); })
      .Case([&](tosa::TransposeConv2DOp conv) {
        subtractZeroPoints(builder, conv);
        convolveSpreadInput(builder, conv);
      })
      .Case([&](tosa::SliceOp slice) {
        // Upstream takes a size of -1, which means the rest of the axis, for a dynamic one.
        slice.getSizeMutable().assign(tosa::getTosaConstShape(builder, tensorOf(slice).getShape()));
      })
      .Case([](tosa::IfOp branch) { flattenCondition(branch.getConditionMutable()); })
      .Case([](tosa::WhileOp loop) {
        flattenCondition(loop.getCondGraph().front().getTerminator()->getOpOperand(0));
      })
      .Case([](tosa::RescaleOp rescale) {
        // The specification lets an inexact rescale round as either exact mode does.
        if (rescale.getRoundingMode() == tosa::RoundingMode::INEXACT_ROUND)
          rescale.setRoundingMode(tosa::RoundingMode::SINGLE_ROUND);
      })
      .Case([&](tensor::ReshapeOp view) {
        replace(view, reshape(builder, view.getSource(), tensorOf(view).getShape()));
      });
}

/// Upstream starts a maximum or minimum, and pads a max pool, with the largest finite float.
/// `original` are the constants that the model had before.
static void startFromInfinity(func::FuncOp function, const DenseSet<Operation *> &original) {
  function.walk([&](Operation *op) {
    auto constant = isa<linalg::FillOp, tensor::YieldOp>(op)
                        ? op->getOperand(0).getDefiningOp<arith::ConstantOp>()
                        : nullptr;
    auto value = constant ? dyn_cast<FloatAttr>(constant.getValue()) : nullptr;
    if (value && value.getValue().isLargest() && !original.contains(constant))
      constant.setValueAttr(
          FloatAttr::get(value.getType(), APFloat::getInf(value.getValue().getSemantics(),
                                                          value.getValue().isNegative())));
  });
}

LogicalResult lowerTosa(func::FuncOp function) {
  function.walk(closeGap);
  DenseSet<Operation *> original;
  function.walk([&](arith::ConstantOp constant) { original.insert(constant); });
  auto compute = PassManager::on<func::FuncOp>(function.getContext());
  compute.addPass(createTosaToSCFPass());
  compute.addPass(tosa::createTosaToLinalgNamed());
  compute.addPass(tosa::createTosaToLinalg());
  if (failed(compute.run(function)))
    return failure();
  startFromInfinity(function, original);
  auto rest = PassManager::on<func::FuncOp>(function.getContext());
  rest.addPass(createTosaToTensorPass());
  rest.addPass(createTosaToArithPass({.includeApplyRescale = true}));
  return rest.run(function);
}

} // namespace accel::host
