// The vector unit's depthwise convs.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_DEPTHWISE_H
#define ACCEL_LIB_INTERPRETER_KERNELS_DEPTHWISE_H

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
template <typename Products, typename Result = Products::Sum,
          typename Input = WindowWords<Products>>
void convolve(const isa::Depthwise &op, const KernelCall &call) {
  using Sum = Products::Sum;
  Input input(op.window, op.block, op.inputZeroPoint, call);
  Finisher<Result> finisher(op.epilogue, op.block, call);
  const bool packs = call.task.weights.claim();
  Packing &packing = *call.task.weights.packing;
  const int64_t chunks = op.block.rows * chunksPerRow(call.lanes),
                chunkBytes = input.size() * sizeof(Ints);
  uint8_t *weights = packing.values.take(chunks * chunkBytes);
  auto *initials = packing.initialSums.take<Vec<Sum>>(chunks);
  forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
    input.pack(chunk);
    if (packs) {
      packTaps<Products>(op, call, chunk, weights);
      *initials = initialSums<Products>(weights, input.size(), sizeof(Ints), op.input.type,
                                        op.inputZeroPoint);
    }
    Vec<Sum> initial = *initials++;
    finisher.finish(chunk, [=, fold = input.folder()](int64_t pixel) {
      Batch<Sum> batch =
          fold(pixel, Batch<Sum>::generate([&](int) { return initial; }),
               [&](Vec<Sum> sums, Ints words, int64_t tap) ACCEL_INLINE_LAMBDA {
                 return Products::add(sums, words, load<Ints>(weights + tap * sizeof(Ints)));
               });
      return Batch<Result>::generate([&](int i) { return convert<Result>(batch.pixels[i]); });
    });
    weights += chunkBytes;
  });
}

/// One tap on each pixel, as in a batch norm, needs no packing.
template <typename T, typename Element>
void scaleChannels(const isa::Depthwise &op, const KernelCall &call) {
  // A later instruction with these weights must not take them for packed.
  call.task.weights.packing->isValid = false;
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

[[gnu::noinline]] inline void execute(const isa::Depthwise &op, const KernelCall &call) {
  if (isPointwise(op.window.y, op.block.height) && isPointwise(op.window.x, op.block.width) &&
      op.weightType == op.input.type) {
    if (op.input.type == ElementType::I8)
      return scaleChannels<int32_t, int8_t>(op, call);
    if (op.input.type == ElementType::F32)
      return scaleChannels<float, float>(op, call);
  }
  if (op.input.type == ElementType::F32)
    return convolve<FloatProducts, float, WindowPointers>(op, call);
  if (op.window.taps() <= safeShortProducts(op))
    return convolve<PairProducts, int64_t>(op, call);
  withProducts(op, sumTypeOf(op.input.type),
               [&]<typename Products>(Products) { convolve<Products>(op, call); });
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_DEPTHWISE_H
