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

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_HOST_H
