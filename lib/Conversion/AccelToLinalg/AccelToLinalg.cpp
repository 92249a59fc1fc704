// The pass, and the export builder for linalg on tensors.
#include "Scalars.h"
#include "accel/Conversion/Import.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_CONVERTACCELTOLINALG
#include "accel/Conversion/ExportPasses.h.inc"

namespace {

class LinalgBuilder final : public ExportBuilder {
public:
  using ExportBuilder::constant;
  LinalgBuilder(OpBuilder &builder, Location loc, ExportOptions options)
      : ExportBuilder(builder, loc), options(options) {}

  Value constant(DenseElementsAttr values) override {
    Type element = values.getElementType();
    if (!element.isUnsignedInteger())
      return create<arith::ConstantOp>(values);
    Type signless = builder.getIntegerType(element.getIntOrFloatBitWidth());
    return bitcast(constant(values.bitcast(signless)), element);
  }

  Value transpose(Value input, Ints permutation) override {
    Value init = empty(applyPermutation(shapeOf(input), permutation), elementOf(input));
    return create<linalg::TransposeOp>(input, init, permutation);
  }

  Value bitcast(Value input, Type element) override {
    return map(input, typeOf(input).clone(element),
               [&](ScalarBuilder &scalar, ValueRange x) { return scalar.bitcast(x[0], element); });
  }

  Value clamp(Value input, double low, double high, bool ignoreNan) override {
    return map(input, typeOf(input), [&](ScalarBuilder &scalar, ValueRange x) {
      return scalar.clamp(x[0], low, high, ignoreNan);
    });
  }

  Value rescale(const Rescale &rescale) override {
    return map({rescale.input, rescale.multiplier, rescale.shift},
               typeOf(rescale.input).clone(rescale.element),
               [&](ScalarBuilder &scalar, ValueRange x) {
                 return scalar.rescale(x[0], x[1], x[2], rescale);
               });
  }

  Value table(Value input, Value entries, Type element) override {
    return map(input, typeOf(input).clone(element), [&](ScalarBuilder &scalar, ValueRange x) {
      return scalar.bitcast(scalar.lookUp(x[0], entries), element);
    });
  }

  Value sigmoid(Value input) override {
    return map(input, typeOf(input),
               [](ScalarBuilder &scalar, ValueRange x) { return scalar.sigmoid(x[0]); });
  }

  Value tanh(Value input) override {
    return map(input, typeOf(input), [](ScalarBuilder &scalar, ValueRange x) {
      return scalar.create<math::TanhOp>(x[0]);
    });
  }

  Value groupedConv(const Conv &conv, int64_t groups) override {
    if (groups > 1 && options.loopOverGroups)
      return convolveInLoop(conv, groups);
    Ints kernel = shapeOf(conv.weights);
    bool isWideMatmul = kernel[1] * kernel[2] == 1 && kernel[0] > options.mostFiltersLast;
    if (groups == 1 && options.filtersLast && !isWideMatmul) {
      Conv turned = conv;
      turned.weights = transposeWeights(conv.weights, {1, 2, 3, 0});
      return convolve<linalg::Conv2DNhwcHwcfOp, linalg::Conv2DNhwcHwcfQOp>(turned);
    }
    if (groups == 1)
      return convolve<linalg::Conv2DNhwcFhwcOp, linalg::Conv2DNhwcFhwcQOp>(conv);
    return convolve<linalg::Conv2DNhwgcGfhwcOp, linalg::Conv2DNhwgcGfhwcQOp>(conv, groups);
  }

  Value depthwiseConv(const Conv &conv) override {
    if (int64_t channels = channelsOf(conv.input); channels != channelsOf(conv.weights))
      return convolve<linalg::DepthwiseConv2DNhwcHwcmOp, linalg::DepthwiseConv2DNhwcHwcmQOp>(
          conv, channels);
    return convolve<linalg::DepthwiseConv2DNhwcHwcOp, linalg::DepthwiseConv2DNhwcHwcQOp>(conv);
  }

  Value matmul(const Conv &product) override {
    Type element = product.type.getElementType();
    Value init =
        fill(product.type.getShape(), element.isFloat() ? builder.getF32Type() : element, 0);
    if (element.isFloat())
      return cast(create<linalg::BatchMatmulOp>(init.getType(),
                                                ValueRange{product.input, product.weights}, init),
                  element);
    return create<linalg::QuantizedBatchMatmulOp>(init.getType(),
                                                  ValueRange{product.input, product.weights,
                                                             zeroPoint(product.inputZp),
                                                             zeroPoint(product.weightZp)},
                                                  init);
  }

private:
  Value combineChannels(PoolKind kind, Value input) override {
    Type element = elementOf(input);
    int64_t last = typeOf(input).getRank() - 1;
    Value result = create<linalg::ReduceOp>(
        input, fill(shapeOf(input).drop_back(), element, identityOf(kind, element)), last,
        [&](OpBuilder &nested, Location, ValueRange x) {
          linalg::YieldOp::create(nested, loc,
                                  ScalarBuilder(nested, loc).apply(combinerOf(kind), x, 0));
        });
    return reshape(result, withChannels(input, 1).getShape());
  }

