#include "accel/Dialect/Accel/Queries.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Fusion.h"

#include "llvm/Support/FormatVariadic.h"

#include <limits>

using namespace mlir;

namespace accel {

std::optional<ElementType> elementTypeOf(Type type) {
  using enum ElementType;
  if (auto integer = dyn_cast<IntegerType>(type)) {
    bool isUnsigned = integer.isUnsigned();
    unsigned width = integer.getWidth();
    if (width == 8)
      return isUnsigned ? U8 : I8;
    if (width == 16)
      return isUnsigned ? U16 : I16;
    for (auto [bits, element] : {std::pair{1U, Bool}, {32U, I32}, {48U, I48}, {64U, I64}})
      if (width == bits && !isUnsigned)
        return element;
  }
  if (type.isF32())
    return F32;
  if (type.isF16())
    return F16;
  return type.isBF16() ? std::optional(BF16) : std::nullopt;
}

ElementType elementTypeOf(Value value) {
  return elementTypeOf(elementOf(value)).value_or(ElementType::I8);
}

RankedTensorType withChannels(Value value, int64_t channels) {
  return withSize(value, typeOf(value).getRank() - 1, channels);
}

RankedTensorType withSize(Value value, int64_t axis, int64_t size) {
  SmallVector<int64_t> shape(shapeOf(value));
  shape[axis] = size;
  return typeOf(value).clone(shape);
}

LogicalResult forEachFunction(Operation *root,
                              function_ref<LogicalResult(FunctionOpInterface)> body) {
  SmallVector<FunctionOpInterface> functions;
  root->walk<WalkOrder::PreOrder>([&](FunctionOpInterface function) {
    if (!function.isExternal())
      functions.push_back(function);
    return WalkResult::skip();
  });
  return success(llvm::all_of(functions, [&](auto function) { return succeeded(body(function)); }));
}

void eraseUnusedOps(Block &block) {
  DenseSet<Operation *> released;
  for (Operation &op : llvm::make_early_inc_range(llvm::reverse(block))) {
    bool isOurs = isAccel(&op) || (op.hasTrait<OpTrait::ConstantLike>() && released.contains(&op));
    if (!isOurs || !isOpTriviallyDead(&op))
      continue;
    op.walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        released.insert(operand.getDefiningOp());
    });
    op.erase();
  }
}

std::optional<int64_t> namedCoreOf(Operation *op) {
  if (auto layer =
          dyn_cast<LayerOp>(isa_and_present<LayerOp>(op->getParentOp()) ? op->getParentOp() : op))
    return layer.getCore();
  if (auto transfer = dyn_cast<TransferOp>(op))
    return transfer.getTo();
  auto core = dyn_cast_or_null<IntegerAttr>(op->getDiscardableAttr(coreAttrName));
  return core ? std::optional(core.getValue().getSExtValue()) : std::nullopt;
}

FailureOr<Target> targetOf(Operation *op, StringRef name, StringRef fallback) {
  Attribute attr;
  for (Operation *outer = op; outer && !attr; outer = outer->getParentOp())
    attr = outer->getAttr(targetAttrName);
  auto text = dyn_cast_or_null<StringAttr>(attr);
  if (attr && !text)
    return emitError(op->getLoc(), targetAttrName) << " must be a string";
  llvm::Expected<Target> target =
      !name.empty() ? loadTarget(name) : parseTarget(text ? text.getValue() : fallback, "custom");
  if (!target)
    return emitError(name.empty() ? op->getLoc() : UnknownLoc::get(op->getContext()),
                     toString(target.takeError()));
  return std::move(*target);
}

std::optional<ChannelMap> channelMapOf(Operation *op) {
  auto map = dyn_cast<ChannelMapOpInterface>(op);
  return map ? std::optional(map.getChannelMap()) : std::nullopt;
}

namespace {
/// A channel of a value; filler has no value.
struct Channel {
  Value value;
  int32_t index = 0;
};
} // namespace

