// Keeps the floors of the source's layers true, where the compiler has found work that no result
// needs.
#include "Planner.h"
#include "accel/ISA/Timing.h"

namespace accel::schedule {

/// The pixels of its input that a layer is sure to load, if they are in DRAM.
static int64_t pixelsLoaded(const Graph &graph, const Layer &layer, const Tensor &input) {
  const Tensor &output = graph.outputOf(layer);
  if (std::holds_alternative<Move>(layer.work))
    return 0;
  if (isLanewise<isa::Elementwise>(layer))
    return input.pixels();
  auto along = [](const isa::WindowAxis &axis, int32_t outputs) -> int64_t {
    return axis.dilation > 1 || axis.stride > axis.kernel
               ? 0
               : partOf(axis, {0, outputs}).inputs.size();
  };
  return input.images * along(layer.window.y, output.height) * along(layer.window.x, output.width);
}

static int64_t leastTraffic(const Profile &profile) {
  const Graph &graph = profile.graph;
  std::vector<int64_t> loaded(graph.tensors.size());
  int64_t bytes = 0;
  for (auto [layer, work] : llvm::zip_equal(graph.layers, profile.layers)) {
    const auto *conv = std::get_if<Conv>(&layer.work);
    bytes += conv && conv->computedWeights >= 0 ? 0 : work.parameterBytes;
    bytes += graph.outputOf(layer).external ? graph.bytes(graph.outputOf(layer)) : 0;
    for (Read read : work.reads)
      if (const Tensor &input = graph.tensors[read.tensor]; input.producer < 0)
        loaded[read.tensor] = std::max(loaded[read.tensor], pixelsLoaded(graph, layer, input) *
                                                                read.rows * graph.rowBytes(input));
  }
  return bytes + llvm::sum_of(loaded);
}

void limitFloors(const Profile &profile, std::vector<isa::Layer> &sources) {
  const Graph &graph = profile.graph;
  std::vector<double> matrix(sources.size()), vector(sources.size());
  for (auto [layer, work] : llvm::zip_equal(graph.layers, profile.layers)) {
    matrix[layer.source] += work.leastMatrix;
    if (std::holds_alternative<Lanewise>(layer.work))
      vector[layer.source] += isa::vectorCycles(graph.target(),
                                                graph.outputOf(layer).pixels() *
                                                    rowsOf(graph, layer) * layer.window.taps(),
                                                graph.shapeOf(layer.inputs.front()).type);
  }
  double dram = llvm::sum_of(
      llvm::map_range(sources, [](const isa::Layer &source) { return source.floorDram; }));
  double left = isa::dramCycles(graph.target(), leastTraffic(profile));
  for (auto [source, onMatrix, onVector] : llvm::zip_equal(sources, matrix, vector)) {
    source.floorMatrix = std::min(source.floorMatrix, onMatrix);
    source.floorVector = std::min(source.floorVector, onVector);
    source.floorDram *= left < dram ? left / dram : 1;
  }
}

} // namespace accel::schedule
