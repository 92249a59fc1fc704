// The kernels for x86-64 with AVX2.
#if defined(__x86_64__)
#define ACCEL_LEVEL avx2
#define ACCEL_LEVEL_AVX2
#define ACCEL_LEVEL_FEATURES "avx2,fma,f16c,bmi,bmi2"
#include "Level.h"
#endif
