// The matrix unit: packs the input and the weights, then sums tiles of pixels in registers.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_MATMUL_H
#define ACCEL_LIB_INTERPRETER_KERNELS_MATMUL_H

#include "MatmulInput.h"
#include "MatmulWeights.h"

namespace accel::interpreter::ACCEL_LEVEL {

inline constexpr int maxPanelChunks = tilePixels.size();

/// A few output chunks of one group, over all pixels.
template <typename Products>
struct Panel {
  Vec<typename Products::Sum> initial[maxPanelChunks];
  const uint8_t *weights[maxPanelChunks];
  uint8_t *outputs[maxPanelChunks];
  int64_t chunks;
  const int64_t *outputOffsets;
  PackedInput input;
  /// The words in one step of the input, and the bytes from one word of weights to the next.
  int64_t stepWords, wordStride;
  /// What is still to be fetched of the task's upcoming bytes.
  const uint8_t *upcoming, *upcomingEnd;
  bool accumulate;
  /// Whether the output is i64, which check mode asks for.
  bool keepsAllBits;

  template <typename Sum>
  ACCEL_INLINE void storeSum(uint8_t *output, Vec<Sum> sum) const {
    if (sizeof(Sum) == 8 && keepsAllBits)
      store(output, sum);
    else
      narrow<Sum>(output, sum);
  }
};

/// Adds the products of one tile of pixels, whose input starts at `tile`.
template <typename Products, int Chunks, int Pixels>
ACCEL_INLINE void addProducts(const Panel<Products> &panel, const uint8_t *tile,
                              Vec<typename Products::Sum> *sums, const uint8_t *&upcoming) {
  constexpr int64_t pixelBytes = sizeof(Vec<typename Products::Value>);
  constexpr int fetchedLines = 8 / Products::depth;
  const int64_t *step = panel.input.steps, *lastStep = step + panel.input.stepCount;
  int64_t word = 0;
  do {
    if (upcoming < panel.upcomingEnd) {
      unrolled<fetchedLines>([&](int line) { __builtin_prefetch(upcoming + 64 * line, 0, 2); });
      upcoming += 64 * fetchedLines;
    }
    const uint8_t *inputs = tile + *step, *lastInputs = inputs + 4 * panel.stepWords;
#pragma nounroll
    do {
      Ints weights[Chunks];
      unrolled<Chunks>([&](int c) { weights[c] = load<Ints>(panel.weights[c] + word); });
      unrolled<Pixels>([&](int p) {
        Ints input = load<int32_t>(inputs + p * pixelBytes);
        unrolled<Chunks>([&](int c) {
          sums[p * Chunks + c] = Products::add(sums[p * Chunks + c], input, weights[c]);
        });
      });
      word += panel.wordStride;
      inputs += 4;
    } while (inputs != lastInputs);
  } while (++step != lastStep);
}

/// In each line, sums `count` tiles of `Pixels` pixels, from pixel `first` on.
template <typename Products, int Chunks, int Pixels>
void sumTiles(Panel<Products> &__restrict panel, int64_t first, int64_t count) {
  using Sums = Vec<typename Products::Sum>;
  constexpr int64_t pixelBytes = sizeof(Vec<typename Products::Value>);
  const uint8_t *upcoming = panel.upcoming;
  for (int64_t y = 0; y < panel.input.lines; ++y)
    for (int64_t x = first; x < first + count * Pixels; x += Pixels) {
      Sums sums[Pixels * Chunks];
      auto forEachSum = [&](auto function) ACCEL_INLINE_LAMBDA {
        const int64_t *offsets = panel.outputOffsets + y * panel.input.width + x;
        unrolled<Pixels>([&](int p) {
          int64_t offset = offsets[p];
          unrolled<Chunks>(
              [&](int c) { function(sums[p * Chunks + c], c, panel.outputs[c] + offset); });
        });
      };
      if (panel.accumulate)
        forEachSum([&](Sums &sum, int chunk, const uint8_t *output) ACCEL_INLINE_LAMBDA {
          sum = load<Sums>(output);
          if constexpr (isQuads<Products>)
            sum += panel.initial[chunk];
        });
      else
        forEachSum([&](Sums &sum, int chunk, const uint8_t *)
                       ACCEL_INLINE_LAMBDA { sum = panel.initial[chunk]; });
      addProducts<Products, Chunks, Pixels>(
          panel, panel.input.data + y * panel.input.lineBytes + x * pixelBytes, sums, upcoming);
      forEachSum([&](Sums &sum, int, uint8_t *output)
                     ACCEL_INLINE_LAMBDA { panel.storeSum(output, sum); });
    }
  panel.upcoming = upcoming;
}

/// Integers that are too wide to pair are rare and slow, and get few tile shapes.
template <typename Products>
inline constexpr bool isRare = std::is_same_v<typename Products::Value, int32_t>;

/// Splits a line into the fewest tiles that fit the registers, as evenly as possible.
template <typename Products, int Chunks>
void sumPixels(Panel<Products> &panel) {
  constexpr int maxPixels = isRare<Products> ? (tilePixels[0] + 2) / 4 : tilePixels[Chunks - 1];
  static constexpr auto byPixels = []<int... I>(std::integer_sequence<int, I...>) {
    return std::array{&sumTiles<Products, Chunks, I + 1>...};
  }(std::make_integer_sequence<int, maxPixels>{});

  int64_t pixels = panel.input.width;
  int64_t tiles = (pixels + maxPixels - 1) / maxPixels;
  int64_t size = pixels / tiles, larger = pixels % tiles;
  if (larger != 0)
    byPixels[size](panel, 0, larger);
  byPixels[size - 1](panel, larger * (size + 1), tiles - larger);
}

template <typename Products>
inline constexpr int maxChunks = isRare<Products> ? 1 : maxPanelChunks;

template <typename Products>
void sumPanel(Panel<Products> &panel) {
  static constexpr auto byChunks = []<int... I>(std::integer_sequence<int, I...>) {
    return std::array{&sumPixels<Products, I + 1>...};
  }(std::make_integer_sequence<int, maxChunks<Products>>{});
  byChunks[panel.chunks - 1](panel);
}

/// Sums of i16 need 48 bits. They are taken in parts that fit 32, which is several times faster.
inline void sumPanelInParts(const Panel<PairProducts> &panel, const isa::Matmul &op,
                            const KernelCall &call) {
  const int64_t pixels = op.block.pixels();
  const int64_t partSteps = safeShortProducts(op) / (2 * panel.stepWords);
  Ints *sums = call.workspace.sums.take<Ints>(panel.chunks * pixels);
  Panel<PairProducts> part = panel;
  part.accumulate = false;
  part.outputOffsets = pixelOffsets({nullptr, {}, 0, sizeof(Ints)},
                                    {1, static_cast<int32_t>(pixels)}, call.workspace.pixels);
  for (int64_t step = 0; step < panel.input.stepCount; step += partSteps) {
    part.input.steps = panel.input.steps + step;
    part.input.stepCount = std::min(partSteps, panel.input.stepCount - step);
    for (int64_t c = 0; c < panel.chunks; ++c) {
      part.weights[c] = panel.weights[c] + step * panel.stepWords * panel.wordStride;
      part.outputs[c] = reinterpret_cast<uint8_t *>(sums + c * pixels);
    }
    sumPanel(part);
    for (int64_t c = 0; c < panel.chunks; ++c)
      for (int64_t pixel = 0; pixel < pixels; ++pixel) {
        uint8_t *output = panel.outputs[c] + panel.outputOffsets[pixel];
        Longs old = panel.accumulate || step != 0 ? load<Longs>(output) : 0;
        panel.storeSum(output, old + convert<int64_t>(sums[c * pixels + pixel]));
      }
  }
}

/// Calls `sum` for each panel.
template <typename Products, typename Sum>
void forEachPanel(const isa::Matmul &op, const KernelCall &call, Sum sum) {
  Panel<Products> panel;
  panel.input = packInput<Products>(op, call);
  panel.outputOffsets = pixelOffsets(call.output, op.block, call.workspace.outputOffsets);
  panel.stepWords = std::min(call.lanes, vectorLanes) / Products::depth;
  panel.wordStride = 4 * call.lanes;
  panel.accumulate = op.accumulate;
  panel.keepsAllBits = call.output.type == ElementType::I64;
  panel.upcoming = call.task.upcoming.begin();
  panel.upcomingEnd = call.task.upcoming.end();
  const bool packs = call.task.weights.claim();
  const uint8_t *weights = weightWords<Products>(op, call, packs);
  auto *initial = call.task.weights.packing->initialSums.take<Vec<typename Products::Sum>>(
      op.block.rows * chunksPerRow(call.lanes));
  int64_t rowWords = panel.input.stepCount * panel.stepWords;
  int64_t groupChunks = op.block.rows / op.groups * chunksPerRow(call.lanes);

  int64_t &chunks = panel.chunks, left = groupChunks;
  chunks = 0;
  forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
    panel.weights[chunks] = weights + chunk.row * rowWords * panel.wordStride + 4 * chunk.lane;
    panel.outputs[chunks] = addressOf(call.output, chunk);
    if (packs)
      *initial = initialSums<Products>(panel.weights[chunks], rowWords, panel.wordStride,
                                       op.input.type, op.inputZeroPoint);
    panel.initial[chunks++] = *initial++;
    --left;
    // A last panel of one chunk would be slower than two of a more even size.
    if (left != 0 && chunks != maxChunks<Products> && !(chunks == 3 && left == 2))
      return;
    sum(panel);
    chunks = 0;
    if (left == 0) {
      left = groupChunks;
      panel.input.data += panel.input.groupBytes;
    }
  });
}

[[gnu::noinline]] inline void execute(const isa::Matmul &op, const KernelCall &call) {
  auto multiply = [&]<typename Products>(Products) {
    forEachPanel<Products>(op, call, [&](auto &panel) { sumPanel(panel); });
  };
  if (isFloat(call.output.type) && !op.gate.inputs.empty())
    multiply(GatedFloatProducts{});
  else if (safeShortProducts(op) != 0)
    forEachPanel<PairProducts>(op, call, [&](auto &panel) { sumPanelInParts(panel, op, call); });
  else
    withProducts(op, call.output.type, multiply);
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_MATMUL_H
