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

/// Adds a pattern for the op called `name`. `import` sees importable ops only, and builds nothing
/// when it gives a reason.
void addImport(mlir::RewritePatternSet &patterns, llvm::StringRef name,
               std::function<Imported(mlir::Operation *, ImportBuilder &)> import);

template <typename Op>
void addImport(mlir::RewritePatternSet &patterns, Imported (*import)(Op, ImportBuilder &)) {
  addImport(patterns, Op::getOperationName(),
            [import](mlir::Operation *op, ImportBuilder &builder) {
              return import(llvm::cast<Op>(op), builder);
            });
}

void populateTosaElementwisePatterns(mlir::RewritePatternSet &patterns);
void populateTosaLayoutPatterns(mlir::RewritePatternSet &patterns);
void populateTosaTensorPatterns(mlir::RewritePatternSet &patterns);

/// The value of a constant zero point, shift or other scalar operand.
inline std::optional<int64_t> getInteger(mlir::Value value) {
  std::optional<double> scalar = getSplatValue(value);
  if (!scalar || (elementOf(value).isFloat() && *scalar != 0))
    return std::nullopt;
  return static_cast<int64_t>(*scalar);
}

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_TOSATOACCEL_PATTERNS_H
