// What the scheduler takes: fused layers over feature maps, with nothing of MLIR left.
#ifndef ACCEL_SCHEDULE_GRAPH_H
#define ACCEL_SCHEDULE_GRAPH_H

#include "accel/ISA/Program.h"
#include "accel/Support/ConvLanes.h"
#include "accel/Support/Interval.h"

#include "llvm/ADT/SmallVector.h"

namespace accel::schedule {

/// A feature map on one core. Its lines are numbered through all its images.
struct Tensor {
  int32_t core = 0;
  ElementType type = ElementType::I8;
  int32_t images = 1;
  int32_t height = 1;
  int32_t width = 1;
  int32_t rows = 1;
  /// The layer that computes it; -1 if it is a constant or the host uploads it.
  int32_t producer = -1;
  /// Whether it has a dense copy in DRAM, [line][pixel][row]: for the host, or as a conv's weights.
  bool external = false;
  isa::Bytes constant;

  int32_t lines() const { return images * height; }
  int64_t pixels() const { return int64_t{lines()} * width; }
};

/// Consecutive rows of a tensor, or rows that are absent if `tensor` is -1.
struct Segment {
  int32_t tensor = -1;
  int32_t firstRow = 0;
  int32_t rows = 0;
  /// Whether each of the rows is the first again. Only for an element-wise op.
  bool repeats = false;
};

/// An operand of a layer: rows of any tensors of one size, read where they are.
struct Input {
  llvm::SmallVector<Segment, 1> segments;
  /// A rotated input is one segment.
  isa::Rotation rotation;

  /// The rows from `row` to the end of their segment.
  Segment from(int32_t row) const;
  int32_t rows() const;
};

/// Biases, scales, a table or depthwise weights.
struct Parameter {
  std::vector<uint8_t> bytes;
  /// The bytes of each output row; zero if all rows share all bytes.
  int64_t rowBytes = 0;

  int64_t bytesOf(int32_t rows) const {
    return rowBytes != 0 ? rowBytes * rows : std::ssize(bytes);
  }
};

/// The part of a tensor by which some lines of a matmul's input are multiplied. It has a pixel for
/// each input lane or for each output lane, as the format of the tiles says.
struct Matrix {
  Interval lines;
  int32_t firstPixel = 0;
  int32_t firstRow = 0;
  /// The input lanes that it has weights for.
  int32_t inputs = 0;
};

/// A conv, a matmul or a shift matmul. The instructions are templates: tiling fills in blocks and
/// operands.
struct Conv {
  isa::Matmul matmul;
  isa::Drain drain;
  ConvLanes lanes;
  /// For each output row, the input rows whose tiles run.
  std::vector<std::vector<int32_t>> tiles;
  /// The trained weights are one of a constant, a host tensor of shape 1x1x1xN, and a tensor.
  isa::Bytes constantWeights;
  int32_t hostWeights = -1;
  int32_t computedWeights = -1;
  /// If there are any, the lines of the output take these parts of the computed weights in turn.
  std::vector<Matrix> matrices;
};

/// How constant tiles of `type` are stored.
inline isa::TileFormat formatFor(ElementType type) {
  return byteSize(type) == 1 ? isa::TileFormat::Quads : isa::TileFormat::InputMajor;
}

/// A depthwise conv, a pool or an element-wise op, as a template.
struct Lanewise {
  isa::Operation operation;
  /// Whether it is a pool over the rows of each pixel, which gives one row.
  bool poolsRows = false;
};

/// Merges rows lane by lane. Input i has the i-th source of each row, if it has so many.
struct Select {
  /// The input that each lane comes from.
  std::vector<uint8_t> sources;
};

/// Copies pixels, from this core or from others.
struct Move {
  struct Pixel {
    int32_t line = 0;
    int32_t column = 0;
    Pixel operator-(Pixel other) const { return {line - other.line, column - other.column}; }
    bool operator==(const Pixel &) const = default;
  };
  /// Output pixel (lines.begin + i, column + j * columnStep) is `origin + i * perLine +
  /// j * perColumn` of `input`, or the pad value if that is -1.
  struct Rectangle {
    int32_t input = -1;
    Interval lines;
    int32_t column = 0;
    int32_t columns = 1;
    int32_t columnStep = 1;
    Pixel origin, perLine, perColumn;

    Pixel at(int32_t i, int32_t j) const {
      return {origin.line + i * perLine.line + j * perColumn.line,
              origin.column + i * perLine.column + j * perColumn.column};
    }
  };
  std::vector<Rectangle> rectangles;
};

struct Layer {
  /// Index into the program's layers.
  int32_t source = -1;
  int32_t phase = 0;
  int32_t output = 0;
  llvm::SmallVector<Input, 2> inputs;
  /// Over one whole image of the input.
  isa::Window window;
  /// In the templates, a parameter's address is its index here.
  std::vector<Parameter> parameters;
  std::variant<Conv, Lanewise, Select, Move> work;
};

struct Graph {
  /// All but the instructions and the DRAM contents. The address in each `Upload` and `Download`
  /// is the index of its tensor.
  isa::Program program;
  std::vector<Tensor> tensors;
  /// In an order in which they can run, phase by phase.
  std::vector<Layer> layers;

  const Target &target() const { return program.target; }
  int64_t rowBytes(const Tensor &tensor) const { return target().lanes * byteSize(tensor.type); }
  int64_t lineBytes(const Tensor &tensor) const {
    return rowBytes(tensor) * tensor.rows * tensor.width;
  }
  int64_t bytes(const Tensor &tensor) const { return lineBytes(tensor) * tensor.lines(); }
  const Tensor &outputOf(const Layer &layer) const { return tensors[layer.output]; }
  /// A tensor that has the size of `input`.
  const Tensor &shapeOf(const Input &input) const;
};

} // namespace accel::schedule

#endif // ACCEL_SCHEDULE_GRAPH_H