  Value buildSlice(Value input, int64_t axis, int64_t first, int64_t count, int64_t step) override {
    RankedTensorType type = withSize(input, axis, count);
    SmallVector<int64_t> starts(type.getRank()), steps(type.getRank(), 1);
    starts[axis] = first;
    steps[axis] = step;
    return create<tensor::ExtractSliceOp>(type, input, indices(starts), indices(type.getShape()),
                                          indices(steps));
  }

  Value buildReshape(Value input, RankedTensorType type) override {
    auto groups = getReassociationIndicesForReshape(typeOf(input), type);
    if (!groups)
      return reshape(reshape(input, type.getNumElements()), type.getShape());
    if (type.getRank() < typeOf(input).getRank())
      return create<tensor::CollapseShapeOp>(type, input, *groups);
    return create<tensor::ExpandShapeOp>(type, input, *groups);
  }

  Value buildPad(Value input, Ints before, Ints after, double value,
                 RankedTensorType type) override {
    return create<tensor::PadOp>(type, input, indices(before), indices(after),
                                 scalar(elementOf(input), value));
  }

  Value buildConcat(ValueRange inputs, int64_t axis) override {
    return create<tensor::ConcatOp>(axis, inputs);
  }

  Value buildGather(Value input, int64_t axis, ArrayRef<int32_t> indices) override {
    RankedTensorType type = withSize(input, axis, std::ssize(indices));
    Value positions = constant(DenseElementsAttr::get(
        RankedTensorType::get(std::ssize(indices), builder.getI32Type()), indices));
    return map({}, type, [&](ScalarBuilder &scalar, ValueRange) {
      auto index = llvm::map_to_vector(llvm::seq(type.getRank()), [&](int64_t loop) {
        return scalar.create<linalg::IndexOp>(loop);
      });
      index[axis] = scalar.create<arith::IndexCastOp>(
          builder.getIndexType(), scalar.create<tensor::ExtractOp>(positions, index[axis]));
      return scalar.create<tensor::ExtractOp>(input, index);
    });
  }

  Value broadcast(Value input, int64_t axis, int64_t size) override {
    return map(input, withSize(input, axis, size),
               [](ScalarBuilder &, ValueRange x) { return x[0]; });
  }

  Value buildElementwise(ElementwiseKind kind, ValueRange inputs, Type within,
                         RankedTensorType type, int64_t shift) override {
    return map(inputs, type, [&](ScalarBuilder &scalar, ValueRange x) {
      SmallVector<Value> operands(x);
      for (Value &operand : llvm::drop_begin(operands, kind == ElementwiseKind::Select))
        operand = scalar.convert(operand, within);
      return scalar.convert(scalar.apply(kind, operands, shift), type.getElementType());
    });
  }

  Value combine(PoolKind kind, Value input, const Window &window) override {
    Type element = elementOf(input);
    Value taps = empty({window[0].kernel, window[1].kernel}, element);
    Value init = fill(slidShape(shapeOf(input), window, channelsOf(input)), element,
                      identityOf(kind, element));
    if (kind == PoolKind::Sum)
      return slide<linalg::PoolingNhwcSumOp>({input, taps}, init, window);
    return kind == PoolKind::Max ? slide<linalg::PoolingNhwcMaxOp>({input, taps}, init, window)
                                 : slide<linalg::PoolingNhwcMinOp>({input, taps}, init, window);
  }

  /// With `groups`, the channels get an axis for the group, except a depthwise conv's input.
  template <typename FloatOp, typename IntegerOp>
  Value convolve(const Conv &conv, int64_t groups = 0) {
    auto split = [&](Value value, int64_t axis) {
      return groups ? reshape(value, splitAxis(value, axis, groups, shapeOf(value)[axis] / groups))
                    : value;
    };
    Ints shape = conv.type.getShape();
    Type element = conv.type.getElementType();
    Type sum = element.isFloat() ? builder.getF32Type() : element;
    bool isDepthwise = shapeOf(conv.weights).size() == 3;
    Value input = padWindow(conv.input, conv.window, static_cast<double>(conv.inputZp));
    input = isDepthwise ? input : split(input, 3);
    Value weights = split(conv.weights, isDepthwise ? 2 : 0);
    auto widen = [&](ScalarBuilder &scalar, ValueRange x) { return scalar.convert(x[0], sum); };
    Value init = split(conv.bias ? map(conv.bias, RankedTensorType::get(shape, sum), widen)
                                 : fill(shape, sum, 0),
                       3);
    Value sums =
        element.isFloat()
            ? slide<FloatOp>({input, weights}, init, conv.window)
            : slide<IntegerOp>({input, weights, zeroPoint(conv.inputZp), zeroPoint(conv.weightZp)},
                               init, conv.window);
    return cast(reshape(sums, shape), element);
  }

