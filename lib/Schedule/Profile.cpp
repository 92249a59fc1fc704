#include "Profile.h"

#include "Tiling.h"
#include "accel/ISA/Timing.h"
#include "accel/Target/Tuning.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

#include "llvm/ADT/DenseMap.h"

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
    ElementType type =
        std::ranges::max(conv->matmul.input.type, conv->matmul.weightType, {}, byteSize);
    auto addPixels = [&](int64_t pixels) {
      profile.leastMatrix += isa::matrixCycles(target, tiles, pixels, type);
      profile.matrix += conv->matmul.movesData ? costs.shiftCost(tiles, pixels, type)
                                               : costs.convCost(tiles, pixels, type);
    };
    for (const Matrix &matrix : conv->matrices)
      addPixels(matrix.lines.size());
    if (conv->matrices.empty())
      addPixels(output.pixels());
    profile.drain = costs.drainTime(rows);
    profile.parameterBytes += tiles * tileBytes(graph, *conv);
    double pixels = static_cast<double>(target.tileLoadCycles) * target.matrixRowsPerCycle;
    profile.leastLines = std::clamp(ceilDiv(std::llround(pixels), output.width), 1, output.lines());
    return;
  }
  int64_t steps = output.pixels() * rowsOf(graph, layer) * layer.window.taps();
  if (std::holds_alternative<Select>(layer.work))
    steps = output.pixels() *
            (llvm::sum_of(llvm::map_range(profile.reads, [](Read read) { return read.rows; })) -
             output.rows);
  profile.vector = costs.vectorTime(
      steps, poolsRows(layer) ? graph.shapeOf(layer.inputs.front()).type : output.type);
}

/// A matmul's heads reach as far as the lines of its result and of its input do.
static void findHeads(const Graph &graph, std::vector<LayerProfile> &layers) {
  llvm::SmallDenseMap<std::pair<int32_t, int32_t>, int32_t> linesByShape;
  auto shapeOf = [&](const Layer &layer) {
    return std::pair(graph.outputOf(layer).images, graph.outputOf(layer).height);
  };
  for (const Layer &layer : graph.layers)
    if (llvm::ArrayRef<Matrix> matrices = matricesOf(layer);
        !matrices.empty() && !std::get<Conv>(layer.work).matmul.movesData)
      linesByShape[shapeOf(layer)] = matrices.front().lines.size();
  for (auto [layer, profile] : llvm::zip_equal(graph.layers, layers)) {
    profile.headLines = linesByShape.lookup(shapeOf(layer));
    profile.leastLines =
        std::min(profile.leastLines, profile.headLines ? profile.headLines : INT32_MAX);
  }
}

static void findOverwritten(Profile &profile) {
  const Graph &graph = profile.graph;
  std::vector<bool> isReadAgain(graph.tensors.size());
  for (auto [layer, work] : llvm::zip_equal(graph.layers, profile.layers))
    for (Read read : work.reads)
      isReadAgain[read.tensor] = isReadAgain[read.tensor] || !readsLineForLine(graph, layer) ||
                                 std::holds_alternative<Move>(layer.work);
  for (auto [index, layer, work] : llvm::enumerate(graph.layers, profile.layers))
    for (Read read : work.reads)
      if (graph.outputOf(layer).width == 1 && !isReadAgain[read.tensor] &&
          mayOverwrite(profile, static_cast<int32_t>(index), read))
        work.overwrites = read.tensor;
}

bool mayOverwrite(const Profile &profile, int32_t index, Read read) {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[index];
  const Tensor &input = graph.tensors[read.tensor], &output = graph.outputOf(layer);
  auto readsItAlike = [&](Read other) {
    return other.tensor != read.tensor ||
           (other.rows == output.rows && layer.inputs[other.input].rotation.channels == 0);
  };
  return isLanewise<isa::Elementwise>(layer) && profile.lastReader[read.tensor] == index &&
         input.rows == output.rows && graph.bytes(input) == graph.bytes(output) &&
         input.pixels() == output.pixels() &&
         llvm::all_of(profile.layers[index].reads, readsItAlike);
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
        profile.reads.push_back(
            {segment.tensor, static_cast<int32_t>(number), segment.repeats ? 1 : segment.rows});
        lastReader[segment.tensor] = index;
        int32_t holder = graph.tensors[segment.tensor].core;
        profile.crossesCores |= holder != core;
        if (cores[holder].empty() || cores[holder].back() != index)
          cores[holder].push_back(index);
      }
    }
    addWork(graph, costs, layer, profile);
    if (poolsWholeImages(graph, layer) && graph.outputOf(layer).images == 1)
      for (Read read : profile.reads)
        if (int32_t producer = graph.tensors[read.tensor].producer; producer >= 0)
          layers[producer].endsInBarrier = true;
    hasDepthwiseHalos |= isLanewise<isa::Depthwise>(layer) && layer.window.y.kernel > 1;
  }
  findHeads(graph, layers);
  findOverwritten(*this);
  instructionWeight =
      std::clamp(leastCycles() / tuning::longRun, 1.0, tuning::mostInstructionWeight);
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
    matrix[core] += profile.leastMatrix * target.cycleOf(core);
    if (const auto *move = std::get_if<Move>(&layer.work))
      addLinkCycles(graph, layer, *move, ports);
  }
  return std::max(*llvm::max_element(matrix), *llvm::max_element(ports));
}

} // namespace accel::schedule
