// Lower bounds on the cycles of a model. They follow from its layers, and from no schedule.
#ifndef ACCEL_ISA_FLOOR_H
#define ACCEL_ISA_FLOOR_H

#include "accel/ISA/Program.h"

namespace accel::isa {

/// The least cycles in which `cores` can run `layers`, if all work divides and overlaps perfectly.
int64_t floorOf(llvm::ArrayRef<Layer> layers, const Target &target, llvm::ArrayRef<int32_t> cores);

/// Likewise, but no unit works on one side of a barrier while another works on the other.
int64_t floorWithBarriers(llvm::ArrayRef<Layer> layers, const Target &target,
                          llvm::ArrayRef<int32_t> cores);

} // namespace accel::isa

#endif // ACCEL_ISA_FLOOR_H
