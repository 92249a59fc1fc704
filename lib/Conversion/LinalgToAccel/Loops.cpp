#include "Loops.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace accel::linalg_import {

/// The loop and the factor of `loop * factor`.
static std::optional<std::pair<int64_t, int64_t>> matchTerm(AffineExpr term) {
  int64_t factor = 1;
  if (term.getKind() == AffineExprKind::Mul) {
    auto constant = dyn_cast<AffineConstantExpr>(cast<AffineBinaryOpExpr>(term).getRHS());
    factor = constant ? constant.getValue() : 0;
    term = cast<AffineBinaryOpExpr>(term).getLHS();
  }
  auto loop = dyn_cast<AffineDimExpr>(term);
  if (!loop || factor < 1 || factor >= 1 << 24)
    return std::nullopt;
  return std::pair<int64_t, int64_t>{loop.getPosition(), factor};
}

static std::optional<WindowLoops> matchWindow(linalg::LinalgOp op, AffineExpr index) {
  if (index.getKind() != AffineExprKind::Add)
    return std::nullopt;
  auto position = matchTerm(cast<AffineBinaryOpExpr>(index).getLHS());
  auto tap = matchTerm(cast<AffineBinaryOpExpr>(index).getRHS());
  SmallVector<utils::IteratorType> kinds = op.getIteratorTypesArray();
  if (!position || !tap || kinds[position->first] == kinds[tap->first])
    return std::nullopt;
  if (kinds[tap->first] == utils::IteratorType::parallel)
    std::swap(position, tap);
  return WindowLoops{position->first, tap->first, position->second, tap->second};
}

std::optional<Operand> Operand::of(linalg::LinalgOp op, OpOperand *operand) {
  if (!operand || op.isScalar(operand))
    return std::nullopt;
  Operand result{operand->get()};
  llvm::SmallDenseSet<int64_t> seen;
  for (auto [index, size] :
       llvm::zip_equal(op.getMatchingIndexingMap(operand).getResults(), shapeOf(result.value))) {
    if (isa<AffineConstantExpr>(index) && size == 1) {
      result.loops.push_back(noLoop);
      continue;
    }
    if (auto loop = dyn_cast<AffineDimExpr>(index)) {
      result.loops.push_back(loop.getPosition());
    } else {
      std::optional<WindowLoops> window = matchWindow(op, index);
      if (!window || !seen.insert(window->tap).second)
        return std::nullopt;
      result.windows.push_back(*window);
      result.loops.push_back(window->position);
    }
    if (!seen.insert(result.loops.back()).second)
      return std::nullopt;
  }
  return result;
}

namespace {
struct Arrangement {
  SmallVector<int64_t> permutation;
  SmallVector<int64_t> shape;
};
} // namespace

static Arrangement arrangementOf(const Operand &operand, ArrayRef<Loops> groups) {
  Arrangement result;
  Ints sizes = shapeOf(operand.value);
  for (const Loops &group : groups) {
    int64_t &size = result.shape.emplace_back(1);
    for (int64_t loop : group)
      if (loop != noLoop && operand.follows(loop)) {
        result.permutation.push_back(llvm::find(operand.loops, loop) - operand.loops.begin());
        size *= sizes[result.permutation.back()];
      }
  }
  for (int64_t axis : llvm::seq(std::ssize(sizes)))
    if (!llvm::is_contained(result.permutation, axis))
      result.permutation.push_back(axis);
  return result;
}

Value Operand::arrange(ImportBuilder &builder, ArrayRef<Loops> groups) const {
  auto [permutation, shape] = arrangementOf(*this, groups);
  return builder.relayout(value, Relayout::transpose(shapeOf(value), permutation),
                          typeOf(value).clone(shape));
}

Value Operand::restore(ImportBuilder &builder, Value arranged, ArrayRef<Loops> groups) const {
  Relayout order = Relayout::transpose(shapeOf(value), arrangementOf(*this, groups).permutation);
  return builder.relayout(arranged, order.inverse(), typeOf(arranged).clone(shapeOf(value)));
}

SmallVector<Loops> eachLoop(size_t count) {
  return llvm::map_to_vector(llvm::seq(count),
                             [](size_t loop) { return Loops{static_cast<int64_t>(loop)}; });
}

std::optional<Plane> Plane::of(ArrayRef<WindowLoops> windows, Ints loopSizes) {
  if (windows.size() > 2)
    return std::nullopt;
  Plane plane;
  for (auto [axis, window] : llvm::zip_equal(llvm::seq<size_t>(2 - windows.size(), 2), windows)) {
    plane.windows[axis] = window;
    plane.positions[axis] = loopSizes[window.position];
    plane.kernel[axis] = loopSizes[window.tap];
  }
  return plane;
}

WindowAxis Plane::getAxis(size_t axis) const {
  return {kernel[axis], windows[axis].stride, windows[axis].dilation};
}

Value Plane::trim(ImportBuilder &builder, Value input) const {
  SmallVector<int64_t> shape(shapeOf(input));
  for (size_t axis : {0, 1})
    if (WindowAxis window = getAxis(axis); window.outputSize(shape[axis + 1]) != positions[axis])
      shape[axis + 1] = window.span(positions[axis]);
  return builder.slice(input, {0, 0, 0, 0}, shape);
}

Value dropRepeats(ImportBuilder &builder, Value value) {
  if (SplatElementsAttr splat; matchPattern(value, m_Constant(&splat)))
    return builder.tile(value, SmallVector<int64_t>(shapeOf(value).size(), 1));
  std::optional<ConstantData> data = getConstantData(value);
  if (!data)
    return value;
  SmallVector<int64_t> shape = varyingShape(*data), strides = denseStrides(shapeOf(value));
  if (Ints(shape) == shapeOf(value))
    return value;
  SmallVector<int64_t> own = denseStrides(shape);
  return builder.constant(shape, data->type.getElementType(),
                          llvm::map_to_vector(llvm::seq(llvm::product_of(shape)), [&](int64_t at) {
                            return (*data)[linearize(delinearize(at, own), strides)];
                          }));
}

} // namespace accel::linalg_import
