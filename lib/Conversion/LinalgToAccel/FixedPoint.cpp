// Recovers TOSA's rescale and integer average from the arithmetic that they are lowered to.
#include "Patterns.h"

#include "accel/Support/FixedPoint.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/Support/CheckedArithmetic.h"

#include <cmath>

using namespace mlir;

namespace accel::linalg_import {
namespace {

/// `input * multiplier / 2^shift`, rounded as TOSA's `apply_scale` does.
struct Scaling {
  Narrow input;
  Grid multiplier;
  Grid shift;
  bool doubleRound = false;
};

/// `factor * x`, plus an offset that depends on the sign of x.
struct Line {
  Grid factor;
  Grid ifPositive;
  Grid ifNegative;
};

/// Reads 64-bit arithmetic as a line in one narrower value. That sees through the order of its
/// terms, and through whatever was folded.
class LineReader {
public:
  explicit LineReader(KnownValues &known) : known(known) {}

  std::optional<Line> read(Value wide);

  Narrow input;

private:
  bool isInput(Value scalar);
  std::optional<Line> readSelect(arith::SelectOp op);
  Grid uniform(Type type, Cell cell) {
    return Grid::uniform(type, known.getLoopSizes().size(), cell);
  }

  KnownValues &known;
};

/// What follows a scaling: an offset, bounds, and the result's type.
struct Saturation {
  Value scaled;
  Type element;
  int64_t zeroPoint = 0;
  int64_t low = INT32_MIN;
  int64_t high = INT32_MAX;
};

} // namespace

/// `rule` on each part of `lines`.
static std::optional<Line> combineLines(ArrayRef<Line> lines, Grid::Rule rule) {
  Line result;
  for (Grid Line::*part : {&Line::factor, &Line::ifPositive, &Line::ifNegative}) {
    auto parts = llvm::map_to_vector(lines, [&](const Line &line) { return &(line.*part); });
    std::optional<Grid> grid = Grid::combine(parts.back()->type, parts, rule);
    if (!grid)
      return std::nullopt;
    result.*part = std::move(*grid);
  }
  return result;
}

bool LineReader::isInput(Value scalar) {
  if (!input.value)
    input = beforeWidening(scalar);
  return beforeWidening(scalar) == input;
}

std::optional<Line> LineReader::readSelect(arith::SelectOp op) {
  std::optional<Line> chosen = read(op.getTrueValue()), other = read(op.getFalseValue());
  if (!chosen || !other)
    return std::nullopt;
  if (const Grid *condition = known.lookup(op.getCondition()))
    return combineLines({{*condition, *condition, *condition}, *chosen, *other},
                        [](Ints cells) { return cells[0] ? cells[1] : cells[2]; });
  auto sign = op.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!sign || sign.getPredicate() != arith::CmpIPredicate::sge ||
      known.getUniform(sign.getRhs()) != 0.0 || !isInput(sign.getLhs()) ||
      chosen->factor.shape != other->factor.shape || chosen->factor.cells != other->factor.cells)
    return std::nullopt;
  return Line{chosen->factor, chosen->ifPositive, other->ifNegative};
}

std::optional<Line> LineReader::read(Value wide) {
  Type type = wide.getType();
  if (const Grid *grid = known.lookup(wide))
    return Line{uniform(type, 0), *grid, *grid};
  Operation *op = wide.getDefiningOp();
  if (auto select = dyn_cast_or_null<arith::SelectOp>(op))
    return readSelect(select);
  if (isa_and_present<arith::AddIOp>(op)) {
    std::optional<Line> a = read(op->getOperand(0)), b = read(op->getOperand(1));
    if (!a || !b)
      return std::nullopt;
    return combineLines({*a, *b}, [](Ints cells) { return llvm::checkedAdd(cells[0], cells[1]); });
  }
  if (isa_and_present<arith::MulIOp>(op))
    for (Value operand : op->getOperands())
      if (const Grid *factor = known.lookup(operand); factor && isInput(otherOperand(op, operand)))
        return Line{*factor, uniform(type, 0), uniform(type, 0)};
  return std::nullopt;
}

/// Whether `line` holds the terms with which `apply_scale` rounds ahead of `shift`.
static bool roundsLike(const Line &line, const Grid &shift, bool doubleRound) {
  auto check = [&](Ints cells) -> std::optional<Cell> {
    if (cells[0] < 1 || cells[0] > 62)
      return std::nullopt;
    int64_t half = int64_t{1} << (cells[0] - 1), nudge = doubleRound && cells[0] > 31 ? 1 << 30 : 0;
    return cells[1] == half + nudge && cells[2] == half - nudge ? std::optional(0) : std::nullopt;
  };
  return Grid::combine(shift.type, {&shift, &line.ifPositive, &line.ifNegative}, check).has_value();
}

