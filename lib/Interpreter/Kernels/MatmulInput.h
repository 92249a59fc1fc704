// Packs the input of a matmul, so that the inner loop sees no ring, stride, pad or zero point.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_MATMULINPUT_H
#define ACCEL_LIB_INTERPRETER_KERNELS_MATMULINPUT_H

#include "Products.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// A plane for each chunk of the input, with a pixel for each entry of the two axes' plans. So
/// whatever the tap, the pixels that a line of outputs reads are neighbours.
struct PackedInput {
  const uint8_t *data;
  int64_t planeBytes;
  /// From one group's planes to the next's.
  int64_t groupBytes;
  /// The outputs, as lines. They count as one if the packed lines are as long as they are.
  int64_t lines, width, lineBytes;
  /// Where output pixel 0 reads, for each tap and each chunk of a group, in the order of the sum.
  const int64_t *steps;
  int64_t stepCount;
};

/// Fills the planes of a `PackedInput`.
template <typename Products, typename Element>
class InputPacker {
public:
  InputPacker(const isa::Matmul &op, const KernelCall &call, int64_t planeBytes)
      : op(op), call(call), reader(op.input.type, op.inputZeroPoint), planeBytes(planeBytes) {
    int64_t rows = int64_t{op.groups} * op.inputRows;
    sources = call.workspace.planes.take<const uint8_t *>(rows * call.lanes);
    forEachChunk(rows, call.lanes,
                 [&](Chunk chunk) { sources[planes++] = addressOf(call.inputs[0], chunk); });
  }

  void pack(uint8_t *to) const {
    const AxisPlan &planY = call.workspace.planY, &planX = call.workspace.planX;
    const View &input = call.inputs[0];
    Interval *insides = call.workspace.columns.take<Interval>(std::ssize(planX.runs));
    for (size_t i = 0; i < planX.runs.size(); ++i)
      insides[i] = entriesInside(op.window.x, planX.runs[i]);
    const int64_t step = op.window.x.stride * input.pixelStride;
    const Vec<Value> pad = reader.readPad(op.window);

    forEachPosition(planY, op.window.y, [&](int64_t y) ACCEL_INLINE_LAMBDA {
      for (size_t i = 0; i < planX.runs.size(); ++i) {
        auto [first, count] = planX.runs[i];
        auto [begin, end] = isInside(op.window.y, y) ? insides[i] : Interval{};
        fill(to, begin, pad);
        if (begin < end)
          copy(to + begin * pixelBytes, end - begin,
               input.lineOffset(y) + first * input.pixelStride + begin * step, step);
        fill(to + end * pixelBytes, count - end, pad);
        to += count * pixelBytes;
      }
    });
  }

private:
  using Value = Products::Value;
  static constexpr int64_t pixelBytes = sizeof(Vec<Value>);
  /// How many neighbouring pixels one move can take. It may run over into what is written next.
  static constexpr int widePixels = isQuads<Products> ? 4 : 1;

  ACCEL_INLINE void fill(uint8_t *to, int64_t pixels, Vec<Value> pad) const {
    for (int64_t x = 0; x < pixels; ++x)
      for (int64_t plane = 0, end = planes, stride = planeBytes; plane < end; ++plane)
        store(to + x * pixelBytes + plane * stride, pad);
  }

  ACCEL_INLINE void copy(uint8_t *to, int64_t pixels, int64_t from, int64_t step) const {
    if (widePixels > 1 && step == pixelBytes)
      move<widePixels>(to, pixels, from, pixelBytes);
    else
      move<1>(to, pixels, from, step);
  }

  template <int Pixels>
  ACCEL_INLINE void move(uint8_t *to, int64_t pixels, int64_t from, int64_t step) const {
    const InputReader<Products, Element> local = reader;
    const uint8_t *const *source = sources, *const *last = source + planes;
    for (int64_t stride = planeBytes; source != last; ++source, to += stride) {
      const uint8_t *line = *source + from;
#pragma nounroll
      for (int64_t x = 0; x < pixels; x += Pixels)
        store(to + x * pixelBytes, local.template read<Pixels * vectorLanes>(line + x * step));
    }
  }

  const isa::Matmul &op;
  const KernelCall &call;
  InputReader<Products, Element> reader;
  int64_t planeBytes;
  int64_t planes = 0;
  const uint8_t **sources;
};

/// Everything but the data, for pixels of `pixelBytes`.
inline PackedInput layOutInput(const isa::Matmul &op, const KernelCall &call, int64_t pixelBytes) {
  AxisPlan &planY = call.workspace.planY, &planX = call.workspace.planX;
  planY.assign(op.window.y, op.block.height);
  planX.assign(op.window.x, op.block.width);
  PackedInput packed;
  packed.lineBytes = planX.size * pixelBytes;
  packed.lines = planX.size == op.block.width ? 1 : op.block.height;
  packed.width = planX.size == op.block.width ? op.block.pixels() : op.block.width;
  // Room for a move that runs over, in an odd number of cache lines to spread over the cache's
  // sets.
  packed.planeBytes = ((planY.size * packed.lineBytes + 48 + 63) & ~int64_t{63}) | 64;
  int64_t groupPlanes = op.inputRows * chunksPerRow(call.lanes);
  packed.groupBytes = groupPlanes * packed.planeBytes;
  packed.stepCount = op.window.taps() * groupPlanes;

  int64_t *next = call.workspace.taps.take<int64_t>(packed.stepCount);
  packed.steps = next;
  for (int64_t line : planY.tapStarts)
    for (int64_t column : planX.tapStarts)
#pragma clang loop vectorize(disable) unroll(disable)
      for (int64_t plane = 0; plane < groupPlanes; ++plane)
        *next++ = plane * packed.planeBytes + line * packed.lineBytes + column * pixelBytes;
  return packed;
}

template <typename Products>
PackedInput packInput(const isa::Matmul &op, const KernelCall &call) {
  PackedInput packed = layOutInput(op, call, sizeof(Vec<typename Products::Value>));
  uint8_t *data = call.task.input.packing->values.take(op.groups * packed.groupBytes);
  packed.data = data;
  if (call.task.input.claim())
    withElementOf<Products>(op.input.type, [&]<typename Element>(Element) {
      InputPacker<Products, Element>(op, call, packed.planeBytes).pack(data);
    });
  return packed;
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_MATMULINPUT_H
