// What the patterns that import TOSA share.
#ifndef ACCEL_LIB_CONVERSION_TOSATOACCEL_PATTERNS_H
#define ACCEL_LIB_CONVERSION_TOSATOACCEL_PATTERNS_H

#include "accel/Conversion/ImportBuilder.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace accel {

/// The value that replaces an op, or why the op stays.
struct Imported {
  Imported(mlir::Value value) : value(value) {}
  Imported(const char *reason) : reason(reason) {}

  mlir::Value value;
  const char *reason = nullptr;
};

/// Sees importable ops only, and builds nothing when it gives a reason.
using TosaImport = std::function<Imported(mlir::Operation *, ImportBuilder &)>;
/// By the name of the op.
using TosaImports = llvm::StringMap<TosaImport>;

template <typename Op>
void addImport(TosaImports &imports, Imported (*import)(Op, ImportBuilder &)) {
  imports[Op::getOperationName()] = [import](mlir::Operation *op, ImportBuilder &builder) {
    return import(llvm::cast<Op>(op), builder);
  };
}

void addElementwiseImports(TosaImports &imports);
void addLayoutImports(TosaImports &imports);
void addTensorImports(TosaImports &imports);
void populateTosaWideningPatterns(mlir::RewritePatternSet &patterns);

template <typename Op>
bool ignoresNan(Op op) {
  if constexpr (requires { op.getNanMode(); })
    return op.getNanMode() == mlir::tosa::NanPropagationMode::IGNORE &&
           elementOf(op.getOutput()).isFloat();
  return false;
}

/// The value of a constant zero point, shift or other scalar operand.
inline std::optional<int64_t> getInteger(mlir::Value value) {
  std::optional<double> scalar = getSplatValue(value);
  if (!scalar || (elementOf(value).isFloat() && *scalar != 0))
    return std::nullopt;
  return static_cast<int64_t>(*scalar);
}

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_TOSATOACCEL_PATTERNS_H
