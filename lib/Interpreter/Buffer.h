// Scratch memory that instructions share, so that none of them allocates.
#ifndef ACCEL_LIB_INTERPRETER_BUFFER_H
#define ACCEL_LIB_INTERPRETER_BUFFER_H

#include <cstdint>
#include <vector>

namespace accel::interpreter {

/// Kernels move whole vectors, so they may read this far past either end of a memory or a buffer,
/// and write this far past the end of a buffer.
inline constexpr int64_t slackBytes = 512;
inline constexpr int64_t cacheLineBytes = 64;

class Buffer {
public:
  /// Room for `count` elements, aligned to a cache line. If the buffer must grow, it loses its
  /// contents.
  template <typename T = uint8_t>
  T *take(int64_t count) {
    int64_t bytes = count * static_cast<int64_t>(sizeof(T));
    if (bytes > capacity)
      grow(bytes);
    return reinterpret_cast<T *>(data);
  }

private:
  void grow(int64_t bytes);

  std::vector<uint8_t> storage;
  uint8_t *data = nullptr;
  int64_t capacity = -1;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_BUFFER_H
