#include "Geometry.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::schedule {

Segment Input::from(int32_t row) const {
  for (Segment segment : segments) {
    if (row < segment.rows)
      return {segment.tensor, segment.firstRow + (segment.repeats ? 0 : row), segment.rows - row,
              segment.repeats};
    row -= segment.rows;
  }
  llvm_unreachable("the row lies beyond the input");
}

int32_t Input::rows() const {
  return llvm::sum_of(llvm::map_range(segments, [](Segment segment) { return segment.rows; }));
}

const Tensor &Graph::shapeOf(const Input &input) const {
  return tensors[llvm::find_if(input.segments, [](Segment s) { return s.tensor >= 0; })->tensor];
}

llvm::SmallVector<Interval> splitEvenly(Interval range, int32_t most) {
  llvm::SmallVector<Interval> parts;
  for (int32_t left = ceilDiv(range.size(), most); left > 0; --left) {
    parts.push_back({range.begin, range.begin + ceilDiv(range.size(), left)});
    range.begin = parts.back().end;
  }
  return parts;
}

llvm::SmallVector<Interval> splitAtMultiples(Interval range, int32_t period) {
  llvm::SmallVector<Interval> parts;
  for (; !range.empty(); range.begin = parts.back().end)
    parts.push_back({range.begin, std::min(range.end, (range.begin / period + 1) * period)});
  return parts;
}

bool poolsWholeImages(const Graph &graph, const Layer &layer) {
  const Tensor &output = graph.outputOf(layer);
  auto coversInput = [](const isa::WindowAxis &axis) {
    return axis.kernel == axis.inputSize && axis.pad == 0 && axis.dilation == 1;
  };
  return isLanewise<isa::Pool>(layer) && !poolsRows(layer) && output.height == 1 &&
         output.width == 1 && coversInput(layer.window.y) && coversInput(layer.window.x);
}

const Tensor &domainOf(const Graph &graph, const Layer &layer) {
  return poolsWholeImages(graph, layer) ? graph.shapeOf(layer.inputs.front())
                                        : graph.outputOf(layer);
}

int32_t rowsOf(const Graph &graph, const Layer &layer) {
  return poolsRows(layer) ? layer.inputs.front().rows() : graph.outputOf(layer).rows;
}

llvm::ArrayRef<Matrix> matricesOf(const Layer &layer) {
  const auto *conv = std::get_if<Conv>(&layer.work);
  return conv ? llvm::ArrayRef(conv->matrices) : llvm::ArrayRef<Matrix>();
}

const Matrix &matrixAt(llvm::ArrayRef<Matrix> matrices, int32_t line) {
  return *llvm::partition_point(matrices,
                                [&](const Matrix &matrix) { return matrix.lines.end <= line; });
}

bool readsLineForLine(const Graph &graph, const Layer &layer) {
  const Tensor &output = graph.outputOf(layer);
  const isa::WindowAxis &y = layer.window.y;
  return y.kernel == 1 && y.stride == 1 && y.pad == 0 && !poolsWholeImages(graph, layer) &&
         llvm::all_of(layer.inputs, [&](const Input &input) {
           const Tensor &shape = graph.shapeOf(input);
           return shape.images == output.images && shape.height == output.height;
         });
}

static void addLinesMoved(const Move &move, size_t input, int32_t inputLines,
                          std::vector<Interval> &lines) {
  for (const Move::Rectangle &rectangle : move.rectangles) {
    if (rectangle.input != static_cast<int32_t>(input))
      continue;
    for (int32_t i = 0; i < rectangle.lines.size(); ++i) {
      // A run across lines could wrap round a ring, so it takes the whole tensor.
      int32_t line = rectangle.at(i, 0).line;
      Interval &read = lines[rectangle.lines.begin + i];
      read = read.hull(rectangle.perColumn.line == 0 ? Interval{line, line + 1}
                                                     : Interval{0, inputLines});
    }
  }
}

std::vector<Interval> linesRead(const Graph &graph, const Layer &layer, size_t input) {
  const Tensor &domain = domainOf(graph, layer), &source = graph.shapeOf(layer.inputs[input]);
  std::vector<Interval> lines(domain.lines());
  if (const auto *move = std::get_if<Move>(&layer.work)) {
    addLinesMoved(*move, input, source.lines(), lines);
    return lines;
  }
  bool takesBitByBit = poolsWholeImages(graph, layer);
  for (int32_t line = 0; line < domain.lines(); ++line) {
    int32_t y = line % domain.height;
    Interval read = takesBitByBit        ? Interval{y, y + 1}
                    : source.height == 1 ? Interval{0, 1}
                                         : partOf(layer.window.y, {y, y + 1}).inputs;
    int32_t image = source.images == 1 ? 0 : line / domain.height;
    lines[line] = {image * source.height + read.begin, image * source.height + read.end};
  }
  return lines;
}

} // namespace accel::schedule
