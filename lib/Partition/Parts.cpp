#include "Parts.h"

using namespace mlir;

namespace accel::partition {

static RankedTensorType typeFor(Value like, const Box &box, int64_t channels) {
  return typeOf(like).clone({box[0].size(), box[1].size(), box[2].size(), channels});
}

static bool covers(const Extent &has, const Extent &wanted) {
  return !has.empty() && has.box.contains(wanted.box) && llvm::includes(has.rows, wanted.rows);
}

Value Parts::place(Value value, size_t core) {
  if (core != host)
    value.getDefiningOp()->setAttr(coreAttrName, builder.getI64IntegerAttr(cores[core]));
  return value;
}

Value Parts::transfer(Value value, size_t from, size_t to) {
  if (from == to || to == host)
    return value;
  return TransferOp::create(builder, value.getLoc(), value.getType(), value, cores[from],
                            cores[to]);
}

Operation *Parts::copy(Operation *op, ValueRange operands, const Box &box, int64_t channels,
                       size_t core) {
  Operation *result = builder.clone(*op);
  result->setOperands(operands);
  result->getResult(0).setType(typeFor(op->getResult(0), box, channels));
  place(result->getResult(0), core);
  return result;
}

std::vector<int32_t> Parts::channelsIn(Value value, const Rows &rows) const {
  std::vector<int32_t> channels;
  int64_t lanes = network.target.lanes;
  for (int32_t row : rows)
    for (int64_t channel = row * lanes; channel < std::min((row + 1) * lanes, channelsOf(value));
         ++channel)
      channels.push_back(static_cast<int32_t>(channel));
  return channels;
}

Value Parts::slice(Value parameter, const Rows &rows) {
  if (std::ssize(rows) == network.rowsOf(parameter))
    return parameter;
  return createChannelMap(builder, parameter.getLoc(), parameter,
                          ChannelMap(channelsOf(parameter), channelsIn(parameter, rows)));
}

Value Parts::crop(Value value, const Extent &has, const Extent &wanted, size_t core) {
  Location loc = value.getLoc();
  if (has.rows != wanted.rows) {
    Rows positions = llvm::map_to_vector(wanted.rows, [&](int32_t row) {
      return static_cast<int32_t>(llvm::lower_bound(has.rows, row) - has.rows.begin());
    });
    std::vector<int32_t> channels = channelsIn(value, positions);
    value = place(ChannelMapOp::create(builder, loc, withChannels(value, std::ssize(channels)),
                                       value, channels),
                  core);
  }
  if (has.box == wanted.box)
    return value;
  auto entries = [&](size_t axis) {
    return llvm::to_vector(llvm::seq(wanted.box[axis].begin - has.box[axis].begin,
                                     wanted.box[axis].end - has.box[axis].begin));
  };
  return place(PixelMapOp::create(builder, loc, typeFor(value, wanted.box, channelsOf(value)),
                                  value, entries(0), entries(1), entries(2)),
               core);
}

Value Parts::join(ValueRange parts, size_t axis, size_t core) {
  SmallVector<int64_t> shape(shapeOf(parts.front()));
  auto sizes = llvm::map_to_vector(parts, [&](Value part) { return shapeOf(part)[axis]; });
  shape[axis] = llvm::sum_of(sizes);
  RankedTensorType type = typeOf(parts.front()).clone(shape);
  Location loc = parts.front().getLoc();
  if (axis < 3)
    return place(PixelConcatOp::create(builder, loc, type, parts, static_cast<int64_t>(axis)),
                 core);
  return place(
      ChannelMapOp::create(builder, loc, type, parts, ChannelMap::concat(sizes).getEntries()),
      core);
}

/// `extent`, cut wherever an owner's part starts along the outermost axis of the grid that it
/// spans.
static std::pair<size_t, SmallVector<Extent, 0>> cutAtOwners(const Shares &shares,
                                                             const Extent &extent) {
  auto owners = llvm::make_filter_range(shares, [&](const Share &share) {
    return !share.owned.empty() && share.owned.box.intersect(extent.box).pixels() > 0;
  });
  SmallVector<Extent, 0> parts;
  for (size_t axis = 0; axis < 3; ++axis) {
    SmallVector<Interval> ranges;
    for (const Share &share : owners)
      ranges.push_back(share.owned.box[axis].intersect(extent.box[axis]));
    llvm::sort(ranges);
    ranges.erase(llvm::unique(ranges), ranges.end());
    if (ranges.size() == 1)
      continue;
    for (Interval range : ranges)
      parts.emplace_back(extent).box[axis] = range;
    return {axis, parts};
  }
  for (const Share &share : owners) {
    Extent part = {extent.box, {}};
    std::ranges::set_intersection(extent.rows, share.owned.rows, std::back_inserter(part.rows));
    if (!part.empty())
      parts.push_back(std::move(part));
  }
  return {3, parts};
}

Value Parts::assemble(int32_t layer, const Extent &extent, size_t core) {
  const Shares &all = shares[layer];
  // The host hands an input to any core of the I/O device, whose first core sends it on.
  if (Value input = network.layers[layer].result; network.layers[layer].isInput()) {
    bool isLocal = network.target.deviceIndexOf(cores[core]) == network.target.ioDevice;
    return transfer(crop(input, network.whole(input), extent, host), isLocal ? core : 0, core);
  }
  if (core != host && covers(all[core].computed, extent))
    return crop(computed.at({layer, core}), all[core].computed, extent, core);
  for (auto [owner, share] : llvm::enumerate(all))
    if (covers(share.owned, extent))
      return transfer(
          crop(computed.at({layer, owner}), share.computed, extent, core == host ? host : owner),
          owner, core);
  auto [axis, extents] = cutAtOwners(all, extent);
  // Rows are read where they lie, so later readers can share them. Pixels are copied together.
  auto parts = llvm::map_to_vector(extents, [&](const Extent &part) {
    return axis == 3 && part.box == boxOf(network.layers[layer].result)
               ? fetch(network.layers[layer].result, part, core)
               : assemble(layer, part, core);
  });
  return join(parts, axis, core);
}

Value Parts::redo(Operation *op, const Extent &extent, size_t core) {
  SmallVector<Rows> rows = network.operandRows(op, extent.rows);
  std::vector<int32_t> wanted = channelsIn(op->getResult(0), extent.rows);
  if (auto shuffle = dyn_cast<CyclicShuffleOp>(op)) {
    Extent all = {extent.box, rows.front()};
    Operation *rotated =
        copy(op, fetch(shuffle.getInput(), all, core), extent.box, channelsOf(shuffle), core);
    return crop(rotated->getResult(0), all, extent, core);
  }
  SmallVector<Value> operands;
  // The entry of the new map for each entry of the old one.
  std::vector<int32_t> renumbered;
  int32_t count = 0;
  for (auto [operand, used] : llvm::zip_equal(op->getOperands(), rows)) {
    size_t start = renumbered.size();
    renumbered.resize(start + channelsOf(operand), ChannelMap::filler);
    for (int32_t channel : channelsIn(operand, used))
      renumbered[start + channel] = count++;
    if (!used.empty())
      operands.push_back(fetch(operand, {extent.box, used}, core));
  }
  ArrayRef<int32_t> lanes = op->getAttrOfType<DenseI32ArrayAttr>("lanes");
  for (int32_t &entry : wanted)
    entry = lanes[entry] == ChannelMap::filler ? ChannelMap::filler : renumbered[lanes[entry]];
  Operation *map = copy(op, operands, extent.box, std::ssize(wanted), core);
  map->setAttr("lanes", builder.getDenseI32ArrayAttr(wanted));
  return map->getResult(0);
}

/// The host runs no shift matrices, and repeats no channels.
static bool isForMachineOnly(Operation *root) {
  std::optional<ChannelMap> map = root ? channelMapOf(root) : std::nullopt;
  return map && (llvm::isa<ShiftMatmulOp>(root) || repeatsEntries(map->getEntries()));
}

Value Parts::fetch(Value value, const Extent &extent, size_t core) {
  if (core == host && isForMachineOnly(rootOf(value)))
    core = 0;
  auto [entry, isNew] = fetched.try_emplace({value.getAsOpaquePointer(), core, extent});
  if (!isNew)
    return entry->second;
  if (int32_t layer = network.layerOf(value); layer >= 0)
    return entry->second = assemble(layer, extent, core);
  if (Operation *map = rootOf(value))
    return entry->second = redo(map, extent, core);
  return entry->second = crop(value, network.whole(value), extent, host);
}

} // namespace accel::partition
