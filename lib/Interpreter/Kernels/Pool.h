// The vector unit's pools.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_POOL_H
#define ACCEL_LIB_INTERPRETER_KERNELS_POOL_H

#include "Epilogue.h"
#include "WindowInput.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// What each pixel of an average divides by.
struct Divisor {
  int64_t count;
  FixedPointScale reciprocal;
};

inline const Divisor *listDivisors(const isa::Pool &op, Workspace &workspace) {
  Divisor *divisors = workspace.divisors.take<Divisor>(op.block.pixels() + batchPixels);
  Divisor *next = divisors, divisor{};
  for (int64_t y = 0; y < op.block.height; ++y) {
    int64_t lines = tapsInside(op.window.y, y).size();
    for (int64_t x = 0; x < op.block.width; ++x) {
      int64_t count = std::max<int64_t>(
          op.divisor != 0 ? op.divisor : lines * tapsInside(op.window.x, x).size(), 1);
      if (count != divisor.count)
        divisor = {count, reciprocalScale(static_cast<uint32_t>(count))};
      *next++ = divisor;
    }
  }
  std::fill_n(next, batchPixels, divisor);
  return divisors;
}

ACCEL_INLINE Floats average(Floats sums, const Divisor &divisor) {
  return sums / static_cast<float>(divisor.count);
}

ACCEL_INLINE Ints average(Ints sums, const Divisor &divisor) {
  auto [multiplier, shift] = divisor.reciprocal;
  auto divide = [&](LanePairs values) ACCEL_INLINE_LAMBDA {
    LanePairs products = multiplyEvenLanes(values, LanePairs(multiplier));
    return bitCast<LanePairs>(bitCast<Vec<int64_t, 8>>(products + (uint64_t{1} << (shift - 1))) >>
                              shift);
  };
  auto values = bitCast<LanePairs>(sums);
  return bitCast<Ints>((divide(values) & UINT32_MAX) | divide(values >> 32) << 32);
}

/// The value that a pool of `kind` leaves unchanged.
template <typename T>
T identityOf(PoolKind kind) {
  using Limits = std::numeric_limits<T>;
  if (kind == PoolKind::Max)
    return Limits::has_infinity ? -Limits::infinity() : Limits::min();
  if (kind == PoolKind::Min)
    return Limits::has_infinity ? Limits::infinity() : Limits::max();
  return static_cast<T>(-0.0);
}

/// `combine(fold, pixel, batch)` takes the windows from `pixel` on into `batch`.
template <typename T, typename Input, typename Combine>
void poolWith(const isa::Pool &op, const KernelCall &call, Input &input, Combine combine) {
  Finisher<T> finisher(op.epilogue, op.block, call);
  const Vec<T> identity = identityOf<T>(op.kind);
  const Divisor *divisors =
      op.kind == PoolKind::Average ? listDivisors(op, call.workspace) : nullptr;
  const View &resume = call.inputs[1];
  const int64_t *resumeOffsets =
      op.resume ? pixelOffsets(resume, op.block, call.workspace.inputOffsets[1]) : nullptr;

  forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
    input.pack(chunk);
    finisher.finish(chunk, [=, &resume, fold = input.folder()](int64_t pixel) {
      Batch<T> batch = Batch<T>::generate([&](int) { return identity; });
      if (resumeOffsets)
        batch = loadBatch<T>(resume.type, addressOf(resume, chunk), resumeOffsets + pixel);
      [[clang::always_inline]] batch = combine(fold, pixel, batch);
      if (!divisors)
        return batch;
      return Batch<T>::generate(
          [&](int i) { return average(batch.pixels[i], divisors[pixel + i]); });
    });
  });
}

/// One tap to a word.
template <typename T, typename Input>
void poolElements(const isa::Pool &op, const KernelCall &call) {
  using V = Vec<T>;
  Input input(op.window, op.block, op.inputZeroPoint, call);
  poolWith<T>(op, call, input, [kind = op.kind](auto fold, int64_t pixel, Batch<T> batch) {
    if (kind == PoolKind::Max)
      return fold(pixel, batch, [](V a, Ints b, int64_t) { return maximum(a, bitCast<V>(b)); });
    if (kind == PoolKind::Min)
      return fold(pixel, batch, [](V a, Ints b, int64_t) { return minimum(a, bitCast<V>(b)); });
    return fold(pixel, batch, [](V a, Ints b, int64_t) { return a + bitCast<V>(b); });
  });
}

