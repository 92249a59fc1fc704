// A function as layers, and the part of each operand that a part of a layer reads.
#ifndef ACCEL_LIB_PARTITION_NETWORK_H
#define ACCEL_LIB_PARTITION_NETWORK_H

#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Dialect/Accel/HostSide.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Support/Interval.h"
#include "accel/Support/Target.h"

namespace accel::partition {

/// Images, lines and columns.
struct Box : std::array<Interval, 3> {
  static Box of(mlir::Value value);
  int64_t pixels() const;
  bool contains(const Box &other) const;
  Box intersect(const Box &other) const;
  Box hull(const Box &other) const;
};

using Rows = llvm::SmallVector<int32_t>;

/// Some pixels of some rows.
struct Extent {
  Box box = {};
  /// Sorted.
  Rows rows;

  bool empty() const { return rows.empty() || box.pixels() == 0; }
  bool operator<(const Extent &other) const {
    return std::tie(box, rows) < std::tie(other.box, other.rows);
  }
};

/// An op with its epilogue, or a graph input that has to come from the I/O device.
struct Node {
  Fused fused;
  /// The feature maps that it reads.
  llvm::SmallVector<mlir::OpOperand *> operands;
  std::array<WindowAxis, 2> window;
  /// For a conv, the input rows of each output row.
  std::vector<std::vector<int32_t>> tiles;
  int32_t rows = 0;

  mlir::Value result() const { return fused.result; }
  bool isInput() const { return !fused.root; }
  bool isConv() const { return !tiles.empty(); }
  int64_t taps() const { return window[0].kernel * window[1].kernel; }
  bool transposesWeights() const {
    auto relayout = llvm::dyn_cast<RelayoutOp>(fused.root);
    return relayout && !relayout.movesPixelsOnly();
  }
};

/// The rows of nodes that some rows of a value are made from.
using Sources = llvm::SmallVector<std::pair<int32_t, Rows>, 2>;

/// The input positions that `outputs` read, and the window over just those.
std::pair<Interval, WindowAxis> windowPart(WindowAxis axis, int32_t inputSize, Interval outputs);

class Network {
public:
  Network(mlir::Block &body, const Target &target);

  int32_t rowsOf(mlir::Value value) const {
    return static_cast<int32_t>(llvm::divideCeil(channelsOf(value), target.lanes));
  }
  Extent whole(mlir::Value value) const {
    return {Box::of(value), llvm::to_vector(llvm::seq(rowsOf(value)))};
  }
  /// The node that gives `value`, or -1.
  int32_t nodeOf(mlir::Value value) const { return nodeIndices.lookup_or(value, -1); }
  /// Whether each reader of the op's result does the op again: a channel map or an operand rescale.
  bool joinsReaders(mlir::Operation *op) const;
  /// The rows of each operand of such an op that `rows` of its result are made from.
  llvm::SmallVector<Rows> operandRows(mlir::Operation *op, const Rows &rows) const;

  /// The part of `operand` that `extent` of the node's result reads.
  Extent need(const Node &node, mlir::OpOperand &operand, const Extent &extent) const;
  Sources sourcesOf(mlir::Value value, const Rows &rows) const;

  const Target &target;
  HostSide host;
  std::vector<Node> nodes;

private:
  void addNode(Fused fused);
  void addInputs(mlir::Value value);
  void collectSources(mlir::Value value, const Rows &rows, Sources &sources) const;

  llvm::DenseMap<mlir::Value, int32_t> nodeIndices;
  /// For each channel map, the sources of each row.
  llvm::DenseMap<mlir::Operation *, std::vector<ChannelMap::Row>> mapRows;
};

} // namespace accel::partition

#endif // ACCEL_LIB_PARTITION_NETWORK_H