static std::vector<Channel> traceChannels(ValueRange inputs, const ChannelMap &map,
                                          function_ref<bool(Operation *)> lookThrough,
                                          DenseMap<Value, std::vector<Channel>> &traced) {
  for (Value input : inputs) {
    Operation *op = input.getDefiningOp();
    if (!op || traced.contains(input) || !lookThrough(op))
      continue;
    if (std::optional<ChannelMap> inner = channelMapOf(op)) {
      std::vector<Channel> channels = traceChannels(op->getOperands(), *inner, lookThrough, traced);
      traced[input] = std::move(channels);
    }
  }
  std::vector<Channel> channels(map.size());
  for (auto [lane, channel] : llvm::enumerate(channels)) {
    if (std::optional<ChannelMap::Source> source = map.sourceOf(static_cast<int64_t>(lane))) {
      Value input = inputs[source->operand];
      auto inner = traced.find(input);
      channel =
          inner == traced.end() ? Channel{input, source->index} : inner->second[source->index];
    }
  }
  return channels;
}

MappedValues composeMaps(ValueRange inputs, const ChannelMap &map,
                         function_ref<bool(Operation *)> lookThrough) {
  DenseMap<Value, std::vector<Channel>> traced;
  SmallVector<Value> used;
  llvm::SmallDenseMap<Value, int32_t> starts;
  std::vector<int32_t> entries;
  int32_t total = 0;
  for (Channel channel : traceChannels(inputs, map, lookThrough, traced)) {
    if (channel.value && starts.try_emplace(channel.value, total).second) {
      used.push_back(channel.value);
      total += static_cast<int32_t>(channelsOf(channel.value));
    }
    entries.push_back(channel.value ? starts[channel.value] + channel.index : ChannelMap::filler);
  }
  if (used.empty()) // A map of nothing but filler still needs its pixels from somewhere.
    used.push_back(inputs.front());
  return {used, ChannelMap(llvm::map_to_vector(used, channelsOf), std::move(entries))};
}

Value createChannelMap(OpBuilder &builder, Location loc, ValueRange inputs, const ChannelMap &map) {
  MappedValues composed = composeMaps(inputs, map, llvm::IsaPred<ChannelMapOp>);
  if (composed.map.isIdentity())
    return composed.inputs.front();
  return ChannelMapOp::create(builder, loc, withChannels(inputs.front(), map.size()),
                              composed.inputs, composed.map.getEntries());
}

SmallVector<OpOperand *> perChannelOperands(Operation *op) {
  auto channelwise = dyn_cast<ChannelwiseOpInterface>(op);
  if (!channelwise)
    return {};
  return llvm::to_vector(llvm::make_pointer_range(channelwise.getPerChannelOperands()));
}

Value uniformlyMapped(Operation *op) {
  if (!isa_and_present<ElementwiseOp, RescaleOp, ClampOp>(op) ||
      shapeOf(op->getOperand(0)) != shapeOf(op->getResult(0)) ||
      !llvm::all_of(op->getOperands().drop_front(),
                    [](Value other) { return getSplatValue(other).has_value(); }))
    return {};
  return op->getOperand(0);
}

std::optional<int64_t> operandFor(Operation *step, int64_t result) {
  using enum ElementwiseKind;
  Type element = elementOf(step->getOperand(0));
  if (auto rescale = dyn_cast<RescaleOp>(step)) {
    int64_t value = result - rescale.getOutputZp() + rescale.getInputZp();
    unsigned bits = element.getIntOrFloatBitWidth();
    bool isExact = asLeftShift(rescale) == 0 || result == rescale.getOutputZp();
    bool fits = rescale.getInputUnsigned() ? llvm::isUIntN(bits, value) : llvm::isIntN(bits, value);
    return isExact && fits && !rescale.getOutputUnsigned()
               ? std::optional(llvm::SignExtend64(value, bits))
               : std::nullopt;
  }
  auto op = dyn_cast<ElementwiseOp>(step);
  bool scales = op && (op.getKind() == Mul || op.getKind() == Div) &&
                std::isnormal(*getSplatValue(op.getInputs().back()));
  return result == 0 && op && (scales || op.getKind() == Cast) ? std::optional(0) : std::nullopt;
}

