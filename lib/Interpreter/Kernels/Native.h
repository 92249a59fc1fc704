// All that differs between SIMD levels: the few operations that need intrinsics, and tile sizes.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_NATIVE_H
#define ACCEL_LIB_INTERPRETER_KERNELS_NATIVE_H

#include "Vector.h"

namespace accel::interpreter::ACCEL_LEVEL {

// `QuadElement` is what `dotQuads` takes as input, and `hasQuads` whether it exists. Entry i of
// `tilePixels` is how many pixels of i + 1 vectors of sums the registers hold.
#if defined(ACCEL_LEVEL_AVX512)
inline constexpr size_t registerBytes = 64;
using QuadElement = uint8_t;
inline constexpr bool hasQuads = true;
inline constexpr std::array tilePixels = {14, 14, 9, 6};
#elif defined(ACCEL_LEVEL_AVX2)
inline constexpr size_t registerBytes = 32;
using QuadElement = uint8_t;
inline constexpr bool hasQuads = false;
inline constexpr std::array tilePixels = {6};
#elif defined(ACCEL_LEVEL_NEON)
inline constexpr size_t registerBytes = 16;
using QuadElement = int8_t;
inline constexpr bool hasQuads = true;
inline constexpr std::array tilePixels = {6};
#else
using QuadElement = uint8_t;
inline constexpr bool hasQuads = false;
inline constexpr std::array tilePixels = {2};
#endif

/// Applies `function` to each half of its arguments, for registers narrower than a vector.
template <typename Function, typename... Vectors>
ACCEL_INLINE auto byHalves(Function function, Vectors... vectors) {
  return join(function(vectors.lo...), function(vectors.hi...));
}

/// Adds to each lane the products of the four bytes of `inputs` and the four i8 of `weights`.
template <typename V>
ACCEL_INLINE V dotQuads(V sums, V inputs, V weights) {
#if defined(ACCEL_LEVEL_AVX512)
  return bitCast<V>(_mm512_dpbusd_epi32(bitCast<__m512i>(sums), bitCast<__m512i>(inputs),
                                        bitCast<__m512i>(weights)));
#elif defined(ACCEL_LEVEL_NEON)
  if constexpr (sizeof(V) == registerBytes)
    return bitCast<V>(vdotq_s32(bitCast<int32x4_t>(sums), bitCast<int8x16_t>(weights),
                                bitCast<int8x16_t>(inputs)));
  else
    return byHalves([](auto... halves) ACCEL_INLINE_LAMBDA { return dotQuads(halves...); }, sums,
                    inputs, weights);
#else
  static_assert(false, "this level has no four-way dot product");
#endif
}

/// Adds to each lane the products of the two i16 of `inputs` and the two of `weights`.
ACCEL_INLINE Ints dotPairs(Ints sums, Ints inputs, Ints weights) {
#if defined(ACCEL_LEVEL_AVX512)
  return bitCast<Ints>(_mm512_dpwssd_epi32(bitCast<__m512i>(sums), bitCast<__m512i>(inputs),
                                           bitCast<__m512i>(weights)));
#elif defined(ACCEL_LEVEL_AVX2)
  auto dot = [](auto a, auto b) ACCEL_INLINE_LAMBDA {
    return bitCast<decltype(a)>(_mm256_madd_epi16(bitCast<__m256i>(a), bitCast<__m256i>(b)));
  };
  return sums + byHalves(dot, inputs, weights);
#else
  auto products =
      convert<int32_t>(bitCast<Shorts>(inputs)) * convert<int32_t>(bitCast<Shorts>(weights));
  return sums + (products.even + products.odd);
#endif
}

/// The 64-bit products of the signed low halves. The x86 intrinsic expands to sign extensions,
/// which Clang hoists out of loops and then multiplies in 64 bits.
template <typename V>
ACCEL_INLINE V multiplyEvenLanes(V a, V b) {
#if defined(ACCEL_LEVEL_AVX512) || defined(ACCEL_LEVEL_AVX2)
  if constexpr (sizeof(V) > registerBytes) {
    return join(multiplyEvenLanes(a.lo, b.lo), multiplyEvenLanes(a.hi, b.hi));
  } else {
    V products;
    asm("vpmuldq %2, %1, %0" : "=v"(products) : "v"(a), "v"(b));
    return products;
  }
#else
  return bitCast<V>(convert<int64_t>(bitCast<Ints>(a).even) *
                    convert<int64_t>(bitCast<Ints>(b).even));
#endif
}

/// From `Depth` pixels in a row, the words that hold one lane of each.
template <int Depth, typename Pixels>
ACCEL_INLINE Ints interleave(Pixels pixels) {
#if defined(ACCEL_LEVEL_AVX512)
  if constexpr (Depth == 4) {
    // Two transpositions of 4 x 4, which Clang would merge and then lower to nine instructions.
    Ints words = shuffle(bitCast<Ints>(pixels), [](int i) { return i % 4 * 4 + i / 4; });
    asm("" : "+v"(words));
    return bitCast<Ints>(
        shuffle(bitCast<Bytes>(words), [](int i) { return i / 16 * 16 + i % 4 * 4 + i / 4 % 4; }));
  }
#endif
  return bitCast<Ints>(shuffle(pixels, [](int i) { return i % Depth * vectorLanes + i / Depth; }));
}

/// Four vectors, each lane saturated to an i8.
ACCEL_INLINE SignedBytes packSaturated(Ints a, Ints b, Ints c, Ints d) {
#if defined(ACCEL_LEVEL_AVX512)
  auto pack = [](Ints x, Ints y) ACCEL_INLINE_LAMBDA {
    return _mm512_packs_epi32(bitCast<__m512i>(x), bitCast<__m512i>(y));
  };
  Ints words = bitCast<Ints>(_mm512_packs_epi16(pack(a, b), pack(c, d)));
  return bitCast<SignedBytes>(shuffle(words, [](int i) { return i % 4 * 4 + i / 4; }));
#elif defined(ACCEL_LEVEL_AVX2)
  auto pack = [](Ints x) ACCEL_INLINE_LAMBDA {
    return _mm256_packs_epi32(bitCast<__m256i>(x.lo), bitCast<__m256i>(x.hi));
  };
  auto packTwo = [&](Ints x, Ints y) ACCEL_INLINE_LAMBDA {
    auto words = bitCast<Vec<int32_t, 8>>(_mm256_packs_epi16(pack(x), pack(y)));
    return shuffle(words, [](int i) { return i % 2 * 4 + i / 2; });
  };
  return bitCast<SignedBytes>(join(packTwo(a, b), packTwo(c, d)));
#else
  return convert<int8_t>(clamp(join(join(a, b), join(c, d)), INT8_MIN, INT8_MAX));
#endif
}

/// The entries of a table of 256 bytes, in the low byte of each lane. The indices are below 256.
ACCEL_INLINE Ints lookUpBytes(const uint8_t *table, Ints indices) {
#if defined(ACCEL_LEVEL_AVX512)
  auto inHalf = [&](const uint8_t *half) ACCEL_INLINE_LAMBDA {
    return bitCast<Ints>(_mm512_permutex2var_epi32(
        load<__m512i>(half), bitCast<__m512i>(indices >> 2), load<__m512i>(half + 64)));
  };
  return (indices < 128 ? inHalf(table) : inHalf(table + 128)) >> (indices << 3 & 24);
#else
  Ints entries;
  for (int lane = 0; lane < vectorLanes; ++lane)
    entries[lane] = table[indices[lane]];
  return entries;
#endif
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_NATIVE_H
