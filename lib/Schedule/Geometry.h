// Which pixels of its inputs a part of a layer reads.
#ifndef ACCEL_LIB_SCHEDULE_GEOMETRY_H
#define ACCEL_LIB_SCHEDULE_GEOMETRY_H

#include "accel/Schedule/Graph.h"
#include "accel/Schedule/Window.h"

#include "llvm/Support/MathExtras.h"

namespace accel::schedule {

inline int32_t ceilDiv(int64_t a, int64_t b) {
  return static_cast<int32_t>(llvm::divideCeilSigned(a, b));
}

/// The size of the parts when `size` is cut into as few even ones of at most `most` as can be.
inline int32_t evenPart(int32_t size, int64_t most) {
  return ceilDiv(size, ceilDiv(size, std::max<int64_t>(most, 1)));
}

/// `range` in as few parts of at most `most` as can be, which differ in size by one at most.
llvm::SmallVector<Interval> splitEvenly(Interval range, int32_t most);
/// `range`, cut at every multiple of `period`.
llvm::SmallVector<Interval> splitAtMultiples(Interval range, int32_t period);

/// `partOf`, for `lines` of one image of `height` lines. Both sides count lines through all images.
inline AxisPart partOfImage(const isa::WindowAxis &axis, int32_t height, Interval lines,
                            Interval taps) {
  int32_t image = lines.begin / height, top = image * height, inputTop = image * axis.inputSize;
  auto [inputs, window] = partOf(axis, {lines.begin - top, lines.end - top}, taps);
  return {{inputTop + inputs.begin, inputTop + inputs.end}, window};
}

/// Lines, columns and rows of a tensor.
struct Section {
  Interval lines, columns, rows;

  isa::Block block() const { return {lines.size(), columns.size(), rows.size()}; }
  bool operator==(const Section &) const = default;
};

/// Whether the layer is lane-wise, and its instruction an `Op`.
template <typename Op>
bool isLanewise(const Layer &layer) {
  const auto *lanewise = std::get_if<Lanewise>(&layer.work);
  return lanewise && std::holds_alternative<Op>(lanewise->operation);
}

inline bool poolsRows(const Layer &layer) {
  const auto *lanewise = std::get_if<Lanewise>(&layer.work);
  return lanewise && lanewise->poolsRows;
}

/// The rows that the layer does in chunks: those of its output, or those that it pools.
int32_t rowsOf(const Graph &graph, const Layer &layer);

/// Empty unless the layer is a matmul.
llvm::ArrayRef<Matrix> matricesOf(const Layer &layer);
const Matrix &matrixAt(llvm::ArrayRef<Matrix> matrices, int32_t line);

/// Whether the layer pools each whole image to one pixel. It can then take its input bit by bit.
bool poolsWholeImages(const Graph &graph, const Layer &layer);

/// The tensor whose pixels measure the layer's progress: its output, or a whole-image pool's input.
const Tensor &domainOf(const Graph &graph, const Layer &layer);

/// Whether each line of the layer's domain reads the same line of each input, so that an
/// instruction may run from one image into the next.
bool readsLineForLine(const Graph &graph, const Layer &layer);

/// The lines of an input that each line of the layer's domain reads.
std::vector<Interval> linesRead(const Graph &graph, const Layer &layer, size_t input);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_GEOMETRY_H
