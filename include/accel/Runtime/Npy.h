// NumPy's `.npy` files.
#ifndef ACCEL_RUNTIME_NPY_H
#define ACCEL_RUNTIME_NPY_H

#include "accel/Runtime/Array.h"

#include "llvm/Support/Error.h"

namespace accel {

/// Reads header versions 1 to 3, in C or Fortran order and either byte order. A two-byte void is
/// bf16, as `ml_dtypes` saves it.
llvm::Expected<Array> parseNpy(llvm::StringRef bytes);
llvm::Expected<Array> readNpy(llvm::StringRef path);

/// Writes version 1, in C order. i48 is written as int64.
void printNpy(ArrayView array, llvm::raw_ostream &stream);

} // namespace accel

#endif // ACCEL_RUNTIME_NPY_H
