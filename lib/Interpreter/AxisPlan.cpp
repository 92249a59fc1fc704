#include "AxisPlan.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <numeric>

namespace accel::interpreter {

void AxisPlan::assign(const isa::WindowAxis &axis, int64_t outputs, int64_t bundle) {
  runs.clear();
  tapStarts.clear();
  size = 0;
  if (axis.kernel <= bundle) {
    runs.push_back({-axis.pad, size = outputs});
    tapStarts.push_back(0);
    return;
  }
  int64_t taps = llvm::divideCeilSigned(axis.kernel, bundle);
  // Tap k + period reads what tap k reads `advance` outputs later.
  int64_t period = axis.stride, advance = axis.dilation * bundle;
  if (period != 1 && advance != 1) {
    int64_t divisor = std::gcd(period, advance);
    period /= divisor;
    advance /= divisor;
  }

  tapStarts.resize_for_overwrite(taps);
  for (int64_t first = 0; first < std::min(period, taps); ++first)
    for (int64_t tap = first; tap < taps; tap += period) {
      bool continues = tap != first && advance <= outputs;
      if (!continues)
        runs.push_back({inputPosition(axis, 0, tap * bundle), 0});
      runs.back().count += continues ? advance : outputs;
      size += continues ? advance : outputs;
      tapStarts[tap] = size - outputs;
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

Interval entriesInside(const isa::WindowAxis &axis, AxisPlan::Run run) {
  return stepsInside(run.first, axis.stride, run.count, axis.inputSize);
}

Interval tapsInside(const isa::WindowAxis &axis, int64_t output) {
  return stepsInside(inputPosition(axis, output, 0), axis.dilation, axis.kernel, axis.inputSize);
}

} // namespace accel::interpreter
