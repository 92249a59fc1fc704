// The `accel` dialect and its ops.
#ifndef ACCEL_DIALECT_ACCEL_OPS_H
#define ACCEL_DIALECT_ACCEL_OPS_H

#include "accel/Support/ChannelMap.h"
#include "accel/Support/ElementType.h"
#include "accel/Support/Operations.h"
#include "accel/Support/Relayout.h"
#include "accel/Support/Window.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir {
class PatternRewriter;
class RewriterBase;
} // namespace mlir

namespace accel {
/// The lane type of an MLIR element type, if there is one.
std::optional<ElementType> elementTypeOf(mlir::Type type);

enum class Side : uint8_t { Host, Machine, Either };

// The defaults of `SplittableOpInterface`.
Box boxUnderWindow(mlir::Operation *op, mlir::Value operand, Box box);
void padPart(mlir::Operation *op, mlir::Operation *part, const Box &box);
} // namespace accel

#include "accel/Dialect/Accel/Dialect.h.inc"
#include "accel/Dialect/Accel/Interfaces.h.inc"

#define GET_ATTRDEF_CLASSES
#include "accel/Dialect/Accel/Attributes.h.inc"

#define GET_OP_CLASSES
#include "accel/Dialect/Accel/Ops.h.inc"

#endif // ACCEL_DIALECT_ACCEL_OPS_H
