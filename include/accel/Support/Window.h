// The sliding window of a conv or a pool, from import to export.
#ifndef ACCEL_SUPPORT_WINDOW_H
#define ACCEL_SUPPORT_WINDOW_H

#include "accel/Support/Interval.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

namespace accel {

/// One spatial axis of a sliding window.
struct WindowAxis {
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t padBefore = 0;
  int64_t padAfter = 0;

  /// The input pixels from the first tap to the last.
  int64_t extent() const { return dilation * (kernel - 1) + 1; }
  /// The input pixels, padding included, that `outputs` windows in a row cover.
  int64_t span(int64_t outputs) const { return (outputs - 1) * stride + extent(); }
  int64_t outputSize(int64_t input) const {
    return llvm::divideFloorSigned(input + padBefore + padAfter - extent(), stride) + 1;
  }
  /// The last of the `input` pixels that no window reaches.
  int64_t unreadPixels(int64_t input) const {
    return std::max<int64_t>(input + padBefore - span(outputSize(input)), 0);
  }
  /// How many of the taps of the window at `position` meet one of the `input` pixels.
  int64_t countPixels(int64_t position, int64_t input) const {
    return llvm::count_if(llvm::seq(kernel), [&](int64_t tap) {
      int64_t pixel = position * stride - padBefore + tap * dilation;
      return pixel >= 0 && pixel < input;
    });
  }
  /// Which of the `input` pixels `outputs` read, and the window over just those. Outputs that read
  /// nothing but padding take the whole axis.
  std::pair<Interval, WindowAxis> part(int64_t input, Interval outputs) const {
    int64_t first = outputs.begin * stride - padBefore, end = first + span(outputs.size());
    auto clamp = [&](int64_t pixel) {
      return static_cast<int32_t>(std::clamp<int64_t>(pixel, 0, input));
    };
    Interval read = {clamp(first), clamp(end)};
    if (read.empty())
      return {{0, clamp(input)}, *this};
    return {read, {kernel, stride, dilation, read.begin - first, end - read.end}};
  }
  /// Whether a TOSA pool may have this window: no gaps, and none wholly in the padding.
  bool alwaysMeetsAPixel() const { return dilation == 1 && std::max(padBefore, padAfter) < kernel; }
  bool operator==(const WindowAxis &) const = default;
};

/// Lines and columns. The default is one pixel.
using Window = std::array<WindowAxis, 2>;

/// From lists as TOSA has them. `pad` is top, bottom, left, right.
inline Window makeWindow(llvm::ArrayRef<int64_t> kernel, llvm::ArrayRef<int64_t> stride,
                         llvm::ArrayRef<int64_t> dilation, llvm::ArrayRef<int64_t> pad) {
  return {{{kernel[0], stride[0], dilation[0], pad[0], pad[1]},
           {kernel[1], stride[1], dilation[1], pad[2], pad[3]}}};
}
inline std::array<int64_t, 2> listOf(const Window &window, int64_t WindowAxis::*field) {
  return {window[0].*field, window[1].*field};
}
inline std::array<int64_t, 4> padsOf(const Window &window) {
  return {window[0].padBefore, window[0].padAfter, window[1].padBefore, window[1].padAfter};
}
/// The shape of what `window` makes of an NHWC map.
inline std::array<int64_t, 4> slidShape(llvm::ArrayRef<int64_t> input, const Window &window,
                                        int64_t channels) {
  return {input[0], window[0].outputSize(input[1]), window[1].outputSize(input[2]), channels};
}
inline int64_t tapsOf(const Window &window) { return window[0].kernel * window[1].kernel; }

} // namespace accel

#endif // ACCEL_SUPPORT_WINDOW_H
