// The operands and parameters of any instruction, by the roles in its schema.
#ifndef ACCEL_ISA_OPERANDS_H
#define ACCEL_ISA_OPERANDS_H

#include "accel/ISA/Fields.h"

namespace accel::isa {

template <typename Op>
inline constexpr Unit unitFor = schema<Op>.unit;

template <typename Op>
int64_t tapsOf(const Op &op) {
  if constexpr (requires { op.window; })
    return op.window.taps();
  return 1;
}

/// The block of input pixels that the window of `op` slides over.
template <typename Op>
Block windowBlock(const Op &op) {
  Block block = {op.window.y.inputSize, op.window.x.inputSize, op.block.rows};
  if constexpr (unitFor<Op> == Unit::Matrix)
    block.rows = op.groups * op.inputRows;
  return block;
}

/// Calls `visit(operand, block, field)` for each operand that `op` reads, in order, and then for
/// the one that it writes. `Op` may be const.
template <typename Op, typename Visitor>
void forEachOperand(Op &op, Visitor visit) {
  for (bool written : {false, true})
    forEachField<std::remove_const_t<Op>>([&]<typename F>(const F &field) {
      auto &value = op.*field.member;
      using T = std::remove_cvref_t<decltype(value)>;
      constexpr bool isOperand =
          llvm::is_one_of<T, Operand, std::optional<Operand>, std::vector<Input>>::value;
      static_assert(isOperand == isInstanceOf<F, OperandField>, "an operand is an OperandField");
      if constexpr (isOperand) {
        if (written != (field.access == Access::Writes))
          return;
        Block block = op.block;
        if constexpr (requires { op.window; })
          block = field.access == Access::ReadsWindow ? windowBlock(op) : block;
        if constexpr (std::is_same_v<T, Operand>)
          visit(value, block, field);
        else if constexpr (isInstanceOf<T, std::vector>)
          llvm::for_each(value, [&](auto &input) { visit(input.operand, block, field); });
        else if (value)
          visit(*value, block, field);
      }
    });
}

/// Likewise, for those that it reads.
template <typename Op, typename Visitor>
void forEachInput(const Op &op, Visitor visit) {
  forEachOperand(op, [&](const Operand &operand, const Block &block, const auto &field) {
    if (field.access != Access::Writes)
      visit(operand, block, field);
  });
}

/// The bytes of each of the sums that the epilogue of `op` starts from.
template <typename Op>
int64_t sumBytes(const Op &op) {
  int64_t bytes = byteSize(ElementType::I32);
  forEachInput(op, [&](const Operand &input, auto &&...) {
    bytes =
        std::max(bytes, byteSize(requires { op.weights; } ? sumTypeOf(input.type) : input.type));
  });
  return bytes;
}

/// `rows` runs of `bytes` bytes of the scratchpad, `stride` apart.
struct ParameterRows {
  enum Kind : uint8_t { Weights, Bias, Scale, Table } kind;
  int64_t rows, stride, bytes;
};

template <typename Op, typename Field, typename Visitor>
void forEachParameterIn(Op &op, const Field &field, int64_t lanes, Visitor &visit) {
  auto visitScale = [&](auto &scale) {
    if (scale)
      visit(scale->address,
            ParameterRows{ParameterRows::Scale, op.block.rows, scale->rowStride, 5 * lanes});
  };
  auto &value = op.*field.member;
  using T = std::remove_cvref_t<decltype(value)>;
  if constexpr (isInstanceOf<Field, WeightsField>) {
    int64_t bytes = lanes * byteSize(op.weightType);
    visit(value, ParameterRows{ParameterRows::Weights, op.weightRows(lanes), bytes, bytes});
  } else if constexpr (std::is_same_v<T, std::vector<Input>>) {
    for (auto &input : value)
      visitScale(input.scale);
  } else if constexpr (std::is_same_v<T, Epilogue>) {
    if (int64_t bytes = lanes * sumBytes(op); value.bias)
      visit(*value.bias, ParameterRows{ParameterRows::Bias, op.block.rows, bytes, bytes});
    visitScale(value.scale);
    if (int64_t bytes = byteSize(op.output.type) == 1 ? 256 : 1026; value.table)
      visit(*value.table, ParameterRows{ParameterRows::Table, 1, 0, bytes});
  }
}

/// Calls `visit(address, rows)` for the weights, the scales, the bias and the table of `op`.
template <typename Op, typename Visitor>
void forEachParameter(Op &op, int64_t lanes, Visitor visit) {
  forEachField<std::remove_const_t<Op>>(
      [&](const auto &field) { forEachParameterIn(op, field, lanes, visit); });
}

} // namespace accel::isa

#endif // ACCEL_ISA_OPERANDS_H
