// The steps that finish the results of every lane-wise instruction, and the drain.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_EPILOGUE_H
#define ACCEL_LIB_INTERPRETER_KERNELS_EPILOGUE_H

#include "Math.h"
#include "Rescale.h"

namespace accel::interpreter::ACCEL_LEVEL {

inline void activate(Batch<float> &batch, Activation activation, float alpha) {
  switch (activation) {
  case Activation::None:
    return;
  case Activation::Sigmoid:
    return batch.update(sigmoid);
  case Activation::Tanh:
    return batch.update(tanh);
  case Activation::Silu:
    return batch.update([](Floats x) { return x * sigmoid(x); });
  case Activation::HardSigmoid:
    return batch.update(hardSigmoid);
  case Activation::HardSwish:
    return batch.update([](Floats x) { return x * hardSigmoid(x); });
  case Activation::Gelu:
    return batch.update(gelu);
  case Activation::GeluTanh:
    return batch.update(geluTanh);
  case Activation::LeakyRelu:
    return batch.update([&](Floats x) { return x > 0 ? x : alpha * x; });
  }
}

/// TOSA's 16-bit table: 513 entries, interpolated with 7 bits of fraction.
inline Ints interpolate(const uint8_t *table, Ints values) {
  Ints indices = (values ^ 0x8000) >> 7 & 511;
  Ints pairs;
  for (int lane = 0; lane < vectorLanes; ++lane)
    pairs[lane] = load<int32_t>(table + 2 * int64_t{indices[lane]});
  Ints base = pairs << 16 >> 16;
  return (base << 7) + ((pairs >> 16) - base) * (values & 127);
}

/// Where in the epilogue a kernel's results come in.
enum FirstStep : uint8_t { FromBias, FromClamp };

/// Takes results of type `T` through an epilogue to an instruction's output.
template <typename T>
class Finisher {
public:
  Finisher(const isa::Epilogue &epilogue, const isa::Block &block, const KernelCall &call)
      : epilogue(epilogue), call(call), pixels(block.pixels()),
        hasDenseLines(call.output.pixelStride == vectorLanes && block.width >= 3),
        offsets(pixelOffsets(call.output, block, call.workspace.outputOffsets)) {
    if (epilogue.clamp) {
      low = bound(epilogue.clamp->low);
      high = bound(epilogue.clamp->high);
    }
  }

  /// Finishes one chunk of every pixel. `results(p)` gives the batch that starts at pixel p.
  template <FirstStep From = FromBias, typename Results>
  ACCEL_INLINE void finish(Chunk chunk, Results results) const {
    Steps steps = stepsFor<From>(chunk);
    uint8_t *output = addressOf(call.output, chunk);
    const int64_t *next = offsets;
    auto forEachBatch = [&](auto write) ACCEL_INLINE_LAMBDA {
      for (int64_t pixel = 0, end = pixels; pixel < end; pixel += batchPixels) {
        Batch<T> batch;
        [[clang::always_inline]] batch = results(pixel);
        write(batch, next + pixel);
      }
    };
    if (sizeof(T) == 4 && isUsual()) {
      forEachBatch([&](Batch<T> &batch, const int64_t *at)
                       ACCEL_INLINE_LAMBDA { steps.write(batch, output, at); });
    } else {
      Steps copy = steps;
      forEachBatch([&](Batch<T> &batch, const int64_t *at)
                       ACCEL_INLINE_LAMBDA { writeAny(copy, batch, output, at); });
    }
  }

  void applyUpToClamp(Chunk chunk, Batch<T> &batch) const {
    stepsFor<FromBias>(chunk).applyUpToClamp(batch);
  }

private:
  static constexpr bool isInteger = std::is_integral_v<T>;

  /// The parameters of one chunk, for the steps that are cheap enough to inline.
  struct Steps {
    Vec<T> bias, zeroPoint, low, high;
    Rescale<T> rescale;
    SignedBytes lowBytes, highBytes;
    const uint8_t *byteTable;
    /// How far a batch of bytes reaches if its pixels are neighbours.
    int64_t denseReach;
    bool addsBias, scales, addsZeroPoint, ignoresNan;
    /// Whether the clamp lies within an i8 and is the last step, so that it can act on bytes.
    bool clampsBytes;

    ACCEL_INLINE void applyUpToClamp(Batch<T> &batch) const {
      if (addsBias)
        batch.update([&](Vec<T> x) { return x + bias; });
      if constexpr (isInteger) {
        if (scales)
          rescale.apply(batch);
        if (addsZeroPoint)
          batch.update([&](Vec<T> x) { return x + zeroPoint; });
      } else if (ignoresNan) {
        batch.update([&](Floats x) { return isNan(x) ? low : x; });
      }
    }

