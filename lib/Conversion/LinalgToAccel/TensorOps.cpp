// Imports the ops of the `tensor` dialect, which only move elements.
#include "Patterns.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace accel::linalg_import {
namespace {

/// Positions `start + i * step` for i below `size`, on each axis.
struct Slice {
  SmallVector<int64_t> starts;
  SmallVector<int64_t> sizes;
  SmallVector<int64_t> steps;
};

/// One `tensor.insert_slice`.
struct Insertion {
  Value source;
  Slice part;
};

} // namespace

static std::optional<SmallVector<int64_t>> knownIndices(ArrayRef<OpFoldResult> indices) {
  KnownValues known;
  SmallVector<int64_t> result;
  for (OpFoldResult index : indices) {
    auto value = dyn_cast<Value>(index);
    const Grid *grid = value ? known.lookup(value) : nullptr;
    std::optional<int64_t> number = grid ? grid->cells.front() : getConstantIntValue(index);
    if (!number)
      return std::nullopt;
    result.push_back(*number);
  }
  return result;
}

/// The part of a slice op, if it is known and lies within `whole`.
static std::optional<Slice> sliceOf(OffsetSizeAndStrideOpInterface op, Value whole) {
  auto starts = knownIndices(op.getMixedOffsets()), sizes = knownIndices(op.getMixedSizes()),
       steps = knownIndices(op.getMixedStrides());
  if (!starts || !sizes || !steps || llvm::is_contained(*steps, 0) ||
      !verifyInBoundsSlice(shapeOf(whole), *starts, *sizes, *steps).isValid)
    return std::nullopt;
  return Slice{*starts, *sizes, *steps};
}

template <typename Op>
static LogicalResult importReshape(Op op, PatternRewriter &rewriter) {
  // The shape operand of a `tensor.reshape` does not matter, as the result's type is static.
  Value source = op->getOperand(0);
  if (!isImportable(op) && !(isa<FunctionOpInterface>(op->getParentOp()) &&
                             isImportable(source.getType()) && isImportable(op.getType())))
    return rewriter.notifyMatchFailure(op, "is not importable");
  ImportBuilder builder(rewriter, op);
  return builder.replace(builder.reshape(source, shapeOf(op)));
}

static LogicalResult importConcat(tensor::ConcatOp op, PatternRewriter &rewriter) {
  if (!isImportable(op))
    return rewriter.notifyMatchFailure(op, "is not importable");
  ImportBuilder builder(rewriter, op);
  return builder.replace(builder.concat(op.getInputs(), static_cast<int64_t>(op.getDim())));
}

static LogicalResult importSplat(tensor::SplatOp op, PatternRewriter &rewriter) {
  std::optional<double> value = KnownValues().getUniform(op.getInput());
  if (!isImportable(op) || !value)
    return rewriter.notifyMatchFailure(op, "is not an importable constant");
  ImportBuilder builder(rewriter, op);
  return builder.replace(builder.constant(shapeOf(op), op.getInput().getType(), *value));
}

static LogicalResult importPad(tensor::PadOp op, PatternRewriter &rewriter) {
  if (!isImportable(op))
    return rewriter.notifyMatchFailure(op, "is not importable");
  auto before = knownIndices(op.getMixedLowPad()), after = knownIndices(op.getMixedHighPad());
  std::optional<double> value =
      KnownValues().getUniform(op.getBody()->getTerminator()->getOperand(0));
  if (!before || !after || !value)
    return rewriter.notifyMatchFailure(op, "the padding is not constant");
  for (auto [from, to, low, high] :
       llvm::zip_equal(shapeOf(op.getSource()), shapeOf(op), *before, *after))
    if (!llvm::isInt<32>(low) || !llvm::isInt<32>(high) || from + low + high != to)
      return rewriter.notifyMatchFailure(op, "the padding does not give the result's shape");
  ImportBuilder builder(rewriter, op);
  return builder.replace(builder.pad(op.getSource(), *before, *after, *value));
}

static LogicalResult importExtractSlice(tensor::ExtractSliceOp op, PatternRewriter &rewriter) {
  std::optional<Slice> part = isImportable(op) ? sliceOf(op, op.getSource()) : std::nullopt;
  if (!part)
    return rewriter.notifyMatchFailure(op, "is not an importable slice at constant positions");
  ImportBuilder builder(rewriter, op);
  Value slice = builder.slice(op.getSource(), part->starts, part->sizes, part->steps);
  return builder.replace(builder.reshape(slice, shapeOf(op)));
}

/// For each position of an axis of `size`, its position in the part, or -1.
static SmallVector<int32_t> positionsIn(const Slice &part, size_t axis, int64_t size) {
  SmallVector<int32_t> positions(size, -1);
  for (int32_t position : llvm::seq<int32_t>(part.sizes[axis]))
    positions[part.starts[axis] + position * part.steps[axis]] = position;
  return positions;
}

