// Which cores of a target are worth using together.
#include "accel/Partition/Partition.h"

using namespace mlir;

/// What a device has, the most telling first.
static std::array<double, 4> strengthOf(const accel::Device &device) {
  return {device.clockHz, static_cast<double>(device.scratchpadBytes),
          static_cast<double>(device.accumulatorBytes), static_cast<double>(device.dramBytes)};
}

/// One fewer, or from eight on, the next power of two below.
static int64_t fewerThan(int64_t count) {
  return count <= 8 ? count - 1 : static_cast<int64_t>(llvm::bit_floor<uint64_t>(count - 1));
}

std::vector<std::vector<int32_t>> accel::listCoreSets(const Target &target) {
  auto ranked = llvm::to_vector(llvm::seq(std::ssize(target.devices)));
  llvm::stable_sort(ranked, [&](int64_t a, int64_t b) {
    return std::pair(a == target.ioDevice, strengthOf(target.devices[a])) >
           std::pair(b == target.ioDevice, strengthOf(target.devices[b]));
  });
  std::vector<std::vector<int32_t>> sets;
  auto add = [&](ArrayRef<int64_t> devices, int64_t coresOfEach) {
    std::vector<int32_t> cores;
    for (int64_t device : devices)
      llvm::append_range(cores, sequence(coresOfEach, device * target.coresPerDevice));
    if (!llvm::is_contained(sets, cores))
      sets.push_back(std::move(cores));
  };
  // All devices that have at least as much of one thing as some device has.
  for (const Device &least : target.devices) {
    for (size_t key = 0; key < strengthOf(least).size(); ++key) {
      auto strong = llvm::filter_to_vector(ranked, [&](int64_t device) {
        return device == target.ioDevice ||
               strengthOf(target.devices[device])[key] >= strengthOf(least)[key];
      });
      add(strong, target.coresPerDevice);
      add(ArrayRef(strong).take_front(), 1);
    }
  }
  for (int64_t devices = std::ssize(ranked); devices > 0; devices = fewerThan(devices))
    add(ArrayRef(ranked).take_front(devices), target.coresPerDevice);
  for (int64_t cores = target.coresPerDevice; cores > 0; cores = fewerThan(cores)) {
    add(ranked, cores);
    add(ArrayRef(ranked).take_front(), cores);
  }
  llvm::stable_sort(sets, [](const auto &a, const auto &b) { return a.size() > b.size(); });
  return sets;
}
