#include "Stream.h"

namespace accel::schedule {

void forEachAddress(isa::Operation &operation, llvm::function_ref<void(int64_t &)> visitOperand,
                    llvm::function_ref<void(int64_t &)> visitParameter) {
  auto visitScale = [&](std::optional<isa::Scale> &scale) {
    if (scale)
      visitParameter(scale->address);
  };
  auto visitFields = [&](auto &op) {
    if constexpr (requires { op.output; })
      visitOperand(op.output.address);
    if constexpr (requires { op.input; })
      visitOperand(op.input.address);
    if constexpr (requires { op.resume; })
      if (op.resume)
        visitOperand(op.resume->address);
    if constexpr (requires { op.mask; }) {
      visitOperand(op.ifClear.address);
      visitOperand(op.ifSet.address);
    }
    if constexpr (requires { op.inputs; })
      for (isa::Input &input : op.inputs) {
        visitOperand(input.operand.address);
        visitScale(input.scale);
      }
    if constexpr (requires { op.weights; })
      visitParameter(op.weights);
    if constexpr (requires { op.epilogue; }) {
      for (std::optional<int64_t> *address : {&op.epilogue.bias, &op.epilogue.table})
        if (*address)
          visitParameter(**address);
      visitScale(op.epilogue.scale);
    }
  };
  std::visit(visitFields, operation);
}

void Stream::resolveAddresses(llvm::function_ref<bool(const Buffer &)> select) {
  for (isa::Instruction &instruction : instructions)
    forEachAddress(instruction.operation, [&](int64_t &address) {
      if (const Buffer &buffer = buffers[bufferAt(address)]; select(buffer))
        address += buffer.address - addressOf(bufferAt(address));
    });
}

} // namespace accel::schedule
