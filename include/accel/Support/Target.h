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

  bool operator==(const Device &) const = default;
};

struct Link {
  double bytesPerCycle = 0;
  int64_t latency = 0;

  bool operator==(const Link &) const = default;
};

/// The coefficients of the energy and area estimates. docs/targets.md gives their sources.
struct Costs {
  /// Picojoules for a multiply-add, by its wider operand.
  double mac8 = 0.3;
  double mac16 = 1.5;
  double mac32 = 4.6;
  /// Picojoules for a byte of an on-chip memory of `sramReferenceBytes`. Another memory costs that
  /// times the ratio of the capacities to the power `sramExponent`.
  double sramByte = 12.5;
  int64_t sramReferenceBytes = 512 << 10;
  double sramExponent = 0.5;
  double dramByte = 160;
  double deviceLinkByte = 160;
  double coreLinkByte = 12.5;
  /// Square millimetres.
  double multiplierArea = 0.004;
  double rescalerArea = 0.007;
  double sramKibArea = 0.0075;
  /// For each byte a cycle: of the scratchpad, and of DRAM or a link.
  double scratchpadPortArea = 0.004;
  double outsidePortArea = 0.01;
  double staticMilliwattsPerArea = 5;

  bool operator==(const Costs &) const = default;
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
  double hostStepsPerCycle = 1;

  /// Whether the host may write an input value to a device more than once.
  bool hostUnrolls = true;
  /// A core's reads and writes, in rows of 8-bit elements. Zero for no limit.
  double scratchpadRowsPerCycle = 0;
  /// A power of two.
  int64_t dramBurstBytes = 1;
  bool instructionFetch = false;
  Costs costs;

  bool operator==(const Target &) const = default;

  /// Cores are numbered device by device.
  int64_t numCores() const { return static_cast<int64_t>(devices.size()) * coresPerDevice; }
  int64_t deviceIndexOf(int64_t core) const { return core / coresPerDevice; }
  const Device &deviceOf(int64_t core) const { return devices[deviceIndexOf(core)]; }
  /// The cycles of device 0 that one cycle of `core` takes.
  double cycleOf(int64_t core) const { return devices.front().clockHz / deviceOf(core).clockHz; }
  const Link &linkBetween(int64_t from, int64_t to) const {
    return deviceIndexOf(from) == deviceIndexOf(to) ? coreLink : deviceLink;
  }
};

/// A built-in target by its name, or else the target file at that path.
llvm::Expected<Target> loadTarget(llvm::StringRef nameOrPath);

/// Reads the text of a target file, or a built-in target's name. Errors cite `fileName`, and its
/// stem names a target that does not name itself.
llvm::Expected<Target> parseTarget(llvm::StringRef text, llvm::StringRef fileName = "target");

/// Checks every field against its limits. A parsed target has passed already.
llvm::Error verifyTarget(const Target &target);

/// A target file with every key and a comment on each, to copy and edit.
std::string printTarget(const Target &target);

/// The shortest text that `parseTarget` reads back as `target`, on one line.
std::string printTargetBriefly(const Target &target);

llvm::ArrayRef<Target> builtInTargets();

} // namespace accel

#endif // ACCEL_SUPPORT_TARGET_H
