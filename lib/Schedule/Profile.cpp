#include "Profile.h"

#include "Tiling.h"
#include "accel/ISA/Timing.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace accel::schedule {

static LineNeeds needsOf(const Graph &graph, const Layer &layer, size_t input) {
  LineNeeds needs = linesRead(graph, layer, input);
  int32_t begin = graph.shapeOf(layer.inputs[input]).lines(), end = 0;
  for (Interval &need : llvm::reverse(needs)) {
    if (need.empty())
      need = {begin, 0};
    need.begin = begin = std::min(begin, need.begin);
  }
  for (Interval &need : needs)
    need.end = end = std::max(end, need.end);
  return needs;
}

static void addWork(const Graph &graph, const TargetCostModel &costs, const Layer &layer,
                    LayerProfile &profile) {
  const Target &target = graph.target();
  const Tensor &output = graph.outputOf(layer);
  int64_t rows = output.pixels() * output.rows;
  profile.parameterBytes = parameterBytes(layer, output.rows);
  if (const auto *conv = std::get_if<Conv>(&layer.work)) {
    int64_t tiles = 0;
    for (const std::vector<int32_t> &inputRows : conv->tiles)
      tiles += std::ssize(inputRows) * layer.window.taps();
    ElementType type = conv->matmul.input.type;
    profile.leastMatrix = isa::matrixCycles(target, tiles, output.pixels(), type);
    profile.matrix = conv->matmul.movesData ? costs.shiftCost(tiles, output.pixels(), type)
                                            : costs.convCost(tiles, output.pixels(), type);
    profile.drain = costs.drainTime(rows);
    profile.parameterBytes += tiles * tileBytes(graph, *conv);
    double pixels = static_cast<double>(target.tileLoadCycles) * target.matrixRowsPerCycle;
    profile.leastLines = std::clamp(ceilDiv(std::llround(pixels), output.width), 1, output.lines());
    return;
  }
  int64_t steps = rows * layer.window.taps();
  if (std::holds_alternative<Select>(layer.work))
    steps = output.pixels() *
            (llvm::sum_of(llvm::map_range(profile.reads, [](Read read) { return read.rows; })) -
             output.rows);
  profile.vector = costs.vectorTime(steps, output.type);
}

Profile::Profile(const Graph &graph, const TargetCostModel &costs)
    : graph(graph), costs(costs), layers(graph.layers.size()), lastReader(graph.tensors.size(), -1),
      cores(graph.target().numCores()) {
  for (auto [position, layer, profile] : llvm::enumerate(graph.layers, layers)) {
    auto index = static_cast<int32_t>(position);
    int32_t core = graph.outputOf(layer).core;
    cores[core].push_back(index);
    profile.lines = domainOf(graph, layer).lines();
    for (auto [number, input] : llvm::enumerate(layer.inputs)) {
      profile.needs.push_back(needsOf(graph, layer, number));
      int32_t widest = graph.shapeOf(input).lines() - profile.needs.back().back().end;
      for (Interval need : profile.needs.back())
        widest = std::max(widest, need.size());
      profile.widestNeeds.push_back(widest);
      for (Segment segment : input.segments) {
        if (segment.tensor < 0)
          continue;
        profile.reads.push_back({segment.tensor, static_cast<int32_t>(number), segment.rows});
        lastReader[segment.tensor] = index;
        int32_t holder = graph.tensors[segment.tensor].core;
        profile.crossesCores |= holder != core;
        if (cores[holder].empty() || cores[holder].back() != index)
          cores[holder].push_back(index);
      }
    }
    addWork(graph, costs, layer, profile);
    hasDepthwiseHalos |= isLanewise<isa::Depthwise>(layer) && layer.window.y.kernel > 1;
  }
}

/// Adds the cycles that `move` takes on the ports, out and in, of each device.
static void addLinkCycles(const Graph &graph, const Layer &layer, const Move &move,
                          std::vector<double> &ports) {
  const Target &target = graph.target();
  const Tensor &output = graph.outputOf(layer);
  int64_t to = target.deviceIndexOf(output.core);
  for (const Move::Rectangle &rectangle : move.rectangles) {
    if (rectangle.input < 0)
      continue;
    int64_t from = target.deviceIndexOf(graph.shapeOf(layer.inputs[rectangle.input]).core);
    int64_t bytes =
        graph.rowBytes(output) * output.rows * rectangle.lines.size() * rectangle.columns;
    if (from != to)
      for (int64_t port : {2 * from, 2 * to + 1})
        ports[port] += static_cast<double>(bytes) / target.deviceLink.bytesPerCycle;
  }
}

double Profile::leastCycles() const {
  const Target &target = graph.target();
  std::vector<double> matrix(cores.size()), ports(2 * target.devices.size());
  for (auto [layer, profile] : llvm::zip_equal(graph.layers, layers)) {
    int32_t core = graph.outputOf(layer).core;
    matrix[core] +=
        profile.leastMatrix * target.devices.front().clockHz / target.deviceOf(core).clockHz;
    if (const auto *move = std::get_if<Move>(&layer.work))
      addLinkCycles(graph, layer, *move, ports);
  }
  return std::max(*llvm::max_element(matrix), *llvm::max_element(ports));
}

} // namespace accel::schedule
