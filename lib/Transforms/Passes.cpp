#include "accel/Transforms/Passes.h"

#include "mlir/Pass/PassRegistry.h"

namespace accel {
namespace {
#define GEN_PASS_REGISTRATION
#include "accel/Transforms/Passes.h.inc"
} // namespace

void registerLayoutPasses() { registerLayoutGeneratedPasses(); }

} // namespace accel
