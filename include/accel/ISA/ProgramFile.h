// The `.accel` file. docs/program-file.md describes its layout.
#ifndef ACCEL_ISA_PROGRAMFILE_H
#define ACCEL_ISA_PROGRAMFILE_H

#include "accel/ISA/Program.h"

#include "llvm/Support/MemoryBuffer.h"

namespace accel::isa {

/// Writes the file's bytes, which depend on nothing but `program`.
void encodeProgram(const Program &program, llvm::raw_ostream &stream);

/// Checks the version and the checksums, and verifies the program. Its constants point into
/// `file`, and keep it alive.
llvm::Expected<Program> decodeProgram(std::unique_ptr<llvm::MemoryBuffer> file);

/// Maps the file at `path`, and decodes it.
llvm::Expected<Program> readProgram(llvm::StringRef path);

} // namespace accel::isa

#endif // ACCEL_ISA_PROGRAMFILE_H
