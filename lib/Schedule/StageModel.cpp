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
  Tiling tiling =
      chooseTiling(profile.graph, profile.graph.layers[layer],
                   {lines, piece, shape.stripes == 1 && shape.pixels == 0, shape.streamInput,
                    shape.pixels, shape.fillsAccumulators, shape.style});
  if (shape.passRows != 0)
    tiling.rows = evenPart(shape.passRows, tiling.rows);
  return tiling;
}

void chooseWhatToHold(const Profile &profile, int32_t index, const StageShape &shape,
                      Weights weights, Tiling &tiling) {
  const Layer &layer = profile.graph.layers[index];
  const Tensor &domain = domainOf(profile.graph, layer);
  if (tiling.tilesIn(domain) <= std::max<int64_t>(std::ssize(matricesOf(layer)), 1))
    return;
  bool isSmall =
      !shape.isForOneLayer() && profile.layers[index].parameterBytes <= shape.pieceBytes / 2;
  if (weights == Weights::Held || isSmall) {
    tiling.heldBytes = shape.mostHeld;
    tiling.passRows = shape.passRows;
  } else if (weights == Weights::Swept && !shape.isForOneLayer() &&
             std::holds_alternative<Conv>(layer.work) && matricesOf(layer).empty() &&
             tiling.pixels() < int64_t{tiling.limits.lines} * domain.width) {
    tiling.heldBytes = INT64_MAX;
    tiling.passRows = tiling.rows;
    tiling.holdsInput = true;
  }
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
  if (shape.withoutRings && resident[profile.graph.layers[index].output])
    return false;
  if (const auto *conv = std::get_if<Conv>(&profile.graph.layers[index].work);
      conv && products.contains(conv->computedWeights))
    return false;
  return layer.lines >= shape.stripes * ceilDiv(layer.leastLines, shape.style->thinness) &&
         lagOf(index) <= tuning::mostLag && llvm::none_of(layer.reads, [&](Read read) {
           auto product = products.find(read.tensor);
           return product != products.end() && product->second.comesLast;
         });
}

void StageModel::readFromDram(int32_t index, const Tiling &tiling, Costs &sums) const {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[index];
  const Tensor &domain = domainOf(graph, layer);
  bool isConv = std::holds_alternative<Conv>(layer.work);
  bool slides = !poolsWholeImages(graph, layer) && !std::holds_alternative<Move>(layer.work);
  Tiling loaded = tiling.holdsInput ? Tiling{tiling.limits.lines, domain.width} : tiling;
  int64_t passes = isConv && shape.streamInput ? ceilDiv(domain.rows, tiling.rows)
                   : tiling.passRows != 0 && !tiling.holdsInput
                       ? ceilDiv(domain.rows, tiling.passRows)
                       : 1;
  int64_t staged = 0;
  for (Read read : profile.layers[index].reads) {
    if ((products.contains(read.tensor) && !shape.withoutRings) || resident[read.tensor])
      continue;
    int64_t block = inputBlockBytes(graph, layer.inputs[read.input],
                                    slides ? layer.window : isa::Window{}, loaded);
    sums.inputTraffic += block * read.rows * loaded.tilesIn(domain) * passes;
    if (!isConv)
      staged =
          std::max(staged, block * std::min(read.rows, tiling.rows) * std::ssize(layer.inputs));
    else if (shape.streamInput)
      staged = shape.pieceBytes;
    else
      staged += block * read.rows;
  }
  sums.stagedTotal += staged;
  sums.stagedMost = std::max(sums.stagedMost, staged);
}

void StageModel::growRings(int32_t index, double lag) {
  const Graph &graph = profile.graph;
  const isa::WindowAxis &y = graph.layers[index].window.y;
  int32_t above = poolsWholeImages(graph, graph.layers[index]) ? 0 : y.pad;
  for (Read read : profile.layers[index].reads) {
    auto product = products.find(read.tensor);
    if (product == products.end() || shape.withoutRings)
      continue;
    const Tensor &tensor = graph.tensors[read.tensor];
    double lines = (1.0 + shape.style->spareStripes) * ceilDiv(tensor.lines(), shape.stripes) +
                   above + (lag - product->second.lag) * tensor.lines();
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
    if (product != products.end() && !resident[read.tensor] && !tensor.external &&
        !shape.withoutRings)
      outputTraffic -= graph.bytes(tensor);
    // In one stripe, a buffer is free after its last reader. In several, at the stage's end.
    if (shape.stripes == 1 && (resident[read.tensor] || product != products.end()))
      held -= graph.bytes(tensor);
  }
}

