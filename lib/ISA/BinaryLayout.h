// Which bits an instruction has. Measuring, encoding, decoding and the reference all walk this.
#ifndef ACCEL_LIB_ISA_BINARYLAYOUT_H
#define ACCEL_LIB_ISA_BINARYLAYOUT_H

#include "accel/ISA/Fields.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace accel::isa {

/// An instruction is a whole number of words. The word that is zero ends a phase.
inline constexpr int64_t wordBytes = 4;

/// Some bits that hold one number, as a multiple of `unit`.
struct Slot {
  unsigned bits = 0;
  bool isSigned = false;
  int64_t unit = 1;
};

/// Writes, reads or counts one slot. `path` names its field.
using SlotVisitor =
    llvm::function_ref<void(int64_t &value, Slot, llvm::ArrayRef<const char *> path)>;

/// Visits the opcode, the fixed part and then the items of the lists, and stores each value back.
/// Returns why not, if a value that the visitor has set stands for nothing.
const char *walkSlots(Operation &operation, const Target &target, SlotVisitor visit);

} // namespace accel::isa

#endif // ACCEL_LIB_ISA_BINARYLAYOUT_H
