#include "Shortcuts.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Support/FixedPoint.h"

#include "mlir/IR/PatternMatch.h"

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
static std::optional<SmallVector<int64_t>> valuesOf(Widening steps) {
  auto values = llvm::to_vector(llvm::seq_inclusive<int64_t>(INT8_MIN, INT8_MAX));
  for (Scaling &step : steps)
    for (int64_t &value : values) {
      bool isLegal = llvm::isIntN(step.scale.shift, value - step.op.getInputZp());
      value = step(value);
      if (!isLegal || !llvm::isInt<31>(value))
        return std::nullopt;
    }
  return values;
}

/// LiteRT's add shifts an operand up and then scales it, and back ends fuse only one rescale. A
/// single one rounds otherwise, so it is taken only if all 65,536 pairs of bytes keep their result.
static void joinRescales(ElementwiseOp add, OpOperand &operand) {
  bool subtracts = add.getKind() == ElementwiseKind::Sub;
  if ((!subtracts && add.getKind() != ElementwiseKind::Add) || !add->hasOneUse() ||
      !elementOf(add).isSignlessInteger(32) || !elementOf(operand.get()).isSignlessInteger(32))
    return;
  bool isFirst = operand.getOperandNumber() == 0;
  std::optional<Scaling> narrow = Scaling::of(*add->user_begin());
  std::optional<Widening> own = wideningOf(operand.get()),
                          other = wideningOf(add->getOperand(isFirst));
  if (!narrow || !elementOf(narrow->op).isSignlessInteger(8) || !own || own->size() != 2 || !other)
    return;
  auto before = valuesOf(*own), others = valuesOf(*other);
  if (!before || !others)
    return;
  auto keepsResults = [&](ArrayRef<int64_t> after) {
    auto result = [&](int64_t x, int64_t y) {
      return std::clamp<int64_t>((*narrow)(subtracts ? (isFirst ? x - y : y - x) : x + y), INT8_MIN,
                                 INT8_MAX);
    };
    return llvm::all_of_zip(*before, after, [&](int64_t old, int64_t now) {
      return old == now ||
             llvm::all_of(*others, [&](int64_t y) { return result(old, y) == result(now, y); });
    });
  };

  // The first step is a power of two in LiteRT. Multipliers near the second's err at other pairs.
  constexpr int32_t tries = 64, stride = 8;
  Scaling joined = own->front();
  joined.scale.shift += own->back().scale.shift - 30;
  if (joined.scale.shift < leastShift || joined.scale.shift > greatestShift)
    return;
  for (int32_t attempt : llvm::seq(tries)) {
    int64_t nudge = int64_t{attempt % 2 ? -stride : stride} * ((attempt + 1) / 2);
    joined.scale.multiplier = static_cast<int32_t>(
        std::clamp<int64_t>(own->back().scale.multiplier + nudge, 0, INT32_MAX));
    if (auto after = valuesOf({joined}); !after || !keepsResults(*after))
      continue;
    OpBuilder builder(add);
    Value multiplier = createSplat(builder, add.getLoc(), joined.op.getMultiplier().getType(),
                                   joined.scale.multiplier);
    Value shift =
        createSplat(builder, add.getLoc(), joined.op.getShift().getType(), joined.scale.shift);
    auto rescale = cast<RescaleOp>(builder.clone(*joined.op));
    rescale.getMultiplierMutable().assign(multiplier);
    rescale.getShiftMutable().assign(shift);
    return operand.set(rescale);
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
      joinRescales(op, operand);
  if (profile.sumsByConv)
    for (PoolOp pool : llvm::make_early_inc_range(block.getOps<PoolOp>()))
      sumByConv(pool);
  eraseUnusedOps(block);
}

} // namespace accel::backend
