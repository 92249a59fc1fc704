// The C interface of libAccelHost, which runs the ops that the machine cannot.
//
// The runtime loads that library, and with it MLIR, only for a program that has host calls. The
// two may hold different copies of LLVM, so nothing but C passes between them.
#ifndef ACCEL_RUNTIME_HOSTINTERFACE_H
#define ACCEL_RUNTIME_HOSTINTERFACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ACCEL_HOST_EXPORT __attribute__((visibility("default")))

// NOLINTBEGIN(modernize-use-using): this is C.
typedef struct AccelHostSegment AccelHostSegment;

/// A dense, row-major array.
typedef struct AccelHostBuffer {
  int32_t type; ///< An `accel::ElementType`.
  int32_t rank;
  const int64_t *shape;
  void *data; ///< Read-only in an input. It may have any alignment.
} AccelHostBuffer;

/// Told why a call fails, before that call returns.
typedef void (*AccelHostErrorHandler)(const char *message, size_t length, void *userData);
// NOLINTEND(modernize-use-using)

/// Checks and compiles `source`: an untrusted MLIR module with a function `main`. A run fails if
/// its loops take more than `loopLimit` trips. Returns null on failure.
ACCEL_HOST_EXPORT AccelHostSegment *accelHostCompile(const char *source, size_t length,
                                                     int64_t loopLimit,
                                                     AccelHostErrorHandler onError, void *userData);

/// Runs `main`. The buffers come from the untrusted program too: this fails unless their number,
/// types and shapes are those of `main`. Several threads may run one segment at once.
ACCEL_HOST_EXPORT bool accelHostRun(const AccelHostSegment *segment, const AccelHostBuffer *inputs,
                                    size_t numInputs, const AccelHostBuffer *outputs,
                                    size_t numOutputs, AccelHostErrorHandler onError,
                                    void *userData);

ACCEL_HOST_EXPORT void accelHostDestroy(AccelHostSegment *segment);

#ifdef __cplusplus
}
#endif

#endif // ACCEL_RUNTIME_HOSTINTERFACE_H
