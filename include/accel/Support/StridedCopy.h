// Copies between strided arrays.
#ifndef ACCEL_SUPPORT_STRIDEDCOPY_H
#define ACCEL_SUPPORT_STRIDEDCOPY_H

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>

namespace accel {

/// Copies a nest of `shape` elements of `size` bytes each. Strides count elements.
void stridedCopy(llvm::ArrayRef<int64_t> shape, int64_t size, const uint8_t *from,
                 llvm::ArrayRef<int64_t> fromStrides, uint8_t *to,
                 llvm::ArrayRef<int64_t> toStrides);

} // namespace accel

#endif // ACCEL_SUPPORT_STRIDEDCOPY_H
