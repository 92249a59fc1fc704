// Seeded random instructions, at each SIMD level, against the naive loops.
#include "Bench.h"

#include <cmath>
#include <random>

namespace accel::test {
namespace {

using enum ElementType;
using isa::Memory;
using Kind = ElementwiseKind;

class Generator {
public:
  explicit Generator(int seed) : engine(seed) {
    bench.lanes = oneIn(40) ? pick({128, 256}) : pick({4, 8, 16, 16, 16, 16, 32, 64});
    plain = oneIn(2);
  }

  isa::Operation matmul() {
    isa::Matmul op;
    op.groups = oneIn(3) ? between(2, 3) : 1;
    op.inputRows = bench.lanes > 32 ? 1 : between(1, 3);
    op.block = block();
    op.block.rows = op.groups * (bench.lanes > 32 ? 1 : between(1, oneIn(3) ? 9 : 2));
    op.window = window(op.block, factors(op));
    int64_t inputs = op.groups * op.inputRows;
    op.input = input(op.input.type, inputBlock(op.window, inputs), Memory::Scratchpad);
    op.weights = random(op.weightType, op.block.rows * op.window.taps() * op.inputRows *
                                           bench.lanes * bench.lanes);
    op.format = static_cast<isa::TileFormat>(byteSize(op.weightType) > 1 ? between(1, 2)
                                             : plain                     ? 0
                                                                         : between(0, 2));
    if (oneIn(2)) {
      auto label = [&] { return pick<uint16_t>({0, 1, 1, 2, 257, 65535}); };
      std::generate_n(std::back_inserter(op.gate.inputs), inputs * bench.lanes, label);
      std::generate_n(std::back_inserter(op.gate.outputs), op.block.rows * bench.lanes, label);
    }
    op.output = operand(sumTypeOf(op.input.type), op.block, Memory::Accumulators, true);
    op.accumulate = oneIn(2);
    return op;
  }

  isa::Operation drain() {
    isa::Drain op{.block = block()};
    op.input = input(pick({I32, I32, I48, F32}), op.block, Memory::Accumulators);
    finish(op, op.input.type);
    return op;
  }

  isa::Operation depthwise() {
    isa::Depthwise op{.block = block()};
    op.window = window(op.block, factors(op));
    if (oneIn(5))
      op.window = {{op.block.height}, {op.block.width}};
    op.input = input(op.input.type, inputBlock(op.window, op.block.rows));
    op.weights = random(op.weightType, op.block.rows * op.window.taps() * bench.lanes);
    finish(op, sumTypeOf(op.input.type), &op.input);
    return op;
  }

  isa::Operation pool() {
    isa::Pool op{.kind = static_cast<PoolKind>(between(0, 3)), .block = block()};
    ElementType type = pick({I8, I8, U8, I16, U16, I32, F16, BF16, F32, F32});
    op.window = window(op.block, type);
    op.input = input(type, inputBlock(op.window, op.block.rows));
    op.inputZeroPoint = zeroPoint(type);
    if (oneIn(3))
      op.resume = input(oneIn(2) ? type : isFloat(type) ? F32 : I32, op.block);
    if (oneIn(2) || !meetsInput(op.window.y, op.block.height) ||
        !meetsInput(op.window.x, op.block.width))
      op.divisor = between(1, 50);
    finish(op, isFloat(type) ? F32 : I32, &op.input);
    return op;
  }

  isa::Operation elementwise() {
    isa::Elementwise op{.block = block()};
    ElementType type = plain ? pick({I8, F32}) : anyType();
    do
      op.kind = plain && oneIn(2) ? pick({Kind::Add, Kind::Mul})
                                  : static_cast<Kind>(between(0, static_cast<int>(Kind::Select)));
    while (!isExact(op.kind, type));
    for (unsigned i = 0; i < arityOf(op.kind); ++i) {
      isa::Input &each = op.inputs.emplace_back();
      each.operand = input(op.kind == Kind::Select && i == 0 ? Bool : type, op.block);
      if (isFloat(type) || each.operand.type == Bool || oneIn(2))
        continue;
      each.zeroPoint = zeroPoint(type);
      each.leftShift = pick({0, 7, 20});
      if (!oneIn(4))
        each.scale = scale(op.block.rows);
    }
    if (op.kind == Kind::Mul && !isFloat(type) && oneIn(2))
      op.shift = between(1, 63);
    if (op.kind == Kind::Cast || isComparison(op.kind))
      op.output =
          operand(op.kind == Kind::Cast ? anyType() : Bool, op.block, Memory::Scratchpad, true);
    else
      finish(op, isFloat(type) ? F32 : type == I48 ? I48 : I32, &op.inputs.back().operand);
    return op;
  }

