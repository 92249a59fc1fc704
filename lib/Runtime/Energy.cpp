#include "Energy.h"

#include "accel/ISA/Binary.h"
#include "accel/ISA/Operands.h"
#include "accel/ISA/Timing.h"

#include <cmath>

namespace accel {

using namespace isa;

/// The energy of the multiply-adds and other lane steps of `op`.
template <typename Op>
static double arithmeticOf(const Op &op, const Target &target) {
  auto compute = [&](int64_t steps, ElementType a, ElementType b) {
    const Costs &costs = target.costs;
    int64_t size = std::max(byteSize(a), byteSize(b));
    return static_cast<double>(steps * op.block.pixels() * op.block.rows * target.lanes) *
           (size == 1 ? costs.mac8 : (size == 2 ? costs.mac16 : costs.mac32));
  };
  if constexpr (unitFor<Op> == Unit::Matrix)
    return compute(tapsOf(op) * op.inputRows * target.lanes, op.input.type, op.weightType);
  else if constexpr (requires { op.weights; })
    return compute(tapsOf(op), op.input.type, op.weightType);
  else if constexpr (requires { op.window; })
    return compute(tapsOf(op), op.input.type, op.input.type);
  else if constexpr (requires { op.inputs; })
    return compute(1, op.inputs.back().operand.type, op.output.type);
  else if constexpr (requires { op.epilogue; })
    return compute(1, op.output.type, op.output.type);
  return 0;
}

EnergyMeter::EnergyMeter(const Target &target, int64_t core) : target(target), core(core) {
  const Costs &costs = target.costs;
  auto sramByte = [&](int64_t capacity) {
    return costs.sramByte *
           std::pow(static_cast<double>(capacity) / static_cast<double>(costs.sramReferenceBytes),
                    costs.sramExponent);
  };
  const Device &device = target.deviceOf(core);
  byteCosts = {sramByte(device.scratchpadBytes), sramByte(device.accumulatorBytes), costs.dramByte};
}

Energy EnergyMeter::measure(const Operation &operation) const {
  std::array<int64_t, numMemories> bytes = bytesAccessed(operation, target);
  auto in = [&](Memory memory) {
    auto index = static_cast<size_t>(memory);
    return static_cast<double>(bytes[index]) * byteCosts[index];
  };
  Energy energy = {std::visit([&](const auto &op) { return arithmeticOf(op, target); }, operation),
                   in(Memory::Scratchpad) + in(Memory::Accumulators), in(Memory::Dram)};
  if (const auto *send = std::get_if<Send>(&operation)) {
    bool sameDevice = target.deviceIndexOf(core) == target.deviceIndexOf(send->peer);
    energy.links = static_cast<double>(blockBytes(target, send->block, send->input.type)) *
                   (sameDevice ? target.costs.coreLinkByte : target.costs.deviceLinkByte);
  }
  return energy;
}

double areaOf(const Target &target, const Device &device) {
  const Costs &costs = target.costs;
  auto lanes = static_cast<double>(target.lanes);
  double multipliers = lanes * (lanes * target.matrixRowsPerCycle + target.vectorStepsPerCycle);
  // A vector step rescales two operands and its result, and so reads and writes three rows.
  double finishedRows = target.drainRowsPerCycle + 3 * target.vectorStepsPerCycle;
  double kib = static_cast<double>(device.scratchpadBytes + device.accumulatorBytes +
                                   (target.instructionFetch ? fetchBufferBytes : 0)) /
               1024;
  double coreLinks = target.coresPerDevice > 1 ? 2 * target.coreLink.bytesPerCycle : 0;
  double devicePorts = target.dramBytesPerCycle +
                       (target.devices.size() > 1 ? 2 * target.deviceLink.bytesPerCycle : 0);
  // Without a limit, the scratchpad serves every unit at once.
  double tileRows = lanes / static_cast<double>(std::max<int64_t>(target.tileLoadCycles, 1));
  double scratchpadBytes =
      target.scratchpadRowsPerCycle > 0
          ? lanes * target.scratchpadRowsPerCycle
          : lanes * (target.matrixRowsPerCycle + tileRows + finishedRows) + coreLinks + devicePorts;
  double ofCore = multipliers * costs.multiplierArea + lanes * finishedRows * costs.rescalerArea +
                  kib * costs.sramKibArea + scratchpadBytes * costs.scratchpadPortArea +
                  coreLinks * costs.outsidePortArea;
  return static_cast<double>(target.coresPerDevice) * ofCore + devicePorts * costs.outsidePortArea;
}

} // namespace accel
