// The order in which the interpreter executes a phase.
#ifndef ACCEL_LIB_INTERPRETER_SCHEDULE_H
#define ACCEL_LIB_INTERPRETER_SCHEDULE_H

#include "Task.h"

#include "accel/ISA/Program.h"

#include "llvm/Support/Error.h"

namespace accel::interpreter {

/// All instructions of `phase`, in an order that one thread can execute: each receive comes after
/// its send. A core keeps its own order, except that a send passes a receive that waits for it, as
/// it does in the machine's queues.
llvm::Expected<std::vector<Task>> schedule(const isa::Phase &phase, const Target &target);

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_SCHEDULE_H
