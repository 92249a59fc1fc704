// The export builder's ways to move values.
#include "accel/Conversion/ExportBuilder.h"
#include "accel/Support/StridedCopy.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace accel {

RankedTensorType ExportBuilder::withSize(Value value, int64_t axis, int64_t size) {
  SmallVector<int64_t> shape(shapeOf(value));
  shape[axis] = size;
  return typeOf(value).clone(shape);
}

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
  ConstantData whole = *evaluateConstant(input);
  RankedTensorType type = withSize(input, axis, count);
  int64_t width = byteSize(whole.element);
  SmallVector<int64_t> strides = denseStrides(shapeOf(input));
  const uint8_t *start = &whole.bytes[first * strides[axis] * width];
  strides[axis] *= step;
  std::vector<uint8_t> bytes(type.getNumElements() * width);
  stridedCopy(type.getShape(), width, start, strides, bytes.data(), denseStrides(type.getShape()));
  return constant(toAttribute(ConstantData::own(type, std::move(bytes))));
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

/// Whether entry i is `formula(i)` for every i.
static bool follows(ArrayRef<int32_t> entries, function_ref<int64_t(int64_t)> formula) {
  return llvm::equal(entries, llvm::map_range(llvm::seq(std::ssize(entries)), formula));
}

/// A ShuffleNet transpose, or a repeat of each position, which would otherwise take a slice for
/// each position. Null for other entries.
Value ExportBuilder::pickRegular(Value input, int64_t axis, ArrayRef<int32_t> entries) {
  int64_t size = shapeOf(input)[axis], count = std::ssize(entries), repeats = count / size;
  RankedTensorType type = withSize(input, axis, count);
  if (repeats > 1 && follows(entries, [&](int64_t i) { return i / repeats; }))
    return reshape(broadcast(reshape(input, splitAxis(input, axis, size, 1)), axis + 1, repeats),
                   type.getShape());

  int64_t width = count > 2 ? entries[1] : 0;
  if (count != size || width < 2 || size % width != 0)
    return {};
  int64_t groups = size / width;
  if (!follows(entries, [&](int64_t i) { return i % groups * width + i / groups; }))
    return {};
  auto order = llvm::to_vector(llvm::seq(type.getRank() + 1));
  std::swap(order[axis], order[axis + 1]);
  return reshape(transpose(reshape(input, splitAxis(input, axis, groups, width)), order),
                 type.getShape());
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

Value ExportBuilder::pickRuns(ValueRange inputs, int64_t axis, const ChannelMap &map, double fill) {
  constexpr int64_t shortestStridedRun = 4;
  ArrayRef<int32_t> entries = map.getEntries();
  SmallVector<Value> parts;
  for (int64_t lane = 0; lane < map.size(); lane += shapeOf(parts.back())[axis]) {
    int32_t step = lane + 1 < map.size() ? entries[lane + 1] - entries[lane] : 1;
    if (step < 1 || runLength(map, lane, step) < shortestStridedRun)
      step = 1;
    int64_t count = runLength(map, lane, step);
    if (std::optional<ChannelMap::Source> source = map.sourceOf(lane))
      parts.push_back(slice(inputs[source->operand], axis, source->index, count, step));
    else
      parts.push_back(
          constant(withSize(inputs[0], axis, count).getShape(), elementOf(inputs[0]), fill));
  }
  return concat(parts, axis);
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
  Value picked = inputs.size() == 1 ? pickRegular(inputs[0], axis, trimmed.getEntries()) : Value();
  return padAxis(picked ? picked : pickRuns(inputs, axis, trimmed, fill), axis, inner.front(),
                 map.size() - 1 - inner.back(), fill);
}

Value ExportBuilder::pick(Value input, int64_t axis, ArrayRef<int32_t> entries, double fill) {
  return pick(ValueRange(input), axis, ChannelMap(shapeOf(input)[axis], entries.vec()), fill);
}

} // namespace accel
