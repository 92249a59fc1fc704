// Gives a program its function's names, scales and variables.
#include "GraphBuilder.h"

#include "accel/Dialect/Accel/Signature.h"

using namespace mlir;

namespace accel::lowering {

static void describe(isa::HostTensor &tensor, DictionaryAttr attributes) {
  if (!attributes)
    return;
  for (StringRef key : {StringRef("tosa.tensor_name"), StringRef(nameAttrName)})
    if (auto name = attributes.getAs<StringAttr>(key))
      tensor.name = name.str();
  if (auto scale = attributes.getAs<FloatAttr>(scaleAttrName))
    tensor.scale = scale.getValueAsDouble();
  if (auto zeroPoint = attributes.getAs<IntegerAttr>(zeroPointAttrName))
    tensor.zeroPoint = zeroPoint.getValue().getSExtValue();
}

LogicalResult describeSignature(func::FuncOp function, isa::Program &program) {
  for (auto [index, tensor] : llvm::enumerate(program.inputs))
    describe(program.tensors[tensor], function.getArgAttrDict(index));
  for (auto [index, tensor] : llvm::enumerate(program.outputs))
    describe(program.tensors[tensor], function.getResultAttrDict(index));
  program.combinesEntries = function->hasAttr(combinesEntriesAttrName);

  size_t count = countVariables(function);
  if (function.getArgumentTypes().take_back(count) != function.getResultTypes().take_back(count))
    return function.emitError("the last results must have the types of the variables");
  for (auto [argument, tensor, next] : llvm::zip_equal(
           function.getArguments().take_back(count), ArrayRef(program.inputs).take_back(count),
           ArrayRef(program.outputs).take_back(count))) {
    FailureOr<ConstantData> initial =
        readConstant(argument, function.getArgAttr(argument.getArgNumber(), stateAttrName));
    if (failed(initial))
      return failure();
    bool isZero = llvm::none_of(initial->bytes, llvm::identity());
    program.variables.push_back({tensor, next, isZero ? isa::Bytes() : bytesOf(*initial)});
  }
  program.inputs.resize(program.inputs.size() - count);
  program.outputs.resize(program.outputs.size() - count);
  return success();
}

} // namespace accel::lowering
