#include "accel/ISA/Floor.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>
#include <map>
#include <set>

namespace accel::isa {
namespace {

/// In cycles of one core.
struct LeastWork {
  double matrix = 0, vector = 0, depthwise = 0, dram = 0;

  void add(const Layer &layer) {
    matrix += layer.floorMatrix;
    (layer.kind == "depthwise" ? depthwise : vector) += layer.floorVector;
    dram += layer.floorDram;
  }

  /// The matrix unit can take over any part of the depthwise convs, a tap of a row at a time.
  double ofUnits(const Target &target, llvm::ArrayRef<int32_t> cores) const {
    double ratio = target.vectorStepsPerCycle / target.matrixRowsPerCycle, speed = 0;
    for (int32_t core : cores)
      speed += 1 / target.cycleOf(core);
    return std::max({matrix, vector, (matrix + ratio * (vector + depthwise)) / (1 + ratio)}) /
           speed;
  }
};

/// A sum of many floats may end a little above a whole number.
int64_t wholeCycles(double cycles) { return std::llround(std::ceil(cycles * (1 - 1e-12))); }

} // namespace

int64_t floorOf(llvm::ArrayRef<Layer> layers, const Target &target, llvm::ArrayRef<int32_t> cores) {
  LeastWork work;
  for (const Layer &layer : layers)
    work.add(layer);
  std::set<int64_t> devices;
  double dramSpeed = 0;
  for (int32_t core : cores)
    dramSpeed += devices.insert(target.deviceIndexOf(core)).second ? 1 / target.cycleOf(core) : 0;
  return wholeCycles(std::max(work.ofUnits(target, cores), work.dram / dramSpeed));
}

int64_t floorWithBarriers(llvm::ArrayRef<Layer> layers, const Target &target,
                          llvm::ArrayRef<int32_t> cores) {
  std::map<int32_t, LeastWork> sections;
  for (const Layer &layer : layers)
    if (layer.section >= 0)
      sections[layer.section].add(layer);
  double cycles = 0;
  for (const LeastWork &work : llvm::make_second_range(sections))
    cycles += work.ofUnits(target, cores);
  return std::max(wholeCycles(cycles), floorOf(layers, target, cores));
}

} // namespace accel::isa
