// Lowers channel maps: to addressing, selects, shift matrices or the shift circuit.
#include "GraphBuilder.h"

using namespace mlir;

namespace accel::lowering {

static std::vector<View> operandViews(GraphBuilder &builder, Operation *op) {
  std::vector<View> views;
  for (Value operand : op->getOperands())
    views.push_back(builder.plainViewOf(operand, coreOf(op)));
  return views;
}

schedule::Conv makeConvOfOnes(ConvLanes convLanes, int64_t lanes, ElementType type) {
  if (type == ElementType::Bool)
    type = ElementType::I8;
  ElementType weights = isFloat(type) ? type : ElementType::I8;
  int64_t count = convLanes.groups * convLanes.groupOutputs * convLanes.groupInputs;
  std::vector<uint8_t> ones(count * byteSize(weights));
  for (int64_t index = 0; index < count; ++index)
    storeElement(weights, 1, &ones[index * byteSize(weights)]);
  schedule::Conv conv = makeConv(std::move(convLanes), lanes, type, weights);
  conv.drain.output.type = type;
  conv.constantWeights = isa::Bytes::own(std::move(ones));
  return conv;
}

/// Each input lane is a group.
schedule::Conv makeShift(ArrayRef<int32_t> sources, const View &input, int64_t lanes,
                         ElementType type) {
  int64_t inputs = std::ssize(input.rows) * lanes;
  ConvLanes convLanes = {inputs, 1, 1, sources.vec(),
                         std::vector<int32_t>(inputs, ChannelMap::filler)};
  for (int32_t source : sources)
    if (source != ChannelMap::filler)
      convLanes.inputs[source] = source;
  schedule::Conv conv = makeConvOfOnes(std::move(convLanes), lanes, type);
  conv.matmul.movesData = true;
  return conv;
}

static View lowerShift(GraphBuilder &builder, Operation *op, const ChannelMap &map) {
  View input;
  SmallVector<int64_t> starts;
  for (const View &view : operandViews(builder, op)) {
    starts.push_back(std::ssize(input.rows) * builder.lanes());
    llvm::append_range(input.rows, view.rows);
  }
  std::vector<int32_t> sources(map.size(), ChannelMap::filler);
  for (int64_t lane = 0; lane < map.size(); ++lane)
    if (std::optional<ChannelMap::Source> source = map.sourceOf(lane))
      sources[lane] = static_cast<int32_t>(starts[source->operand] + source->index);
  Value result = op->getResult(0);
  ElementType type = elementTypeOf(result);
  if (byteSize(type) > 4)
    builder.error(op->getLoc()) << "the matrix unit cannot move " << nameOf(type)
                                << " values between lanes";
  return builder.addLayer({.source = builder.sourceOf(op, "shift"),
                           .inputs = {input.asInput()},
                           .window = isaWindowOf(op, 0),
                           .work = makeShift(sources, input, builder.lanes(), type)},
                          typeOf(result), builder.rowsOf(map.size()), coreOf(op));
}

/// Rows that are an operand's stay where they are. One select layer makes all the others.
static View lowerLanePreserving(GraphBuilder &builder, Operation *op, const ChannelMap &map) {
  std::vector<View> operands = operandViews(builder, op), sources;
  int64_t lanes = builder.lanes();
  View view;
  schedule::Select select;
  SmallVector<int32_t> selected;
  for (int32_t index = 0; index < builder.rowsOf(map.size()); ++index) {
    ChannelMap::Row row = map.getRow(index, lanes);
    ChannelMap::Source first = row.sources.empty() ? ChannelMap::Source{} : row.sources.front();
    view.rows.push_back(operands[first.operand].rows[first.index]);
    if (row.kind != ChannelMap::RowKind::Select)
      continue;
    sources.resize(std::max(sources.size(), row.sources.size()));
    for (auto [source, input] : llvm::zip(row.sources, sources)) {
      input.rows.resize(selected.size());
      input.rows.push_back(operands[source.operand].rows[source.index]);
    }
    for (int64_t lane = index * lanes; lane < (index + 1) * lanes; ++lane) {
      ChannelMap::Source source = first;
      if (std::optional<ChannelMap::Source> channel =
              lane < map.size() ? map.sourceOf(lane) : std::nullopt)
        source = {channel->operand, static_cast<int32_t>(channel->index / lanes)};
      select.sources.push_back(llvm::find(row.sources, source) - row.sources.begin());
    }
    selected.push_back(index);
  }
  if (selected.empty())
    return view;
  schedule::Layer layer = {.source = builder.sourceOf(op, "select"),
                           .window = isaWindowOf(op, 0),
                           .work = std::move(select)};
  for (View &input : sources) {
    input.rows.resize(selected.size());
    layer.inputs.push_back(input.asInput());
  }
  View merged = builder.addLayer(std::move(layer), typeOf(op->getResult(0)),
                                 static_cast<int32_t>(selected.size()), coreOf(op));
  for (auto [index, row] : llvm::zip_equal(selected, merged.rows))
    view.rows[index] = row;
  return view;
}

static View lowerRotation(GraphBuilder &builder, CyclicShuffleOp op) {
  Value input = op.getInput();
  View view = builder.viewOfTensor(builder.gather(input, coreOf(op)));
  view.rotation = {static_cast<int32_t>(channelsOf(input)), static_cast<int32_t>(op.getAmount())};
  return view;
}

void lowerChannelMap(GraphBuilder &builder, Operation *op, const ChannelMap &map) {
  bool shifts = llvm::any_of(llvm::seq(builder.rowsOf(map.size())), [&](int32_t row) {
    return map.getRow(row, builder.lanes()).kind == ChannelMap::RowKind::Shift;
  });
  auto shuffle = dyn_cast<CyclicShuffleOp>(op);
  Value result = op->getParentOp()->getResult(0);
  if (shifts && shuffle && builder.graph.target().shiftCircuit) {
    builder.setView(op, lowerRotation(builder, shuffle));
    // The host reads DRAM as it is.
    if (llvm::any_of(result.getUsers(), runsOnHost))
      builder.plainViewOf(result, coreOf(op));
  } else if (shifts || llvm::isa<ShiftMatmulOp>(op)) {
    builder.setView(op, lowerShift(builder, op, map));
  } else {
    builder.setView(op, lowerLanePreserving(builder, op, map));
    // The host reads no row twice.
    if (repeatsEntries(map.getEntries()) && llvm::any_of(result.getUsers(), runsOnHost))
      builder.setView(op, builder.viewOfTensor(builder.gather(result, coreOf(op))));
  }
}

} // namespace accel::lowering