  /// One ungrouped conv, in a loop over the groups.
  Value convolveInLoop(const Conv &conv, int64_t groups) {
    int64_t outputs = conv.type.getShape().back() / groups;
    Value input = padWindow(conv.input, conv.window, static_cast<double>(conv.inputZp));
    Value weights =
        options.filtersLast ? transposeWeights(conv.weights, {1, 2, 3, 0}) : conv.weights;
    auto index = [&](int64_t value) { return create<arith::ConstantIndexOp>(value); };
    Value first = index(0), last = index(groups), step = index(1);
    auto loop = scf::ForOp::create(builder, loc, first, last, step,
                                   empty(conv.type.getShape(), conv.type.getElementType()));
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(loop.getBody());
    auto offsetsIn = [&](Value whole, int64_t axis) {
      SmallVector<OpFoldResult> offsets = indices(SmallVector<int64_t>(shapeOf(whole).size()));
      offsets[axis] =
          create<arith::MulIOp>(loop.getInductionVar(), index(shapeOf(whole)[axis] / groups));
      return offsets;
    };
    auto ones = [&](Value value) {
      return indices(SmallVector<int64_t>(shapeOf(value).size(), 1));
    };
    auto partOf = [&](Value whole, int64_t axis) {
      RankedTensorType type = withSize(whole, axis, shapeOf(whole)[axis] / groups);
      return create<tensor::ExtractSliceOp>(type, whole, offsetsIn(whole, axis),
                                            indices(type.getShape()), ones(whole));
    };
    Value all = loop.getRegionIterArgs().front();
    Conv part = {partOf(input, 3),
                 partOf(weights, options.filtersLast ? 3 : 0),
                 conv.bias ? partOf(conv.bias, 0) : Value(),
                 conv.window,
                 conv.inputZp,
                 conv.weightZp,
                 withSize(all, 3, outputs)};
    for (WindowAxis &axis : part.window)
      axis.padBefore = axis.padAfter = 0;
    Value sums = options.filtersLast
                     ? convolve<linalg::Conv2DNhwcHwcfOp, linalg::Conv2DNhwcHwcfQOp>(part)
                     : groupedConv(part, 1);
    scf::YieldOp::create(builder, loc,
                         create<tensor::InsertSliceOp>(sums, all, offsetsIn(all, 3),
                                                       indices(shapeOf(sums)), ones(all)));
    return loop.getResult(0);
  }

  template <typename Op>
  Value slide(ValueRange inputs, Value init, const Window &window) {
    return create<Op>(init.getType(), inputs, init,
                      builder.getI64TensorAttr(listOf(window, &WindowAxis::stride)),
                      builder.getI64TensorAttr(listOf(window, &WindowAxis::dilation)));
  }

  /// An element-wise op. Operands line up at their last axis, and a size of 1 broadcasts.
  Value map(ValueRange inputs, RankedTensorType type,
            function_ref<Value(ScalarBuilder &, ValueRange)> body) {
    auto rank = static_cast<unsigned>(type.getRank());
    SmallVector<AffineMap> maps = broadcastMaps(inputs, type.getShape());
    maps.push_back(builder.getMultiDimIdentityMap(rank));
    SmallVector<utils::IteratorType> loops(rank, utils::IteratorType::parallel);
    return create<linalg::GenericOp>(
        type, inputs, empty(type.getShape(), type.getElementType()), maps, loops,
        [&](OpBuilder &nested, Location, ValueRange arguments) {
          ScalarBuilder scalar(nested, loc);
          linalg::YieldOp::create(nested, loc, body(scalar, arguments.drop_back()));
        });
  }

  Value empty(Ints shape, Type element) { return create<tensor::EmptyOp>(shape, element); }
  Value scalar(Type element, double value) {
    return ScalarBuilder(builder, loc).constant(element, value);
  }
  Value zeroPoint(int64_t value) {
    return scalar(builder.getI32Type(), static_cast<double>(value));
  }
  Value fill(Ints shape, Type element, double value) {
    Value filler = scalar(element, value);
    return create<linalg::FillOp>(filler, empty(shape, element));
  }
  SmallVector<OpFoldResult> indices(Ints values) {
    return getAsIndexOpFoldResult(builder.getContext(), values);
  }

  ExportOptions options;
};

struct ConvertAccelToLinalg : impl::ConvertAccelToLinalgBase<ConvertAccelToLinalg> {
  using Base::Base;

  void runOnOperation() override {
    auto convert = [&](FunctionOpInterface function) {
      return exportToLinalg(function, {assumeFinite, filtersLast, loopOverGroups});
    };
    if (failed(forEachFunction(getOperation(), convert)))
      signalPassFailure();
  }
};

} // namespace

void populateAccelToLinalgPatterns(RewritePatternSet &patterns, ExportOptions options) {
  populateExportPatterns(patterns, StandardDialect::Linalg, options,
                         [=](OpBuilder &builder, Location loc) {
                           return std::make_unique<LinalgBuilder>(builder, loc, options);
                         });
}

LogicalResult exportToLinalg(FunctionOpInterface function, ExportOptions options) {
  RewritePatternSet patterns(function.getContext());
  populateAccelToLinalgPatterns(patterns, options);
  return failure(failed(importRestFor(function, StandardDialect::Linalg)) ||
                 failed(exportWith(function, std::move(patterns))));
}

} // namespace accel
