// Looks into the machine's memories, for those who use the interpreter as a golden model.
#ifndef ACCEL_RUNTIME_INSPECTION_H
#define ACCEL_RUNTIME_INSPECTION_H

#include "accel/Interpreter/Machine.h"
#include "accel/Support/OutputFiles.h"

#include <map>

namespace accel {

/// Reads `[[PHASE:]CORE:]INDEX`.
llvm::Expected<InstructionId> parseInstructionId(llvm::StringRef text);

/// Carries out `[CORE:]MEMORY:ADDRESS=FILE`. The file is `.npy`, `.hex` as Verilog's `$readmemh`
/// reads it, or raw bytes.
llvm::Error preload(Machine &machine, llvm::StringRef request);
/// Carries out `[CORE:]MEMORY:ADDRESS:BYTES=FILE`, with the same kinds of file.
llvm::Error dump(const Machine &machine, llvm::StringRef request, OutputFiles &files);

/// Logs the rows that each instruction writes, in a `$readmemh` file for each memory.
class WriteLog {
public:
  /// The files are named like `prefix`.core0.scratchpad.hex and `prefix`.device0.dram.hex.
  WriteLog(std::string prefix, OutputFiles &files) : prefix(std::move(prefix)), files(files) {}

  /// Call this right after the machine has executed the instruction.
  llvm::Error record(const isa::Program &program, const Machine &machine, InstructionId id);

private:
  llvm::Expected<llvm::raw_ostream &> streamFor(const Target &target, int64_t core,
                                                isa::Memory memory);

  std::string prefix;
  OutputFiles &files;
  std::map<std::string, llvm::raw_ostream *> streams;
};

} // namespace accel

#endif // ACCEL_RUNTIME_INSPECTION_H
