// Check mode: finds sums that do not fit the accumulators.
#ifndef ACCEL_LIB_INTERPRETER_OVERFLOW_H
#define ACCEL_LIB_INTERPRETER_OVERFLOW_H

#include "Executor.h"
#include "Liveness.h"

namespace accel::interpreter {

/// Fails if instruction `id` is a matmul that would wrap in a live lane. Its output must have its
/// new tags and its old values. Without `liveness`, every lane counts.
llvm::Error checkOverflow(const isa::Program &program, InstructionId id, const Memories &memories,
                          const Liveness *liveness, Executor &executor);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_OVERFLOW_H
