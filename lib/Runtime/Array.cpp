#include "accel/Runtime/Array.h"

#include "llvm/Support/MathExtras.h"

namespace accel {

int64_t arrayBytes(ElementType type, llvm::ArrayRef<int64_t> shape) {
  uint64_t bytes = byteSize(type);
  for (int64_t size : shape)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size);
  return static_cast<int64_t>(std::min<uint64_t>(bytes, INT64_MAX));
}

std::string printArrayType(ElementType type, llvm::ArrayRef<int64_t> shape) {
  std::string text;
  for (int64_t size : shape)
    text += std::to_string(size) + "x";
  return text + nameOf(type).str();
}

} // namespace accel
