// Lowers the nodes in order, and keeps unsigned tensors from the patterns.
#include "accel/Conversion/OnnxToTosa.h"

#include "IntegerLayers.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace accel::onnx {

static const Patterns &allPatterns() {
  static const Patterns patterns = [] {
    Patterns all;
    for (auto add : {addConvs, addElementwise, addIndexing, addMoves, addPools, addProducts,
                     addQuantization, addRecurrent, addReductions, addResize})
      add(all);
    return all;
  }();
  return patterns;
}

static bool isNode(Operation *op) { return op && op->getName().getDialectNamespace() == "onnx"; }

static bool isUnsigned(Value value) { return getElementTypeOrSelf(value).isUnsignedInteger(); }

static double halfRangeOf(Value value) {
  return std::exp2(typeOf(value).getElementTypeBitWidth() - 1);
}

/// From unsigned values to signed ones that are lower by half the range, or back.
static Value shiftRange(Builder &b, Value value, Type element) {
  auto half = static_cast<int64_t>(halfRangeOf(value));
  bool toUnsigned = element.isUnsignedInteger();
  if (std::optional<ConstantData> data = getConstantData(value); data && !toUnsigned) {
    std::vector<uint8_t> bytes = data->bytes.vec();
    for (size_t top = byteSize(data->element) - 1; top < bytes.size();
         top += byteSize(data->element))
      bytes[top] ^= 0x80;
    return b.constant(toAttribute(ConstantData::own(data->type.clone(element), std::move(bytes))));
  }
  return b.moveZeroPoint(value, element, toUnsigned ? 0 : half, toUnsigned ? half : 0);
}

/// Runs `pattern` on `inputs`, which stand for the operands of `op` as `Tensor::value` does.
static Results run(OpBuilder &builder, const Pattern &pattern, Operation *op,
                   SmallVector<Value> inputs) {
  OnnxNode n(builder, op, std::move(inputs));
  bool computes = !(pattern.traits & Orders);
  for (auto [input, operand] : llvm::zip(n.inputs, op->getOperands()))
    if (computes && isUnsigned(operand))
      input = n.add(n.cast(input, n.integerType(32)), halfRangeOf(operand));
  auto isWidened = [&](Value value) {
    return (pattern.traits & Widens) && getElementTypeOrSelf(value).isFloat(16);
  };
  for (Value &input : n.inputs)
    if (input && isWidened(input))
      input = n.cast(input, n.floatType());
  Results results = pattern.lower(n);
  for (auto [value, result] : llvm::zip(results.values, op->getResults()))
    if (isWidened(result))
      value = n.cast(value, elementOf(result));
  for (auto [value, result] : llvm::zip(results.values, op->getResults()))
    if (computes && isUnsigned(result))
      value = n.cast(n.sub(value, halfRangeOf(result)),
                     n.integerType(typeOf(result).getElementTypeBitWidth()));
  return results;
}

namespace {

class Lowering {
public:
  explicit Lowering(MLIRContext *context) : builder(context) {}

  LogicalResult lower(Operation *op) {
    auto refuse = [&] {
      return emitError(op->getLoc(), "cannot compile this ")
             << op->getName().stripDialect() << ": ";
    };
    auto entry = allPatterns().find(op->getName().stripDialect());
    if (entry == allPatterns().end())
      return refuse() << "accel has no such op";
    const Pattern &pattern = entry->second;
    builder.setInsertionPoint(op);
    auto inputs = llvm::map_to_vector(
        op->getOperands(), [&](Value operand) { return tensorOf(operand, op->getLoc()); });
    OnnxNode n(builder, op,
               llvm::map_to_vector(inputs, [](const Tensor &input) { return input.value; }));
    Relower relower = [this, &pattern, op](SmallVector<Value> values) {
      return run(builder, pattern, op, std::move(values));
    };
    Results lowered = relower(n.inputs);
    if (lowered.refusal)
      return refuse() << lowered.refusal;

    SmallVector<Tensor> results(op->getNumResults());
    for (auto [tensor, value, result] : llvm::zip(results, lowered.values, op->getResults())) {
      if (isa<NoneType>(result.getType()))
        continue;
      if (shapeOf(value) != shapeOf(result) ||
          (!isUnsigned(result) && value.getType() != result.getType()))
        return refuse() << "it gives " << value.getType() << ", but the model says "
                        << result.getType();
      tensor.value = value;
    }
    if (results.front().value)
      lowerOnIntegers(n, pattern, relower, inputs, results);
    for (auto [tensor, result] : llvm::zip_equal(results, op->getResults())) {
      if (!tensor.value && !result.use_empty())
        return refuse() << "its result " << result.getResultNumber() << " is used";
      if (tensor.value)
        result.replaceUsesWithIf(isUnsigned(result) ? shiftRange(n, tensor.value, elementOf(result))
                                                    : tensor.value,
                                 [](OpOperand &use) { return !isNode(use.getOwner()); });
      tensors[result] = std::move(tensor);
    }
    return success();
  }

private:
  Tensor tensorOf(Value operand, Location loc) {
    if (isa<NoneType>(operand.getType()))
      return {};
    auto [entry, isNew] = tensors.try_emplace(operand, Tensor{operand});
    if (Builder b(builder, loc); isNew && isUnsigned(operand))
      entry->second.value =
          shiftRange(b, operand, b.integerType(typeOf(operand).getElementTypeBitWidth()));
    return entry->second;
  }

  OpBuilder builder;
  DenseMap<Value, Tensor> tensors;
};

} // namespace
} // namespace accel::onnx

LogicalResult accel::lowerOnnx(func::FuncOp function) {
  function.getContext()
      ->loadDialect<arith::ArithDialect, cf::ControlFlowDialect, linalg::LinalgDialect,
                    math::MathDialect, tensor::TensorDialect, tosa::TosaDialect>();
  onnx::Lowering lowering(function.getContext());
  for (Operation &op : function.front())
    if (onnx::isNode(&op) && op.getNumOperands() > 0 && failed(lowering.lower(&op)))
      return failure();
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(function.front())))
    if (onnx::isNode(&op) || isOpTriviallyDead(&op))
      op.erase();
  return verify(function);
}

std::vector<std::string> accel::listOnnxOps() {
  return {onnx::allPatterns().keys().begin(), onnx::allPatterns().keys().end()};
}
