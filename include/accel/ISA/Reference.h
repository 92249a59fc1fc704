// The reference page for the fields of a program.
#ifndef ACCEL_ISA_REFERENCE_H
#define ACCEL_ISA_REFERENCE_H

#include "accel/Support/Target.h"
#include "llvm/Support/raw_ostream.h"

namespace accel::isa {

/// Writes docs/isa-fields.md, from the schemas.
void printReference(llvm::raw_ostream &stream, const Target &target = {});

} // namespace accel::isa

#endif // ACCEL_ISA_REFERENCE_H