/// The 64-bit shift that `scalar` is, or is the lower half of.
static arith::ShRSIOp wideShiftOf(Value scalar) {
  if (auto narrow = scalar.getDefiningOp<arith::TruncIOp>();
      narrow && scalar.getType().isInteger(32))
    scalar = narrow.getIn();
  return scalar.getType().isInteger(64) ? scalar.getDefiningOp<arith::ShRSIOp>() : nullptr;
}

static std::optional<Scaling> matchExpandedScaling(Value scalar, KnownValues &known) {
  arith::ShRSIOp divide = wideShiftOf(scalar);
  if (!divide)
    return std::nullopt;
  LineReader reader(known);
  std::optional<Line> line = reader.read(divide.getLhs());
  const Grid *shift = known.lookup(divide.getRhs());
  if (line && shift && reader.input.value)
    for (bool doubleRound : {false, true})
      if (roundsLike(*line, *shift, doubleRound))
        return Scaling{reader.input, line->factor, *shift, doubleRound};
  return std::nullopt;
}

static bool allWithin(const Grid &grid, int64_t low, int64_t high) {
  return llvm::all_of(grid.cells, [&](Cell cell) { return cell >= low && cell <= high; });
}

static std::optional<Scaling> matchScaling(Value scalar, KnownValues &known) {
  std::optional<Scaling> scaling;
  if (auto op = scalar.getDefiningOp<tosa::ApplyScaleOp>()) {
    const Grid *multiplier = known.lookup(op.getMultiplier()), *shift = known.lookup(op.getShift());
    if (multiplier && shift)
      scaling = {beforeWidening(op.getValue()), *multiplier, *shift,
                 op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND};
  } else {
    scaling = matchExpandedScaling(scalar, known);
  }
  if (!scaling || !allWithin(scaling->multiplier, 0, INT32_MAX) ||
      !allWithin(scaling->shift, leastShift, greatestShift))
    return std::nullopt;
  scaling->multiplier.type = IntegerType::get(scalar.getContext(), 32);
  scaling->shift.type = IntegerType::get(scalar.getContext(), 8);
  return scaling;
}

/// If `scalar` is an `Op` with one uniform operand, moves it to the other and gives that number.
template <typename Op>
static std::optional<int64_t> peel(Value &scalar, KnownValues &known) {
  if (auto op = scalar.getDefiningOp<Op>())
    for (Value operand : op->getOperands())
      if (const Grid *grid = known.lookup(operand); grid && grid->isUniform()) {
        scalar = otherOperand(op, operand);
        return grid->cells.front();
      }
  return std::nullopt;
}

/// A truncation counts only where the bounds ahead of it make it saturate.
static std::optional<Saturation> matchSaturation(Value scalar, KnownValues &known) {
  Saturation result{scalar, scalar.getType()};
  auto narrow = scalar.getDefiningOp<arith::TruncIOp>();
  if (result.element.isInteger(32) && (!narrow || wideShiftOf(scalar)))
    return result;
  if (!narrow || result.element.isInteger(1) || result.element.getIntOrFloatBitWidth() > 32)
    return std::nullopt;
  result.scaled = narrow.getIn();
  std::optional<int64_t> high = peel<arith::MinSIOp>(result.scaled, known);
  result.low = peel<arith::MaxSIOp>(result.scaled, known).value_or(INT64_MIN);
  result.high = high ? *high : peel<arith::MinSIOp>(result.scaled, known).value_or(INT64_MAX);
  result.zeroPoint = peel<arith::AddIOp>(result.scaled, known).value_or(0);
  return result;
}

/// The range of an integer type.
static std::pair<int64_t, int64_t> rangeOf(Type type, bool isUnsigned) {
  unsigned width = type.getIntOrFloatBitWidth();
  if (isUnsigned)
    return {0, llvm::maxUIntN(width)};
  return {llvm::minIntN(width), llvm::maxIntN(width)};
}

static bool holds(Type type, bool isUnsigned, int64_t value) {
  auto [low, high] = rangeOf(type, isUnsigned);
  return value >= low && value <= high;
}

