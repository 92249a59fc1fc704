// The operands of any instruction, for code that treats all instructions alike.
#ifndef ACCEL_LIB_INTERPRETER_OPERANDS_H
#define ACCEL_LIB_INTERPRETER_OPERANDS_H

#include "View.h"

#include "accel/ISA/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::interpreter {

/// One range over all of `ranges` that are read, which must be in one memory.
inline isa::Range coverReads(llvm::ArrayRef<isa::Range> ranges) {
  isa::Range cover{.begin = INT64_MAX};
  for (const isa::Range &range : ranges)
    if (!range.written)
      cover = {range.memory, false, std::min(cover.begin, range.begin),
               std::max(cover.end, range.end)};
  return cover;
}

template <typename Op>
inline constexpr bool hasOutput = !std::is_same_v<Op, isa::Send>;

/// Calls `function(index, operand, block)` for each operand of rows that `op` reads.
template <typename Op, typename Function>
void forEachInput(const Op &op, Function function) {
  if constexpr (std::is_same_v<Op, isa::Matmul>) {
    function(0, op.input, inputBlock(op.window, op.groups * op.inputRows));
  } else if constexpr (llvm::is_one_of<Op, isa::Depthwise, isa::Pool>::value) {
    function(0, op.input, inputBlock(op.window, op.block.rows));
    if constexpr (std::is_same_v<Op, isa::Pool>)
      if (op.resume)
        function(1, *op.resume, op.block);
  } else if constexpr (std::is_same_v<Op, isa::Elementwise>) {
    for (size_t i = 0; i < op.inputs.size(); ++i)
      function(i, op.inputs[i].operand, op.block);
  } else if constexpr (std::is_same_v<Op, isa::SelectLanes>) {
    function(0, op.ifClear, op.block);
    function(1, op.ifSet, op.block);
  } else if constexpr (!std::is_same_v<Op, isa::Receive>) {
    function(0, op.input, op.block);
  }
}

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_OPERANDS_H
