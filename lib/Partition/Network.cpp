#include "Network.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Schedule/Window.h"

using namespace mlir;

namespace accel::partition {

Box Box::of(Value value) {
  Box box = {};
  for (auto [axis, size] : llvm::zip(box, shapeOf(value)))
    axis.end = static_cast<int32_t>(size);
  return box;
}

int64_t Box::pixels() const {
  int64_t pixels = 1;
  for (Interval axis : *this)
    pixels *= std::max(axis.size(), 0);
  return pixels;
}

bool Box::contains(const Box &other) const {
  return llvm::all_of_zip(*this, other, [](Interval a, Interval b) { return a.contains(b); });
}

Box Box::intersect(const Box &other) const {
  Box box = *this;
  for (auto [axis, second] : llvm::zip_equal(box, other))
    axis = axis.intersect(second);
  return box;
}

Box Box::hull(const Box &other) const {
  Box box = *this;
  for (auto [axis, second] : llvm::zip_equal(box, other))
    axis = axis.hull(second);
  return box;
}

static void normalise(Rows &rows) {
  llvm::sort(rows);
  rows.erase(llvm::unique(rows), rows.end());
}

std::pair<Interval, WindowAxis> windowPart(WindowAxis axis, int32_t inputSize, Interval outputs) {
  auto [inputs, window] = schedule::partOf(schedule::windowOver(inputSize, axis), outputs);
  if (inputs.empty()) // Nothing but padding, which only a whole axis can be.
    return {{0, inputSize}, axis};
  axis.padBefore = window.pad;
  axis.padAfter = schedule::reach(window, outputs.size()) - window.pad - inputs.size();
  return {inputs, axis};
}

Network::Network(Block &body, const Target &target) : target(target), host(body) {
  DenseSet<Operation *> fusedAway;
  for (Operation &op : body) {
    if (host.runs(&op) || fusedAway.contains(&op) || isOperandRescale(&op))
      continue;
    if (std::optional<ChannelMap> map = channelMapOf(&op)) {
      for (int32_t row = 0; row < rowsOf(op.getResult(0)); ++row)
        mapRows[&op].push_back(map->getRow(row, target.lanes));
      continue;
    }
    bool moves = llvm::isa<PixelMapOp, PixelConcatOp, RelayoutOp>(op);
    Fused fused = moves ? Fused{.root = &op, .result = op.getResult(0)} : fuseFrom(&op);
    fusedAway.insert_range(fused.epilogue());
    addNode(fused);
  }
}

void Network::addInputs(Value value) {
  if (nodeIndices.contains(value) || isConstant(value))
    return;
  if (host.provides(value)) {
    nodeIndices[value] = static_cast<int32_t>(nodes.size());
    nodes.push_back({.fused = {.result = value}, .rows = rowsOf(value)});
    return;
  }
  for (Value operand : value.getDefiningOp()->getOperands())
    addInputs(operand);
}

void Network::addNode(Fused fused) {
  Node node = {fused, {}, windowOf(fused.root), {}, rowsOf(fused.result)};
  auto conv = dyn_cast<GroupedConvOp>(fused.root);
  if (conv)
    node.tiles = weightsOf(conv).lanes.liveTiles(target.lanes);
  for (OpOperand &operand : fused.root->getOpOperands()) {
    bool isWeights = conv && &operand == &conv.getWeightsMutable();
    if (shapeOf(operand.get()).size() != 4 || (isWeights && host.provides(operand.get())))
      continue;
    node.operands.push_back(&operand);
    if (target.ioDevice)
      addInputs(operand.get());
  }
  nodeIndices[fused.result] = static_cast<int32_t>(nodes.size());
  nodes.push_back(std::move(node));
}

bool Network::joinsReaders(Operation *op) const {
  return op && (mapRows.contains(op) || isOperandRescale(op));
}

SmallVector<Rows> Network::operandRows(Operation *op, const Rows &rows) const {
  auto map = mapRows.find(op);
  if (map == mapRows.end())
    return {rows};
  // The shift circuit reads all of a pixel's channels.
  if (llvm::isa<CyclicShuffleOp>(op))
    return {whole(op->getOperand(0)).rows};
  SmallVector<Rows> operands(op->getNumOperands());
  for (int32_t row : rows)
    for (ChannelMap::Source source : map->second[row].sources)
      operands[source.operand].push_back(source.index);
  if (llvm::all_of(operands, [](const Rows &used) { return used.empty(); }))
    operands.front().push_back(0);
  llvm::for_each(operands, normalise);
  return operands;
}

void Network::collectSources(Value value, const Rows &rows, Sources &sources) const {
  Operation *op = value.getDefiningOp();
  if (rows.empty())
    return;
  if (int32_t node = nodeOf(value); node >= 0) {
    auto *entry = llvm::find_if(sources, [&](const auto &source) { return source.first == node; });
    if (entry == sources.end())
      entry = &sources.emplace_back(node, Rows());
    entry->second.append(rows);
    normalise(entry->second);
  } else if (joinsReaders(op)) {
    for (auto [operand, used] : llvm::zip(op->getOperands(), operandRows(op, rows)))
      collectSources(operand, used, sources);
  }
}

Sources Network::sourcesOf(Value value, const Rows &rows) const {
  Sources sources;
  collectSources(value, rows, sources);
  return sources;
}

Extent Network::need(const Node &node, OpOperand &operand, const Extent &extent) const {
  Operation *op = node.fused.root;
  Extent all = whole(operand.get()), part = extent;
  if (node.transposesWeights())
    return all;
  if (llvm::isa<GroupedConvOp>(op)) {
    if (operand.getOperandNumber() != 0)
      return all;
    part.rows.clear();
    for (auto [index, row] : llvm::enumerate(extent.rows))
      if (index == 0 || node.tiles[row] != node.tiles[row - 1])
        llvm::append_range(part.rows, node.tiles[row]);
    normalise(part.rows);
    if (part.rows.empty() || std::ssize(extent.rows) == node.rows)
      part.rows = all.rows;
  }
  if (llvm::isa<PixelConcatOp, RelayoutOp>(op)) {
    part.box = all.box;
  } else if (auto map = dyn_cast<PixelMapOp>(op)) {
    for (auto [axis, entries] : llvm::zip_equal(part.box, map.getAxes())) {
      Interval read;
      for (int32_t entry : entries.slice(axis.begin, axis.size()))
        read = entry < 0 ? read : read.hull({entry, entry + 1});
      axis = read.empty() ? Interval{0, 1} : read;
    }
  } else if (llvm::isa<ElementwiseOp>(op)) {
    for (auto [axis, full] : llvm::zip_equal(part.box, all.box))
      axis = full.size() == 1 ? full : axis;
  } else {
    for (size_t axis : {1, 2})
      part.box[axis] = windowPart(node.window[axis - 1], all.box[axis].end, extent.box[axis]).first;
  }
  return part;
}

} // namespace accel::partition
