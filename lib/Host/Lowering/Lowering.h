// The stages that take a host segment from text to LLVM's dialect.
#ifndef ACCEL_LIB_HOST_LOWERING_LOWERING_H
#define ACCEL_LIB_HOST_LOWERING_LOWERING_H

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OwningOpRef.h"

namespace accel::host {

/// The words that a run's last argument points to. They start as 0.
enum StatusWord : uint8_t {
  Fault,     ///< 1 + the index of the first `Check` that failed.
  Offender,  ///< The value that failed it.
  TripsLeft, ///< The caller sets it to the limit.
  StatusWords
};

/// A test at run time. Its message reads "`before` <offender> `after`", or is `before` alone.
struct Check {
  std::string before;
  std::string after;
};

/// One segment in a context of its own. After `lower` fails, `getError` says why.
class Segment {
public:
  Segment();

  /// Parses and checks `source`, and lowers its function to LLVM's dialect. That function takes
  /// a pointer for each input, each result and each of `getConstants`, and then the status words.
  mlir::LogicalResult lower(llvm::StringRef source);

  mlir::ModuleOp getModule() { return *module; }
  /// The type of `main` in the source.
  mlir::FunctionType getSignature() const { return signature; }
  llvm::ArrayRef<Check> getChecks() const { return checks; }

  /// The data of large constants, which LLVM would take long to compile. The segment owns it.
  llvm::ArrayRef<llvm::ArrayRef<char>> getConstants() const { return constants; }

  struct Error {
    /// The `layerName` of the op.
    std::string where;
    std::string message;
  };
  const Error &getError() const { return error; }

  static constexpr llvm::StringLiteral functionName = "segment";

private:
  mlir::LogicalResult load(llvm::StringRef source);
  mlir::LogicalResult lowerToLoops();
  mlir::LogicalResult lowerToLLVM();

  mlir::MLIRContext context;
  mlir::OwningOpRef<mlir::ModuleOp> module;
  mlir::func::FuncOp function;
  mlir::FunctionType signature;
  std::vector<Check> checks;
  std::vector<llvm::ArrayRef<char>> constants;
  Error error;
};

/// Reports `op`, or an op within it, unless it only computes on numbers and on static tensors.
mlir::LogicalResult verifyAllowed(mlir::Operation *op);

/// Reports `main` unless its signature and ops are allowed, and within the host's limits.
mlir::LogicalResult verifySource(mlir::func::FuncOp main);

/// Reports a function whose arguments and tensors, or buffers, are together over the host's limit.
mlir::LogicalResult verifyMemory(mlir::func::FuncOp function);

/// A `tosa.reshape`, unless `value` has that shape already.
mlir::Value reshape(mlir::ImplicitLocOpBuilder &builder, mlir::Value value,
                    llvm::ArrayRef<int64_t> shape);

/// Guards every index, divisor and `while` loop of a function on buffers, and turns its assertions
/// into checks. A run goes on safely after a failed check, and its results mean nothing.
mlir::FailureOr<std::vector<Check>> insertChecks(mlir::func::FuncOp function);

} // namespace accel::host

#endif // ACCEL_LIB_HOST_LOWERING_LOWERING_H
