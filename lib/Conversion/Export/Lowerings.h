// Each `accel` op, in the terms of an export builder.
#ifndef ACCEL_LIB_CONVERSION_EXPORT_LOWERINGS_H
#define ACCEL_LIB_CONVERSION_EXPORT_LOWERINGS_H

#include "accel/Conversion/ExportBuilder.h"

namespace accel {

/// The result of `op`, which is an `accel` op other than a host op, given its exported operands.
mlir::Value lowerOp(mlir::Operation *op, mlir::ValueRange operands, ExportBuilder &builder,
                    ExportOptions options);

/// Gives each trained group of a conv its own block of weights again, where that matters.
void populatePartGroupsPatterns(mlir::RewritePatternSet &patterns, ExportOptions options);

/// Undoes what only suits the machine, and splits what `dialect` has no op for.
void populatePreparations(mlir::RewritePatternSet &patterns, StandardDialect dialect);

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_EXPORT_LOWERINGS_H
