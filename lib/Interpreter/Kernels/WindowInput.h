// Prepares the input of a depthwise conv or a pool, one chunk at a time.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_WINDOWINPUT_H
#define ACCEL_LIB_INTERPRETER_KERNELS_WINDOWINPUT_H

#include "Products.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// A grid with an `Entry` for each position of the two axes' plans, which is a vector of words or
/// a pointer to one.
template <typename Entry>
class WindowGrid {
public:
  /// The number of entries in a window.
  int64_t size() const { return tapCount; }

  /// A function of a pixel, a batch and `step`, which replaces each `sum` of the batch from that
  /// pixel on by `step(sum, words, tap)` for each tap in turn.
  ACCEL_INLINE auto folder() const {
    return [grid = reinterpret_cast<const uint8_t *>(entries), pixels = pixels, taps = taps,
            tapCount = tapCount](int64_t pixel, auto batch, auto step) ACCEL_INLINE_LAMBDA {
      const uint8_t *corners[batchPixels];
      unrolled<batchPixels>([&](int i) { corners[i] = grid + pixels[pixel + i]; });
      int64_t tap = 0;
#pragma nounroll
      do {
        unrolled<batchPixels>([&](int i) {
          const uint8_t *words = corners[i] + taps[tap];
          if constexpr (std::is_pointer_v<Entry>)
            words = load<Entry>(words);
          batch.pixels[i] = step(batch.pixels[i], load<Ints>(words), tap);
        });
      } while (++tap != tapCount);
      return batch;
    };
  }

protected:
  /// A line that lies inside the input.
  struct Line {
    int64_t offset;
    Entry *entries;
  };

  WindowGrid(const isa::Window &window, const isa::Block &block, int64_t bundle,
             const KernelCall &call)
      : window(window), input(call.inputs[0]), workspace(call.workspace) {
    AxisPlan &planY = workspace.planY, &planX = workspace.planX;
    planY.assign(window.y, block.height);
    planX.assign(window.x, block.width, bundle);
    // Lines are written up to 64 bytes of pointers, or four vectors of words, at a time.
    pitch = llvm::alignToPowerOf2(planX.size, std::is_pointer_v<Entry> ? 8 : 4);
    entries = workspace.words.take<Entry>(planY.size * pitch);
    constexpr int64_t bytes = sizeof(Entry);
    pixels = pixelOffsets({nullptr, {}, pitch * bytes, bytes}, block, workspace.pixels);
    taps = workspace.taps.take<int64_t>(window.taps());
    for (int64_t line : planY.tapStarts)
      for (int64_t column : planX.tapStarts)
        taps[tapCount++] = (line * pitch + column) * bytes;
  }

  /// Lines outside the input are the same for every chunk, and are written here.
  void listLines(Entry pad) {
    Line *first = workspace.lines.take<Line>(workspace.planY.size), *next = first;
    Entry *line = entries;
    forEachPosition(workspace.planY, window.y, [&](int64_t y) ACCEL_INLINE_LAMBDA {
      if (isInside(window.y, y) && window.x.inputSize != 0)
        *next++ = {input.lineOffset(y), line};
      else
        for (int64_t x = 0; x < pitch; ++x)
          line[x] = pad;
      line += pitch;
    });
    lines = {first, next};
  }

  const isa::Window &window;
  const View &input;
  Workspace &workspace;
  llvm::ArrayRef<Line> lines;
  int64_t pitch;

private:
  Entry *entries;
  const int64_t *pixels;
  int64_t *taps;
  int64_t tapCount = 0;
};

/// An input of f32 needs no conversion, and so stays where it is.
class WindowPointers : public WindowGrid<const uint8_t *> {
public:
  WindowPointers(const isa::Window &window, const isa::Block &block, int32_t zeroPoint,
                 const KernelCall &call)
      : WindowGrid(window, block, 1, call), pad(static_cast<float>(window.padValue)),
        columns(workspace.columns.take<int64_t>(pitch)) {
    listLines(reinterpret_cast<const uint8_t *>(&pad));
    int64_t *next = columns;
    forEachPosition(workspace.planX, window.x, [&](int64_t x) ACCEL_INLINE_LAMBDA {
      *next++ = isInside(window.x, x) ? x * input.pixelStride : outside;
    });
  }

  void pack(Chunk chunk) {
    using Addresses = Vec<int64_t, 8>;
    const Addresses pads = reinterpret_cast<int64_t>(&pad);
    const auto start = reinterpret_cast<int64_t>(addressOf(input, chunk));
    const int64_t *offsets = columns, end = pitch;
    for (auto [line, to] : lines)
      for (int64_t x = 0; x < end; x += 8) {
        Addresses column = load<Addresses>(offsets + x);
        store(to + x, column == outside ? pads : column + (start + line));
      }
  }

private:
  static constexpr int64_t outside = INT64_MIN;

