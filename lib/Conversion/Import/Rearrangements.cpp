// The builder's ops that only move values.
#include "Frame.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

#include <numeric>

using namespace mlir;

namespace accel {

/// Reads a relayout that reorders a pixel's channels and keeps them together, as ShuffleNet's
/// transpose does, as a channel map and then a relayout that leaves them in order.
static Value separateShuffle(ImportBuilder &builder, RelayoutOp op) {
  Value map = op.getInput();
  if (shapeOf(map).size() != 4 || elementTypeOf(map) != elementTypeOf(op.getResult()))
    return op;
  std::optional<Frame> frame =
      Frame::between(shapeOf(op.getResult()), op.getOrder().inverse(), shapeOf(map));
  if (!frame)
    return op;
  auto inLanes = [&](int64_t factor) { return frame->factors[factor].mapAxis == Lanes; };
  SmallVector<int64_t> order = frame->tensorOrder();
  ArrayRef<int64_t> lanes = ArrayRef(order).drop_until(inLanes).take_while(inLanes);
  if (std::ssize(lanes) != llvm::count_if(order, inLanes) || llvm::is_sorted(lanes) ||
      isConstant(map))
    return op;

  SmallVector<int64_t> strides = denseStrides(
      llvm::map_to_vector(frame->factors, [](Frame::Factor factor) { return factor.size; }));
  SmallVector<int32_t> entries = {0};
  Frame ordered = *frame;
  ordered.factors.pop_back_n(lanes.size());
  for (int64_t factor : lanes) {
    ordered.factors.push_back(frame->factors[factor]);
    for (int32_t outer : std::exchange(entries, {}))
      entries.append(sequence(frame->factors[factor].size, outer, strides[factor]));
  }
  return ordered.toTensor(builder, gatherAlong(builder, map, Lanes, entries));
}

/// If `input` is a splat that `arith` can hold, the same value in another shape.
static Value resizeSplat(ImportBuilder &builder, Value input, ArrayRef<int64_t> shape) {
  SplatElementsAttr splat;
  if (!matchPattern(input, m_Constant(&splat)) || splat.getElementType().isUnsignedInteger())
    return {};
  return builder.create<arith::ConstantOp>(splat.resizeSplat(typeOf(input).clone(shape)));
}

Value ImportBuilder::relayout(Value input, const Relayout &order, RankedTensorType type) {
  if (order.isReshape() && input.getType() == type)
    return input;
  if (elementOf(input) == type.getElementType())
    if (Value splat = resizeSplat(*this, input, type.getShape()))
      return splat;
  Value result = create<RelayoutOp>(type, input, order);
  auto op = result.getDefiningOp<RelayoutOp>();
  return op && !op.getSplit().empty() ? separateShuffle(*this, op) : result;
}

Value ImportBuilder::reshape(Value input, Ints shape) {
  return relayout(input, Relayout::reshape(llvm::product_of(shape)), typeOf(input).clone(shape));
}

Value ImportBuilder::transpose(Value input, Ints permutation) {
  auto shape = llvm::map_to_vector(permutation, [&](int64_t axis) { return shapeOf(input)[axis]; });
  return relayout(input, Relayout::transpose(shapeOf(input), permutation),
                  typeOf(input).clone(shape));
}

Value ImportBuilder::bitcast(Value input, Type element) {
  return relayout(input, Relayout::reshape(typeOf(input).getNumElements()),
                  typeOf(input).clone(element));
}

static Value gatherLanes(ImportBuilder &builder, Value map, ArrayRef<int32_t> indices,
                         double padValue) {
  int64_t channels = channelsOf(map), pads = llvm::count(indices, -1);
  if (pads == 0)
    return builder.channelMap(map, ChannelMap(channels, indices.vec()));
  // Each padded lane has a constant channel of its own, so that the map repeats none.
  std::vector<int32_t> entries = indices.vec();
  auto next = static_cast<int32_t>(channels);
  for (int32_t &entry : entries)
    if (entry < 0)
      entry = next++;
  RankedTensorType type = withChannels(map, pads);
  Value padding = builder.constant(type.getShape(), type.getElementType(), padValue);
  return builder.channelMap({map, padding}, ChannelMap({channels, pads}, std::move(entries)));
}

Value gatherAlong(ImportBuilder &builder, Value map, MapAxis axis, ArrayRef<int32_t> indices,
                  double padValue) {
  ArrayRef<int64_t> shape = shapeOf(map);
  if (isSequence(indices, shape[axis]))
    return map;
  if (axis == Lanes)
    return gatherLanes(builder, map, indices, padValue);
  std::array axes = {sequence(shape[Images]), sequence(shape[Lines]), sequence(shape[Columns])};
  axes[axis].assign(indices);
  return builder.create<PixelMapOp>(withSize(map, axis, std::ssize(indices)), map, axes[Images],
                                    axes[Lines], axes[Columns],
                                    llvm::is_contained(indices, -1) ? padValue : 0);
}

namespace {
/// The sizes of what lies outside and inside a factor, on its map axis.
struct Surroundings {
  int64_t outer = 1;
  int64_t inner = 1;
};
} // namespace

static Surroundings surroundingsOf(const Frame &frame, const Frame::Factor &factor) {
  Surroundings around;
  for (const Frame::Factor &other : frame.factors)
    if (other.mapAxis == factor.mapAxis && &other != &factor)
      (&other < &factor ? around.outer : around.inner) *= other.size;
  return around;
}

Value gatherIn(ImportBuilder &builder, Frame frame, Value input, int64_t axis,
               ArrayRef<int32_t> indices, double padValue) {
  Frame::Factor &factor = frame.isolate(axis);
  factor.size = shapeOf(input)[axis];
  Value map = frame.toFeatureMap(builder, input);
  auto [outer, inner] = surroundingsOf(frame, factor);
  SmallVector<int32_t> entries;
  for (int64_t block = 0; block < outer; ++block)
    for (int32_t index : indices)
      for (int64_t offset = 0; offset < inner; ++offset)
        entries.push_back(
            index < 0 ? -1 : static_cast<int32_t>((block * factor.size + index) * inner + offset));
  factor.size = std::ssize(indices);
  return frame.toTensor(builder, gatherAlong(builder, map, factor.mapAxis, entries, padValue));
}

/// Where `indices` into rows of `width` pick the same columns from each row that they pick: the
/// rows, and the columns.
static std::optional<std::array<SmallVector<int32_t>, 2>> separate(ArrayRef<int32_t> indices,
                                                                   int32_t width) {
  if (llvm::is_contained(indices, -1))
    return std::nullopt;
  size_t block = indices.size();
  for (size_t i = 1; i < indices.size(); ++i)
    if (indices[i] / width != indices[i - 1] / width)
      block = std::gcd(block, i);
  auto columns = llvm::map_to_vector(indices, [&](int32_t index) { return index % width; });
  for (size_t period = 1; period <= block; ++period) {
    if (block % period != 0 ||
        ArrayRef(columns).drop_front(period) != ArrayRef(columns).drop_back(period))
      continue;
    SmallVector<int32_t> rows;
    for (size_t i = 0; i < indices.size(); i += period)
      rows.push_back(indices[i] / width);
    columns.truncate(period);
    return {{rows, columns}};
  }
  return std::nullopt;
}

Value ImportBuilder::gather(Value input, int64_t axis, ArrayRef<int32_t> indices, double padValue) {
  SmallVector<int64_t> shape(shapeOf(input));
  if (isSequence(indices, shape[axis]))
    return input;
  if (axis == std::ssize(shape) - 1 && isConstant(input))
    return gatherLanes(*this, input, indices, padValue);
  Frame frame = Frame::of(input);
  SmallVector<int64_t> order = frame.tensorOrder();
  llvm::erase_if(order, [&](int64_t factor) { return frame.factors[factor].tensorAxis != axis; });

  // Exporters write slices and resizes as gathers on a flattened map. Take its axes one by one.
  if (order.size() > 1) {
    int64_t rows = frame.factors[order.front()].size, width = shape[axis] / rows;
    if (auto parts = separate(indices, static_cast<int32_t>(width))) {
      SmallVector<int64_t> split = shape;
      split[axis] = rows;
      split.insert(split.begin() + axis + 1, width);
      Value picked =
          gather(gather(reshape(input, split), axis, (*parts)[0]), axis + 1, (*parts)[1]);
      shape[axis] = std::ssize(indices);
      return reshape(picked, shape);
    }
  }
  return gatherIn(*this, frame, input, axis, indices, padValue);
}

/// Gathers on every axis. The pixel map comes last, where a window can absorb it.
static Value gatherAll(ImportBuilder &builder, Value input, double padValue,
                       function_ref<SmallVector<int32_t>(int64_t)> indicesOf) {
  Frame frame = Frame::of(input);
  llvm::SmallSetVector<int64_t, 4> axes;
  for (Frame::Factor factor : frame.factors)
    if (factor.mapAxis == Lanes)
      axes.insert(factor.tensorAxis);
  axes.insert_range(llvm::seq(frame.rank));
  for (int64_t axis : axes)
    input = builder.gather(input, axis, indicesOf(axis), padValue);
  return input;
}

Value ImportBuilder::slice(Value input, Ints starts, Ints sizes, Ints steps) {
  return gatherAll(*this, input, 0, [&](int64_t axis) {
    return sequence(sizes[axis], starts[axis], steps.empty() ? 1 : steps[axis]);
  });
}

Value ImportBuilder::pad(Value input, Ints before, Ints after, double value) {
  return gatherAll(*this, input, value, [&](int64_t axis) {
    int64_t size = shapeOf(input)[axis];
    SmallVector<int32_t> indices = sequence(before[axis] + size + after[axis], -before[axis]);
    std::ranges::replace_if(indices, [&](int32_t index) { return index < 0 || index >= size; }, -1);
    return indices;
  });
}

Value ImportBuilder::tile(Value input, Ints shape) {
  if (Value splat = resizeSplat(*this, input, shape))
    return splat;
  return gatherAll(*this, input, 0, [&](int64_t axis) {
    auto size = static_cast<int32_t>(shapeOf(input)[axis]);
    return llvm::map_to_vector(sequence(shape[axis]), [&](int32_t index) { return index % size; });
  });
}

/// If `maps` all pick from one map along `axis` alone, the gather that gives their concat.
static Value rejoinPixels(ImportBuilder &builder, ValueRange maps, MapAxis axis) {
  Value whole;
  SmallVector<int32_t> indices;
  for (Value map : maps) {
    auto part = map.getDefiningOp<PixelMapOp>();
    if (!part || (whole && part.getInput() != whole))
      return {};
    whole = part.getInput();
    for (auto [other, entries] : llvm::enumerate(part.getAxes()))
      if (other == axis ? llvm::is_contained(entries, -1)
                        : !isSequence(entries, shapeOf(whole)[other]))
        return {};
    llvm::append_range(indices, part.getAxes()[axis]);
  }
  return gatherAlong(builder, whole, axis, indices);
}

static Value concatMaps(ImportBuilder &builder, ValueRange maps, MapAxis axis) {
  auto sizes = llvm::map_to_vector(maps, [&](Value map) { return shapeOf(map)[axis]; });
  if (axis == Lanes)
    return builder.channelMap(maps, ChannelMap::concat(sizes));
  if (Value whole = rejoinPixels(builder, maps, axis))
    return whole;
  return builder.create<PixelConcatOp>(withSize(maps.front(), axis, llvm::sum_of(sizes)), maps,
                                       int64_t{axis});
}

Value concatIn(ImportBuilder &builder, Frame frame, ValueRange inputs, int64_t axis) {
  Frame::Factor &factor = frame.isolate(axis);
  auto [outer, inner] = surroundingsOf(frame, factor);
  SmallVector<Value> maps;
  for (Value input : inputs) {
    factor.size = shapeOf(input)[axis];
    maps.push_back(frame.toFeatureMap(builder, input));
  }
  // Where other factors lie outside the axis, the operands take turns.
  SmallVector<int32_t> entries;
  for (int64_t block = 0; block < outer; ++block) {
    int64_t start = 0;
    for (Value input : inputs) {
      int64_t run = shapeOf(input)[axis] * inner;
      entries.append(sequence(run, start + block * run));
      start += outer * run;
    }
  }
  factor.size = std::ssize(entries) / outer / inner;
  Value joined = concatMaps(builder, maps, factor.mapAxis);
  return frame.toTensor(builder, gatherAlong(builder, joined, factor.mapAxis, entries));
}

Value ImportBuilder::concat(ValueRange inputs, int64_t axis) {
  if (inputs.size() == 1)
    return inputs.front();
  auto telling = [&](Value input) { return std::pair(priorityOf(input), shapeOf(input)[axis]); };
  Value model =
      *llvm::max_element(inputs, [&](Value a, Value b) { return telling(a) < telling(b); });
  return concatIn(*this, Frame::of(model), inputs, axis);
}

} // namespace accel
