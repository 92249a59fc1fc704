// Splits channel maps into the rows that the matrix unit must make, and the others.
#include "Layout.h"
#include "MapOps.h"
#include "accel/Dialect/Accel/HostSide.h"
#include "accel/Transforms/ChooseLayouts.h"

#include <map>

using namespace mlir;

namespace accel {

static bool needsMatrix(ChannelMap::RowKind kind, bool useSelects) {
  return kind == ChannelMap::RowKind::Shift || (kind == ChannelMap::RowKind::Select && !useSelects);
}

Value layout::createLegalMap(OpBuilder &builder, Operation *origin, ValueRange inputs,
                             const ChannelMap &map, int64_t lanes, bool useSelects) {
  SmallVector<int64_t> sizes = llvm::map_to_vector(inputs, channelsOf);
  int64_t firstShifted = llvm::sum_of(sizes);
  std::vector<int32_t> shifted, rest = map.getEntries();
  // Where each row is in `shifted`, so that equal rows are made once.
  std::map<std::vector<int32_t>, int64_t> starts;
  for (int64_t row = 0; row < rowsFor(map.size(), lanes); ++row) {
    if (!needsMatrix(map.getRow(row, lanes).kind, useSelects))
      continue;
    auto entries = MutableArrayRef(rest).drop_front(row * lanes).take_front(lanes);
    auto [start, isNew] = starts.try_emplace(entries.vec(), shifted.size());
    if (isNew)
      llvm::append_range(shifted, entries);
    for (auto [lane, entry] : llvm::enumerate(entries))
      if (entry != ChannelMap::filler)
        entry = static_cast<int32_t>(firstShifted + start->second + lane);
  }
  if (shifted.empty())
    return createMap(builder, origin, inputs, map);
  Value moved = createMap<ShiftMatmulOp>(builder, origin, inputs, ChannelMap(sizes, shifted));
  if (std::ssize(shifted) == map.size())
    return moved;
  SmallVector<Value> operands = inputs;
  operands.push_back(moved);
  sizes.push_back(channelsOf(moved));
  return createMap(builder, origin, operands, ChannelMap(sizes, std::move(rest)));
}

void legalizeChannelMaps(FunctionOpInterface function, int64_t lanes, bool useSelects) {
  for (Block &block : function.getFunctionBody()) {
    HostSide host(block);
    SmallVector<std::pair<ChannelMapOp, ChannelMap>, 0> illegal;
    for (ChannelMapOp op : block.getOps<ChannelMapOp>()) {
      std::optional<ChannelMap> map = host.runs(op) ? std::nullopt : channelMapOf(op);
      if (map && llvm::any_of(llvm::seq(layout::rowsFor(map->size(), lanes)), [&](int64_t row) {
            return needsMatrix(map->getRow(row, lanes).kind, useSelects);
          }))
        illegal.emplace_back(op, std::move(*map));
    }
    for (auto &[op, map] : illegal) {
      OpBuilder builder(op);
      op.replaceAllUsesWith(
          layout::createLegalMap(builder, op, op.getInputs(), map, lanes, useSelects));
      op.erase();
    }
  }
}

} // namespace accel
