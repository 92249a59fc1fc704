// Lowers the host's side to host steps, when something first needs a value.
#include "GraphBuilder.h"

#include "accel/Host/Outline.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accel::lowering {
namespace {

/// Where some channels of a value are to go: into a host tensor, from pixel (top, left) on.
struct Destination {
  int32_t tensor = 0;
  /// Pairs of a channel of the value and one of the tensor.
  std::vector<std::pair<int32_t, int32_t>> channels;
  int32_t top = 0;
  int32_t left = 0;
};

/// `entries` as runs, without those that are -1.
SmallVector<Run<int64_t>> runsOf(ArrayRef<int32_t> entries) {
  auto runs = findRuns<int64_t>(static_cast<int32_t>(entries.size()), [&](int32_t position) {
    return entries[position] < 0 ? Origin<int64_t>{} : Origin<int64_t>{0, entries[position]};
  });
  llvm::erase_if(runs, [](const Run<int64_t> &run) { return run.first.source < 0; });
  return runs;
}

std::vector<int64_t> stridesOf(ArrayRef<int64_t> shape) {
  return ArrayRef(denseStrides(shape)).vec();
}

class HostLowering {
public:
  explicit HostLowering(GraphBuilder &builder) : builder(builder), program(builder.graph.program) {}

  int32_t tensorOf(Value value);
  int32_t imagesOf(Value map, int64_t first, int64_t count);
  int32_t newTensor(ElementType type, ArrayRef<int64_t> shape, isa::Bytes contents = {});
  void add(isa::HostStep step) { program.phases[builder.phase].host.push_back(std::move(step)); }

private:
  int32_t newTensor(Value value) { return newTensor(elementTypeOf(value), shapeOf(value)); }
  int32_t compute(Value value, ArrayRef<int32_t> needed);
  void call(HostOp op);
  void rearrange(RelayoutOp op, ArrayRef<int32_t> needed, int32_t result);
  void rearrange(PixelMapOp op, ArrayRef<int32_t> needed, int32_t result);
  void rearrange(PixelConcatOp op, ArrayRef<int32_t> needed, int32_t result);
  void deliver(Value value, Destination to);
  void download(Value value, const Destination &to);
  void copyChannels(Value value, const Destination &to);

