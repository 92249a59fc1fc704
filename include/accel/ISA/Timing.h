// Each instruction's unit and time. The compiler's cost model and the clock both ask here.
#ifndef ACCEL_ISA_TIMING_H
#define ACCEL_ISA_TIMING_H

#include "accel/ISA/Instruction.h"
#include "accel/Support/Target.h"

#include "llvm/ADT/SmallVector.h"

namespace accel::isa {

Unit unitOf(const Operation &operation);

/// The time of `tiles` weight tiles over `pixels` rows each, whose wider operand is `type`.
double matrixCycles(const Target &target, int64_t tiles, int64_t pixels, ElementType type);
/// The time of `steps` vector steps whose widest operand is `type`.
double vectorCycles(const Target &target, int64_t steps, ElementType type);
double drainCycles(const Target &target, int64_t rows);
double dramCycles(const Target &target, int64_t bytes);

/// The size of `block` in elements of `type`.
int64_t blockBytes(const Target &target, const Block &block, ElementType type);

/// The bytes that `operation` reads and writes in each memory: a row for each step that reads one,
/// its result, its weights, and in DRAM whole bursts. Other parameters count nothing.
std::array<int64_t, numMemories> bytesAccessed(const Operation &operation, const Target &target);
inline int64_t bytesAccessed(const Operation &operation, const Target &target, Memory memory) {
  return bytesAccessed(operation, target)[static_cast<size_t>(memory)];
}

/// The parts of the machine that an instruction holds while it is busy, numbered below `numParts`:
/// its unit or its device's DRAM, and for a send to `peer`, that core's unit and the link's ports.
llvm::SmallVector<size_t, 4> partsHeld(const Target &target, int64_t core, Unit unit, int64_t peer);
inline size_t numParts(const Target &target) { return 2 * numUnits * target.numCores(); }

/// An instruction holds its unit for `busy` cycles and finishes `latency` cycles later.
struct Time {
  int64_t busy = 0;
  int64_t latency = 0;
};

/// The time of `operation` on `core`, in cycles of device 0, unless the scratchpad slows it.
Time timeOf(const Operation &operation, const Target &target, int64_t core);
int64_t latencyOf(const Operation &operation, const Target &target, int64_t core);

/// The bytes of DRAM that one fetch of code pays for, and its time.
int64_t fetchTraffic(const Target &target);
Time fetchTime(const Target &target, int64_t core);

} // namespace accel::isa

#endif // ACCEL_ISA_TIMING_H
