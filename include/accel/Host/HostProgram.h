// Marks a function that is to become a host program: one that the host interprets, untimed.
#ifndef ACCEL_HOST_HOSTPROGRAM_H
#define ACCEL_HOST_HOSTPROGRAM_H

#include "mlir/IR/Operation.h"

namespace accel {

/// A unit attribute. In such a function it costs nothing to move values between lanes and pixels,
/// so the importers take softmaxes and reductions over channels too.
inline constexpr llvm::StringLiteral hostProgramAttrName = "accel.host_program";

inline bool isHostProgram(mlir::Operation *function) {
  return function->hasAttr(hostProgramAttrName);
}

} // namespace accel

#endif // ACCEL_HOST_HOSTPROGRAM_H
