// An instruction, with what the interpreter works out about it only once.
#ifndef ACCEL_LIB_INTERPRETER_TASK_H
#define ACCEL_LIB_INTERPRETER_TASK_H

#include "Buffer.h"

#include "accel/ISA/Instruction.h"

#include "llvm/ADT/ArrayRef.h"

#include <utility>

namespace accel::interpreter {

class Channel;

/// An operand in the form that a kernel multiplies.
struct Packing {
  Buffer values;
  /// For weights, what each chunk's sums start from.
  Buffer initialSums;
  /// Cleared when a memory is changed from outside, and by a kernel that packs nothing.
  bool isValid = false;
};

/// Where an instruction packs an operand.
struct PackingUse {
  Packing *packing = nullptr;
  /// Whether an earlier instruction has packed the same bytes there, in the same way.
  bool repeats = false;

  /// Whether the kernel must pack. It then counts as having done so.
  bool claim() const { return !std::exchange(packing->isValid, true) || !repeats; }
};

struct Task {
  const isa::Operation *operation;
  int32_t core;
  /// The instruction's place in its core's list.
  int32_t index;
  /// Whether the output may overlap what the instruction reads, or itself.
  bool overlaps = false;
  PackingUse input, weights;
  /// For a load, the host's address of its input.
  const uint8_t *source = nullptr;
  /// For a send or a receive.
  Channel *channel = nullptr;
  /// For a matmul, bytes that a later load will copy, and that it fetches into the cache meanwhile.
  llvm::ArrayRef<uint8_t> upcoming;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_TASK_H