  /// A residual sum, with scales that keep its results in range, on many pixels.
  isa::Operation quantisedSum() {
    bench.lanes = 16;
    isa::Elementwise op{.kind = pick({Kind::Add, Kind::Add, Kind::Sub}),
                        .block = {3, 30, between(1, 6)}};
    auto scaleBy = [&](int32_t shift) {
      return bench.scale(oneIn(5) ? 1 << 30 : between(1 << 30, INT32_MAX), shift, !oneIn(3));
    };
    int32_t bits = pick({14, 16, 19, 20, 22}), leftShift = pick({0, bits});
    for (int i = 0; i < 2; ++i)
      op.inputs.push_back({input(I8, op.block), zeroPoint(I8), leftShift,
                           scaleBy(between(31, 33) - bits + leftShift)});
    op.epilogue = {.scale = scaleBy(between(30, 31) + bits),
                   .zeroPoint = zeroPoint(I8),
                   .clamp = {{-128, 127}}};
    op.output = output(I8, op.block, &op.inputs[0].operand);
    return op;
  }

  isa::Operation selectLanes() {
    isa::SelectLanes op{.block = block()};
    ElementType type = anyType();
    op.ifClear = input(type, op.block);
    op.ifSet = input(type, op.block);
    op.output = output(type, op.block, &op.ifSet);
    std::generate_n(std::back_inserter(op.mask), op.block.rows * bench.lanes,
                    [&] { return pick<uint8_t>({0, 0, 1, 128}); });
    return op;
  }

  isa::Operation dma() {
    ElementType type = anyType();
    isa::Block size = block();
    if (oneIn(2))
      return isa::Load{operand(type, size, Memory::Scratchpad, true), size,
                       input(type, size, Memory::Dram)};
    return isa::Store{operand(type, size, Memory::Dram, true), size,
                      input(type, size, Memory::Scratchpad)};
  }

  /// Two instructions that recur with small changes, while their operands are overwritten. The
  /// interpreter may keep what it has packed only as long as that makes no difference.
  std::vector<isa::Operation> repeats() {
    bench.lanes = pick({4, 4, 16});
    auto first = std::get<isa::Matmul>(matmul());
    auto second = std::get<isa::Depthwise>(depthwise());
    std::vector<isa::Operation> operations;
    for (int i = 0; i < 5; ++i) {
      operations.emplace_back(varied(first, operations));
      operations.emplace_back(varied(second, operations));
    }
    return operations;
  }

  Bench bench;

private:
  template <typename Op>
  Op varied(Op op, std::vector<isa::Operation> &before) {
    auto overwrite = [&](ElementType type, int64_t address) {
      before.emplace_back(isa::Load{
          {Memory::Scratchpad, type, address}, {}, operand(type, {}, Memory::Dram, false)});
    };
    switch (between(0, 9)) {
    case 0:
      overwrite(op.weightType, op.weights);
      break;
    case 1:
      if (op.input.memory == Memory::Scratchpad)
        overwrite(op.input.type, op.input.address);
      break;
    case 2:
      op.inputZeroPoint = zeroPoint(op.input.type);
      break;
    case 3:
      op.weightZeroPoint = zeroPoint(op.weightType);
      break;
    case 4:
      op.window.padValue = 1;
      break;
    case 5:
      ++op.window.x.pad;
      break;
    case 6:
      if constexpr (std::is_same_v<Op, isa::Matmul>)
        std::ranges::reverse(op.gate.inputs);
      break;
    default:
      break;
    }
    return op;
  }

  int32_t between(int32_t low, int32_t high) {
    return static_cast<int32_t>(low + engine() % (int64_t{high} - low + 1));
  }
  bool oneIn(int count) { return between(1, count) == 1; }
  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[engine() % choices.size()];
  }
  ElementType anyType() { return pick({I8, U8, I16, U16, I32, I48, F16, BF16, F32, Bool}); }

  static bool isExact(Kind kind, ElementType type) {
    if (isFloat(type))
      return !(kind == Kind::Not || kind == Kind::Clz || kind == Kind::Pow ||
               (kind >= Kind::Exp && kind <= Kind::Erf) ||
               (kind >= Kind::And && kind <= Kind::ShiftRightLogical));
    return !((kind >= Kind::Ceil && kind <= Kind::Sqrt) || kind == Kind::Pow);
  }

  static bool meetsInput(const isa::WindowAxis &axis, int64_t outputs) {
    return axis.dilation == 1 && axis.inputSize > 0 && axis.pad < axis.kernel &&
           (outputs - 1) * axis.stride - axis.pad < axis.inputSize;
  }

  static isa::Block inputBlock(const isa::Window &window, int64_t rows) {
    return {window.y.inputSize, window.x.inputSize, static_cast<int32_t>(rows)};
  }

