#include "Grid.h"

#include <bit>

using namespace mlir;

namespace accel::linalg_import {

/// Larger constants are left to the ops that fold whole tensors.
static constexpr int64_t maxPoints = 1 << 20;

Cell toCell(Type type, double value) {
  auto real = dyn_cast<FloatType>(type);
  if (!real)
    return type.isInteger(1) ? -Cell{value != 0} : static_cast<Cell>(value);
  APFloat rounded(value);
  bool inexact = false;
  rounded.convert(real.getFloatSemantics(), APFloat::rmNearestTiesToEven, &inexact);
  return std::bit_cast<Cell>(rounded.convertToDouble());
}

double toNumber(Type type, Cell cell) {
  if (type.isFloat())
    return std::bit_cast<double>(cell);
  return static_cast<double>(type.isInteger(1) ? cell & 1 : cell);
}

/// `shape`, with 1 for every axis along which the dense array in `bytes` repeats itself.
static SmallVector<int64_t> varyingShape(Ints shape, ArrayRef<uint8_t> bytes) {
  SmallVector<int64_t> varying(shape);
  size_t block = bytes.size();
  for (int64_t &size : varying) {
    size_t step = block / size;
    bool repeats = true;
    for (size_t start = 0; repeats && size > 1 && start < bytes.size(); start += block)
      repeats = bytes.slice(start, block - step) == bytes.slice(start + step, block - step);
    size = repeats ? 1 : size;
    block = step;
  }
  return varying;
}

SmallVector<int64_t> varyingShape(const ConstantData &data) {
  return varyingShape(data.type.getShape(), data.bytes);
}

Grid Grid::uniform(Type type, size_t loops, Cell cell) {
  return {type, SmallVector<int64_t>(loops, 1), {cell}};
}

static void advance(MutableArrayRef<int64_t> point, Ints shape) {
  for (size_t loop = shape.size(); loop-- > 0 && ++point[loop] == shape[loop];)
    point[loop] = 0;
}

std::optional<Grid> Grid::generate(Type type, Ints shape, Rule rule) {
  int64_t points = llvm::product_of(shape);
  if (points > maxPoints && !llvm::is_contained(shape, points))
    return std::nullopt;
  Grid grid{type, SmallVector<int64_t>(shape), {}};
  for (SmallVector<int64_t> point(shape.size()); points-- > 0; advance(point, shape)) {
    std::optional<Cell> cell = rule(point);
    if (!cell)
      return std::nullopt;
    grid.cells.push_back(*cell);
  }
  SmallVector<int64_t> varying =
      varyingShape(shape, {reinterpret_cast<const uint8_t *>(grid.cells.data()),
                           grid.cells.size() * sizeof(Cell)});
  if (varying == grid.shape)
    return grid;
  return generate(type, varying, [&](Ints point) { return grid.at(point); });
}

std::optional<Grid> Grid::combine(Type type, ArrayRef<const Grid *> operands, Rule rule) {
  SmallVector<int64_t> shape = operands.front()->shape;
  for (const Grid *operand : operands)
    for (auto [size, own] : llvm::zip_equal(shape, operand->shape))
      size = std::max(size, own);
  SmallVector<Cell> cells(operands.size());
  return generate(type, shape, [&](Ints point) {
    for (auto [cell, operand] : llvm::zip_equal(cells, operands))
      cell = operand->at(point);
    return rule(cells);
  });
}

Cell Grid::at(Ints point) const {
  int64_t index = 0;
  for (auto [size, position] : llvm::zip_equal(shape, point))
    index = size == 1 ? index : index * size + position;
  return cells[index];
}

SmallVector<double> Grid::getNumbers() const {
  return llvm::map_to_vector(cells, [&](Cell cell) { return toNumber(type, cell); });
}

} // namespace accel::linalg_import
