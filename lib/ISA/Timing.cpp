#include "accel/ISA/Timing.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace accel::isa {

Unit unitOf(const Operation &operation) {
  constexpr std::array<Unit, std::variant_size_v<Operation>> units = {
      Unit::Matrix, Unit::Drain, Unit::Vector, Unit::Vector, Unit::Vector,
      Unit::Vector, Unit::Load,  Unit::Store,  Unit::Send,   Unit::Receive};
  return units[operation.index()];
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

int64_t tileCount(const Matmul &matmul) {
  return matmul.window.taps() * matmul.inputRows * matmul.block.rows;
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
  Time local(double busy, int64_t latency) const {
    double ratio = target.devices.front().clockHz / target.deviceOf(core).clockHz;
    return {roundUp(std::ceil(busy) * ratio), roundUp(static_cast<double>(latency) * ratio)};
  }

  /// Each step goes by its own widest operand: the first also reads `first`, and the last also
  /// writes `last`.
  Time vector(const Block &block, int64_t taps, ElementType tap, ElementType first,
              ElementType last) const {
    int64_t rows = block.pixels() * block.rows;
    double busy = vectorCycles(target, rows, wider(tap, taps == 1 ? wider(first, last) : first));
    if (taps > 1)
      busy += vectorCycles(target, rows * (taps - 2), tap) +
              vectorCycles(target, rows, wider(tap, last));
    return local(busy, target.vectorLatency);
  }

  Time dma(const Block &block, ElementType type) const {
    return local(dramCycles(target, blockBytes(target, block, type)), target.dramLatency);
  }

  Time link(int64_t peer, const Block &block, ElementType type) const {
    const Link &link = target.linkBetween(core, peer);
    return {roundUp(static_cast<double>(blockBytes(target, block, type)) / link.bytesPerCycle),
            link.latency};
  }

  Time operator()(const Matmul &op) const {
    ElementType type = wider(op.input.type, op.weightType);
    return local(matrixCycles(target, tileCount(op), op.block.pixels(), type),
                 target.matrixLatency);
  }
  Time operator()(const Drain &op) const {
    return local(drainCycles(target, op.block.pixels() * op.block.rows), target.drainLatency);
  }
  Time operator()(const Depthwise &op) const {
    ElementType type = wider(op.input.type, op.weightType);
    return vector(op.block, op.window.taps(), type, type, op.output.type);
  }
  Time operator()(const Pool &op) const {
    ElementType first = op.resume ? op.resume->type : op.input.type;
    return vector(op.block, op.window.taps(), op.input.type, first, op.output.type);
  }
  Time operator()(const Elementwise &op) const {
    ElementType type = op.output.type;
    for (const Input &input : op.inputs)
      type = wider(type, input.operand.type);
    return vector(op.block, 1, type, type, type);
  }
  Time operator()(const SelectLanes &op) const {
    return vector(op.block, 1, op.output.type, op.output.type, op.output.type);
  }
  Time operator()(const Load &op) const { return dma(op.block, op.input.type); }
  Time operator()(const Store &op) const { return dma(op.block, op.input.type); }
  Time operator()(const Send &op) const { return {link(op.peer, op.block, op.input.type).busy, 0}; }
  Time operator()(const Receive &op) const { return link(op.peer, op.block, op.output.type); }
};

} // namespace

Time timeOf(const Operation &operation, const Target &target, int64_t core) {
  return std::visit(Timer{target, core}, operation);
}

} // namespace accel::isa
