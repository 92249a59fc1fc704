// What one run of a program costs. docs/running.md defines each figure.
#ifndef ACCEL_RUNTIME_STATISTICS_H
#define ACCEL_RUNTIME_STATISTICS_H

#include "accel/ISA/Clock.h"

namespace accel {

/// The cycles for which each `isa::Unit` is held.
using BusyCycles = std::array<int64_t, isa::numUnits>;

/// Picojoules, by where they go.
struct Energy {
  double arithmetic = 0;
  double onChip = 0;
  double dram = 0;
  double links = 0;
  double leakage = 0;

  double total() const { return arithmetic + onChip + dram + links + leakage; }
};

struct LayerStatistics {
  std::string name;
  std::string kind;
  std::string split;
  /// The layer's share of the run. The shares add up to the run's cycles.
  int64_t cycles = 0;
  /// More cycles in which it keeps a unit busy, but which count for another layer.
  int64_t overlapCycles = 0;
  int64_t start = 0;
  int64_t finish = 0;
  int64_t floorCycles = 0;
  int64_t usefulMacs = 0;
  double utilisation = 0;
  int64_t dramBytes = 0;
  int64_t linkBytes = 0;
  int64_t shiftRows = 0;
  double energyPj = 0;
  /// "matrix", "drain", "vector", "dram", "link", "latency" or "host"; "none" without work.
  std::string bound;
  int64_t instructions = 0;
  /// Summed over the cores.
  BusyCycles busy{};
  /// The widest element type that the layer computes on, such as "i8". Empty if it only moves rows.
  std::string type;
  /// What the machine could do at that type. `utilisation` is a part of this.
  double peakMacsPerCycle = 0;
  int64_t hostCycles = 0;
};

struct CoreStatistics {
  int64_t core = 0;
  int64_t device = 0;
  int64_t instructions = 0;
  int64_t peakScratchpadBytes = 0;
  BusyCycles busy{};
};

struct DeviceStatistics {
  int64_t device = 0;
  /// Whether it has any instruction. If not, it is switched off.
  bool on = false;
  /// That of its fullest core.
  int64_t peakScratchpadBytes = 0;
  int64_t peakDramBytes = 0;
  int64_t dramBusy = 0;
  int64_t portOutBusy = 0;
  int64_t portInBusy = 0;
  double areaMm2 = 0;
};

/// The traffic from one core to another.
struct LinkStatistics {
  int64_t from = 0;
  int64_t to = 0;
  int64_t bytes = 0;
  int64_t busy = 0;
};

struct Statistics {
  std::string target;
  int64_t cycles = 0;
  int64_t hostCycles = 0;
  int64_t floorCycles = 0;
  int64_t barrierFloorCycles = 0;
  std::optional<int64_t> baselineCycles;
  double latencySeconds = 0;
  double framesPerSecond = 0;
  int64_t usefulMacs = 0;
  int64_t hostMacs = 0;
  /// Of the two together.
  double hostMacShare = 0;
  double peakMacsPerCycle = 0;
  double utilisation = 0;
  int64_t dramBytes = 0;
  int64_t linkBytes = 0;
  int64_t shiftRows = 0;
  int64_t hostOps = 0;
  int64_t hostBytes = 0;
  int64_t instructions = 0;
  /// What the cores fetch. It is a part of `dramBytes`.
  int64_t fetchedBytes = 0;
  int64_t peakScratchpadBytes = 0;
  int64_t peakDramBytes = 0;
  double energyPj = 0;
  Energy energy;
  double areaMm2 = 0;
  std::optional<double> runSeconds;
  /// Summed over the cores.
  BusyCycles busy{};
  std::vector<DeviceStatistics> devices;
  std::vector<CoreStatistics> cores;
  std::vector<LinkStatistics> links;
  /// The program's layers, and then one named "(other)" if some work has no layer.
  std::vector<LayerStatistics> layers;
};

/// `timeline` is the clock's for `program`.
Statistics computeStatistics(const isa::Program &program, const isa::Timeline &timeline);

void printStatisticsJson(const Statistics &statistics, llvm::raw_ostream &stream);
/// A few lines for a terminal.
void printSummary(const Statistics &statistics, llvm::raw_ostream &stream);

/// The Chrome trace format, which Perfetto opens. A microsecond there is a cycle.
void printTrace(const isa::Program &program, const isa::Timeline &timeline,
                llvm::raw_ostream &stream);

} // namespace accel

#endif // ACCEL_RUNTIME_STATISTICS_H
