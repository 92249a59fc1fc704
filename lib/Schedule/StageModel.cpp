#include "StageModel.h"

#include "accel/Target/Tuning.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace accel::schedule {

Tiling tilingIn(const Profile &profile, int32_t layer, const StageShape &shape, int32_t lines) {
  int64_t piece = shape.pieceBytes;
  // What is sent may first have to pass through the sender's scratchpad, whatever else that holds.
  if (profile.layers[layer].crossesCores)
    for (const Device &device : profile.graph.target().devices)
      piece = std::min(piece, device.scratchpadBytes / tuning::piecesInScratchpad);
  return chooseTiling(profile.graph, profile.graph.layers[layer],
                      {lines, piece, shape.stripes == 1, shape.streamInput});
}

bool alwaysHolds(const Profile &profile, int32_t layer, const StageShape &shape) {
  return !shape.streamInput && profile.layers[layer].parameterBytes <= shape.pieceBytes / 2;
}

double StageModel::lagOf(int32_t index) const {
  const LayerProfile &layer = profile.layers[index];
  double lag = 0;
  for (Read read : layer.reads) {
    if (auto product = products.find(read.tensor); product != products.end()) {
      int32_t lead = std::max(layer.needs[read.input].front().end - 1, 0);
      lag = std::max(lag,
                     product->second.lag + 1.0 * lead / profile.graph.tensors[read.tensor].lines());
    }
  }
  return lag;
}

bool StageModel::canJoin(int32_t index) const {
  const LayerProfile &layer = profile.layers[index];
  if (shape.stripes == 1)
    return true;
  if (const auto *conv = std::get_if<Conv>(&profile.graph.layers[index].work);
      conv && products.contains(conv->computedWeights))
    return false;
  return layer.lines >= shape.stripes * layer.leastLines && lagOf(index) <= tuning::mostLag &&
         llvm::none_of(layer.reads, [&](Read read) {
           auto product = products.find(read.tensor);
           return product != products.end() && product->second.comesLast;
         });
}

void StageModel::readFromDram(int32_t index, Read read, const Tiling &tiling, int64_t &staged) {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[index];
  const Tensor &domain = domainOf(graph, layer);
  bool isConv = std::holds_alternative<Conv>(layer.work);
  bool slides = !poolsWholeImages(graph, layer) && !std::holds_alternative<Move>(layer.work);
  int64_t block = inputBlockBytes(graph, layer.inputs[read.input],
                                  slides ? layer.window : isa::Window{}, tiling);
  int64_t tiles = tiling.tilesIn(domain);
  int64_t passes = isConv && shape.streamInput ? ceilDiv(domain.rows, tiling.rows) : 1;
  tensorTraffic += block * read.rows * tiles * passes;
  if (!isConv)
    staged = std::max(staged, block * std::min(read.rows, tiling.rows) * std::ssize(layer.inputs));
  else
    staged = shape.streamInput ? shape.pieceBytes : staged + block * read.rows;
}

void StageModel::growRings(int32_t index, double lag) {
  const Graph &graph = profile.graph;
  const isa::WindowAxis &y = graph.layers[index].window.y;
  int32_t above = poolsWholeImages(graph, graph.layers[index]) ? 0 : y.pad;
  for (Read read : profile.layers[index].reads) {
    auto product = products.find(read.tensor);
    if (product == products.end())
      continue;
    const Tensor &tensor = graph.tensors[read.tensor];
    double lines = 2.0 * ceilDiv(tensor.lines(), shape.stripes) + above +
                   (lag - product->second.lag) * tensor.lines();
    lines = std::max<double>(lines, profile.layers[index].widestNeeds[read.input]);
    int64_t bytes = shape.stripes == 1 ? graph.bytes(tensor)
                                       : std::min<int64_t>(std::llround(lines), tensor.lines()) *
                                             graph.lineBytes(tensor);
    held += std::max<int64_t>(bytes - product->second.bytes, 0);
    product->second.bytes = std::max(product->second.bytes, bytes);
  }
}

/// Accounts for the tensors that no later layer reads.
void StageModel::release(int32_t index) {
  const Graph &graph = profile.graph;
  llvm::SmallVector<int32_t> seen;
  for (Read read : profile.layers[index].reads) {
    if (profile.lastReader[read.tensor] != index || llvm::is_contained(seen, read.tensor))
      continue;
    seen.push_back(read.tensor);
    const Tensor &tensor = graph.tensors[read.tensor];
    auto product = products.find(read.tensor);
    if (product != products.end() && !resident[read.tensor] && !tensor.external)
      tensorTraffic -= graph.bytes(tensor);
    // In one stripe, a buffer is free after its last reader. In several, at the stage's end.
    if (shape.stripes == 1 && (resident[read.tensor] || product != products.end()))
      held -= graph.bytes(tensor);
  }
}

