// The ways in which the matrix and the vector kernels multiply and add.
//
// Each works on 32-bit words of inputs and of weights. A word holds `depth` values of type `Value`,
// whose products all go to one lane of the sums.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_PRODUCTS_H
#define ACCEL_LIB_INTERPRETER_KERNELS_PRODUCTS_H

#include "Batch.h"
#include "Native.h"

namespace accel::interpreter::ACCEL_LEVEL {

template <typename ValueType, typename SumType>
struct ProductsOf {
  using Value = ValueType;
  using Sum = SumType;
  /// The type of an element on its way into a word.
  using Number = std::conditional_t<std::is_floating_point_v<Value>, float, int32_t>;
  static constexpr int64_t depth = 4 / sizeof(Value);
  static constexpr Sum emptySum = static_cast<Sum>(-0.0);
  /// The word of a weight cell that is gated off.
  static constexpr int32_t offWeight = 0;
};

/// 8-bit inputs and i8 weights. An input's zero point would need a ninth bit, so it stays in, and
/// the sums start from minus its products with the weights.
struct QuadProducts : ProductsOf<QuadElement, int32_t> {
  template <typename V>
  ACCEL_INLINE static V add(V sums, V inputs, V weights) {
    return dotQuads(sums, inputs, weights);
  }

  /// What an element of `type` gains in becoming a `Value`, which is done by flipping its top bit.
  static int32_t biasOf(ElementType type) {
    return (type == ElementType::I8 ? 128 : 0) - (std::is_signed_v<Value> ? 128 : 0);
  }
};

/// Integers that fit 16 bits once their zero points are gone.
struct PairProducts : ProductsOf<int16_t, int32_t> {
  ACCEL_INLINE static Ints add(Ints sums, Ints inputs, Ints weights) {
    return dotPairs(sums, inputs, weights);
  }
};

/// Any integers.
template <typename Sum>
struct IntegerProducts : ProductsOf<int32_t, Sum> {
  ACCEL_INLINE static Vec<Sum> add(Vec<Sum> sums, Ints inputs, Ints weights) {
    return sums + convert<Sum>(inputs) * convert<Sum>(weights);
  }
};

struct FloatProducts : ProductsOf<float, float> {
  ACCEL_INLINE static Floats add(Floats sums, Ints inputs, Ints weights) {
    return fma(bitCast<Floats>(inputs), bitCast<Floats>(weights), sums);
  }
};

/// A zero weight would let Inf and NaN through and lose -0, so a cell that is off holds a NaN that
/// no weight has, and is skipped.
struct GatedFloatProducts : FloatProducts {
  static constexpr int32_t offWeight = INT32_MAX;

  ACCEL_INLINE static Floats add(Floats sums, Ints inputs, Ints weights) {
    // Unlike a test for equality, this becomes the mask of the multiply-add.
    return weights < offWeight - 1 ? FloatProducts::add(sums, inputs, weights) : sums;
  }
};

template <typename Products>
inline constexpr bool isQuads = std::is_same_v<Products, QuadProducts>;

/// Calls `function` with the fastest products that are exact for a matmul or a depthwise conv.
template <typename Op, typename Function>
ACCEL_INLINE void withProducts(const Op &op, ElementType sumType, Function function) {
  if (isFloat(sumType))
    return function(FloatProducts{});
  if (sumType != ElementType::I32)
    return function(IntegerProducts<int64_t>{});
  if constexpr (hasQuads)
    if (byteSize(op.input.type) == 1 && op.weightType == ElementType::I8 && op.weightZeroPoint == 0)
      return function(QuadProducts{});
  auto fitsPair = [](ElementType type, int32_t zeroPoint) {
    return byteSize(type) == 1 && zeroPoint > -(1 << 14) && zeroPoint < 1 << 14;
  };
  if (fitsPair(op.input.type, op.inputZeroPoint) && fitsPair(op.weightType, op.weightZeroPoint))
    return function(PairProducts{});
  function(IntegerProducts<int32_t>{});
}

/// How many products of an i16 input and 8-bit weights `PairProducts` can sum without overflow.
/// Zero for other types.
template <typename Op>
int64_t safeShortProducts(const Op &op) {
  if (op.input.type != ElementType::I16 || op.inputZeroPoint != 0 || byteSize(op.weightType) != 1)
    return 0;
  return op.weightType == ElementType::I8 && op.weightZeroPoint == 0 ? 511 : 255;
}

/// Like `withElement`, for those element types alone that `Products` can take.
template <typename Products, typename Function>
ACCEL_INLINE void withElementOf(ElementType type, Function function) {
  withElement(type, [&]<typename Element>(Element element) ACCEL_INLINE_LAMBDA {
    if constexpr (isFloatElement<Element> == std::is_floating_point_v<typename Products::Value> &&
                  (Products::depth == 1 || sizeof(Element) <= sizeof(typename Products::Value)))
      function(element);
  });
}

/// Turns elements of the input into the values that `Products` multiplies.
template <typename Products, typename Element>
class InputReader {
public:
  using Value = Products::Value;

