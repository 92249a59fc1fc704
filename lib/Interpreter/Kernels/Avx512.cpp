// The kernels for x86-64 with AVX-512 VNNI.
#if defined(__x86_64__)
#define ACCEL_LEVEL avx512
#define ACCEL_LEVEL_AVX512
#define ACCEL_LEVEL_FEATURES "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,avx512vnni,bmi,bmi2"
#include "Level.h"
#endif
