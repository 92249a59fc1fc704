// The pass, and TOSA's constants and rearrangements.
#include "accel/Conversion/Import.h"
#include "accel/Conversion/TosaBuilder.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_CONVERTACCELTOTOSA
#include "accel/Conversion/ExportPasses.h.inc"

Value TosaBuilder::constant(DenseElementsAttr values) {
  return create<tosa::ConstOp>(values.getType(), values);
}

Value TosaBuilder::shape(Ints sizes) {
  auto type = tosa::shapeType::get(builder.getContext(), static_cast<int>(sizes.size()));
  return create<tosa::ConstShapeOp>(type, builder.getIndexTensorAttr(sizes));
}

Value TosaBuilder::zeroPoint(Type element, int64_t value) {
  return constant(1, element, static_cast<double>(value));
}

Value TosaBuilder::transpose(Value input, Ints permutation) {
  return create<tosa::TransposeOp>(
      typeOf(input).clone(applyPermutation(shapeOf(input), permutation)), input,
      llvm::to_vector_of<int32_t>(permutation));
}

Value TosaBuilder::buildSlice(Value input, int64_t axis, int64_t first, int64_t count,
                              int64_t step) {
  RankedTensorType type = withSize(input, axis, count);
  if (step == 1) {
    SmallVector<int64_t> starts;
    // Back ends copy a slice of a slice.
    if (auto inner = input.getDefiningOp<tosa::SliceOp>();
        inner && tosa::getConstShapeValues(inner.getStart().getDefiningOp(), starts))
      input = inner.getInput1();
    starts.resize(type.getRank());
    starts[axis] += first;
    return create<tosa::SliceOp>(type, input, shape(starts), shape(type.getShape()));
  }
  // TOSA's slice has no step, so take the first of every `step` positions.
  int64_t present = std::min(count * step, shapeOf(input)[axis] - first);
  Value span = padAxis(slice(input, axis, first, present), axis, 0, count * step - present, 0);
  return reshape(slice(reshape(span, splitAxis(span, axis, count, step)), axis + 1, 0, 1),
                 type.getShape());
}

Value TosaBuilder::buildReshape(Value input, RankedTensorType type) {
  return create<tosa::ReshapeOp>(type, input, shape(type.getShape()));
}

/// A concat with constants, because MLIR 22's `--tosa-validate` refuses any `tosa.pad` of rank 4.
Value TosaBuilder::buildPad(Value input, Ints before, Ints after, double value, RankedTensorType) {
  for (int64_t axis : llvm::seq(std::ssize(before))) {
    auto margin = [&](int64_t size) {
      return constant(withSize(input, axis, size).getShape(), elementOf(input), value);
    };
    SmallVector<Value> parts = {input};
    if (before[axis] > 0)
      parts.insert(parts.begin(), margin(before[axis]));
    if (after[axis] > 0)
      parts.push_back(margin(after[axis]));
    input = concat(parts, axis);
  }
  return input;
}

Value TosaBuilder::buildConcat(ValueRange inputs, int64_t axis) {
  // MAX_TENSOR_LIST_SIZE of TOSA's level 8K.
  constexpr size_t mostOperands = 64;
  if (inputs.size() <= mostOperands)
    return create<tosa::ConcatOp>(inputs, static_cast<uint32_t>(axis));
  SmallVector<Value> parts;
  for (size_t first = 0; first < inputs.size(); first += mostOperands)
    parts.push_back(concat(inputs.drop_front(first).take_front(mostOperands), axis));
  return concat(parts, axis);
}

Value TosaBuilder::broadcast(Value input, int64_t axis, int64_t size) {
  SmallVector<int64_t> multiples(shapeOf(input).size(), 1);
  multiples[axis] = size;
  return create<tosa::TileOp>(withSize(input, axis, size), input, shape(multiples));
}

bool TosaBuilder::canGather(Type element) const {
  return element.isFloat() || llvm::any_of(ArrayRef{8U, 16U, 32U}, [&](unsigned bits) {
           return element.isSignlessInteger(bits);
         });
}

/// TOSA gathers the lines of a matrix.
Value TosaBuilder::buildGather(Value input, int64_t axis, ArrayRef<int32_t> indices) {
  Ints whole = shapeOf(input);
  int64_t before = llvm::product_of(whole.take_front(axis)), count = std::ssize(indices),
          after = llvm::product_of(whole.drop_front(axis + 1));
  auto swap = [&](Value value) { return before == 1 ? value : transpose(value, {1, 0, 2}); };
  Value lines =
      reshape(swap(reshape(input, {before, whole[axis], after})), {1, whole[axis], before * after});
  Value positions = constant(
      DenseElementsAttr::get(RankedTensorType::get({1, count}, builder.getI32Type()), indices));
  Value picked = create<tosa::GatherOp>(withSize(lines, 1, count), lines, positions);
  return reshape(swap(reshape(picked, {count, before, after})),
                 withSize(input, axis, count).getShape());
}

void populateAccelToTosaPatterns(RewritePatternSet &patterns, ExportOptions options) {
  populateExportPatterns(
      patterns, StandardDialect::Tosa, options,
      [](OpBuilder &builder, Location loc) { return std::make_unique<TosaBuilder>(builder, loc); });
}

/// An import leaves such a constant where it has worked out an operand of an op that stays TOSA.
static void convertForTosaOps(arith::ConstantOp op) {
  auto isTosa = [](OpOperand &use) {
    return isa_and_present<tosa::TosaDialect>(use.getOwner()->getDialect());
  };
  auto values = dyn_cast<ElementsAttr>(op.getValue());
  if (values && llvm::any_of(op->getUses(), isTosa)) {
    OpBuilder builder(op);
    op.getResult().replaceUsesWithIf(
        tosa::ConstOp::create(builder, op.getLoc(), op.getType(), values), isTosa);
  }
  if (op->use_empty())
    op.erase();
}

LogicalResult exportToTosa(FunctionOpInterface function, ExportOptions options) {
  RewritePatternSet patterns(function.getContext());
  populateAccelToTosaPatterns(patterns, options);
  if (failed(importRestFor(function, StandardDialect::Tosa)) ||
      failed(exportWith(function, std::move(patterns))))
    return failure();
  function.walk(convertForTosaOps);
  return success();
}

namespace {

struct ConvertAccelToTosa : impl::ConvertAccelToTosaBase<ConvertAccelToTosa> {
  using Base::Base;

  void runOnOperation() override {
    auto convert = [&](auto function) { return exportToTosa(function, {assumeFinite}); };
    if (failed(forEachFunction(getOperation(), convert)))
      signalPassFailure();
  }
};

} // namespace
} // namespace accel
