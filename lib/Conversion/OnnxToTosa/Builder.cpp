#include "Builder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel::onnx {

Shape broadcastShape(ArrayRef<Ints> shapes) {
  Shape result;
  for (Ints sizes : shapes) {
    if (sizes.size() > result.size())
      result.insert(result.begin(), sizes.size() - result.size(), 1);
    for (auto [size, own] : llvm::zip(llvm::reverse(result), llvm::reverse(sizes)))
      size = std::max(size, own);
  }
  return result;
}

Shape sequence(int64_t count, int64_t first, int64_t step) {
  return llvm::map_to_vector(llvm::seq(count), [&](int64_t i) { return first + i * step; });
}

Value Builder::apply(ElementwiseKind kind, ArrayRef<Operand> operands) {
  int64_t rank = 0;
  Type element = floatType();
  for (const Operand &operand : operands)
    if (operand.value) {
      rank = std::max(rank, rankOf(operand.value));
      if (kind != ElementwiseKind::Select || &operand != operands.begin())
        element = elementOf(operand.value);
    }
  auto inputs = llvm::map_to_vector(operands, [&](const Operand &operand) {
    return operand.value ? withRank(operand.value, rank)
                         : constant(Shape(rank, 1), element, operand.number);
  });
  if (kind == ElementwiseKind::Sqrt)
    return map("math.sqrt", inputs);
  if (kind == ElementwiseKind::Div)
    return map(element.isFloat() ? "arith.divf" : "arith.divsi", inputs);
  return elementwise(kind, inputs);
}

Value Builder::limit(Value input, double low, double high) {
  double lowest = limitOf(elementOf(input), false), highest = limitOf(elementOf(input), true);
  if (low <= lowest && high >= highest)
    return input;
  return clamp(input, std::clamp(std::min(low, high), lowest, highest),
               std::clamp(high, lowest, highest), false);
}

Value Builder::moveZeroPoint(Value input, Type element, int64_t from, int64_t to) {
  Rescale step = byOne({.element = element, .inputZp = from, .outputZp = to});
  step.input = withRank(input, std::max<int64_t>(rankOf(input), 1));
  step.inputUnsigned = elementOf(input).isUnsignedInteger();
  step.outputUnsigned = element.isUnsignedInteger();
  return reshape(rescale(step), shapeOf(input));
}

Value Builder::withRank(Value input, int64_t rank) {
  Shape sizes(rank - rankOf(input), 1);
  llvm::append_range(sizes, shapeOf(input));
  return reshape(input, sizes);
}

Value Builder::along(Value values, int64_t axis, int64_t rank) {
  Shape sizes(rank, 1);
  if (sizeOf(values) > 1)
    sizes[axis] = sizeOf(values);
  return reshape(values, sizes);
}

Value Builder::broadcastTo(Value input, Ints sizes) {
  input = withRank(input, std::ssize(sizes));
  if (shapeOf(input) == sizes)
    return input;
  Shape multiples(sizes);
  for (auto [multiple, size] : llvm::zip_equal(multiples, shapeOf(input)))
    multiple /= size;
  return create<tosa::TileOp>(typeOf(input).clone(sizes), input, shape(multiples));
}

Value Builder::moveAxis(Value input, int64_t from, int64_t to) {
  if (from == to)
    return input;
  Shape order = sequence(rankOf(input));
  order.erase(order.begin() + from);
  order.insert(order.begin() + to, from);
  return transpose(input, order);
}

Value Builder::gather(Value input, int64_t axis, Value indices) {
  int64_t size = shapeOf(input)[axis], rest = sizeOf(input) / size, count = sizeOf(indices);
  Value rows = moveAxis(input, axis, 0);
  Shape sizes(shapeOf(rows));
  sizes.front() = count;
  rows = reshape(rows, {1, size, rest});
  Value picked = create<tosa::GatherOp>(typeOf(input).clone({1, count, rest}), rows,
                                        reshape(indices, {1, count}));
  picked = moveAxis(reshape(picked, sizes), 0, axis);
  sizes.assign(shapeOf(picked));
  sizes.insert(sizes.erase(sizes.begin() + axis), shapeOf(indices).begin(), shapeOf(indices).end());
  return reshape(picked, sizes);
}

