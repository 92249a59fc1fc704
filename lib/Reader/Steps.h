// The steps of reading a model, in order.
#ifndef ACCEL_LIB_READER_STEPS_H
#define ACCEL_LIB_READER_STEPS_H

#include "accel/Reader/ModelReader.h"

namespace accel::reader {

/// A verified module.
mlir::OwningOpRef<mlir::ModuleOp> parse(std::unique_ptr<llvm::MemoryBuffer> buffer,
                                        mlir::MLIRContext &context, const ReadLimits &limits);

/// Makes the entry function stand alone, and erases everything else.
mlir::FailureOr<mlir::func::FuncOp> isolateEntry(mlir::ModuleOp module, const ReadOptions &options);

/// Replaces the reads and writes of variables. One that carries a value from run to run becomes an
/// argument and a result, as accel/Dialect/Accel/Signature.h describes.
mlir::LogicalResult passVariables(mlir::func::FuncOp entry, mlir::SymbolTable &symbols);

/// Gives each quantised tensor the integer type that it is stored in.
mlir::LogicalResult stripQuantisedTypes(mlir::func::FuncOp function);

/// Binds the inputs' dynamic sizes, and infers the others.
mlir::LogicalResult bindShapes(mlir::func::FuncOp function, const ReadOptions &options);

} // namespace accel::reader

#endif // ACCEL_LIB_READER_STEPS_H
