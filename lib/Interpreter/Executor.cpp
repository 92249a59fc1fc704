#include "Executor.h"

#include "Operands.h"

namespace accel::interpreter {

View Executor::inputView(int32_t core, size_t index, const isa::Operand &operand,
                         const isa::Block &block) {
  const Memory &memory = memories.at(core, operand.memory);
  View view = View::of(operand, nullptr);
  if (block.pixels() == 0)
    return {memory.data(), operand.type};
  // In a ring, the operand's own address need not be one that it reads.
  int64_t firstLine = view.lineOffset(0);
  view.data = const_cast<uint8_t *>(memory.locate(operand.address + firstLine)) - firstLine;
  if (operand.rotation.channels == 0)
    return view;

  uint8_t *data = rotatedInputs[index].take(block.pixels() * block.rows * rowBytes(operand));
  View rotated = View::dense(data, operand.type, block, rowBytes(operand));
  uint64_t zero = 0;
  copyRotated(rotated, view, block, operand.rotation, lanes, byteSize(operand.type), &zero);
  return rotated;
}

View Executor::outputView(int32_t core, const isa::Operand &operand) const {
  return View::of(operand, memories.at(core, operand.memory).data() + operand.address);
}

View Executor::stagedOutputView(ElementType type, const isa::Block &block) {
  int64_t bytes = std::max(lanes, vectorLanes) * byteSize(type);
  return View::dense(stagedOutput.take(block.pixels() * block.rows * bytes), type, block, bytes);
}

template <typename Op>
KernelCall Executor::prepareCall(int32_t core, const Op &op) {
  KernelCall call{lanes, memories.at(core, isa::Memory::Scratchpad).data(), workspace,
                  outputView(core, op.output)};
  forEachInput(op, [&](size_t index, const isa::Operand &operand, const isa::Block &block) {
    call.inputs[index] = inputView(core, index, operand, block);
  });
  return call;
}

template <typename Op>
void Executor::compute(const Task &task, const Op &op,
                       void (*kernel)(const Op &, const KernelCall &)) {
  KernelCall call = prepareCall(task.core, op);
  if (!task.overlaps && lanes >= vectorLanes)
    return kernel(op, call);

  View output = std::exchange(call.output, stagedOutputView(op.output.type, op.block));
  if constexpr (std::is_same_v<Op, isa::Matmul>)
    if (op.accumulate)
      copyRows(call.output, output, op.block, rowBytes(op.output));
  kernel(op, call);
  copyRows(output, call.output, op.block, rowBytes(op.output));
}

template <typename Op>
void Executor::copy(const Task &task, const Op &op) {
  copyRows(outputView(task.core, op.output), inputView(task.core, 0, op.input, op.block), op.block,
           rowBytes(op.output));
}

bool Executor::execute(const Task &task) {
  bool executed = true;
  auto visitor = llvm::makeVisitor(
      [&](const isa::Matmul &op) { compute(task, op, kernels.matmul); },
      [&](const isa::Drain &op) { compute(task, op, kernels.drain); },
      [&](const isa::Depthwise &op) { compute(task, op, kernels.depthwise); },
      [&](const isa::Pool &op) { compute(task, op, kernels.pool); },
      [&](const isa::Elementwise &op) { compute(task, op, kernels.elementwise); },
      [&](const isa::SelectLanes &op) { compute(task, op, kernels.selectLanes); },
      [&](const isa::Load &op) { copy(task, op); }, [&](const isa::Store &op) { copy(task, op); },
      [&](const isa::Send &op) {
        links.send(task.core, op.peer, inputView(task.core, 0, op.input, op.block), op.block,
                   rowBytes(op.input));
      },
      [&](const isa::Receive &op) {
        executed = links.receive(op.peer, task.core, outputView(task.core, op.output), op.block,
                                 rowBytes(op.output));
      });
  std::visit(visitor, *task.operation);
  return executed;
}

View Executor::wideSums(int32_t core, const isa::Matmul &op) {
  isa::Matmul wide = op;
  wide.accumulate = false;
  KernelCall call = prepareCall(core, wide);
  call.output = stagedOutputView(ElementType::I64, op.block);
  kernels.matmul(wide, call);
  return call.output;
}

} // namespace accel::interpreter
