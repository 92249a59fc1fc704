#include "Activity.h"

#include "accel/ISA/Timing.h"

#include "llvm/ADT/STLExtras.h"

namespace accel {
namespace {

using isa::Unit;

/// A cycle belongs to the layer on the first of these units that is busy.
constexpr std::array precedence = {Unit::Matrix, Unit::Vector, Unit::Drain,  Unit::Load,
                                   Unit::Store,  Unit::Send,   Unit::Receive};

/// For each layer, summed over the cores.
struct Shares {
  std::vector<int64_t> owned;
  std::vector<int64_t> overlapped;
};

/// Walks one core's time from change to change. An idle cycle belongs to the next layer to start,
/// or to the last one.
void addShares(llvm::ArrayRef<Activity> activities, int64_t cycles, Shares &shares) {
  // The activities of each unit that have not ended, the earliest last.
  std::array<std::vector<const Activity *>, isa::numUnits> pending;
  for (const Activity &activity : llvm::reverse(activities))
    pending[llvm::find(precedence, activity.unit) - precedence.begin()].push_back(&activity);
  size_t owner = 0;
  for (int64_t now = 0, next = 0; now < cycles; now = next) {
    next = cycles;
    llvm::SmallVector<size_t, isa::numUnits> running;
    for (std::vector<const Activity *> &unit : pending) {
      if (!unit.empty() && unit.back()->event.end <= now)
        unit.pop_back();
      if (unit.empty())
        continue;
      const Activity &head = *unit.back();
      bool started = head.event.start <= now;
      if (started && !llvm::is_contained(running, head.layer))
        running.push_back(head.layer);
      if (int64_t change = started ? head.event.end : head.event.start; change < next) {
        next = change;
        owner = head.layer;
      }
    }
    if (!running.empty())
      owner = running.front();
    shares.owned[owner] += next - now;
    for (size_t layer : running)
      shares.overlapped[layer] += layer == owner ? 0 : next - now;
  }
}

} // namespace

std::vector<std::vector<Activity>> activitiesOf(const isa::Program &program,
                                                const isa::Timeline &timeline) {
  std::vector<std::vector<Activity>> cores(program.target.numCores());
  for (auto [core, activities] : llvm::enumerate(cores)) {
    size_t count = 0;
    for (const isa::Phase &phase : program.phases)
      count += phase.cores.empty() ? 0 : phase.cores[core].size();
    activities.reserve(count);
  }
  for (auto [number, phase, phaseEvents] : llvm::enumerate(program.phases, timeline.events))
    for (auto [core, code, events] : llvm::enumerate(phase.cores, phaseEvents))
      for (auto [index, instruction, event] : llvm::enumerate(code, events))
        cores[core].push_back({&instruction.operation, event, isa::unitOf(instruction.operation),
                               number, index,
                               instruction.layer < 0 ? program.layers.size() : instruction.layer});
  return cores;
}

void shareOutCycles(llvm::ArrayRef<std::vector<Activity>> cores, int64_t cycles,
                    llvm::MutableArrayRef<LayerStatistics> layers) {
  Shares shares{std::vector<int64_t>(layers.size()), std::vector<int64_t>(layers.size())};
  int64_t busyCores = 0;
  for (const std::vector<Activity> &activities : cores) {
    if (!activities.empty()) {
      addShares(activities, cycles, shares);
      ++busyCores;
    }
  }
  if (busyCores == 0)
    return;
  // The mean over the cores, with each remainder carried on to the next layer.
  int64_t carry = 0;
  for (auto [layer, owned, overlapped] : llvm::zip_equal(layers, shares.owned, shares.overlapped)) {
    layer.cycles = (owned + carry) / busyCores;
    carry = (owned + carry) % busyCores;
    layer.overlapCycles = overlapped / busyCores;
  }
}

} // namespace accel
