// The `accel_isa` dialect and its ops.
#ifndef ACCEL_DIALECT_ACCELISA_OPS_H
#define ACCEL_DIALECT_ACCELISA_OPS_H

#include "accel/ISA/Program.h"

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"

#include "accel/Dialect/AccelISA/Dialect.h.inc"

#define GET_OP_CLASSES
#include "accel/Dialect/AccelISA/Ops.h.inc"

#endif // ACCEL_DIALECT_ACCELISA_OPS_H
