// The builder's bookkeeping and its constants.
#include "accel/Conversion/ImportBuilder.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;

namespace accel {

static std::optional<ElementType> staticElementOf(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor || !tensor.hasStaticShape() || tensor.getEncoding())
    return std::nullopt;
  // Maps number their positions in 32 bits.
  uint64_t elements = 1;
  for (uint64_t size : tensor.getShape())
    elements = llvm::SaturatingMultiply(elements, size);
  if (elements == 0 || !llvm::isUInt<31>(elements))
    return std::nullopt;
  return elementTypeOf(tensor.getElementType());
}

bool isImportable(Type type) {
  return staticElementOf(type).value_or(ElementType::I64) != ElementType::I64;
}

bool isImportable(Operation *op) {
  if (!isa_and_present<FunctionOpInterface>(op->getParentOp()))
    return false;
  auto allTensors = [&](auto suits) {
    auto check = [&](Type type) { return !isa<ShapedType>(type) || suits(type); };
    return llvm::all_of(op->getOperandTypes(), check) && llvm::all_of(op->getResultTypes(), check);
  };
  if (allTensors([](Type type) { return isImportable(type); }))
    return true;
  return allTensors([](Type type) { return staticElementOf(type).has_value(); }) &&
         llvm::all_of(op->getOperands(), [](Value operand) {
           return !isa<ShapedType>(operand.getType()) || isConstantWithData(operand);
         });
}

ImportBuilder::ImportBuilder(RewriterBase &rewriter, Operation *source)
    : rewriter(rewriter), source(source), loc(source->getLoc()) {
  rewriter.setInsertionPoint(source);
}

Value ImportBuilder::finish(Operation *op) {
  SmallVector<OpFoldResult, 1> folded;
  if (isa<AccelDialect>(op->getDialect()) && succeeded(op->fold(folded)) && !folded.empty()) {
    auto value = cast<Value>(folded.front());
    rewriter.eraseOp(op);
    return value;
  }
  made.insert(op);
  return op->getResult(0);
}

LogicalResult ImportBuilder::replace(Value result) {
  if (result.getType() != source->getResult(0).getType()) {
    while (!made.empty())
      rewriter.eraseOp(made.pop_back_val());
    return rewriter.notifyMatchFailure(source, "its type does not follow from its operands");
  }
  Operation *heir = result.getDefiningOp();
  if (isa_and_present<RelayoutOp>(heir) && made.contains(heir->getOperand(0).getDefiningOp()))
    heir = heir->getOperand(0).getDefiningOp();
  if (made.contains(heir))
    for (NamedAttribute attr : source->getDiscardableAttrs())
      // The source dialect's own, such as linalg's cached indexing maps, describe that op only.
      if (attr.getNameDialect() != source->getDialect() &&
          attr.getName() != "linalg.memoized_indexing_maps")
        heir->setDiscardableAttr(attr.getName(), attr.getValue());
  rewriter.replaceOp(source, result);
  return success();
}

Value ImportBuilder::adopt(Value constant) {
  if (auto unsignedView = constant.getDefiningOp<RelayoutOp>())
    adopt(unsignedView.getInput());
  made.insert(constant.getDefiningOp());
  return constant;
}

Value ImportBuilder::constant(const ConstantData &data) {
  return adopt(createConstant(rewriter, loc, data));
}

Value ImportBuilder::constant(Ints shape, Type element, ArrayRef<double> values) {
  auto type = RankedTensorType::get(shape, element);
  return values.size() == 1 ? adopt(createSplat(rewriter, loc, type, values.front()))
                            : constant(ConstantData::of(type, values));
}

Value ImportBuilder::scalarLike(Value like, double value) {
  return constant(SmallVector<int64_t>(shapeOf(like).size(), 1), elementOf(like), value);
}

Value ImportBuilder::clone(Operation *op, ValueRange operands, Type type) {
  Operation *copy = rewriter.clone(*op);
  copy->setOperands(operands);
  copy->getResult(0).setType(type);
  made.insert(copy);
  return copy->getResult(0);
}

Value ImportBuilder::channelMap(ValueRange inputs, const ChannelMap &map) {
  if (map.isIdentity())
    return inputs.front();
  return create<ChannelMapOp>(withChannels(inputs.front(), map.size()), inputs, map.getEntries());
}

} // namespace accel
