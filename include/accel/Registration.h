// Registers everything that accel adds to MLIR.
#ifndef ACCEL_REGISTRATION_H
#define ACCEL_REGISTRATION_H

#include <memory>
#include <vector>

namespace mlir {
class DialectRegistry;
class Pass;
} // namespace mlir

namespace accel {

void registerDialects(mlir::DialectRegistry &registry);
/// Registers the passes and the named pipelines.
void registerPasses();
/// The named pipelines alone.
void registerPipelines();
/// One of each pass, with its default options, in the order in which help lists them.
std::vector<std::unique_ptr<mlir::Pass>> createEveryPass();

} // namespace accel

#endif // ACCEL_REGISTRATION_H
