// How the lane-wise kernels walk a block: a chunk of lanes at a time, a batch of pixels at a time.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_BATCH_H
#define ACCEL_LIB_INTERPRETER_KERNELS_BATCH_H

#include "Vector.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// One vector's worth of a row: the lanes from `lane` on.
struct Chunk {
  int64_t row;
  int64_t lane;
};

template <typename Function>
ACCEL_INLINE void forEachChunk(int64_t rows, int64_t lanes, Function function) {
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t lane = 0; lane < lanes; lane += vectorLanes)
      function(Chunk{row, lane});
}

ACCEL_INLINE int64_t chunksPerRow(int64_t lanes) { return (lanes + vectorLanes - 1) / vectorLanes; }

template <typename Function>
ACCEL_INLINE void forEachPosition(const AxisPlan &plan, const isa::WindowAxis &axis,
                                  Function function) {
  for (auto [first, count] : plan.runs)
    for (int64_t i = 0; i < count; ++i)
      function(first + i * axis.stride);
}

ACCEL_INLINE uint8_t *addressOf(const View &view, Chunk chunk) {
  return view.data + chunk.row * view.rowStride + chunk.lane * byteSize(view.type);
}

/// Calls `function` with 0 to `Count` - 1, unrolled, so that arrays stay in registers.
template <int Count, typename Function>
ACCEL_INLINE void unrolled(Function function) {
#pragma unroll
  for (int i = 0; i < Count; ++i) [[clang::always_inline]]
    function(i);
}

inline constexpr int batchPixels = 4;

/// One chunk of several pixels. A kernel takes each of its decisions once for all of them.
template <typename T>
struct Batch {
  Vec<T> pixels[batchPixels];

  template <typename Function>
  ACCEL_INLINE static Batch generate(Function function) {
    Batch batch;
    unrolled<batchPixels>([&](int i) { [[clang::always_inline]] batch.pixels[i] = function(i); });
    return batch;
  }

  template <typename Function>
  ACCEL_INLINE void update(Function function) {
    unrolled<batchPixels>([&](int i) { [[clang::always_inline]] pixels[i] = function(pixels[i]); });
  }

  template <typename Function>
  ACCEL_INLINE void update(const Batch &other, Function function) {
    unrolled<batchPixels>(
        [&](int i) { [[clang::always_inline]] pixels[i] = function(pixels[i], other.pixels[i]); });
  }
};

/// The offset in `view` of each pixel of `block`. The last is repeated to fill the last batch.
inline const int64_t *pixelOffsets(const View &view, const isa::Block &block, Buffer &buffer) {
  using Offsets = Vec<int64_t, 8>;
  Offsets steps = Offsets{0, 1, 2, 3, 4, 5, 6, 7} * view.pixelStride;
  int64_t *offsets = buffer.take<int64_t>(block.pixels());
  int64_t width = block.width;
  for (int64_t y = 0; y < block.height; ++y) {
    int64_t line = view.lineOffset(y);
#pragma nounroll
    for (int64_t x = 0; x < width; x += 8)
      store(offsets + y * width + x, steps + (line + x * view.pixelStride));
  }
  store(offsets + block.pixels(),
        Offsets(view.lineOffset(block.height - 1) + (width - 1) * view.pixelStride));
  return offsets;
}

template <typename T, typename Element>
ACCEL_INLINE Batch<T> loadBatch(const uint8_t *base, const int64_t *offsets) {
  return Batch<T>::generate([&](int i) { return widen<T, Element>(base + offsets[i]); });
}

template <typename Element, typename T>
ACCEL_INLINE void storeBatch(uint8_t *base, const int64_t *offsets, const Batch<T> &batch) {
  unrolled<batchPixels>([&](int i) { narrow<Element>(base + offsets[i], batch.pixels[i]); });
}

template <typename T>
[[gnu::noinline]] Batch<T> loadBatch(ElementType type, const uint8_t *base,
                                     const int64_t *offsets) {
  Batch<T> batch;
  withElement(type, [&]<typename Element>(Element) ACCEL_INLINE_LAMBDA {
    if constexpr (std::is_floating_point_v<T> ? isFloatElement<Element> || sizeof(Element) == 1
                                              : !isFloatElement<Element>)
      batch = loadBatch<T, Element>(base, offsets);
    else
      batch = {};
  });
  return batch;
}

template <typename T>
[[gnu::noinline]] void storeBatch(ElementType type, uint8_t *base, const int64_t *offsets,
                                  const Batch<T> &batch) {
  withElement(type, [&]<typename Element>(Element)
                        ACCEL_INLINE_LAMBDA { storeBatch<Element>(base, offsets, batch); });
}

/// Calls `function` with a value of the C++ type in which elements of `type` are computed.
template <typename Function>
ACCEL_INLINE void withDomain(ElementType type, Function function) {
  if (isFloat(type))
    function(float{});
  else if (byteSize(type) == 8)
    function(int64_t{});
  else
    function(int32_t{});
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_BATCH_H
