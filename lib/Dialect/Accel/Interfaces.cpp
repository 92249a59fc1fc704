// What the ops answer through their interfaces.
#include "accel/Dialect/Accel/Queries.h"

using namespace mlir;
using namespace accel;

#include "accel/Dialect/Accel/Interfaces.cpp.inc"

ChannelMap ChannelMapOp::getChannelMap() {
  return {llvm::map_to_vector(getInputs(), channelsOf), getLanes().vec()};
}
ChannelMap ShiftMatmulOp::getChannelMap() {
  return {llvm::map_to_vector(getInputs(), channelsOf), getLanes().vec()};
}
ChannelMap CyclicShuffleOp::getChannelMap() {
  return ChannelMap::rotation(channelsOf(getInput()), getAmount());
}

/// An axis of size 1 that is broadcast lies under no window, and so is taken whole.
Box accel::boxUnderWindow(Operation *op, Value operand, Box box) {
  Window window = windowOf(op);
  for (size_t axis = 0; axis < box.size(); ++axis)
    box[axis] =
        (axis == 0 ? WindowAxis{} : window[axis - 1]).part(shapeOf(operand)[axis], box[axis]).first;
  return box;
}

void accel::padPart(Operation *op, Operation *part, const Box &box) {
  Window window = windowOf(op);
  for (size_t axis : {1, 2})
    window[axis - 1] = window[axis - 1].part(shapeOf(op->getOperand(0))[axis], box[axis]).second;
  if (auto windowed = dyn_cast<WindowOpInterface>(part))
    windowed.setPad(padsOf(window));
}

Box PixelMapOp::getOperandBox(Value, const Box &box) {
  Box read = {};
  for (auto [hull, axis, entries] : llvm::zip_equal(read, box, getAxes())) {
    for (int32_t entry : entries.slice(axis.begin, axis.size()))
      hull = entry < 0 ? hull : hull.hull({entry, entry + 1});
    hull = hull.empty() ? Interval{0, 1} : hull;
  }
  return read;
}

void PixelMapOp::adaptPart(Operation *part, const Box &box) {
  auto entries = [&, read = getOperandBox(getInput(), box)](size_t axis) {
    return llvm::map_to_vector(
        getAxes()[axis].slice(box[axis].begin, box[axis].size()),
        [&](int32_t entry) { return entry < 0 ? -1 : entry - read[axis].begin; });
  };
  auto map = cast<PixelMapOp>(part);
  map.setImages(entries(0));
  map.setLines(entries(1));
  map.setColumns(entries(2));
}

MutableArrayRef<OpOperand> RelayoutOp::getPerChannelOperands() {
  return getOperation()->getOpOperands().take_front(movesPixelsOnly() ? 1 : 0);
}

/// The matrix unit loads the tiles of a matrix of [inputs][outputs] as they lie, so the machine can
/// also turn that into the weights of plain 1x1 convs.
Side RelayoutOp::getSide() {
  if (movesPixelsOnly())
    return Side::Either;
  if (shapeOf(getInput()).size() != 4)
    return Side::Host;
  int64_t inputs = pixelsOf(getInput()), outputs = channelsOf(getInput());
  Operation *parent = getOperation()->getParentOp();
  bool transposesWeights =
      getType() == typeOf(getInput()).clone({outputs, 1, 1, inputs}) &&
      getOrder() == Relayout::transpose({inputs, outputs}, {1, 0}) &&
      llvm::all_of((isa<LayerOp>(parent) ? parent : getOperation())->getUses(), [](OpOperand &use) {
        auto conv = dyn_cast<GroupedConvOp>(use.getOwner());
        return conv && conv.getGroups() == 1 && &use == &conv.getWeightsMutable();
      });
  return transposesWeights ? Side::Either : Side::Host;
}

static bool isWide(Value value) {
  return isFloat(elementTypeOf(value)) || elementTypeOf(value) == ElementType::I32;
}

bool PoolOp::takesEpilogue() { return isWide(getResult()) || getKind() != PoolKind::Sum; }

bool ElementwiseOp::takesEpilogue() {
  using enum ElementwiseKind;
  if (getKind() == Cast || isComparison(getKind()))
    return false;
  auto hasResultType = [&](Value input) {
    return elementTypeOf(input) == elementTypeOf(getResult());
  };
  return isWide(getResult()) ||
         (llvm::is_contained({Copy, Maximum, Minimum, MaxNum, MinNum}, getKind()) &&
          llvm::all_of(getInputs(), hasResultType));
}
