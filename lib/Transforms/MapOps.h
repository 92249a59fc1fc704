// Creates the ops that compute a channel map.
#ifndef ACCEL_TRANSFORMS_MAPOPS_H
#define ACCEL_TRANSFORMS_MAPOPS_H

#include "accel/Dialect/Accel/Queries.h"

namespace accel::layout {

/// Creates an op with the location and the discardable attributes of `origin`.
template <typename Op, typename... Args>
Op createLike(mlir::OpBuilder &builder, mlir::Operation *origin, Args &&...args) {
  auto op = Op::create(builder, origin->getLoc(), std::forward<Args>(args)...);
  op->setDiscardableAttrs(origin->getDiscardableAttrDictionary());
  return op;
}

/// An `accel.channel_map` or `accel.shift_matmul` of those `inputs` that `map` uses. It is not
/// composed with the maps that give them.
template <typename Op = ChannelMapOp>
mlir::Value createMap(mlir::OpBuilder &builder, mlir::Operation *origin, mlir::ValueRange inputs,
                      const ChannelMap &map) {
  MappedValues used = composeMaps(inputs, map, [](mlir::Operation *) { return false; });
  return createLike<Op>(builder, origin, withChannels(inputs.front(), map.size()), used.inputs,
                        used.map.getEntries());
}

/// `map` as ops that the machine runs; see `legalizeChannelMaps`.
mlir::Value createLegalMap(mlir::OpBuilder &builder, mlir::Operation *origin,
                           mlir::ValueRange inputs, const ChannelMap &map, int64_t lanes,
                           bool useSelects);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_MAPOPS_H
