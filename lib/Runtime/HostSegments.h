// The host calls of one program, compiled by libAccelHost.
#ifndef ACCEL_LIB_RUNTIME_HOSTSEGMENTS_H
#define ACCEL_LIB_RUNTIME_HOSTSEGMENTS_H

#include "accel/Runtime/HostInterface.h"
#include "accel/Runtime/Session.h"

#include <map>

namespace accel {

class HostSegments {
public:
  explicit HostSegments(const isa::Program &program) : program(program) {}

  /// Compiles every host call that has a source. Without any, it loads no library.
  llvm::Error compile(const SessionOptions &options);
  llvm::Error run(const isa::HostCall &call, InputArrays inputs, OutputArrays outputs) const;

private:
  using Segment = std::unique_ptr<AccelHostSegment, decltype(&accelHostDestroy)>;

  llvm::Error loadLibrary(const std::string &path);

  const isa::Program &program;
  std::map<const isa::HostCall *, Segment> segments;
  decltype(&accelHostCompile) compileSegment = nullptr;
  decltype(&accelHostRun) runSegment = nullptr;
  decltype(&accelHostDestroy) destroySegment = nullptr;
};

} // namespace accel

#endif // ACCEL_LIB_RUNTIME_HOSTSEGMENTS_H
