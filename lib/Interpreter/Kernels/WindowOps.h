// The vector unit's depthwise convs and pools.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_WINDOWOPS_H
#define ACCEL_LIB_INTERPRETER_KERNELS_WINDOWOPS_H

#include "Epilogue.h"
#include "WindowInput.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// Writes the weights of one chunk as words, bundled like the input. Missing taps weigh zero.
template <typename Products>
void packTaps(const isa::Depthwise &op, const KernelCall &call, Chunk chunk, uint8_t *words) {
  withElementOf<Products>(op.weightType, [&]<typename Element>(Element) {
    const int64_t rowBytes = call.lanes * sizeof(Element), kernelX = op.window.x.kernel;
    const uint8_t *from = call.scratchpad + op.weights + chunk.row * op.window.taps() * rowBytes +
                          chunk.lane * sizeof(Element);
    for (int64_t ky = 0; ky < op.window.y.kernel; ++ky)
      for (int64_t kx = 0; kx < kernelX; kx += Products::depth, words += sizeof(Ints)) {
        Ints word = 0;
        for (int64_t i = 0; i < Products::depth && kx + i < kernelX; ++i, from += rowBytes)
          word |= placeWeight<Products>(widen<typename Products::Number, Element>(from),
                                        op.weightZeroPoint, i);
        store(words, word);
      }
  });
}

/// The epilogue takes the sums as `Result`.
template <typename Products, typename Result = Products::Sum>
void convolve(const isa::Depthwise &op, const KernelCall &call) {
  using Sum = Products::Sum;
  WindowInput<Products> input(op.window, op.block, op.inputZeroPoint, call);
  Finisher<Result> finisher(op.epilogue, op.block, call);
  uint8_t *weights = call.workspace.packedWeights.take(input.size() * sizeof(Ints));
  forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
    input.pack(chunk);
    packTaps<Products>(op, call, chunk, weights);
    Vec<Sum> initial = initialSums<Products>(weights, input.size(), sizeof(Ints), op.input.type,
                                             op.inputZeroPoint);
    finisher.finish(chunk, [=, fold = input.folder()](int64_t pixel) {
      Batch<Sum> batch =
          fold(pixel, Batch<Sum>::generate([&](int) { return initial; }),
               [&](Vec<Sum> sums, Ints words, int64_t tap) ACCEL_INLINE_LAMBDA {
                 return Products::add(sums, words, load<Ints>(weights + tap * sizeof(Ints)));
               });
      return Batch<Result>::generate([&](int i) { return convert<Result>(batch.pixels[i]); });
    });
  });
}

/// One tap on each pixel, as in a batch norm, needs no packing.
template <typename T, typename Element>
void scaleChannels(const isa::Depthwise &op, const KernelCall &call) {
  const int64_t *offsets = pixelOffsets(call.inputs[0], op.block, call.workspace.inputOffsets[0]);
  Finisher<T> finisher(op.epilogue, op.block, call);
  forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
    const uint8_t *input = addressOf(call.inputs[0], chunk);
    Vec<T> weights = widen<T, Element>(call.scratchpad + op.weights +
                                       (chunk.row * call.lanes + chunk.lane) * sizeof(Element)) -
                     static_cast<T>(op.weightZeroPoint);
    Vec<T> initial = weights * static_cast<T>(-op.inputZeroPoint);
    finisher.finish(chunk, [=](int64_t pixel) {
      Batch<T> batch = loadBatch<T, Element>(input, offsets + pixel);
      batch.update([&](Vec<T> x) {
        if constexpr (std::is_integral_v<T>)
          return dotPairs(initial, x, weights & 0xffff);
        else
          return x * weights;
      });
      return batch;
    });
  });
}

inline bool isPointwise(const isa::WindowAxis &axis, int64_t outputs) {
  return axis.kernel == 1 && axis.stride == 1 && axis.pad == 0 && axis.inputSize >= outputs;
}