  Floats pad;
  int64_t *columns;
};

/// Each word bundles the values of `Products::depth` taps along x, so that one multiplication
/// serves them all.
template <typename Products>
class WindowWords : public WindowGrid<Ints> {
public:
  WindowWords(const isa::Window &window, const isa::Block &block, int32_t zeroPoint,
              const KernelCall &call)
      : WindowGrid(window, block, depth, call), zeroPoint(zeroPoint),
        slides(isQuads<Products> && input.pixelStride == vectorLanes && window.x.dilation == 1 &&
               window.x.stride <= 2 && workspace.planX.runs.size() == 1) {
    withElementOf<Products>(input.type, [&]<typename Element>(Element) {
      Value value = InputReader<Products, Element>(input.type, zeroPoint).readPad(window)[0];
      pad = bitCast<Ints>(Vec<Value, depth * vectorLanes>(value));
    });
    listLines(pad);
    columns = workspace.columns.take<Column>(pitch + 1);
    if (!slides)
      forEachPosition(workspace.planX, window.x,
                      [&](int64_t x) ACCEL_INLINE_LAMBDA { addColumn(x); });
    else
      for (int64_t x = 0; x <= pitch * window.x.stride; x += depth)
        addColumn(x - window.x.pad);
  }

  void pack(Chunk chunk) {
    const uint8_t *start = addressOf(input, chunk);
    if constexpr (isQuads<Products>)
      if (slides)
        return window.x.stride == 1 ? slide<1>(start) : slide<2>(start);
    withElementOf<Products>(input.type, [&]<typename Element>(Element) { gather<Element>(start); });
  }

private:
  using Value = Products::Value;
  static constexpr int depth = Products::depth;

  /// The pixels of one vector of words.
  struct Column {
    /// Zero for a pixel outside the input.
    int64_t offsets[depth];
    /// Where the first would be, if any of them is inside.
    int64_t start;
    /// All ones in the values that are pads.
    int32_t padMask;

    ACCEL_INLINE Ints withPads(Ints words, Ints pad) const {
      return (words & ~padMask) | (pad & padMask);
    }
  };

  ACCEL_INLINE void addColumn(int64_t first) {
    Column &column = columns[columnCount++];
    uint32_t padMask = 0;
    unrolled<depth>([&](int i) {
      int64_t x = first + int64_t{i} * window.x.dilation;
      bool inside = isInside(window.x, x);
      column.offsets[i] = inside ? x * input.pixelStride : 0;
      padMask |= inside ? 0 : UINT32_MAX >> (32 - 32 / depth) << (32 / depth * i);
    });
    column.start = padMask == UINT32_MAX ? 0 : first * input.pixelStride;
    column.padMask = static_cast<int32_t>(padMask);
  }

  /// Reads the pixels of each word one by one.
  template <typename Element>
  void gather(const uint8_t *chunk) {
    const InputReader<Products, Element> reader(input.type, zeroPoint);
    auto read = [&](const uint8_t *line, const Column &column) ACCEL_INLINE_LAMBDA {
      auto pixel = [&](int i) ACCEL_INLINE_LAMBDA { return reader.read(line + column.offsets[i]); };
      if constexpr (depth == 4)
        return join(join(pixel(0), pixel(1)), join(pixel(2), pixel(3)));
      else if constexpr (depth == 2)
        return join(pixel(0), pixel(1));
      else
        return pixel(0);
    };
    const Ints padWords = pad;
    const llvm::ArrayRef<Column> list(columns, columnCount);
    for (auto [line, to] : lines)
      for (const Column &column : list)
        *to++ = column.withPads(interleave<depth>(read(chunk + line, column)), padWords);
  }

  /// Reads each four neighbouring pixels once, and shifts them into the words that lie between.
  template <int Stride>
  void slide(const uint8_t *chunk) {
    const InputReader<Products, int8_t> reader(input.type, zeroPoint);
    const Ints padWords = pad;
    const llvm::ArrayRef<Column> list(columns, columnCount);
    for (auto [line, to] : lines) {
      auto read = [&](const Column &column) ACCEL_INLINE_LAMBDA {
        auto pixels = reader.template read<depth * vectorLanes>(chunk + line + column.start);
        return bitCast<Words>(column.withPads(interleave<depth>(pixels), padWords));
      };
      Words left = read(list.front());
#pragma nounroll
      for (const Column &column : list.drop_front()) {
        Words right = read(column);
        unrolled<depth / Stride>([&](int i) {
          *to++ = bitCast<Ints>(__builtin_elementwise_fshr(right, left, Words(8 * Stride * i)));
        });
        left = right;
      }
    }
  }

  Ints pad;
  int32_t zeroPoint;
  bool slides;
  Column *columns;
  int64_t columnCount = 0;
};

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_WINDOWINPUT_H
