// Builds tensor ops of a standard dialect. Both exports are written against it.
#ifndef ACCEL_CONVERSION_EXPORTBUILDER_H
#define ACCEL_CONVERSION_EXPORTBUILDER_H

#include "accel/Conversion/Export.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"

#include <memory>

namespace accel {

/// An export supplies the virtual methods, which are what its dialect can say. Every `accel` op is
/// then written once, in those terms.
class ExportBuilder {
public:
  using Value = mlir::Value;
  using Ints = llvm::ArrayRef<int64_t>;

  /// A conv or a depthwise conv, with the operands of its `accel` op.
  struct Conv {
    Value input, weights, bias;
    Window window;
    int64_t inputZp = 0, weightZp = 0;
    mlir::RankedTensorType type;
  };
  /// What `accel.pool` does.
  struct Pool {
    PoolKind kind = PoolKind::Max;
    Value input;
    Window window;
    mlir::RankedTensorType type;
    int64_t inputZp = 0, outputZp = 0;
  };
  /// What `accel.rescale` does. The multiplier and the shift have an element for each channel.
  struct Rescale {
    Value input, multiplier, shift;
    mlir::Type element;
    int64_t inputZp = 0, outputZp = 0;
    bool doubleRound = false, inputUnsigned = false, outputUnsigned = false;
  };

  ExportBuilder(mlir::OpBuilder &builder, mlir::Location loc) : builder(builder), loc(loc) {}
  virtual ~ExportBuilder() = default;

  // Constants.

  virtual Value constant(mlir::DenseElementsAttr values) = 0;
  /// One value fills the tensor.
  Value constant(Ints shape, mlir::Type element, llvm::ArrayRef<double> values);
  /// Like `constant`, but an i1 tensor is a cast of bytes: newer MLIR prints it in another way.
  Value portableConstant(const ConstantData &data);
  /// `value`, with the rank and element type of `like` and all sizes 1.
  Value scalarLike(Value like, double value);
  /// `value` as a scalar of `element`.
  static mlir::TypedAttr scalarAttr(mlir::Type element, double value);

  // Rearrangements. Those that change nothing build nothing, and an inline constant is sliced or
  // reshaped on the spot.

  /// `count` positions of `axis`, `step` apart.
  Value slice(Value input, int64_t axis, int64_t first, int64_t count, int64_t step = 1);
  Value reshape(Value input, Ints shape);
  Value pad(Value input, Ints before, Ints after, double value);
  Value padAxis(Value input, int64_t axis, int64_t before, int64_t after, double value);
  Value padWindow(Value input, const Window &window, double value);
  Value concat(mlir::ValueRange inputs, int64_t axis);
  /// Applies `map` along `axis`. Its filler holds `fill`.
  Value pick(mlir::ValueRange inputs, int64_t axis, const ChannelMap &map, double fill);
  Value pick(Value input, int64_t axis, llvm::ArrayRef<int32_t> entries, double fill);
  /// Axis i of the result is axis `permutation[i]` of the input.
  virtual Value transpose(Value input, Ints permutation) = 0;
  /// The same bits as an integer of other signedness.
  virtual Value bitcast(Value input, mlir::Type element) = 0;

  // Lane by lane.

  /// What `accel.elementwise` does, at any one rank and with broadcasts along any axis. Without
  /// `element`, the result is i1 for a comparison, and otherwise has the last operand's type.
  Value elementwise(ElementwiseKind kind, mlir::ValueRange inputs, mlir::Type element = {},
                    int64_t shift = 0);
  Value binary(ElementwiseKind kind, Value x, Value y) { return elementwise(kind, {x, y}); }
  Value binary(ElementwiseKind kind, Value x, double y) {
    return binary(kind, x, scalarLike(x, y));
  }
  Value cast(Value input, mlir::Type element);
  /// `input` where `mask`, which broadcasts from `shape`, is not zero, and `other` elsewhere.
  Value keepWhere(Value input, Ints shape, llvm::ArrayRef<double> mask, double other);
  /// The bounds lie within the limits of the element type.
  virtual Value clamp(Value input, double low, double high, bool ignoreNan) = 0;
  virtual Value rescale(const Rescale &rescale) = 0;
  virtual Value table(Value input, Value entries, mlir::Type element) = 0;
  virtual Value sigmoid(Value input) = 0;
  virtual Value tanh(Value input) = 0;

