#include "accel/Runtime/Statistics.h"

#include "Activity.h"
#include "Energy.h"
#include "HostTime.h"
#include "accel/ISA/Binary.h"
#include "accel/ISA/Floor.h"
#include "accel/ISA/Ranges.h"
#include "accel/ISA/Timing.h"
#include "accel/Runtime/Array.h"

#include "llvm/ADT/STLExtras.h"

#include "llvm/ADT/Sequence.h"

#include <cmath>
#include <map>

namespace accel {
namespace {

using namespace isa;

double ratio(auto part, auto whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

int64_t busyOn(const BusyCycles &busy, Unit unit) { return busy[static_cast<size_t>(unit)]; }

/// The bytes that the host moves in a step. What a host call does is not counted.
int64_t hostBytesOf(const Program &program, const HostStep &hostStep) {
  return std::visit(
      [&]<typename Step>(const Step &step) -> int64_t {
        if constexpr (std::is_same_v<Step, HostCall>)
          return 0;
        else if constexpr (std::is_same_v<Step, HostCopy>)
          return arrayBytes(program.tensors[step.to.tensor].type, step.shape);
        else
          return dramBytesOf(step, program.tensors[step.tensor]);
      },
      hostStep);
}

/// The type of the values that `operation` computes on. Nothing for one that moves or drains them.
std::optional<ElementType> operandTypeOf(const Operation &operation) {
  if (const auto *matmul = std::get_if<Matmul>(&operation))
    return matmul->input.type;
  if (const auto *depthwise = std::get_if<Depthwise>(&operation))
    return depthwise->input.type;
  const auto *elementwise = std::get_if<Elementwise>(&operation);
  if (const auto *pool = std::get_if<Pool>(&operation))
    return pool->input.type;
  if (!elementwise)
    return std::nullopt;
  auto types =
      llvm::map_range(elementwise->inputs, [](const Input &input) { return input.operand.type; });
  return *llvm::max_element(types,
                            [](ElementType a, ElementType b) { return byteSize(a) < byteSize(b); });
}

/// The bytes of an element of `layer`, and so how many times slower than on int8 the machine is.
int64_t widthOf(const LayerStatistics &layer) {
  return byteSize(parseEnum<ElementType>(layer.type).value_or(ElementType::I8));
}

class StatisticsBuilder {
public:
  StatisticsBuilder(const Program &program, const Timeline &timeline)
      : program(program), target(program.target), activities(activitiesOf(program, timeline)),
        host(hostActivitiesOf(program, timeline)) {
    stats.cycles = timeline.cycles;
    for (const Device &device : target.devices)
      deviceSpeeds += device.clockHz / target.devices.front().clockHz;
  }

  Statistics build() && {
    listParts();
    for (CoreStatistics &core : stats.cores) {
      EnergyMeter meter(target, core.core);
      for (const Activity &activity : activities[core.core])
        count(activity, meter.measure(*activity.operation), core);
      if (target.instructionFetch)
        countFetches(core);
    }
    for (const HostActivity &activity : host) {
      stats.layers[activity.layer].hostCycles += activity.cycles;
      stats.hostCycles += activity.cycles;
      stats.hostMacs += activity.macs;
    }
    finishMachine();
    finishTotals();
    shareOutCycles(activities, stats.cycles, stats.layers);
    for (LayerStatistics &layer : stats.layers)
      finishLayer(layer);
    if (stats.layers.back().bound == "none")
      stats.layers.pop_back();
    return std::move(stats);
  }

private:
  double coreSpeeds() const { return deviceSpeeds * static_cast<double>(target.coresPerDevice); }

  void listParts() {
    auto cores = llvm::to_vector(llvm::seq<int32_t>(target.numCores()));
    for (const Layer &layer : program.layers)
      stats.layers.push_back({.name = layer.name,
                              .kind = layer.kind,
                              .split = layer.split,
                              .floorCycles = floorOf(layer, target, cores),
                              .usefulMacs = layer.usefulMacs});
    stats.floorCycles = floorOf(program.layers, target, cores);
    stats.barrierFloorCycles = floorWithBarriers(program.layers, target, cores);
    stats.layers.push_back({.name = "(other)", .kind = "other"});
    for (int64_t core = 0; core < target.numCores(); ++core)
      stats.cores.push_back({.core = core, .device = target.deviceIndexOf(core)});
    for (auto [index, device] : llvm::enumerate(target.devices))
      stats.devices.push_back({.device = static_cast<int64_t>(index),
                               .peakDramBytes = program.dramBytes[index],
                               .areaMm2 = areaOf(target, device)});
  }

  void count(const Activity &activity, const Energy &energy, CoreStatistics &core) {
    LayerStatistics &layer = stats.layers[activity.layer];
    const Event &event = activity.event;
    layer.start = layer.instructions == 0 ? event.start : std::min(layer.start, event.start);
    layer.finish = std::max(layer.finish, event.finish);
    ++layer.instructions;
    ++core.instructions;
    for (BusyCycles *busy : {&stats.busy, &core.busy, &layer.busy})
      (*busy)[static_cast<size_t>(activity.unit)] += activity.busy();
    countTraffic(activity, core, layer);
    // A split conv also adds wide partial sums.
    bool isOwnWork =
        layer.usefulMacs == 0 || !std::holds_alternative<Elementwise>(*activity.operation);
    if (std::optional<ElementType> type = operandTypeOf(*activity.operation);
        type && isOwnWork && (layer.type.empty() || byteSize(*type) > widthOf(layer)))
      layer.type = nameOf(*type);

    layer.energyPj += energy.total();
    for (auto part : {&Energy::arithmetic, &Energy::onChip, &Energy::dram, &Energy::links})
      stats.energy.*part += energy.*part;
    // Without the compiler's samples, the highest address in use stands for the peak.
    if (program.memory.empty())
      for (const Range &range : rangesOf(*activity.operation, target.lanes))
        if (range.memory == Memory::Scratchpad)
          core.peakScratchpadBytes = std::max(core.peakScratchpadBytes, range.end);
  }

  void countTraffic(const Activity &activity, const CoreStatistics &core, LayerStatistics &layer) {
    const Operation *operation = activity.operation;
    if (const auto *matmul = std::get_if<Matmul>(operation); matmul && matmul->movesData)
      layer.shiftRows += matmul->tiles() * matmul->block.pixels();
    layer.dramBytes += bytesAccessed(*operation, target, Memory::Dram);
    if (const auto *send = std::get_if<Send>(operation)) {
      int64_t bytes = blockBytes(target, send->block, send->input.type);
      layer.linkBytes += bytes;
      LinkStatistics &link = links[{core.core, send->peer}];
      link = {core.core, send->peer, link.bytes + bytes, link.busy + activity.busy()};
    }
  }

  /// A block of code counts for the layer of the first instruction that needs it.
  void countFetches(const CoreStatistics &core) {
    std::map<size_t, int64_t> codeOfPhase;
    for (const Activity &activity : activities[core.core]) {
      int64_t &code = codeOfPhase[activity.phase], before = code == 0 ? 0 : blocksOfCode(code);
      code += encodedBytes(*activity.operation, target);
      int64_t blocks = blocksOfCode(code) - before, bytes = blocks * fetchTraffic(target);
      double energy = static_cast<double>(bytes) * target.costs.dramByte;
      stats.devices[core.device].dramBusy += blocks * fetchTime(target, core.core).busy;
      stats.fetchedBytes += bytes;
      stats.energy.dram += energy;
      stats.layers[activity.layer].dramBytes += bytes;
      stats.layers[activity.layer].energyPj += energy;
    }
  }

  void finishMachine() {
    for (const MemorySample &sample : program.memory) {
      int64_t &peak = stats.cores[sample.core].peakScratchpadBytes;
      peak = std::max(peak, sample.scratchpadBytes);
    }
    for (const CoreStatistics &core : stats.cores) {
      DeviceStatistics &device = stats.devices[core.device];
      device.on |= core.instructions > 0;
      device.peakScratchpadBytes = std::max(device.peakScratchpadBytes, core.peakScratchpadBytes);
      device.dramBusy += busyOn(core.busy, Unit::Load) + busyOn(core.busy, Unit::Store);
      busyCores += core.instructions > 0;
    }
    for (const LinkStatistics &link : llvm::make_second_range(links)) {
      stats.links.push_back(link);
      if (target.deviceIndexOf(link.from) != target.deviceIndexOf(link.to)) {
        stats.devices[target.deviceIndexOf(link.from)].portOutBusy += link.busy;
        stats.devices[target.deviceIndexOf(link.to)].portInBusy += link.busy;
      }
    }
  }

  /// The time of the busiest unit, DRAM, port or host: what a run costs when runs overlap
  /// perfectly.
  int64_t busiestPart() const {
    int64_t most = stats.hostCycles;
    for (const CoreStatistics &core : stats.cores)
      most = std::max(most, *llvm::max_element(core.busy));
    for (const DeviceStatistics &device : stats.devices)
      most = std::max({most, device.dramBusy, device.portOutBusy, device.portInBusy});
    return most;
  }

  void finishTotals() {
    stats.target = target.name;
    stats.hostOps = program.hostOps;
    if (program.baselineCycles > 0)
      stats.baselineCycles = program.baselineCycles;
    for (const Phase &phase : program.phases)
      for (const HostStep &step : phase.host)
        stats.hostBytes += hostBytesOf(program, step);
    for (const LayerStatistics &layer : stats.layers) {
      stats.usefulMacs += layer.usefulMacs;
      stats.dramBytes += layer.dramBytes;
      stats.linkBytes += layer.linkBytes;
      stats.shiftRows += layer.shiftRows;
      stats.instructions += layer.instructions;
    }
    double clockHz = target.devices.front().clockHz;
    stats.latencySeconds = ratio(stats.cycles + stats.hostCycles, clockHz);
    stats.hostMacShare = ratio(stats.hostMacs, stats.hostMacs + stats.usefulMacs);
    stats.framesPerSecond = ratio(clockHz, busiestPart());
    stats.peakMacsPerCycle =
        static_cast<double>(target.lanes * target.lanes) * target.matrixRowsPerCycle * coreSpeeds();
    for (LayerStatistics &layer : stats.layers) {
      layer.peakMacsPerCycle = stats.peakMacsPerCycle / static_cast<double>(widthOf(layer));
      stats.utilisation += ratio(layer.usefulMacs, stats.cycles) / layer.peakMacsPerCycle;
    }
    for (const DeviceStatistics &device : stats.devices) {
      stats.peakScratchpadBytes = std::max(stats.peakScratchpadBytes, device.peakScratchpadBytes);
      stats.peakDramBytes = std::max(stats.peakDramBytes, device.peakDramBytes);
      stats.areaMm2 += device.areaMm2;
      if (device.on) // A millijoule is 1e9 pJ.
        stats.energy.leakage +=
            device.areaMm2 * target.costs.staticMilliwattsPerArea * stats.latencySeconds * 1e9;
    }
    stats.energyPj = stats.energy.total();
  }

  void finishLayer(LayerStatistics &layer) const {
    auto perCore = [&](Unit unit) { return ratio(busyOn(layer.busy, unit), busyCores); };
    auto devicesOn = llvm::count_if(stats.devices, [](const auto &device) { return device.on; });
    std::pair<const char *, double> times[] = {
        {"matrix", perCore(Unit::Matrix)},
        {"vector", perCore(Unit::Vector)},
        {"drain", perCore(Unit::Drain)},
        {"dram",
         ratio(busyOn(layer.busy, Unit::Load) + busyOn(layer.busy, Unit::Store), devicesOn)},
        {"link", std::max(perCore(Unit::Send), perCore(Unit::Receive))}};
    auto [name, time] = *llvm::max_element(times, llvm::less_second());
    auto cycles = static_cast<double>(layer.cycles);
    layer.bound = 2 * time < cycles ? "latency" : name;
    if (layer.instructions == 0)
      layer.bound = layer.hostCycles > 0 ? "host" : "none";
    // A layer that hides behind others has few cycles of its own, but took its units' time.
    double span = std::max({cycles, perCore(Unit::Matrix), perCore(Unit::Vector)});
    layer.utilisation = ratio(layer.usefulMacs, span) / layer.peakMacsPerCycle;
    layer.energyPj += stats.energy.leakage *
                      ratio(layer.cycles + layer.hostCycles, stats.cycles + stats.hostCycles);
  }

  const Program &program;
  const Target &target;
  std::vector<std::vector<Activity>> activities;
  std::vector<HostActivity> host;
  std::map<std::pair<int64_t, int64_t>, LinkStatistics> links;
  /// The sum of the devices' clocks, in units of device 0's.
  double deviceSpeeds = 0;
  int64_t busyCores = 0;
  Statistics stats;
};

} // namespace

Statistics computeStatistics(const Program &program, const Timeline &timeline) {
  return StatisticsBuilder(program, timeline).build();
}

} // namespace accel