void StageModel::addParameters(int32_t index, const Tiling &tiling, Costs &sums) const {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[index];
  const Tensor &domain = domainOf(graph, layer);
  int64_t bytes = profile.layers[index].parameterBytes;
  int64_t matrices = std::max<int64_t>(std::ssize(matricesOf(layer)), 1);
  int64_t tiles = std::max(tiling.tilesIn(domain), matrices);
  int64_t passes = tiling.passRows == 0 ? 1 : ceilDiv(domain.rows, tiling.passRows);
  int64_t ofPass =
      tiling.passRows == 0 ? bytes : bytes / domain.rows * evenPart(domain.rows, tiling.passRows);
  if (tiling.holdsInput) {
    sums.parameterTraffic += bytes * shape.stripes;
    sums.streamedPiece = std::max(sums.streamedPiece, ofPass);
    return;
  }
  int64_t kept = std::min(ofPass, tiling.heldBytes),
          again = kept == ofPass ? 0 : bytes - kept * passes;
  sums.parameterTraffic += bytes * matrices + again * (tiles - matrices);
  // The next matrix loads while one is in use.
  kept *= std::min<int64_t>(matrices, 2);
  sums.held = shape.stripes == 1 ? std::max(sums.held, kept) : sums.held + kept;
  if (again == 0)
    return;
  int64_t piece = parameterBytes(layer, tiling.rows);
  if (const auto *conv = std::get_if<Conv>(&layer.work))
    piece += std::max(std::min(bytes, shape.pieceBytes), tileBytes(graph, *conv));
  sums.streamedPiece = std::max(sums.streamedPiece, piece);
}

void StageModel::addWork(int32_t index, const Tiling &tiling) {
  const Graph &graph = profile.graph;
  const Target &target = graph.target();
  const Layer &layer = graph.layers[index];
  const LayerProfile &work = profile.layers[index];
  const Tensor &domain = domainOf(graph, layer);
  int64_t tiles = std::max(tiling.tilesIn(domain), std::ssize(matricesOf(layer)));
  auto chunks = static_cast<double>(tiles * ceilDiv(rowsOf(graph, layer), tiling.rows));
  instructions += chunks * (std::holds_alternative<Conv>(layer.work) ? 2 : 1);

  // In one stripe, a conv needs all rows of its input, and only a depthwise conv's trickle in.
  const auto *conv = std::get_if<Conv>(&layer.work);
  if (conv && !conv->matmul.movesData && !std::exchange(sections.back().trickles, false) &&
      shape.stripes == 1 && profile.hasDepthwiseHalos && sections.back().matrix > 0)
    sections.emplace_back();
  Section &section = sections.back();
  if (sharableDepthwise(graph, layer)) {
    section.trickles = true;
    if (shape.stripes == 1)
      section.head = section.matrix / std::min(domain.rows, shape.style->chunks);
    else if (work.endsInBarrier)
      section.head = section.matrix * std::min(lagOf(index) + 1.0 / shape.stripes, 1.0);
  }
  auto mostPixels = static_cast<double>(
      matricesOf(layer).empty() ? domain.pixels() : matricesOf(layer).front().lines.size());
  double busyPixels =
      std::min(static_cast<double>(target.tileLoadCycles) * target.matrixRowsPerCycle, mostPixels);
  section.matrix += work.matrix * std::max(busyPixels / static_cast<double>(tiling.pixels()), 1.0);
  if (shape.fillsAccumulators)
    section.matrix +=
        work.drain + chunks * static_cast<double>(target.matrixLatency + target.drainLatency);
  section.drain += work.drain;
  section.vector += work.vector;
  ++section.layers;
  if (const isa::Depthwise *depthwise =
          shape.sharesDepthwise ? sharableDepthwise(graph, layer) : nullptr) {
    int64_t diagonals = domain.rows * layer.window.taps();
    int64_t pixels = std::min(
        {tiling.pixels(), int64_t{domain.height} * tiling.columns, accumulatorSlot(graph, layer)});
    auto bytes = static_cast<double>(diagonals * target.lanes * target.lanes *
                                     byteSize(depthwise->weightType));
    section.sharable += work.vector;
    section.onMatrix +=
        profile.costs.convCost(diagonals, pixels, depthwise->input.type) * domain.pixels() / pixels;
    section.onDrain += profile.costs.drainTime(domain.pixels() * domain.rows);
    section.diagonalBytes += bytes;
    section.heldDiagonalBytes += tiles > 1 ? bytes : 0;
  }
  if (poolsWholeImages(graph, layer) && domain.images == 1)
    sections.emplace_back();
}

