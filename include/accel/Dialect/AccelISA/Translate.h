// A program as `accel_isa` ops, and back. The round trip changes no byte of the program's file.
#ifndef ACCEL_DIALECT_ACCELISA_TRANSLATE_H
#define ACCEL_DIALECT_ACCELISA_TRANSLATE_H

#include "accel/ISA/Program.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace accel::isa {

/// A module that holds one `accel_isa.program`. This loads the dialect.
mlir::OwningOpRef<mlir::ModuleOp> exportToMlir(const Program &program, mlir::MLIRContext &context);

/// The verified program of a module that holds one `accel_isa.program`. A fault is reported at the
/// op that has it. The program does not depend on the context.
mlir::FailureOr<Program> importFromMlir(mlir::ModuleOp module);

} // namespace accel::isa

#endif // ACCEL_DIALECT_ACCELISA_TRANSLATE_H
