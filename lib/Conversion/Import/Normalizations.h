// Finds softmaxes and layer norms that an exporter took apart.
#ifndef ACCEL_LIB_CONVERSION_IMPORT_NORMALIZATIONS_H
#define ACCEL_LIB_CONVERSION_IMPORT_NORMALIZATIONS_H

#include "mlir/IR/Block.h"
#include "llvm/ADT/DenseSet.h"

namespace accel {

/// The TOSA and linalg ops that reduce one axis of a tensor and apply the outcome to each element
/// again, with the element-wise ops between them. `importLayers` leaves these as they are,
/// since back ends know them by their spelling.
llvm::DenseSet<mlir::Operation *> findNormalizations(mlir::Block &body);

} // namespace accel

#endif // ACCEL_LIB_CONVERSION_IMPORT_NORMALIZATIONS_H