void StageModel::addParameters(int32_t index, const Tiling &tiling) {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[index];
  const Tensor &domain = domainOf(graph, layer);
  int64_t bytes = profile.layers[index].parameterBytes;
  int64_t matrices = std::max<int64_t>(std::ssize(matricesOf(layer)), 1);
  int64_t tiles = std::max(tiling.tilesIn(domain), matrices);
  int64_t piece = parameterBytes(layer, tiling.rows);
  if (const auto *conv = std::get_if<Conv>(&layer.work))
    piece += std::max(std::min(bytes, shape.pieceBytes), tileBytes(graph, *conv));
  for (bool holdWeights : {false, true}) {
    bool holds = tiles > matrices && (holdWeights || alwaysHolds(profile, index, shape));
    parameterTraffic[holdWeights] += bytes * (holds ? matrices : tiles);
    // The next matrix loads while one is in use.
    int64_t heldBytes = bytes * std::min<int64_t>(matrices, 2);
    if (!holds)
      streamedPiece[holdWeights] = std::max(streamedPiece[holdWeights], piece);
    else if (shape.stripes == 1)
      heldParameters[holdWeights] = std::max(heldParameters[holdWeights], heldBytes);
    else
      heldParameters[holdWeights] += heldBytes;
  }
  instructions += static_cast<double>(tiles * ceilDiv(rowsOf(graph, layer), tiling.rows)) *
                  (std::holds_alternative<Conv>(layer.work) ? 2 : 1);
}

bool StageModel::append(int32_t index) {
  if (!canJoin(index))
    return false;
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[index];
  const LayerProfile &work = profile.layers[index];
  const Tensor &output = graph.outputOf(layer);
  Tiling tiling = tilingIn(profile, index, shape, ceilDiv(work.lines, shape.stripes));
  int64_t mostPixels =
      matricesOf(layer).empty() ? output.pixels() : matricesOf(layer).front().lines.size();
  double fill = static_cast<double>(std::min<int64_t>(graph.target().tileLoadCycles, mostPixels)) /
                static_cast<double>(tiling.pixels());
  matrix += work.matrix * std::max(fill, 1.0);
  drain += work.drain;
  vector += work.vector;
  addParameters(index, tiling);

  double lag = lagOf(index);
  int64_t staged = 0;
  for (Read read : work.reads)
    if (!products.contains(read.tensor) && !resident[read.tensor])
      readFromDram(index, read, tiling, staged);
  stagedTotal += staged;
  stagedMost = std::max(stagedMost, staged);
  growRings(index, lag);

  auto overwritten = shape.stripes > 1 ? products.find(work.overwrites) : products.end();
  int64_t ring = overwritten == products.end() ? 0 : overwritten->second.bytes;
  Product &product = products[layer.output];
  product = {lag, ring, poolsWholeImages(graph, layer)};
  if (product.comesLast)
    held += graph.target().lanes * byteSize(ElementType::I32) * output.rows;
  if (!resident[layer.output] || output.external)
    tensorTraffic += graph.bytes(output);
  if (!resident[layer.output])
    outputPiece = std::max(outputPiece, tiling.pixels() * tiling.rows * graph.rowBytes(output));
  // A resident tensor that dies within a striped stage needs only a ring: `estimate` adds the rest.
  if (resident[layer.output] && shape.stripes == 1)
    held += product.bytes = graph.bytes(output);
  peak = std::max(peak, held);
  release(index);
  last = index;
  return true;
}

/// The work beside the busiest unit's is hidden but for one part in so many.
double StageModel::partsInPipeline() const {
  if (shape.stripes == 1)
    return tuning::partsOfOneStripe;
  // Half a stripe overlaps with the next stage. But the first of two stripes needs a halo from the
  // second, so a depthwise conv then waits for all of its input.
  return shape.stripes == 2 && profile.hasDepthwiseHalos ? shape.stripes : 2 * shape.stripes;
}

StageEstimate StageModel::estimate(bool holdWeights) const {
  const Graph &graph = profile.graph;
  const Target &target = graph.target();
  int64_t tensors = peak;
  int64_t spilledScores = 0;
  for (const auto &[index, product] : products) {
    if (profile.lastReader[index] <= last)
      continue;
    const Tensor &tensor = graph.tensors[index];
    if (resident[index])
      tensors += graph.bytes(tensor) - product.bytes;
    else if (profile.layers[tensor.producer].headLines > 0)
      spilledScores += graph.bytes(tensor);
  }
  int64_t staged = stagedMost + (shape.stripes == 1 ? stagedMost : stagedTotal);
  int64_t reserve = staged + 2 * outputPiece + 2 * streamedPiece[holdWeights];

  auto sharers = static_cast<double>(target.coresPerDevice);
  double dram = sharers * profile.costs.memoryCost(tensorTraffic + parameterTraffic[holdWeights]);
  double busiest = std::max({matrix, drain, vector, dram});
  // While the pipeline fills and empties, the other units' work is not hidden.
  double exposed = matrix + vector + sharers * profile.costs.memoryCost(tensorTraffic) +
                   drain * tuning::drainShare;
  exposed = profile.costs.exposed(std::max(exposed - busiest, 0.0), partsInPipeline());
  // The first step needs all held weights.
  double firstLoad = sharers * profile.costs.memoryCost(heldParameters[holdWeights]);
  exposed += std::max(firstLoad - busiest / shape.stripes, 0.0) * tuning::firstLoadShare;
  double cycles = busiest + exposed + tuning::dramShare * dram +
                  tuning::cyclesPerInstruction * instructions +
                  tuning::spilledScoresCost * profile.costs.memoryCost(spilledScores);
  return {cycles, tensors + heldParameters[holdWeights] + reserve, reserve, tensors};
}

} // namespace accel::schedule
