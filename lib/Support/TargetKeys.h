// The keys of a target file. Reading, printing and checking a target all go by these lists.
#ifndef ACCEL_LIB_SUPPORT_TARGETKEYS_H
#define ACCEL_LIB_SUPPORT_TARGETKEYS_H

#include "accel/Support/Target.h"

#include <variant>

namespace accel {

inline constexpr int64_t maxDevices = 64;

/// What a number measures, which decides the units that it may be written in.
/// A `Limit` may also be "none", which its field holds as zero.
enum class Quantity : uint8_t { Plain, Bytes, Hertz, Limit };

bool saysNone(llvm::StringRef text);

/// A key, bound to the field of one target or device.
struct TargetKey {
  llvm::StringRef name;
  std::variant<int64_t *, double *, bool *> field;
  double low = 0;
  double high = 0;
  llvm::StringRef description;
  Quantity quantity = Quantity::Plain;

  /// Sets the field from `text`, if that is a value within the limits.
  llvm::Error parse(llvm::StringRef text) const;
  llvm::Error verify() const;
  std::string print() const;
};

/// Every key but `base`, `name`, `devices`, `io_device` and those of a device.
std::vector<TargetKey> keysOf(Target &target);
std::vector<TargetKey> keysOf(Device &device);

} // namespace accel

#endif // ACCEL_LIB_SUPPORT_TARGETKEYS_H