/// The sum pool whose element at each point `scalar` is.
static PoolOp sumPoolAt(Value scalar, KnownValues &known) {
  std::optional<Access> access = known.accessOf(scalar);
  auto pool = access ? access->tensor.getDefiningOp<PoolOp>() : nullptr;
  if (!pool || pool.getKind() != PoolKind::Sum || pool.getInputZp() != 0 ||
      known.getLoopSizes() != shapeOf(pool))
    return nullptr;
  for (auto [axis, index] : llvm::enumerate(access->indices))
    if (index.shape[axis] != shapeOf(pool)[axis] ||
        !llvm::equal(index.cells, llvm::seq(shapeOf(pool)[axis])))
      return nullptr;
  return pool;
}

/// A sum pool, less `count` zero points, times TOSA's reciprocal of each window's `count`.
static std::optional<Step> matchAverage(const Scaling &scaling, const Saturation &saturation,
                                        KnownValues &known) {
  Value sum = scaling.input.value;
  Grid none = Grid::uniform(sum.getType(), known.getLoopSizes().size(), 0);
  const Grid *offset = &none;
  if (auto difference = sum.getDefiningOp<arith::SubIOp>()) {
    offset = known.lookup(difference.getRhs());
    sum = difference.getLhs();
  }
  PoolOp pool = sumPoolAt(sum, known);
  if (!pool || !offset || !sum.getType().isInteger(32) || scaling.input.isUnsigned ||
      scaling.doubleRound || saturation.element.isInteger(32) ||
      elementOf(pool.getInput()) != saturation.element ||
      std::pair(saturation.low, saturation.high) != rangeOf(saturation.element, false))
    return std::nullopt;
  auto [lines, columns] = windowOf(pool);
  Ints from = shapeOf(pool.getInput()), to = shapeOf(pool);
  std::optional<Grid> counts = Grid::generate(none.type, {1, to[1], to[2], 1}, [&](Ints point) {
    return lines.countPixels(point[1], from[1]) * columns.countPixels(point[2], from[2]);
  });
  if (!counts || !allWithin(*counts, 1, INT32_MAX))
    return std::nullopt;
  int64_t zeroPoint = offset->cells.front() / counts->cells.front();
  auto check = [&](Ints cells) -> std::optional<Cell> {
    FixedPointScale scale = reciprocalScale(cells[0]);
    if (cells[1] != cells[0] * zeroPoint || cells[2] != scale.multiplier || cells[3] != scale.shift)
      return std::nullopt;
    return 0;
  };
  if (!holds(saturation.element, false, zeroPoint) ||
      !Grid::combine(none.type, {&*counts, offset, &scaling.multiplier, &scaling.shift}, check))
    return std::nullopt;
  ZeroPoints zeroPoints{.input = zeroPoint, .output = saturation.zeroPoint};
  return Step{{}, [=](ImportBuilder &builder, ValueRange) mutable {
                return builder.pool(PoolKind::Average, pool.getInput(), pool.getWindow(),
                                    zeroPoints);
              }};
}

/// Moves `input` past the subtraction of a zero point, and gives that.
static int64_t peelZeroPoint(Narrow &input, KnownValues &known) {
  Operation *op = input.value.getDefiningOp();
  const Grid *offset =
      isa_and_present<arith::AddIOp, arith::SubIOp>(op) ? known.lookup(op->getOperand(1)) : nullptr;
  if (!offset || !offset->isUniform() || !allWithin(*offset, -INT32_MAX, INT32_MAX) ||
      input.isUnsigned)
    return 0;
  Narrow narrow = beforeWidening(op->getOperand(0));
  int64_t zeroPoint = isa<arith::SubIOp>(op) ? offset->cells.front() : -offset->cells.front();
  // The source subtracts in the type of `op`, and the machine in 32 bits.
  bool mayWrap =
      narrow.value == op->getOperand(0) || narrow.value.getType().getIntOrFloatBitWidth() >= 32;
  if (zeroPoint != 0 && (mayWrap || !holds(narrow.value.getType(), narrow.isUnsigned, zeroPoint)))
    return 0;
  input = narrow;
  return zeroPoint;
}

