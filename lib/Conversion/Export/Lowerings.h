// Each `accel` op, in the terms of an export builder.
#ifndef ACCEL_LIB_CONVERSION_EXPORT_LOWERINGS_H
#define ACCEL_LIB_CONVERSION_EXPORT_LOWERINGS_H

#include "accel/Conversion/ExportBuilder.h"

namespace accel {

/// The result of `op`, which is an `accel` op other than a host op, given its exported operands.
mlir::Value lowerOp(mlir::Operation *op, mlir::ValueRange operands, ExportBuilder &builder,
                    ExportOptions options);

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_EXPORT_LOWERINGS_H
