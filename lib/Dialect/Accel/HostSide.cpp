#include "accel/Dialect/Accel/HostSide.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"

using namespace mlir;

namespace accel {

static Side sideOf(Operation *op) {
  if (auto move = dyn_cast<MoveOpInterface>(op))
    return move.getSide() == Side::Machine && isConstant(op->getResult(0)) ? Side::Host
                                                                           : move.getSide();
  bool hasInstruction = isa<ComputeOpInterface, EpilogueOpInterface, LayerOp>(op);
  return hasInstruction ? Side::Machine : Side::Host;
}

namespace {

/// Finds the moves that give some value twice. It takes the ops of a block in order.
class RepeatedValues {
public:
  bool arriveIn(Operation *move) {
    Value result = move->getResult(0);
    if (isConstant(result))
      return false;
    Contents all;
    for (Value operand : llvm::make_filter_range(move->getOperands(), std::not_fn(isConstant))) {
      Contents own = known.lookup_or(
          operand, Contents{{llvm::from_range, ArrayRef(operand)}, sizeOf(operand)});
      all.origins.insert_range(own.origins);
      all.values += own.values;
    }
    std::optional<ChannelMap> map = channelMapOf(move);
    all.values =
        std::min(all.values, map ? pixelsOf(result) * countChannels(*map) : sizeOf(result));
    auto pixels = dyn_cast<PixelMapOp>(move);
    bool repeats = all.values > llvm::sum_of(llvm::map_range(all.origins, sizeOf)) ||
                   (map && repeatsEntries(map->getEntries())) ||
                   (pixels && llvm::any_of(pixels.getAxes(), repeatsEntries));
    if (!repeats)
      known[result] = std::move(all);
    // The matrix unit cannot move wider values.
    return repeats && (!map || byteSize(elementTypeOf(result)) <= byteSize(ElementType::I32));
  }

private:
  /// A tensor holds at most so many `values`, which moves have taken from these `origins`.
  struct Contents {
    llvm::SmallDenseSet<Value> origins;
    int64_t values = 0;
  };
  static int64_t sizeOf(Value value) { return typeOf(value).getNumElements(); }
  static int64_t countChannels(const ChannelMap &map) {
    return map.size() - llvm::count(map.getEntries(), ChannelMap::filler);
  }

  DenseMap<Value, Contents> known;
};

} // namespace

HostSide::HostSide(Block &body) {
  SmallVector<Operation *> open;
  RepeatedValues repeated;
  for (Operation &op : body) {
    Side side = sideOf(&op);
    if (side == Side::Either && shapeOf(op.getResult(0)).size() == 4 && repeated.arriveIn(&op))
      continue;
    // The machine holds feature maps only.
    if (side == Side::Host ||
        (side == Side::Either &&
         (shapeOf(op.getResult(0)).size() != 4 ||
          llvm::all_of(op.getOperands(), [&](Value operand) { return provides(operand); }))))
      sources.insert(&op);
    else if (side == Side::Either)
      open.push_back(&op);
  }
  for (Operation *op : llvm::reverse(open))
    if (llvm::all_of(op->getUsers(), [&](Operation *user) { return runs(user); }))
      sinks.insert(op);
}

} // namespace accel
