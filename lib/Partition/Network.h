// A function as layers, and the part of each operand that a part of a layer reads.
#ifndef ACCEL_LIB_PARTITION_NETWORK_H
#define ACCEL_LIB_PARTITION_NETWORK_H

#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Dialect/Accel/Queries.h"

namespace accel::partition {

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

/// An `accel.layer` that is no channel map, or a graph input that has to come from the I/O device.
struct Layer {
  mlir::Value result;
  /// Null for an input.
  mlir::Operation *root = nullptr;
  /// The feature maps that its body reads from outside.
  llvm::SmallVector<mlir::OpOperand *> operands;
  Window window;
  /// For a conv, the input rows of each output row.
  std::vector<std::vector<int32_t>> tiles;
  int32_t rows = 0;
  bool isChannelwise = false;

  bool isInput() const { return !root; }
  bool isConv() const { return !tiles.empty(); }
};

/// The rows of layers that some rows of a value are made from.
using Sources = llvm::SmallVector<std::pair<int32_t, Rows>, 2>;

class Network {
public:
  Network(mlir::Block &body, const Target &target);

  int32_t rowsOf(mlir::Value value) const {
    return static_cast<int32_t>(llvm::divideCeil(channelsOf(value), target.lanes));
  }
  Extent whole(mlir::Value value) const {
    return {boxOf(value), llvm::to_vector(llvm::seq(rowsOf(value)))};
  }
  /// The layer that gives `value`, or -1.
  int32_t layerOf(mlir::Value value) const { return layerIndices.lookup_or(value, -1); }
  /// Each reader of a channel map does it again. This gives the rows of each operand that `rows` of
  /// its result are made from.
  llvm::SmallVector<Rows> operandRows(mlir::Operation *op, const Rows &rows) const;

  /// The part of `operand` that `extent` of the layer's result reads.
  Extent need(const Layer &layer, mlir::OpOperand &operand, const Extent &extent) const;
  Sources sourcesOf(mlir::Value value, const Rows &rows) const;

  const Target &target;
  std::vector<Layer> layers;

private:
  void addLayer(LayerOp op);
  void addInputs(mlir::Value value);
  void collectSources(mlir::Value value, const Rows &rows, Sources &sources) const;

  llvm::DenseMap<mlir::Value, int32_t> layerIndices;
  /// For each channel map, the sources of each row.
  llvm::DenseMap<mlir::Operation *, std::vector<ChannelMap::Row>> mapRows;
};

} // namespace accel::partition

#endif // ACCEL_LIB_PARTITION_NETWORK_H
