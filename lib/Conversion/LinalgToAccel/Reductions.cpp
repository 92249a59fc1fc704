// Imports pools and reductions.
#include "Loops.h"
#include "Patterns.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace accel::linalg_import {
namespace {

/// `init`, combined with elements of `input`.
struct Reduction {
  PoolKind kind = PoolKind::Sum;
  Operand input;
  Operand init;

  Type getElement() const { return elementOf(init.value); }
  /// The type of a sum, where the machine widens its terms.
  Type getWideElement() const {
    return getElement().isInteger(32) && isSum() ? getElement() : Type();
  }
  bool isSum() const { return kind == PoolKind::Sum; }
  bool isFloatSum() const { return isSum() && getElement().isFloat(); }
  /// The machine sums floats into their own type only.
  Value widen(ImportBuilder &builder, Value terms) const {
    return isFloatSum() ? builder.elementwise(ElementwiseKind::Cast, terms, getElement()) : terms;
  }
  /// The initial value, if it is the same everywhere.
  std::optional<double> getStart() const {
    return init.value.getDefiningOp<tensor::EmptyOp>() ? getNeutral() : getSplatValue(init.value);
  }
  double getNeutral() const { return identityOf(kind, getElement()); }
};

} // namespace

static std::optional<PoolKind> kindOf(Operation *combiner) {
  for (PoolKind kind : {PoolKind::Sum, PoolKind::Max, PoolKind::Min})
    if (combiner && kindOfScalarOp(combiner->getName().getStringRef()) == combinerOf(kind))
      return kind;
  return std::nullopt;
}

static std::optional<Reduction> matchReduction(linalg::LinalgOp op, unsigned result) {
  Operation *combiner = op.getBlock()->getTerminator()->getOperand(result).getDefiningOp();
  std::optional<PoolKind> kind = kindOf(combiner);
  Value term = kind ? otherOperand(combiner, op.getRegionOutputArgs()[result]) : nullptr;
  if (!term)
    return std::nullopt;
  Narrow narrow = beforeWidening(term);
  OpOperand *source = KnownValues(op).operandOf(narrow.value);
  std::optional<Operand> input = Operand::of(op, source);
  std::optional<Operand> init = Operand::of(op, op.getDpsInitOperand(result));
  if (!input || !init || !op.isDpsInput(source) || narrow.isUnsigned || !init->windows.empty() ||
      !isImportable(input->value.getType()) || !isImportable(init->value.getType()))
    return std::nullopt;
  Reduction reduction{*kind, *input, *init};
  unsigned width = term.getType().getIntOrFloatBitWidth();
  if (width < 8 || width > 32 ||
      (narrow.value != term && !reduction.getWideElement() && !reduction.isFloatSum()))
    return std::nullopt;
  // A loop that the input does not follow would repeat its elements.
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges())) {
    auto isTap = [&](WindowLoops window) { return std::cmp_equal(window.tap, loop); };
    if (size > 1 && !input->follows(loop) && llvm::none_of(input->windows, isTap))
      return std::nullopt;
  }
  return reduction;
}

/// Moves the pads of `input` into `window`, where they take no part in the result: zeros in a sum,
/// and values that the initial one beats. No window may lie wholly in the padding.
static Value absorbPadding(ImportBuilder &builder, const Reduction &r, const Plane &plane,
                           Value input, Window &window) {
  auto map = input.getDefiningOp<PixelMapOp>();
  if (!map || llvm::is_contained(map.getImages(), -1))
    return input;
  double pad = map.getPadValue(), start = r.getStart().value_or(r.getNeutral());
  if (r.isSum() ? pad != 0 : !(r.kind == PoolKind::Max ? pad <= start : pad >= start))
    return input;
  std::array<ArrayRef<int32_t>, 3> pixels = map.getAxes();
  Window padded = window;
  for (size_t axis : {0, 1}) {
    ArrayRef<int32_t> &entries = pixels[axis + 1];
    WindowAxis &along = padded[axis];
    int64_t reach = along.span(plane.positions[axis]);
    along.padBefore = std::ssize(entries.take_while([](int32_t entry) { return entry < 0; }));
    entries = entries.drop_front(along.padBefore);
    while (!entries.empty() && entries.back() < 0)
      entries = entries.drop_back();
    if (llvm::is_contained(entries, -1) ||
        llvm::any_of(llvm::seq(plane.positions[axis]), [&](int64_t position) {
          return along.countPixels(position, std::ssize(entries)) == 0;
        }))
      return input;
    along.padAfter = std::max<int64_t>(0, reach - along.padBefore - std::ssize(entries));
  }
  window = padded;
  SmallVector<int64_t> shape = {std::ssize(pixels[0]), std::ssize(pixels[1]), std::ssize(pixels[2]),
                                channelsOf(input)};
  return builder.create<PixelMapOp>(typeOf(input).clone(shape), map.getInput(), pixels[0],
                                    pixels[1], pixels[2], 0.0);
}

