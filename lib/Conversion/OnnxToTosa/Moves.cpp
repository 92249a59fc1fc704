// The ops that move elements to places that are known beforehand.
#include "Node.h"

using namespace mlir;

namespace accel::onnx {

static Results lowerSlice(OnnxNode &n) {
  Value x = n[0];
  Shape starts = n.integers("starts"), axes = n.axes();
  Shape steps = n.integers("steps", Shape(starts.size(), 1));
  for (auto [axis, start, step] : llvm::zip(axes, starts, steps)) {
    int64_t size = shapeOf(x)[axis], count = n.resultShape()[axis];
    int64_t first = std::clamp<int64_t>(start < 0 ? start + size : start, 0, size - 1);
    x = n.gather(x, axis, sequence(count, first, count > 1 ? step : 1));
  }
  return x;
}

static Results lowerSplit(OnnxNode &n) {
  SmallVector<Value> parts;
  int64_t axis = n.axis(), first = 0;
  for (unsigned result : llvm::seq(n.op->getNumResults())) {
    // A result without elements is absent.
    int64_t count =
        isa<NoneType>(n.op->getResult(result).getType()) ? 0 : n.resultShape(result)[axis];
    parts.push_back(count == 0 ? Value() : n.slice(n[0], axis, first, count));
    first += count;
  }
  return parts;
}

static Results lowerConcat(OnnxNode &n) {
  auto parts = llvm::filter_to_vector(n.inputs, [](Value part) { return static_cast<bool>(part); });
  return n.concat(parts, llvm::mod(n.integer("axis"), rankOf(parts.front())));
}

/// The position of an axis of `size` that a pad of that mode copies to `position`.
static int64_t padSource(StringRef mode, int64_t position, int64_t size) {
  if (mode == "wrap")
    return llvm::mod(position, size);
  if (mode == "edge" || size == 1)
    return std::clamp<int64_t>(position, 0, size - 1);
  int64_t folded = llvm::mod(position, 2 * size - 2);
  return std::min(folded, 2 * size - 2 - folded);
}

static Results lowerPad(OnnxNode &n) {
  Value x = n[0];
  Shape pads = n.integers("pads"), axes = n.axes(), before(rankOf(x)), after(rankOf(x));
  StringRef mode = n.text("mode");
  for (auto [index, axis] : llvm::enumerate(axes)) {
    before[axis] = pads[index];
    after[axis] = pads[axes.size() + index];
    if (mode == "constant")
      continue;
    // Negative pads crop first.
    int64_t first = std::max<int64_t>(-before[axis], 0);
    int64_t size = shapeOf(x)[axis] - first + std::min<int64_t>(after[axis], 0);
    if (size < 1)
      return "its negative pads leave nothing of the input";
    x = n.gather(
        x, axis,
        llvm::map_to_vector(sequence(n.resultShape()[axis], -first - before[axis]),
                            [&](int64_t at) { return first + padSource(mode, at, size); }));
  }
  if (mode != "constant")
    return x;
  if (!n[2]) {
    bool isUnsigned = elementOf(n.op->getOperand(0)).isUnsignedInteger();
    return n.pad(x, before, after, isUnsigned ? limitOf(elementOf(x), false) : n.real("value"));
  }
  if (std::optional<double> value = getSplatValue(n[2]))
    return n.pad(x, before, after, *value);
  Value inside = n.pad(n.constant(shapeOf(x), n.integerType(1), 1), before, after, 0);
  return n.select(inside, n.pad(x, before, after, 0), n.reshape(n[2], {}));
}

static Results lowerDepthToSpace(OnnxNode &n) {
  Ints in = shapeOf(n[0]), out = n.resultShape();
  int64_t block = n.integer("blocksize");
  Value moved = n.text("mode") == "CRD"
                    ? n.transpose(n.reshape(n[0], {in[0], out[1], block, block, in[2], in[3]}),
                                  {0, 1, 4, 2, 5, 3})
                    : n.transpose(n.reshape(n[0], {in[0], block, block, out[1], in[2], in[3]}),
                                  {0, 3, 4, 1, 5, 2});
  return n.reshape(moved, out);
}

static Results lowerSpaceToDepth(OnnxNode &n) {
  Ints in = shapeOf(n[0]), out = n.resultShape();
  int64_t block = n.integer("blocksize");
  Value blocks = n.reshape(n[0], {in[0], in[1], out[2], block, out[3], block});
  return n.reshape(n.transpose(blocks, n.text("mode") == "CRD" ? Shape{0, 1, 3, 5, 2, 4}
                                                               : Shape{0, 3, 5, 1, 2, 4}),
                   out);
}

static Results lowerTrilu(OnnxNode &n) {
  Ints plane = shapeOf(n[0]).take_back(2);
  SmallVector<double> kept;
  int64_t diagonal = n.integer("k");
  bool upper = n.integer("upper") != 0;
  for (int64_t row : llvm::seq(plane[0]))
    for (int64_t column : llvm::seq(plane[1]))
      kept.push_back(upper ? column - row >= diagonal : column - row <= diagonal);
  return n.select(n.constant(plane, n.integerType(1), kept), n[0], 0.0);
}

void addMoves(Patterns &patterns) {
  for (StringRef name : {"Flatten", "Reshape", "Squeeze", "Unsqueeze"})
    patterns[name] = {[](OnnxNode &n) { return n.reshape(n[0], n.resultShape()); }, Picks};
  for (StringRef name : {"Expand", "Tile"})
    patterns[name] = {[](OnnxNode &n) { return n.broadcastTo(n[0], n.resultShape()); }, Picks};
  patterns["Concat"] = {lowerConcat, Picks};
  patterns["DepthToSpace"] = {lowerDepthToSpace, Picks};
  patterns["Pad"] = {lowerPad, Orders};
  patterns["Slice"] = {lowerSlice, Picks};
  patterns["SpaceToDepth"] = {lowerSpaceToDepth, Picks};
  patterns["Split"] = {lowerSplit, Picks};
  patterns["Transpose"] = {
      [](OnnxNode &n) {
        int64_t rank = rankOf(n[0]);
        return rank < 2 ? n[0]
                        : n.transpose(n[0], n.integers("perm", sequence(rank, rank - 1, -1)));
      },
      Picks};
  patterns["Trilu"] = {lowerTrilu};
}

} // namespace accel::onnx
