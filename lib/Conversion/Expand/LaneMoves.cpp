// Moves values between pixels and lanes: by channel maps on parts, or by transposing tiles.
#include "Steps.h"
#include "accel/Target/Tuning.h"

using namespace mlir;

namespace accel::expansion {
namespace {

/// Factors of the source's elements, outermost first. A factor is known by its stride there.
using Loops = SmallVector<Relayout::Loop>;

/// The factors of a relayout by where they start and end. Each list is in the result's order.
struct Routes {
  Loops staysInPixels, toPixels, toLanes, staysInLanes;
  /// Of the source and of the result.
  Loops fromPixels, fromLanes, pixels, lanes;
};

} // namespace

static int64_t sizeOf(const Loops &loops) {
  return llvm::product_of(llvm::map_range(loops, [](Relayout::Loop loop) { return loop.size; }));
}

static Loops join(Loops outer, const Loops &inner) {
  outer.append(inner);
  return outer;
}

/// The source's offset for each step of `loops`.
static SmallVector<int32_t> offsetsOf(const Loops &loops) {
  SmallVector<int32_t> offsets = {0};
  for (Relayout::Loop loop : loops)
    for (int32_t outer : std::exchange(offsets, {}))
      offsets.append(sequence(loop.size, outer, loop.stride));
  return offsets;
}

/// The factors `wanted`, with their strides in a dense array of the factors `held` times `inner`.
static Loops within(const Loops &held, Loops wanted, int64_t inner = 1) {
  for (Relayout::Loop &loop : wanted)
    loop.stride = inner * sizeOf(Loops(std::next(llvm::find(held, loop)), held.end()));
  return wanted;
}

static std::optional<Routes> routesOf(const Relayout &order, Value input, ArrayRef<int64_t> shape) {
  auto axes = order.loopsByAxis({llvm::product_of(shape.drop_back()), shape.back()});
  if (!axes)
    return std::nullopt;
  Routes routes;
  int64_t channels = channelsOf(input);
  for (auto [endsInLanes, loops] : llvm::enumerate(*axes)) {
    for (Relayout::Loop loop : loops) {
      int64_t edge = std::clamp(channels, loop.stride, loop.stride * loop.size);
      if (edge % loop.stride != 0 || loop.stride * loop.size % edge != 0)
        return std::nullopt;
      for (Relayout::Loop part :
           Loops{{loop.stride * loop.size / edge, edge}, {edge / loop.stride, loop.stride}}) {
        if (part.size == 1)
          continue;
        bool startsInLanes = part.stride < channels;
        (startsInLanes ? routes.fromLanes : routes.fromPixels).push_back(part);
        (endsInLanes ? routes.lanes : routes.pixels).push_back(part);
        (endsInLanes     ? startsInLanes ? routes.staysInLanes : routes.toLanes
         : startsInLanes ? routes.toPixels
                         : routes.staysInPixels)
            .push_back(part);
      }
    }
  }
  for (Loops *loops : {&routes.fromPixels, &routes.fromLanes})
    llvm::sort(*loops, [](Relayout::Loop a, Relayout::Loop b) { return a.stride > b.stride; });
  return routes;
}

/// `map`, whose pixels are the factors `held`, with the pixels `wanted` in the given shape.
static Value movePixels(ImportBuilder &builder, Value map, const Loops &held, const Loops &wanted,
                        std::array<int64_t, 3> shape) {
  int64_t channels = channelsOf(map);
  return builder.create<RelayoutOp>(
      typeOf(map).clone({shape[0], shape[1], shape[2], channels}), map,
      Relayout(join(within(held, wanted, channels), {{channels, 1}})));
}

/// `pixels` as images like those of `like`, if they divide so.
static std::array<int64_t, 3> imagesLike(ArrayRef<int64_t> like, int64_t pixels) {
  if (pixels % (like[1] * like[2]) != 0)
    return {1, pixels, 1};
  return {pixels / (like[1] * like[2]), like[1], like[2]};
}

/// A channel map and an image for each step that leaves the lanes, and likewise into them. Where
/// whole rows move, as heads do, those maps are only addressing.
static Value moveByParts(ImportBuilder &builder, Value map, const Routes &routes,
                         ArrayRef<int64_t> shape) {
  SmallVector<int32_t> kept = offsetsOf(routes.staysInLanes);
  Loops held = routes.fromPixels;
  if (!routes.toPixels.empty())
    map = movePixels(builder, map, held, held, imagesLike(shape, sizeOf(held)));
  auto parts = llvm::map_to_vector(offsetsOf(routes.toPixels), [&](int32_t first) {
    auto entries = llvm::map_to_vector(kept, [&](int32_t offset) { return first + offset; });
    return builder.channelMap(map, ChannelMap(channelsOf(map), {entries.begin(), entries.end()}));
  });
  map = builder.create<PixelConcatOp>(
      withSize(parts.front(), 0, shapeOf(map)[0] * std::ssize(parts)), parts, int64_t{0});
  held = join(routes.toPixels, held);

  int64_t count = sizeOf(routes.toLanes);
  auto [images, lines, columns] =
      imagesLike(count > 1 ? shapeOf(map) : shape, sizeOf(routes.pixels));
  map = movePixels(builder, map, held, join(routes.toLanes, routes.pixels),
                   {count * images, lines, columns});
  parts.clear();
  for (int64_t part = 0; part < count; ++part)
    parts.push_back(builder.create<PixelMapOp>(withSize(map, 0, images), map,
                                               sequence(images, part * images), sequence(lines),
                                               sequence(columns), 0.0));
  SmallVector<int32_t> entries =
      offsetsOf(within(join(routes.toLanes, routes.staysInLanes), routes.lanes));
  return builder.channelMap(parts, ChannelMap(SmallVector<int64_t>(count, std::ssize(kept)),
                                              {entries.begin(), entries.end()}));
}

static Value transposeImages(ImportBuilder &builder, Value map) {
  ArrayRef<int64_t> shape = shapeOf(map);
  if (shape[1] == 1 && shape[3] == 1)
    return map;
  return builder.create<TransposeOp>(typeOf(map).clone({shape[0], shape[3], 1, shape[1]}), map);
}

/// Each transposition brings the next of `stops` into the lanes.
static Value moveByTiles(ImportBuilder &builder, Value map, const Routes &routes,
                         ArrayRef<Loops> stops) {
  Loops pixels = routes.fromPixels, lanes = routes.fromLanes;
  for (const Loops &stop : stops) {
    Loops images =
        llvm::filter_to_vector(pixels, [&](auto loop) { return !llvm::is_contained(stop, loop); });
    map = transposeImages(builder, movePixels(builder, map, pixels, join(images, stop),
                                              {sizeOf(images), sizeOf(stop), 1}));
    pixels = join(images, std::exchange(lanes, stop));
  }
  return movePixels(builder, map, pixels, routes.pixels, {1, sizeOf(routes.pixels), 1});
}

/// With one element in each pixel, any order is a move of pixels.
static Value moveOneByOne(ImportBuilder &builder, Value map, ArrayRef<Relayout> orders,
                          int64_t channels) {
  int64_t elements = typeOf(map).getNumElements();
  map = transposeImages(builder, builder.reshape(map, {pixelsOf(map), 1, 1, channelsOf(map)}));
  for (const Relayout &order : orders)
    map = builder.create<RelayoutOp>(typeOf(map).clone({1, elements, 1, 1}), map, order);
  return transposeImages(builder, builder.reshape(map, {elements / channels, channels, 1, 1}));
}

static Value move(ImportBuilder &builder, Value map, ArrayRef<Relayout> orders,
                  ArrayRef<int64_t> shape, int64_t lanes) {
  std::optional<Routes> routes =
      orders.size() == 1 ? routesOf(orders.front(), map, shape) : std::nullopt;
  if (!routes)
    return moveOneByOne(builder, map, orders, shape.back());
  int64_t stay = sizeOf(routes->staysInPixels), out = sizeOf(routes->toPixels),
          in = sizeOf(routes->toLanes), kept = sizeOf(routes->staysInLanes);
  auto rows = [&](int64_t channels) { return llvm::divideCeilSigned(channels, lanes); };
  auto tileCost = [&](int64_t images, int64_t lines, int64_t channels) {
    return images * rows(channels) * (rows(lines) * lanes + tuning::rowsForAPart);
  };
  int64_t byParts = stay * out * in * rows(kept) + (out + in) * tuning::rowsForAPart;
  int64_t once = kept == 1 ? tileCost(stay, in, out) : INT64_MAX;
  int64_t twice = tileCost(in, stay, out * kept) + tileCost(out, in * kept, stay);
  if (byParts <= std::min(once, twice) || out * in == 1)
    return moveByParts(builder, map, *routes, shape);
  if (once <= twice)
    return moveByTiles(builder, map, *routes, routes->lanes);
  return moveByTiles(builder, map, *routes, {routes->staysInPixels, routes->lanes});
}

/// The moves that carry a result of the machine's ops on to more of them.
static DenseSet<Operation *> findInnerMoves(Block &body) {
  DenseSet<Operation *> fromMachine, inner;
  auto isOfMachine = [](Operation *op) {
    return isa_and_present<ComputeOpInterface, EpilogueOpInterface>(op);
  };
  for (Operation &op : body)
    if (isa<MoveOpInterface>(op) && llvm::any_of(op.getOperands(), [&](Value operand) {
          return isOfMachine(operand.getDefiningOp()) ||
                 fromMachine.contains(operand.getDefiningOp());
        }))
      fromMachine.insert(&op);
  for (Operation &op : llvm::reverse(body))
    if (fromMachine.contains(&op) && llvm::any_of(op.getUsers(), [&](Operation *user) {
          return isOfMachine(user) || inner.contains(user);
        }))
      inner.insert(&op);
  return inner;
}

void expandLaneMoves(Block &body, int64_t lanes) {
  DenseSet<Operation *> inner = findInnerMoves(body);
  for (RelayoutOp op : llvm::filter_to_vector(body.getOps<RelayoutOp>(),
                                              [&](auto op) { return inner.contains(op); })) {
    if (shapeOf(op).size() != 4 || op.movesPixelsOnly() ||
        byteSize(elementTypeOf(op.getResult())) > 4)
      continue;
    // The machine holds only what has rank 4.
    SmallVector<Relayout, 1> orders = {op.getOrder()};
    Value input = op.getInput();
    for (RelayoutOp earlier;
         shapeOf(input).size() != 4 && (earlier = input.getDefiningOp<RelayoutOp>());
         input = earlier.getInput())
      if (std::optional<Relayout> both = earlier.getOrder().then(orders.front()))
        orders.front() = *both;
      else
        orders.insert(orders.begin(), earlier.getOrder());
    if (shapeOf(input).size() == 4 && typeOf(input).getNumElements() <= axisLimit)
      replaceWith(op, [&](ImportBuilder &builder) {
        return builder.create<RelayoutOp>(op.getType(),
                                          move(builder, input, orders, shapeOf(op), lanes));
      });
  }
}

} // namespace accel::expansion
