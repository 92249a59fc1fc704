// Whether a model fits the accumulators and DRAM.
#include "Planner.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace accel::schedule {

std::optional<Misfit> findAccumulatorShortage(const Graph &graph) {
  int32_t worst = -1;
  int64_t most = 0;
  for (const Layer &layer : graph.layers) {
    const auto *conv = std::get_if<Conv>(&layer.work);
    int64_t needed = conv ? graph.target().lanes * byteSize(conv->matmul.output.type) : 0;
    int64_t size = graph.target().deviceOf(graph.outputOf(layer).core).accumulatorBytes;
    if (needed > std::max(most, size))
      std::tie(worst, most) = std::pair(layer.source, needed);
  }
  if (most == 0)
    return std::nullopt;
  return Misfit{worst, llvm::formatv("does not fit the accumulators: {0} bytes would do", most)};
}

/// The bytes of the feature maps in DRAM that `members` read or write.
static int64_t bytesInDram(const Profile &profile, const Plan &plan,
                           llvm::ArrayRef<Stage::Member> members, int32_t core) {
  const Graph &graph = profile.graph;
  llvm::SmallDenseSet<int32_t> tensors;
  for (const Stage::Member &member : members) {
    tensors.insert(graph.layers[member.layer].output);
    for (Read read : profile.layers[member.layer].reads)
      tensors.insert(read.tensor);
  }
  int64_t bytes = 0;
  for (int32_t index : tensors)
    if (const Tensor &tensor = graph.tensors[index];
        plan.tensors[index].inDram && tensor.core == core && tensor.constant.data.empty())
      bytes += graph.bytes(tensor);
  return bytes;
}

std::optional<Misfit> findDramShortage(const Profile &profile, const Plan &plan) {
  // Smaller feature maps are scheduled all the same, so that the error can name the size that would
  // do.
  constexpr int64_t slowToSchedule = 256 << 20;
  const Graph &graph = profile.graph;
  const Target &target = graph.target();
  std::vector<int64_t> ofCore(target.numCores()), ofDevice(target.devices.size());
  for (const Stage &stage : plan.stages) {
    llvm::ArrayRef<Stage::Member> members = stage.members;
    int32_t core = graph.outputOf(graph.layers[members.front().layer]).core;
    // Without stripes, the layers take turns.
    size_t together = members.front().progress.size() > 1 ? members.size() : 1;
    for (; !members.empty(); members = members.drop_front(together))
      ofCore[core] =
          std::max(ofCore[core], bytesInDram(profile, plan, members.take_front(together), core));
  }
  for (int64_t core = 0; core < target.numCores(); ++core)
    ofDevice[target.deviceIndexOf(core)] += ofCore[core];
  for (auto [index, device, bytes] : llvm::enumerate(target.devices, ofDevice))
    if (bytes > std::max(device.dramBytes, slowToSchedule))
      return Misfit{
          -1, llvm::formatv(
                  "does not fit the {0} bytes of DRAM of device {1}: its maps alone need {2} bytes",
                  device.dramBytes, index, bytes)};
  return std::nullopt;
}

llvm::Error checkDram(const isa::Program &program) {
  for (auto [index, device, used] : llvm::enumerate(program.target.devices, program.dramBytes))
    if (used > device.dramBytes)
      return makeError("the model does not fit the {0} bytes of DRAM of device {1}: it needs {2} "
                       "bytes ({3} MiB would do)",
                       device.dramBytes, index, used, llvm::divideCeil(used, 1 << 20));
  return llvm::Error::success();
}

} // namespace accel::schedule