static FailureOr<Value> buildPool(ImportBuilder &builder, const Reduction &r, Ints sizes) {
  std::optional<Plane> plane = Plane::of(r.input.windows, sizes);
  if (!plane || llvm::any_of(r.input.windows, [&](WindowLoops window) {
        return r.init.follows(window.tap) || !r.init.follows(window.position);
      }))
    return failure();
  auto [lines, columns] = plane->windows;
  Loops others;
  for (int64_t loop : r.input.loops) {
    if (loop == noLoop || loop == lines.position || loop == columns.position)
      continue;
    if (!r.init.follows(loop) && sizes[loop] > 1)
      return failure();
    others.push_back(loop);
  }
  // Every named layout has the images first.
  Loops batch;
  if (others.size() > 1) {
    batch.push_back(others.front());
    others.erase(others.begin());
  }
  SmallVector<Loops> groups = {batch, {lines.position}, {columns.position}, others};
  Window window = plane->getWindow();
  Value input = plane->trim(builder, r.input.arrange(builder, groups));
  input = absorbPadding(builder, r, *plane, input, window);
  Value pooled = builder.pool(r.kind, r.widen(builder, input), window, {}, r.getWideElement());
  return r.init.restore(builder, pooled, groups);
}

static FailureOr<Value> buildReduction(ImportBuilder &builder, const Reduction &r, Ints sizes) {
  SmallVector<int64_t> axes;
  for (auto [axis, loop] : llvm::enumerate(r.input.loops))
    if (loop != noLoop && !r.init.follows(loop))
      axes.push_back(static_cast<int64_t>(axis));
  FailureOr<Value> reduced =
      builder.reduce(r.kind, r.widen(builder, r.input.value), axes, r.getWideElement());
  if (failed(reduced))
    return failure();
  SmallVector<Loops> order;
  for (int64_t loop : r.init.loops)
    order.push_back({loop});
  return Operand{*reduced, r.input.loops}.arrange(builder, order);
}

static Value includeInit(ImportBuilder &builder, const Reduction &r, Value value) {
  if (r.getStart() == r.getNeutral())
    return value;
  return builder.elementwise(combinerOf(r.kind), {value, dropRepeats(builder, r.init.value)});
}

LogicalResult importSoftmax(linalg::SoftmaxOp op, PatternRewriter &rewriter) {
  using enum ElementwiseKind;
  Value x = op.getInput();
  if (op->getNumResults() != 1 || !isImportable(op) || !elementOf(x).isFloat())
    return rewriter.notifyMatchFailure(op, "is not on a tensor of the machine's floats");
  ImportBuilder builder(rewriter, op);
  auto axis = static_cast<int64_t>(op.getDimension());
  Value powers = builder.elementwise(
      Exp, builder.elementwise(Sub, {x, *builder.reduce(PoolKind::Max, x, axis)}));
  return builder.replace(
      builder.elementwise(Div, {powers, *builder.reduce(PoolKind::Sum, powers, axis)}));
}

LogicalResult importReduction(linalg::LinalgOp op, PatternRewriter &rewriter) {
  // Exporters compute a maximum together with its index, which is often unused.
  auto used = llvm::filter_to_vector(op->getResults(), [](Value v) { return !v.use_empty(); });
  if (used.size() != 1)
    return rewriter.notifyMatchFailure(op, "needs exactly one result in use");
  std::optional<Reduction> r = matchReduction(op, used.front().getResultNumber());
  if (!r)
    return rewriter.notifyMatchFailure(op, "is no sum, maximum or minimum of one tensor");
  ImportBuilder builder(rewriter, op);
  FailureOr<Value> value = (r->input.windows.empty() ? buildReduction : buildPool)(
      builder, *r, op.getStaticLoopRanges());
  if (failed(value))
    return rewriter.notifyMatchFailure(op, "the machine cannot reduce along these axes");
  Value result = includeInit(builder, *r, *value);
  if (op->getNumResults() == 1)
    return builder.replace(result);
  rewriter.replaceAllUsesWith(used.front(), result);
  rewriter.eraseOp(op);
  return success();
}

} // namespace accel::linalg_import
