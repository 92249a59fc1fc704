// Convs and transposed convs in one to three dimensions.
#include "Node.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel::onnx {

static Value channelsLast(OnnxNode &n, Value x) { return n.moveAxis(x, 1, rankOf(x) - 1); }

/// A tensor of one spatial axis, as one of a single line.
static Value asPlane(OnnxNode &n, Value x) {
  Ints sizes = shapeOf(x);
  return sizes.size() == 3 ? n.reshape(x, {sizes[0], 1, sizes[1], sizes[2]}) : x;
}

static Value asResult(OnnxNode &n, Value sums) {
  return n.reshape(n.moveAxis(sums, rankOf(sums) - 1, 1), n.resultShape());
}

static Type sumOf(OnnxNode &n, Value input) {
  return elementOf(input).isFloat() ? elementOf(input) : n.integerType(32);
}

/// The type of the result with its channels last, and `channels` of them.
static RankedTensorType mapType(OnnxNode &n, Value input, int64_t channels) {
  Shape sizes(n.resultShape());
  sizes.erase(sizes.begin() + 1);
  if (sizes.size() == 2)
    sizes.insert(sizes.begin() + 1, 1);
  sizes.push_back(channels);
  return RankedTensorType::get(sizes, sumOf(n, input));
}

/// The window of one or two spatial axes.
static Window asPlane(ArrayRef<WindowAxis> window) {
  return {window.size() == 2 ? window[0] : WindowAxis(), window.back()};
}

/// The input and the weights are planes with their channels last.
static ExportBuilder::Conv describe(OnnxNode &n, const Factors &f, ArrayRef<WindowAxis> window) {
  RankedTensorType type = mapType(n, f.input, n.resultShape()[1]);
  return {f.input, f.weights, f.bias, asPlane(window), f.inputZp, f.weightZp, type};
}

/// An `Op` for each group. The input and the weights have their channels last.
template <typename Op, typename... Settings>
static Value convolveEach(OnnxNode &n, const Factors &f, int64_t groups, Settings... settings) {
  int64_t last = rankOf(f.input) - 1, inputs = channelsOf(f.weights),
          outputs = n.resultShape()[1] / groups;
  RankedTensorType type = mapType(n, f.input, outputs);
  Type sum = type.getElementType();
  Value inputZp = n.zeroPoint(elementOf(f.input), f.inputZp),
        weightZp = n.zeroPoint(elementOf(f.weights), f.weightZp);
  auto parts = llvm::map_to_vector(llvm::seq(groups), [&](int64_t group) {
    Value input = n.slice(f.input, last, group * inputs, inputs);
    Value weights = n.slice(f.weights, 0, group * outputs, outputs);
    Value bias =
        f.bias ? n.slice(f.bias, 0, group * outputs, outputs) : n.constant(outputs, sum, 0);
    return n.create<Op>(type, input, weights, bias, inputZp, weightZp, settings...,
                        sum.isFloat() ? n.floatType() : sum);
  });
  return n.concat(parts, last);
}

/// TOSA wants the last window to end where the input does.
static Value convolveVolume(OnnxNode &n, Factors f, ArrayRef<WindowAxis> window, int64_t groups) {
  Shape strides, dilations;
  for (auto [axis, along] : llvm::zip_equal(llvm::seq<int64_t>(1, 4), window)) {
    f.input =
        n.padAxis(f.input, axis, along.padBefore, along.padAfter, static_cast<double>(f.inputZp));
    f.input = n.slice(f.input, axis, 0, along.span(n.resultShape()[axis + 1]));
    strides.push_back(along.stride);
    dilations.push_back(along.dilation);
  }
  return convolveEach<tosa::Conv3DOp>(n, f, groups, Shape(6, 0), strides, dilations);
}

Results convolve(OnnxNode &n, const Factors &factors) {
  SmallVector<WindowAxis> window = n.window(shapeOf(factors.weights).drop_front(2));
  int64_t groups = n.integer("group"), outputs = n.resultShape()[1];
  if (window.size() > 3)
    return "it has more than three spatial axes";
  if (groups < 1 || outputs % groups != 0 ||
      shapeOf(factors.input)[1] != groups * shapeOf(factors.weights)[1])
    return "the channels of its input, its weights and its groups do not match";
  Factors f = factors;
  f.input = asPlane(n, channelsLast(n, f.input));
  f.weights = asPlane(n, channelsLast(n, f.weights));
  if (window.size() == 3)
    return asResult(n, convolveVolume(n, f, window, groups));
  ExportBuilder::Conv conv = describe(n, f, window);
  if (groups == 1 || channelsOf(f.weights) > 1)
    return asResult(n, n.groupedConv(conv, groups));
  Ints kernel = shapeOf(f.weights);
  conv.weights = n.reshape(n.moveAxis(f.weights, 0, 3), {kernel[1], kernel[2], outputs});
  return asResult(n, n.depthwiseConv(conv));
}

