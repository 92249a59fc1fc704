// Registers everything that accel adds to MLIR.
#ifndef ACCEL_REGISTRATION_H
#define ACCEL_REGISTRATION_H

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace accel {

void registerDialects(mlir::DialectRegistry &registry);
/// Registers the passes and the named pipelines.
void registerPasses();
/// The named pipelines alone.
void registerPipelines();

} // namespace accel

#endif // ACCEL_REGISTRATION_H
