// Keeps untrusted text from overflowing the stack of MLIR's parser.
#ifndef ACCEL_READER_NESTING_H
#define ACCEL_READER_NESTING_H

#include "mlir/IR/BuiltinAttributes.h"

namespace accel {

inline constexpr int64_t defaultNestingLimit = 200;

/// Reports the place in `file` where brackets and the operators of an affine expression nest more
/// than `limit` deep, or ten times that with the aliases that they use.
mlir::LogicalResult verifyNesting(llvm::StringRef text, mlir::StringAttr file, int64_t limit);

} // namespace accel

#endif // ACCEL_READER_NESTING_H