inline void depthwise(const isa::Depthwise &op, const KernelCall &call) {
  if (isPointwise(op.window.y, op.block.height) && isPointwise(op.window.x, op.block.width) &&
      op.weightType == op.input.type) {
    if (op.input.type == ElementType::I8)
      return scaleChannels<int32_t, int8_t>(op, call);
    if (op.input.type == ElementType::F32)
      return scaleChannels<float, float>(op, call);
  }
  if (op.window.taps() <= safeShortProducts(op))
    return convolve<PairProducts, int64_t>(op, call);
  withProducts(op, sumTypeOf(op.input.type),
               [&]<typename Products>(Products) { convolve<Products>(op, call); });
}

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
  return convert<int32_t>((convert<int64_t>(sums) * multiplier + (int64_t{1} << (shift - 1))) >>
                          shift);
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

template <typename Products>
void poolAs(const isa::Pool &op, const KernelCall &call) {
  using T = Products::Sum;
  using V = Vec<T>;
  WindowInput<Products> input(op.window, op.block, op.inputZeroPoint, call);
  Finisher<T> finisher(op.epilogue, op.block, call);
  const PoolKind kind = op.kind;
  const Divisor *divisors = kind == PoolKind::Average ? listDivisors(op, call.workspace) : nullptr;
  const View &resume = call.inputs[1];
  const int64_t *resumeOffsets =
      op.resume ? pixelOffsets(resume, op.block, call.workspace.inputOffsets[1]) : nullptr;

  forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
    input.pack(chunk);
    finisher.finish(chunk, [&, fold = input.folder()](int64_t pixel) {
      Batch<T> batch = Batch<T>::generate([&](int) { return V(identityOf<T>(kind)); });
      if (resumeOffsets)
        batch = loadBatch<T>(resume.type, addressOf(resume, chunk), resumeOffsets + pixel);
      if (kind == PoolKind::Max)
        return fold(pixel, batch, [](V a, Ints b, int64_t) { return maximum(a, bitCast<V>(b)); });
      if (kind == PoolKind::Min)
        return fold(pixel, batch, [](V a, Ints b, int64_t) { return minimum(a, bitCast<V>(b)); });
      batch = fold(pixel, batch, [](V a, Ints b, int64_t) { return a + bitCast<V>(b); });
      if (!divisors)
        return batch;
      return Batch<T>::generate(
          [&](int i) { return average(batch.pixels[i], divisors[pixel + i]); });
    });
  });
}

/// The maximum of bytes, four taps to a word.
inline void poolLargestBytes(const isa::Pool &op, const KernelCall &call) {
  WindowInput<QuadProducts> input(op.window, op.block, 0, call);
  Finisher<int32_t> finisher(op.epilogue, op.block, call);
  // Clears the bytes that lie past the window's right edge.
  uint32_t *masks = call.workspace.packedWeights.take<uint32_t>(input.size());
  for (int64_t tap = 0, kx = 0, kernelX = op.window.x.kernel; tap < input.size(); ++tap) {
    masks[tap] = UINT32_MAX >> 8 * std::max<int64_t>(kx + 4 - kernelX, 0);
    kx = kx + 4 < kernelX ? kx + 4 : 0;
  }
  constexpr uint8_t toUnsigned = std::is_signed_v<QuadElement> ? 128 : 0;
  const int32_t zeroPoint = op.inputZeroPoint + QuadProducts::biasOf(op.input.type) + toUnsigned;
  auto largest = [](Ints a, Ints b) ACCEL_INLINE_LAMBDA {
    return bitCast<Ints>(max(bitCast<Bytes>(a), bitCast<Bytes>(b)));
  };
  forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
    input.pack(chunk);
    finisher.finish(chunk, [=, fold = input.folder()](int64_t pixel) {
      Batch<int32_t> batch =
          fold(pixel, Batch<int32_t>{}, [&](Ints a, Ints words, int64_t tap) ACCEL_INLINE_LAMBDA {
            return largest(a, bitCast<Ints>(bitCast<Bytes>(words) ^ toUnsigned) & masks[tap]);
          });
      batch.update([&](Ints a) {
        a = largest(a, a >> 16);
        return (largest(a, a >> 8) & 255) - zeroPoint;
      });
      return batch;
    });
  });
}

inline void pool(const isa::Pool &op, const KernelCall &call) {
  if (op.kind == PoolKind::Max && byteSize(op.input.type) == 1 && !op.resume)
    poolLargestBytes(op, call);
  else if (isFloat(op.input.type))
    poolAs<FloatProducts>(op, call);
  else
    poolAs<IntegerProducts<int32_t>>(op, call);
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_WINDOWOPS_H
