#include "accel/Runtime/HostInterface.h"

#include "accel/Host/Executable.h"

struct AccelHostSegment {
  accel::HostExecutable executable;
};

static void report(llvm::Error error, AccelHostErrorHandler onError, void *userData) {
  std::string message = llvm::toString(std::move(error));
  onError(message.data(), message.size(), userData);
}

AccelHostSegment *accelHostCompile(const char *source, size_t length, int64_t loopLimit,
                                   AccelHostErrorHandler onError, void *userData) {
  llvm::Expected<accel::HostExecutable> executable =
      accel::HostExecutable::compile({source, length}, loopLimit);
  if (executable)
    return new AccelHostSegment{std::move(*executable)};
  report(executable.takeError(), onError, userData);
  return nullptr;
}

bool accelHostRun(const AccelHostSegment *segment, const AccelHostBuffer *inputs, size_t numInputs,
                  const AccelHostBuffer *outputs, size_t numOutputs, AccelHostErrorHandler onError,
                  void *userData) {
  llvm::Error error = segment->executable.run({inputs, numInputs}, {outputs, numOutputs});
  if (!error)
    return true;
  report(std::move(error), onError, userData);
  return false;
}

void accelHostDestroy(AccelHostSegment *segment) { delete segment; }
