// The instructions as hardware would fetch them. docs/isa.md describes the encoding.
#ifndef ACCEL_ISA_BINARY_H
#define ACCEL_ISA_BINARY_H

#include "accel/ISA/Program.h"

#include "llvm/Support/raw_ostream.h"

namespace accel::isa {

/// A core fetches its code in blocks, into a buffer.
inline constexpr int64_t fetchBlockBytes = 256;
inline constexpr int64_t fetchBufferBytes = 4096;
/// What the buffer can hold whole, wherever in a block it starts.
inline constexpr int64_t maxInstructionBytes = fetchBufferBytes - fetchBlockBytes;
/// An instruction is within that limit if its gate or its mask takes no more bits than this.
inline constexpr int64_t maxLaneListBits = 8 * (maxInstructionBytes - 256);

/// The size of `operation` in the encoding, whether or not its fields are within their bounds.
int64_t encodedBytes(const Operation &operation, const Target &target);

/// The blocks that hold `bytes` of a phase's code, and the word that ends it.
inline int64_t blocksOfCode(int64_t bytes) { return bytes / fetchBlockBytes + 1; }

/// The code of one core, phase by phase. Fails at the first field that is out of bounds.
llvm::Expected<std::vector<uint8_t>> encodeCore(const Program &program, size_t core);
/// Whether the code of every core can be encoded.
llvm::Error verifyEncodable(const Program &program);

/// The instructions of each phase. `bytes` are untrusted, and so the result still needs verifying.
llvm::Expected<std::vector<std::vector<Instruction>>> decodeCore(llvm::ArrayRef<uint8_t> bytes,
                                                                 const Target &target);

/// Writes `core0.bin` and so on with each core's code, `dram0.bin` and so on with each device's
/// DRAM at cycle 0, and `host.accel` with the rest of the program. None may replace the file
/// `source`.
llvm::Error writeBinaryFolder(Program program, llvm::StringRef folder, llvm::StringRef source = {});
/// The verified program in such a folder. Its instructions belong to no layer.
llvm::Expected<Program> readBinaryFolder(llvm::StringRef folder);

/// The place of each field of each instruction on `target`, as Markdown.
void printEncodingReference(llvm::raw_ostream &stream, const Target &target);

} // namespace accel::isa

#endif // ACCEL_ISA_BINARY_H
