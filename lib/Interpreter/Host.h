// The host's tensors, and its steps.
#ifndef ACCEL_LIB_INTERPRETER_HOST_H
#define ACCEL_LIB_INTERPRETER_HOST_H

#include "Kernels.h"
#include "Memories.h"

namespace accel::interpreter {

class Host {
public:
  Host(const isa::Program &program, const MachineOptions &options, const Kernels &kernels,
       Memories &memories)
      : program(program), options(options), kernels(kernels), memories(memories) {}

  /// Makes room for the tensors, and tells the memories what the steps will touch.
  llvm::Error prepare();

  llvm::Error takeInputs(InputArrays inputs);
  llvm::Error execute(const isa::HostStep &step);
  /// Hands over the results of a run, and gives each variable its next value.
  llvm::Error finish(OutputArrays outputs);
  void resetVariables();

private:
  struct Tensor {
    /// Empty for an input and for a constant.
    Pages storage;
    llvm::ArrayRef<uint8_t> contents;
  };

  Memory &dramOf(int32_t device) const;
  llvm::Error call(const isa::HostCall &step);

  const isa::Program &program;
  const MachineOptions &options;
  const Kernels &kernels;
  Memories &memories;
  std::vector<Tensor> tensors;
  /// One for each host program.
  std::vector<Machine> machines;
};

int64_t byteSizeOf(const isa::HostTensor &tensor);

/// Writes the rows of `step` to `rows`. Pixels outside the tensor take the element `pad`, and the
/// bytes of filler lanes take `filler`.
void upload(const isa::Upload &step, const isa::HostTensor &tensor, const uint8_t *elements,
            const uint8_t *pad, uint8_t filler, uint8_t *rows);

void download(const isa::Download &step, const isa::HostTensor &tensor, const uint8_t *rows,
              uint8_t *elements);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_HOST_H