/// `accel.rescale` wraps a scaled value to 32 bits, and one of 48 bits must fit. Whether that could
/// change a result of the source.
static bool mayOverflow(const Scaling &scaling, const Saturation &saturation, KnownValues &known) {
  Value input = scaling.input.value;
  unsigned width = input.getType().getIntOrFloatBitWidth();
  bool wrapsAlike = width <= 32 && saturation.scaled.getType().isInteger(32);
  if (wrapsAlike || saturation.scaled.getDefiningOp<tosa::ApplyScaleOp>())
    return false;
  // A zero point doubles the range of a narrow input.
  double largest = width < 32 ? std::exp2(width) : std::exp2(width - 1) - 1;
  if (std::optional<Access> access = known.accessOf(input); access && width >= 32)
    largest = std::min(largest, largestMagnitude(access->tensor));
  auto fits = [&](Ints cells) -> std::optional<Cell> {
    double product = largest * static_cast<double>(cells[0]);
    double scaled = std::ldexp(product, -static_cast<int>(cells[1]));
    return product <= 0x1p62 && scaled + std::abs(saturation.zeroPoint) <= INT32_MAX
               ? std::optional(0)
               : std::nullopt;
  };
  return !Grid::combine(scaling.shift.type, {&scaling.multiplier, &scaling.shift}, fits);
}

static std::optional<Step> matchRescale(Value scalar, KnownValues &known) {
  std::optional<Saturation> saturation = matchSaturation(scalar, known);
  std::optional<Scaling> scaling =
      saturation ? matchScaling(saturation->scaled, known) : std::nullopt;
  if (!scaling)
    return std::nullopt;
  auto [scaled, element, zeroPoint, low, high] = *saturation;
  RescaleOptions options{.doubleRound = scaling->doubleRound,
                         .outputUnsigned = !element.isInteger(32) &&
                                           std::pair(low, high) == rangeOf(element, true)};
  if (low > high || !llvm::all_of(Ints{low, high, zeroPoint}, [&](int64_t value) {
        return holds(element, options.outputUnsigned, value);
      }))
    return std::nullopt;
  if (std::optional<Step> average = matchAverage(*scaling, *saturation, known))
    return average;
  options.zeroPoints = {.input = peelZeroPoint(scaling->input, known), .output = zeroPoint};
  options.inputUnsigned = scaling->input.isUnsigned;
  if ((options.inputUnsigned && scaling->input.value.getType().getIntOrFloatBitWidth() > 16) ||
      mayOverflow(*scaling, *saturation, known))
    return std::nullopt;
  return Step{
      {scaling->input.value}, [=, scaling = *scaling](ImportBuilder &builder, ValueRange tensors) {
        SmallVector<int64_t> shape(shapeOf(tensors.front()));
        for (auto [size, a, b] :
             llvm::zip_equal(shape, scaling.multiplier.shape, scaling.shift.shape))
          size = std::max({size, a, b});
        // Constant factors never fail.
        Value result = *builder.rescale(builder.tile(tensors.front(), shape),
                                        materialize(builder, scaling.multiplier),
                                        materialize(builder, scaling.shift), element, options);
        return options.outputUnsigned ? result : builder.clamp(result, low, high);
      }};
}

/// `tosa.mul` with a shift scales one tensor by another.
static std::optional<Step> matchShiftedProduct(Value scalar, KnownValues &known) {
  auto op = scalar.getDefiningOp<tosa::ApplyScaleOp>();
  arith::ShRSIOp divide = wideShiftOf(scalar);
  const Grid *grid = op       ? known.lookup(op.getShift())
                     : divide ? known.lookup(divide.getRhs())
                              : nullptr;
  if (!grid || !grid->isUniform() || !allWithin(*grid, 1, 62))
    return std::nullopt;
  int64_t shift = grid->cells.front();
  std::array<Narrow, 2> factors;
  if (op) {
    if (op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND && shift > 31)
      return std::nullopt;
    factors = {{{op.getValue()}, {op.getMultiplier()}}};
  } else {
    Value sum = divide.getLhs();
    if (peel<arith::AddIOp>(sum, known) != int64_t{1} << (shift - 1) ||
        !sum.getDefiningOp<arith::MulIOp>())
      return std::nullopt;
    llvm::transform(sum.getDefiningOp()->getOperands(), factors.begin(), beforeWidening);
  }
  if (llvm::any_of(factors, [](Narrow factor) {
        return factor.isUnsigned || factor.value.getType().getIntOrFloatBitWidth() > 32;
      }))
    return std::nullopt;
  return Step{{factors[0].value, factors[1].value},
              [=](ImportBuilder &builder, ValueRange tensors) {
                return builder.elementwise(ElementwiseKind::Mul, tensors, scalar.getType(), shift);
              }};
}

std::optional<Step> matchFixedPoint(Value scalar, KnownValues &known) {
  std::optional<Step> rescale = matchRescale(scalar, known);
  return rescale ? rescale : matchShiftedProduct(scalar, known);
}

} // namespace accel::linalg_import
