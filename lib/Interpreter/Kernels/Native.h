// All that differs between SIMD levels: the few operations that need intrinsics, and tile sizes.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_NATIVE_H
#define ACCEL_LIB_INTERPRETER_KERNELS_NATIVE_H

#include "Vector.h"

namespace accel::interpreter::ACCEL_LEVEL {

// `QuadElement` is what `dotQuads` takes as input, and `hasQuads` whether it exists. Entry i of
// `tilePixels` is how many pixels of i + 1 vectors of sums the registers hold.
#if defined(ACCEL_LEVEL_AVX512)
using QuadElement = uint8_t;
inline constexpr bool hasQuads = true;
inline constexpr std::array tilePixels = {14, 12, 8, 6};
#elif defined(ACCEL_LEVEL_NEON)
using QuadElement = int8_t;
inline constexpr bool hasQuads = true;
inline constexpr std::array tilePixels = {6};
#else
using QuadElement = uint8_t;
inline constexpr bool hasQuads = false;
#if defined(ACCEL_LEVEL_AVX2)
inline constexpr std::array tilePixels = {6};
#else
inline constexpr std::array tilePixels = {2};
#endif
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
  if constexpr (sizeof(V) == sizeof(int32x4_t))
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

/// The 64-bit products of the signed low halves.
ACCEL_INLINE LanePairs multiplyEvenLanes(LanePairs a, LanePairs b) {
#if defined(ACCEL_LEVEL_AVX512)
  return bitCast<LanePairs>(_mm512_mul_epi32(bitCast<__m512i>(a), bitCast<__m512i>(b)));
#elif defined(ACCEL_LEVEL_AVX2)
  auto multiply = [](auto a, auto b) ACCEL_INLINE_LAMBDA {
    return bitCast<decltype(a)>(_mm256_mul_epi32(bitCast<__m256i>(a), bitCast<__m256i>(b)));
  };
  return byHalves(multiply, a, b);
#else
  return bitCast<LanePairs>(convert<int64_t>(bitCast<Ints>(a).even) *
                            convert<int64_t>(bitCast<Ints>(b).even));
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
