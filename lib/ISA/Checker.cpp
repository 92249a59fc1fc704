#include "Checker.h"

#include "accel/Support/Text.h"

#include <cmath>

namespace accel::isa {

static constexpr double maxWork = 0x1p40;

bool Checker::holds(llvm::StringRef name, double value, ElementType type) {
  if (isFloat(type))
    return ok();
  int bits = type == ElementType::I48 ? 48 : static_cast<int>(8 * byteSize(type));
  bool isUnsigned = type == ElementType::U8 || type == ElementType::U16;
  double count = bits < 64 ? static_cast<double>(uint64_t{1} << bits) : 0x1p64;
  double low = isUnsigned ? 0 : -count / 2;
  if (value >= low && value < low + count && value == std::floor(value))
    return ok();
  return require(false, "{0} is {1}, which is no {2}", name, printNumber(value), nameOf(type));
}

bool Checker::window(const Window &window, int64_t height, int64_t width, ElementType type) {
  auto axis = [&](const WindowAxis &axis, int64_t outputs) {
    return inRange("a window's input_size", axis.inputSize, 0, maxCount) &&
           inRange("a window's kernel", axis.kernel, 1, maxCount) &&
           inRange("a window's stride", axis.stride, 1, maxCount) &&
           inRange("a window's dilation", axis.dilation, 1, maxCount) &&
           inRange("a window's pad", axis.pad, -maxCount, maxCount) &&
           inRange("a window's reach",
                   (outputs - 1) * axis.stride + int64_t{axis.kernel - 1} * axis.dilation, 0,
                   maxCount);
  };
  return axis(window.y, height) && axis(window.x, width) &&
         holds("pad_value", window.padValue, type);
}

bool Checker::addWork(double count) {
  work += count;
  return require(work <= maxWork, "the program passes the limit of 2^40 lane steps in a run");
}

void checkDramRange(Checker &checker, int64_t device, int64_t address, double bytes) {
  if (!checker.isIndex("device", device, checker.target.devices.size()))
    return;
  int64_t size = checker.program.dramBytes[device];
  checker.require(address >= 0 && static_cast<double>(address) + bytes <= static_cast<double>(size),
                  "{0} bytes at address {1} lie outside the program's {2} bytes of DRAM",
                  printNumber(bytes), address, size);
}

} // namespace accel::isa
