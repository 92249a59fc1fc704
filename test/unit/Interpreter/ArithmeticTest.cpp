// Values that are known from the TOSA specification, or from the C library.
#include "Bench.h"

#include <bit>
#include <cfloat>
#include <cmath>
#include <numbers>

namespace accel::test {
namespace {

using enum ElementType;
using isa::Memory::Accumulators;
using Kind = ElementwiseKind;
using testing::Each;
using testing::ElementsAre;

std::vector<double> rescale(llvm::ArrayRef<double> values, int32_t multiplier, int32_t shift,
                            bool doubleRound) {
  Bench bench;
  isa::Drain drain{bench.rows(I8, {}), {}, bench.rows(I32, {}, values, Accumulators)};
  drain.epilogue.scale = bench.scale(multiplier, shift, doubleRound);
  return bench.results({drain}, drain.output, std::ssize(values));
}

TEST(Quantisation, DoubleRoundingRoundsTwice) {
  EXPECT_THAT(rescale({1, -2}, 1 << 30, 32, false), ElementsAre(0, 0));
  EXPECT_THAT(rescale({1, -2}, 1 << 30, 32, true), ElementsAre(1, -1));
}

TEST(Quantisation, HalvesRoundUp) {
  EXPECT_THAT(rescale({-3, -1, 1, 3}, 1 << 30, 31, false), ElementsAre(-1, 0, 1, 2));
}

TEST(Quantisation, TwoHalvingsAreNotOneQuarter) {
  EXPECT_THAT(rescale(rescale({5}, 1 << 30, 31, false), 1 << 30, 31, false), ElementsAre(2));
  EXPECT_THAT(rescale({5}, 1 << 30, 32, false), ElementsAre(1));
}

TEST(Quantisation, ClampFollowsZeroPoint) {
  Bench bench;
  isa::Drain drain{bench.rows(I8, {}), {}, bench.rows(I32, {}, {1000, -1000}, Accumulators)};
  drain.epilogue = {.scale = bench.scale(1 << 30, 31), .zeroPoint = -10, .clamp = {{-10, 127}}};
  EXPECT_THAT(bench.results({drain}, drain.output, 2), ElementsAre(127, -10));
}

TEST(Quantisation, UnsignedZeroPoints) {
  Bench bench;
  isa::Scale one = bench.scale(1 << 30, 30);
  isa::Elementwise from{
      Kind::Copy, bench.rows(I8, {}), {}, {{bench.rows(U8, {}, 200), 128, 0, one}}};
  EXPECT_THAT(bench.results({from}, from.output, 1), ElementsAre(72));
  isa::Elementwise to{Kind::Copy, bench.rows(U8, {}), {}, {{bench.rows(I8, {}, 127), 0, 0, one}}};
  to.epilogue = {.zeroPoint = 128, .clamp = {{0, 255}}};
  EXPECT_THAT(bench.results({to}, to.output, 1), ElementsAre(255));
}

/// 3x3 with pad 1 on 3x3 pixels, whose input zero point is -128.
isa::Matmul conv3x3(Bench &bench, int32_t rows, double input, double weight) {
  isa::WindowAxis axis{.inputSize = 3, .kernel = 3, .pad = 1};
  return {.output = bench.rows(I32, {3, 3}, 0.0, Accumulators),
          .block = {3, 3},
          .input = bench.rows(I8, {3, 3, rows}, input),
          .window = {axis, axis, -128},
          .inputRows = rows,
          .inputZeroPoint = -128,
          .weights = bench.place(I8, 9 * rows * 256, weight)};
}

TEST(Quantisation, PadAtTheZeroPointAddsNothing) {
  Bench bench;
  isa::Matmul conv = conv3x3(bench, 1, -128, 77);
  isa::Drain drain{bench.rows(I32, {3, 3}), {3, 3}, conv.output, {bench.place(I32, 16, 42)}};
  EXPECT_THAT(bench.results({conv, drain}, drain.output, 9 * 16), Each(42));
}

TEST(Quantisation, DifferencesKeepNineBits) {
  Bench bench;
  isa::Matmul conv = conv3x3(bench, 32, 127, -128);
  EXPECT_EQ(bench.results({conv}, conv.output, 9 * 16)[4 * 16], -150405120);
}

TEST(Quantisation, LongSumsOfShortsKeep48Bits) {
  Bench bench;
  isa::Matmul dense{.output = bench.rows(I48, {}, 0.0, Accumulators),
                    .input = bench.rows(I16, {1, 1, 200}, -32768),
                    .inputRows = 200,
                    .weights = bench.place(I8, 200 * 256, -128),
                    .weightZeroPoint = 127};
  EXPECT_THAT(bench.results({dense}, dense.output, 16), Each(32768.0 * 255 * 3200));
}

TEST(Quantisation, CastRoundsToEvenAndSaturates) {
  Bench bench;
  isa::Elementwise cast{Kind::Cast,
                        bench.rows(I8, {}),
                        {},
                        {{bench.rows(F32, {}, {0.5, 1.5, -2.5, 300, -INFINITY})}}};
  EXPECT_THAT(bench.results({cast}, cast.output, 5), ElementsAre(0, 2, -2, 127, -128));
}

TEST(Gate, FillerAddsNothingDespiteZeroPoints) {
  Bench bench;
  isa::Matmul conv{.output = bench.rows(I32, {}, 0.0, Accumulators),
                   .input = bench.rows(I8, {}, {7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 0, 0, 0, 0, 0, 0}),
                   .inputZeroPoint = 5,
                   .weights = bench.place(I8, 256, 6),
                   .weightZeroPoint = 3,
                   .gate = {std::vector<uint16_t>(10, 1), std::vector<uint16_t>(16, 1)}};
  conv.gate.inputs.resize(16);
  EXPECT_THAT(bench.results({conv}, conv.output, 16), Each(10 * 2 * 3));
}

TEST(Gate, ShiftMatrixMovesEveryFloat) {
  Bench bench(4);
  isa::Matmul shift{.output = bench.rows(F32, {}, 0.0, Accumulators),
                    .input = bench.rows(F32, {}, {-0.0, INFINITY, NAN, 1e-40}),
                    .weights =
                        bench.place(F32, 16, {0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0}),
                    .weightType = F32,
                    .format = isa::TileFormat::InputMajor,
                    .gate = {{1, 2, 3, 4}, {4, 1, 2, 3}}};
  std::vector<double> moved = bench.results({shift}, shift.output, 4);
  EXPECT_THAT(moved, ElementsAre(1e-40F, 0, INFINITY, testing::IsNan()));
  EXPECT_TRUE(std::signbit(moved[1]));
}

/// Floats of every size, a fine sweep of the usual ones, and the special ones.
std::vector<double> arguments() {
  std::vector<double> values = {0.0, -0.0, 1, -1, 2, -2, 3, -3, 0.5, INFINITY, -INFINITY, NAN};
  for (uint32_t i = 0; i < 8000; ++i)
    values.push_back(std::bit_cast<float>(i * 536867));
  for (int i = -4000; i < 4000; ++i)
    values.push_back(static_cast<float>(i) / 333);
  return values;
}

std::vector<double> apply(Kind kind, Activation activation,
                          llvm::ArrayRef<std::vector<double>> inputs) {
  Bench bench;
  isa::Block block{1, static_cast<int32_t>(inputs[0].size() / 16 + 1)};
  isa::Elementwise op{kind, bench.rows(F32, block), block};
  op.epilogue.activation = activation;
  for (const std::vector<double> &input : inputs)
    op.inputs.push_back({bench.rows(F32, block, input)});
  return bench.results({op}, op.output, std::ssize(inputs[0]));
}

/// Within `ulps` units in the last place of `wanted`, or of `floor` if that is larger.
testing::AssertionResult isNear(double got, double wanted, double ulps, double floor = FLT_MIN) {
  auto rounded = static_cast<float>(wanted);
  double unit = std::ldexp(0x1p-23, std::ilogb(std::max(std::abs(wanted), floor)));
  if (std::isfinite(rounded) ? std::abs(got - wanted) <= ulps * unit
                             : got == rounded || (std::isnan(got) && std::isnan(wanted)))
    return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got " << got << ", wanted " << wanted;
}

void expectCurve(Kind kind, Activation activation, double (*exact)(double), double ulps,
                 double floor = FLT_MIN) {
  std::vector<double> inputs = arguments(), outputs = apply(kind, activation, {inputs});
  for (size_t i = 0; i < inputs.size(); ++i)
    ASSERT_TRUE(isNear(outputs[i], exact(inputs[i]), ulps, floor)) << "at " << inputs[i];
}

TEST(Curves, Exp) { expectCurve(Kind::Exp, {}, std::exp, 1.5); }
TEST(Curves, Log) { expectCurve(Kind::Log, {}, std::log, 1); }
TEST(Curves, Sin) { expectCurve(Kind::Sin, {}, std::sin, 1); }
TEST(Curves, Cos) { expectCurve(Kind::Cos, {}, std::cos, 1); }
TEST(Curves, Erf) { expectCurve(Kind::Erf, {}, std::erf, 5); }
TEST(Curves, Tanh) { expectCurve(Kind::Copy, Activation::Tanh, std::tanh, 3); }

TEST(Curves, Sigmoid) {
  expectCurve(Kind::Copy, Activation::Sigmoid, [](double x) { return 1 / (1 + std::exp(-x)); }, 3);
}

TEST(Curves, Silu) {
  auto exact = [](double x) { return x / (1 + std::exp(-x)); };
  expectCurve(Kind::Copy, Activation::Silu, exact, 4, 1e-30);
}

TEST(Curves, Gelu) {
  auto exact = [](double x) { return 0.5 * x * (1 + std::erf(x / std::numbers::sqrt2)); };
  expectCurve(Kind::Copy, Activation::Gelu, exact, 4, 1);
}

TEST(Curves, GeluTanh) {
  auto exact = [](double x) {
    return 0.5 * x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x)));
  };
  expectCurve(Kind::Copy, Activation::GeluTanh, exact, 4, 1);
}

TEST(Curves, Pow) {
  std::vector<double> bases = arguments();
  for (double exponent : std::initializer_list<double>{0, 1, 2, 3, -1, -2, 0.5, -0.75, 41, 1e10F,
                                                       INFINITY, -INFINITY, NAN}) {
    std::vector<double> powers = apply(Kind::Pow, {}, {bases, {exponent}});
    for (size_t i = 0; i < bases.size(); ++i)
      ASSERT_TRUE(isNear(powers[i], std::pow(bases[i], exponent), 2))
          << "at " << bases[i] << " ^ " << exponent;
  }
}

} // namespace
} // namespace accel::test
