// The `accel` dialect and its ops.
#ifndef ACCEL_DIALECT_ACCEL_OPS_H
#define ACCEL_DIALECT_ACCEL_OPS_H

#include "accel/Support/ElementType.h"
#include "accel/Support/Operations.h"
#include "accel/Support/Relayout.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace mlir {
class PatternRewriter;
} // namespace mlir

namespace accel {
/// The lane type of an MLIR element type, if there is one.
std::optional<ElementType> elementTypeOf(mlir::Type type);
} // namespace accel

#include "accel/Dialect/Accel/Dialect.h.inc"

#define GET_OP_CLASSES
#include "accel/Dialect/Accel/Ops.h.inc"

#endif // ACCEL_DIALECT_ACCEL_OPS_H