/// Four taps to a word, as unsigned bytes that are `bias` too large.
struct ByteWindow {
  static constexpr uint8_t toUnsigned = std::is_signed_v<QuadElement> ? 128 : 0;

  ByteWindow(const isa::Pool &op, const KernelCall &call)
      : input(op.window, op.block, 0, call),
        masks(call.workspace.masks.take<uint32_t>(input.size())),
        bias(op.inputZeroPoint + QuadProducts::biasOf(op.input.type) + toUnsigned) {
    for (int64_t tap = 0, kx = 0, kernelX = op.window.x.kernel; tap < input.size(); ++tap) {
      masks[tap] = UINT32_MAX >> 8 * std::max<int64_t>(kx + 4 - kernelX, 0);
      kx = kx + 4 < kernelX ? kx + 4 : 0;
    }
  }

  /// A function of a tap's words and its number. Bytes past the window's right edge become zero.
  ACCEL_INLINE auto reader() const {
    return [masks = masks](Ints words, int64_t tap) ACCEL_INLINE_LAMBDA {
      return bitCast<Words>(bitCast<Bytes>(words) ^ toUnsigned) & masks[tap];
    };
  }

  WindowWords<QuadProducts> input;
  uint32_t *masks;
  int32_t bias;
};

inline void poolLargestBytes(const isa::Pool &op, const KernelCall &call) {
  ByteWindow window(op, call);
  auto combine = [read = window.reader(), bias = window.bias](auto fold, int64_t pixel,
                                                              Batch<int32_t> batch) {
    auto largest = [](auto a, auto b) ACCEL_INLINE_LAMBDA {
      return bitCast<Ints>(max(bitCast<Bytes>(a), bitCast<Bytes>(b)));
    };
    auto step = [&](Ints a, Ints words, int64_t tap)
                    ACCEL_INLINE_LAMBDA { return largest(a, read(words, tap)); };
    batch.update(fold(pixel, Batch<int32_t>{}, step), [&](Ints earlier, Ints bytes) {
      bytes = largest(bytes, bytes >> 16);
      return max(earlier, (largest(bytes, bytes >> 8) & 255) - bias);
    });
    return batch;
  };
  poolWith<int32_t>(op, call, window.input, combine);
}

inline void poolSumOfBytes(const isa::Pool &op, const KernelCall &call) {
  ByteWindow window(op, call);
  auto combine = [read = window.reader(),
                  excess = static_cast<int32_t>(window.bias * op.window.taps())](
                     auto fold, int64_t pixel, Batch<int32_t> batch) {
    batch.update([&](Ints sums) { return sums - excess; });
    return fold(pixel, batch, [&](Ints sums, Ints words, int64_t tap) ACCEL_INLINE_LAMBDA {
      auto pairs = bitCast<Vec<uint16_t, 32>>(read(words, tap));
      return dotPairs(sums, bitCast<Ints>((pairs & 255) + (pairs >> 8)), 0x00010001);
    });
  };
  poolWith<int32_t>(op, call, window.input, combine);
}

[[gnu::noinline]] inline void execute(const isa::Pool &op, const KernelCall &call) {
  if (op.input.type == ElementType::F32)
    poolElements<float, WindowPointers>(op, call);
  else if (isFloat(op.input.type))
    poolElements<float, WindowWords<FloatProducts>>(op, call);
  else if (byteSize(op.input.type) != 1 || op.kind == PoolKind::Min)
    poolElements<int32_t, WindowWords<IntegerProducts<int32_t>>>(op, call);
  else if (op.kind == PoolKind::Max)
    poolLargestBytes(op, call);
  else
    poolSumOfBytes(op, call);
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_POOL_H