/// Puts `step - 1` copies of `zero` between the positions of `axis`.
static Value spreadOut(OnnxNode &n, Value x, int64_t axis, int64_t step, int64_t zero) {
  int64_t size = shapeOf(x)[axis];
  if (step == 1)
    return x;
  return n.gather(n.padAxis(x, axis, 0, 1, static_cast<double>(zero)), axis,
                  llvm::map_to_vector(llvm::seq((size - 1) * step + 1), [&](int64_t at) {
                    return at % step == 0 ? at / step : size;
                  }));
}

Results convolveTransposed(OnnxNode &n, const Factors &factors) {
  Ints given = shapeOf(factors.weights);
  SmallVector<WindowAxis> window = n.window(given.drop_front(2));
  int64_t groups = n.integer("group"), count = std::ssize(window);
  if (count > 3)
    return "it has more than three spatial axes";
  if (groups < 1 || given[0] % groups != 0 || given[0] != shapeOf(factors.input)[1])
    return "the channels of its input, its weights and its groups do not match";
  // The weights are [inputs, outputs of a group, kernel].
  Shape split(given), joined(given);
  split[0] = joined[1] = given[0] / groups;
  joined[0] = given[1] * groups;
  split.insert(split.begin(), groups);
  Factors f = factors;
  f.input = channelsLast(n, f.input);
  f.weights = channelsLast(n, n.reshape(n.moveAxis(n.reshape(f.weights, split), 2, 1), joined));

  Shape extras = n.integers("output_padding", Shape(count, 0));
  for (auto [axis, along, extra] :
       llvm::zip_equal(llvm::seq<int64_t>(1, count + 1), window, extras)) {
    // Here the pads are what the result lacks of the full sums.
    int64_t excess = along.span(shapeOf(f.input)[axis]) - n.resultShape()[axis + 1];
    if (int64_t total = std::max<int64_t>(excess + extra, 0);
        n.has("output_shape") || n.text("auto_pad").starts_with("SAME"))
      along.padBefore = n.text("auto_pad") == "SAME_UPPER" ? total / 2 : total - total / 2;
    along.padAfter = excess - along.padBefore;
  }
  if (count < 3 && llvm::all_of(window, std::mem_fn(&WindowAxis::alwaysMeetsAPixel))) {
    auto [lines, columns] = asPlane(window);
    f.input = asPlane(n, f.input);
    f.weights = asPlane(n, f.weights);
    return asResult(
        n, convolveEach<tosa::TransposeConv2DOp>(
               n, f, groups,
               Shape{-lines.padBefore, -lines.padAfter, -columns.padBefore, -columns.padAfter},
               Shape{lines.stride, columns.stride}));
  }
  // Otherwise it is a conv with reversed weights, on an input that is spread out by the stride.
  for (auto [axis, along] : llvm::zip_equal(llvm::seq<int64_t>(1, count + 1), window)) {
    int64_t margin = along.extent() - 1, size = n.resultShape()[axis + 1] + margin;
    f.input = spreadOut(n, f.input, axis, along.stride, f.inputZp);
    f.input = n.padAxis(f.input, axis, margin, margin + std::max<int64_t>(-along.padAfter, 0),
                        static_cast<double>(f.inputZp));
    f.input = n.slice(f.input, axis, along.padBefore, size);
    f.weights = n.reverse(f.weights, axis);
    along = {along.kernel, 1, along.dilation};
  }
  if (count == 3)
    return asResult(n, convolveVolume(n, f, window, groups));
  f.input = asPlane(n, f.input);
  f.weights = asPlane(n, f.weights);
  return asResult(n, n.groupedConv(describe(n, f, window), groups));
}

void addConvs(Patterns &patterns) {
  patterns["Conv"] = {[](OnnxNode &n) { return convolve(n, {n[0], n[1], n[2]}); }};
  patterns["ConvTranspose"] = {
      [](OnnxNode &n) { return convolveTransposed(n, {n[0], n[1], n[2]}); }};
}

} // namespace accel::onnx
