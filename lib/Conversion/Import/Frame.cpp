#include "Frame.h"

using namespace mlir;

namespace accel {

Value machineTensorOf(Value value) {
  if (auto relayout = value.getDefiningOp<RelayoutOp>())
    value = relayout.getInput();
  Operation *op = value.getDefiningOp();
  bool computed =
      op && isAccel(op) && !isa<HostOp>(op) && shapeOf(value).size() == 4 && !isConstant(value);
  return computed ? value : Value();
}

Priority priorityOf(Value value) {
  // A longer search could make the import quadratic, and few graphs do this much before a conv.
  constexpr size_t mostOps = 32;
  Value map = machineTensorOf(value);
  if (!map)
    return Priority::None;
  llvm::SmallSetVector<Operation *, 16> seen;
  seen.insert(map.getDefiningOp());
  for (size_t next = 0; next < seen.size(); ++next) {
    if (next == mostOps || isa<WindowOpInterface, MatmulOp>(seen[next]))
      return Priority::Fixed;
    for (Value operand : seen[next]->getOperands())
      if (Value source = machineTensorOf(operand))
        seen.insert(source.getDefiningOp());
  }
  return Priority::Guessed;
}

Frame Frame::natural(ArrayRef<int64_t> shape) {
  Frame frame;
  frame.rank = std::ssize(shape);
  for (int64_t axis = 0; axis < frame.rank; ++axis)
    frame.factors.push_back(
        {shape[axis], axis, static_cast<MapAxis>(std::max<int64_t>(axis + 4 - frame.rank, 0))});
  return frame;
}

std::optional<Frame> Frame::between(ArrayRef<int64_t> tensor, const Relayout &order,
                                    ArrayRef<int64_t> map) {
  auto loops = order.loopsByAxis(map);
  if (!loops)
    return std::nullopt;
  Frame frame;
  frame.rank = std::ssize(tensor);
  SmallVector<int64_t> strides = denseStrides(tensor);
  // A loop and a tensor axis each cover a range of strides. Where the two overlap is a factor.
  for (MapAxis mapAxis : {Images, Lines, Columns, Lanes})
    for (Relayout::Loop loop : (*loops)[mapAxis])
      for (int64_t axis = 0; axis < frame.rank; ++axis) {
        int64_t low = std::max(loop.stride, strides[axis]);
        int64_t high = std::min(loop.stride * loop.size, strides[axis] * tensor[axis]);
        if (low >= high)
          continue;
        if (high % low != 0)
          return std::nullopt;
        frame.factors.push_back({high / low, axis, mapAxis, low});
      }
  return frame;
}

Frame Frame::of(Value value) {
  auto relayout = value.getDefiningOp<RelayoutOp>();
  if (!relayout || !machineTensorOf(value))
    return natural(shapeOf(value));
  // Joining pixel axes is free, and may give them factors in common with the tensor's.
  SmallVector<int64_t> map(shapeOf(relayout.getInput()));
  for (MapAxis axis : {Lines, Images, Images}) {
    if (std::optional<Frame> frame = between(shapeOf(value), relayout.getOrder().inverse(), map))
      return *frame;
    map[Columns] *= std::exchange(map[axis], 1);
  }
  return natural(shapeOf(value));
}

SmallVector<int64_t> Frame::tensorShape() const {
  SmallVector<int64_t> shape(rank, 1);
  for (const Factor &factor : factors)
    shape[factor.tensorAxis] *= factor.size;
  return shape;
}

SmallVector<int64_t> Frame::mapShape() const {
  SmallVector<int64_t> shape(4, 1);
  for (const Factor &factor : factors)
    shape[factor.mapAxis] *= factor.size;
  return shape;
}

SmallVector<int64_t> Frame::tensorOrder() const {
  auto order = llvm::to_vector(llvm::seq<int64_t>(std::ssize(factors)));
  llvm::sort(order, [&](int64_t a, int64_t b) {
    return std::tuple(factors[a].tensorAxis, factors[b].weight, a) <
           std::tuple(factors[b].tensorAxis, factors[a].weight, b);
  });
  return order;
}

void Frame::regroup(function_ref<bool(Factor)> goesInside) {
  SmallVector<Factor> all = std::exchange(factors, {});
  for (MapAxis axis : {Images, Lines, Columns, Lanes})
    for (bool inside : {false, true})
      llvm::copy_if(all, std::back_inserter(factors), [&](Factor factor) {
        return factor.mapAxis == axis && goesInside(factor) == inside;
      });
}

int64_t Frame::sizeOn(MapAxis axis, Test counts) const {
  int64_t size = 1;
  for (Factor factor : factors)
    if (factor.mapAxis == axis && counts(factor))
      size *= factor.size;
  return size;
}

void Frame::gatherWindow(Test combined) {
  llvm::erase_if(factors, [](Factor factor) { return factor.size == 1; });
  SmallVector<int64_t> map = mapShape();
  auto isWhole = [&](MapAxis axis) {
    return llvm::is_contained({int64_t{1}, map[axis]}, sizeOn(axis, combined));
  };
  if (sizeOn(Images, combined) > 1 || !isWhole(Lines) || !isWhole(Columns))
    for (Factor &factor : factors)
      if (factor.mapAxis != Lanes)
        factor.mapAxis = combined(factor) ? Columns : Lines;
  regroup(combined);
}

/// An axis of size 1 has left no trace of where it belongs, so this follows what exporters do.
Frame::Factor &Frame::addUnitFactor(int64_t axis) {
  SmallVector<int64_t> map = mapShape();
  bool stacksChannels = rank > 4 && llvm::any_of(factors, [&](Factor factor) {
                          return factor.mapAxis == Lanes && std::abs(factor.tensorAxis - axis) == 1;
                        });
  MapAxis mapAxis = Images;
  if (axis > 0 && (map[Lanes] == 1 || stacksChannels))
    mapAxis = Lanes;
  else if (axis > 0 && (map[Lines] == 1 || map[Columns] == 1))
    mapAxis = map[Columns] == 1 && (map[Lines] > 1 || axis == rank - 1) ? Columns : Lines;
  auto *place = llvm::find_if(factors, [&](Factor factor) {
    return std::pair(factor.mapAxis, factor.tensorAxis) > std::pair(mapAxis, axis);
  });
  return *factors.insert(place, {1, axis, mapAxis});
}

Frame::Factor &Frame::isolate(int64_t axis) {
  auto onAxis = [&](Factor factor) { return factor.tensorAxis == axis; };
  auto *first = llvm::find_if(factors, onAxis);
  if (first == factors.end())
    return addUnitFactor(axis);
  SmallVector<int64_t> shape = tensorShape();
  if (first->mapAxis != Lanes && llvm::any_of(factors, [&](Factor other) {
        return onAxis(other) && other.mapAxis == Lanes;
      })) {
    *this = natural(shape);
    return factors[axis];
  }
  first->size = shape[axis];
  factors.erase(std::remove_if(first + 1, factors.end(), onAxis), factors.end());
  return *first;
}

Frame Frame::resized(ArrayRef<int64_t> shape) const {
  Frame frame = *this;
  for (auto [axis, size] : llvm::enumerate(tensorShape())) {
    auto tensorAxis = static_cast<int64_t>(axis);
    if (size == shape[axis])
      continue;
    if (shape[axis] != 1) {
      frame.isolate(tensorAxis).size = shape[axis];
      continue;
    }
    for (Factor &factor : frame.factors)
      if (factor.tensorAxis == tensorAxis)
        factor.size = 1;
  }
  return frame;
}

static Relayout mapToTensor(const Frame &frame) {
  return Relayout::transpose(
      llvm::map_to_vector(frame.factors, [](Frame::Factor factor) { return factor.size; }),
      frame.tensorOrder());
}

Value Frame::toFeatureMap(ImportBuilder &builder, Value tensor) const {
  return builder.relayout(tensor, mapToTensor(*this).inverse(), typeOf(tensor).clone(mapShape()));
}

Value Frame::toTensor(ImportBuilder &builder, Value map) const {
  return builder.relayout(map, mapToTensor(*this), typeOf(map).clone(tensorShape()));
}

} // namespace accel
