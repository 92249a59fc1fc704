#include "Executor.h"
#include "accel/ISA/Operands.h"

#include "Channel.h"

namespace accel::interpreter {

View Executor::inputView(const Task &task, size_t index, const isa::Operand &operand,
                         const isa::Block &block) {
  uint8_t *memory = memories.at(task.core, operand.memory).data();
  if (block.pixels() == 0)
    return {memory, operand.type};
  View view = View::of(operand,
                       task.source ? const_cast<uint8_t *>(task.source) : memory + operand.address);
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
KernelCall Executor::prepareCall(const Task &task, const Op &op) {
  KernelCall call{lanes, memories.at(task.core, isa::Memory::Scratchpad).data(), workspace, task,
                  outputView(task.core, op.output)};
  size_t index = 0;
  isa::forEachInput(op, [&](const isa::Operand &operand, const isa::Block &block, const auto &) {
    call.inputs[index] = inputView(task, index, operand, block);
    ++index;
  });
  return call;
}

template <typename Op>
void Executor::compute(const Task &task, const Op &op) {
  KernelCall call = prepareCall(task, op);
  if (!task.overlaps && lanes >= vectorLanes)
    return kernels.compute(*task.operation, call);

  View output = std::exchange(call.output, stagedOutputView(op.output.type, op.block));
  if constexpr (std::is_same_v<Op, isa::Matmul>)
    if (op.accumulate)
      copyRows(call.output, output, op.block, rowBytes(op.output));
  kernels.compute(*task.operation, call);
  copyRows(output, call.output, op.block, rowBytes(op.output));
}

static void prefetch(const void *start, size_t bytes) {
  for (size_t offset = 0; offset < bytes + 63; offset += 64)
    __builtin_prefetch(static_cast<const char *>(start) + offset);
}

/// A program's instructions are too many for the cache, and each is read only once in a run. So
/// each link of the chain from a task to what it points to is fetched a few tasks ahead.
static void prefetchInstructions(llvm::ArrayRef<Task> tasks) {
  if (tasks.size() <= 8)
    return;
  prefetch(&tasks[8], 1);
  prefetch(tasks[3].operation, sizeof(isa::Operation));
  const Task &next = tasks[1];
  if (const auto *op = std::get_if<isa::Elementwise>(next.operation)) {
    prefetch(op->inputs.data(), 2 * sizeof(isa::Input));
  } else if (const auto *op = std::get_if<isa::SelectLanes>(next.operation)) {
    prefetch(op->mask.data(), 1);
  } else if (next.weights.packing) {
    prefetch(next.weights.packing, sizeof(Packing));
    if (const auto *op = std::get_if<isa::Matmul>(next.operation)) {
      prefetch(next.input.packing, sizeof(Packing));
      if (!op->gate.inputs.empty() && !next.weights.repeats) {
        prefetch(op->gate.inputs.data(), 64);
        prefetch(op->gate.outputs.data(), 64);
      }
    }
  }
}

llvm::ArrayRef<Task> Executor::executeUntilBlocked(llvm::ArrayRef<Task> tasks) {
  while (!tasks.empty() && executeFirst(tasks))
    tasks = tasks.drop_front();
  return tasks;
}

bool Executor::executeFirst(llvm::ArrayRef<Task> tasks) {
  prefetchInstructions(tasks);
  const Task &task = tasks.front();
  auto execute = [&]<typename Op>(const Op &op) {
    using enum isa::Unit;
    if constexpr (isa::unitFor<Op> == Receive)
      return task.channel->receive(outputView(task.core, op.output), op.block, rowBytes(op.output));
    else if constexpr (isa::unitFor<Op> == Send)
      task.channel->send(inputView(task, 0, op.input, op.block), op.block, rowBytes(op.input));
    else if constexpr (isa::unitFor<Op> == Load || isa::unitFor<Op> == Store)
      copyRows(outputView(task.core, op.output), inputView(task, 0, op.input, op.block), op.block,
               rowBytes(op.output));
    else
      compute(task, op);
    return true;
  };
  return std::visit(execute, *task.operation);
}

View Executor::wideSums(int32_t core, const isa::Matmul &op) {
  isa::Matmul wide = op;
  wide.accumulate = false;
  Packing input, weights;
  Task task{.core = core, .input = {&input}, .weights = {&weights}};
  KernelCall call = prepareCall(task, wide);
  call.output = stagedOutputView(ElementType::I64, op.block);
  kernels.compute(wide, call);
  return call.output;
}

} // namespace accel::interpreter
