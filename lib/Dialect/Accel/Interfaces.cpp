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

Box PixelMapOp::getOperandBox(OpOperand &, const Box &box) {
  Box read = {};
  for (auto [hull, axis, entries] : llvm::zip_equal(read, box, getAxes())) {
    for (int32_t entry : entries.slice(axis.begin, axis.size()))
      hull = entry < 0 ? hull : hull.hull({entry, entry + 1});
    hull = hull.empty() ? Interval{0, 1} : hull;
  }
  return read;
}

void PixelMapOp::adaptPart(Operation *part, const Box &box) {
  auto entries = [&, read = getOperandBox(getInputMutable(), box)](size_t axis) {
    return llvm::map_to_vector(
        getAxes()[axis].slice(box[axis].begin, box[axis].size()),
        [&](int32_t entry) { return entry < 0 ? -1 : entry - read[axis].begin; });
  };
  auto map = cast<PixelMapOp>(part);
  map.setImages(entries(0));
  map.setLines(entries(1));
  map.setColumns(entries(2));
}

Box PixelConcatOp::getOperandBox(OpOperand &operand, const Box &box) {
  Box read = box;
  for (Value earlier : getInputs().take_front(operand.getOperandNumber())) {
    int32_t size = boxOf(earlier)[getAxis()].size();
    read[getAxis()].begin -= size;
    read[getAxis()].end -= size;
  }
  return read.intersect(boxOf(operand.get()));
}

Box MatmulOp::getOperandBox(OpOperand &operand, const Box &box) {
  if (&operand == &getInputMutable())
    return box;
  auto [first, last] = std::ranges::minmax(getPicks().slice(box[0].begin, box[0].size()));
  Box read = boxOf(getMatrices());
  read[0] = {first, last + 1};
  return read;
}

void MatmulOp::adaptPart(Operation *part, const Box &box) {
  int32_t first = getOperandBox(getMatricesMutable(), box)[0].begin;
  cast<MatmulOp>(part).setPicks(llvm::map_to_vector(getPicks().slice(box[0].begin, box[0].size()),
                                                    [&](int32_t pick) { return pick - first; }));
}

MutableArrayRef<OpOperand> RelayoutOp::getPerChannelOperands() {
  return getOperation()->getOpOperands().take_front(movesPixelsOnly() ? 1 : 0);
}

Side RelayoutOp::getSide() { return movesPixelsOnly() ? Side::Either : Side::Host; }

static bool isWide(Value value) {
  return isFloat(elementTypeOf(value)) || elementTypeOf(value) == ElementType::I32;
}

bool PoolOp::takesEpilogue() { return isWide(getResult()) || getKind() != PoolKind::Sum; }

bool ReduceOp::takesEpilogue() {
  return getKind() != PoolKind::Sum ||
         (isWide(getResult()) && elementTypeOf(getInput()) != ElementType::I32);
}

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
