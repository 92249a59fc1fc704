// Each instruction's unit and time. The compiler's cost model and the clock both ask here.
#ifndef ACCEL_ISA_TIMING_H
#define ACCEL_ISA_TIMING_H

#include "accel/ISA/Instruction.h"
#include "accel/Support/Target.h"

namespace accel::isa {

Unit unitOf(const Operation &operation);

/// The time of `tiles` weight tiles over `pixels` rows each, whose wider operand is `type`.
double matrixCycles(const Target &target, int64_t tiles, int64_t pixels, ElementType type);
/// The time of `steps` vector steps whose widest operand is `type`.
double vectorCycles(const Target &target, int64_t steps, ElementType type);
double drainCycles(const Target &target, int64_t rows);
double dramCycles(const Target &target, int64_t bytes);

/// The weight tiles that `matmul` runs.
int64_t tileCount(const Matmul &matmul);
/// The size of `block` in elements of `type`.
int64_t blockBytes(const Target &target, const Block &block, ElementType type);

/// An instruction holds its unit for `busy` cycles and finishes `latency` cycles later.
struct Time {
  int64_t busy = 0;
  int64_t latency = 0;
};

/// The time of `operation` on `core`, in cycles of device 0.
Time timeOf(const Operation &operation, const Target &target, int64_t core);

} // namespace accel::isa

#endif // ACCEL_ISA_TIMING_H
