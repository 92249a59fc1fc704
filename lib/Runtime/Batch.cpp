#include "Batch.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace accel {
namespace {

constexpr int64_t maxOutputBytes = int64_t{8} << 30;

/// How many times `given` holds `wanted` along the first axis; zero if it does not fit.
int64_t multipleOf(llvm::ArrayRef<int64_t> given, llvm::ArrayRef<int64_t> wanted) {
  if (given == wanted)
    return 1;
  if (given.size() != wanted.size() || given.drop_front() != wanted.drop_front() ||
      given[0] % wanted[0] != 0)
    return 0;
  return std::max<int64_t>(given[0] / wanted[0], 0);
}

llvm::StringRef hintAtShape(llvm::ArrayRef<int64_t> given, llvm::ArrayRef<int64_t> wanted) {
  if (!wanted.empty() && given == wanted.drop_front())
    return "; add the batch axis";
  if (given.size() == 4 && wanted.size() == 4 && given.drop_front() != wanted.drop_front() &&
      std::is_permutation(given.begin() + 1, given.end(), wanted.begin() + 1))
    return "; the axes are in another order (NCHW against NHWC?)";
  return wanted.empty() ? "" : ", or a multiple of that along the first axis";
}

llvm::Error checkInput(size_t index, const ArrayView &given, const isa::HostTensor &wanted) {
  if (static_cast<size_t>(given.type) >= enumNames<ElementType>.size())
    return makeError("input {0} has an unknown element type", index);
  // NumPy has no i48: it travels as int64.
  bool typeFits = given.type == wanted.type ||
                  (given.type == ElementType::I64 && wanted.type == ElementType::I48);
  bool shapeFits = multipleOf(given.shape, wanted.shape) != 0;
  if (!typeFits || !shapeFits)
    return makeError("input {0} has the wrong {1}: it is {2}, but the program takes {3}{4}", index,
                     typeFits ? "shape" : "type", printArrayType(given.type, given.shape),
                     printArrayType(wanted.type, wanted.shape),
                     typeFits ? hintAtShape(given.shape, wanted.shape) : "");
  if (arrayBytes(given.type, given.shape) != std::ssize(given.data))
    return makeError("input {0} has {1} bytes, but {2} takes {3}", index, given.data.size(),
                     printArrayType(given.type, given.shape), arrayBytes(given.type, given.shape));
  return llvm::Error::success();
}

} // namespace

llvm::Expected<int64_t> countRuns(const isa::Program &program, llvm::ArrayRef<ArrayView> inputs) {
  if (inputs.size() != program.inputs.size()) {
    auto typeOf = [&](int32_t input) {
      return printArrayType(program.tensors[input].type, program.tensors[input].shape);
    };
    return makeError("the program takes {0} input{1} ({2}), but was given {3}",
                     program.inputs.size(), program.inputs.size() == 1 ? "" : "s",
                     llvm::join(llvm::map_range(program.inputs, typeOf), ", "), inputs.size());
  }
  std::optional<int64_t> runs;
  for (auto [index, given, tensor] : llvm::enumerate(inputs, program.inputs)) {
    const isa::HostTensor &wanted = program.tensors[tensor];
    if (llvm::Error error = checkInput(index, given, wanted))
      return error;
    if (given.shape.empty())
      continue;
    int64_t multiple = multipleOf(given.shape, wanted.shape);
    if (runs && *runs != multiple)
      return makeError("input {0} holds {1} times the compiled batch, but those before it hold {2}",
                       index, multiple, *runs);
    if (multiple > 1 && program.combinesEntries)
      return makeError(
          "input {0} is {1}, but the program takes {2}. The model combines the entries "
          "along that first axis, so compile it for their number",
          index, printArrayType(given.type, given.shape),
          printArrayType(wanted.type, wanted.shape));
    runs = multiple;
  }
  return runs.value_or(1);
}

llvm::Expected<std::vector<Array>> allocateOutputs(const isa::Program &program, int64_t runs) {
  std::vector<Array> outputs;
  int64_t bytesLeft = maxOutputBytes;
  for (int32_t index : program.outputs) {
    const isa::HostTensor &tensor = program.tensors[index];
    int64_t bytes = arrayBytes(tensor.type, tensor.shape);
    if (bytes > bytesLeft / runs)
      return makeError("the outputs of {0} runs pass the limit of 8 GiB", runs);
    bytesLeft -= bytes * runs;
    Array output{tensor.type, tensor.shape, std::vector<uint8_t>(bytes * runs)};
    if (!output.shape.empty())
      output.shape[0] *= runs;
    else if (runs > 1)
      output.shape = {runs};
    outputs.push_back(std::move(output));
  }
  return outputs;
}

BatchItem sliceRun(llvm::ArrayRef<ArrayView> inputs, llvm::MutableArrayRef<Array> outputs,
                   int64_t run, int64_t runs) {
  auto part = [&](auto bytes) {
    return bytes.slice(run * (bytes.size() / runs), bytes.size() / runs);
  };
  BatchItem item;
  for (const ArrayView &input : inputs)
    item.inputs.push_back(input.shape.empty() ? input.data : part(input.data));
  for (Array &output : outputs)
    item.outputs.push_back(part(llvm::MutableArrayRef(output.data)));
  return item;
}

} // namespace accel
