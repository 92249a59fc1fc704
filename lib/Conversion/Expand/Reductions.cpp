// Brings reductions along the channels, and the broadcasts after them, into the machine's forms.
#include "Steps.h"

#include "accel/Dialect/Accel/Fusion.h"

using namespace mlir;

namespace accel::expansion {

/// Channels `first` to `first + count` of each of the runs of `width`.
static Value partOfRuns(ImportBuilder &builder, Value map, int64_t width, int64_t first,
                        int64_t count) {
  std::vector<int32_t> entries;
  for (int64_t start = first; start < channelsOf(map); start += width)
    llvm::append_range(entries, sequence(count, start));
  return builder.channelMap(map, ChannelMap(channelsOf(map), std::move(entries)));
}

/// Combines the halves of each run until one channel is left. An odd one out joins at the end.
static Value reduceByHalves(ImportBuilder &builder, ReduceOp op) {
  ElementwiseKind step = combinerOf(op.getKind());
  Value map = builder.elementwise(ElementwiseKind::Cast, op.getInput(), elementOf(op));
  if (op.getInputZp() != 0)
    map = builder.elementwise(ElementwiseKind::Sub,
                              {map, builder.scalarLike(map, static_cast<double>(op.getInputZp()))});
  SmallVector<Value> odd;
  for (int64_t width = channelsOf(map) / channelsOf(op); width > 1; width /= 2) {
    if (width % 2 != 0)
      odd.push_back(partOfRuns(builder, map, width, width - 1, 1));
    Value low = partOfRuns(builder, map, width, 0, width / 2);
    map = builder.elementwise(step, {low, partOfRuns(builder, map, width, width / 2, width / 2)});
  }
  for (Value other : odd)
    map = builder.elementwise(step, {map, other});
  return map;
}

static Value reduceRuns(ImportBuilder &builder, ReduceOp op) {
  Value input = op.getInput();
  Type element = elementOf(input);
  int64_t width = channelsOf(input) / channelsOf(op);
  if (op.getKind() != PoolKind::Sum || convResultElement(element, element) != elementOf(op) ||
      width == 1)
    return reduceByHalves(builder, op);
  return builder.conv(input, builder.constant({channelsOf(op), 1, 1, width}, element, 1), {}, {},
                      {op.getInputZp()});
}

/// Whether `value` is a uniform rescale to i32 of a narrow value, or of another such rescale.
static bool isWidened(Value value) {
  auto rescale = value.getDefiningOp<RescaleOp>();
  return rescale && uniformlyMapped(rescale) && elementTypeOf(value) == ElementType::I32 &&
         (isWideningRescale(rescale) || isWidened(rescale.getInput()));
}

/// The rescales that give such a `value`, on what `change` makes of their narrow input.
static Value widenLater(ImportBuilder &builder, Value value, function_ref<Value(Value)> change) {
  auto rescale = value.getDefiningOp<RescaleOp>();
  Value input = isWideningRescale(rescale) ? change(rescale.getInput())
                                           : widenLater(builder, rescale.getInput(), change);
  auto forEachChannel = [&](Value factors) {
    return builder.constant(channelsOf(input), elementOf(factors), *getSplatValue(factors));
  };
  return builder.clone(
      rescale, {input, forEachChannel(rescale.getMultiplier()), forEachChannel(rescale.getShift())},
      typeOf(input).clone(elementOf(value)));
}

void expandReductions(Block &body) {
  for (ReduceOp op : llvm::make_early_inc_range(body.getOps<ReduceOp>())) {
    auto widen = op.getInput().getDefiningOp<RescaleOp>();
    if (channelsOf(op) > 1 || channelsOf(op.getInput()) == 1)
      replaceWith(op, [&](ImportBuilder &builder) { return reduceRuns(builder, op); });
    else if (op.getKind() != PoolKind::Sum && widen && widensExactly(widen))
      replaceWith(op, [&](ImportBuilder &builder) {
        return widenLater(builder, widen, [&](Value narrow) {
          return builder.create<ReduceOp>(withChannels(narrow, 1), op.getKind(), narrow);
        });
      });
  }
  // An element-wise op takes such rescales in, and is as fast as its narrow operands.
  for (ChannelMapOp op : llvm::make_early_inc_range(body.getOps<ChannelMapOp>()))
    if (Value source = broadcastSourceOf(op);
        source && isWidened(source) && !llvm::is_contained(op.getLanes(), ChannelMap::filler) &&
        coreOf(source.getDefiningOp()) == coreOf(op) &&
        llvm::all_of(op->getUsers(), llvm::IsaPred<ElementwiseOp>))
      replaceWith(op, [&](ImportBuilder &builder) {
        return widenLater(builder, source, [&](Value narrow) {
          return builder.channelMap(narrow, op.getChannelMap());
        });
      });
}

} // namespace accel::expansion
