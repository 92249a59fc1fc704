#include "Network.h"

#include "accel/Dialect/Accel/Constants.h"

using namespace mlir;

namespace accel::partition {

static void normalise(Rows &rows) {
  llvm::sort(rows);
  rows.erase(llvm::unique(rows), rows.end());
}

Network::Network(Block &body, const Target &target) : target(target) {
  for (LayerOp op : body.getOps<LayerOp>()) {
    if (std::optional<ChannelMap> map = channelMapOf(op.getRoot()))
      for (int32_t row = 0; row < rowsOf(op); ++row)
        mapRows[op.getRoot()].push_back(map->getRow(row, target.lanes));
    else
      addLayer(op);
  }
}

void Network::addInputs(Value value) {
  if (layerIndices.contains(value) || isConstant(value))
    return;
  if (Operation *map = rootOf(value))
    return void(llvm::for_each(map->getOperands(), [&](Value operand) { addInputs(operand); }));
  layerIndices[value] = static_cast<int32_t>(layers.size());
  layers.push_back({.result = value, .rows = rowsOf(value)});
}

void Network::addLayer(LayerOp op) {
  Operation *root = op.getRoot();
  Layer layer = {op, root, {}, windowOf(root), {}, rowsOf(op), !perChannelOperands(root).empty()};
  auto conv = dyn_cast<GroupedConvOp>(root);
  if (conv)
    layer.tiles = weightsOf(conv).lanes.liveTiles(target.lanes);
  for (OpOperand *operand : llvm::make_pointer_range(root->getOpOperands())) {
    bool isWeights = conv && operand == &conv.getWeightsMutable();
    if (shapeOf(operand->get()).size() != 4 || (isWeights && !rootOf(operand->get())))
      continue;
    while (operand->get().getParentBlock() == op.getBody())
      operand = &operand->get().getDefiningOp()->getOpOperand(0);
    layer.operands.push_back(operand);
    if (target.ioDevice)
      addInputs(operand->get());
  }
  layerIndices[op] = static_cast<int32_t>(layers.size());
  layers.push_back(std::move(layer));
}

SmallVector<Rows> Network::operandRows(Operation *op, const Rows &rows) const {
  // The shift circuit reads all of a pixel's channels.
  if (llvm::isa<CyclicShuffleOp>(op))
    return {whole(op->getOperand(0)).rows};
  SmallVector<Rows> operands(op->getNumOperands());
  for (int32_t row : rows)
    for (ChannelMap::Source source : mapRows.at(op)[row].sources)
      operands[source.operand].push_back(source.index);
  if (llvm::all_of(operands, [](const Rows &used) { return used.empty(); }))
    operands.front().push_back(0);
  llvm::for_each(operands, normalise);
  return operands;
}

void Network::collectSources(Value value, const Rows &rows, Sources &sources) const {
  if (rows.empty())
    return;
  if (int32_t layer = layerOf(value); layer >= 0) {
    auto *entry = llvm::find_if(sources, [&](const auto &source) { return source.first == layer; });
    if (entry == sources.end())
      entry = &sources.emplace_back(layer, Rows());
    entry->second.append(rows);
    normalise(entry->second);
  } else if (Operation *op = rootOf(value)) {
    for (auto [operand, used] : llvm::zip(op->getOperands(), operandRows(op, rows)))
      collectSources(operand, used, sources);
  }
}

Sources Network::sourcesOf(Value value, const Rows &rows) const {
  Sources sources;
  collectSources(value, rows, sources);
  return sources;
}

Extent Network::need(const Layer &layer, OpOperand &operand, const Extent &extent) const {
  Extent part = whole(operand.get());
  if (layer.isConv() && operand.getOperandNumber() != 0)
    return part;
  if (auto op = dyn_cast<SplittableOpInterface>(layer.root))
    part.box = op.getOperandBox(operand, extent.box);
  if (layer.isChannelwise)
    part.rows = extent.rows;
  if (!layer.isConv() || std::ssize(extent.rows) == layer.rows)
    return part;
  Rows rows;
  for (auto [index, row] : llvm::enumerate(extent.rows))
    if (index == 0 || layer.tiles[row] != layer.tiles[row - 1])
      llvm::append_range(rows, layer.tiles[row]);
  normalise(rows);
  if (!rows.empty())
    part.rows = std::move(rows);
  return part;
}

} // namespace accel::partition
