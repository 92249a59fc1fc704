// Rewrites that change a block's ops before its layout is planned.
#ifndef ACCEL_TRANSFORMS_PREPARE_H
#define ACCEL_TRANSFORMS_PREPARE_H

#include "Explain.h"

namespace accel::layout {

/// Turns each ungrouped conv on a graph input into `accel.unroll_patches` and a 1x1 conv, where
/// that is cheaper.
void unrollPatches(mlir::Block &block, const Pricing &pricing, const Decisions &decisions);

/// Moves each rescale, clamp, table and activation ahead of a map that only it reads, so that it
/// fuses with the ops that give the map's operands.
void hoistEpilogues(mlir::Block &block);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_PREPARE_H
