#include "Energy.h"

#include "accel/ISA/Operands.h"
#include "accel/ISA/Timing.h"

#include <cmath>

namespace accel {
namespace {

using namespace isa;

struct EnergyCounter {
  const Target &target;
  int64_t core;
  const std::array<double, numMemories> &byteCosts;
  Energy energy;

  static int64_t rowsOf(const Block &block) { return block.pixels() * block.rows; }
  double lanesIn(int64_t rows) const { return static_cast<double>(rows * target.lanes); }

  /// A multiply-add, or another step, in each lane of `rows` rows.
  void compute(int64_t rows, ElementType a, ElementType b) {
    const Costs &costs = target.costs;
    int64_t size = std::max(byteSize(a), byteSize(b));
    energy.arithmetic +=
        lanesIn(rows) * (size == 1 ? costs.mac8 : (size == 2 ? costs.mac16 : costs.mac32));
  }

  void access(int64_t rows, Memory memory, ElementType type) {
    (memory == Memory::Dram ? energy.dram : energy.onChip) +=
        lanesIn(rows * byteSize(type)) * byteCosts[static_cast<size_t>(memory)];
  }
  void access(int64_t rows, const Operand &operand) { access(rows, operand.memory, operand.type); }

  void operator()(const Matmul &op) {
    int64_t passes = op.tiles() * op.block.pixels();
    compute(passes * target.lanes, op.input.type, op.weightType);
    access(passes, op.input);
    access(op.tiles() * target.lanes, Memory::Scratchpad, op.weightType);
    // Every pass writes its sums, and reads them too unless it sets them.
    access(2 * passes - (op.accumulate ? 0 : rowsOf(op.block)), op.output);
  }

  /// Each operand's rows are accessed once, and those under a window once for each tap.
  template <typename Op>
  void operator()(const Op &op) {
    int64_t rows = rowsOf(op.block);
    ElementType read = ElementType::I8;
    forEachOperand(op, [&](const Operand &operand, const Block &, const auto &field) {
      access(field.access == Access::ReadsWindow ? rows * tapsOf(op) : rows, operand);
      read = field.access == Access::Writes ? read : operand.type;
    });
    if constexpr (requires { op.weights; }) {
      compute(rows * tapsOf(op), op.input.type, op.weightType);
      access(op.weightRows(target.lanes), Memory::Scratchpad, op.weightType);
    } else if constexpr (requires { op.window; }) {
      compute(rows * tapsOf(op), op.input.type, op.input.type);
    } else if constexpr (requires { op.epilogue; }) {
      compute(rows, unitFor<Op> == Unit::Drain ? op.output.type : read, op.output.type);
    } else if constexpr (unitFor<Op> == Unit::Send) {
      bool sameDevice = target.deviceIndexOf(core) == target.deviceIndexOf(op.peer);
      energy.links += static_cast<double>(blockBytes(target, op.block, op.input.type)) *
                      (sameDevice ? target.costs.coreLinkByte : target.costs.deviceLinkByte);
    }
  }
};

} // namespace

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
  EnergyCounter counter{target, core, byteCosts, {}};
  std::visit(counter, operation);
  return counter.energy;
}

double areaOf(const Target &target, const Device &device) {
  auto lanes = static_cast<double>(target.lanes);
  double multipliers = lanes * (lanes * target.matrixRowsPerCycle + target.vectorStepsPerCycle +
                                target.drainRowsPerCycle);
  double kib = static_cast<double>(device.scratchpadBytes + device.accumulatorBytes) / 1024;
  return static_cast<double>(target.coresPerDevice) *
         (multipliers * target.costs.multiplierArea + kib * target.costs.sramKibArea);
}

} // namespace accel
