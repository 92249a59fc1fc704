// Fits the arrays of a call to the runs of a program.
#ifndef ACCEL_LIB_RUNTIME_BATCH_H
#define ACCEL_LIB_RUNTIME_BATCH_H

#include "accel/Interpreter/Machine.h"
#include "accel/Runtime/Array.h"

namespace accel {

/// Checks the number, types and shapes of `inputs`, and returns how many runs they make.
llvm::Expected<int64_t> countRuns(const isa::Program &program, llvm::ArrayRef<ArrayView> inputs);

/// Arrays that hold the outputs of `runs` runs, one after another along the first axis.
llvm::Expected<std::vector<Array>> allocateOutputs(const isa::Program &program, int64_t runs);

/// The parts of the arrays that belong to one run of `runs`. Every run shares a scalar input.
BatchItem sliceRun(llvm::ArrayRef<ArrayView> inputs, llvm::MutableArrayRef<Array> outputs,
                   int64_t run, int64_t runs);

} // namespace accel

#endif // ACCEL_LIB_RUNTIME_BATCH_H
