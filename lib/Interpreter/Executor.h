// Executes instructions: finds their operands in the memories, and calls the kernels.
#ifndef ACCEL_LIB_INTERPRETER_EXECUTOR_H
#define ACCEL_LIB_INTERPRETER_EXECUTOR_H

#include "Kernels.h"
#include "Memories.h"

namespace accel::interpreter {

/// Each host thread has its own.
class Executor {
public:
  Executor(const Kernels &kernels, int64_t lanes, Memories &memories)
      : kernels(kernels), lanes(lanes), memories(memories) {}

  /// Executes the first of `tasks`. Returns false for a receive whose data has not been sent yet.
  bool executeFirst(llvm::ArrayRef<Task> tasks);
  /// Returns the tasks from the first such receive on.
  llvm::ArrayRef<Task> executeUntilBlocked(llvm::ArrayRef<Task> tasks);

  /// The sums of `op` as i64, in a view that lasts until the next call. Changes no memory.
  View wideSums(int32_t core, const isa::Matmul &op);

private:
  View inputView(const Task &task, size_t index, const isa::Operand &operand,
                 const isa::Block &block);
  View outputView(int32_t core, const isa::Operand &operand) const;
  View stagedOutputView(ElementType type, const isa::Block &block);
  int64_t rowBytes(const isa::Operand &operand) const { return lanes * byteSize(operand.type); }

  template <typename Op>
  KernelCall prepareCall(const Task &task, const Op &op);
  template <typename Op>
  void compute(const Task &task, const Op &op);

  const Kernels &kernels;
  int64_t lanes;
  Memories &memories;
  Workspace workspace;
  std::array<Buffer, 3> rotatedInputs;
  Buffer stagedOutput;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_EXECUTOR_H
