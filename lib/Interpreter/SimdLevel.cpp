#include "Kernels.h"

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace accel {

std::vector<SimdLevel> supportedSimdLevels() {
  std::vector<SimdLevel> levels = {SimdLevel::Portable};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("x86-64-v3"))
    levels.push_back(SimdLevel::Avx2);
  if (__builtin_cpu_supports("x86-64-v4") && __builtin_cpu_supports("avx512vnni"))
    levels.push_back(SimdLevel::Avx512);
#elif defined(__aarch64__) && defined(__linux__)
  if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0)
    levels.push_back(SimdLevel::Neon);
#elif defined(__ARM_FEATURE_DOTPROD)
  levels.push_back(SimdLevel::Neon);
#endif
  return levels;
}

const interpreter::Kernels &interpreter::kernelsFor(SimdLevel level) {
#if defined(__x86_64__)
  if (level != SimdLevel::Portable)
    return level == SimdLevel::Avx512 ? avx512::kernels : avx2::kernels;
#elif defined(__aarch64__)
  if (level == SimdLevel::Neon)
    return neon::kernels;
#endif
  return portable::kernels;
}

} // namespace accel