/// `source` at the positions of `part` in a tensor of `shape`, with `padValue` around it.
static Value spread(ImportBuilder &builder, Value source, const Slice &part, Ints shape,
                    double padValue) {
  for (auto [axis, size] : llvm::enumerate(shape))
    source = builder.gather(source, axis, positionsIn(part, axis, size), padValue);
  return source;
}

/// The axis along which all of `insertions` are contiguous parts, if they span every other axis.
static std::optional<int64_t> concatAxis(ArrayRef<Insertion> insertions, Ints shape) {
  for (int64_t axis : llvm::seq(std::ssize(shape)))
    if (llvm::all_of(insertions, [&](const Insertion &insertion) {
          SmallVector<int64_t> sizes = insertion.part.sizes;
          sizes[axis] = shape[axis];
          return Ints(sizes) == shape && llvm::count(insertion.part.steps, 1) == std::ssize(shape);
        }))
      return axis;
  return std::nullopt;
}

/// Joins the parts of `base` and `insertions` that no later insertion covers.
static Value concatParts(ImportBuilder &builder, Value base, ArrayRef<Insertion> insertions,
                         int64_t axis) {
  SmallVector<const Insertion *> owners(shapeOf(base)[axis]);
  for (const Insertion &insertion : insertions)
    std::fill_n(&owners[insertion.part.starts[axis]], insertion.part.sizes[axis], &insertion);
  SmallVector<Value> parts;
  for (int32_t position = 0; position < std::ssize(owners);) {
    const Insertion *owner = owners[position];
    SmallVector<int32_t> indices;
    for (; position < std::ssize(owners) && owners[position] == owner; ++position)
      indices.push_back(position - static_cast<int32_t>(owner ? owner->part.starts[axis] : 0));
    parts.push_back(builder.gather(owner ? owner->source : base, axis, indices));
  }
  return builder.concat(parts, axis);
}

static Value overlay(ImportBuilder &builder, Value base, const Insertion &insertion) {
  Ints shape = shapeOf(base);
  const Slice &part = insertion.part;
  if (std::optional<double> splat = getSplatValue(base))
    return spread(builder, insertion.source, part, shape, *splat);
  Value inside = builder.constant(part.sizes, IntegerType::get(base.getContext(), 1), 1.0);
  return builder.elementwise(ElementwiseKind::Select,
                             {spread(builder, inside, part, shape, 0),
                              spread(builder, insertion.source, part, shape, 0), base});
}

static std::optional<Slice> importableSlice(tensor::InsertSliceOp op) {
  return op && isImportable(op) ? sliceOf(op, op.getDest()) : std::nullopt;
}

/// A chain of insertions is imported at its end, as one concat where it is one.
static LogicalResult importInsertSlices(tensor::InsertSliceOp last, PatternRewriter &rewriter) {
  if (last->hasOneUse())
    if (auto next = dyn_cast<tensor::InsertSliceOp>(*last->user_begin());
        importableSlice(next) && next.getDest() == last)
      return rewriter.notifyMatchFailure(last, "the chain goes on");
  SmallVector<Insertion> insertions;
  Value result = last;
  while (std::optional<Slice> part =
             importableSlice(result.getDefiningOp<tensor::InsertSliceOp>())) {
    auto op = result.getDefiningOp<tensor::InsertSliceOp>();
    insertions.insert(insertions.begin(), {op.getSource(), *part});
    result = op.getDest();
  }
  if (insertions.empty())
    return rewriter.notifyMatchFailure(last, "is not an importable slice at constant positions");
  ImportBuilder builder(rewriter, last);
  for (Insertion &insertion : insertions)
    insertion.source = builder.reshape(insertion.source, insertion.part.sizes);
  if (result.getDefiningOp<tensor::EmptyOp>())
    result = builder.constant(shapeOf(result), elementOf(result), 0.0);
  bool isPad = insertions.size() == 1 && getSplatValue(result);
  if (std::optional<int64_t> axis = concatAxis(insertions, shapeOf(result)); axis && !isPad)
    return builder.replace(concatParts(builder, result, insertions, *axis));
  for (const Insertion &insertion : insertions)
    result = overlay(builder, result, insertion);
  return builder.replace(result);
}

void populateTensorPatterns(RewritePatternSet &patterns) {
  patterns.add(importReshape<tensor::ExpandShapeOp>);
  patterns.add(importReshape<tensor::CollapseShapeOp>);
  patterns.add(importReshape<tensor::ReshapeOp>);
  patterns.add(importReshape<tensor::CastOp>);
  patterns.add(importConcat);
  patterns.add(importSplat);
  patterns.add(importPad);
  patterns.add(importExtractSlice);
  patterns.add(importInsertSlices);
}

} // namespace accel::linalg_import
