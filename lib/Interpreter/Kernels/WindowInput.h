// Packs the input of a depthwise conv or a pool, one chunk at a time.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_WINDOWINPUT_H
#define ACCEL_LIB_INTERPRETER_KERNELS_WINDOWINPUT_H

#include "Products.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// A vector of words for each position of the two axes' plans. Each word bundles the values of
/// `Products::depth` taps along x, so one multiplication serves them all.
template <typename Products>
class WindowInput {
public:
  WindowInput(const isa::Window &window, const isa::Block &block, int32_t zeroPoint,
              const KernelCall &call)
      : window(window), input(call.inputs[0]), workspace(call.workspace), zeroPoint(zeroPoint) {
    AxisPlan &planY = workspace.planY, &planX = workspace.planX;
    planY.assign(window.y, block.height);
    planX.assign(window.x, block.width, depth);
    lineBytes = planX.size() * wordsBytes;
    words = workspace.packedInput.take(planY.size() * lineBytes);
    pixels = pixelOffsets({nullptr, {}, lineBytes, wordsBytes}, block, workspace.pixels);
    taps = workspace.taps.take<int64_t>(window.taps());
    for (int64_t line : planY.tapStarts)
      for (int64_t column : planX.tapStarts)
        taps[tapCount++] = line * lineBytes + column * wordsBytes;
    listColumns();
    withElementOf<Products>(input.type, [&]<typename Element>(Element) { fillPads<Element>(); });
  }

  /// The number of words in a window.
  int64_t size() const { return tapCount; }

  void pack(Chunk chunk) {
    if (window.x.inputSize != 0)
      withElementOf<Products>(input.type, [&]<typename Element>(Element) {
        if constexpr (isQuads<Products>)
          if (window.x.dilation * input.pixelStride == vectorLanes)
            return packAs<Element, true>(addressOf(input, chunk));
        packAs<Element, false>(addressOf(input, chunk));
      });
  }

  /// A function of a pixel, a batch and `step`, which replaces each `sum` of the batch from that
  /// pixel on by `step(sum, words, tap)` for each tap in turn.
  ACCEL_INLINE auto folder() const {
    return [words = words, pixels = pixels, taps = taps,
            tapCount = tapCount](int64_t pixel, auto batch, auto step) ACCEL_INLINE_LAMBDA {
      const uint8_t *corners[batchPixels];
      unrolled<batchPixels>([&](int i) { corners[i] = words + pixels[pixel + i]; });
      int64_t tap = 0;
#pragma nounroll
      do {
        unrolled<batchPixels>([&](int i) {
          batch.pixels[i] = step(batch.pixels[i], load<Ints>(corners[i] + taps[tap]), tap);
        });
      } while (++tap != tapCount);
      return batch;
    };
  }

private:
  using Value = Products::Value;
  static constexpr int depth = Products::depth;
  static constexpr int64_t wordsBytes = sizeof(Ints);

  /// The pixels of the words at one position along x.
  struct Column {
    /// Zero for a pixel outside the input.
    int64_t offsets[depth];
    /// Where the first would be, if any of them is inside.
    int64_t start;
    /// All ones in the values that are pads.
    int32_t padMask;
  };

  void listColumns() {
    columns = workspace.columns.take<Column>(workspace.planX.size());
    Column *next = columns;
    for (int64_t first : workspace.planX.positions) {
      uint32_t padMask = 0;
      unrolled<depth>([&](int i) {
        int64_t x = first + int64_t{i} * window.x.dilation;
        bool inside = isInside(window.x, x);
        next->offsets[i] = inside ? x * input.pixelStride : 0;
        padMask |= inside ? 0 : UINT32_MAX >> (32 - 32 / depth) << (32 / depth * i);
      });
      next->start = padMask == UINT32_MAX ? 0 : first * input.pixelStride;
      next++->padMask = static_cast<int32_t>(padMask);
    }
  }

  /// Lines outside the input are the same for every chunk.
  template <typename Element>
  void fillPads() {
    Value value = InputReader<Products, Element>(input.type, zeroPoint).readPad(window)[0];
    pad = bitCast<Ints>(Vec<Value, depth * vectorLanes>(value));
    uint8_t *line = words;
    for (int64_t y : workspace.planY.positions) {
      if (!isInside(window.y, y) || window.x.inputSize == 0)
        for (int64_t offset = 0; offset < lineBytes; offset += wordsBytes)
          store(line + offset, pad);
      line += lineBytes;
    }
  }

  /// `Adjacent` says that the pixels of a word are neighbours in memory.
  template <typename Element, bool Adjacent>
  void packAs(const uint8_t *chunk) {
    const InputReader<Products, Element> reader(input.type, zeroPoint);
    auto read = [&](const uint8_t *line, const Column &column) ACCEL_INLINE_LAMBDA {
      auto pixel = [&](int i) ACCEL_INLINE_LAMBDA { return reader.read(line + column.offsets[i]); };
      if constexpr (Adjacent)
        return reader.template read<depth * vectorLanes>(line + column.start);
      else if constexpr (depth == 4)
        return join(join(pixel(0), pixel(1)), join(pixel(2), pixel(3)));
      else if constexpr (depth == 2)
        return join(pixel(0), pixel(1));
      else
        return pixel(0);
    };
    const Ints padWords = pad;
    const Column *first = columns, *last = first + workspace.planX.size();
    uint8_t *to = words;
    for (int64_t y : workspace.planY.positions) {
      if (!isInside(window.y, y)) {
        to += lineBytes;
        continue;
      }
      const uint8_t *line = chunk + input.lineOffset(y);
      for (const Column *column = first; column != last; ++column, to += wordsBytes) {
        Ints values = interleave<depth>(read(line, *column));
        store(to, (values & ~column->padMask) | (padWords & column->padMask));
      }
    }
  }

  Ints pad;
  const isa::Window &window;
  const View &input;
  Workspace &workspace;
  int32_t zeroPoint;
  uint8_t *words;
  int64_t lineBytes;
  const int64_t *pixels;
  int64_t *taps;
  int64_t tapCount = 0;
  Column *columns;
};

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_WINDOWINPUT_H
