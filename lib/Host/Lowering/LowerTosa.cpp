// Lowers TOSA with upstream's passes, after rewriting what they reject or get wrong.
#include "accel/Host/LowerTosa.h"

#include "Lowering.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Conversion/TosaToArith/TosaToArith.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Conversion/TosaToSCF/TosaToSCF.h"
#include "mlir/Conversion/TosaToTensor/TosaToTensor.h"
#include "mlir/Dialect/Index/IR/IndexDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/DialectConversion.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accel::host {

Value reshape(ImplicitLocOpBuilder &builder, Value value, ArrayRef<int64_t> shape) {
  if (shapeOf(value) == shape)
    return value;
  return tosa::ReshapeOp::create(builder, typeOf(value).clone(shape), value,
                                 tosa::getTosaConstShape(builder, shape));
}

static void replace(Operation *op, Value value) {
  op->getResult(0).replaceAllUsesWith(value);
  op->erase();
}

static Value splatLike(ImplicitLocOpBuilder &builder, Value like, TypedAttr scalar) {
  auto type =
      RankedTensorType::get(SmallVector<int64_t>(typeOf(like).getRank(), 1), scalar.getType());
  return tosa::ConstOp::create(builder, type, DenseElementsAttr::get(type, scalar));
}

static Value castTo(ImplicitLocOpBuilder &builder, Value value, Type element) {
  return builder.createOrFold<tosa::CastOp>(typeOf(value).clone(element), value);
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
    RankedTensorType edge = withSize(input, axis, 1);
    Value first =
        tosa::SliceOp::create(builder, edge, input, tosa::getTosaConstShape(builder, {0, 0, 0, 0}),
                              tosa::getTosaConstShape(builder, edge.getShape()));
    input = tosa::ConcatOp::create(builder, withSize(input, axis, shapeOf(input)[axis] + 1),
                                   ValueRange{first, input}, axis);
  }
  op.getInputMutable().assign(input);
  op.getOffsetMutable().assign(tosa::getTosaConstShape(builder, offset));
}

