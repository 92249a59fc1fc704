#include "accel/ISA/Timing.h"
#include "accel/ISA/Binary.h"
#include "accel/ISA/Operands.h"

#include <cmath>

namespace accel::isa {

Unit unitOf(const Operation &operation) {
  return std::visit([]<typename Op>(const Op &) { return unitFor<Op>; }, operation);
}

llvm::SmallVector<size_t, 4> partsHeld(const Target &target, int64_t core, Unit unit,
                                       int64_t peer) {
  auto own = [](int64_t owner, Unit part) { return owner * numUnits + static_cast<size_t>(part); };
  auto shared = [&](int64_t user, Unit part) {
    return own(target.numCores() + target.deviceIndexOf(user), part);
  };
  if (unit == Unit::Load || unit == Unit::Store)
    return {shared(core, Unit::Load)};
  if (unit != Unit::Send)
    return {own(core, unit)};
  // Within a device, the ports are held exactly when the two units are.
  if (target.deviceIndexOf(core) == target.deviceIndexOf(peer))
    return {own(core, unit), own(peer, Unit::Receive)};
  return {own(core, unit), own(peer, Unit::Receive), shared(core, unit),
          shared(peer, Unit::Receive)};
}

double matrixCycles(const Target &target, int64_t tiles, int64_t pixels, ElementType type) {
  double perTile = std::max(static_cast<double>(pixels) / target.matrixRowsPerCycle,
                            static_cast<double>(target.tileLoadCycles));
  return perTile * static_cast<double>(tiles * byteSize(type));
}

double vectorCycles(const Target &target, int64_t steps, ElementType type) {
  return static_cast<double>(steps * byteSize(type)) / target.vectorStepsPerCycle;
}

double drainCycles(const Target &target, int64_t rows) {
  return static_cast<double>(rows) / target.drainRowsPerCycle;
}

double dramCycles(const Target &target, int64_t bytes) {
  return static_cast<double>(bytes) / target.dramBytesPerCycle;
}

int64_t blockBytes(const Target &target, const Block &block, ElementType type) {
  return block.pixels() * block.rows * target.lanes * byteSize(type);
}

namespace {

ElementType wider(ElementType a, ElementType b) { return byteSize(a) >= byteSize(b) ? a : b; }

int64_t roundUp(double cycles) { return static_cast<int64_t>(std::ceil(cycles)); }

struct Timer {
  const Target &target;
  int64_t core;

  /// A time in the core's own cycles, as one in device 0's.
  int64_t local(double cycles) const { return roundUp(std::ceil(cycles) * target.cycleOf(core)); }

  int64_t latency(Unit unit) const {
    std::array latencies = {target.matrixLatency, target.drainLatency, target.vectorLatency,
                            target.dramLatency,   target.dramLatency,  int64_t{0}};
    return local(static_cast<double>(latencies[static_cast<size_t>(unit)]));
  }

  /// A step for each tap of each row, which goes by its own widest operand. The first also reads
  /// what is not under the window, and the last also writes the output.
  template <typename Op>
    requires(unitFor<Op> == Unit::Vector)
  int64_t operator()(const Op &op) const {
    ElementType tap = ElementType::I8, first = tap, last = op.output.type;
    forEachInput(op, [&](const Operand &input, const Block &, const auto &field) {
      ElementType &step = field.access == Access::ReadsWindow ? tap : first;
      step = wider(step, input.type);
    });
    if constexpr (requires { op.weights; })
      tap = wider(tap, op.weightType);
    int64_t rows = op.block.pixels() * op.block.rows, taps = tapsOf(op);
    double busy = vectorCycles(target, rows, wider(tap, taps == 1 ? wider(first, last) : first));
    if (taps > 1)
      busy += vectorCycles(target, rows * (taps - 2), tap) +
              vectorCycles(target, rows, wider(tap, last));
    return local(busy);
  }

  int64_t dma(int64_t bytes) const { return local(dramCycles(target, bytes)); }

  int64_t link(int64_t peer, const Block &block, ElementType type) const {
    return roundUp(static_cast<double>(blockBytes(target, block, type)) /
                   target.linkBetween(core, peer).bytesPerCycle);
  }

  int64_t operator()(const Matmul &op) const {
    ElementType type = wider(op.input.type, op.weightType);
    return local(matrixCycles(target, op.tiles(), op.block.pixels(), type));
  }
  int64_t operator()(const Drain &op) const {
    return local(drainCycles(target, op.block.pixels() * op.block.rows));
  }
  int64_t operator()(const Load &op) const { return dma(bytesAccessed(op, target, Memory::Dram)); }
  int64_t operator()(const Store &op) const { return dma(bytesAccessed(op, target, Memory::Dram)); }
  int64_t operator()(const Send &op) const { return link(op.peer, op.block, op.input.type); }
  int64_t operator()(const Receive &op) const { return link(op.peer, op.block, op.output.type); }
};

} // namespace

Time timeOf(const Operation &operation, const Target &target, int64_t core) {
  return {std::visit(Timer{target, core}, operation), latencyOf(operation, target, core)};
}

int64_t latencyOf(const Operation &operation, const Target &target, int64_t core) {
  if (const auto *receive = std::get_if<Receive>(&operation))
    return target.linkBetween(core, receive->peer).latency;
  return Timer{target, core}.latency(unitOf(operation));
}

int64_t fetchTraffic(const Target &target) {
  return std::max(fetchBlockBytes, target.dramBurstBytes);
}

Time fetchTime(const Target &target, int64_t core) {
  Timer timer{target, core};
  return {timer.dma(fetchTraffic(target)), timer.latency(Unit::Load)};
}

} // namespace accel::isa
