// The builder's dense layers and matmuls.
#include "Frame.h"
#include "Simplify.h"

using namespace mlir;

namespace accel {

Value ImportBuilder::dense(Value input, Value weights, Value bias, const ZeroPoints &zeroPoints) {
  Frame frame = Frame::of(input);
  int64_t last = frame.rank - 1, filters = shapeOf(weights).front();
  auto combined = [&](Frame::Factor factor) { return factor.tensorAxis == last; };
  // Attention leaves its heads in the images.
  if ((frame.sizeOn(Lanes, combined) == 1 && frame.mapShape()[Lanes] > 1) ||
      frame.sizeOn(Images, combined) > 1)
    frame = Frame::natural(shapeOf(input));
  frame.gatherWindow(combined);
  Value map = frame.toFeatureMap(*this, input);

  // The weights lie as the input does, so a flattened map meets a kernel of its own size.
  Frame kernel{2, {{filters, 0, Images}}};
  for (Frame::Factor factor : llvm::make_filter_range(frame.factors, combined))
    kernel.factors.push_back({factor.size, 1, factor.mapAxis, factor.weight});
  weights = kernel.toFeatureMap(*this, weights);
  if (int64_t groups = channelsOf(map) / channelsOf(weights); groups > 1) {
    int64_t outputs = shapeOf(weights).front() * groups;
    weights = tile(weights, withSize(weights, 0, outputs).getShape());
    bias = bias ? tile(reshape(bias, typeOf(bias).getNumElements()), outputs) : bias;
  }

  llvm::erase_if(frame.factors, combined);
  frame.factors.push_back({filters, last, Lanes});
  return frame.toTensor(*this, conv(map, weights, bias, {}, zeroPoints));
}

static bool repeatsOneMatrix(Value matrices) {
  std::optional<ConstantData> data = getConstantData(matrices);
  size_t matrix = data ? data->bytes.size() / shapeOf(matrices).front() : 0;
  return data && data->bytes.drop_front(matrix) == data->bytes.drop_back(matrix);
}

/// Whether the second axis of `matrices` runs along the last axis of what they are a view of.
static bool isTransposedView(Value matrices) {
  auto view = matrices.getDefiningOp<RelayoutOp>();
  auto axes = view ? view.getOrder().loopsByAxis(shapeOf(matrices)) : std::nullopt;
  return axes && llvm::any_of((*axes)[1], [](Relayout::Loop loop) { return loop.stride == 1; });
}

/// Takes a constant factor off f32 `matrices`, and returns it.
static std::optional<double> takeFactor(ImportBuilder &builder, Value &matrices) {
  Value map = machineTensorOf(matrices);
  ElementwiseOp product = map ? definedBy(ElementwiseKind::Mul, map) : nullptr;
  auto view = matrices.getDefiningOp<RelayoutOp>();
  if (!product || !view || !elementOf(map).isF32() || !uniformlyMapped(product))
    return std::nullopt;
  double factor = *getSplatValue(product.getInputs().back());
  if (!isModerate(factor))
    return std::nullopt;
  matrices = builder.relayout(product.getInputs().front(), view.getOrder(), typeOf(matrices));
  return factor;
}

/// For each of `matrices`, the first that it is a copy of by a pixel map, or else itself.
static SmallVector<int32_t> findOriginals(Value matrices) {
  SmallVector<int32_t> originals = sequence(shapeOf(matrices).front());
  Value source = machineTensorOf(matrices);
  auto map = source ? source.getDefiningOp<PixelMapOp>() : nullptr;
  auto view = matrices.getDefiningOp<RelayoutOp>();
  std::optional<Frame> frame =
      map && view ? Frame::between(shapeOf(matrices), view.getOrder().inverse(), shapeOf(map))
                  : std::nullopt;
  if (!frame)
    return originals;
  auto isMapped = [&](MapAxis axis) {
    return axis != Lanes && !isSequence(map.getAxes()[axis], shapeOf(map.getInput())[axis]);
  };
  if (llvm::any_of(frame->factors, [&](Frame::Factor factor) {
        return factor.tensorAxis != 0 && isMapped(factor.mapAxis);
      }))
    return originals;
  int64_t elements = shapeOf(matrices)[1] * shapeOf(matrices)[2];
  std::map<std::array<int64_t, 4>, int32_t> firsts;
  for (int32_t &batch : originals) {
    std::array<int64_t, 4> corner = {};
    for (auto [size, tensorAxis, axis, weight] : frame->factors)
      corner[axis] = corner[axis] * size + (tensorAxis == 0 ? batch * elements / weight % size : 0);
    for (MapAxis axis : {Images, Lines, Columns})
      corner[axis] = map.getAxes()[axis][corner[axis]];
    batch = firsts.try_emplace(corner, batch).first->second;
  }
  return originals;
}

Value ImportBuilder::matmul(Value left, Value right, const ZeroPoints &zeroPoints) {
  auto transposed = [&](Value matrices) { return transpose(matrices, {0, 2, 1}); };
  // Only the right operand can be read transposed.
  bool swaps = isConstant(left)
                   ? !isConstant(right)
                   : machineTensorOf(left) && isTransposedView(left) && !isConstant(right) &&
                         (!machineTensorOf(right) || isTransposedView(right));
  if (swaps && elementTypeOf(left) == elementTypeOf(right))
    return transposed(
        multiply(transposed(right), transposed(left), {zeroPoints.weights, zeroPoints.input}));
  return multiply(left, right, zeroPoints);
}

Value ImportBuilder::multiply(Value left, Value right, const ZeroPoints &zeroPoints) {
  int64_t batches = shapeOf(left)[0], rows = shapeOf(left)[1], depth = shapeOf(left)[2],
          columns = shapeOf(right)[2];
  if (!machineTensorOf(right) && convResultElement(elementOf(left), elementOf(right)) &&
      (batches == 1 || repeatsOneMatrix(right)))
    return dense(left, reshape(transpose(gather(right, 0, 0), {0, 2, 1}), {columns, depth}), {},
                 zeroPoints);

  // Exporters scale both queries and keys. A cache of keys should reach the matrix unit as it is.
  if (std::optional<double> factor = rows < columns ? takeFactor(*this, right) : std::nullopt)
    left = elementwise(ElementwiseKind::Mul, {left, scalarLike(left, *factor)});
  SmallVector<int32_t> picks = findOriginals(right), distinct;
  for (auto [batch, pick] : llvm::enumerate(picks)) {
    bool isNew = std::cmp_equal(batch, pick);
    if (isNew)
      distinct.push_back(pick);
    pick = isNew ? static_cast<int32_t>(distinct.size()) - 1 : picks[pick];
  }
  right = gather(right, 0, distinct);
  bool isTransposed = isTransposedView(right);
  auto asMap = [&](Value matrices) {
    Ints shape = shapeOf(matrices);
    return reshape(matrices, {shape[0], shape[1], 1, shape[2]});
  };
  auto type = RankedTensorType::get({batches, rows, 1, columns},
                                    matmulResultElement(elementOf(left), elementOf(right)));
  left = asMap(left);
  right = asMap(isTransposed ? transpose(right, {0, 2, 1}) : right);
  return reshape(create<MatmulOp>(type, left, right, picks, isTransposed, zeroPoints.input,
                                  zeroPoints.weights),
                 {batches, rows, columns});
}

} // namespace accel
