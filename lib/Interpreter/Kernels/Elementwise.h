// The vector unit's element-wise instructions.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_ELEMENTWISE_H
#define ACCEL_LIB_INTERPRETER_KERNELS_ELEMENTWISE_H

#include "Epilogue.h"
#include "SumEstimate.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// One chunk of an input, and the steps that prepare its integers.
template <typename T>
struct PreparedInput {
  const uint8_t *base;
  const int64_t *offsets;
  Vec<T> zeroPoint, leftShift;
  Rescale<T> rescale;
  ElementType type;
  bool scales;

  ACCEL_INLINE void assign(const isa::Input &input, const View &view, const int64_t *pixelOffsets,
                           const KernelCall &call, Chunk chunk) {
    base = addressOf(view, chunk);
    offsets = pixelOffsets;
    type = view.type;
    zeroPoint = static_cast<T>(input.zeroPoint);
    leftShift = static_cast<T>(input.leftShift & (8 * sizeof(T) - 1));
    scales = input.scale.has_value();
    if (scales)
      rescale.assign(loadScale(*input.scale, call, chunk));
  }

  [[gnu::noinline]] Batch<T> read(int64_t pixel) const {
    Batch<T> batch = loadBatch<T>(type, base, offsets + pixel);
    if constexpr (std::is_integral_v<T>) {
      batch.update([&](Vec<T> x) { return (x - zeroPoint) << leftShift; });
      if (scales)
        rescale.apply(batch);
    }
    return batch;
  }
};

template <typename T, typename Mask>
ACCEL_INLINE Vec<T> toBool(Mask mask) {
  return convert<T>(mask & 1);
}

/// Division by zero gives zero, so that filler lanes never trap.
template <typename T>
Vec<T> divide(Vec<T> a, Vec<T> b) {
  Vec<T> quotient = a / (((b == 0) | (b == -1)) ? 1 : b);
  return b == 0 ? 0 : b == -1 ? -a : quotient;
}

/// The operations that only integers have. The result replaces `a`.
template <typename T>
void combineIntegers(const isa::Elementwise &op, Batch<T> &a, const Batch<T> &b) {
  using V = Vec<T>;
  using Unsigned = std::make_unsigned_t<T>;
  constexpr T bits = 8 * sizeof(T);
  ElementType type = op.inputs[0].operand.type;
  T elementBits = type == ElementType::I48 ? 48 : static_cast<T>(8 * byteSize(type));
  switch (op.kind) {
  case ElementwiseKind::Cast:
    if (op.output.type == ElementType::Bool)
      a.update([](V x) { return toBool<T>(x != 0); });
    return;
  case ElementwiseKind::Not:
    return a.update([&](V x) { return x ^ (type == ElementType::Bool ? 1 : -1); });
  case ElementwiseKind::Clz:
    return a.update([](V x) { return __builtin_elementwise_clzg(x, V(bits)); });
  case ElementwiseKind::Mul:
    return a.update(b, [shift = op.shift & 63](V x, V y) {
      int64_t round = static_cast<int64_t>(uint64_t{1} << shift >> 1);
      return convert<T>((convert<int64_t>(x) * convert<int64_t>(y) + round) >> shift);
    });
  case ElementwiseKind::Div:
    return a.update(b, divide<T>);
  case ElementwiseKind::And:
    return a.update(b, [](V x, V y) { return x & y; });
  case ElementwiseKind::Or:
    return a.update(b, [](V x, V y) { return x | y; });
  case ElementwiseKind::Xor:
    return a.update(b, [](V x, V y) { return x ^ y; });
  case ElementwiseKind::ShiftLeft:
    return a.update(b, [](V x, V y) { return x << (y & (bits - 1)); });
  case ElementwiseKind::ShiftRight:
    return a.update(b, [](V x, V y) { return x >> (y & (bits - 1)); });
  case ElementwiseKind::ShiftRightRound:
    return a.update(b, [](V x, V y) {
      y &= bits - 1;
      return (x >> y) + (y > 0 ? x >> max(y - 1, V(0)) & 1 : 0);
    });
  case ElementwiseKind::ShiftRightLogical:
    return a.update(b, [mask = ~Unsigned{0} >> (bits - elementBits)](V x, V y) {
      return convert<T>((convert<Unsigned>(x) & mask) >> convert<Unsigned>(y & (bits - 1)));
    });
  default:
    return;
  }
}