/// Upstream needs constant zero points. Others are subtracted beforehand, in the result's type.
static void subtractZeroPoints(ImplicitLocOpBuilder &builder, Operation *op) {
  MutableArrayRef<OpOperand> zeroPoints = op->getOpOperands().take_back(2);
  if (llvm::all_of(zeroPoints, [](OpOperand &zp) { return matchPattern(zp.get(), m_Constant()); }))
    return;
  Type element = elementOf(op->getResult(0));
  auto widen = [&](Value value) { return castTo(builder, value, element); };
  for (auto [operand, zeroPoint] : llvm::zip(op->getOpOperands(), zeroPoints)) {
    // Floats have no zero point but 0.
    Type own = element.isInteger() ? element : elementOf(operand.get());
    if (element.isInteger()) {
      Value wide = widen(operand.get());
      SmallVector<int64_t> ones(typeOf(wide).getRank(), 1);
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
  ArrayRef<int64_t> kernel = shapeOf(op.getWeight()), pad = op.getOutPad();
  SmallVector<int64_t> shape(shapeOf(op.getInput())), steps(4, 1), convPad;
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
      indices({0, 0, 0, 0}), indices(shapeOf(op.getInput())), indices(steps));
  DenseI64ArrayAttr ones = builder.getDenseI64ArrayAttr({1, 1});
  replace(op, tosa::Conv2DOp::create(builder, op.getType(), spread, weights, op.getBias(),
                                     op.getInputZp(), op.getWeightZp(),
                                     builder.getDenseI64ArrayAttr(convPad), ones, ones,
                                     op.getAccTypeAttr()));
}

/// Upstream gives a map of one pixel the wrong type. With that pixel doubled, nothing else changes.
static void avoidOnePixel(ImplicitLocOpBuilder &builder, tosa::ResizeOp op) {
  SmallVector<int64_t> scale, border, shape(shapeOf(op.getInput()));
  if (shape[1] != 1 || shape[2] != 1 ||
      !tosa::getConstShapeValues(op.getScale().getDefiningOp(), scale) ||
      !tosa::getConstShapeValues(op.getBorder().getDefiningOp(), border))
    return;
  shape[1] = shape[2] = 2;
  op.getInputMutable().assign(tosa::TileOp::create(builder, typeOf(op.getInput()).clone(shape),
                                                   op.getInput(),
                                                   tosa::getTosaConstShape(builder, {1, 2, 2, 1})));
  op.getBorderMutable().assign(
      tosa::getTosaConstShape(builder, {border[0] - scale[0], border[1] - scale[2]}));
}

/// Upstream pads by a negative amount out of bounds. Exporters mean a crop.
static void cropAfterPadding(ImplicitLocOpBuilder &builder, tosa::PadOp op) {
  SmallVector<int64_t> padding, starts, shape(shapeOf(op.getInput1()));
  if (!tosa::getConstShapeValues(op.getPadding().getDefiningOp(), padding) ||
      llvm::none_of(padding, [](int64_t amount) { return amount < 0; }))
    return;
  for (auto [index, amount] : llvm::enumerate(padding)) {
    if (index % 2 == 0)
      starts.push_back(std::max<int64_t>(-amount, 0));
    amount = std::max<int64_t>(amount, 0);
    shape[index / 2] += amount;
  }
  Value padded = tosa::PadOp::create(builder, typeOf(op).clone(shape), op.getInput1(),
                                     tosa::getTosaConstShape(builder, padding), op.getPadConst());
  replace(op, tosa::SliceOp::create(builder, op.getType(), padded,
                                    tosa::getTosaConstShape(builder, starts),
                                    tosa::getTosaConstShape(builder, shapeOf(op))));
}

/// Upstream's max pool ignores NaN even where a window holds nothing else.
static void keepWindowsOfNan(ImplicitLocOpBuilder &builder, tosa::MaxPool2dOp op) {
  auto element = dyn_cast<FloatType>(elementOf(op));
  if (!element || op.getNanMode() != tosa::NanPropagationMode::IGNORE)
    return;
  Value input = op.getInput();
  auto pool = [&](Value values) -> Value {
    return tosa::MaxPool2dOp::create(builder, typeOf(op).clone(elementOf(values)), values,
                                     op.getKernel(), op.getStride(), op.getPad());
  };
  auto orElse = [&](Value condition, Value values, const APFloat &other) -> Value {
    return tosa::SelectOp::create(builder, values.getType(), condition, values,
                                  splatLike(builder, values, FloatAttr::get(element, other)));
  };
  Value isNumber =
      tosa::EqualOp::create(builder, typeOf(input).clone(builder.getI1Type()), input, input);
  Value hasNumber = pool(castTo(builder, isNumber, builder.getI8Type()));
  const llvm::fltSemantics &format = element.getFloatSemantics();
  Value largest = pool(orElse(isNumber, input, APFloat::getInf(format, /*Negative=*/true)));
  replace(op, orElse(castTo(builder, hasNumber, builder.getI1Type()), largest,
                     APFloat::getNaN(format)));
}

/// Upstream takes unsigned elements for signed ones. So `op` gets them as i64, which holds both.
static void widenUnsigned(ImplicitLocOpBuilder &builder, Operation *op) {
  Type i64 = builder.getI64Type();
  auto highestOf = [](Type element) { return llvm::maxUIntN(element.getIntOrFloatBitWidth()); };
  Type result = elementOf(op->getResult(0));
  for (OpOperand &operand : op->getOpOperands()) {
    Type element = elementOf(operand.get());
    if (!element.isUnsignedInteger() || element.isInteger(64))
      continue;
    Value wide = castTo(builder, operand.get(), i64);
    operand.set(tosa::BitwiseAndOp::create(
        builder, wide.getType(), wide,
        splatLike(builder, wide, builder.getIntegerAttr(i64, highestOf(element)))));
    if (isa<tosa::MulOp>(op) || result == element)
      op->getResult(0).setType(typeOf(op->getResult(0)).clone(i64));
  }
  if (auto clamp = dyn_cast<tosa::ClampOp>(op); clamp && elementOf(clamp) != result) {
    auto widen = [&](Attribute bound) {
      return builder.getIntegerAttr(i64, cast<IntegerAttr>(bound).getValue().zext(64));
    };
    clamp.setMinValAttr(widen(clamp.getMinVal()));
    clamp.setMaxValAttr(widen(clamp.getMaxVal()));
  }
  bool fromFloat = elementOf(op->getOperand(0)).isFloat();
  if (fromFloat && result.isUnsignedInteger())
    op->getResult(0).setType(typeOf(op->getResult(0)).clone(i64));
  Value value = op->getResult(0);
  if (elementOf(value) == result)
    return;
  auto uses = llvm::to_vector(llvm::make_pointer_range(value.getUses()));
  builder.setInsertionPointAfter(op);
  if (fromFloat)
    value = tosa::ClampOp::create(
        builder, value.getType(), value, builder.getI64IntegerAttr(0),
        builder.getIntegerAttr(i64, std::min<uint64_t>(highestOf(result), INT64_MAX)));
  value = castTo(builder, value, result);
  for (OpOperand *use : uses)
    use->set(value);
}

/// Upstream loses a rescale's constant shifts if it cannot read the multipliers too, and the other
/// way round. It is right if it can read neither.
static void hideLoneConstant(ImplicitLocOpBuilder &builder, tosa::RescaleOp op) {
  auto isReadable = [](Value value) {
    DenseElementsAttr values;
    return matchPattern(value, m_Constant(&values));
  };
  if (isReadable(op.getMultiplier()) == isReadable(op.getShift()))
    return;
  OpOperand &lone = isReadable(op.getShift()) ? op.getShiftMutable() : op.getMultiplierMutable();
  lone.set(tosa::IdentityOp::create(builder, lone.get().getType(), lone.get()));
}

/// Upstream reads a condition as a tensor of rank 0.
static void flattenCondition(OpOperand &condition) {
  ImplicitLocOpBuilder builder(condition.getOwner()->getLoc(), condition.getOwner());
  if (typeOf(condition.get()).getRank() > 0)
    condition.set(reshape(builder, condition.get(), {}));
}

static void closeGap(Operation *op) {
  ImplicitLocOpBuilder builder(op->getLoc(), op);
  TypeSwitch<Operation *>(op)
      .Case([&](tosa::ResizeOp resize) {
        avoidOnePixel(builder, resize);
        avoidNegativeOffsets(builder, resize);
      })
      .Case([&](tosa::PadOp pad) { cropAfterPadding(builder, pad); })
      .Case([&](tosa::MaxPool2dOp pool) { keepWindowsOfNan(builder, pool); })
      .Case<tosa::AbsOp, tosa::ArgMaxOp, tosa::ArithmeticRightShiftOp, tosa::CastOp, tosa::ClampOp,
            tosa::EqualOp, tosa::GreaterEqualOp, tosa::GreaterOp, tosa::MaximumOp, tosa::MinimumOp,
            tosa::MulOp, tosa::ReduceMaxOp, tosa::ReduceMinOp>(
          [&](Operation *) { widenUnsigned(builder, op); })
      .Case<tosa::Conv2DOp, tosa::Conv3DOp, tosa::DepthwiseConv2DOp, tosa::MatMulOp>(
          [&](Operation *) { subtractZeroPoints(builder, op); })
      .Case([&](tosa::TransposeConv2DOp conv) {
        subtractZeroPoints(builder, conv);
        convolveSpreadInput(builder, conv);
      })
      .Case([&](tosa::SliceOp slice) {
        // Upstream takes a size of -1, which means the rest of the axis, for a dynamic one.
        slice.getSizeMutable().assign(tosa::getTosaConstShape(builder, shapeOf(slice)));
      })
      .Case([](tosa::IfOp branch) { flattenCondition(branch.getConditionMutable()); })
      .Case([](tosa::WhileOp loop) {
        flattenCondition(loop.getCondGraph().front().getTerminator()->getOpOperand(0));
      })
      .Case([&](tosa::RescaleOp rescale) {
        hideLoneConstant(builder, rescale);
        // The specification lets an inexact rescale round as either exact mode does.
        if (rescale.getRoundingMode() == tosa::RoundingMode::INEXACT_ROUND)
          rescale.setRoundingMode(tosa::RoundingMode::SINGLE_ROUND);
      })
      .Case([&](tensor::ReshapeOp view) {
        replace(view, reshape(builder, view.getSource(), shapeOf(view)));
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

/// What `--tosa-to-scf`, `--tosa-to-linalg-named` and `--tosa-to-linalg` do. Those passes try
/// TOSA's folders first, which take `Inf * 0` for 0.
static LogicalResult lowerArithmetic(func::FuncOp function) {
  TypeConverter types;
  tosa::populateTosaTypeConversion(types);
  RewritePatternSet patterns(function.getContext());
  tosa::populateTosaToSCFConversionPatterns(&patterns);
  tosa::populateTosaToLinalgNamedConversionPatterns(types, &patterns, {});
  tosa::populateTosaToLinalgConversionPatterns(types, &patterns);
  ConversionTarget target(*function.getContext());
  target.addIllegalDialect<tosa::TosaDialect>();
  target.addLegalOp<tosa::ApplyScaleOp, tosa::ConcatOp, tosa::ConstOp, tosa::ConstShapeOp,
                    tosa::PadOp, tosa::ReshapeOp, tosa::SliceOp>();
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  return applyFullConversion(function, target, std::move(patterns),
                             {.foldingMode = DialectConversionFoldingMode::AfterPatterns});
}

/// Reports an op to which neither TOSA nor upstream's lowering gives a meaning.
static LogicalResult verifyDefined(Operation *op) {
  if (isa<tosa::AvgPool2dOp, tosa::Conv2DOp, tosa::Conv3DOp, tosa::DepthwiseConv2DOp,
          tosa::MatMulOp, tosa::NegateOp, tosa::ResizeOp, tosa::TableOp, tosa::TransposeConv2DOp>(
          op) &&
      llvm::any_of(op->getOperandTypes(),
                   [](Type type) { return getElementTypeOrSelf(type).isUnsignedInteger(); }))
    return emitError(op->getLoc())
           << op->getName() << " takes no unsigned elements: rescale them first";
  DenseIntElementsAttr shifts;
  if (auto rescale = dyn_cast<tosa::RescaleOp>(op);
      rescale && matchPattern(rescale.getShift(), m_Constant(&shifts)))
    for (const APInt &shift : shifts)
      if (shift.isZero() || shift.ugt(63))
        return emitError(op->getLoc())
               << "a rescale's shift must be from 2 to 62, not " << shift.getSExtValue();
  if (auto pad = dyn_cast<tensor::PadOp>(op))
    for (OpFoldResult amount :
         llvm::concat<OpFoldResult>(pad.getMixedLowPad(), pad.getMixedHighPad()))
      if (getConstantIntValue(amount).value_or(0) < 0)
        return emitError(op->getLoc(), "the padding is negative: crop with tensor.extract_slice");
  return success();
}

LogicalResult lowerTosa(func::FuncOp function) {
  if (function.walk([](Operation *op) { return WalkResult(verifyDefined(op)); }).wasInterrupted())
    return failure();
  function.getContext()
      ->loadDialect<index::IndexDialect, linalg::LinalgDialect, math::MathDialect, scf::SCFDialect,
                    tosa::TosaDialect>();
  function.walk(closeGap);
  DenseSet<Operation *> original;
  function.walk([&](arith::ConstantOp constant) { original.insert(constant); });
  if (failed(lowerArithmetic(function)))
    return failure();
  startFromInfinity(function, original);
  auto rest = PassManager::on<func::FuncOp>(function.getContext());
  rest.addPass(createTosaToTensorPass());
  rest.addPass(createTosaToArithPass({.includeApplyRescale = true}));
  return rest.run(function);
}

} // namespace accel::host
