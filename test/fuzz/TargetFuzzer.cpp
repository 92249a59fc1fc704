// Any text gives an error, or a target that survives being printed and read again.
#include "accel/Support/Target.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  std::optional<accel::Target> target = llvm::expectedToOptional(accel::parseTarget({data, size}));
  if (!target)
    return 0;
  for (const std::string &text : {accel::printTarget(*target), accel::printTargetBriefly(*target)})
    if (llvm::expectedToOptional(accel::parseTarget(text)) != target)
      std::abort();
  return 0;
}
