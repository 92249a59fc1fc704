// Finds softmaxes and layer norms that an exporter took apart.
#ifndef ACCEL_CONVERSION_NORMALIZATIONS_H
#define ACCEL_CONVERSION_NORMALIZATIONS_H

#include "mlir/IR/Block.h"
#include "llvm/ADT/DenseSet.h"

namespace accel {

/// The TOSA and linalg ops that reduce one axis of a tensor and apply the outcome to each element
/// again, with the element-wise ops between them. The importers leave these whole, or the tensor
/// would pass between the host and the machine several times. A host program has none.
llvm::DenseSet<mlir::Operation *> findNormalizations(mlir::Block &body);

} // namespace accel

#endif // ACCEL_CONVERSION_NORMALIZATIONS_H
