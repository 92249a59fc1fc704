// Other ways to write a conv or a channel map, for back ends that prefer them.
#ifndef ACCEL_DIALECT_ACCEL_CONVFORMS_H
#define ACCEL_DIALECT_ACCEL_CONVFORMS_H

#include "accel/Dialect/Accel/Queries.h"

#include "mlir/IR/PatternMatch.h"

namespace accel {

/// The epilogue ops that follow `value` one after the other, each as the only user of the last.
llvm::SmallVector<mlir::Operation *> epilogueOf(mlir::Value value);

/// Gives `conv` the weights for `lanes`, as a conv of `groups` groups.
void arrangeConv(GroupedConvOp conv, const ConvLanes &lanes, int64_t groups);

/// Replaces `conv` with a slice and a conv for each piece, and a concat. The pieces cover the
/// output lanes in order. Each takes a copy of the rescale that follows, or of the `wholeEpilogue`.
void splitConv(mlir::RewriterBase &rewriter, GroupedConvOp conv, llvm::ArrayRef<ConvPiece> pieces,
               bool wholeEpilogue);

/// Gives the kernel more columns, whose weights add nothing. The input must have them to spare, and
/// floats must be finite.
void widenKernel(GroupedConvOp conv, int64_t columns);

/// Whether the conv's columns come in whole strides, so that `foldStride` applies.
bool canFoldStride(GroupedConvOp conv);

/// Reshapes the input so that each stride of columns is one pixel, and widens the kernel to whole
/// strides. Floats must be finite.
void foldStride(GroupedConvOp conv);

/// Whether `op` is the channel multiplier of the depthwise convs that read it: a map that repeats
/// each channel of one tensor equally often.
bool isChannelMultiplier(mlir::Operation *op);

/// Whether TOSA is better served by `replaceWithConv` than by slices of the map `op`.
bool scattersBytes(mlir::Operation *op);

/// Replaces a channel map on i8 or floats with a 1x1 conv of zeros and ones on its operands'
/// concat. Floats must be finite.
void replaceWithConv(mlir::RewriterBase &rewriter, mlir::Operation *map);

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_CONVFORMS_H
