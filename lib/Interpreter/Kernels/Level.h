// Compiles the kernels into the namespace ACCEL_LEVEL, with the features ACCEL_LEVEL_FEATURES.
//
// The features are an attribute of the kernels' own functions and not a compiler flag. So inline
// functions from other headers, which the linker shares between levels, stay fit for any host.
#include "Prelude.h"

#ifdef ACCEL_LEVEL_FEATURES
#pragma clang attribute push(__attribute__((target(ACCEL_LEVEL_FEATURES))), apply_to = function)
#endif

#include "Depthwise.h"
#include "Elementwise.h"
#include "Matmul.h"
#include "Pool.h"

namespace accel::interpreter::ACCEL_LEVEL {
inline void compute(const isa::Operation &operation, const KernelCall &call) {
  std::visit(
      [&]<typename Op>(const Op &op) {
        if constexpr (isa::unitFor<Op> <= isa::Unit::Vector)
          execute(op, call);
      },
      operation);
}

// NOLINTNEXTLINE(misc-definitions-in-headers): one source includes this for each level.
const Kernels kernels = {compute, encode};
} // namespace accel::interpreter::ACCEL_LEVEL

#ifdef ACCEL_LEVEL_FEATURES
#pragma clang attribute pop
#endif
