#include "KnownValues.h"

#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

#include <numeric>

using namespace mlir;

namespace accel::linalg_import {

KnownValues::KnownValues(linalg::LinalgOp op)
    : op(op), sizes(op.getStaticLoopRanges()), hasOwnLoops(true) {}

KnownValues KnownValues::sweeping(linalg::LinalgOp op, Value input) {
  int64_t count = int64_t{1} << input.getType().getIntOrFloatBitWidth();
  std::vector<Cell> cells(count);
  std::iota(cells.begin(), cells.end(), -count / 2);
  KnownValues known;
  known.op = op;
  known.sizes = {count};
  known.grids[input] = std::make_unique<Grid>(Grid{input.getType(), {count}, std::move(cells)});
  return known;
}

const Grid *KnownValues::lookup(Value scalar) {
  if (auto found = grids.find(scalar); found != grids.end())
    return found->second.get();
  std::optional<Grid> grid = evaluate(scalar);
  return (grids[scalar] = grid ? std::make_unique<Grid>(std::move(*grid)) : nullptr).get();
}

std::optional<double> KnownValues::getUniform(Value scalar) {
  const Grid *grid = lookup(scalar);
  if (!grid || !grid->isUniform() || !grid->fitsDoubles())
    return std::nullopt;
  return toNumber(grid->type, grid->cells.front());
}

OpOperand *KnownValues::operandOf(Value scalar) {
  auto argument = dyn_cast<BlockArgument>(scalar);
  return op && argument && argument.getOwner() == op.getBlock() ? op.getMatchingOpOperand(argument)
                                                                : nullptr;
}

std::optional<Access> KnownValues::accessOf(Value scalar) {
  Access access;
  SmallVector<std::optional<Grid>> indices;
  if (auto extract = scalar.getDefiningOp<tensor::ExtractOp>()) {
    access.tensor = extract.getTensor();
    for (Value index : extract.getIndices()) {
      const Grid *grid = lookup(index);
      indices.push_back(grid ? std::optional(*grid) : std::nullopt);
    }
  } else if (OpOperand *operand = operandOf(scalar); operand && !op.isScalar(operand)) {
    access.tensor = operand->get();
    for (AffineExpr index : op.getMatchingIndexingMap(operand).getResults())
      indices.push_back(evaluate(index));
  } else {
    return std::nullopt;
  }
  for (auto [index, size] : llvm::zip_equal(indices, shapeOf(access.tensor))) {
    if (!index || llvm::any_of(index->cells, [&](Cell cell) { return cell < 0 || cell >= size; }))
      return std::nullopt;
    access.indices.push_back(std::move(*index));
  }
  return access;
}

std::optional<Grid> KnownValues::evaluate(AffineExpr index) {
  if (!hasOwnLoops)
    return std::nullopt;
  SmallVector<int64_t> shape = sizes;
  for (auto [loop, size] : llvm::enumerate(shape))
    size = index.isFunctionOfDim(loop) ? size : 1;
  AffineMap map = AffineMap::get(sizes.size(), 0, index);
  auto loop = dyn_cast<AffineDimExpr>(index);
  return Grid::generate(IndexType::get(index.getContext()), shape, [&](Ints point) {
    return loop ? point[loop.getPosition()] : map.compose(point).front();
  });
}

/// A scalar constant, or a tensor with one value throughout.
static std::optional<Cell> cellOfConstant(Value value) {
  Attribute attr;
  if (!matchPattern(value, m_Constant(&attr)))
    return std::nullopt;
  if (auto splat = dyn_cast<SplatElementsAttr>(attr))
    attr = splat.getSplatValue<Attribute>();
  if (auto integer = dyn_cast<IntegerAttr>(attr))
    return integer.getValue().trySExtValue();
  if (auto real = dyn_cast<FloatAttr>(attr))
    return toCell(real.getType(), real.getValueAsDouble());
  return std::nullopt;
}

static Cell cellAt(const ConstantData &data, int64_t index) {
  return data.element == ElementType::I64 ? data.integerAt(index)
                                          : toCell(data.type.getElementType(), data[index]);
}

std::optional<Grid> KnownValues::read(const Access &access) {
  Type element = elementOf(access.tensor);
  if (std::optional<Cell> cell = cellOfConstant(access.tensor))
    return Grid::uniform(element, sizes.size(), *cell);
  if (access.tensor.getDefiningOp<tensor::EmptyOp>())
    return Grid::uniform(element, sizes.size(), 0);
  std::optional<ConstantData> data = getConstantData(access.tensor);
  if (!data)
    return std::nullopt;
  SmallVector<const Grid *> indices;
  SmallVector<int64_t> strides;
  for (auto [index, size, stride] :
       llvm::zip_equal(access.indices, varyingShape(*data), denseStrides(shapeOf(access.tensor))))
    if (size > 1) {
      indices.push_back(&index);
      strides.push_back(stride);
    }
  if (indices.empty())
    return Grid::uniform(element, sizes.size(), cellAt(*data, 0));
  return Grid::combine(element, indices, [&](Ints position) {
    return cellAt(*data,
                  std::inner_product(strides.begin(), strides.end(), position.begin(), int64_t{0}));
  });
}

std::optional<Grid> KnownValues::evaluate(Value scalar) {
  Type type = scalar.getType();
  if (!type.isIntOrIndexOrFloat() || (!type.isIndex() && type.getIntOrFloatBitWidth() > 64))
    return std::nullopt;
  if (std::optional<Cell> cell = cellOfConstant(scalar))
    return Grid::uniform(type, sizes.size(), *cell);
  if (std::optional<Access> access = accessOf(scalar))
    return read(*access);
  if (auto index = scalar.getDefiningOp<linalg::IndexOp>())
    return evaluate(getAffineDimExpr(index.getDim(), scalar.getContext()));
  if (OpOperand *operand = operandOf(scalar)) {
    const Grid *grid = lookup(operand->get());
    return grid ? std::optional(*grid) : std::nullopt;
  }
  if (auto dim = scalar.getDefiningOp<tensor::DimOp>()) {
    std::optional<int64_t> axis = dim.getConstantIndex();
    auto source = dyn_cast<RankedTensorType>(dim.getSource().getType());
    if (!axis || !source || *axis < 0 || *axis >= source.getRank() || source.isDynamicDim(*axis))
      return std::nullopt;
    return Grid::uniform(type, sizes.size(), source.getDimSize(*axis));
  }
  Operation *source = scalar.getDefiningOp();
  if (!source || source->getNumOperands() == 0 || source->getNumResults() != 1)
    return std::nullopt;
  SmallVector<const Grid *> operands;
  for (Value operand : source->getOperands())
    if (!operands.emplace_back(lookup(operand)))
      return std::nullopt;
  return evaluateScalarOp(source, operands);
}

} // namespace accel::linalg_import