/// The operations that only floats have. The result replaces `a`.
inline void combineFloats(ElementwiseKind kind, Batch<float> &a, const Batch<float> &b) {
  switch (kind) {
  case ElementwiseKind::Ceil:
    return a.update([](Floats x) { return __builtin_elementwise_ceil(x); });
  case ElementwiseKind::Floor:
    return a.update([](Floats x) { return __builtin_elementwise_floor(x); });
  case ElementwiseKind::Exp:
    return a.update(exp);
  case ElementwiseKind::Erf:
    return a.update(erf);
  case ElementwiseKind::Log:
  case ElementwiseKind::Sin:
  case ElementwiseKind::Cos:
    for (Floats &x : a.pixels)
      x = kind == ElementwiseKind::Log ? log(x) : kind == ElementwiseKind::Sin ? sin(x) : cos(x);
    return;
  case ElementwiseKind::Pow:
    for (int i = 0; i < batchPixels; ++i)
      a.pixels[i] = pow(a.pixels[i], b.pixels[i]);
    return;
  case ElementwiseKind::Reciprocal:
    return a.update([](Floats x) { return 1 / x; });
  case ElementwiseKind::Rsqrt:
    return a.update([](Floats x) { return 1 / __builtin_elementwise_sqrt(x); });
  case ElementwiseKind::Sqrt:
    return a.update([](Floats x) { return __builtin_elementwise_sqrt(x); });
  case ElementwiseKind::Mul:
    return a.update(b, [](Floats x, Floats y) { return x * y; });
  case ElementwiseKind::Div:
    return a.update(b, [](Floats x, Floats y) { return x / y; });
  default:
    return;
  }
}

/// Any operation on one or two inputs. The result replaces `a`.
template <typename T>
[[gnu::noinline]] void combine(const isa::Elementwise &op, Batch<T> &a, const Batch<T> &b) {
  using V = Vec<T>;
  switch (op.kind) {
  case ElementwiseKind::Abs:
    return a.update(abs<V>);
  case ElementwiseKind::Negate:
    return a.update([](V x) { return -x; });
  case ElementwiseKind::Add:
    return a.update(b, [](V x, V y) { return x + y; });
  case ElementwiseKind::Sub:
    return a.update(b, [](V x, V y) { return x - y; });
  case ElementwiseKind::Maximum:
    return a.update(b, maximum<V>);
  case ElementwiseKind::Minimum:
    return a.update(b, minimum<V>);
  case ElementwiseKind::MaxNum:
    return a.update(b, [](V x, V y) { return isNan(x) ? y : max(y, x); });
  case ElementwiseKind::MinNum:
    return a.update(b, [](V x, V y) { return isNan(y) ? x : min(x, y); });
  case ElementwiseKind::Equal:
    return a.update(b, [](V x, V y) { return toBool<T>(x == y); });
  case ElementwiseKind::Greater:
    return a.update(b, [](V x, V y) { return toBool<T>(x > y); });
  case ElementwiseKind::GreaterEqual:
    return a.update(b, [](V x, V y) { return toBool<T>(x >= y); });
  default:
    if constexpr (std::is_integral_v<T>)
      return combineIntegers(op, a, b);
    else
      return combineFloats(op.kind, a, b);
  }
}

template <typename T>
class ElementwiseKernel {
public:
  ElementwiseKernel(const isa::Elementwise &op, const isa::Block &block, const KernelCall &call)
      : op(op), rows(block.rows), call(call), finisher(op.epilogue, block, call) {
    for (size_t i = 0; i < op.inputs.size(); ++i)
      offsets[i] = pixelOffsets(call.inputs[i], block, call.workspace.inputOffsets[i]);
  }