  // Windows over NHWC maps.

  virtual Value groupedConv(const Conv &conv, int64_t groups) = 0;
  /// The weights may have a multiple of the input's channels.
  virtual Value depthwiseConv(const Conv &conv) = 0;
  /// As the dialect's own pool, or else from `combine`.
  virtual Value pool(const Pool &pool);

  // Along the channels.

  /// What `accel.reduce` does. `pool` has no window.
  Value reduce(const Pool &pool);
  /// `[B, M, K]` times `[B, K, N]`. `product` has no bias and no window.
  virtual Value matmul(const Conv &product) = 0;

  // The indexing maps of a `linalg.generic`.

  /// The map that reads an operand of `sizes` by these loops, or at 0 along an axis of size 1.
  mlir::AffineMap access(Ints sizes, Ints loops, Ints loopSizes);
  /// Operands line up with `shape` at their last axis, and a size of 1 broadcasts.
  llvm::SmallVector<mlir::AffineMap> broadcastMaps(mlir::ValueRange inputs, Ints shape);

protected:
  virtual Value buildSlice(Value input, int64_t axis, int64_t first, int64_t count,
                           int64_t step) = 0;
  virtual Value buildReshape(Value input, mlir::RankedTensorType type) = 0;
  virtual Value buildPad(Value input, Ints before, Ints after, double value,
                         mlir::RankedTensorType type) = 0;
  virtual Value buildConcat(mlir::ValueRange inputs, int64_t axis) = 0;
  /// The positions `indices` of `axis`, for elements that it `canGather`.
  virtual Value buildGather(Value input, int64_t axis, llvm::ArrayRef<int32_t> indices) = 0;
  virtual bool canGather(mlir::Type element) const { return true; }
  /// Repeats an axis of size 1.
  virtual Value broadcast(Value input, int64_t axis, int64_t size) = 0;
  /// Casts the operands but for a condition to `within`, applies `kind`, and casts the result.
  virtual Value buildElementwise(ElementwiseKind kind, mlir::ValueRange inputs, mlir::Type within,
                                 mlir::RankedTensorType type, int64_t shift) = 0;
  /// The maximum, minimum or sum of each window, in a signless type. `window` has no padding.
  virtual Value combine(PoolKind kind, Value input, const Window &window) = 0;

  /// Likewise along the last axis, which keeps size 1.
  virtual Value combineChannels(PoolKind kind, Value input) = 0;
  /// The input of `pool` less its zero point, in the type in which it is combined.
  virtual Value termsOf(const Pool &pool);

  /// Like `transpose`, but an inline constant is transposed on the spot.
  Value transposeWeights(Value input, Ints permutation);

  /// The shape of `value`, with `axis` as two.
  static llvm::SmallVector<int64_t> splitAxis(Value value, int64_t axis, int64_t outer,
                                              int64_t inner);

  template <typename Op, typename... Arguments>
  Value create(Arguments &&...arguments) {
    return Op::create(builder, loc, std::forward<Arguments>(arguments)...)->getResult(0);
  }

  mlir::OpBuilder &builder;
  mlir::Location loc;

private:
  Value pickAtOnce(mlir::ValueRange inputs, int64_t axis, const ChannelMap &map, double fill);
  Value pickRuns(mlir::ValueRange inputs, int64_t axis, const ChannelMap &map, double fill);
  /// Elements of the constant `input`, from `start` on. Strides count elements.
  Value restride(Value input, Ints shape, int64_t start, Ints strides);
  Value average(const Pool &pool, Value sums);
};

using ExportBuilderFactory =
    std::function<std::unique_ptr<ExportBuilder>(mlir::OpBuilder &, mlir::Location)>;

/// A pattern for each `accel` op.
void populateExportPatterns(mlir::RewritePatternSet &patterns, StandardDialect dialect,
                            ExportOptions options, ExportBuilderFactory factory);

} // namespace accel

#endif // ACCEL_CONVERSION_EXPORTBUILDER_H
