// What passes ask about `accel` ops and values.
#ifndef ACCEL_DIALECT_ACCEL_QUERIES_H
#define ACCEL_DIALECT_ACCEL_QUERIES_H

#include "accel/Dialect/Accel/Ops.h"
#include "accel/Support/ConvLanes.h"
#include "accel/Support/Target.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace accel {

/// The discardable attribute that places an op on a core, until it is in a layer.
inline constexpr llvm::StringLiteral coreAttrName = "accel.core";
/// On a module: a built-in target's name, or the text of a target file.
inline constexpr llvm::StringLiteral targetAttrName = "accel.target";

/// The built-in target or target file `name`. Without one, that of the module, or else `fallback`.
mlir::FailureOr<Target> targetOf(mlir::Operation *op, llvm::StringRef name = {},
                                 llvm::StringRef fallback = "ref16");

/// The most lines, columns or channels on the machine. Layouts keep tables with an entry for each
/// channel, and schedules for each line or column.
inline constexpr int64_t axisLimit = 1 << 24;

inline bool isAccel(mlir::Operation *op) {
  return llvm::isa_and_present<AccelDialect>(op->getDialect());
}

inline mlir::RankedTensorType typeOf(mlir::Value value) {
  return llvm::cast<mlir::RankedTensorType>(value.getType());
}
inline llvm::ArrayRef<int64_t> shapeOf(mlir::Value value) { return typeOf(value).getShape(); }
inline mlir::Type elementOf(mlir::Value value) { return typeOf(value).getElementType(); }
inline Box boxOf(mlir::Value value) { return Box::of(shapeOf(value)); }
inline int64_t channelsOf(mlir::Value value) { return shapeOf(value).back(); }
/// The pixels of all images.
inline int64_t pixelsOf(mlir::Value value) { return llvm::product_of(shapeOf(value).drop_back()); }
/// The lane type of a tensor that an `accel` op takes or gives.
ElementType elementTypeOf(mlir::Value value);
/// The type of `value`, with another size on `axis`.
mlir::RankedTensorType withSize(mlir::Value value, int64_t axis, int64_t size);
/// The type of `value`, with another number of channels.
mlir::RankedTensorType withChannels(mlir::Value value, int64_t channels);

/// Calls `body` on each function with a body that is `root` or lies within it. So a pass can run on
/// a module, or on a function of any dialect.
mlir::LogicalResult
forEachFunction(mlir::Operation *root,
                llvm::function_ref<mlir::LogicalResult(mlir::FunctionOpInterface)> body);

/// Erases the `accel` ops whose results nothing uses, and the constants that only they used.
void eraseUnusedOps(mlir::Block &block);

/// The core that holds the result of `op`, if it is placed.
std::optional<int64_t> namedCoreOf(mlir::Operation *op);
inline int64_t coreOf(mlir::Operation *op) { return namedCoreOf(op).value_or(0); }

/// The map of a `ChannelMapOpInterface`.
std::optional<ChannelMap> channelMapOf(mlir::Operation *op);

/// A channel map and the values that it reads.
struct MappedValues {
  llvm::SmallVector<mlir::Value> inputs;
  ChannelMap map;
};

/// `map` over `inputs` as one map: composed with each input's own map for as long as
/// `lookThrough` accepts its op, and with each input listed once, and only if it is used.
MappedValues composeMaps(mlir::ValueRange inputs, const ChannelMap &map,
                         llvm::function_ref<bool(mlir::Operation *)> lookThrough);

/// An `accel.channel_map`, composed with those that define `inputs`. If it is the identity, there
/// is no new op.
mlir::Value createChannelMap(mlir::OpBuilder &builder, mlir::Location loc, mlir::ValueRange inputs,
                             const ChannelMap &map);

/// If each result channel of `op` depends on that channel alone, the operands whose last axis
/// holds the channels, constants included. Otherwise none.
llvm::SmallVector<mlir::OpOperand *> perChannelOperands(mlir::Operation *op);

/// If `op` applies one function to every element of one tensor, whatever its channel, that tensor.
mlir::Value uniformlyMapped(mlir::Operation *op);

/// An element for which such an op gives `result`, if that is plain to see.
std::optional<int64_t> operandFor(mlir::Operation *step, int64_t result);

/// Whether any pixel of the result holds the pad value.
bool pads(PixelMapOp op);

/// A conv's weights as they were trained, and the lanes that they are arranged for.
struct ConvWeights {
  mlir::Value trained;
  ConvLanes lanes;
};
ConvWeights weightsOf(GroupedConvOp conv);
ConvLanes lanesOf(ArrangeWeightsOp op);

/// One pixel, unless `op` has a `WindowOpInterface`.
Window windowOf(mlir::Operation *op);

/// A bound of `element`: its lowest or highest integer, or an infinity.
double limitOf(mlir::Type element, bool highest);
/// The result of `kind` over no values.
double identityOf(PoolKind kind, mlir::Type element);
/// The op with which `kind` combines two values.
ElementwiseKind combinerOf(PoolKind kind);

/// The result of `kind` on operands of one rank that broadcast. Without `element`, it is i1 for a
/// comparison, and otherwise has the last operand's element type.
mlir::RankedTensorType elementwiseType(ElementwiseKind kind, mlir::ValueRange inputs,
                                       mlir::Type element);
/// The element type of a conv of these operands, or null if the machine has none.
mlir::Type convResultElement(mlir::Type input, mlir::Type weights);

/// Likewise for an `accel.matmul`, which also multiplies i16 by i16.
mlir::Type matmulResultElement(mlir::Type input, mlir::Type matrices);

/// The tensor of one channel that `value` repeats in every lane, if there is one.
mlir::Value broadcastSourceOf(mlir::Value value);

/// `first`, `first + step` and so on.
llvm::SmallVector<int32_t> sequence(int64_t count, int64_t first = 0, int64_t step = 1);
inline bool isSequence(llvm::ArrayRef<int32_t> entries, int64_t count) {
  return llvm::equal(entries, llvm::seq(count));
}

/// The name of the source layer at `loc`, or else its line and column.
std::string layerName(mlir::Location loc);

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_QUERIES_H
