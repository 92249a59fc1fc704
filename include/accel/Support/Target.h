// The description of a machine. The defaults are those of `ref16`.
#ifndef ACCEL_SUPPORT_TARGET_H
#define ACCEL_SUPPORT_TARGET_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace accel {

/// What may differ from one device to the next. The on-chip sizes are those of each core.
struct Device {
  double clockHz = 1e9;
  int64_t scratchpadBytes = 512 << 10;
  int64_t accumulatorBytes = 64 << 10;
  int64_t dramBytes = int64_t{4} << 30;
};

struct Link {
  double bytesPerCycle = 0;
  int64_t latency = 0;
};

struct Target {
  std::string name = "ref16";
  /// Lanes in a row: a power of two from 4 to 256.
  int64_t lanes = 16;
  std::vector<Device> devices = {Device{}};
  int64_t coresPerDevice = 1;
  /// The device on which inputs start and outputs must end, if there is one.
  std::optional<int64_t> ioDevice;
  bool shiftCircuit = false;

  int64_t queueDepth = 32;
  int64_t tileLoadCycles = 16;
  double matrixRowsPerCycle = 1;
  double drainRowsPerCycle = 1;
  double vectorStepsPerCycle = 2;
  double dramBytesPerCycle = 16;
  int64_t matrixLatency = 32;
  int64_t drainLatency = 4;
  int64_t vectorLatency = 4;
  int64_t dramLatency = 100;
  Link deviceLink = {4, 500};
  Link coreLink = {16, 20};

  /// Cores are numbered device by device.
  int64_t numCores() const { return static_cast<int64_t>(devices.size()) * coresPerDevice; }
  int64_t deviceIndexOf(int64_t core) const { return core / coresPerDevice; }
  const Device &deviceOf(int64_t core) const { return devices[deviceIndexOf(core)]; }
  const Link &linkBetween(int64_t from, int64_t to) const {
    return deviceIndexOf(from) == deviceIndexOf(to) ? coreLink : deviceLink;
  }
};

/// A built-in target by its name, or else the target file at that path.
llvm::Expected<Target> loadTarget(llvm::StringRef nameOrPath);

} // namespace accel

#endif // ACCEL_SUPPORT_TARGET_H
