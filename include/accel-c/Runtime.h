// The C API of the runtime: load a program, run or step it, and look into the machine.
//
// Link libAccelCAPIRuntime, which needs neither LLVM nor MLIR. A function that fails returns false
// or null, and `accelLastError` then says why. One thread at a time may use a session.
#ifndef ACCEL_C_RUNTIME_H
#define ACCEL_C_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ACCEL_RUNTIME_API __attribute__((visibility("default")))

typedef struct AccelSession AccelSession;

/// A bool is a byte that holds 0 or 1. An i48 is stored sign-extended in 8 bytes.
typedef enum AccelElementType {
  AccelTypeI8,
  AccelTypeU8,
  AccelTypeI16,
  AccelTypeU16,
  AccelTypeI32,
  AccelTypeI48,
  AccelTypeI64,
  AccelTypeF16,
  AccelTypeBF16,
  AccelTypeF32,
  AccelTypeBool,
} AccelElementType;

/// A dense, row-major array.
typedef struct AccelArray {
  AccelElementType type;
  size_t rank;
  const int64_t *shape;
  const void *data;
  size_t bytes;
} AccelArray;

/// What the model says about an input or an output.
typedef struct AccelPort {
  const char *name; ///< Empty if it has none. Valid as long as the session.
  double scale;     ///< If not 0, an element `q` stands for `scale * (q - zeroPoint)`.
  int64_t zeroPoint;
} AccelPort;

typedef enum AccelMemory {
  AccelMemoryScratchpad,
  AccelMemoryAccumulators,
  AccelMemoryDram, ///< That of the core's device.
} AccelMemory;

/// An instruction that has been executed, and its time on the machine.
typedef struct AccelStep {
  int32_t phase;
  int32_t core;
  int32_t index;
  int64_t startCycle;
  int64_t finishCycle;
} AccelStep;

/// A zero gives a field its default.
typedef struct AccelSessionOptions {
  bool check;            ///< As `accel-run --check`.
  uint8_t prefill;       ///< What memory holds until it is written.
  unsigned threads;      ///< The most host threads; all by default.
  int64_t hostLoopLimit; ///< As `accel-run --host-loop-limit`.
} AccelSessionOptions;

/// Why this thread's last failed call failed.
ACCEL_RUNTIME_API const char *accelLastError(void);

// Loading. The program is checked and timed. `options` may be null.

ACCEL_RUNTIME_API AccelSession *accelSessionLoad(const char *path,
                                                 const AccelSessionOptions *options);
/// Loads a copy of a program file's bytes.
ACCEL_RUNTIME_API AccelSession *accelSessionLoadBytes(const void *bytes, size_t size,
                                                      const AccelSessionOptions *options);
ACCEL_RUNTIME_API void accelSessionDestroy(AccelSession *session);

ACCEL_RUNTIME_API size_t accelSessionNumInputs(const AccelSession *session);
ACCEL_RUNTIME_API size_t accelSessionNumOutputs(const AccelSession *session);
/// Describes an input as it was compiled. `data` is null.
ACCEL_RUNTIME_API bool accelSessionGetInput(const AccelSession *session, size_t index,
                                            AccelArray *input);
/// An output of the last run that finished, valid until the next one starts. Without such a run it
/// is described as it was compiled, and `data` is null.
ACCEL_RUNTIME_API bool accelSessionGetOutput(const AccelSession *session, size_t index,
                                             AccelArray *output);

ACCEL_RUNTIME_API bool accelSessionGetInputPort(const AccelSession *session, size_t index,
                                                AccelPort *port);
ACCEL_RUNTIME_API bool accelSessionGetOutputPort(const AccelSession *session, size_t index,
                                                 AccelPort *port);

// Running, at once or an instruction at a time.

/// The inputs may hold any multiple of the compiled batch.
ACCEL_RUNTIME_API bool accelSessionRun(AccelSession *session, const AccelArray *inputs,
                                       size_t numInputs);
/// Gives the program's variables their initial values. Otherwise each run leaves them for the next.
ACCEL_RUNTIME_API void accelSessionResetState(AccelSession *session);
/// Begins one run on a copy of the inputs, and stops ahead of the first instruction.
ACCEL_RUNTIME_API bool accelSessionStart(AccelSession *session, const AccelArray *inputs,
                                         size_t numInputs);
/// Executes one instruction. Returns 1 and fills in `step`, or 0 at the end, or -1 on failure.
ACCEL_RUNTIME_API int accelSessionStep(AccelSession *session, AccelStep *step);
/// Executes the rest of the run that was started.
ACCEL_RUNTIME_API bool accelSessionFinish(AccelSession *session);

// The machine's memories, once a run has been started.

ACCEL_RUNTIME_API bool accelSessionRead(AccelSession *session, int32_t core, AccelMemory memory,
                                        int64_t address, void *bytes, size_t size);
ACCEL_RUNTIME_API bool accelSessionWrite(AccelSession *session, int32_t core, AccelMemory memory,
                                         int64_t address, const void *bytes, size_t size);

// What a run costs. None of these needs a run. A text is valid until the session's next text.

ACCEL_RUNTIME_API int64_t accelSessionCycles(const AccelSession *session);
ACCEL_RUNTIME_API const char *accelSessionStatsJson(AccelSession *session);
ACCEL_RUNTIME_API const char *accelSessionTraceJson(AccelSession *session);
ACCEL_RUNTIME_API const char *accelSessionReportHtml(AccelSession *session);

#ifdef __cplusplus
}
#endif

#endif // ACCEL_C_RUNTIME_H
