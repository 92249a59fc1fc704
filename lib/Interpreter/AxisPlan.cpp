#include "AxisPlan.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <numeric>

namespace accel::interpreter {

void AxisPlan::assign(const isa::WindowAxis &axis, int64_t outputs, int64_t bundle) {
  int64_t taps = llvm::divideCeilSigned(axis.kernel, bundle);
  int64_t dilation = axis.dilation * bundle;
  // Tap k + period reads what tap k reads `advance` outputs later.
  int64_t divisor = std::gcd(int64_t{axis.stride}, dilation);
  int64_t period = axis.stride / divisor;
  int64_t advance = std::min(dilation / divisor, outputs);

  positions.clear();
  tapStarts.resize(taps);
  for (int64_t first = 0; first < std::min(period, taps); ++first)
    for (int64_t tap = first; tap < taps; tap += period) {
      for (int64_t output = tap == first ? 0 : outputs - advance; output < outputs; ++output)
        positions.push_back(inputPosition(axis, output, tap * bundle));
      tapStarts[tap] = size() - outputs;
    }
}

/// The i below `count` for which `first + i * step` lies in [0, size).
static Interval stepsInside(int64_t first, int64_t step, int64_t count, int64_t size) {
  auto stepsTo = [&](int64_t position) {
    int64_t distance = position - first;
    return std::clamp<int64_t>(step == 1 ? distance : llvm::divideCeilSigned(distance, step), 0,
                               count);
  };
  return {stepsTo(0), stepsTo(size)};
}

Interval outputsInside(const isa::WindowAxis &axis, int64_t outputs, int64_t tap) {
  return stepsInside(inputPosition(axis, 0, tap), axis.stride, outputs, axis.inputSize);
}

Interval tapsInside(const isa::WindowAxis &axis, int64_t output) {
  return stepsInside(inputPosition(axis, output, 0), axis.dilation, axis.kernel, axis.inputSize);
}

} // namespace accel::interpreter
