// The kernels for AArch64 with the dot product extension.
#if defined(__aarch64__)
#define ACCEL_LEVEL neon
#define ACCEL_LEVEL_NEON
#define ACCEL_LEVEL_FEATURES "dotprod"
#include "Level.h"
#endif
