// The steps of `--accel-expand`, in their order.
#ifndef ACCEL_LIB_CONVERSION_EXPAND_STEPS_H
#define ACCEL_LIB_CONVERSION_EXPAND_STEPS_H

#include "accel/Conversion/ImportBuilder.h"
#include "accel/Dialect/Accel/Normalizations.h"
#include "accel/Dialect/Accel/Queries.h"

namespace accel::expansion {

/// Leaves only reductions of all of a pixel's channels, and has them and their broadcasts work on
/// narrow values where they can.
void expandReductions(mlir::Block &body);

/// Replaces a long computation on a value of few bits with tables.
void tabulate(mlir::Block &body);

/// Takes apart each relayout between the machine's ops that moves values between pixels and lanes.
void expandLaneMoves(mlir::Block &body, int64_t lanes);

/// Gives ops that work pixel by pixel the pixel shape of their neighbours, so that no reshape has
/// to copy. Tokens go along the lines, which stripes follow.
void straightenPixels(mlir::Block &body);

/// Replaces `op` with what `build` gives. The new ops belong to its layer and its core.
void replaceWith(mlir::Operation *op, llvm::function_ref<mlir::Value(ImportBuilder &)> build);

} // namespace accel::expansion

#endif // ACCEL_LIB_CONVERSION_EXPAND_STEPS_H