    ACCEL_INLINE void applyFromClamp(Batch<T> &batch) const {
      batch.update([&](Vec<T> x) { return clamp(x, low, high); });
      if (isInteger && byteTable)
        batch.update([&](Vec<T> x) {
          return convert<T>(lookUpBytes(byteTable, (convert<int32_t>(x) ^ 128) & 255));
        });
    }

    /// All steps, for an output of bytes or of f32.
    ACCEL_INLINE void write(Batch<T> &batch, uint8_t *output, const int64_t *at) const {
      applyUpToClamp(batch);
      if constexpr (std::is_same_v<T, int32_t>)
        if (clampsBytes) {
          auto [a, b, c, d] = batch.pixels;
          SignedBytes bytes = clamp(packSaturated(a, b, c, d), lowBytes, highBytes);
          if (at[3] - at[0] == denseReach)
            return store(output + at[0], bytes);
          store(output + at[0], bytes.lo.lo);
          store(output + at[1], bytes.lo.hi);
          store(output + at[2], bytes.hi.lo);
          store(output + at[3], bytes.hi.hi);
          return;
        }
      applyFromClamp(batch);
      storeBatch<std::conditional_t<isInteger, int8_t, float>>(output, at, batch);
    }
  };

  static T bound(double value) {
    if constexpr (isInteger) {
      constexpr double limit = sizeof(T) == 4 ? 0x1p31 : 0x1p63;
      if (!(value > -limit && value < limit))
        return value > 0 ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    }
    return static_cast<T>(value);
  }

  /// Whether the output is bytes or f32, and `Steps` is all of the epilogue.
  bool isUsual() const {
    ElementType type = call.output.type;
    if constexpr (std::is_same_v<T, int32_t>)
      return type == ElementType::I8 || type == ElementType::U8;
    return !isInteger && type == ElementType::F32 && epilogue.activation == Activation::None;
  }

  template <FirstStep From>
  ACCEL_INLINE Steps stepsFor(Chunk chunk) const {
    Steps steps{};
    steps.addsBias = From == FromBias && epilogue.bias.has_value();
    if (steps.addsBias)
      steps.bias = load<Vec<T>>(call.scratchpad + *epilogue.bias +
                                (chunk.row * call.lanes + chunk.lane) * sizeof(T));
    steps.zeroPoint = static_cast<T>(epilogue.zeroPoint);
    steps.low = low;
    steps.high = high;
    steps.ignoresNan = epilogue.clamp && epilogue.clamp->ignoreNan;
    steps.scales = From == FromBias && epilogue.scale.has_value();
    steps.addsZeroPoint = From == FromBias && epilogue.zeroPoint != 0;
    if (steps.scales && steps.rescale.assign(loadScale(*epilogue.scale, call, chunk),
                                             low >= epilogue.zeroPoint, epilogue.zeroPoint))
      steps.addsZeroPoint = false;
    if (epilogue.table && byteSize(call.output.type) == 1)
      steps.byteTable = call.scratchpad + *epilogue.table;
    if constexpr (isInteger) {
      steps.clampsBytes = !epilogue.table && low >= INT8_MIN && high <= INT8_MAX;
      steps.denseReach = hasDenseLines ? 3 * vectorLanes : INT64_MIN;
      steps.lowBytes = static_cast<int8_t>(low);
      steps.highBytes = static_cast<int8_t>(high);
    }
    return steps;
  }

  [[gnu::noinline]] void writeAny(const Steps &steps, Batch<T> batch, uint8_t *output,
                                  const int64_t *at) const {
    steps.applyUpToClamp(batch);
    steps.applyFromClamp(batch);
    if constexpr (!isInteger)
      activate(batch, epilogue.activation, epilogue.alpha);
    else if (epilogue.table && !steps.byteTable)
      for (Vec<T> &x : batch.pixels)
        x = convert<T>(interpolate(call.scratchpad + *epilogue.table, convert<int32_t>(x)));
    storeBatch(call.output.type, output, at, batch);
  }

  const isa::Epilogue &epilogue;
  const KernelCall &call;
  int64_t pixels;
  /// Whether the pixels of a line are neighbours, and a batch meets two lines at most.
  bool hasDenseLines;
  const int64_t *offsets;
  T low = bound(-infinity);
  T high = bound(infinity);
};

[[gnu::noinline]] inline void execute(const isa::Drain &op, const KernelCall &call) {
  const View &input = call.inputs[0];
  const int64_t *offsets = pixelOffsets(input, op.block, call.workspace.inputOffsets[0]);
  withDomain(input.type, [&]<typename T>(T) {
    Finisher<T> finisher(op.epilogue, op.block, call);
    forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
      const uint8_t *sums = addressOf(input, chunk);
      finisher.finish(chunk, [=](int64_t pixel) { return loadBatch<T, T>(sums, offsets + pixel); });
    });
  });
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_EPILOGUE_H