  GraphBuilder &builder;
  isa::Program &program;
};

int32_t HostLowering::newTensor(ElementType type, ArrayRef<int64_t> shape, isa::Bytes contents) {
  program.tensors.push_back({type, shape.vec(), std::move(contents)});
  return static_cast<int32_t>(program.tensors.size()) - 1;
}

int32_t HostLowering::tensorOf(Value value) {
  if (auto known = builder.hostTensors.find(value); known != builder.hostTensors.end())
    return known->second;
  if (auto segment = value.getDefiningOp<HostOp>()) {
    call(segment);
    return builder.hostTensors.at(value);
  }
  int32_t tensor = 0;
  if (isConstant(value)) {
    // The program outlives the MLIR context that holds the bytes.
    tensor = newTensor(elementTypeOf(value), shapeOf(value),
                       isa::Bytes::own(builder.constantOf(value).bytes.vec()));
  } else {
    // Such a relayout takes all of its input anyway, and may have billions of channels.
    auto relayout = value.getDefiningOp<RelayoutOp>();
    bool takesAll = relayout && !relayout.movesPixelsOnly();
    int64_t channels = takesAll || shapeOf(value).empty() ? 1 : channelsOf(value);
    tensor = compute(value, sequence(channels));
  }
  return builder.hostTensors[value] = tensor;
}

int32_t HostLowering::imagesOf(Value map, int64_t first, int64_t count) {
  int32_t whole = tensorOf(map);
  std::vector<int64_t> shape = shapeOf(map).vec();
  if (std::exchange(shape[0], count) == count)
    return whole;
  return copyHostTensor(builder, whole, shape, first * stridesOf(shape)[0]);
}

void HostLowering::call(HostOp op) {
  isa::HostCall step = {serializeHostSegment(op)};
  for (Value input : op.getInputs())
    step.inputs.push_back(tensorOf(input));
  for (Value result : op.getResults())
    step.outputs.push_back(builder.hostTensors[result] = newTensor(result));
  program.hostOps += countHostOps(op);
  for (auto [inner, steps, macs, bytes] : priceHostOps(op))
    step.work.push_back({builder.sourceOf(inner, "host"), steps, macs, bytes});
  add(std::move(step));
}

/// A host tensor with the `needed` channels of `value`. The others may be filler, which must not be
/// downloaded.
int32_t HostLowering::compute(Value value, ArrayRef<int32_t> needed) {
  Operation *op = value.getDefiningOp();
  if (!op || llvm::isa<HostOp>(op) || isConstant(value) || builder.hostTensors.contains(value))
    return tensorOf(value);
  int32_t result = newTensor(value);
  if (!runsOnHost(op) || channelMapOf(op) ||
      (llvm::isa<PixelConcatOp>(op) && cast<PixelConcatOp>(op).getAxis() > 0)) {
    Destination to = {result};
    for (int32_t channel : needed)
      to.channels.emplace_back(channel, channel);
    deliver(value, std::move(to));
    return result;
  }
  TypeSwitch<Operation *>(op)
      .Case<RelayoutOp, PixelMapOp, PixelConcatOp>(
          [&](auto move) { rearrange(move, needed, result); })
      .Default([&](Operation *) {
        builder.error(op->getLoc()) << "the host cannot give the result of '" << op->getName()
                                    << "' here; --accel-fuse puts the machine's ops into layers";
      });
  return result;
}

void HostLowering::rearrange(RelayoutOp op, ArrayRef<int32_t> needed, int32_t result) {
  Value input = op.getInput();
  isa::HostCopy copy = {{}, {op.movesPixelsOnly() ? compute(input, needed) : tensorOf(input)}};
  Relayout order = op.getOrder();
  for (Relayout::Loop loop : order.getLoops()) {
    copy.shape.push_back(loop.size);
    copy.from.strides.push_back(loop.stride);
  }
  copy.to = {result, 0, stridesOf(copy.shape)};
  add(std::move(copy));
}

void HostLowering::rearrange(PixelMapOp op, ArrayRef<int32_t> needed, int32_t result) {
  int32_t input = compute(op.getInput(), needed);
  ArrayRef<int64_t> shape = shapeOf(op.getResult());
  std::vector<int64_t> from = stridesOf(shapeOf(op.getInput())), to = stridesOf(shape);
  if (pads(op)) {
    ConstantData pad = ConstantData::of(typeOf(op.getResult()).clone({1}), op.getPadValue());
    add(isa::HostCopy{{llvm::product_of(shape)},
                      {newTensor(pad.element, {1}, bytesOf(pad)), 0, {0}},
                      {result, 0, {1}}});
  }
  for (Run n : runsOf(op.getImages()))
    for (Run y : runsOf(op.getLines()))
      for (Run x : runsOf(op.getColumns()))
        add(isa::HostCopy{
            {n.count, y.count, x.count, shape[3]},
            {input,
             n.first.place * from[0] + y.first.place * from[1] + x.first.place * from[2],
             {n.step * from[0], y.step * from[1], x.step * from[2], 1}},
            {result, n.position * to[0] + y.position * to[1] + x.position * to[2], to}});
}

/// Along images. Along the other axes, operands are delivered in place.
void HostLowering::rearrange(PixelConcatOp op, ArrayRef<int32_t> needed, int32_t result) {
  int64_t offset = 0;
  for (Value input : op.getInputs()) {
    int64_t size = typeOf(input).getNumElements();
    add(isa::HostCopy{{size}, {compute(input, needed), 0, {1}}, {result, offset, {1}}});
    offset += size;
  }
}

void HostLowering::deliver(Value value, Destination to) {
  Operation *op = value.getDefiningOp();
  if (to.channels.empty())
    return;
  if (!op || isConstant(value) || builder.hostTensors.contains(value))
    return copyChannels(value, to);
  if (!runsOnHost(op))
    return download(value, to);
  if (std::optional<ChannelMap> map = channelMapOf(op)) {
    std::vector<Destination> parts(op->getNumOperands(), {to.tensor, {}, to.top, to.left});
    for (auto [lane, channel] : to.channels)
      if (std::optional<ChannelMap::Source> source = map->sourceOf(lane))
        parts[source->operand].channels.emplace_back(source->index, channel);
    for (auto [operand, part] : llvm::zip_equal(op->getOperands(), parts))
      deliver(operand, std::move(part));
    return;
  }
  auto concat = dyn_cast<PixelConcatOp>(op);
  if (!concat || concat.getAxis() == 0)
    return copyChannels(value, to);
  for (Value input : concat.getInputs()) {
    deliver(input, to);
    (concat.getAxis() == 1 ? to.top : to.left) +=
        static_cast<int32_t>(shapeOf(input)[concat.getAxis()]);
  }
}

void HostLowering::download(Value value, const Destination &to) {
  View view = builder.viewOf(value, coreOf(value.getDefiningOp()));
  int64_t lanes = builder.lanes();
  // One for each tensor, and another wherever a lane goes to a second channel.
  std::vector<isa::Download> downloads;
  for (auto [channel, target] : to.channels) {
    schedule::Segment row = view.rows[channel / lanes];
    schedule::Tensor &tensor = builder.graph.tensors[row.tensor];
    tensor.external = true;
    int64_t lane = row.firstRow * lanes + channel % lanes;
    auto step = llvm::find_if(downloads, [&](const isa::Download &download) {
      return download.address == row.tensor && download.lanes[lane] < 0;
    });
    if (step == downloads.end())
      step = downloads.insert(
          step, {to.tensor, static_cast<int32_t>(program.target.deviceIndexOf(tensor.core)),
                 row.tensor, tensor.height, tensor.width, to.top, to.left,
                 std::vector<int32_t>(tensor.rows * lanes, -1)});
    step->lanes[lane] = target;
  }
  for (isa::Download &step : downloads)
    add(std::move(step));
}

void HostLowering::copyChannels(Value value, const Destination &to) {
  int32_t source = compute(value, llvm::to_vector(llvm::make_first_range(to.channels)));
  std::vector<int64_t> shape = shapeOf(value).vec(), from = stridesOf(shape);
  std::vector<int64_t> strides = stridesOf(program.tensors[to.tensor].shape);
  int64_t corner = shape.size() == 4 ? to.top * strides[1] + to.left * strides[2] : 0;
  std::vector<int32_t> entries(program.tensors[to.tensor].shape.back(), -1);
  for (auto [channel, target] : to.channels)
    entries[target] = channel;
  for (Run run : runsOf(entries)) {
    shape.back() = run.count;
    from.back() = run.step;
    add(isa::HostCopy{
        shape, {source, run.first.place, from}, {to.tensor, corner + run.position, strides}});
  }
}

bool onlyCrops(PixelMapOp op) {
  return llvm::all_of(op.getAxes(), [](ArrayRef<int32_t> axis) {
    return axis.front() >= 0 && llvm::equal(axis, sequence(std::ssize(axis), axis.front()));
  });
}

} // namespace

