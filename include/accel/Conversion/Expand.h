// Writes what attention needs in the terms that the machine has.
#ifndef ACCEL_CONVERSION_EXPAND_H
#define ACCEL_CONVERSION_EXPAND_H

#include "mlir/IR/Block.h"

namespace accel {

/// What `--accel-expand` does to the body of an imported function.
void expandForMachine(mlir::Block &body, int64_t lanes);

} // namespace accel

#endif // ACCEL_CONVERSION_EXPAND_H
