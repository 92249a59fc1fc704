#include "Host.h"

#include "accel/Support/StridedCopy.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::interpreter {

template <typename Array>
static llvm::Error checkSizes(llvm::ArrayRef<Array> arrays, llvm::ArrayRef<int32_t> tensors,
                              const isa::Program &program, llvm::StringRef role) {
  if (arrays.size() != tensors.size())
    return makeError("the program has {0} {1}s, but {2} were given", tensors.size(), role,
                     arrays.size());
  for (auto [index, array, tensor] : llvm::enumerate(arrays, tensors))
    if (int64_t bytes = byteSizeOf(program.tensors[tensor]);
        std::cmp_not_equal(array.size(), bytes))
      return makeError("{0} {1} must have {2} bytes, not {3}", role, index, bytes, array.size());
  return llvm::Error::success();
}

Memory &Host::dramOf(int32_t device) const {
  return memories.at(device * program.target.coresPerDevice, isa::Memory::Dram);
}

llvm::Error Host::prepare() {
  auto endOf = [&](const auto &step) {
    return step.address + dramBytesOf(step, program.tensors[step.tensor]);
  };
  for (const isa::Phase &phase : program.phases)
    for (const isa::HostStep &any : phase.host)
      if (const auto *step = std::get_if<isa::Upload>(&any))
        dramOf(step->device).expectWrite(step->address, endOf(*step));
      else if (const auto *step = std::get_if<isa::Download>(&any))
        dramOf(step->device).expectRead(step->address, endOf(*step));

  for (const isa::Program &hostProgram : program.hostPrograms) {
    llvm::Expected<Machine> machine = Machine::create(hostProgram, {.simd = options.simd});
    if (!machine)
      return machine.takeError();
    machines.push_back(std::move(*machine));
  }

  for (auto [index, source] : llvm::enumerate(program.tensors)) {
    Tensor &tensor = tensors.emplace_back();
    tensor.contents = source.contents.data;
    if (!tensor.contents.empty() || llvm::is_contained(program.inputs, static_cast<int32_t>(index)))
      continue;
    if (llvm::Error error = Pages::allocate(byteSizeOf(source)).moveInto(tensor.storage))
      return error;
    tensor.contents = {tensor.storage.data(), static_cast<size_t>(tensor.storage.size())};
  }
  resetVariables();
  return llvm::Error::success();
}

void Host::resetVariables() {
  for (const isa::Variable &variable : program.variables) {
    Pages &value = tensors[variable.tensor].storage;
    std::fill(llvm::copy(variable.initial.data, value.data()), value.data() + value.size(), 0);
  }
}

llvm::Error Host::takeInputs(InputArrays inputs) {
  if (llvm::Error error = checkSizes(inputs, program.inputs, program, "input"))
    return error;
  for (auto [index, input] : llvm::zip_equal(program.inputs, inputs))
    tensors[index].contents = input;
  return llvm::Error::success();
}

llvm::Error Host::finish(OutputArrays outputs) {
  if (llvm::Error error = checkSizes(outputs, program.outputs, program, "output"))
    return error;
  for (auto [index, output] : llvm::zip_equal(program.outputs, outputs))
    llvm::copy(tensors[index].contents, output.begin());
  for (const isa::Variable &variable : program.variables)
    llvm::copy(tensors[variable.next].contents, tensors[variable.tensor].storage.data());
  return llvm::Error::success();
}

llvm::Error Host::call(const isa::HostCall &step) {
  if (!step.program && !options.hostCall)
    return makeError("the program has ops for the host, and nothing to run them");
  llvm::SmallVector<llvm::ArrayRef<uint8_t>> inputs;
  llvm::SmallVector<llvm::MutableArrayRef<uint8_t>> outputs;
  for (int32_t input : step.inputs)
    inputs.push_back(tensors[input].contents);
  for (int32_t output : step.outputs)
    outputs.push_back({tensors[output].storage.data(), tensors[output].contents.size()});
  return step.program ? machines[*step.program].run(inputs, outputs)
                      : options.hostCall(step, inputs, outputs);
}

llvm::Error Host::execute(const isa::HostStep &any) {
  if (const auto *step = std::get_if<isa::HostCopy>(&any)) {
    int64_t size = byteSize(program.tensors[step->to.tensor].type);
    stridedCopy(step->shape, size,
                tensors[step->from.tensor].contents.data() + step->from.offset * size,
                step->from.strides,
                tensors[step->to.tensor].storage.data() + step->to.offset * size, step->to.strides);
  } else if (const auto *step = std::get_if<isa::Upload>(&any)) {
    const isa::HostTensor &tensor = program.tensors[step->tensor];
    uint8_t pad[sizeof(int64_t)];
    kernels.encode(step->window.padValue, tensor.type, pad);
    upload(*step, tensor, tensors[step->tensor].contents.data(), pad, options.prefill,
           dramOf(step->device).data() + step->address);
  } else if (const auto *step = std::get_if<isa::Download>(&any)) {
    download(*step, program.tensors[step->tensor], dramOf(step->device).locate(step->address),
             tensors[step->tensor].storage.data());
  } else {
    return call(std::get<isa::HostCall>(any));
  }
  return llvm::Error::success();
}

} // namespace accel::interpreter
