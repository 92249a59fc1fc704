#include "IntegerLayers.h"

#include "accel/Support/FixedPoint.h"

#include "llvm/ADT/StringSwitch.h"

using namespace mlir;

namespace accel::onnx {

using Inputs = ArrayRef<Tensor>;

static std::optional<SmallVector<double>> numbersOf(Value value) {
  std::optional<ConstantData> data = value ? getConstantData(value) : std::nullopt;
  return data ? std::optional(llvm::to_vector(data->values())) : std::nullopt;
}

//===----------------------------------------------------------------------===//
// From one scale to another
//===----------------------------------------------------------------------===//

/// `x` in steps of `grid`, as `element`.
static Value rescaleTo(Builder &b, const Scaled &x, Grid grid, Type element) {
  auto ratios = llvm::map_to_vector(
      x.scales, [&](double scale) { return std::min(scale / grid.scale, 0x1p22); });
  SmallVector<double> multipliers, shifts;
  for (double ratio : ratios) {
    int shift = std::min(30 - std::ilogb(ratio), greatestShift);
    multipliers.push_back(std::min<double>(std::round(std::ldexp(ratio, shift)), INT32_MAX));
    shifts.push_back(shift);
  }
  int64_t rank = std::max<int64_t>(rankOf(x.integers), 1),
          axis = x.scales.size() > 1 ? x.axis : rank - 1;
  Value integers = b.withRank(x.integers, rank);
  // A scaled value must fit 32 bits. One that would not saturates in any case.
  int64_t zeroPoint = x.zeroPoint;
  if (x.reach * *llvm::max_element(ratios) > 0x1p30) {
    auto bounds = llvm::map_to_vector(
        ratios, [](double ratio) { return std::floor(0x1p30 / std::max(ratio, 1.0)); });
    Value bound = b.along(b.constant(std::ssize(bounds), b.integerType(32), bounds), axis, rank);
    integers = b.sub(b.cast(integers, b.integerType(32)),
                     static_cast<double>(std::exchange(zeroPoint, 0)));
    integers = b.apply(ElementwiseKind::Minimum, {integers, bound});
    integers =
        b.apply(ElementwiseKind::Maximum, {integers, b.apply(ElementwiseKind::Negate, {bound})});
  }
  Value multiplier = b.constant(std::ssize(ratios), b.integerType(32), multipliers);
  Value shift = b.constant(std::ssize(ratios), b.integerType(8), shifts);
  Value moved = b.rescale({b.moveAxis(integers, axis, rank - 1), multiplier, shift, element,
                           zeroPoint, grid.zeroPoint});
  return b.reshape(b.moveAxis(moved, rank - 1, axis), shapeOf(x.integers));
}

static bool liesOn(const Scaled &x, Grid grid) {
  return elementOf(x.integers).isInteger(8) && x.scales.size() == 1 &&
         x.scales.front() == grid.scale && x.zeroPoint == grid.zeroPoint;
}

static Value quantize(Builder &b, const Scaled &x, Grid grid) {
  auto step = [&](double value) {
    return std::nearbyint(value / grid.scale) + static_cast<double>(grid.zeroPoint);
  };
  return b.limit(liesOn(x, grid) ? x.integers : rescaleTo(b, x, grid, b.integerType(8)),
                 step(x.low), step(x.high));
}

static Value roundTo(Builder &b, Value floats, Grid grid) {
  Value steps = b.limit(b.div(b.cast(floats, b.floatType()), grid.scale), -512, 512);
  Value whole = b.add(b.cast(steps, b.integerType(32)), static_cast<double>(grid.zeroPoint));
  return b.cast(b.limit(whole, INT8_MIN, INT8_MAX), b.integerType(8));
}

static bool hasIntegers(const Tensor &x) { return x.scaled || x.curve || x.quantize; }

/// By the cheapest way that `x` has. A table is exact, and costs nothing after a conv.
static Value quantize(Builder &b, const Tensor &x, Grid grid) {
  if (x.scaled && (liesOn(*x.scaled, grid) || !x.curve))
    return quantize(b, *x.scaled, grid);
  if (x.curve)
    return b.table(x.curve->argument, roundTo(b, x.curve->table, grid), b.integerType(8));
  return x.quantize ? x.quantize(b, grid) : roundTo(b, x.value, grid);
}

static Value dequantize(Builder &b, const Scaled &x, Type element) {
  Value steps = b.cast(x.integers, b.floatType());
  if (x.zeroPoint != 0)
    steps = b.sub(steps, static_cast<double>(x.zeroPoint));
  Value scales = b.along(b.constant(std::ssize(x.scales), b.floatType(), x.scales), x.axis,
                         rankOf(x.integers));
  return b.cast(b.mul(steps, scales), element);
}

/// The scales and the zero point of a QuantizeLinear or DequantizeLinear whose integers are
/// `stored`.
static std::optional<Scaled> parametersOf(OnnxNode &n, Value stored) {
  std::optional<SmallVector<double>> scales = numbersOf(n[1]);
  std::optional<double> zeroPoint = n[2]                                    ? getSplatValue(n[2])
                                    : elementOf(stored).isUnsignedInteger() ? INT8_MIN
                                                                            : 0;
  if (!elementOf(stored).isInteger(8) || !scales || !zeroPoint || n.integer("block_size") != 0 ||
      !llvm::all_of(*scales, [](double scale) { return std::isnormal(scale) && scale > 0; }))
    return std::nullopt;
  if (llvm::all_equal(*scales))
    scales->resize(1);
  return Scaled{n[0], *scales, n.axis(), static_cast<int64_t>(*zeroPoint)};
}

//===----------------------------------------------------------------------===//
// Layers
//===----------------------------------------------------------------------===//

static const Scaled *plain(const Tensor &x) {
  return x.scaled && x.scaled->isPlain() ? &*x.scaled : nullptr;
}

/// `values`, one or one for each channel, in steps of `sums`. Null unless they are constants that
/// leave the sums within 32 bits.
static Value toSteps(OnnxNode &n, Scaled &sums, Value values) {
  std::optional<SmallVector<double>> numbers = numbersOf(values);
  if (!numbers)
    return {};
  SmallVector<double> steps(std::max(numbers->size(), sums.scales.size()));
  double largest = 0;
  for (auto [index, step] : llvm::enumerate(steps)) {
    step = std::nearbyint((*numbers)[index % numbers->size()] /
                          sums.scales[index % sums.scales.size()]);
    if (!(sums.reach + std::abs(step) <= INT32_MAX))
      return {};
    largest = std::max(largest, std::abs(step));
  }
  sums.reach += largest;
  return n.constant(std::ssize(steps), n.integerType(32), steps);
}

/// A channel whose weights have all but vanished has so fine a scale that its bias would not fit 32
/// bits. Coarser weights change its sums by far less than a step of any result near that bias.
static void makeRoomFor(OnnxNode &n, Value bias, Scaled &sums, Factors &factors,
                        int64_t weightAxis) {
  std::optional<SmallVector<double>> numbers = numbersOf(bias);
  if (!numbers || numbers->size() != sums.scales.size())
    return;
  SmallVector<double> ratios;
  for (auto [number, scale] : llvm::zip_equal(*numbers, sums.scales)) {
    double least = std::isfinite(number) ? std::abs(number) / (INT32_MAX - sums.reach - 1) : 0;
    ratios.push_back(scale / std::max(scale, least));
    scale = std::max(scale, least);
  }
  if (*llvm::min_element(ratios) < 1)
    factors.weights = rescaleTo(n, {factors.weights, ratios, weightAxis, factors.weightZp},
                                {1, factors.weightZp}, n.integerType(8));
}

/// A conv or a matmul of `terms` products for each result. The weights' scales may vary along
/// `weightAxis`, which becomes the result's `axis`.
static std::optional<Scaled> sumProducts(OnnxNode &n, Inputs inputs, int64_t weightAxis,
                                         int64_t axis, int64_t terms,
                                         function_ref<Results(OnnxNode &, const Factors &)> build) {
  const Scaled *x = plain(inputs[0]);
  const std::optional<Scaled> &w = inputs[1].scaled;
  if (!x || !w || !w->isNarrow() || (w->scales.size() > 1 && w->axis != weightAxis))
    return std::nullopt;
  auto reachOf = [](const Scaled &factor) {
    return 128 + std::abs(static_cast<double>(factor.zeroPoint));
  };
  Scaled sums{.scales = llvm::map_to_vector(
                  w->scales, [&](double scale) { return scale * x->scales.front(); }),
              .axis = axis,
              .reach = static_cast<double>(terms) * reachOf(*x) * reachOf(*w)};
  Factors factors{x->integers, w->integers, {}, x->zeroPoint, w->zeroPoint};
  if (sums.reach > INT32_MAX / 2)
    return std::nullopt;
  if (n[3]) { // A QOperator op's own bias, with which its sums may wrap.
    factors.bias = n[3];
    sums.reach = INT32_MAX;
  } else if (n[2]) {
    makeRoomFor(n, n[2], sums, factors, weightAxis);
    factors.bias = toSteps(n, sums, n[2]);
    if (!factors.bias)
      return std::nullopt;
  }
  sums.integers = build(n, factors).values.front();
  return sums;
}

static std::optional<Scaled> scaleConv(OnnxNode &n, Inputs inputs) {
  return sumProducts(n, inputs, 0, 1, sizeOf(n[1]) / shapeOf(n[1])[0], convolve);
}

static std::optional<Scaled> scaleTransposedConv(OnnxNode &n, Inputs inputs) {
  return sumProducts(n, inputs, n.integer("group") == 1 ? 1 : -1, 1,
                     sizeOf(n[1]) / n.resultShape()[1], convolveTransposed);
}

static std::optional<Scaled> scaleMatmul(OnnxNode &n, Inputs inputs) {
  if (rankOf(n[1]) < 2 || n.real("alpha", 1) != 1 || n.real("beta", 1) != 1 ||
      (n[2] && rankOf(n[2]) > 0 && sizeOf(n[2]) != channelsOf(n[2])))
    return std::nullopt;
  return sumProducts(n, inputs, n.integer("transB") ? 0 : rankOf(n[1]) - 1,
                     std::ssize(n.resultShape()) - 1, channelsOf(oriented(n, n[0], "transA")),
                     [](OnnxNode &own, Factors f) {
                       f.input = oriented(own, f.input, "transA");
                       f.weights = oriented(own, f.weights, "transB");
                       return multiply(own, f);
                     });
}

/// The integers of `x` as i32 without a zero point, in steps of `scale`.
static Value widen(OnnxNode &n, const Scaled &x, double scale) {
  return rescaleTo(n, x, {scale}, n.integerType(32));
}

/// A constant with one value for each channel joins wide sums as a bias.
static std::optional<Scaled> addBias(OnnxNode &n, const Tensor &x, Value bias) {
  if (!x.scaled || x.scaled->isLimited() || !elementOf(x.scaled->integers).isInteger(32) ||
      shapeOf(x.value) != n.resultShape() || rankOf(x.value) == 0)
    return std::nullopt;
  Scaled sums = *x.scaled;
  int64_t rank = rankOf(x.value);
  Value steps =
      shapeOf(n.withRank(bias, rank))[sums.axis] == sizeOf(bias) ? toSteps(n, sums, bias) : Value();
  if (!steps)
    return std::nullopt;
  sums.integers = n.add(sums.integers, n.along(steps, sums.axis, rank));
  return sums;
}

static std::optional<Scaled> scaleSum(OnnxNode &n, Inputs inputs) {
  const Scaled *a = plain(inputs[0]), *b = plain(inputs[1]);
  bool adds = n.name() == "Add";
  if (!a || !b)
    return !adds              ? std::nullopt
           : isConstant(n[0]) ? addBias(n, inputs[1], n[0])
                              : addBias(n, inputs[0], n[1]);
  constexpr double fineness = 0x1p20;
  double scale = std::max(a->scales.front(), b->scales.front()) / fineness;
  Value left = widen(n, *a, scale), right = widen(n, *b, scale);
  return Scaled{.integers = adds ? n.add(left, right) : n.sub(left, right),
                .scales = {scale},
                .reach = 510 * fineness};
}

static std::optional<Scaled> scaleProduct(OnnxNode &n, Inputs inputs) {
  const Scaled *a = plain(inputs[0]), *b = plain(inputs[1]);
  if (!a || !b)
    return std::nullopt;
  Value left = widen(n, *a, a->scales.front()), right = widen(n, *b, b->scales.front());
  return Scaled{.integers = n.mul(left, right),
                .scales = {a->scales.front() * b->scales.front()},
                .reach = 255 * 255};
}

static std::optional<Scaled> scaleMean(OnnxNode &n, Inputs inputs) {
  const Scaled *x = plain(inputs[0]);
  int64_t terms = sizeOf(n[0]) / llvm::product_of(n.resultShape());
  auto count = static_cast<double>(terms);
  if (!x || count * 255 > INT32_MAX || terms == 1)
    return std::nullopt;
  Shape axes = n.name() == "GlobalAveragePool" ? sequence(rankOf(n[0]) - 2, 2) : n.axes();
  Value sums = n.reduce(PoolKind::Sum, widen(n, *x, x->scales.front()), axes);
  return Scaled{.integers = n.reshape(sums, n.resultShape()),
                .scales = {x->scales.front() / (n.name() == "ReduceSum" ? 1 : count)},
                .reach = 255 * count};
}

/// The average is rounded, so it is taken of values with seven more bits.
static std::optional<Scaled> scaleAveragePool(OnnxNode &n, Inputs inputs) {
  const Scaled *x = plain(inputs[0]);
  if (!x || llvm::product_of(n.integers("kernel_shape")) > INT32_MAX / INT16_MAX)
    return std::nullopt;
  double scale = x->scales.front() / 128;
  Value averages = averagePool(n, rescaleTo(n, *x, {scale}, n.integerType(16))).values.front();
  return Scaled{.integers = averages, .scales = {scale}, .reach = INT16_MAX};
}

static std::optional<Scaled> scaleClip(OnnxNode &n, Inputs inputs) {
  std::optional<double> low = n.number(1, "min", n.name() == "Relu" ? 0 : -HUGE_VAL),
                        high = n.number(2, "max", HUGE_VAL);
  std::optional<Scaled> x = inputs[0].scaled;
  if (!x || !low || !high || !(*low <= *high))
    return std::nullopt;
  x->low = std::clamp(x->low, *low, *high);
  x->high = std::clamp(x->high, *low, *high);
  return x;
}

static std::optional<Scaled> scalePad(OnnxNode &n, Inputs inputs, const Relower &relower) {
  const Scaled *x = plain(inputs[0]);
  if (!x || n.number(2, "value") != 0)
    return std::nullopt;
  Scaled padded = *x;
  padded.integers =
      relower({x->integers, Value(), n.zeroPoint(n.integerType(8), x->zeroPoint)}).values.front();
  return padded;
}

using Layer = std::optional<Scaled> (*)(OnnxNode &, Inputs);

static Layer layerOf(StringRef name) {
  return llvm::StringSwitch<Layer>(name)
      .Case("AveragePool", scaleAveragePool)
      .Case("Conv", scaleConv)
      .Case("ConvTranspose", scaleTransposedConv)
      .Case("Mul", scaleProduct)
      .Cases({"Add", "Sub"}, scaleSum)
      .Cases({"Clip", "Relu"}, scaleClip)
      .Cases({"Gemm", "MatMul"}, scaleMatmul)
      .Cases({"GlobalAveragePool", "ReduceMean", "ReduceSum"}, scaleMean)
      .Default(nullptr);
}

//===----------------------------------------------------------------------===//
// Ops that any integers pass through
//===----------------------------------------------------------------------===//

/// The node on the tables of its inputs, if those are curves of one tensor or single constants.
static std::optional<Curve> followCurve(OnnxNode &n, const Relower &relower, Inputs inputs) {
  Value argument;
  SmallVector<Value> tables;
  for (const Tensor &input : inputs) {
    if (input.curve && (!argument || argument == input.curve->argument))
      argument = input.curve->argument;
    else if (input.value && (sizeOf(input.value) > 1 || !isConstant(input.value)))
      return std::nullopt;
    tables.push_back(input.curve ? input.curve->table : input.value);
  }
  if (!argument || shapeOf(argument) != n.resultShape())
    return std::nullopt;
  return Curve{argument, n.reshape(relower(tables).values.front(), 256)};
}

static Curve curveOf(Builder &b, Scaled x, Type element) {
  Value argument = x.integers;
  x.integers =
      b.constant(256, b.integerType(8), llvm::to_vector_of<double>(sequence(256, INT8_MIN)));
  return {argument, dequantize(b, x, element)};
}

static void pick(OnnxNode &n, const Relower &relower, Inputs inputs,
                 MutableArrayRef<Tensor> results) {
  size_t picked = n.name() == "Concat" ? inputs.size() : 1;
  auto isData = [](const Tensor &x) { return x.value && !isConstant(x.value); };
  if (llvm::none_of(inputs.take_front(picked), hasIntegers) ||
      !llvm::all_of(inputs.take_front(picked),
                    [&](const Tensor &x) { return hasIntegers(x) || !isData(x); }))
    return;
  // The pattern is run again with other values for the picked inputs.
  auto rerun = [relower, picked,
                inputs = SmallVector<Tensor>(inputs)](function_ref<Value(const Tensor &)> valueOf) {
    SmallVector<Value> values;
    for (auto [index, input] : llvm::enumerate(inputs))
      values.push_back(index < picked && input.value ? valueOf(input) : input.value);
    return relower(values);
  };
  if (rerun([&](const Tensor &x) { return n.cast(x.value, n.integerType(8)); }).refusal)
    return;

  const std::optional<Scaled> &first = inputs.front().scaled;
  bool isTranspose = n.name() == "Transpose";
  bool sharesGrid =
      first && (first->isPlain() ? llvm::all_of(inputs.take_front(picked),
                                                [&](const Tensor &x) {
                                                  return plain(x) &&
                                                         liesOn(*x.scaled, {first->scales.front(),
                                                                            first->zeroPoint});
                                                })
                                 : isTranspose && first->isNarrow());
  SmallVector<Value> integers;
  if (sharesGrid)
    integers = rerun([](const Tensor &x) { return x.scaled->integers; }).values;
  for (auto [index, result] : llvm::enumerate(results)) {
    if (!result.value)
      continue;
    if (!sharesGrid) {
      result.quantize = [rerun, index = index](Builder &b, Grid grid) {
        return rerun([&](const Tensor &x) { return quantize(b, x, grid); }).values[index];
      };
      continue;
    }
    result.scaled = first;
    result.scaled->integers = integers[index];
    if (int64_t rank = rankOf(result.value); first->scales.size() > 1) {
      Shape order = n.integers("perm", sequence(rank, rank - 1, -1));
      result.scaled->axis = llvm::find(order, first->axis) - order.begin();
    }
  }
}

void lowerOnIntegers(OnnxNode &n, const Pattern &pattern, const Relower &relower, Inputs inputs,
                     MutableArrayRef<Tensor> results) {
  Tensor &result = results.front();
  if (n.name() == "DequantizeLinear")
    result.scaled = parametersOf(n, n.op->getOperand(0));
  else if (llvm::none_of(inputs, hasIntegers))
    return;

  if (pattern.traits & Pointwise)
    result.curve = followCurve(n, relower, inputs);
  if (n.name() == "QuantizeLinear") {
    std::optional<Scaled> target = parametersOf(n, n.op->getResult(0));
    if (target && target->scales.size() == 1)
      result.value = quantize(n, inputs[0], Grid{target->scales.front(), target->zeroPoint});
    return;
  }
  if (Layer layer = layerOf(n.name()); layer && elementOf(result.value).isFloat()) {
    result.scaled = layer(n, inputs);
    // Float users too get the sums of an integer conv.
    if (result.scaled && llvm::is_contained({scaleConv, scaleTransposedConv, scaleMatmul}, layer))
      result.value = dequantize(n, *result.scaled, elementOf(result.value));
  } else if (n.name() == "Pad") {
    result.scaled = scalePad(n, inputs, relower);
  } else if ((pattern.traits & Picks) == Picks && elementOf(n.op->getResult(0)).isFloat()) {
    pick(n, relower, inputs, results);
  }
  for (Tensor &each : results) {
    if (!plain(each))
      continue;
    // Floats are made after a pick, which then moves a quarter of the bytes.
    each.value = dequantize(n, *each.scaled, elementOf(each.value));
    if (!each.curve)
      each.curve = curveOf(n, *each.scaled, elementOf(each.value));
  }
}

} // namespace accel::onnx
