// Builds `accel` ops for tensors of any rank and layout. Both importers are written against it.
#ifndef ACCEL_CONVERSION_IMPORTBUILDER_H
#define ACCEL_CONVERSION_IMPORTBUILDER_H

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/SetVector.h"

namespace accel {

/// Whether `type` is a tensor of static, non-zero sizes whose elements fit a lane.
bool isImportable(mlir::Type type);
/// Whether `op` is directly in a function, and all its tensor operands and results are importable.
/// An op on constants alone may also have i64 elements, because it folds.
bool isImportable(mlir::Operation *op);

struct ZeroPoints {
  int64_t input = 0;
  int64_t weights = 0;
  int64_t output = 0;
};

struct RescaleOptions {
  ZeroPoints zeroPoints;
  bool doubleRound = false;
  bool inputUnsigned = false;
  bool outputUnsigned = false;
};

/// Every method takes and gives tensors in the source's shape and order, as NumPy would. Behind
/// that, a result is an `accel.relayout` of an NHWC map, and the next op continues on that map, so
/// an exporter's transposes and reshapes cancel. Constants are rearranged without being copied, and
/// arithmetic on constants is folded.
///
/// Operands must be importable, and shapes and types valid: patterns check before they build.
class ImportBuilder {
public:
  using Value = mlir::Value;
  using Ints = llvm::ArrayRef<int64_t>;

  /// Builds ahead of `source`, at its location.
  ImportBuilder(mlir::RewriterBase &rewriter, mlir::Operation *source);

  /// Replaces the source op with `result`, whose op inherits its discardable attributes. If
  /// their types differ, the source op is malformed: what was built is erased, and this fails.
  mlir::LogicalResult replace(Value result);

  // Constants.

  Value constant(const ConstantData &data);
  /// One value fills the tensor.
  Value constant(Ints shape, mlir::Type element, llvm::ArrayRef<double> values);
  /// `value`, with the rank and element type of `like` and all sizes 1.
  Value scalarLike(Value like, double value);

  // Rearrangements.

  Value relayout(Value input, const Relayout &order, mlir::RankedTensorType type);
  Value reshape(Value input, Ints shape);
  /// Axis i of the result is axis `permutation[i]` of the input.
  Value transpose(Value input, Ints permutation);
  /// The same bits as an integer type of other signedness.
  Value bitcast(Value input, mlir::Type element);
  /// Position i of `axis` is the input's position `indices[i]`, or `padValue` where that is -1.
  Value gather(Value input, int64_t axis, llvm::ArrayRef<int32_t> indices, double padValue = 0);
  /// `steps` are all 1 if there are none.
  Value slice(Value input, Ints starts, Ints sizes, Ints steps = {});
  /// Negative padding crops.
  Value pad(Value input, Ints before, Ints after, double value);
  /// Repeats the input to fill `shape`, which has its rank and, but for a splat, multiples of its
  /// sizes.
  Value tile(Value input, Ints shape);
  Value concat(mlir::ValueRange inputs, int64_t axis);

  // Element-wise ops.

  /// The operands have one rank, and broadcast along any axis of size 1. Without `element`, the
  /// result is i1 for a comparison, and otherwise has the last operand's element type.
  Value elementwise(ElementwiseKind kind, mlir::ValueRange inputs, mlir::Type element = {},
                    int64_t shift = 0);
  Value clamp(Value input, double low, double high, bool ignoreNan = false);
  Value activation(Activation kind, Value input, double alpha = 0);
  Value table(Value input, Value entries);
  /// `multiplier` (i32) and `shift` (i8) have the input's rank, and broadcast to its shape.
  /// Fails, and builds nothing, unless they are constants.
  mlir::FailureOr<Value> rescale(Value input, Value multiplier, Value shift, mlir::Type element,
                                 const RescaleOptions &options);

  // Reductions and products.

  /// Combines the elements along `axes`, which keep size 1. Only an integer sum may name an
  /// `element`, i32. Fails, and builds nothing, for an integer average along the lanes.
  mlir::FailureOr<Value> reduce(PoolKind kind, Value input, Ints axes, mlir::Type element = {});
  /// `[..., K]` times `[N, K]` weights, to `[..., N]`. The bias is as for `conv`.
  Value dense(Value input, Value weights, Value bias = {}, const ZeroPoints &zeroPoints = {});
  /// `[B, M, K]` times `[B, K, N]`, to `[B, M, N]`.
  Value matmul(Value left, Value right, const ZeroPoints &zeroPoints = {});

  // Windows. Inputs and results are NHWC, so wrap NCHW in `transpose`. A bias may be null, and
  // otherwise has one element or one for each output channel. The weights give a conv's
  // kernel. Result sizes round down.

  /// `weights` are `[outputs, height, width, inputs per group]`, which gives the number of groups.
  Value conv(Value input, Value weights, Value bias, const Window &window,
             const ZeroPoints &zeroPoints = {});
  /// `weights` are `[height, width, channels, multiplier]`.
  Value depthwiseConv(Value input, Value weights, Value bias, const Window &window,
                      const ZeroPoints &zeroPoints = {});
  /// As `tosa.transpose_conv2d`: the pads add to the result, or crop it where negative.
  Value transposedConv(Value input, Value weights, Value bias, const Window &window,
                       const ZeroPoints &zeroPoints = {});
  Value pool(PoolKind kind, Value input, const Window &window, const ZeroPoints &zeroPoints = {},
             mlir::Type element = {});

  /// Any op, at the source's location, folded if it can be.
  template <typename Op, typename... Arguments>
  Value create(Arguments &&...arguments) {
    return finish(Op::create(rewriter, loc, std::forward<Arguments>(arguments)...));
  }
  /// An op like `op`, with its location and attributes, on other operands.
  Value clone(mlir::Operation *op, mlir::ValueRange operands, mlir::Type type);
  /// A channel map. It is not composed with others yet: the simplification needs to see slices.
  Value channelMap(mlir::ValueRange inputs, const ChannelMap &map);

private:
  Value multiply(Value left, Value right, const ZeroPoints &zeroPoints);
  Value finish(mlir::Operation *op);
  Value adopt(Value constant);

  mlir::RewriterBase &rewriter;
  mlir::Operation *source;
  mlir::Location loc;
  llvm::SmallSetVector<mlir::Operation *, 16> made;
};

} // namespace accel

#endif // ACCEL_CONVERSION_IMPORTBUILDER_H
