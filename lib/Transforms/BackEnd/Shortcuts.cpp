#include "Shortcuts.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Support/FixedPoint.h"

#include "mlir/IR/PatternMatch.h"

#include <cmath>

using namespace mlir;

namespace accel::backend {

namespace {

/// A signed rescale with one factor for all channels.
struct Scaling {
  RescaleOp op;
  FixedPointScale scale;

  static std::optional<Scaling> of(Operation *any) {
    auto op = dyn_cast_if_present<RescaleOp>(any);
    if (!op || op.getInputUnsigned() || op.getOutputUnsigned())
      return std::nullopt;
    std::optional<double> multiplier = getSplatValue(op.getMultiplier()),
                          shift = getSplatValue(op.getShift());
    if (!multiplier || !shift || *shift < leastShift || *shift > greatestShift)
      return std::nullopt;
    return Scaling{op, {static_cast<int32_t>(*multiplier), static_cast<int32_t>(*shift)}};
  }

  /// Before it saturates.
  int64_t operator()(int64_t value) {
    return applyScale(value - op.getInputZp(), scale, op.getDoubleRound()) + op.getOutputZp();
  }
};

/// The way of an i8 tensor to an i32 operand of an add.
using Widening = SmallVector<Scaling, 2>;
using Values = SmallVector<int64_t>;

} // namespace

static std::optional<Widening> wideningOf(Value value) {
  Widening steps;
  while (elementOf(value).isSignlessInteger(32)) {
    std::optional<Scaling> step = Scaling::of(value.getDefiningOp());
    if (!step || step->op.getOutputZp() != 0)
      return std::nullopt;
    steps.insert(steps.begin(), *step);
    value = step->op.getInput();
  }
  return elementOf(value).isSignlessInteger(8) ? std::optional(steps) : std::nullopt;
}

/// What each byte becomes, unless a step might overflow.
static std::optional<Values> valuesOf(Widening steps) {
  Values values = llvm::to_vector(llvm::seq_inclusive<int64_t>(INT8_MIN, INT8_MAX));
  for (Scaling &step : steps)
    for (int64_t &value : values) {
      bool isLegal = llvm::isIntN(step.scale.shift, value - step.op.getInputZp());
      value = step(value);
      if (!isLegal || !llvm::isInt<31>(value))
        return std::nullopt;
    }
  return values;
}

/// The values of an i32 operand, if it is a widened byte or a small constant.
static std::optional<Values> valuesOf(Value operand) {
  constexpr int64_t mostElements = 1 << 16;
  if (std::optional<Widening> steps = wideningOf(operand))
    return valuesOf(*steps);
  if (!isConstantWithData(operand) || typeOf(operand).getNumElements() > mostElements)
    return std::nullopt;
  ConstantData data = *evaluateConstant(operand);
  Values values =
      llvm::map_to_vector(llvm::seq(data.size()), [&](int64_t at) { return data.integerAt(at); });
  return llvm::all_of(values, llvm::isInt<31>) ? std::optional(values) : std::nullopt;
}

namespace {

/// One operand of an i32 sum, difference or product whose only user narrows it to bytes.
class QuantisedOperand {
public:
  static std::optional<QuantisedOperand> of(OpOperand &operand) {
    using enum ElementwiseKind;
    auto op = cast<ElementwiseOp>(operand.getOwner());
    if (!llvm::is_contained({Add, Sub, Mul}, op.getKind()) || op.getShift() != 0 ||
        !op->hasOneUse() || !elementOf(operand.get()).isSignlessInteger(32))
      return std::nullopt;
    bool isFirst = operand.getOperandNumber() == 0;
    std::optional<Scaling> narrow = Scaling::of(*op->user_begin());
    std::optional<Values> own = valuesOf(operand.get()), others = valuesOf(op->getOperand(isFirst));
    if (!narrow || !elementOf(narrow->op).isSignlessInteger(8) || !own || !others)
      return std::nullopt;
    llvm::sort(*others);
    others->erase(llvm::unique(*others), others->end());
    return QuantisedOperand{*own, *others, *narrow, op.getKind(), isFirst};
  }

  /// A factor near `scale` with which `inputs` can stand for `values`: whatever the other operand
  /// holds, no result changes.
  std::optional<FixedPointScale> findScale(const Values &inputs, FixedPointScale scale) {
    // Each multiplier rounds other inputs the other way.
    constexpr int64_t tries = 64, stride = 8;
    if (scale.shift < leastShift || scale.shift > greatestShift ||
        !llvm::all_of(inputs, [&](int64_t x) { return llvm::isIntN(scale.shift, x); }))
      return std::nullopt;
    for (int64_t attempt : llvm::seq(tries)) {
      int64_t multiplier =
          scale.multiplier + (attempt % 2 ? -stride : stride) * ((attempt + 1) / 2);
      FixedPointScale tried{static_cast<int32_t>(std::clamp<int64_t>(multiplier, 0, INT32_MAX)),
                            scale.shift};
      if (llvm::all_of_zip(values, inputs, [&](int64_t old, int64_t x) {
            return areAlike(old, applyScale(x, tried, /*doubleRound=*/false));
          }))
        return tried;
    }
    return std::nullopt;
  }

