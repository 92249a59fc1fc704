// The passes that lay channels out.
#ifndef ACCEL_TRANSFORMS_PASSES_H
#define ACCEL_TRANSFORMS_PASSES_H

#include "mlir/Pass/Pass.h"

namespace accel {

enum class ConvSides : uint8_t { Input, Output, Both };

#define GEN_PASS_DECL
#include "accel/Transforms/Passes.h.inc"
#define GEN_PASS_REGISTRATION
#include "accel/Transforms/Passes.h.inc"

} // namespace accel

#endif // ACCEL_TRANSFORMS_PASSES_H
