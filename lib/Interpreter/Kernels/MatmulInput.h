// Packs the input of a matmul, so that the inner loop sees no ring, stride, pad or zero point.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_MATMULINPUT_H
#define ACCEL_LIB_INTERPRETER_KERNELS_MATMULINPUT_H

#include "Products.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// A plane for each chunk of the input, as [kx][line of the plan][output x]. So whatever the tap,
/// the pixels that consecutive outputs read are consecutive, also from one line to the next.
struct PackedInput {
  const uint8_t *data;
  /// From one group's planes to the next's.
  int64_t groupBytes;
  /// Where output pixel 0 reads, for each tap and each chunk of a group, in the order of the sum.
  const int64_t *steps;
  int64_t stepCount;
};

template <typename Products, typename Element>
class InputPacker {
public:
  InputPacker(const isa::Matmul &op, const KernelCall &call)
      : op(op), call(call), plan(call.workspace.planY), reader(op.input.type, op.inputZeroPoint),
        width(op.block.width) {
    plan.assign(op.window.y, op.block.height);
    // An odd number of cache lines spreads the planes over the cache's sets.
    planeBytes = (((op.window.x.kernel * plan.size() * width + widePixels - 1) * pixelBytes + 63) &
                  ~int64_t{63}) |
                 64;
    int64_t rows = int64_t{op.groups} * op.inputRows;
    planeSources = call.workspace.planes.take<const uint8_t *>(rows * call.lanes);
    forEachChunk(rows, call.lanes,
                 [&](Chunk chunk) { planeSources[planes++] = addressOf(call.inputs[0], chunk); });
  }

  PackedInput pack() const {
    uint8_t *data = call.workspace.packedInput.take(planes * planeBytes);
    Vec<Value> pad = reader.readPad(op.window);
    uint8_t *to = data;
    for (int64_t kx = 0; kx < op.window.x.kernel; ++kx) {
      Interval inside = outputsInside(op.window.x, width, kx);
      int64_t first = inputPosition(op.window.x, inside.begin, kx) * call.inputs[0].pixelStride;
      for (int64_t y : plan.positions) {
        if (isInside(op.window.y, y)) {
          fill(to, inside.begin, pad);
          copy(to + inside.begin * pixelBytes, inside.size(), call.inputs[0].lineOffset(y) + first);
          fill(to + inside.end * pixelBytes, width - inside.end, pad);
        } else {
          fill(to, width, pad);
        }
        to += width * pixelBytes;
      }
    }
    int64_t groupPlanes = planes / op.groups;
    return {data, groupPlanes * planeBytes, listSteps(groupPlanes), op.window.taps() * groupPlanes};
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

  ACCEL_INLINE void copy(uint8_t *to, int64_t pixels, int64_t from) const {
    int64_t step = op.window.x.stride * call.inputs[0].pixelStride;
    if (widePixels > 1 && step == pixelBytes)
      move<widePixels>(to, pixels, from, step);
    else
      move<1>(to, pixels, from, step);
  }

  template <int Pixels>
  ACCEL_INLINE void move(uint8_t *to, int64_t pixels, int64_t from, int64_t step) const {
    const InputReader<Products, Element> local = reader;
    const uint8_t *const *sources = planeSources;
    for (int64_t plane = 0, end = planes, stride = planeBytes; plane < end; ++plane) {
      const uint8_t *source = sources[plane] + from;
      uint8_t *target = to + plane * stride;
      for (int64_t x = 0; x < pixels; x += Pixels)
        store(target + x * pixelBytes,
              local.template read<Pixels * vectorLanes>(source + x * step));
    }
  }

  const int64_t *listSteps(int64_t groupPlanes) const {
    int64_t *steps = call.workspace.taps.take<int64_t>(op.window.taps() * groupPlanes);
    int64_t *next = steps;
    for (int64_t line : plan.tapStarts)
      for (int64_t kx = 0; kx < op.window.x.kernel; ++kx)
        for (int64_t plane = 0; plane < groupPlanes; ++plane)
          *next++ = plane * planeBytes + (kx * plan.size() + line) * width * pixelBytes;
    return steps;
  }

  const isa::Matmul &op;
  const KernelCall &call;
  AxisPlan &plan;
  InputReader<Products, Element> reader;
  int64_t width;
  int64_t planeBytes;
  int64_t planes = 0;
  const uint8_t **planeSources;
};

template <typename Products>
PackedInput packInput(const isa::Matmul &op, const KernelCall &call) {
  PackedInput packed{};
  withElementOf<Products>(op.input.type, [&]<typename Element>(Element) {
    packed = InputPacker<Products, Element>(op, call).pack();
  });
  return packed;
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_MATMULINPUT_H
