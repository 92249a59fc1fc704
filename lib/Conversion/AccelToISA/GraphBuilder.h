// Builds the scheduler's graph from a function.
#ifndef ACCEL_LIB_CONVERSION_ACCELTOISA_GRAPHBUILDER_H
#define ACCEL_LIB_CONVERSION_ACCELTOISA_GRAPHBUILDER_H

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Schedule/Graph.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include <map>

namespace accel::lowering {

inline constexpr llvm::StringLiteral layerAttrName = "accel.source_layer";

/// Where the rows of a value are, on its core.
struct View {
  /// Each is one row.
  std::vector<schedule::Segment> rows;
  /// If it is read through the shift circuit, `rows` are those before the rotation.
  isa::Rotation rotation;

  /// An element-wise op `mayRepeat` a row in one instruction.
  schedule::Input asInput(bool mayRepeat = false) const;
};

/// The state that the lowerings of all ops share. After an error it carries on with harmless
/// stand-ins, and `failed` stays set.
class GraphBuilder {
public:
  GraphBuilder(mlir::Location loc, const Target &target, std::vector<isa::Layer> layers);

  int64_t lanes() const { return graph.target().lanes; }
  int32_t rowsOf(int64_t channels) const {
    return static_cast<int32_t>(llvm::divideCeil(channels, lanes()));
  }
  mlir::InFlightDiagnostic error(mlir::Location loc) {
    failed = true;
    return mlir::emitError(loc);
  }
  ConstantData constantOf(mlir::Value value);

  /// The rows of `value` for an op on `core`. A value of the host's is uploaded on first use.
  View viewOf(mlir::Value value, int64_t core);
  /// Likewise, but a rotation is first written out.
  View plainViewOf(mlir::Value value, int64_t core);
  /// Records where the result of the layer of `root` is.
  void setView(mlir::Operation *root, View view);
  View viewOfTensor(int32_t tensor) const;
  /// A constant tensor on `core`.
  View addConstant(const ConstantData &data, int64_t core);

  /// The index, among the program's layers, of the one that `op` belongs to.
  int32_t sourceOf(mlir::Operation *op, llvm::StringRef kind);
  /// Adds `layer`, whose output has the pixels of `like`, and returns that output.
  View addLayer(schedule::Layer layer, mlir::RankedTensorType like, int32_t rows, int64_t core);
  /// A tensor that holds just the rows of `value` on `core`.
  int32_t gather(mlir::Value value, int64_t core);

  schedule::Graph graph;
  /// The location of each of the program's layers.
  std::vector<mlir::Location> locations;
  /// The phase of the op being lowered. Host steps go to its start.
  int32_t phase = 0;
  bool failed = false;
  /// The host tensors that hold values.
  llvm::DenseMap<mlir::Value, int32_t> hostTensors;

private:
  int32_t addTensor(mlir::RankedTensorType type, int32_t rows, int64_t core);

  llvm::DenseMap<std::pair<mlir::Value, int64_t>, View> views;
  std::map<std::pair<const void *, llvm::StringRef>, int32_t> unlistedLayers;
};

/// A concat of pixels with this many operands is a move of its own, and joins no other.
inline constexpr size_t operandsOfAPart = 16;

/// `program` has an input for each argument of `function`, and an output for each result.
mlir::LogicalResult describeSignature(mlir::func::FuncOp function, isa::Program &program);

// The lowerings of a layer, by its root.
void lowerArithmetic(GraphBuilder &builder, LayerOp layer);
void lowerChannelMap(GraphBuilder &builder, mlir::Operation *op, const ChannelMap &map);
void lowerTranspose(GraphBuilder &builder, TransposeOp op);
/// These add any layers but the last, and return that without its epilogue.
schedule::Layer lowerMatmul(GraphBuilder &builder, MatmulOp op);
schedule::Layer lowerReduction(GraphBuilder &builder, ReduceOp op);
bool isPixelMove(mlir::Operation *op);
/// Does nothing if the op's users are pixel moves too: they take it in.
void lowerPixelMove(GraphBuilder &builder, mlir::Operation *op);

/// The host tensor that holds `value`, made by host steps on first use.
int32_t hostTensorOf(GraphBuilder &builder, mlir::Value value);
/// A new host tensor of `shape` with the elements of `tensor` from `offset` on.
int32_t copyHostTensor(GraphBuilder &builder, int32_t tensor, llvm::ArrayRef<int64_t> shape,
                       int64_t offset = 0);
/// Uploads the host's `value` to `tensor`.
void upload(GraphBuilder &builder, mlir::Value value, int32_t tensor);

/// A conv with no weights and no epilogue yet.
schedule::Conv makeConv(ConvLanes convLanes, int64_t lanes, ElementType input, ElementType weights);

/// A conv on `type` in which every live weight is one.
schedule::Conv makeConvOfOnes(ConvLanes convLanes, int64_t lanes, ElementType type);
/// The conv that gives lane i of its result lane `sources[i]` of `input`, or filler for -1.
schedule::Conv makeShift(llvm::ArrayRef<int32_t> sources, const View &input, int64_t lanes,
                         ElementType type);

inline isa::Bytes bytesOf(const ConstantData &data) { return {data.bytes, data.owner}; }
/// `windowOf(op)`, over the op's first operand.
isa::Window isaWindowOf(mlir::Operation *op, double padValue);

// The parts of a list that one stride can walk.

/// A place in one of some sources, or in none if `source` is -1.
template <typename Place>
struct Origin {
  int32_t source = -1;
  Place place = {};
};

/// `count` entries from `position` on, which come from evenly spaced places of one source.
template <typename Place>
struct Run {
  int32_t position = 0;
  int32_t count = 1;
  Origin<Place> first;
  Place step = {};
};

/// Cuts the entries `originOf(0)` to `originOf(size - 1)` into runs, each as long as it can be.
template <typename Place, typename OriginOf>
llvm::SmallVector<Run<Place>> findRuns(int32_t size, OriginOf originOf) {
  llvm::SmallVector<Run<Place>> runs;
  Origin<Place> previous;
  for (int32_t position = 0; position < size; ++position) {
    Origin<Place> origin = originOf(position);
    Place step = origin.place - previous.place;
    if (position > 0 && origin.source == previous.source &&
        (runs.back().count == 1 || runs.back().step == step)) {
      runs.back().step = step;
      ++runs.back().count;
    } else {
      runs.push_back({position, 1, origin});
    }
    previous = origin;
  }
  return runs;
}

} // namespace accel::lowering

#endif // ACCEL_LIB_CONVERSION_ACCELTOISA_GRAPHBUILDER_H
