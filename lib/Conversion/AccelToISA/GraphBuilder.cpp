#include "GraphBuilder.h"

#include "accel/Schedule/Window.h"
#include "accel/Support/StridedCopy.h"

using namespace mlir;

namespace accel::lowering {

schedule::Input View::asInput(bool mayRepeat) const {
  schedule::Input input = {{}, rotation};
  for (schedule::Segment row : rows) {
    schedule::Segment *last = input.segments.empty() ? nullptr : &input.segments.back();
    if (mayRepeat && last && last->tensor == row.tensor && last->firstRow == row.firstRow &&
        last->rows == 1)
      last->repeats = true;
    if (last && last->tensor == row.tensor &&
        (row.tensor < 0 || last->firstRow + (last->repeats ? 0 : last->rows) == row.firstRow))
      ++last->rows;
    else
      input.segments.push_back({row.tensor, row.firstRow, 1});
  }
  return input;
}

isa::Window isaWindowOf(Operation *op, double padValue) {
  auto [y, x] = windowOf(op);
  ArrayRef<int64_t> input = shapeOf(op->getOperand(0));
  return {schedule::windowOver(input[1], y), schedule::windowOver(input[2], x), padValue};
}

GraphBuilder::GraphBuilder(Location loc, const Target &target, std::vector<isa::Layer> layers)
    : locations(layers.size(), loc) {
  graph.program.target = target;
  graph.program.layers = std::move(layers);
}

ConstantData GraphBuilder::constantOf(Value value) {
  FailureOr<ConstantData> data = failure();
  if (isConstant(value))
    data = evaluateConstant(value);
  else
    error(value.getLoc()) << "the machine needs a constant here";
  failed |= mlir::failed(data);
  return succeeded(data) ? *data : ConstantData::of(typeOf(value), 0.0);
}

int32_t GraphBuilder::addTensor(RankedTensorType type, int32_t rows, int64_t core) {
  auto size = [&](unsigned axis) { return static_cast<int32_t>(type.getDimSize(axis)); };
  graph.tensors.push_back({static_cast<int32_t>(core),
                           elementTypeOf(type.getElementType()).value_or(ElementType::I8), size(0),
                           size(1), size(2), rows});
  return static_cast<int32_t>(graph.tensors.size()) - 1;
}

View GraphBuilder::viewOfTensor(int32_t tensor) const {
  View view;
  for (int32_t row = 0; row < graph.tensors[tensor].rows; ++row)
    view.rows.push_back({tensor, row, 1});
  return view;
}

View GraphBuilder::addConstant(const ConstantData &data, int64_t core) {
  int64_t channels = data.type.getShape().back();
  int32_t index = addTensor(data.type, rowsOf(channels), core);
  schedule::Tensor &tensor = graph.tensors[index];
  std::vector<uint8_t> bytes(graph.bytes(tensor));
  stridedCopy({tensor.pixels(), channels}, byteSize(data.element), data.bytes.data(), {channels, 1},
              bytes.data(), {tensor.rows * lanes(), 1});
  tensor.external = true;
  tensor.constant = isa::Bytes::own(std::move(bytes));
  return viewOfTensor(index);
}

View GraphBuilder::viewOf(Value value, int64_t core) {
  if (auto known = views.find({value, core}); known != views.end())
    return known->second;
  if (isConstant(value))
    return views[{value, core}] = addConstant(constantOf(value), core);
  int32_t tensor = addTensor(typeOf(value), rowsOf(channelsOf(value)), core);
  graph.tensors[tensor].external = true;
  if (!rootOf(value))
    upload(*this, value, tensor);
  else
    error(value.getLoc()) << "core " << core << " reads this value of core "
                          << coreOf(value.getDefiningOp()) << " without an accel.transfer";
  return views[{value, core}] = viewOfTensor(tensor);
}

View GraphBuilder::plainViewOf(Value value, int64_t core) {
  View view = viewOf(value, core);
  if (view.rotation.channels == 0)
    return view;
  int32_t tensor = gather(value, core);
  return views[{value, core}] = viewOfTensor(tensor);
}

void GraphBuilder::setView(Operation *root, View view) {
  assert(std::ssize(view.rows) == rowsOf(channelsOf(root->getResult(0))) && "a view has each row");
  views[{root->getParentOp()->getResult(0), coreOf(root)}] = std::move(view);
}

int32_t GraphBuilder::sourceOf(Operation *op, StringRef kind) {
  std::vector<isa::Layer> &layers = graph.program.layers;
  auto index = op->getAttrOfType<IntegerAttr>(layerAttrName);
  if (index && index.getValue().ult(layers.size()) &&
      (layers[index.getInt()].kind == kind || isa::combinesChannels(layers[index.getInt()].kind))) {
    locations[index.getInt()] = op->getLoc();
    if (auto split = op->getAttrOfType<StringAttr>("accel.split"))
      layers[index.getInt()].split = split.str();
    return static_cast<int32_t>(index.getInt());
  }
  auto [entry, isNew] =
      unlistedLayers.try_emplace({op->getLoc().getAsOpaquePointer(), kind}, layers.size());
  if (isNew) {
    layers.push_back({layerName(op->getLoc()), kind.str()});
    locations.push_back(op->getLoc());
  }
  return entry->second;
}

View GraphBuilder::addLayer(schedule::Layer layer, RankedTensorType like, int32_t rows,
                            int64_t core) {
  layer.phase = phase;
  layer.output = addTensor(like, rows, core);
  graph.tensors[layer.output].producer = static_cast<int32_t>(graph.layers.size());
  return viewOfTensor(graph.layers.emplace_back(std::move(layer)).output);
}

int32_t GraphBuilder::gather(Value value, int64_t core) {
  View view = viewOf(value, core);
  schedule::Input input = view.asInput();
  schedule::Segment first = input.segments.front();
  if (view.rotation.channels == 0 && input.segments.size() == 1 &&
      first.rows == graph.tensors[first.tensor].rows)
    return first.tensor;
  isa::Elementwise copy;
  copy.output.type = copy.inputs.emplace_back().operand.type = elementTypeOf(value);
  schedule::Layer layer = {.source = sourceOf(rootOf(value), "copy"),
                           .inputs = {input},
                           .work = schedule::Lanewise{copy}};
  const schedule::Tensor &shape = graph.shapeOf(input);
  layer.window.y.inputSize = shape.height;
  layer.window.x.inputSize = shape.width;
  addLayer(std::move(layer), typeOf(value), static_cast<int32_t>(view.rows.size()), core);
  return graph.layers.back().output;
}

} // namespace accel::lowering