/// As much as lets the two units end together.
double StageModel::matrixShareOf(const Section &section) const {
  double idle = section.vector * shape.style->vectorWeight + section.head -
                std::max(section.matrix, section.drain);
  double share =
      section.sharable == 0 ? 0 : std::min(idle / (section.sharable + section.onMatrix), 1.0);
  return share < tuning::leastMatrixShare ? 0 : share;
}

std::vector<double> StageModel::matrixShares() const {
  std::vector<double> shares;
  for (const Section &section : sections)
    shares.insert(shares.end(), section.layers, matrixShareOf(section));
  return shares;
}

bool StageModel::append(int32_t index) {
  if (!canJoin(index))
    return false;
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[index];
  const LayerProfile &work = profile.layers[index];
  const Tensor &output = graph.outputOf(layer);
  Tiling tiling = tilingIn(profile, index, shape, ceilDiv(work.lines, shape.stripes));
  addWork(index, tiling);
  int64_t alwaysHeld = 0;
  for (auto [weights, sums] : llvm::zip_equal(allWeights, costs)) {
    Tiling holding = tiling;
    chooseWhatToHold(profile, index, shape, weights, holding);
    alwaysHeld = weights == Weights::Streamed ? holding.heldBytes : alwaysHeld;
    sums.differs |= holding.heldBytes != alwaysHeld;
    addParameters(index, holding, sums);
    readFromDram(index, holding, sums);
  }
  double lag = lagOf(index);
  growRings(index, lag);

  auto overwritten = shape.stripes > 1 ? products.find(work.overwrites) : products.end();
  int64_t ring = overwritten == products.end() ? 0 : overwritten->second.bytes;
  Product &product = products[layer.output];
  product = {lag, ring, poolsWholeImages(graph, layer)};
  if (product.comesLast)
    held += graph.target().lanes * byteSize(ElementType::I32) * output.rows;
  if (!resident[layer.output] || output.external)
    outputTraffic += graph.bytes(output);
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

StageEstimate StageModel::estimate(Weights weights) const {
  const Costs &sums = costsOf(weights);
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
  double busiest = 0, work = 0, diagonalBytes = 0, heldDiagonalBytes = 0;
  for (const Section &section : sections) {
    double share = matrixShareOf(section);
    double matrix = section.matrix + share * section.onMatrix,
           drain = section.drain + share * section.onDrain,
           vector = section.vector - share * section.sharable;
    busiest += std::max({matrix, drain, vector + section.head});
    work += matrix + vector + drain * tuning::drainShare;
    diagonalBytes += share * section.diagonalBytes;
    heldDiagonalBytes += share * section.heldDiagonalBytes;
  }
  int64_t kept = sums.held + std::llround(heldDiagonalBytes);
  int64_t staged = sums.stagedMost + (shape.stripes == 1 ? sums.stagedMost : sums.stagedTotal);
  int64_t piece = std::max(
      sums.streamedPiece,
      std::min<int64_t>(std::llround(diagonalBytes - heldDiagonalBytes), shape.pieceBytes));
  // With no second set of sums to fill, nothing else needs a second buffer either.
  int64_t reserve = shape.fillsAccumulators ? sums.stagedMost + outputPiece + piece
                                            : staged + 2 * outputPiece + 2 * piece;

  auto dramTime = [&](int64_t bytes) {
    return static_cast<double>(target.coresPerDevice) * profile.costs.memoryCost(bytes);
  };
  int64_t tensorTraffic = sums.inputTraffic + outputTraffic;
  int64_t code =
      target.instructionFetch ? std::llround(instructions * tuning::bytesPerInstruction) : 0;
  double dram =
      dramTime(tensorTraffic + sums.parameterTraffic + std::llround(diagonalBytes) + code);
  busiest = std::max(busiest, dram);
  // While the pipeline fills and empties, the other units' work is not hidden.
  double exposed = profile.costs.exposed(std::max(work + dramTime(tensorTraffic) - busiest, 0.0),
                                         partsInPipeline());
  // The first step needs all held weights.
  exposed += std::max(dramTime(kept) - busiest / shape.stripes, 0.0) * tuning::firstLoadShare;
  double cycles = busiest + exposed + tuning::dramShare * dram +
                  shape.style->cyclesPerInstruction * profile.instructionWeight * instructions +
                  tuning::spilledScoresCost * profile.costs.memoryCost(spilledScores);
  return {cycles, tensors + kept + reserve, reserve, tensors};
}

} // namespace accel::schedule
