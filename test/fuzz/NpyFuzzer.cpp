// Any bytes give an error, or an array that survives being written and read again.
#include "accel/Runtime/Npy.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::optional<accel::Array> array = llvm::expectedToOptional(accel::parseNpy({data, size}));
  if (!array)
    return 0;
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  accel::printNpy(*array, stream);
  std::optional<accel::Array> again = llvm::expectedToOptional(accel::parseNpy(bytes));
  if (!again || again->type != array->type || again->shape != array->shape ||
      again->data != array->data)
    std::abort();
  return 0;
}