  Values values, others;
  Scaling narrow;
  ElementwiseKind kind;
  bool isFirst;

private:
  bool areAlike(int64_t old, int64_t now) {
    if (old == now || kind == ElementwiseKind::Mul || !llvm::isInt<31>(now))
      return old == now;
    auto result = [&](int64_t x, int64_t y) {
      int64_t sum = kind == ElementwiseKind::Add ? x + y : (isFirst ? x - y : y - x);
      return std::clamp<int64_t>(narrow(sum), INT8_MIN, INT8_MAX);
    };
    return llvm::all_of(others, [&](int64_t y) { return result(old, y) == result(now, y); });
  }
};

} // namespace

static void widenInto(OpOperand &operand, Value bytes, int64_t zeroPoint, FixedPointScale scale) {
  OpBuilder builder(operand.getOwner());
  Location loc = operand.getOwner()->getLoc();
  auto [multiplier, shift] = createFactors(builder, loc, channelsOf(bytes), scale);
  auto rescale = RescaleOp::create(builder, loc, operand.get().getType(),
                                   ValueRange{bytes, multiplier, shift});
  rescale.setInputZp(zeroPoint);
  operand.set(rescale);
}

/// LiteRT's add shifts an operand up, which is exact, and then scales it.
static void joinRescales(OpOperand &operand) {
  std::optional<Widening> steps = wideningOf(operand.get());
  auto own = steps && steps->size() == 2 ? QuantisedOperand::of(operand) : std::nullopt;
  if (!own)
    return;
  Scaling first = steps->front(), second = steps->back();
  int64_t zeroPoint = first.op.getInputZp();
  if (auto scale = own->findScale(
          llvm::to_vector(llvm::seq_inclusive(INT8_MIN - zeroPoint, INT8_MAX - zeroPoint)),
          {second.scale.multiplier, first.scale.shift + second.scale.shift - 30}))
    widenInto(operand, first.op.getInput(), zeroPoint, *scale);
}

/// The import has worked out a widened constant. This finds bytes and a factor that give it again.
static void narrowConstant(OpOperand &operand) {
  auto own = isConstant(operand.get()) ? QuantisedOperand::of(operand) : std::nullopt;
  if (!own || isConstant(operand.getOwner()->getOperand(own->isFirst)))
    return;
  auto lowest = static_cast<double>(std::min<int64_t>(*llvm::min_element(own->values), 0)),
       highest = static_cast<double>(std::max<int64_t>(*llvm::max_element(own->values), 0));
  // The step is 1 for a product. For a sum, the values span some number of them.
  bool isProduct = own->kind == ElementwiseKind::Mul;
  for (int64_t span : llvm::reverse(llvm::seq_inclusive(1, isProduct ? 1 : UINT8_MAX))) {
    double step = isProduct ? 1 : std::max((highest - lowest) / static_cast<double>(span), 1.0);
    auto stepsTo = [&](auto value) -> int64_t {
      return std::llround(static_cast<double>(value) / step);
    };
    Values inputs = llvm::map_to_vector(own->values, stepsTo);
    int64_t zeroPoint = INT8_MIN - stepsTo(lowest);
    int exponent = 0;
    auto multiplier = static_cast<int32_t>(std::ldexp(std::frexp(step, &exponent), 31));
    auto scale = stepsTo(highest) + zeroPoint <= INT8_MAX
                     ? own->findScale(inputs, {multiplier, 31 - exponent})
                     : std::nullopt;
    if (!scale)
      continue;
    OpBuilder builder(operand.getOwner());
    auto bytes =
        llvm::map_to_vector(inputs, [&](int64_t x) { return static_cast<double>(x + zeroPoint); });
    Value constant =
        createConstant(builder, operand.get().getLoc(),
                       ConstantData::of(typeOf(operand.get()).clone(builder.getI8Type()), bytes));
    return widenInto(operand, constant, zeroPoint, *scale);
  }
}

static void sumByConv(PoolOp pool) {
  if (pool.getKind() != PoolKind::Sum || !elementOf(pool.getInput()).isSignlessInteger(8) ||
      !elementOf(pool).isSignlessInteger(32))
    return;
  IRRewriter rewriter(pool);
  auto type =
      typeOf(pool.getInput()).clone({pool.getKernel()[0], pool.getKernel()[1], channelsOf(pool)});
  rewriter.replaceOpWithNewOp<DepthwiseConvOp>(
      pool, pool.getType(), pool.getInput(), createSplat(rewriter, pool.getLoc(), type, 1),
      /*bias=*/Value(), pool.getStride(), pool.getDilation(), pool.getPad(), pool.getInputZp(),
      /*weightZp=*/0);
}

void takeShortcuts(Block &block, const BackEndProfile &profile) {
  for (ElementwiseOp op : block.getOps<ElementwiseOp>())
    for (OpOperand &operand : op->getOpOperands())
      joinRescales(operand);
  if (profile.sumsByConv)
    for (PoolOp pool : llvm::make_early_inc_range(block.getOps<PoolOp>()))
      sumByConv(pool);
  eraseUnusedOps(block);
}

void narrowConstants(Block &block) {
  for (ElementwiseOp op : block.getOps<ElementwiseOp>())
    for (OpOperand &operand : op->getOpOperands())
      narrowConstant(operand);
  eraseUnusedOps(block);
}

} // namespace accel::backend