bool pads(PixelMapOp op) {
  return llvm::any_of(op.getAxes(), [](auto axis) { return llvm::is_contained(axis, -1); });
}

ConvLanes lanesOf(ArrangeWeightsOp op) {
  ArrayRef<int64_t> shape = shapeOf(op.getTrained());
  return {op.getGroups(), shape[0] / op.getGroups(), shape[3], op.getOutputs().vec(),
          op.getInputs().vec()};
}

ConvWeights weightsOf(GroupedConvOp conv) {
  if (auto arrange = conv.getWeights().getDefiningOp<ArrangeWeightsOp>())
    return {arrange.getTrained(), lanesOf(arrange)};
  ArrayRef<int64_t> shape = shapeOf(conv.getWeights());
  return {conv.getWeights(),
          ConvLanes::trained(conv.getGroups(), shape[0] / conv.getGroups(), shape[3])};
}

Window windowOf(Operation *op) {
  auto windowed = dyn_cast<WindowOpInterface>(op);
  return windowed ? windowed.getWindow() : Window{};
}

double limitOf(Type element, bool highest) {
  if (element.isFloat())
    return std::numeric_limits<double>::infinity() * (highest ? 1 : -1);
  unsigned width = element.getIntOrFloatBitWidth();
  if (element.isUnsignedInteger() || width == 1)
    return highest ? static_cast<double>(llvm::maxUIntN(width)) : 0;
  return static_cast<double>(highest ? llvm::maxIntN(width) : llvm::minIntN(width));
}

double identityOf(PoolKind kind, Type element) {
  return kind == PoolKind::Sum ? 0 : limitOf(element, kind == PoolKind::Min);
}

ElementwiseKind combinerOf(PoolKind kind) {
  if (kind == PoolKind::Max)
    return ElementwiseKind::Maximum;
  return kind == PoolKind::Min ? ElementwiseKind::Minimum : ElementwiseKind::Add;
}

RankedTensorType elementwiseType(ElementwiseKind kind, ValueRange inputs, Type element) {
  Value last = inputs.back();
  if (!element)
    element = isComparison(kind) ? IntegerType::get(last.getContext(), 1) : elementOf(last);
  SmallVector<int64_t> shape(shapeOf(last));
  for (Value input : inputs)
    for (auto [size, own] : llvm::zip_equal(shape, shapeOf(input)))
      size = std::max(size, own);
  return RankedTensorType::get(shape, element);
}

Type convResultElement(Type input, Type weights) {
  if (weights.isSignlessInteger(8) && (input.isSignlessInteger(8) || input.isSignlessInteger(16)))
    return IntegerType::get(input.getContext(), input.isInteger(8) ? 32 : 48);
  return input == weights && input.isFloat() && elementTypeOf(input) ? input : Type();
}

Type matmulResultElement(Type input, Type matrices) {
  bool bothWide = input.isSignlessInteger(16) && input == matrices;
  return bothWide ? IntegerType::get(input.getContext(), 48) : convResultElement(input, matrices);
}

Value broadcastSourceOf(Value value) {
  auto map = value.getDefiningOp<ChannelMapOp>();
  bool repeats = map && map.getInputs().size() == 1 && channelsOf(map.getInputs().front()) == 1;
  return repeats && !isConstant(value) ? map.getInputs().front() : Value();
}

SmallVector<int32_t> sequence(int64_t count, int64_t first, int64_t step) {
  return llvm::map_to_vector(llvm::seq(count),
                             [&](int64_t i) { return static_cast<int32_t>(first + i * step); });
}

std::string layerName(Location loc) {
  if (auto name = loc->findInstanceOf<NameLoc>())
    return name.getName().str();
  if (auto file = loc->findInstanceOf<FileLineColLoc>())
    return llvm::formatv("line {0}:{1}", file.getLine(), file.getColumn());
  return "unnamed";
}

} // namespace accel
