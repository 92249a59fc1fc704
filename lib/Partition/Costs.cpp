#include "Costs.h"

#include "accel/Target/Tuning.h"

#include <map>

using namespace mlir;

namespace accel::partition {

/// The time on each port of each link.
class Estimator::Traffic {
public:
  explicit Traffic(const Estimator &model)
      : model(model), busy(2 * (model.cores.size() + model.target.devices.size())) {}

  void add(size_t from, size_t to, int64_t bytes) {
    if (from == to || bytes == 0)
      return;
    const Target &target = model.target;
    const Link &link = target.linkBetween(model.cores[from], model.cores[to]);
    latency = std::max(latency, static_cast<double>(link.latency));
    if (&link == &target.deviceLink) {
      from = model.cores.size() + target.deviceIndexOf(model.cores[from]);
      to = model.cores.size() + target.deviceIndexOf(model.cores[to]);
    }
    for (size_t port : {2 * from, 2 * to + 1})
      busy[port] += model.costs.linkTime(link, bytes);
  }

  /// The cycles that `work` cycles beside it do not hide.
  double exposed(double work) const {
    double total = *llvm::max_element(busy),
           last = model.costs.exposed(total, tuning::partsOnALink);
    return model.hints.linkCost * (latency / 2 + last) + std::max(total - last - work, 0.0);
  }

private:
  const Estimator &model;
  SmallVector<double, 32> busy;
  double latency = 0;
};

static int64_t rowBytes(const Target &target, Value value) {
  return target.lanes * byteSize(elementTypeOf(value));
}

/// How many of the sorted `rows` lie in `range`, which has no gaps.
static int64_t countCommon(ArrayRef<int32_t> rows, ArrayRef<int32_t> range) {
  return range.empty()
             ? 0
             : llvm::upper_bound(rows, range.back()) - llvm::lower_bound(rows, range.front());
}

int64_t Estimator::tilesOf(const Layer &layer, const Rows &outputs, const Rows *inputs) const {
  if (!layer.isConv())
    return 0;
  int64_t tiles = 0;
  for (int32_t row : outputs)
    tiles += inputs ? countCommon(layer.tiles[row], *inputs) : std::ssize(layer.tiles[row]);
  return tiles * tapsOf(layer.window);
}

int64_t Estimator::weightBytes(const Layer &conv, int64_t tiles) const {
  return tiles * target.lanes * rowBytes(target, conv.root->getOperand(1));
}

double Estimator::cyclesOf(const Layer &layer, int64_t pixels, int64_t rows, int64_t tiles,
                           size_t core) const {
  if (layer.isInput() || pixels == 0)
    return 0;
  double slowness = target.devices.front().clockHz / target.deviceOf(cores[core]).clockHz;
  Value input = layer.root->getOperand(0);
  ElementType type = elementTypeOf(input);
  if (llvm::isa<MatmulOp>(layer.root))
    return slowness * costs.convCost(rows * network.rowsOf(input), pixels, type);
  if (llvm::isa<ReduceOp>(layer.root))
    return slowness * (costs.vectorCost(pixels * network.rowsOf(input), type) +
                       costs.convCost(1, pixels, type));
  if (!layer.isConv())
    return slowness *
           costs.vectorCost(pixels * rows * tapsOf(layer.window), elementTypeOf(layer.result));
  return slowness * std::max(costs.convCost(tiles, pixels, type),
                             costs.memoryCost(weightBytes(layer, tiles) * target.coresPerDevice));
}

double Estimator::workCycles(const Layer &layer, const Extent &extent, size_t core) const {
  return cyclesOf(layer, extent.box.pixels(), std::ssize(extent.rows),
                  tilesOf(layer, extent.rows, nullptr), core);
}

double Estimator::addingCycles(const Layer &layer, const Choice &choice) const {
  Traffic traffic(*this);
  ElementType sum = sumTypeOf(elementTypeOf(layer.root->getOperand(0)));
  int64_t mostRows = 0;
  for (auto [to, share] : llvm::enumerate(choice.shares)) {
    int64_t rows = share.owned.box.pixels() * std::ssize(share.owned.rows), received = 0;
    for (auto [from, other] : llvm::enumerate(choice.shares)) {
      if (other.summed.empty() ||
          (layer.isConv() && tilesOf(layer, share.owned.rows, &other.summed.rows) == 0))
        continue;
      // A device's cores add their sums before the link.
      bool crosses = target.deviceIndexOf(cores[from]) != target.deviceIndexOf(cores[to]);
      traffic.add(from, to,
                  rows * target.lanes * byteSize(sum) / (crosses ? target.coresPerDevice : 1));
      received += from == to ? 0 : rows;
    }
    mostRows = std::max(mostRows, received);
  }
  return traffic.exposed(choice.cycles * tuning::workBesideSums) +
         costs.exposed(costs.vectorTime(mostRows, sum), tuning::partsOfAnExchange);
}

/// Records what `core` reads of earlier layers, and returns the most bytes that it reads of a value
/// that the host places in its DRAM.
int64_t Estimator::addReads(const Layer &layer, size_t core, Choice &choice) const {
  int64_t inputBytes = 0;
  for (OpOperand *operand : layer.operands) {
    Extent need = needOf(network, layer, choice.split, choice.shares[core], *operand);
    if (!rootOf(operand->get()) && !target.ioDevice)
      inputBytes = std::max(inputBytes, need.box.pixels() * std::ssize(need.rows) *
                                            rowBytes(target, operand->get()));
    for (auto &[source, rows] : network.sourcesOf(operand->get(), need.rows)) {
      auto *entry =
          llvm::find_if(choice.reads, [&](const auto &read) { return read.first == source; });
      if (entry == choice.reads.end())
        entry = &choice.reads.emplace_back(source, SmallVector<Choice::Read, 0>());
      entry->second.push_back({core, {need.box, std::move(rows)}});
    }
  }
  return inputBytes;
}

Choice Estimator::choiceOf(const Layer &layer, const Split &split) const {
  Choice choice = {split, sharesOf(network, layer, split, cores)};
  bool byInputs = split.kind == Split::Kind::Inputs;
  Extent all = network.whole(layer.result);
  int64_t inputBytes = 0;
  // Cores of one device that use the same weights share them.
  std::map<int64_t, std::map<Rows, int64_t>> deviceTiles;
  for (auto [core, share] : llvm::enumerate(choice.shares)) {
    const Extent &part = byInputs ? share.summed : share.owned;
    if (part.empty())
      continue;
    int64_t tiles =
        byInputs ? tilesOf(layer, all.rows, &part.rows) : tilesOf(layer, part.rows, nullptr);
    double cycles = !byInputs ? workCycles(layer, part, core)
                    : layer.isConv()
                        ? cyclesOf(layer, all.box.pixels(), layer.rows, tiles, core)
                        : workCycles(layer, all, core) / static_cast<double>(cores.size());
    choice.cycles = std::max(choice.cycles, cycles);
    if (layer.isConv())
      deviceTiles[target.deviceIndexOf(cores[core])][part.rows] = tiles;
    inputBytes = std::max(inputBytes, addReads(layer, core, choice));
  }
  if (byInputs)
    choice.cycles += addingCycles(layer, choice);
  for (const auto &[device, tiles] : deviceTiles)
    choice.dramBytes = std::max(choice.dramBytes,
                                weightBytes(layer, llvm::sum_of(llvm::make_second_range(tiles))));
  choice.dramBytes += inputBytes * target.coresPerDevice;
  return choice;
}

double Estimator::exchangeCycles(const Layer &source, const Choice &producer,
                                 const Choice &consumer, ArrayRef<Choice::Read> reads) const {
  Traffic traffic(*this);
  int64_t bytes = rowBytes(target, source.result);
  for (const Choice::Read &read : reads) {
    auto heldBy = [&](size_t core) {
      const Extent &owned = producer.shares[core].owned;
      return read.extent.box.intersect(owned.box).pixels() *
             countCommon(read.extent.rows, owned.rows);
    };
    if (heldBy(read.core) == read.extent.box.pixels() * std::ssize(read.extent.rows))
      continue;
    for (size_t owner = 0; owner < cores.size(); ++owner)
      traffic.add(owner, read.core, heldBy(owner) * bytes);
  }
  return traffic.exposed((producer.cycles + consumer.cycles / 2) * tuning::workBesideAnExchange);
}

double Estimator::haloCycles(const Layer &layer, const Shares &shares, ArrayRef<Box> needed) const {
  double cycles = 0;
  for (auto [core, share, box] : llvm::enumerate(shares, needed)) {
    if (share.owned.empty() || share.owned.box.contains(box))
      continue;
    int64_t pixelBytes = std::ssize(share.owned.rows) * rowBytes(target, layer.result);
    int64_t bytes = box.pixels() * pixelBytes, halo = bytes - share.owned.box.pixels() * pixelBytes;
    // An exchange ends a stage, so the whole part is stored, and then copied beside its halo.
    bool spills = 4 * bytes > target.deviceOf(cores[core]).scratchpadBytes;
    double copy =
        spills ? costs.memoryCost(bytes) : costs.vectorCost(bytes / target.lanes, ElementType::I8);
    cycles = std::max(cycles, static_cast<double>(target.deviceLink.latency) + copy +
                                  costs.exposed(costs.linkTime(target.deviceLink, halo),
                                                tuning::partsOfAnExchange));
  }
  return hints.haloCost * cycles;
}

} // namespace accel::partition