  void run() const {
    forEachChunk(rows, call.lanes, [&](Chunk chunk) {
      if constexpr (std::is_same_v<T, int32_t>)
        if (tryEstimate(chunk))
          return;
      if constexpr (sizeof(T) == 4)
        if (isPlain())
          return runPlain(chunk);
      runAny(chunk);
    });
  }

private:
  using UsualElement = std::conditional_t<std::is_integral_v<T>, int8_t, float>;

  /// Whether the inputs are two i8 or two f32, which are worth inlining.
  bool isUsual() const {
    constexpr ElementType type = std::is_integral_v<T> ? ElementType::I8 : ElementType::F32;
    return op.inputs.size() == 2 && call.inputs[0].type == type && call.inputs[1].type == type;
  }

  /// A sum or a product whose inputs only lose their zero points.
  bool isPlain() const {
    auto isUnscaled = [](const isa::Input &input) { return !input.scale && input.leftShift == 0; };
    return isUsual() && isUnscaled(op.inputs[0]) && isUnscaled(op.inputs[1]) &&
           (op.kind == ElementwiseKind::Add || (op.kind == ElementwiseKind::Mul && op.shift == 0));
  }

  ACCEL_INLINE auto usualReader(int index, Chunk chunk) const {
    return [base = addressOf(call.inputs[index], chunk), pixels = offsets[index]](int64_t pixel)
               ACCEL_INLINE_LAMBDA { return loadBatch<T, UsualElement>(base, pixels + pixel); };
  }

  bool tryEstimate(Chunk chunk) const {
    SumEstimate estimate;
    if ((op.kind != ElementwiseKind::Add && op.kind != ElementwiseKind::Sub) || !isUsual() ||
        !estimate.assign(op, call, chunk))
      return false;
    finisher.template finish<FromClamp>(
        chunk, [&, left = usualReader(0, chunk), right = usualReader(1, chunk)](int64_t pixel) {
          Batch<T> batch = left(pixel);
          if (!estimate.apply(batch, right(pixel))) [[unlikely]]
            batch = exactUpToClamp(chunk, pixel);
          return batch;
        });
    return true;
  }

  [[gnu::noinline]] Batch<T> exactUpToClamp(Chunk chunk, int64_t pixel) const {
    Batch<T> batch = compute(prepare(chunk), pixel);
    finisher.applyUpToClamp(chunk, batch);
    return batch;
  }

  void runPlain(Chunk chunk) const {
    finisher.finish(chunk, [left = usualReader(0, chunk), right = usualReader(1, chunk),
                            leftZero = op.inputs[0].zeroPoint, rightZero = op.inputs[1].zeroPoint,
                            adds = op.kind == ElementwiseKind::Add](int64_t pixel) {
      Batch<T> a = left(pixel), b = right(pixel);
      if constexpr (std::is_integral_v<T>) {
        a.update([&](Vec<T> x) { return x - leftZero; });
        b.update([&](Vec<T> x) { return x - rightZero; });
      }
      if (adds)
        a.update(b, [](Vec<T> x, Vec<T> y) { return x + y; });
      else
        a.update(b, [](Vec<T> x, Vec<T> y) { return x * y; });
      return a;
    });
  }

  using Inputs = std::array<PreparedInput<T>, 3>;

  Inputs prepare(Chunk chunk) const {
    Inputs inputs;
    for (size_t i = 0; i < op.inputs.size(); ++i)
      inputs[i].assign(op.inputs[i], call.inputs[i], offsets[i], call, chunk);
    return inputs;
  }

