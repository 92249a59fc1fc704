// The arrays that a program takes and returns.
#ifndef ACCEL_RUNTIME_ARRAY_H
#define ACCEL_RUNTIME_ARRAY_H

#include "accel/Runtime/HostInterface.h"
#include "accel/Support/ElementType.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace accel {

/// A dense, row-major array in the host's byte order, whose bytes are somebody else's.
struct ArrayView {
  ElementType type = ElementType::I8;
  llvm::ArrayRef<int64_t> shape;
  llvm::ArrayRef<uint8_t> data;
};

struct Array {
  ElementType type = ElementType::I8;
  std::vector<int64_t> shape;
  std::vector<uint8_t> data;

  operator ArrayView() const { return {type, shape, data}; }
};

inline AccelHostBuffer bufferOf(ArrayView array) {
  return {static_cast<int32_t>(array.type), static_cast<int32_t>(array.shape.size()),
          array.shape.data(), const_cast<uint8_t *>(array.data.data())};
}

/// The size of an array, or INT64_MAX if it is larger than that. No size may be negative.
int64_t arrayBytes(ElementType type, llvm::ArrayRef<int64_t> shape);

/// Such as "1x8x8x3xi8".
std::string printArrayType(ElementType type, llvm::ArrayRef<int64_t> shape);

} // namespace accel

#endif // ACCEL_RUNTIME_ARRAY_H
