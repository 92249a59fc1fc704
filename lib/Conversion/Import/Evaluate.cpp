#include "accel/Conversion/Evaluate.h"

#include "accel/Support/FixedPoint.h"

#include <cmath>

using namespace mlir;

namespace accel {

/// TOSA's cast of a float to an integer: to the nearest even, and saturating.
static int64_t roundToInteger(double value, unsigned bits) {
  if (bits == 1)
    return value != 0;
  if (value >= static_cast<double>(llvm::maxIntN(bits)))
    return llvm::maxIntN(bits);
  return static_cast<int64_t>(
      std::fmax(std::nearbyint(value), static_cast<double>(llvm::minIntN(bits))));
}

namespace {
/// A constant whose elements are still to be written.
class Result {
public:
  explicit Result(RankedTensorType type)
      : type(type), element(elementTypeOf(type.getElementType()).value_or(ElementType::I8)),
        bits(type.getElementTypeBitWidth()), bytes(type.getNumElements() * byteSize(element)) {}

  void set(int64_t index, double value) {
    if (isFloat(element))
      storeElement(element, value, &bytes[index * byteSize(element)]);
    else
      set(index, roundToInteger(value, bits));
  }

  void set(int64_t index, int64_t value) {
    if (isFloat(element))
      return set(index, static_cast<double>(value));
    value = bits == 1 ? value & 1 : llvm::SignExtend64(value, bits);
    std::memcpy(&bytes[index * byteSize(element)], &value, byteSize(element));
  }

  ConstantData take() { return ConstantData::own(type, std::move(bytes)); }

private:
  RankedTensorType type;
  ElementType element;
  unsigned bits;
  std::vector<uint8_t> bytes;
};
} // namespace

/// For each element of a tensor of `shape`, its index in one of shape `broadcast`.
static std::vector<int64_t> broadcastIndices(ArrayRef<int64_t> shape, ArrayRef<int64_t> broadcast) {
  std::vector<int64_t> indices = {0};
  for (auto [size, own] : llvm::zip_equal(shape, broadcast))
    for (int64_t outer : std::exchange(indices, {}))
      for (int64_t position = 0; position < size; ++position)
        indices.push_back(own == 1 ? outer : outer * own + position);
  return indices;
}

ConstantData evaluateElementwise(ElementwiseKind kind, ArrayRef<ConstantData> inputs,
                                 RankedTensorType type, int64_t shift) {
  auto indices = llvm::map_to_vector(inputs, [&](const ConstantData &input) {
    return broadcastIndices(type.getShape(), input.type.getShape());
  });
  unsigned bits = inputs.back().type.getElementTypeBitWidth();
  bool testsForZero = kind == ElementwiseKind::Cast && type.getElementType().isInteger(1);
  Result result(type);
  for (int64_t i = 0, size = type.getNumElements(); i < size; ++i) {
    size_t a = 0, b = inputs.size() - 1;
    if (kind == ElementwiseKind::Select)
      a = inputs[0][indices[0][i]] != 0 ? 1 : 2;
    if (testsForZero || isFloat(inputs[a].element))
      result.set(i, applyToFloats(kind, inputs[a][indices[a][i]], inputs[b][indices[b][i]]));
    else
      result.set(i, applyToIntegers(kind, inputs[a].integerAt(indices[a][i]),
                                    inputs[b].integerAt(indices[b][i]), bits, shift));
  }
  return result.take();
}

ConstantData evaluateReduction(PoolKind kind, const ConstantData &input, RankedTensorType type) {
  ElementwiseKind step = combinerOf(kind);
  std::vector<int64_t> targets = broadcastIndices(input.type.getShape(), type.getShape());
  Result result(type);
  auto reduce = [&]<typename T>(T divisor, auto load, auto combine) {
    std::vector<std::optional<T>> totals(type.getNumElements());
    for (int64_t i = 0; i < std::ssize(targets); ++i) {
      std::optional<T> &total = totals[targets[i]];
      total = total ? combine(*total, load(i)) : load(i);
    }
    for (int64_t i = 0; i < std::ssize(totals); ++i)
      result.set(i, totals[i].value_or(0) / divisor);
  };
  int64_t count = kind == PoolKind::Average ? input.size() / type.getNumElements() : 1;
  if (isFloat(input.element))
    reduce(
        static_cast<double>(count), [&](int64_t i) { return input[i]; },
        [&](double a, double b) { return applyToFloats(step, a, b); });
  else
    reduce(
        count, [&](int64_t i) { return input.integerAt(i); },
        [&](int64_t a, int64_t b) { return applyToIntegers(step, a, b, 64, 0); });
  return result.take();
}

ConstantData evaluateTable(const ConstantData &input, const ConstantData &entries,
                           RankedTensorType type) {
  Result result(type);
  for (int64_t i = 0, size = input.size(); i < size; ++i) {
    if (input.element == ElementType::I8) {
      result.set(i, entries.integerAt(input.integerAt(i) - INT8_MIN));
      continue;
    }
    int64_t position = input.integerAt(i) - INT16_MIN, base = entries.integerAt(position / 128);
    result.set(i, base * 128 + (entries.integerAt(position / 128 + 1) - base) * (position % 128));
  }
  return result.take();
}

ConstantData evaluateRescale(const ConstantData &input, const ConstantData &multiplier,
                             const ConstantData &shift, RankedTensorType type,
                             const RescaleOptions &options) {
  std::vector<int64_t> multipliers = broadcastIndices(type.getShape(), multiplier.type.getShape()),
                       shifts = broadcastIndices(type.getShape(), shift.type.getShape());
  unsigned bits = type.getElementTypeBitWidth();
  int64_t low = options.outputUnsigned ? 0 : llvm::minIntN(bits);
  int64_t mask = options.inputUnsigned ? (1 << input.type.getElementTypeBitWidth()) - 1 : -1;
  Result result(type);
  for (int64_t i = 0, size = input.size(); i < size; ++i) {
    FixedPointScale scale{
        static_cast<int32_t>(multiplier[multipliers[i]]),
        std::clamp(static_cast<int32_t>(shift[shifts[i]]), leastShift, greatestShift)};
    int64_t value = applyScale((input.integerAt(i) & mask) - options.zeroPoints.input, scale,
                               options.doubleRound);
    value += options.zeroPoints.output;
    if (input.element != ElementType::I48) // The machine scales these in 32 bits.
      value = static_cast<int32_t>(value);
    result.set(i, std::clamp(value, low, low + (int64_t{1} << bits) - 1));
  }
  return result.take();
}

ConstantData evaluateClamp(const ConstantData &input, double low, double high, bool ignoreNan) {
  if (isFloat(input.element))
    return evaluateEach(input, [&](double value) {
      return ignoreNan && std::isnan(value) ? low : std::clamp(value, low, high);
    });
  Result result(input.type);
  for (int64_t i = 0, size = input.size(); i < size; ++i)
    result.set(i,
               std::clamp(input.integerAt(i), roundToInteger(low, 64), roundToInteger(high, 64)));
  return result.take();
}

ConstantData evaluateEach(const ConstantData &input, function_ref<double(double)> function) {
  Result result(input.type);
  for (int64_t i = 0, size = input.size(); i < size; ++i)
    result.set(i, function(input[i]));
  return result.take();
}

} // namespace accel
