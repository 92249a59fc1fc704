// An operand in the host's address space, and copies of its rows.
#ifndef ACCEL_LIB_INTERPRETER_VIEW_H
#define ACCEL_LIB_INTERPRETER_VIEW_H

#include "accel/ISA/Instruction.h"

namespace accel::interpreter {

/// An `isa::Operand` whose address has become a pointer.
struct View {
  uint8_t *data = nullptr;
  ElementType type = ElementType::I8;
  int64_t lineStride = 0;
  int64_t pixelStride = 0;
  int64_t rowStride = 0;
  int32_t ringLines = 0;
  int32_t firstLine = 0;

  /// `operand`, whose address is at `data`.
  static View of(const isa::Operand &operand, uint8_t *data) {
    return {data,
            operand.type,
            operand.lineStride,
            operand.pixelStride,
            operand.rowStride,
            operand.ringLines,
            operand.firstLine};
  }

  /// Rows without gaps, in the order [line][row][pixel].
  static View dense(uint8_t *data, ElementType type, const isa::Block &block, int64_t rowBytes) {
    return {data, type, rowBytes * block.width * block.rows, rowBytes, rowBytes * block.width};
  }

  int64_t lineOffset(int64_t y) const {
    if (ringLines == 0)
      return y * lineStride;
    int64_t line = firstLine + y;
    if (line >= ringLines)
      line = line < 2 * int64_t{ringLines} ? line - ringLines : line % ringLines;
    return line * lineStride;
  }

  uint8_t *at(int64_t y, int64_t x, int64_t row) const {
    return data + lineOffset(y) + x * pixelStride + row * rowStride;
  }
};

/// Copies `rowBytes` of each row of `block`. The two views must not overlap.
void copyRows(const View &to, const View &from, const isa::Block &block, int64_t rowBytes);

/// Copies `block` through the shift circuit, and fills the filler lanes with the element `filler`.
void copyRotated(const View &to, const View &from, const isa::Block &block,
                 const isa::Rotation &rotation, int64_t lanes, int64_t elementBytes,
                 const void *filler);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_VIEW_H
