// Finds integer values that are a function of one value of at most nine bits, and looks them up.
#include "Steps.h"

#include "accel/Conversion/Evaluate.h"
#include "accel/Dialect/Accel/Fusion.h"

using namespace mlir;

namespace accel::expansion {
namespace {

/// A table of i16 has an entry for each of these, and interpolates by the seven bits below.
constexpr int64_t leastArgument = -256, numArguments = 512, fractionBits = 7;

struct Function {
  /// An i8, or the sum or the difference of two.
  Value argument;
  /// For each argument from `leastArgument` on. Those beyond an i8's range repeat its ends.
  ConstantData values;
};

class Tabulator {
public:
  explicit Tabulator(Block &body) : body(body) {}
  void run();

private:
  std::optional<Function> functionOf(Value value) const;
  std::optional<Function> evaluate(Operation *op) const;
  bool hasNineBits(Operation *op) const;
  int64_t countSteps(Value value, DenseSet<Value> &seen, bool &hasArithmetic) const;
  bool replace(Value value, Function function);

  Block &body;
  DenseMap<Value, Function> functions;
  /// The functions that an op other than a function of the same argument reads.
  DenseSet<Value> needed;
};

} // namespace

static RankedTensorType listType(Type element) {
  return RankedTensorType::get(numArguments, element);
}

static Function identityOn(Value argument) {
  Type element = elementOf(argument);
  auto values = llvm::map_to_vector(sequence(numArguments, leastArgument), [&](double x) {
    return std::clamp(x, limitOf(element, /*highest=*/false), limitOf(element, /*highest=*/true));
  });
  return {argument, ConstantData::of(listType(element), values)};
}

std::optional<Function> Tabulator::functionOf(Value value) const {
  if (auto known = functions.find(value); known != functions.end())
    return known->second;
  return elementOf(value).isSignlessInteger(8) ? std::optional(identityOn(value)) : std::nullopt;
}

std::optional<Function> Tabulator::evaluate(Operation *op) const {
  if (!isa<ElementwiseOp, RescaleOp, ClampOp, TableOp>(op))
    return std::nullopt;
  Value result = op->getResult(0), argument;
  SmallVector<ConstantData> inputs;
  for (Value operand : op->getOperands().take_front(isa<TableOp>(op) ? 1 : op->getNumOperands())) {
    if (std::optional<double> splat = getSplatValue(operand)) {
      inputs.push_back(ConstantData::of(RankedTensorType::get(1, elementOf(operand)), *splat));
      continue;
    }
    std::optional<Function> function = isConstant(operand) ? std::nullopt : functionOf(operand);
    if (!function || shapeOf(operand) != shapeOf(result) ||
        (argument && argument != function->argument))
      return std::nullopt;
    argument = function->argument;
    inputs.push_back(function->values);
  }
  auto isPlain = [](Type type) {
    return type.isSignlessInteger() && type.getIntOrFloatBitWidth() <= 32;
  };
  if (!argument || !isPlain(elementOf(result)) ||
      inputs.front().size() + inputs.back().size() < numArguments ||
      !llvm::all_of(llvm::map_range(op->getOperands(), elementOf), isPlain))
    return std::nullopt;
  RankedTensorType type = listType(elementOf(result));
  if (auto arithmetic = dyn_cast<ElementwiseOp>(op))
    return Function{argument,
                    evaluateElementwise(arithmetic.getKind(), inputs, type, arithmetic.getShift())};
  if (auto clamp = dyn_cast<ClampOp>(op))
    return Function{argument, evaluateClamp(inputs[0], clamp.getLow(), clamp.getHigh(), false)};
  if (auto rescale = dyn_cast<RescaleOp>(op))
    return Function{
        argument, evaluateRescale(inputs[0], inputs[1], inputs[2], type,
                                  {{.input = rescale.getInputZp(), .output = rescale.getOutputZp()},
                                   rescale.getDoubleRound(),
                                   rescale.getInputUnsigned(),
                                   rescale.getOutputUnsigned()})};
  std::optional<ConstantData> entries = getConstantData(op->getOperand(1));
  return entries ? std::optional(Function{argument, evaluateTable(inputs[0], *entries, type)})
                 : std::nullopt;
}

bool Tabulator::hasNineBits(Operation *op) const {
  auto arithmetic = dyn_cast<ElementwiseOp>(op);
  if (!arithmetic || !elementOf(arithmetic).isSignlessInteger(32) ||
      !llvm::is_contained({ElementwiseKind::Add, ElementwiseKind::Sub}, arithmetic.getKind()))
    return false;
  std::optional<Function> a = functionOf(op->getOperand(0)), b = functionOf(op->getOperand(1));
  if (!a || !b)
    return false;
  auto [leastA, mostA] = std::ranges::minmax(llvm::to_vector(a->values.values()));
  auto [leastB, mostB] = std::ranges::minmax(llvm::to_vector(b->values.values()));
  bool adds = arithmetic.getKind() == ElementwiseKind::Add;
  return (adds ? leastA + leastB : leastA - mostB) >= leastArgument &&
         (adds ? mostA + mostB : mostA - leastB) < leastArgument + numArguments;
}

/// The instructions that only `value` needs.
int64_t Tabulator::countSteps(Value value, DenseSet<Value> &seen, bool &hasArithmetic) const {
  Operation *op = value.getDefiningOp();
  hasArithmetic |= isa<ElementwiseOp>(op);
  int64_t steps = isa<ElementwiseOp, TableOp>(op);
  for (Value operand : op->getOperands())
    if (auto known = functions.find(operand);
        known != functions.end() && known->second.argument != operand &&
        !needed.contains(operand) && seen.insert(operand).second)
      steps += countSteps(operand, seen, hasArithmetic);
  return steps;
}

/// `value` times a power of two, as `element`.
static Value shifted(ImportBuilder &builder, Value value, int64_t left, Type element) {
  Builder types(value.getContext());
  Value multiplier = builder.constant({1, 1, 1, 1}, types.getI32Type(), 1 << 30);
  Value shift = builder.constant({1, 1, 1, 1}, types.getI8Type(), static_cast<double>(30 - left));
  return *builder.rescale(value, multiplier, shift, element, {});
}

/// One instruction: it works out the argument anew, and ends in the table.
static Value lookUpHalf(ImportBuilder &builder, Value argument, SmallVector<double> entries) {
  Type half = IntegerType::get(argument.getContext(), 16);
  if (Operation *op = argument.getDefiningOp(); !elementOf(argument).isInteger(8))
    argument = builder.clone(op, op->getOperands(), argument.getType());
  entries.push_back(entries.back());
  return builder.table(shifted(builder, argument, fractionBits, half),
                       builder.constant(std::ssize(entries), half, entries));
}

/// 32 bits are `low + 2^16 high`, or with a minus where that keeps `high` within 16 bits.
static bool lookUpWords(Operation *op, const Function &function) {
  for (int sign : {1, -1}) {
    SmallVector<double> lows, highs;
    for (double value : function.values.values()) {
      lows.push_back(static_cast<int16_t>(static_cast<int32_t>(value)));
      highs.push_back(sign * (value - lows.back()) / (1 << 16));
    }
    if (!llvm::all_of(highs, [](double high) { return high >= INT16_MIN && high <= INT16_MAX; }))
      continue;
    replaceWith(op, [&](ImportBuilder &builder) {
      Type word = elementOf(op->getResult(0));
      Value low =
          shifted(builder, lookUpHalf(builder, function.argument, lows), -fractionBits, word);
      Value high =
          shifted(builder, lookUpHalf(builder, function.argument, highs), 16 - fractionBits, word);
      return builder.elementwise(sign > 0 ? ElementwiseKind::Add : ElementwiseKind::Sub,
                                 {low, high});
    });
    return true;
  }
  return false;
}

bool Tabulator::replace(Value value, Function function) {
  constexpr int64_t stepsForWords = 3;
  DenseSet<Value> seen;
  bool hasArithmetic = false;
  int64_t steps = countSteps(value, seen, hasArithmetic);
  Type element = elementOf(value);
  if (element.isInteger(32) && steps > stepsForWords + 1)
    return lookUpWords(value.getDefiningOp(), function);
  if (!element.isInteger(8) || !elementOf(function.argument).isInteger(8) || !hasArithmetic)
    return false;
  replaceWith(value.getDefiningOp(), [&](ImportBuilder &builder) {
    auto values = llvm::to_vector(function.values.values());
    constexpr int64_t entries = 256;
    return builder.table(
        function.argument,
        builder.constant(entries, element,
                         ArrayRef(values).slice(INT8_MIN - leastArgument, entries)));
  });
  return true;
}

void Tabulator::run() {
  SmallVector<Value> found;
  for (Operation &op : body) {
    std::optional<Function> function = evaluate(&op);
    if (function)
      found.push_back(op.getResult(0));
    else
      needed.insert_range(op.getOperands());
    if (function || hasNineBits(&op))
      functions[op.getResult(0)] = function ? *function : identityOn(op.getResult(0));
  }
  for (Value value : llvm::reverse(found))
    if (needed.contains(value) && !replace(value, functions.at(value)))
      needed.insert_range(value.getDefiningOp()->getOperands());
}

void tabulate(Block &body) { Tabulator(body).run(); }

} // namespace accel::expansion