Value Builder::gather(Value input, int64_t axis, Ints indices) {
  int64_t count = std::ssize(indices);
  if (indices == Ints(sequence(count, indices.front())))
    return slice(input, axis, indices.front(), count);
  return gather(input, axis, constant(count, integerType(32), llvm::to_vector_of<double>(indices)));
}

Value Builder::reverse(Value input, int64_t axis) {
  return create<tosa::ReverseOp>(input.getType(), input, static_cast<uint32_t>(axis));
}

Value Builder::reduce(PoolKind kind, Value input, Ints axes) {
  if (kind == PoolKind::Average) {
    Value sums = reduce(PoolKind::Sum, input, axes);
    int64_t count = sizeOf(input) / sizeOf(sums);
    return div(sums, static_cast<double>(count));
  }
  if (elementOf(input).isInteger(1))
    return cast(reduce(kind, cast(input, integerType(8)), axes), elementOf(input));
  // In an NCHW map, this leaves the channels for last: the machine has fewer ways to combine those.
  for (int64_t axis : llvm::reverse(llvm::seq(rankOf(input))))
    if (int64_t size = shapeOf(input)[axis]; size > 1 && llvm::is_contained(axes, axis))
      input = combineAlong(kind, input, axis, {size});
  return input;
}

Value Builder::generic(ValueRange inputs, ArrayRef<AffineMap> maps, RankedTensorType type,
                       Body body) {
  auto rank = static_cast<unsigned>(type.getRank());
  unsigned loops = maps.front().getNumDims();
  Type element = type.getElementType();
  SmallVector<AffineMap> all(maps);
  all.push_back(builder.getMultiDimIdentityMap(loops).getMajorSubMap(rank));
  if (rank == 0)
    all.back() = AffineMap::get(loops, 0, builder.getContext());
  SmallVector<utils::IteratorType> kinds(rank, utils::IteratorType::parallel);
  kinds.resize(loops, utils::IteratorType::reduction);
  Value init = loops > rank ? constant(type.getShape(), element, 0)
                            : create<tensor::EmptyOp>(type.getShape(), element);
  return create<linalg::GenericOp>(type, inputs, init, all, kinds,
                                   [&](OpBuilder &nested, Location, ValueRange scalars) {
                                     ImplicitLocOpBuilder inside(loc, nested);
                                     Value value = body(inside, scalars.drop_back());
                                     if (loops > rank && element.isFloat())
                                       value = arith::AddFOp::create(inside, scalars.back(), value);
                                     else if (loops > rank)
                                       value = arith::AddIOp::create(inside, scalars.back(), value);
                                     linalg::YieldOp::create(inside, value);
                                   });
}

Value Builder::map(ValueRange inputs, RankedTensorType type, Body body) {
  return generic(inputs, broadcastMaps(inputs, type.getShape()), type, body);
}

Value Builder::map(StringRef name, ValueRange inputs) {
  RankedTensorType type =
      typeOf(inputs.front()).clone(broadcastShape(llvm::map_to_vector(inputs, shapeOf)));
  return map(inputs, type, [&](ImplicitLocOpBuilder &inside, ValueRange scalars) {
    return inside.create(OperationState(loc, name, scalars, type.getElementType()))->getResult(0);
  });
}

Value Builder::buildSlice(Value input, int64_t axis, int64_t first, int64_t count, int64_t step) {
  return step == 1 ? TosaBuilder::buildSlice(input, axis, first, count, step)
                   : gather(input, axis, sequence(count, first, step));
}

Value Builder::buildPad(Value input, Ints before, Ints after, double value, RankedTensorType type) {
  // TOSA does not crop.
  if (llvm::any_of(llvm::concat<const int64_t>(before, after),
                   [](int64_t amount) { return amount < 0; })) {
    auto added = [](Ints amounts) {
      return llvm::map_to_vector(amounts,
                                 [](int64_t amount) { return std::max<int64_t>(amount, 0); });
    };
    input = pad(input, added(before), added(after), value);
    for (auto [axis, low] : llvm::enumerate(before))
      input = slice(input, static_cast<int64_t>(axis), std::max<int64_t>(-low, 0),
                    type.getDimSize(axis));
    return input;
  }
  Shape padding;
  for (auto [low, high] : llvm::zip_equal(before, after))
    padding.append({low, high});
  Value amounts = shape(padding);
  return create<tosa::PadOp>(type, input, amounts, constant(1, elementOf(input), value));
}

} // namespace accel::onnx
