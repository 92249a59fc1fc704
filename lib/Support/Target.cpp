// The built-in targets, the limits of a target, and its printed forms.
#include "accel/Support/Target.h"

#include "TargetKeys.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/YAMLParser.h"

namespace accel {
namespace {

constexpr int64_t maxCores = 256;
constexpr int64_t maxOnChipBytes = int64_t{1} << 30;

std::vector<Target> makeBuiltInTargets() {
  return {
      {},
      {.name = "ref16x4", .devices = std::vector<Device>(4)},
      {.name = "ref16x2x2", .devices = std::vector<Device>(2), .coresPerDevice = 2},
      {.name = "ref16-rot", .shiftCircuit = true},
      {.name = "edge16",
       .devices = {{.scratchpadBytes = 384 << 10}},
       .dramBytesPerCycle = 3.75,
       .dramLatency = 500},
      {.name = "soc16",
       .hostUnrolls = false,
       .scratchpadRowsPerCycle = 4,
       .dramBurstBytes = 64,
       .instructionFetch = true},
      {.name = "wide64",
       .lanes = 64,
       .devices = {{.scratchpadBytes = 4 << 20, .accumulatorBytes = 512 << 10}},
       .tileLoadCycles = 64,
       .dramBytesPerCycle = 64},
  };
}

llvm::Error verifyKeys(llvm::ArrayRef<TargetKey> keys) {
  for (const TargetKey &key : keys)
    if (llvm::Error error = key.verify())
      return error;
  return llvm::Error::success();
}

/// "key: value" for each field in which `value` differs from `reference`.
template <typename Struct>
std::vector<std::string> differences(Struct value, Struct reference) {
  std::vector<std::string> entries;
  for (const auto &[key, other] : llvm::zip_equal(keysOf(value), keysOf(reference)))
    if (key.print() != other.print())
      entries.push_back((key.name + ": " + key.print()).str());
  return entries;
}

/// A count if the devices are alike, and otherwise how each differs from the first.
std::string printDevices(const Target &target) {
  if (llvm::all_equal(target.devices))
    return std::to_string(target.devices.size());
  std::vector<std::string> items;
  for (const Device &device : target.devices)
    items.push_back("{" + llvm::join(differences(device, target.devices.front()), ", ") + "}");
  return "[" + llvm::join(items, ", ") + "]";
}

std::string printName(const Target &target) {
  bool plain = !target.name.empty() && llvm::isAlpha(target.name.front()) &&
               llvm::all_of(target.name, [](char c) { return llvm::isAlnum(c) || c == '-'; });
  return plain ? target.name
               : "\"" + llvm::yaml::escape(target.name, /*EscapePrintable=*/false) + "\"";
}

} // namespace

llvm::ArrayRef<Target> builtInTargets() {
  static const std::vector<Target> targets = makeBuiltInTargets();
  return targets;
}

llvm::Error verifyTarget(const Target &target) {
  auto devices = static_cast<int64_t>(target.devices.size());
  if (devices < 1 || devices > maxDevices)
    return makeError("'devices' must be from 1 to {0}, not {1}", maxDevices, devices);
  Target copy = target;
  if (llvm::Error error = verifyKeys(keysOf(copy)))
    return error;
  int64_t onChipBytes = 0;
  for (Device &device : copy.devices) {
    if (llvm::Error error = verifyKeys(keysOf(device)))
      return error;
    onChipBytes += target.coresPerDevice * (device.scratchpadBytes + device.accumulatorBytes);
  }
  if (!llvm::json::isUTF8(target.name))
    return makeError("'name' is not UTF-8");
  if (!llvm::isPowerOf2_64(target.lanes))
    return makeError("'lanes' must be a power of two, not {0}", target.lanes);
  if (!llvm::isPowerOf2_64(target.dramBurstBytes))
    return makeError("'dram_burst_bytes' must be a power of two, not {0}", target.dramBurstBytes);
  if (target.ioDevice && (*target.ioDevice < 0 || *target.ioDevice >= devices))
    return makeError("'io_device' must be from 0 to {0}, not {1}", devices - 1, *target.ioDevice);
  if (target.numCores() > maxCores)
    return makeError("'cores_per_device' gives {0} cores in all; the limit is {1}",
                     target.numCores(), maxCores);
  if (onChipBytes > maxOnChipBytes)
    return makeError(
        "'scratchpad' and accumulators of all cores come to {0} more than the limit of {1}",
        printBytes(onChipBytes - maxOnChipBytes), printBytes(maxOnChipBytes));
  return llvm::Error::success();
}

std::string printTarget(const Target &target) {
  std::string text;
  auto line = [&](llvm::StringRef key, llvm::StringRef value, llvm::StringRef description) {
    text += llvm::formatv("{0,-32} # {1}\n", (key + ": " + value).str(), description);
  };
  line("name", printName(target), "Shown in statistics and reports");
  line("devices", printDevices(target), "A count, or a list such as [{}, {clock: 500 MHz}]");
  line("io_device", target.ioDevice ? std::to_string(*target.ioDevice) : "none",
       "The device on which inputs start and outputs must end");
  Target copy = target;
  for (const std::vector<TargetKey> &keys : {keysOf(copy.devices.front()), keysOf(copy)})
    for (const TargetKey &key : keys)
      line(key.name, key.print(), key.description);
  return text;
}

std::string printTargetBriefly(const Target &target) {
  if (llvm::is_contained(builtInTargets(), target))
    return target.name;
  std::vector<std::string> entries = {"name: " + printName(target)};
  if (target.devices.size() > 1)
    entries.push_back("devices: " + printDevices(target));
  if (target.ioDevice)
    entries.push_back("io_device: " + std::to_string(*target.ioDevice));
  llvm::append_range(entries, differences(target.devices.front(), Device{}));
  llvm::append_range(entries, differences(target, Target{}));
  return "{" + llvm::join(entries, ", ") + "}";
}

} // namespace accel
