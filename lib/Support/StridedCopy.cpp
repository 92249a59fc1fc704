#include "accel/Support/StridedCopy.h"

#include <cstring>

namespace accel {

template <int64_t Size>
static void copyNest(llvm::ArrayRef<int64_t> shape, const uint8_t *from,
                     llvm::ArrayRef<int64_t> fromStrides, uint8_t *to,
                     llvm::ArrayRef<int64_t> toStrides) {
  int64_t count = shape.front(), fromStep = fromStrides.front() * Size,
          toStep = toStrides.front() * Size;
  if (shape.size() > 1) {
    for (int64_t i = 0; i < count; ++i)
      copyNest<Size>(shape.drop_front(), from + i * fromStep, fromStrides.drop_front(),
                     to + i * toStep, toStrides.drop_front());
  } else if (fromStep == Size && toStep == Size) {
    std::memcpy(to, from, count * Size);
  } else {
    for (int64_t i = 0; i < count; ++i)
      std::memcpy(to + i * toStep, from + i * fromStep, Size);
  }
}

void stridedCopy(llvm::ArrayRef<int64_t> shape, int64_t size, const uint8_t *from,
                 llvm::ArrayRef<int64_t> fromStrides, uint8_t *to,
                 llvm::ArrayRef<int64_t> toStrides) {
  if (shape.empty()) {
    std::memcpy(to, from, size);
    return;
  }
  auto *copy = size == 1   ? copyNest<1>
               : size == 2 ? copyNest<2>
               : size == 4 ? copyNest<4>
                           : copyNest<8>;
  copy(shape, from, fromStrides, to, toStrides);
}

} // namespace accel
