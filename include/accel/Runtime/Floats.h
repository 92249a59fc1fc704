// Runs a quantised program on floats.
#ifndef ACCEL_RUNTIME_FLOATS_H
#define ACCEL_RUNTIME_FLOATS_H

#include "accel/Runtime/Session.h"

namespace accel {

/// Like `session.run`, but each input and output that has a scale is an f32 array. An input is
/// rounded to the nearest even step, and saturates.
llvm::Expected<std::vector<Array>> runOnFloats(Session &session, llvm::ArrayRef<ArrayView> inputs);

} // namespace accel

#endif // ACCEL_RUNTIME_FLOATS_H
