// Which ops one instruction can do together, and the layers that they become.
#ifndef ACCEL_DIALECT_ACCEL_FUSION_H
#define ACCEL_DIALECT_ACCEL_FUSION_H

#include "accel/Dialect/Accel/Ops.h"

namespace accel {

bool isWideningRescale(mlir::Operation *op);
/// Whether `op` is of a kind that can finish another. `fusedEpilogueOf` says where it does.
bool isEpilogue(mlir::Operation *op);

/// The ops that finish `root` in the same instruction, in order.
llvm::SmallVector<mlir::Operation *> fusedEpilogueOf(mlir::Operation *root);

/// Whether `op` is a widening rescale that its users, element-wise ops all, do on the way in.
bool isOperandRescale(mlir::Operation *op);

/// The left shift that `rescale` amounts to, if it is exactly one.
std::optional<int32_t> asLeftShift(RescaleOp rescale);

/// Whether `op` only subtracts its input's zero point and widens to i32.
bool widensExactly(RescaleOp op);

/// Moves `ops`, which are in the order of a layer's body, into a new layer.
LayerOp createLayer(mlir::OpBuilder builder, llvm::ArrayRef<mlir::Operation *> ops,
                    std::optional<int64_t> core);
/// Puts each op that the machine runs into a layer, unless it is in one.
void formLayers(mlir::Block &block);
/// Puts the layer's ops in its place, each with its core in `accel.core`.
void dissolveLayer(mlir::RewriterBase &rewriter, LayerOp layer);
void dissolveLayers(mlir::Operation *function);

// Once a function has layers:
inline bool runsOnHost(mlir::Operation *op) {
  return !llvm::isa<LayerOp>(op) && !llvm::isa<LayerOp>(op->getParentOp());
}
/// The root of the layer that gives `value`; null if the host does.
inline mlir::Operation *rootOf(mlir::Value value) {
  auto layer = value.getDefiningOp<LayerOp>();
  return layer ? layer.getRoot() : nullptr;
}

} // namespace accel

#endif // ACCEL_DIALECT_ACCEL_FUSION_H
