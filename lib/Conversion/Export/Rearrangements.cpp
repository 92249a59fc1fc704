// The export builder's ways to move values.
#include "accel/Conversion/ExportBuilder.h"
#include "accel/Support/StridedCopy.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace accel {

SmallVector<int64_t> ExportBuilder::splitAxis(Value value, int64_t axis, int64_t outer,
                                              int64_t inner) {
  SmallVector<int64_t> shape(shapeOf(value));
  shape[axis] = inner;
  shape.insert(shape.begin() + axis, outer);
  return shape;
}

/// A blob is not copied: that is what it is for.
static bool isInline(Value value) {
  DenseResourceElementsAttr blob;
  return isConstant(value) && !matchPattern(value, m_Constant(&blob));
}

Value ExportBuilder::slice(Value input, int64_t axis, int64_t first, int64_t count, int64_t step) {
  if (count == shapeOf(input)[axis])
    return input;
  if (!isInline(input))
    return buildSlice(input, axis, first, count, count == 1 ? 1 : step);
  SmallVector<int64_t> strides = denseStrides(shapeOf(input));
  int64_t start = first * strides[axis];
  strides[axis] *= step;
  return restride(input, withSize(input, axis, count).getShape(), start, strides);
}

Value ExportBuilder::restride(Value input, Ints shape, int64_t start, Ints strides) {
  ConstantData whole = *evaluateConstant(input);
  int64_t width = byteSize(whole.element);
  std::vector<uint8_t> bytes(llvm::product_of(shape) * width);
  stridedCopy(shape, width, &whole.bytes[start * width], strides, bytes.data(),
              denseStrides(shape));
  return portableConstant(ConstantData::own(whole.type.clone(shape), std::move(bytes)));
}

Value ExportBuilder::transposeWeights(Value input, Ints permutation) {
  if (!isInline(input))
    return transpose(input, permutation);
  return restride(input, applyPermutation(shapeOf(input), permutation), 0,
                  applyPermutation(denseStrides(shapeOf(input)), permutation));
}

Value ExportBuilder::reshape(Value input, Ints shape) {
  if (shapeOf(input) == shape)
    return input;
  RankedTensorType type = typeOf(input).clone(shape);
  if (isInline(input))
    return constant(toAttribute(*evaluateConstant(input)).reshape(type));
  return buildReshape(input, type);
}

Value ExportBuilder::pad(Value input, Ints before, Ints after, double value) {
  SmallVector<int64_t> shape(shapeOf(input));
  for (auto [size, low, high] : llvm::zip_equal(shape, before, after))
    size += low + high;
  if (llvm::none_of(llvm::concat<const int64_t>(before, after), std::identity()))
    return input;
  return buildPad(input, before, after, value, typeOf(input).clone(shape));
}

Value ExportBuilder::padAxis(Value input, int64_t axis, int64_t before, int64_t after,
                             double value) {
  SmallVector<int64_t> low(shapeOf(input).size()), high(low.size());
  low[axis] = before;
  high[axis] = after;
  return pad(input, low, high, value);
}

Value ExportBuilder::padWindow(Value input, const Window &window, double value) {
  auto [lines, columns] = window;
  return pad(input, {0, lines.padBefore, columns.padBefore, 0},
             {0, lines.padAfter, columns.padAfter, 0}, value);
}

Value ExportBuilder::concat(ValueRange inputs, int64_t axis) {
  return inputs.size() == 1 ? inputs.front() : buildConcat(inputs, axis);
}

/// How many lanes from `lane` on hold channels of one operand that lie `step` apart, or filler.
static int64_t runLength(const ChannelMap &map, int64_t lane, int32_t step) {
  std::optional<ChannelMap::Source> expected = map.sourceOf(lane);
  int64_t end = lane;
  for (; end < map.size() && map.sourceOf(end) == expected; ++end)
    if (expected)
      expected->index += step;
  return end - lane;
}

namespace {
/// Lanes that one slice or one constant gives.
struct StridedRun {
  int64_t lane = 0, count = 0;
  int32_t step = 1;
};
} // namespace