  InputReader(ElementType type, int32_t zeroPoint) {
    if constexpr (isQuads<Products>)
      offset = static_cast<Value>(Products::biasOf(type));
    else if constexpr (std::is_integral_v<Value>)
      offset = static_cast<Value>(-zeroPoint);
  }

  /// Only elements that keep their size can be read by more than a vector at a time.
  template <int Lanes = vectorLanes>
  ACCEL_INLINE Vec<Value, Lanes> read(const uint8_t *from) const {
    if constexpr (isQuads<Products>)
      return load<Vec<Value, Lanes>>(from) ^ offset;
    else if constexpr (std::is_integral_v<Value>)
      return widen<Value, Element>(from) + offset;
    else
      return widen<Value, Element>(from);
  }

  Vec<Value> readPad(const isa::Window &window) const {
    Element row[vectorLanes];
    std::fill_n(row, vectorLanes, nearest<Element>(window.padValue));
    return read(reinterpret_cast<const uint8_t *>(row));
  }

private:
  Value offset = 0;
};

/// A weight less its zero point, in its place in a word: as value `index` of `Products::depth`.
template <typename Products, typename Number>
ACCEL_INLINE Ints placeWeight(Vec<Number> weights, int32_t zeroPoint, int64_t index) {
  if constexpr (std::is_floating_point_v<Number>) {
    return bitCast<Ints>(canonical(weights));
  } else {
    constexpr int bits = 32 / Products::depth;
    return ((weights - zeroPoint) & static_cast<int32_t>(UINT32_MAX >> (32 - bits)))
           << static_cast<int32_t>(bits * index);
  }
}

/// What the sums of `count` words of weights, `stride` bytes apart, start from.
template <typename Products>
ACCEL_INLINE Vec<typename Products::Sum> initialSums(const uint8_t *weights, int64_t count,
                                                     int64_t stride, ElementType inputType,
                                                     int32_t inputZeroPoint) {
  if constexpr (isQuads<Products>) {
    int32_t zeroPoint = inputZeroPoint + Products::biasOf(inputType);
    if (zeroPoint != 0) {
      auto addWord = [&](Ints sums, int64_t word) ACCEL_INLINE_LAMBDA {
        return Products::add(sums, Ints(0x01010101), load<Ints>(weights + word * stride));
      };
      Batch<int32_t> sums = {};
      int64_t word = 0;
      for (; word + batchPixels <= count; word += batchPixels)
        unrolled<batchPixels>([&](int i) { sums.pixels[i] = addWord(sums.pixels[i], word + i); });
      Ints total = 0;
      for (; word < count; ++word)
        total = addWord(total, word);
      unrolled<batchPixels>([&](int i) { total += sums.pixels[i]; });
      return total * -zeroPoint;
    }
  }
  return Products::emptySum;
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_PRODUCTS_H
