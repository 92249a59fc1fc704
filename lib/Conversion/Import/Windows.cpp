// The builder's convs and pools.
#include "Frame.h"

using namespace mlir;

namespace accel {

static RankedTensorType convType(Value input, Value weights, ArrayRef<int64_t> kernel,
                                 Window window, int64_t channels) {
  window[0].kernel = kernel[0];
  window[1].kernel = kernel[1];
  return RankedTensorType::get(slidShape(shapeOf(input), window, channels),
                               convResultElement(elementOf(input), elementOf(weights)));
}

static Value biasFor(ImportBuilder &builder, Value bias, int64_t channels) {
  if (!bias || shapeOf(bias) == ArrayRef(channels))
    return bias;
  return builder.tile(builder.reshape(bias, typeOf(bias).getNumElements()), channels);
}

Value ImportBuilder::conv(Value input, Value weights, Value bias, const Window &window,
                          const ZeroPoints &zeroPoints) {
  Ints shape = shapeOf(weights);
  int64_t filters = shape.front(), groups = channelsOf(input) / shape.back();
  if (groups > 1 && groups == filters && shape.back() == 1)
    return depthwiseConv(input, transpose(weights, {1, 2, 0, 3}), bias, window, zeroPoints);
  return create<GroupedConvOp>(
      convType(input, weights, shape.drop_front(), window, filters), input, weights,
      biasFor(*this, bias, filters), groups, listOf(window, &WindowAxis::stride),
      listOf(window, &WindowAxis::dilation), padsOf(window), zeroPoints.input, zeroPoints.weights);
}

Value ImportBuilder::depthwiseConv(Value input, Value weights, Value bias, const Window &window,
                                   const ZeroPoints &zeroPoints) {
  Ints shape = shapeOf(weights);
  int64_t multiplier = shape.back(), channels = channelsOf(input) * multiplier;
  if (multiplier > 1 && channelsOf(input) == 1)
    return conv(input, transpose(weights, {3, 0, 1, 2}), bias, window, zeroPoints);
  auto repeated = llvm::map_to_vector(
      sequence(channels), [&](int32_t lane) { return static_cast<int32_t>(lane / multiplier); });
  input = gatherAlong(*this, input, Lanes, repeated);
  weights = reshape(weights, {shape[0], shape[1], channels});
  return create<DepthwiseConvOp>(
      convType(input, weights, shape, window, channels), input, weights,
      biasFor(*this, bias, channels), listOf(window, &WindowAxis::stride),
      listOf(window, &WindowAxis::dilation), padsOf(window), zeroPoints.input, zeroPoints.weights);
}

Value ImportBuilder::pool(PoolKind kind, Value input, const Window &window,
                          const ZeroPoints &zeroPoints, Type element) {
  auto type = RankedTensorType::get(slidShape(shapeOf(input), window, channelsOf(input)),
                                    element ? element : elementOf(input));
  return create<PoolOp>(type, kind, input, listOf(window, &WindowAxis::kernel),
                        listOf(window, &WindowAxis::stride), listOf(window, &WindowAxis::dilation),
                        padsOf(window), zeroPoints.input, zeroPoints.output);
}

namespace {
/// Along one axis of a transposed conv, every stride-th result is a plain conv of the input with
/// every stride-th tap.
struct Phase {
  /// In the order of the plain conv. None where the stride is longer than the kernel.
  SmallVector<int32_t> taps;
  int64_t padBefore = 0;
  int64_t padAfter = 0;
  int64_t size = 0;
};

struct PhasedAxis {
  SmallVector<Phase> phases;
  /// Where each result is in the phases' concat.
  SmallVector<int32_t> order;
};
} // namespace

/// Result `r` sums `input[i] * kernel[k]` wherever `r = i * stride + before + k`.
static PhasedAxis splitIntoPhases(int64_t input, int64_t kernel, int64_t stride, int64_t before,
                                  int64_t after) {
  PhasedAxis axis;
  int64_t results = (input - 1) * stride + kernel + before + after, start = 0;
  axis.order.resize(results);
  for (int64_t first = 0; first < std::min(stride, results); ++first) {
    int64_t tap = llvm::mod(first - before, stride);
    int64_t taps = llvm::divideCeilSigned(kernel - tap, stride);
    // The input pixels that the phase's first and last results multiply by `tap`.
    int64_t count = llvm::divideCeilSigned(results - first, stride);
    int64_t low = (first - before - tap) / stride, high = low + count - 1;
    Phase &phase = axis.phases.emplace_back(Phase{{}, 0, 0, count});
    int64_t skipped = 0;
    if (taps > 0) {
      phase.taps = sequence(taps, tap + (taps - 1) * stride, -stride);
      phase.padBefore = std::max<int64_t>(taps - 1 - low, 0);
      phase.padAfter = std::max<int64_t>(high - (input - 1), 0);
      phase.size = input + phase.padBefore + phase.padAfter - (taps - 1);
      skipped = low - (taps - 1) + phase.padBefore;
    }
    for (int64_t i = 0; i < count; ++i)
      axis.order[first + i * stride] = static_cast<int32_t>(start + skipped + i);
    start += phase.size;
  }
  return axis;
}

Value ImportBuilder::transposedConv(Value input, Value weights, Value bias, const Window &window,
                                    const ZeroPoints &zeroPoints) {
  auto phasesOf = [&](size_t i) {
    return splitIntoPhases(shapeOf(input)[Lines + i], shapeOf(weights)[Lines + i], window[i].stride,
                           window[i].padBefore, window[i].padAfter);
  };
  int64_t filters = shapeOf(weights).front();
  auto convolve = [&](const Phase &y, const Phase &x) {
    if (!y.taps.empty() && !x.taps.empty())
      return conv(
          input, gatherAlong(*this, gatherAlong(*this, weights, Lines, y.taps), Columns, x.taps),
          bias,
          makeWindow({1, 1}, {1, 1}, {1, 1}, {y.padBefore, y.padAfter, x.padBefore, x.padAfter}),
          zeroPoints);
    Type element = convResultElement(elementOf(input), elementOf(weights));
    Value pixel = bias ? reshape(bias, {1, 1, 1, typeOf(bias).getNumElements()})
                       : constant({1, 1, 1, 1}, element, 0);
    return tile(pixel, {shapeOf(input)[Images], y.size, x.size, filters});
  };
  PhasedAxis lines = phasesOf(0), columns = phasesOf(1);
  auto bands = llvm::map_to_vector(lines.phases, [&](const Phase &y) {
    return concat(
        llvm::map_to_vector(columns.phases, [&](const Phase &x) { return convolve(y, x); }),
        Columns);
  });
  return gatherAlong(*this, gatherAlong(*this, concat(bands, Lines), Lines, lines.order), Columns,
                     columns.order);
}

} // namespace accel