int32_t hostTensorOf(GraphBuilder &builder, Value value) {
  return HostLowering(builder).tensorOf(value);
}

int32_t copyHostTensor(GraphBuilder &builder, int32_t tensor, ArrayRef<int64_t> shape,
                       int64_t offset) {
  HostLowering host(builder);
  int32_t copy = host.newTensor(builder.graph.program.tensors[tensor].type, shape);
  host.add(isa::HostCopy{{llvm::product_of(shape)}, {tensor, offset, {1}}, {copy, 0, {1}}});
  return copy;
}

void upload(GraphBuilder &builder, Value value, int32_t index) {
  const schedule::Tensor &tensor = builder.graph.tensors[index];
  isa::Upload step = {0, static_cast<int32_t>(builder.graph.target().deviceIndexOf(tensor.core)),
                      index, tensor.height, tensor.width};
  // The upload itself does the last crops, channel maps and unrolling.
  ChannelMap lanes = ChannelMap::identity(channelsOf(value));
  int64_t images = shapeOf(value)[0];
  int32_t firstImage = 0, top = 0, left = 0;
  while (Operation *op = value.getDefiningOp()) {
    std::optional<ChannelMap> map = channelMapOf(op);
    if (map && op->getNumOperands() == 1 && !rootOf(op->getOperand(0))) {
      lanes = map->then(lanes.getEntries());
    } else if (auto crop = dyn_cast<PixelMapOp>(op); crop && onlyCrops(crop)) {
      firstImage += crop.getImages().front();
      top += crop.getLines().front();
      left += crop.getColumns().front();
    } else {
      break;
    }
    value = op->getOperand(0);
  }
  if (auto unroll = value.getDefiningOp<UnrollPatchesOp>()) {
    step.window = isaWindowOf(unroll, unroll.getPadValue());
    value = unroll.getInput();
  }
  step.window.y.inputSize = static_cast<int32_t>(shapeOf(value)[1]);
  step.window.x.inputSize = static_cast<int32_t>(shapeOf(value)[2]);
  step.window.y.pad -= top * step.window.y.stride;
  step.window.x.pad -= left * step.window.x.stride;
  step.lanes = lanes.getEntries().vec();
  step.lanes.resize(tensor.rows * builder.lanes(), ChannelMap::filler);
  HostLowering host(builder);
  step.tensor = host.imagesOf(value, firstImage, images);
  host.add(std::move(step));
}

} // namespace accel::lowering
