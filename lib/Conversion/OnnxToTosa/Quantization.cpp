// The ops that take scales or zero points, each by itself. IntegerLayers.cpp joins them to others.
#include "Node.h"

using namespace mlir;

namespace accel::onnx {

/// A scale or a zero point, so that it broadcasts against the first input.
static Value spread(OnnxNode &n, Value values) {
  int64_t block = n.integer("block_size");
  if (block == 0 || sizeOf(values) == 1)
    return n.along(values, n.axis(), rankOf(n[0]));
  return n.gather(values, n.axis(),
                  llvm::map_to_vector(llvm::seq(shapeOf(n[0])[n.axis()]),
                                      [&](int64_t at) { return at / block; }));
}

/// Input `index` as a zero point, in i32, for a tensor that has the type of `like` in the model.
static Value zeroPointOf(OnnxNode &n, size_t index, Value like) {
  Type i32 = n.integerType(32), element = elementOf(like);
  if (n[index])
    return n.cast(n[index], i32);
  return n.constant({}, i32, element.isUnsignedInteger() ? -(limitOf(element, true) + 1) / 2 : 0);
}

static Results lowerQuantize(OnnxNode &n) {
  Value result = n.op->getResult(0);
  Type stored = n.integerType(typeOf(result).getElementTypeBitWidth());
  Value steps = n.div(n.cast(n[0], elementOf(n[1])), spread(n, n[1]));
  Value zeroPoint = zeroPointOf(n, 2, result);
  std::optional<ConstantData> data = n[2] ? getConstantData(n[2]) : std::nullopt;
  // A cast rounds to even and saturates. The zero point is added after that, with room to spare.
  if (!stored.isInteger(8) || (n[2] && !(data && data->getSplat()))) {
    Value whole = n.cast(n.limit(n.cast(steps, n.floatType()), -0x1p20, 0x1p20), n.integerType(32));
    return n.cast(
        n.limit(n.add(whole, spread(n, zeroPoint)), limitOf(stored, false), limitOf(stored, true)),
        stored);
  }
  auto offset = static_cast<int64_t>(data ? *data->getSplat() : *getSplatValue(zeroPoint));
  if (offset == 0)
    return n.cast(steps, stored);
  return n.moveZeroPoint(n.cast(steps, n.integerType(16)), stored, 0, offset);
}

static Results lowerDequantize(OnnxNode &n) {
  Value steps = n.cast(n[0], n.floatType());
  Value zeroPoint = zeroPointOf(n, 2, n.op->getOperand(0));
  if (getSplatValue(n[2] ? n[2] : zeroPoint) != 0)
    steps = n.sub(steps, spread(n, n.cast(zeroPoint, n.floatType())));
  return n.cast(n.mul(steps, spread(n, n.cast(n[1], n.floatType()))), n.resultElement());
}

/// ConvInteger and MatMulInteger. A zero point that is not one constant is taken out of the sum:
/// `(x - a) * (w - b)` is `x * w - a * (1 * w) - b * (x * 1) + a * b * (1 * 1)`.
static Results lowerIntegerProduct(OnnxNode &n) {
  bool isConv = n.name() == "ConvInteger";
  int64_t rank = std::ssize(n.resultShape());
  struct Term {
    Value operand;
    int64_t zeroPoint = 0;
    /// What the sum is multiplied by, or null.
    Value factor;
  };
  auto termsOf = [&](size_t side) -> SmallVector<Term> {
    Value zeroPoint = zeroPointOf(n, side + 2, n.op->getOperand(side));
    if (std::optional<double> splat = getSplatValue(n[side + 2] ? n[side + 2] : zeroPoint))
      return {{n[side], static_cast<int64_t>(*splat)}};
    Shape sizes(shapeOf(n[side]));
    if (!isConv && side == 0 && sizes.size() > 1) // One row of ones stands for all.
      std::fill(sizes.begin(), sizes.end() - 1, 1);
    if (rankOf(zeroPoint) == 1)
      zeroPoint = n.along(zeroPoint, isConv ? 1 : rank - 2 + static_cast<int64_t>(side), rank);
    return {{n[side]},
            {n.constant(sizes, elementOf(n[side]), 1), 0,
             n.apply(ElementwiseKind::Negate, {zeroPoint})}};
  };
  Value total;
  SmallVector<Term> inputs = termsOf(0), weights = termsOf(1);
  for (const Term &x : inputs)
    for (const Term &w : weights) {
      Factors factors{x.operand, w.operand, {}, x.zeroPoint, w.zeroPoint};
      Results sums = isConv ? convolve(n, factors) : multiply(n, factors);
      if (sums.refusal)
        return sums;
      Value term = sums.values.front();
      for (Value factor : {x.factor, w.factor})
        term = factor ? n.mul(term, factor) : term;
      total = total ? n.add(total, term) : term;
    }
  return total;
}

void addQuantization(Patterns &patterns) {
  // A zero point is as much lower than its unsigned self as the tensor is.
  patterns["ConvInteger"] = patterns["MatMulInteger"] = {lowerIntegerProduct, Orders};
  patterns["DequantizeLinear"] = {lowerDequantize, Orders | Pointwise};
  patterns["QuantizeLinear"] = {lowerQuantize, Orders | Pointwise};
}

} // namespace accel::onnx
