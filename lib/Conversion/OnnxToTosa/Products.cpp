// Matrix products.
#include "Node.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/SetVector.h"

#include <map>

using namespace mlir;

namespace accel::onnx {

Value multiply(Builder &b, const Factors &factors) {
  Value left = factors.input, right = factors.weights;
  bool hasRows = rankOf(left) > 1, hasColumns = rankOf(right) > 1;
  left = hasRows ? left : b.withRank(left, 2);
  right = hasColumns ? right : b.reshape(right, {sizeOf(right), 1});
  int64_t rows = shapeOf(left).take_back(2).front(), depth = channelsOf(left),
          columns = channelsOf(right);
  Shape sizes = broadcastShape({shapeOf(left).drop_back(2), shapeOf(right).drop_back(2)});
  int64_t batches = llvm::product_of(sizes);
  auto stacked = [&](Value x, int64_t height, int64_t width) {
    Shape all = sizes;
    all.append({height, width});
    return b.reshape(b.broadcastTo(x, all), {batches, height, width});
  };
  // One matrix on the right meets all rows at once.
  bool isDense = sizeOf(right) == depth * columns;
  left = isDense ? b.reshape(left, {1, batches * rows, depth}) : stacked(left, rows, depth);
  right = isDense ? b.reshape(right, {1, depth, columns}) : stacked(right, depth, columns);
  Type element = elementOf(left);
  Type sum = element.isInteger(8) ? b.integerType(32) : element;
  Value leftZp = b.zeroPoint(element, factors.inputZp),
        rightZp = b.zeroPoint(element, factors.weightZp);
  Value product = b.create<tosa::MatMulOp>(
      RankedTensorType::get({shapeOf(left)[0], shapeOf(left)[1], columns}, sum), left, right,
      leftZp, rightZp);
  if (hasRows)
    sizes.push_back(rows);
  if (hasColumns)
    sizes.push_back(columns);
  product = b.reshape(product, sizes);
  return factors.bias ? b.add(product, factors.bias) : product;
}

Value oriented(OnnxNode &n, Value matrices, StringRef flag) {
  int64_t rank = rankOf(matrices);
  return n.integer(flag) && rank > 1 ? n.moveAxis(matrices, rank - 1, rank - 2) : matrices;
}

static Results lowerGemm(OnnxNode &n) {
  auto scaled = [&](Value x, StringRef factor) {
    return n.real(factor) == 1 ? x : n.mul(x, n.real(factor));
  };
  Value left = oriented(n, n[0], "transA"), right = oriented(n, n[1], "transB");
  Value product = scaled(multiply(n, {left, right}), "alpha");
  return n[2] && n.real("beta") != 0 ? n.add(product, scaled(n[2], "beta")) : product;
}

/// A label for each axis of a term. Those of an ellipsis are negative, and count from its end.
static Shape labelsOf(StringRef term, int64_t rank) {
  auto [front, back] = term.split("...");
  Shape labels(front.begin(), front.end());
  int64_t hidden = rank - std::ssize(front) - std::ssize(back);
  labels.append(sequence(hidden, -hidden));
  labels.append(back.begin(), back.end());
  return labels;
}

static Results lowerEinsum(OnnxNode &n) {
  std::string equation = n.text("equation").str();
  llvm::erase(equation, ' ');
  auto [terms, resultTerm] = StringRef(equation).split("->");
  SmallVector<Shape> labels;
  std::map<int64_t, int64_t> sizes, uses;
  for (auto [term, input] : llvm::zip(llvm::to_vector(llvm::split(terms, ',')), n.inputs))
    for (auto [label, size] :
         llvm::zip_equal(labels.emplace_back(labelsOf(term, rankOf(input))), shapeOf(input))) {
      sizes[label] = std::max(sizes[label], size);
      ++uses[label];
    }
  // The loops: the result's labels, and then the others.
  llvm::SetVector<int64_t> loops;
  if (StringRef(equation).contains("->"))
    loops.insert_range(labelsOf(resultTerm, std::ssize(n.resultShape())));
  else
    for (auto [label, count] : uses)
      if (label < 0 || count == 1)
        loops.insert(label);
  loops.insert_range(llvm::make_first_range(sizes));
  Shape loopSizes = llvm::map_to_vector(loops, [&](int64_t label) { return sizes[label]; });
  SmallVector<AffineMap> maps;
  for (auto [own, input] : llvm::zip_equal(labels, n.inputs))
    maps.push_back(n.access(shapeOf(input),
                            llvm::map_to_vector(own,
                                                [&](int64_t label) -> int64_t {
                                                  return llvm::find(loops, label) - loops.begin();
                                                }),
                            loopSizes));
  return n.generic(n.inputs, maps, typeOf(n[0]).clone(n.resultShape()),
                   [](ImplicitLocOpBuilder &b, ValueRange factors) {
                     Value product = factors.front();
                     for (Value factor : factors.drop_front())
                       product = factor.getType().isFloat()
                                     ? arith::MulFOp::create(b, product, factor).getResult()
                                     : arith::MulIOp::create(b, product, factor).getResult();
                     return product;
                   });
}

void addProducts(Patterns &patterns) {
  patterns["Einsum"] = {lowerEinsum};
  patterns["Gemm"] = {lowerGemm};
  patterns["MatMul"] = {[](OnnxNode &n) { return multiply(n, {n[0], n[1]}); }};
}

} // namespace accel::onnx