  double value(ElementType type) {
    if (!isFloat(type))
      return oneIn(8) ? between(-2, 33) : static_cast<double>(static_cast<int64_t>(engine()) >> 16);
    if (hasSpecials && oneIn(30))
      return pick<double>(
          {0.0, -0.0, INFINITY, -INFINITY, NAN, 1e-40, 1e-6, 65520, 3e9, -2e14, 2.5});
    return between(-1 << 20, 1 << 20) / 99999.0;
  }

  int64_t random(ElementType type, int64_t count, Memory memory = Memory::Scratchpad) {
    std::vector<double> values(std::min<int64_t>(count, 4099));
    std::ranges::generate(values, [&] { return value(type); });
    return bench.place(type, count, values, memory);
  }

  int32_t zeroPoint(ElementType type) {
    if (isFloat(type))
      return 0;
    return type == U8 || type == U16 ? pick({0, 128, 255, 7}) : pick({0, -128, 127, -5});
  }

  isa::Block block() {
    if (bench.lanes > 32)
      return {between(1, 2), between(1, 4), between(1, 2)};
    return {between(1, 4), between(1, oneIn(4) ? 17 : 6), between(1, 3)};
  }

  isa::WindowAxis axis(int32_t outputs) {
    isa::WindowAxis axis;
    axis.kernel = bench.lanes > 64 ? between(1, 2) : pick({1, 1, 2, 3, 3, 5});
    axis.stride = pick({1, 1, 2, 3});
    axis.dilation = plain ? 1 : pick({1, 2, 3, 12});
    axis.pad = plain ? axis.kernel / 2 : between(-2, 6);
    int32_t reach = (outputs - 1) * axis.stride + (axis.kernel - 1) * axis.dilation + 1 - axis.pad;
    axis.inputSize = oneIn(30) ? 0 : std::clamp(reach - between(0, axis.kernel / 2), 1, 40);
    return axis;
  }

  isa::Window window(const isa::Block &block, ElementType type) {
    return {axis(block.height), axis(block.width),
            isFloat(type) ? pick({0.0, -0.0, 0.1, -1e30}) : zeroPoint(type)};
  }

  /// Chooses the types of the input and the weights, and gives the former.
  template <typename Op>
  ElementType factors(Op &op) {
    op.input.type = plain ? pick({I8, I8, F32}) : pick({I8, U8, U8, I16, I16, U16, F16, BF16, F32});
    op.weightType = plain                    ? op.input.type
                    : isFloat(op.input.type) ? pick({F16, BF16, F32})
                                             : pick({I8, I8, I8, U8, I16});
    op.inputZeroPoint = op.input.type == I16 && !oneIn(4) ? 0 : zeroPoint(op.input.type);
    op.weightZeroPoint = plain || oneIn(2) ? 0 : zeroPoint(op.weightType);
    return op.input.type;
  }

  /// The loops in any order, with gaps, backwards, in a ring and, for an input, standing still.
  isa::Operand operand(ElementType type, const isa::Block &block, Memory memory, bool written) {
    isa::Operand operand{memory, type};
    if (oneIn(3)) {
      operand.ringLines = std::max(1, block.height + between(written ? 0 : -2, 2));
      operand.firstLine = between(0, operand.ringLines - 1);
    }
    std::array<std::pair<int64_t *, int64_t>, 3> loops = {
        {{&operand.pixelStride, block.width},
         {&operand.rowStride, block.rows},
         {&operand.lineStride, operand.ringLines != 0 ? operand.ringLines : block.height}}};
    if (!plain || oneIn(3))
      std::swap(loops[between(0, 2)], loops[between(0, 2)]);
    int64_t size = bench.lanes * byteSize(type), span = size;
    for (auto [stride, count] : loops) {
      *stride = span + (!plain && oneIn(3) ? size : 0);
      span = *stride * std::max<int64_t>(count, 1);
      if (!plain && oneIn(5)) {
        operand.address += span - *stride;
        *stride = -*stride;
      } else if (!written && oneIn(12)) {
        *stride = 0;
      }
    }
    operand.address += random(type, span / byteSize(type), memory);
    return operand;
  }

  isa::Operand input(ElementType type, isa::Block block, std::optional<Memory> memory = {}) {
    if (!memory)
      memory = sumTypeOf(type) == type && oneIn(3) ? Memory::Accumulators : Memory::Scratchpad;
    if (!oneIn(6))
      return operand(type, block, *memory, false);
    block.rows += between(0, 1);
    isa::Operand rotated = operand(type, block, *memory, false);
    rotated.rotation = {between(1, block.rows * bench.lanes), between(-99, 99), between(0, 1)};
    return rotated;
  }