static std::vector<StridedRun> stridedRunsOf(const ChannelMap &map) {
  constexpr int64_t shortestStridedRun = 4;
  ArrayRef<int32_t> entries = map.getEntries();
  std::vector<StridedRun> runs;
  for (int64_t lane = 0; lane < map.size(); lane += runs.back().count) {
    int32_t step = lane + 1 < map.size() ? entries[lane + 1] - entries[lane] : 1;
    if (step < 1 || runLength(map, lane, step) < shortestStridedRun)
      step = 1;
    runs.push_back({lane, runLength(map, lane, step), step});
  }
  return runs;
}

Value ExportBuilder::pickRuns(ValueRange inputs, int64_t axis, const ChannelMap &map, double fill) {
  SmallVector<Value> parts;
  for (auto [lane, count, step] : stridedRunsOf(map)) {
    if (std::optional<ChannelMap::Source> source = map.sourceOf(lane))
      parts.push_back(slice(inputs[source->operand], axis, source->index, count, step));
    else
      parts.push_back(
          constant(withSize(inputs[0], axis, count).getShape(), elementOf(inputs[0]), fill));
  }
  return concat(parts, axis);
}

/// A repeat, a transpose or a gather, where that saves a slice for each position. Otherwise null.
Value ExportBuilder::pickAtOnce(ValueRange inputs, int64_t axis, const ChannelMap &map,
                                double fill) {
  Value input = inputs.front();
  ArrayRef<int32_t> entries = map.getEntries();
  int64_t size = shapeOf(input)[axis], repeats = map.size() / size;
  RankedTensorType type = withSize(input, axis, map.size());
  auto repeated = llvm::map_range(llvm::seq(map.size()), [&](int64_t i) { return i / repeats; });
  if (inputs.size() == 1 && repeats > 1 && llvm::equal(entries, repeated))
    return size == 1 ? broadcast(input, axis, repeats)
                     : reshape(broadcast(reshape(input, splitAxis(input, axis, size, 1)), axis + 1,
                                         repeats),
                               type.getShape());
  if (std::optional<int64_t> groups = map.getShuffleGroups()) {
    auto order = llvm::to_vector(llvm::seq(type.getRank() + 1));
    std::swap(order[axis], order[axis + 1]);
    Value split =
        reshape(concat(inputs, axis), splitAxis(input, axis, *groups, map.size() / *groups));
    return reshape(transpose(split, order), type.getShape());
  }
  constexpr int64_t fewSlices = 16;
  if (!map.isScattered() || std::ssize(stridedRunsOf(map)) <= fewSlices ||
      !canGather(elementOf(input)))
    return {};
  Value all = concat(inputs, axis);
  auto indices = llvm::to_vector(entries);
  llvm::replace(indices, ChannelMap::filler, static_cast<int32_t>(shapeOf(all)[axis]));
  return buildGather(padAxis(all, axis, 0, llvm::is_contained(entries, ChannelMap::filler), fill),
                     axis, indices);
}

Value ExportBuilder::pick(ValueRange inputs, int64_t axis, const ChannelMap &map, double fill) {
  auto entries = llvm::to_vector(llvm::seq(static_cast<int32_t>(map.size())));
  auto isFiller = [&](int32_t lane) { return !map.sourceOf(lane); };
  ArrayRef<int32_t> inner = ArrayRef(entries).drop_while(isFiller);
  if (inner.empty())
    return pickRuns(inputs, axis, map, fill);
  while (isFiller(inner.back()))
    inner = inner.drop_back();
  ChannelMap trimmed = map.then(inner);
  Value picked = pickAtOnce(inputs, axis, trimmed, fill);
  return padAxis(picked ? picked : pickRuns(inputs, axis, trimmed, fill), axis, inner.front(),
                 map.size() - 1 - inner.back(), fill);
}

Value ExportBuilder::pick(Value input, int64_t axis, ArrayRef<int32_t> entries, double fill) {
  return pick(ValueRange(input), axis, ChannelMap(shapeOf(input)[axis], entries.vec()), fill);
}

} // namespace accel
