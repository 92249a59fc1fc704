#include "accel/Runtime/Report.h"

#include "accel/ISA/Timing.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <map>

namespace accel {
namespace {

/// The share of the cells of a conv's tiles that hold weights. Empty tiles are not run.
double occupancyOf(const isa::Layer &layer, int64_t lanes) {
  double live = 0, cells = 0;
  for (int32_t count : layer.tileCells) {
    live += std::max(count, 0);
    cells += count > 0 ? static_cast<double>(lanes * lanes) : 0;
  }
  return cells > 0 ? live / cells : 1;
}

std::string adviceOnWidths(const isa::Layer &layer, double occupancy, int64_t lanes) {
  std::string widths =
      layer.groupInputs == layer.groupOutputs
          ? llvm::formatv("{0} channels", layer.groupInputs).str()
          : llvm::formatv("{0} inputs and {1} outputs", layer.groupInputs, layer.groupOutputs)
                .str();
  return llvm::formatv("{0} of {1} waste {2:P0} of the multipliers in their tiles. Widths that "
                       "are multiples of {3} would waste none.",
                       layer.kind == "matmul" ? "Matmuls"
                       : layer.groups > 1     ? "Groups"
                                              : "Convs",
                       widths, 1 - occupancy, lanes);
}

std::string adviceOnMoves(const isa::Layer &layer, int64_t lanes) {
  if (isa::combinesChannels(layer.kind))
    return "The matrix unit combines and spreads the lanes of softmaxes, norms and reductions. "
           "That takes a few rows for each token and head, so fewer and wider heads would help.";
  if (layer.kind == "transpose")
    return llvm::formatv("The matrix unit transposes tensors. Moves that keep runs of {0} channels "
                         "together need no matrix unit.",
                         lanes);
  return llvm::formatv("The matrix unit moves channels for concats, slices or shuffles. Those that "
                       "cut at multiples of {0} channels are free.",
                       lanes);
}

std::string adviceOnVectorWork(const isa::Layer &layer) {
  if (layer.kind == "softmax")
    return "A softmax's time grows with its heads, queries and keys. Fewer of those, or a faster "
           "vector unit, would help.";
  if (isa::combinesChannels(layer.kind))
    return "Each norm or reduction takes several passes over its tensor. Fewer of them, or a "
           "faster vector unit, would help.";
  if (layer.groupInputs == 0 && (layer.usefulMacs > 0 || layer.kind == "pool"))
    return "Smaller kernels or fewer channels in depthwise convs and pools, or a faster vector "
           "unit, would help.";
  return "Fewer element-wise ops and copies, or a faster vector unit, would help.";
}

/// The cycles of all matrix units for one layer, if the scratchpad slows nothing.
struct MatrixTime {
  double all = 0;
  /// Those in which a tile's rows have run out and the next tile is still loading.
  double tileStalls = 0;
};

std::vector<MatrixTime> matrixTimesOf(const isa::Program &program) {
  const Target &target = program.target;
  std::vector<MatrixTime> times(program.layers.size());
  for (const isa::Phase &phase : program.phases) {
    for (auto [core, code] : llvm::enumerate(phase.cores)) {
      for (const isa::Instruction &instruction : code) {
        const auto *matmul = std::get_if<isa::Matmul>(&instruction.operation);
        if (!matmul || instruction.layer < 0)
          continue;
        double rows = static_cast<double>(matmul->block.pixels()) / target.matrixRowsPerCycle;
        double used = rows / std::max(rows, static_cast<double>(target.tileLoadCycles));
        int64_t busy = isa::timeOf(instruction.operation, target, static_cast<int64_t>(core)).busy;
        times[instruction.layer].all += static_cast<double>(busy);
        times[instruction.layer].tileStalls += static_cast<double>(busy) * (1 - used);
      }
    }
  }
  return times;
}

/// Layers that get the same advice share one entry.
class Adviser {
public:
  Adviser(const isa::Program &program, const Statistics &statistics)
      : lanes(program.target.lanes), rowsPerCycle(program.target.matrixRowsPerCycle),
        cores(std::max<double>(1, llvm::count_if(statistics.cores, [](const CoreStatistics &core) {
                                 return core.instructions > 0;
                               }))) {}

  void consider(const isa::Layer &layer, const LayerStatistics &stats, MatrixTime time) {
    auto perCore = [&](isa::Unit unit) {
      return static_cast<double>(stats.busy[static_cast<size_t>(unit)]) / cores;
    };
    double matrix = perCore(isa::Unit::Matrix), occupancy = occupancyOf(layer, lanes);
    if ((layer.kind == "conv" || layer.kind == "matmul") && occupancy < 0.95)
      add(adviceOnWidths(layer, occupancy, lanes), layer,
          (time.all - time.tileStalls) / cores * (1 - occupancy));
    add("The matrix unit waits for weight tiles, each of which serves only a few pixels. A larger "
        "batch would share them.",
        layer, time.tileStalls / cores);
    add("The matrix unit is slowed by the other users of the scratchpad. More rows a cycle there "
        "would help.",
        layer, matrix - time.all / cores);
    add("The machine waits for the host. The compiler's remarks say why these ops run there.",
        layer, static_cast<double>(stats.hostCycles));
    add(adviceOnMoves(layer, lanes), layer,
        std::min(matrix, static_cast<double>(stats.shiftRows) / rowsPerCycle / cores));

    // The layer's cycles in which the matrix unit is idle.
    double idle = static_cast<double>(stats.cycles) - matrix;
    if (stats.bound == "dram")
      add("The matrix unit waits for DRAM. Fewer weights, a larger batch that shares them, or a "
          "larger scratchpad would help.",
          layer, idle);
    else if (stats.bound == "vector")
      add("The matrix unit waits for the vector unit. " + adviceOnVectorWork(layer), layer, idle);
    else if (stats.bound == "link")
      add("Cores wait for their links. Faster links, or fewer and larger devices, would help.",
          layer, idle);
    else if (stats.bound == "latency")
      add("Some layers spend most of their time waiting for others. Fewer and larger layers, or a "
          "larger batch, would hide more latency.",
          layer, idle);
  }

  std::vector<Advice> above(int64_t cycles) const {
    std::vector<Advice> advice;
    for (const Advice &entry : llvm::make_second_range(entries))
      if (entry.cycles > cycles)
        advice.push_back(entry);
    llvm::sort(advice, [](const Advice &a, const Advice &b) {
      return std::tie(b.cycles, a.text) < std::tie(a.cycles, b.text);
    });
    return advice;
  }

private:
  void add(const std::string &text, const isa::Layer &layer, double cycles) {
    if (cycles < 1)
      return;
    Advice &entry = entries[text];
    entry.text = text;
    entry.cycles += std::llround(cycles);
    entry.layers.push_back(layer.name);
  }

  int64_t lanes;
  double rowsPerCycle;
  double cores;
  std::map<std::string, Advice> entries;
};

} // namespace

std::vector<Advice> adviceOn(const isa::Program &program, const Statistics &statistics) {
  Adviser adviser(program, statistics);
  for (auto [layer, stats, time] :
       llvm::zip(program.layers, statistics.layers, matrixTimesOf(program)))
    adviser.consider(layer, stats, time);
  return adviser.above((statistics.cycles + statistics.hostCycles) / 100);
}

} // namespace accel
