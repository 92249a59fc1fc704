// The pass, and TOSA's constants and rearrangements.
#include "accel/Conversion/TosaBuilder.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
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
    SmallVector<int64_t> starts(type.getRank());
    starts[axis] = first;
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

void populateAccelToTosaPatterns(RewritePatternSet &patterns, ExportOptions options) {
  populateExportPatterns(patterns, options,
                         [](OpBuilder &builder, Location loc) -> std::unique_ptr<ExportBuilder> {
                           return std::make_unique<TosaBuilder>(builder, loc);
                         });
}

namespace {
struct ConvertAccelToTosa : impl::ConvertAccelToTosaBase<ConvertAccelToTosa> {
  using Base::Base;

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateAccelToTosaPatterns(patterns, {.assumeFinite = assumeFinite});
    if (failed(exportWith(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace

} // namespace accel
