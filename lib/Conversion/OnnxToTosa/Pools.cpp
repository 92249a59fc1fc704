// Pools in any number of dimensions.
#include "Node.h"

using namespace mlir;

namespace accel::onnx {

Value slide(OnnxNode &n, PoolKind kind, Value input, SmallVector<WindowAxis> window) {
  Value x = n.moveAxis(input, 1, rankOf(input) - 1);
  // Two axes at a time, from the last. Whatever lies outside them counts as images, and inside as
  // channels.
  for (int64_t last = std::ssize(window); last > 0; last -= 2) {
    int64_t first = std::max<int64_t>(last - 1, 1);
    Shape sizes(shapeOf(x));
    Shape from = {llvm::product_of(Ints(sizes).take_front(first)), 1, 1,
                  llvm::product_of(Ints(sizes).drop_front(last + 1))};
    Shape to = from;
    Window plane;
    for (int64_t axis : llvm::seq_inclusive(first, last)) {
      int64_t own = 2 - (last - axis);
      WindowAxis &along = plane[own - 1] = window[axis - 1];
      from[own] = std::exchange(sizes[axis], to[own] = n.resultShape()[axis + 1]);
      // With ceil_mode, the last window may reach past the pads.
      along.padAfter = std::max<int64_t>(along.span(to[own]) - along.padBefore - from[own], 0);
    }
    x = n.reshape(n.pool({kind, n.reshape(x, from), plane, typeOf(x).clone(to)}), sizes);
  }
  return n.moveAxis(x, rankOf(x) - 1, 1);
}

Results averagePool(OnnxNode &n, Value input) {
  SmallVector<WindowAxis> window = n.window(n.integers("kernel_shape"));
  auto overhangs = [&](size_t axis) {
    return window[axis].dilation > 1 &&
           window[axis].outputSize(shapeOf(input)[axis + 2]) < n.resultShape()[axis + 2];
  };
  if (n.integer("count_include_pad") && llvm::any_of(llvm::seq(window.size()), overhangs))
    return "runtimes disagree on the divisor of a dilated window that ceil_mode adds";
  if (n.integer("count_include_pad"))
    for (auto [axis, along] : llvm::enumerate(window))
      input = n.padAxis(input, static_cast<int64_t>(axis) + 2, std::exchange(along.padBefore, 0),
                        along.padAfter, 0);
  return slide(n, PoolKind::Average, input, window);
}

static Results lowerMaxPool(OnnxNode &n) {
  if (n.isUsed(1))
    return "its indices are used";
  return slide(n, PoolKind::Max, n[0], n.window(n.integers("kernel_shape")));
}

static Shape spatialAxes(OnnxNode &n) { return sequence(rankOf(n[0]) - 2, 2); }

static Results lowerLpPool(OnnxNode &n) {
  auto power = static_cast<double>(n.integer("p"));
  Value terms = n.apply(ElementwiseKind::Pow, {n.apply(ElementwiseKind::Abs, {n[0]}), power});
  Value sums = n.has("kernel_shape")
                   ? slide(n, PoolKind::Sum, terms, n.window(n.integers("kernel_shape")))
                   : n.reduce(PoolKind::Sum, terms, spatialAxes(n));
  return n.apply(ElementwiseKind::Pow, {sums, 1 / power});
}

static Results lowerLrn(OnnxNode &n) {
  int64_t size = n.integer("size"), channels = shapeOf(n[0])[1];
  Value squares = n.padAxis(n.mul(n[0], n[0]), 1, (size - 1) / 2, size / 2, 0);
  Value sums = n.slice(squares, 1, 0, channels);
  for (int64_t first : llvm::seq<int64_t>(1, size))
    sums = n.add(sums, n.slice(squares, 1, first, channels));
  Value base = n.add(n.mul(sums, n.real("alpha") / static_cast<double>(size)), n.real("bias"));
  return n.mul(n[0], n.apply(ElementwiseKind::Pow, {base, -n.real("beta")}));
}

void addPools(Patterns &patterns) {
  patterns["AveragePool"] = {[](OnnxNode &n) { return averagePool(n, n[0]); }};
  patterns["GlobalAveragePool"] = {
      [](OnnxNode &n) { return n.reduce(PoolKind::Average, n[0], spatialAxes(n)); }, Widens};
  patterns["GlobalLpPool"] = patterns["LpPool"] = {lowerLpPool, Widens};
  patterns["GlobalMaxPool"] = {
      [](OnnxNode &n) { return n.reduce(PoolKind::Max, n[0], spatialAxes(n)); }, Picks};
  patterns["LRN"] = {lowerLrn, Widens};
  patterns["MaxPool"] = {lowerMaxPool, Picks};
}

} // namespace accel::onnx
