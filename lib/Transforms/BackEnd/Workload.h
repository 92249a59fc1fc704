// A block of `accel` ops as another back end would run its export: steps that read and write
// buffers.
#ifndef ACCEL_LIB_TRANSFORMS_BACKEND_WORKLOAD_H
#define ACCEL_LIB_TRANSFORMS_BACKEND_WORKLOAD_H

#include "accel/Dialect/Accel/Queries.h"
#include "accel/Support/BackEndProfile.h"

#include <numeric>

namespace accel::backend {

/// How a conv is to be written.
struct ConvForm {
  std::vector<ConvPiece> pieces;
  /// Whether the pieces, which are then equal, stay one grouped op.
  bool isOneOp = false;
  /// Whether the activation comes ahead of the pieces' concat.
  bool takesActivation = true;

  bool isCut() const { return pieces.size() > 1 && !isOneOp; }
};

/// 0 for a multiple of `alignment`, and the more the less it has in common with that.
inline double unevennessOf(int64_t width, int64_t alignment) {
  int64_t steps = alignment / std::gcd(width, alignment);
  return static_cast<double>(steps - 1);
}

/// The columns that TOSA has to slice off the input of `op`, since no window reaches them.
inline int64_t countUnreadColumns(mlir::Operation *op) {
  return windowOf(op)[1].unreadPixels(shapeOf(op->getOperand(0))[2]);
}

class Workload {
public:
  /// Channels of a buffer.
  struct Access {
    size_t buffer = 0;
    int64_t first = 0, width = 0;
    bool isSlice = false;
  };

  /// An op with its epilogue, or one copy that a channel map takes.
  struct Layer {
    /// All but the traffic of feature maps. A conv's depend on its form.
    Charges own;
    llvm::SmallVector<Access, 2> reads;
    Access write;
    bool hasActivation = false, isElementwise = false;

    GroupedConvOp conv;
    ConvLanes lanes;
    ConvForm form;
  };

  /// Each conv starts with the groups of its op.
  Workload(mlir::Block &block, const BackEndProfile &profile, bool assumeFinite);

  llvm::ArrayRef<Layer> getLayers() const { return layers; }
  void setForm(size_t layer, ConvForm form);

  std::vector<Charges> getSteps() const;
  double cost() const;
  /// The cost of the layers whose cost depends on the form of `layer`.
  double costNear(size_t layer) const;
  /// The cost of one of several pieces of a conv, whose cuts are all aligned or are not.
  double costOfPiece(const Layer &layer, const ConvPiece &piece, bool isAligned,
                     bool takesActivation) const;

private:
  struct Buffer {
    int64_t pixels = 0, width = 0, elementBytes = 1;
    /// The share of it that is expected to lie in slow memory.
    double slowness = 0;
    /// How many accesses keep it from lying in blocks of `alignment` channels.
    int64_t misalignments = 0;
    /// How many accesses need all of it at once.
    int64_t barriers = 0;
    bool isAtBoundary = false;
    llvm::SmallVector<size_t, 2> layers;
  };

  Access addBuffer(mlir::Value value);
  Access accessTo(mlir::Value value);
  Access destinationOf(mlir::Value value);
  void addLayer(Layer layer);
  void addMap(mlir::Operation *op);
  void addComputation(mlir::Operation *op);
  void addBoundary(mlir::Operation *op);
  void estimateSlowness();
  void countForm(const Layer &layer, int64_t sign);

  void addTraffic(Charges &step, const Buffer &buffer, int64_t width, bool writes,
                  double times = 1) const;
  Charges stepOf(const Layer &layer, const ConvPiece &piece, const Buffer &input,
                 const Buffer &output, bool chargesAll) const;
  const Layer *hostOf(const Layer &layer) const;
  void addChained(Charges &step, const Layer &conv) const;
  void forEachStep(const Layer &layer, llvm::function_ref<void(const Charges &)> visit) const;

  const BackEndProfile &profile;
  bool assumeFinite;
  std::vector<Buffer> buffers;
  std::vector<Layer> layers;
  llvm::DenseMap<mlir::Value, Access> places;
  llvm::DenseSet<mlir::Operation *> fused;
};

} // namespace accel::backend

#endif // ACCEL_LIB_TRANSFORMS_BACKEND_WORKLOAD_H
