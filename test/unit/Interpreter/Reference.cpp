#include "Reference.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace accel::test {
namespace {

using enum ElementType;
using Kind = ElementwiseKind;
using Wide = __int128;

int bitsOf(ElementType type) { return type == I48 ? 48 : static_cast<int>(8 * byteSize(type)); }
bool isUnsigned(ElementType type) { return type == U8 || type == U16 || type == Bool; }

int64_t wrap(Wide value, int bits) {
  return static_cast<int64_t>(static_cast<uint64_t>(value) << (64 - bits)) >> (64 - bits);
}

uint32_t halfBits(float value) {
  uint32_t sign = std::signbit(value) ? 0x8000 : 0;
  if (std::isnan(value))
    return 0x7e00;
  if (std::abs(value) >= 65520)
    return sign | 0x7c00;
  int exponent = value == 0 ? -14 : std::max(std::ilogb(value), -14);
  auto steps = static_cast<uint32_t>(std::nearbyint(std::scalbn(std::abs(value), 10 - exponent)));
  return sign | (((exponent + 14) << 10) + steps);
}

float halfValue(uint32_t bits) {
  int exponent = static_cast<int>(bits >> 10 & 31);
  auto fraction = static_cast<float>(bits & 1023);
  float size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
               : exponent == 0 ? std::scalbn(fraction, -24)
                               : std::scalbn(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

int64_t scale(int64_t value, int64_t multiplier, int64_t shift, bool doubleRound) {
  Wide round = Wide{1} << (shift - 1);
  if (doubleRound && shift > 31)
    round += value >= 0 ? 1 << 30 : -(1 << 30);
  return wrap(Wide{value} * multiplier + round, 64) >> shift;
}

float maximum(float a, float b) { return std::isnan(a) || std::isnan(b) ? NAN : a >= b ? a : b; }
float minimum(float a, float b) { return std::isnan(a) || std::isnan(b) ? NAN : a < b ? a : b; }

float combine(Kind kind, float a, float b, float c) {
  switch (kind) {
    // clang-format off
  case Kind::Abs: return std::abs(a);
  case Kind::Negate: return -a;
  case Kind::Ceil: return std::ceil(a);
  case Kind::Floor: return std::floor(a);
  case Kind::Reciprocal: return 1 / a;
  case Kind::Rsqrt: return 1 / std::sqrt(a);
  case Kind::Sqrt: return std::sqrt(a);
  case Kind::Add: return a + b;
  case Kind::Sub: return a - b;
  case Kind::Mul: return a * b;
  case Kind::Div: return a / b;
  case Kind::Maximum: return maximum(a, b);
  case Kind::Minimum: return minimum(a, b);
  case Kind::MaxNum: return std::isnan(a) ? b : std::isnan(b) ? a : maximum(a, b);
  case Kind::MinNum: return std::isnan(a) ? b : std::isnan(b) ? a : minimum(a, b);
  case Kind::Equal: return a == b ? 1 : 0;
  case Kind::Greater: return a > b ? 1 : 0;
  case Kind::GreaterEqual: return a >= b ? 1 : 0;
  case Kind::Select: return a != 0 ? b : c;
  default: return a;
    // clang-format on
  }
}

/// On integers of `bits` bits.
Wide combine(const isa::Elementwise &op, int bits, Wide a, Wide b, Wide c) {
  ElementType type = op.inputs[0].operand.type;
  Wide amount = b & (bits - 1);
  switch (op.kind) {
    // clang-format off
  case Kind::Cast: return op.output.type == Bool ? a != 0 : a;
  case Kind::Abs: return a < 0 ? -a : a;
  case Kind::Negate: return -a;
  case Kind::Not: return type == Bool ? a ^ 1 : ~a;
  case Kind::Clz: return a < 0 ? 0 : bits - std::bit_width(static_cast<uint64_t>(a));
  case Kind::Add: return a + b;
  case Kind::Sub: return a - b;
  case Kind::Mul: return op.shift == 0 ? a * b : scale(a, b, op.shift, false);
  case Kind::Div: return b == 0 ? 0 : a / b;
  case Kind::Maximum: case Kind::MaxNum: return std::max(a, b);
  case Kind::Minimum: case Kind::MinNum: return std::min(a, b);
  case Kind::And: return a & b;
  case Kind::Or: return a | b;
  case Kind::Xor: return a ^ b;
  case Kind::ShiftLeft: return a << amount;
  case Kind::ShiftRight: return a >> amount;
  case Kind::ShiftRightRound: return (a >> amount) + (amount > 0 ? a >> (amount - 1) & 1 : 0);
  case Kind::ShiftRightLogical: return (a & ((Wide{1} << bitsOf(type)) - 1)) >> amount;
  case Kind::Equal: return a == b;
  case Kind::Greater: return a > b;
  case Kind::GreaterEqual: return a >= b;
  case Kind::Select: return a != 0 ? b : c;
  default: return a;
    // clang-format on
  }
}

/// One element of a block. `channel` counts the lanes of all its rows.
struct Position {
  int64_t y, x, channel;
};

struct Reference {
  int64_t lanes;
  const Contents &before;
  Contents after = before;

  int64_t addressOf(const isa::Operand &operand, Position at) const {
    int64_t line = operand.ringLines == 0 ? at.y : (operand.firstLine + at.y) % operand.ringLines;
    return operand.address + line * operand.lineStride + at.x * operand.pixelStride +
           at.channel / lanes * operand.rowStride + at.channel % lanes * byteSize(operand.type);
  }

  const uint8_t *source(const isa::Operand &operand, Position at) const {
    static constexpr uint8_t zero[8] = {};
    if (int64_t channels = operand.rotation.channels; channels != 0) {
      at.channel += operand.rotation.firstRow * lanes;
      if (at.channel >= channels)
        return zero;
      at.channel = ((at.channel - operand.rotation.amount) % channels + channels) % channels;
    }
    return &before[static_cast<size_t>(operand.memory)].at(addressOf(operand, at));
  }

  uint8_t *target(const isa::Operand &operand, Position at) {
    return &after[static_cast<size_t>(operand.memory)].at(addressOf(operand, at));
  }

  const uint8_t *parameter(int64_t address, int64_t index, ElementType type) const {
    return &before[0].at(address + index * byteSize(type));
  }

  template <typename Function>
  void forEachElement(const isa::Block &block, Function function) {
    for (int64_t y = 0; y < block.height; ++y)
      for (int64_t x = 0; x < block.width; ++x)
        for (int64_t channel = 0; channel < block.rows * lanes; ++channel)
          function(Position{y, x, channel});
  }

  /// Calls `function(tap, element, inside)` for the input channel `at.channel`.
  template <typename Op, typename Function>
  void forEachTap(const Op &op, Position at, int64_t channels, Function function) const {
    const isa::Window &window = op.window;
    uint8_t pad[8];
    if (isFloat(op.input.type))
      writeFloat(pad, op.input.type, static_cast<float>(window.padValue));
    else
      writeInteger(pad, op.input.type, static_cast<int64_t>(window.padValue));
    for (int64_t tap = 0; tap < window.taps(); ++tap) {
      int64_t y = at.y * window.y.stride + tap / window.x.kernel * window.y.dilation - window.y.pad;
      int64_t x = at.x * window.x.stride + tap % window.x.kernel * window.x.dilation - window.x.pad;
      bool inside = y >= 0 && y < window.y.inputSize && x >= 0 && x < window.x.inputSize;
      for (int64_t i = 0; i < channels; ++i)
        function(tap, i, inside ? source(op.input, {y, x, at.channel + i}) : pad, inside);
    }
  }

  int64_t rescale(int64_t value, const std::optional<isa::Scale> &by, Position at, int bits) const {
    if (!by)
      return value;
    int64_t row = by->address + at.channel / lanes * by->rowStride, lane = at.channel % lanes;
    int64_t shift = readInteger(parameter(row + 4 * lanes, lane, I8), I8);
    return wrap(scale(value, readInteger(parameter(row, lane, I32), I32),
                      std::clamp<int64_t>(shift, 2, 62), by->doubleRound),
                bits);
  }

  template <typename Op>
  void finishInteger(const Op &op, Position at, Wide sum, bool wide) {
    const isa::Epilogue &steps = op.epilogue;
    int bits = wide ? 64 : 32;
    ElementType type = wide ? I48 : I32;
    if (steps.bias)
      sum += readInteger(parameter(*steps.bias, at.channel, type), type);
    int64_t value =
        wrap(Wide{rescale(wrap(sum, bits), steps.scale, at, bits)} + steps.zeroPoint, bits);
    if (steps.clamp)
      value = std::clamp<int64_t>(value, steps.clamp->low, steps.clamp->high);
    if (steps.table && byteSize(op.output.type) == 1) {
      value = readInteger(parameter(*steps.table, wrap(value, 8) + 128, I8), I8);
    } else if (steps.table) {
      int64_t index = (wrap(value, 16) + 32768) / 128;
      int64_t base = readInteger(parameter(*steps.table, index, I16), I16);
      int64_t next = readInteger(parameter(*steps.table, index + 1, I16), I16);
      value = base * 128 + (next - base) * (value & 127);
    }
    if (isFloat(op.output.type))
      writeFloat(target(op.output, at), op.output.type, static_cast<float>(value));
    else
      writeInteger(target(op.output, at), op.output.type, value);
  }

  template <typename Op>
  void finishFloat(const Op &op, Position at, float value) {
    const isa::Epilogue &steps = op.epilogue;
    if (steps.bias)
      value += readFloat(parameter(*steps.bias, at.channel, F32), F32);
    if (steps.clamp && std::isnan(value) && steps.clamp->ignoreNan)
      value = static_cast<float>(steps.clamp->low);
    if (steps.clamp)
      value = std::clamp<float>(value, steps.clamp->low, steps.clamp->high);
    float hardSigmoid = std::clamp(value + 3, 0.0F, 6.0F) / 6;
    if (steps.activation == Activation::HardSigmoid)
      value = hardSigmoid;
    if (steps.activation == Activation::HardSwish)
      value *= hardSigmoid;
    if (steps.activation == Activation::LeakyRelu && value <= 0)
      value *= steps.alpha;

    ElementType type = op.output.type;
    if (isFloat(type))
      return writeFloat(target(op.output, at), type, value);
    double low = isUnsigned(type) ? 0 : -std::ldexp(1, bitsOf(type) - 1);
    double rounded =
        std::clamp<double>(std::nearbyint(value), low, low + std::ldexp(1, bitsOf(type)) - 1);
    writeInteger(target(op.output, at), type,
                 type == Bool        ? value != 0
                 : std::isnan(value) ? 0
                                     : static_cast<int64_t>(rounded));
  }

  /// A sum of products, as both an integer and a float, of which one is meant.
  struct Sum {
    Wide integer = 0;
    float real = -0.0F;

    template <typename Op>
    void add(const Op &op, const uint8_t *input, const uint8_t *weight) {
      if (isFloat(op.input.type))
        real = std::fma(readFloat(input, op.input.type), readFloat(weight, op.weightType), real);
      else
        integer += Wide{readInteger(input, op.input.type) - op.inputZeroPoint} *
                   (readInteger(weight, op.weightType) - op.weightZeroPoint);
    }
  };

  const uint8_t *cell(const isa::Matmul &op, int64_t tap, int64_t input, int64_t output) const {
    int64_t tile = (output / lanes * op.window.taps() + tap) * op.inputRows + input / lanes;
    int64_t i = input % lanes, o = output % lanes;
    int64_t index = op.format == isa::TileFormat::Quads        ? (i / 4 * lanes + o) * 4 + i % 4
                    : op.format == isa::TileFormat::InputMajor ? i * lanes + o
                                                               : o * lanes + i;
    return parameter(op.weights, tile * lanes * lanes + index, op.weightType);
  }

  void operator()(const isa::Matmul &op) {
    forEachElement(op.block, [&](Position at) {
      Sum sum;
      if (op.accumulate && op.output.type == F32)
        sum.real = readFloat(source(op.output, at), F32);
      else if (op.accumulate)
        sum.integer = readInteger(source(op.output, at), op.output.type);
      int64_t inputs = op.inputRows * lanes;
      int64_t first = at.channel / (op.block.rows / op.groups * lanes) * inputs;
      forEachTap(op, {at.y, at.x, first}, inputs, [&](int64_t tap, int64_t i, auto *input, bool) {
        if (op.gate.inputs.empty() || (op.gate.outputs[at.channel] != 0 &&
                                       op.gate.outputs[at.channel] == op.gate.inputs[first + i]))
          sum.add(op, input, cell(op, tap, i, at.channel));
      });
      if (op.output.type == F32)
        writeFloat(target(op.output, at), F32, sum.real);
      else
        writeInteger(target(op.output, at), op.output.type, wrap(sum.integer, 64));
    });
  }

  void operator()(const isa::Drain &op) {
    forEachElement(op.block, [&](Position at) {
      if (op.input.type == F32)
        finishFloat(op, at, readFloat(source(op.input, at), F32));
      else
        finishInteger(op, at, readInteger(source(op.input, at), op.input.type),
                      op.input.type == I48);
    });
  }

  void operator()(const isa::Depthwise &op) {
    forEachElement(op.block, [&](Position at) {
      Sum sum;
      forEachTap(op, at, 1, [&](int64_t tap, int64_t, auto *input, bool) {
        int64_t row = at.channel / lanes * op.window.taps() + tap;
        sum.add(op, input, parameter(op.weights, row * lanes + at.channel % lanes, op.weightType));
      });
      if (isFloat(op.input.type))
        finishFloat(op, at, sum.real);
      else
        finishInteger(op, at, sum.integer, byteSize(op.input.type) > 1);
    });
  }

  void operator()(const isa::Pool &op) {
    forEachElement(op.block, [&](Position at) {
      std::vector<float> reals;
      std::vector<int64_t> integers;
      auto take = [&](const uint8_t *element, ElementType type, int64_t zeroPoint) {
        if (isFloat(type))
          reals.push_back(readFloat(element, type));
        else
          integers.push_back(wrap(readInteger(element, type) - zeroPoint, 32));
      };
      if (op.resume)
        take(source(*op.resume, at), op.resume->type, 0);
      int64_t count = op.divisor;
      forEachTap(op, at, 1, [&](int64_t, int64_t, auto *input, bool inside) {
        take(input, op.input.type, op.inputZeroPoint);
        count += op.divisor == 0 && inside ? 1 : 0;
      });
      if (isFloat(op.input.type))
        finishFloat(op, at, poolFloats(op.kind, reals, count));
      else
        finishInteger(op, at, poolIntegers(op.kind, integers, count), false);
    });
  }

  static float poolFloats(PoolKind kind, const std::vector<float> &values, int64_t count) {
    float result = values[0];
    for (size_t i = 1; i < values.size(); ++i)
      result = kind == PoolKind::Max   ? maximum(result, values[i])
               : kind == PoolKind::Min ? minimum(result, values[i])
                                       : result + values[i];
    return kind == PoolKind::Average ? result / static_cast<float>(count) : result;
  }

  static int64_t poolIntegers(PoolKind kind, const std::vector<int64_t> &values, int64_t count) {
    if (kind == PoolKind::Max || kind == PoolKind::Min)
      return kind == PoolKind::Max ? std::ranges::max(values) : std::ranges::min(values);
    int64_t sum = 0, k = 0;
    for (int64_t value : values)
      sum = wrap(sum + value, 32);
    while (int64_t{1} << k < count)
      ++k;
    return kind == PoolKind::Sum
               ? sum
               : scale(sum, (((int64_t{1} << 30) + 1) << k) / count, 30 + k, false);
  }

  void operator()(const isa::Elementwise &op) {
    bool real = isFloat(op.inputs.back().operand.type);
    bool wide = std::ranges::any_of(op.inputs, [](auto &in) { return in.operand.type == I48; });
    int bits = wide ? 64 : 32;
    forEachElement(op.block, [&](Position at) {
      float reals[3] = {};
      int64_t integers[3] = {};
      for (size_t i = 0; i < op.inputs.size(); ++i) {
        const isa::Input &input = op.inputs[i];
        const uint8_t *element = source(input.operand, at);
        if (isFloat(input.operand.type)) {
          reals[i] = readFloat(element, input.operand.type);
          continue;
        }
        Wide value = Wide{readInteger(element, input.operand.type)} - input.zeroPoint;
        integers[i] = rescale(wrap(value << input.leftShift, bits), input.scale, at, bits);
        reals[i] = static_cast<float>(integers[i]);
      }
      if (real)
        finishFloat(op, at, combine(op.kind, reals[0], reals[1], reals[2]));
      else
        finishInteger(op, at, combine(op, bits, integers[0], integers[1], integers[2]), wide);
    });
  }

  void operator()(const isa::SelectLanes &op) {
    forEachElement(op.block, [&](Position at) {
      std::memcpy(target(op.output, at),
                  source(op.mask[at.channel] != 0 ? op.ifSet : op.ifClear, at),
                  byteSize(op.output.type));
    });
  }

  template <typename Op>
  void operator()(const Op &op) {
    if constexpr (std::is_same_v<Op, isa::Load> || std::is_same_v<Op, isa::Store>)
      forEachElement(op.block, [&](Position at) {
        std::memcpy(target(op.output, at), source(op.input, at), byteSize(op.output.type));
      });
  }
};

} // namespace

int64_t readInteger(const uint8_t *element, ElementType type) {
  int64_t value = 0;
  std::memcpy(&value, element, byteSize(type));
  return isUnsigned(type) ? value : wrap(value, static_cast<int>(8 * byteSize(type)));
}

void writeInteger(uint8_t *element, ElementType type, int64_t value) {
  value = type == Bool ? value & 1 : wrap(value, bitsOf(type));
  std::memcpy(element, &value, byteSize(type));
}

float readFloat(const uint8_t *element, ElementType type) {
  auto bits = static_cast<uint32_t>(readInteger(element, type == F32 ? I32 : U16));
  return type == F16 ? halfValue(bits) : std::bit_cast<float>(type == F32 ? bits : bits << 16);
}

void writeFloat(uint8_t *element, ElementType type, float value) {
  uint32_t bits = std::isnan(value) ? 0x7fc00000 : std::bit_cast<uint32_t>(value);
  if (type == F16) {
    bits = halfBits(value);
  } else if (type == BF16) {
    uint32_t dropped = bits & 0xffff;
    bits >>= 16;
    bits += dropped > 0x8000 || (dropped == 0x8000 && bits % 2 == 1) ? 1 : 0;
  }
  std::memcpy(element, &bits, byteSize(type));
}

Contents executeNaively(const isa::Operation &operation, int64_t lanes, const Contents &before) {
  Reference reference{lanes, before};
  std::visit(reference, operation);
  return std::move(reference.after);
}

} // namespace accel::test