  ACCEL_INLINE Batch<T> compute(const Inputs &inputs, int64_t pixel) const {
    Batch<T> a = inputs[0].read(pixel);
    if (op.kind == ElementwiseKind::Select) {
      Batch<T> b = inputs[1].read(pixel), c = inputs[2].read(pixel);
      return Batch<T>::generate(
          [&](int i) { return a.pixels[i] != 0 ? b.pixels[i] : c.pixels[i]; });
    }
    if (op.inputs.size() == 2)
      combine(op, a, inputs[1].read(pixel));
    else if (op.kind != ElementwiseKind::Copy)
      combine(op, a, a);
    return a;
  }

  void runAny(Chunk chunk) const {
    Inputs inputs = prepare(chunk);
    finisher.finish(chunk, [&](int64_t pixel) { return compute(inputs, pixel); });
  }

  const isa::Elementwise &op;
  int64_t rows;
  const KernelCall &call;
  Finisher<T> finisher;
  const int64_t *offsets[3];
};

/// If all rows take the same parameters, then those of a line can go as the lines of one row, which
/// sets the parameters up less often.
inline bool hasUniformRows(const isa::Elementwise &op) {
  auto isUniform = [](const std::optional<isa::Scale> &scale) {
    return !scale || scale->rowStride == 0;
  };
  for (const isa::Input &input : op.inputs)
    if (!isUniform(input.scale))
      return false;
  return !op.epilogue.bias && isUniform(op.epilogue.scale);
}

[[gnu::noinline]] inline void execute(const isa::Elementwise &op, const KernelCall &call) {
  ElementType domain = ElementType::I32;
  for (const isa::Input &input : op.inputs)
    if (isFloat(input.operand.type) || input.operand.type == ElementType::I48)
      domain = input.operand.type;
  auto run = [&](const KernelCall &part, const isa::Block &block) {
    withDomain(domain, [&]<typename T>(T) { ElementwiseKernel<T>(op, block, part).run(); });
  };
  if (op.block.rows <= op.block.height || !op.epilogue.scale || !hasUniformRows(op))
    return run(call, op.block);
  for (int64_t y = 0; y < op.block.height; ++y) {
    KernelCall line = call;
    for (View *view : {&line.output, &line.inputs[0], &line.inputs[1], &line.inputs[2]})
      *view = {view->at(y, 0, 0), view->type, view->rowStride, view->pixelStride};
    run(line, {op.block.rows, op.block.width});
  }
}

/// Selects elements as large as `Bits`.
template <typename Bits>
void selectBits(const isa::SelectLanes &op, const KernelCall &call) {
  Workspace &workspace = call.workspace;
  const int64_t *outputs = pixelOffsets(call.output, op.block, workspace.outputOffsets);
  const int64_t *clears = pixelOffsets(call.inputs[0], op.block, workspace.inputOffsets[0]);
  const int64_t *sets = pixelOffsets(call.inputs[1], op.block, workspace.inputOffsets[1]);
  forEachChunk(op.block.rows, call.lanes, [&](Chunk chunk) {
    Vec<Bits> mask =
        convert<Bits>(loadRow(&op.mask[chunk.row * call.lanes + chunk.lane], call.lanes));
    uint8_t *output = addressOf(call.output, chunk);
    const uint8_t *ifClear = addressOf(call.inputs[0], chunk);
    const uint8_t *ifSet = addressOf(call.inputs[1], chunk);
    for (int64_t pixel = 0, end = op.block.pixels(); pixel < end; ++pixel)
      store(output + outputs[pixel], mask != 0 ? load<Vec<Bits>>(ifSet + sets[pixel])
                                               : load<Vec<Bits>>(ifClear + clears[pixel]));
  });
}

[[gnu::noinline]] inline void execute(const isa::SelectLanes &op, const KernelCall &call) {
  switch (byteSize(op.output.type)) {
  case 1:
    return selectBits<int8_t>(op, call);
  case 2:
    return selectBits<int16_t>(op, call);
  case 4:
    return selectBits<int32_t>(op, call);
  default:
    return selectBits<int64_t>(op, call);
  }
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_ELEMENTWISE_H