  /// Sometimes lies on top of `input`.
  isa::Operand output(ElementType type, const isa::Block &block, const isa::Operand *input) {
    auto start = std::ssize(bench.contents[0]);
    isa::Operand result = operand(type, block, Memory::Scratchpad, true);
    if (input && input->memory == Memory::Scratchpad && oneIn(4))
      result.address -= start - input->address;
    return result;
  }

  /// Shifts that are all long, or all short, or garbage.
  isa::Scale scale(int64_t rows) {
    auto [low, high] = pick<std::pair<int, int>>(
        {{32, 44}, {36, 52}, {45, 62}, {9, 31}, {8, 22}, {28, 36}, {-128, 127}});
    int64_t address = std::ssize(bench.contents[0]);
    std::vector<double> values(bench.lanes);
    for (int64_t row = 0; row < rows; ++row) {
      std::ranges::generate(values,
                            [&] { return between(low < 0 ? INT32_MIN : 1 << 30, INT32_MAX); });
      bench.place(I32, bench.lanes, values);
      std::ranges::generate(values, [&] { return between(low, high); });
      bench.place(I8, bench.lanes, values);
    }
    return {address, oneIn(3) ? 0 : 5 * bench.lanes, oneIn(2)};
  }

  template <typename Op>
  void finish(Op &op, ElementType sumType, const isa::Operand *input = nullptr) {
    isa::Epilogue &epilogue = op.epilogue;
    ElementType type = isFloat(sumType) ? pick({F32, F32, F32, F16, BF16})
                                        : pick({I8, I8, I8, I8, U8, I16, U16, I32, I32, I48, Bool});
    if (oneIn(2))
      epilogue.bias = random(sumType, op.block.rows * bench.lanes);
    if (isFloat(sumType)) {
      if (oneIn(2))
        epilogue.clamp = {pick<double>({0, -1.5, -INFINITY}), pick<double>({6, INFINITY}),
                          oneIn(2)};
      if (oneIn(3))
        epilogue.activation =
            pick({Activation::HardSigmoid, Activation::HardSwish, Activation::LeakyRelu});
      epilogue.alpha = 0.1F;
    } else {
      if (!oneIn(4))
        epilogue.scale = scale(op.block.rows);
      epilogue.zeroPoint = zeroPoint(type);
      if (oneIn(2))
        epilogue.clamp = {pick<double>({-128, -32768, 1.0 * epilogue.zeroPoint}),
                          pick<double>({255, 1e9, std::max(127.0, 1.0 * epilogue.zeroPoint)})};
      if ((byteSize(type) == 1 || type == I32) && oneIn(4))
        epilogue.table = random(I16, 513);
    }
    op.output = output(type, op.block, input);
  }

  std::mt19937_64 engine;
  bool hasSpecials = oneIn(2);
  /// Keeps to the types and layouts that compiled networks use, which have paths of their own.
  bool plain;
};

void expectNaiveResults(const Bench &bench, llvm::ArrayRef<isa::Operation> operations) {
  Contents expected = bench.contents;
  for (const isa::Operation &operation : operations)
    expected = executeNaively(operation, bench.lanes, expected);
  for (SimdLevel level : supportedSimdLevels()) {
    Contents actual = bench.run(operations, level);
    for (size_t memory = 0; memory < isa::numMemories; ++memory) {
      auto [got, wanted] = std::ranges::mismatch(actual[memory], expected[memory]);
      ASSERT_TRUE(got == actual[memory].end())
          << "at level " << nameOf(level).str() << ", byte " << got - actual[memory].begin()
          << " of memory " << memory << " is " << int{*got} << ", not " << int{*wanted};
    }
  }
}

template <typename Generate>
void expectNaiveResults(Generate generate, int count) {
  for (int seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Generator generator(seed);
    auto operations = (generator.*generate)();
    expectNaiveResults(generator.bench, operations);
  }
}

TEST(Random, Repeats) { expectNaiveResults(&Generator::repeats, 200); }
TEST(Random, Matmul) { expectNaiveResults(&Generator::matmul, 600); }
TEST(Random, Drain) { expectNaiveResults(&Generator::drain, 1000); }
TEST(Random, Depthwise) { expectNaiveResults(&Generator::depthwise, 1000); }
TEST(Random, Pool) { expectNaiveResults(&Generator::pool, 1000); }
TEST(Random, Elementwise) { expectNaiveResults(&Generator::elementwise, 4000); }
TEST(Random, QuantisedSum) { expectNaiveResults(&Generator::quantisedSum, 300); }
TEST(Random, SelectLanes) { expectNaiveResults(&Generator::selectLanes, 200); }
TEST(Random, Dma) { expectNaiveResults(&Generator::dma, 500); }

} // namespace
} // namespace accel::test
