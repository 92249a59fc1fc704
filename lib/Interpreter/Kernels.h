// The arithmetic instructions, compiled once for each SIMD level.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_H
#define ACCEL_LIB_INTERPRETER_KERNELS_H

#include "AxisPlan.h"
#include "Buffer.h"
#include "Task.h"
#include "View.h"

#include "accel/Interpreter/Machine.h"

namespace accel::interpreter {

/// Kernels work on this many lanes of a row at a time, even if the row is narrower.
inline constexpr int64_t vectorLanes = 16;

/// What one thread's kernels keep from one instruction to the next.
struct Workspace {
  Buffer words, masks, sums, gate, planes, taps, pixels, lines, columns, divisors;
  Buffer outputOffsets;
  std::array<Buffer, 3> inputOffsets;
  AxisPlan planY, planX;
};

/// The operands of one instruction. The inputs are in the order in which the instruction declares
/// them, and need no rotation. The output's rows overlap neither them nor each other, and have
/// room for `vectorLanes` lanes.
struct KernelCall {
  int64_t lanes;
  const uint8_t *scratchpad;
  Workspace &workspace;
  const Task &task;
  View output;
  std::array<View, 3> inputs;
};

struct Kernels {
  /// Does an instruction of the matrix unit, the drain or the vector unit.
  void (*compute)(const isa::Operation &, const KernelCall &);
  /// Writes one element of `type`: the nearest to `value`.
  void (*encode)(double value, ElementType type, uint8_t *element);
};

/// `level` must be one that the host supports.
const Kernels &kernelsFor(SimdLevel level);

// clang-format off
namespace portable { extern const Kernels kernels; }
namespace avx2 { extern const Kernels kernels; }
namespace avx512 { extern const Kernels kernels; }
namespace neon { extern const Kernels kernels; }
// clang-format on

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_KERNELS_H
