// Reductions, softmax and normalisations.
#include "Node.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel::onnx {
using enum ElementwiseKind;

static Shape reducedAxes(OnnxNode &n) {
  return n.has("axes") || !n.integer("noop_with_empty_axes") ? n.axes() : Shape();
}

static Value total(OnnxNode &n, Value terms) {
  return n.reduce(PoolKind::Sum, terms, reducedAxes(n));
}

static Value product(OnnxNode &n) {
  Value x = n[0];
  for (int64_t axis : reducedAxes(n))
    x = n.create<tosa::ReduceProductOp>(x, static_cast<uint32_t>(axis));
  return x;
}

static Value logSumExp(OnnxNode &n) {
  Value largest = n.reduce(PoolKind::Max, n[0], reducedAxes(n));
  // Inf less Inf would be NaN.
  largest = n.select(n.greater(HUGE_VAL, n.apply(Abs, {largest})), largest, 0.0);
  return n.add(n.apply(Log, {total(n, n.apply(Exp, {n.sub(n[0], largest)}))}), largest);
}

static Results lowerSoftmax(OnnxNode &n) {
  Value x = n[0];
  int64_t axis = n.axis();
  if (n.integer("opset") < 13) { // The axes from this one on are one.
    Shape sizes(shapeOf(x).take_front(axis));
    sizes.push_back(llvm::product_of(shapeOf(x).drop_front(axis)));
    x = n.reshape(x, sizes);
  }
  Value shifted = n.sub(x, n.reduce(PoolKind::Max, x, axis)), powers = n.apply(Exp, {shifted});
  Value sums = n.reduce(PoolKind::Sum, powers, axis);
  return n.reshape(n.name() == "Softmax" ? n.mul(powers, n.apply(Reciprocal, {sums}))
                                         : n.sub(shifted, n.apply(Log, {sums})),
                   n.resultShape());
}

namespace {
struct Standardized {
  Value values, mean, inverseDeviation;
};
} // namespace

/// With the mean taken off before the squares are summed.
static Standardized standardize(OnnxNode &n, Value input, Ints axes, bool centres = true) {
  Value x = input, mean;
  if (centres)
    x = n.sub(x, mean = n.reduce(PoolKind::Average, x, axes));
  Value variance = n.reduce(PoolKind::Average, n.mul(x, x), axes);
  Value inverse = n.apply(Rsqrt, {n.add(variance, n.real("epsilon"))});
  return {n.mul(x, inverse), mean, inverse};
}

static Results lowerLayerNorm(OnnxNode &n) {
  bool centres = n.name() == "LayerNormalization";
  auto [values, mean, inverse] =
      standardize(n, n[0], sequence(rankOf(n[0]) - n.axis(), n.axis()), centres);
  values = n.mul(values, n[1]);
  return SmallVector<Value>{n[2] ? n.add(values, n[2]) : values, mean, inverse};
}

static Results lowerGroupNorm(OnnxNode &n) {
  Shape sizes(shapeOf(n[0]));
  int64_t rank = rankOf(n[0]), groups = n.integer("num_groups", sizes[1]);
  if (groups < 1 || sizes[1] % groups != 0)
    return "its groups do not divide its channels";
  sizes[1] /= groups;
  sizes.insert(sizes.begin() + 1, groups);
  Value values = standardize(n, n.reshape(n[0], sizes), sequence(rank - 1, 2)).values;
  // Before opset 21, the scale and the bias have an element for each group.
  if (sizeOf(n[1]) == shapeOf(n[0])[1])
    values = n.reshape(values, n.resultShape());
  auto perChannel = [&](Value factors) { return n.along(factors, 1, rankOf(values)); };
  return n.reshape(n.add(n.mul(values, perChannel(n[1])), perChannel(n[2])), n.resultShape());
}

/// As a scale and an offset, as the frameworks compute it.
static Results lowerBatchNorm(OnnxNode &n) {
  if (n.integer("training_mode") || n.isUsed(1))
    return "it is in training mode";
  auto perChannel = [&](size_t index) { return n.along(n[index], 1, rankOf(n[0])); };
  Value scale = n.div(perChannel(1), n.apply(Sqrt, {n.add(perChannel(4), n.real("epsilon"))}));
  Value offset = n.sub(perChannel(2), n.mul(perChannel(3), scale));
  return n.add(n.mul(n[0], scale), offset);
}

static Results lowerLpNorm(OnnxNode &n) {
  Value x = n[0];
  Value norm = n.integer("p") == 1
                   ? n.reduce(PoolKind::Sum, n.apply(Abs, {x}), n.axis())
                   : n.apply(Sqrt, {n.reduce(PoolKind::Sum, n.mul(x, x), n.axis())});
  return n.div(x, n.select(n.apply(Equal, {norm, 0.0}), 1, norm));
}

void addReductions(Patterns &patterns) {
  auto add = [&](StringRef name, Value (*reduce)(OnnxNode &), uint8_t traits = Widens) {
    patterns[name] = {[reduce](OnnxNode &n) { return n.reshape(reduce(n), n.resultShape()); },
                      traits};
  };
  add("ReduceL1", [](OnnxNode &n) { return total(n, n.apply(Abs, {n[0]})); });
  add("ReduceL2", [](OnnxNode &n) { return n.apply(Sqrt, {total(n, n.mul(n[0], n[0]))}); });
  add("ReduceLogSum", [](OnnxNode &n) { return n.apply(Log, {total(n, n[0])}); });
  add("ReduceLogSumExp", logSumExp);
  add(
      "ReduceMax", [](OnnxNode &n) { return n.reduce(PoolKind::Max, n[0], reducedAxes(n)); },
      Picks);
  add("ReduceMean", [](OnnxNode &n) { return n.reduce(PoolKind::Average, n[0], reducedAxes(n)); });
  add(
      "ReduceMin", [](OnnxNode &n) { return n.reduce(PoolKind::Min, n[0], reducedAxes(n)); },
      Picks);
  add("ReduceProd", product);
  add("ReduceSum", [](OnnxNode &n) { return total(n, n[0]); });
  add("ReduceSumSquare", [](OnnxNode &n) { return total(n, n.mul(n[0], n[0])); });
  patterns["BatchNormalization"] = {lowerBatchNorm, Widens};
  patterns["GroupNormalization"] = patterns["InstanceNormalization"] = {lowerGroupNorm, Widens};
  patterns["LayerNormalization"] = patterns["RMSNormalization"] = {lowerLayerNorm, Widens};
  patterns["LogSoftmax"] = patterns["Softmax"] = {lowerSoftmax, Widens};
  patterns["LpNormalization"] = {lowerLpNorm, Widens};
}

} // namespace accel::onnx
