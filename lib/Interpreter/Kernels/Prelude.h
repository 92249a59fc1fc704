// Every outside header that the kernels use. They must come before the level's features do.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_PRELUDE_H
#define ACCEL_LIB_INTERPRETER_KERNELS_PRELUDE_H

#include "../Kernels.h"

#include "accel/ISA/Operands.h"
#include "accel/Support/FixedPoint.h"

#include "llvm/Support/MathExtras.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>
#include <type_traits>
#include <utility>

#if defined(ACCEL_LEVEL_AVX2) || defined(ACCEL_LEVEL_AVX512)
#include <immintrin.h>
#elif defined(ACCEL_LEVEL_NEON)
#include <arm_neon.h>
#endif

#define ACCEL_INLINE [[gnu::always_inline]] inline
/// Goes after a lambda's parameters.
#define ACCEL_INLINE_LAMBDA __attribute__((always_inline))

#endif // ACCEL_LIB_INTERPRETER_KERNELS_PRELUDE_H
