#include "accel/Dialect/Accel/Constants.h"

#include "accel/Dialect/Accel/Queries.h"
#include "accel/Support/StridedCopy.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/Support/Endian.h"

using namespace llvm::support::endian;
using namespace mlir;

namespace accel {

static const llvm::fltSemantics &semanticsOf(ElementType type) {
  return type == ElementType::F16 ? APFloat::IEEEhalf() : APFloat::BFloat();
}

void storeElement(ElementType type, double value, uint8_t *to) {
  uint64_t bits = 0;
  if (type == ElementType::F32) {
    bits = std::bit_cast<uint32_t>(static_cast<float>(value));
  } else if (isFloat(type)) {
    APFloat narrow(value);
    bool inexact = false;
    narrow.convert(semanticsOf(type), APFloat::rmNearestTiesToEven, &inexact);
    bits = narrow.bitcastToAPInt().getZExtValue();
  } else {
    bits = static_cast<int64_t>(value);
  }
  std::memcpy(to, &bits, byteSize(type));
}

double ConstantData::operator[](int64_t index) const {
  using enum ElementType;
  int64_t width = byteSize(element);
  const uint8_t *at = &bytes[index * width];
  uint64_t bits = width == 1   ? *at
                  : width == 2 ? read16le(at)
                  : width == 4 ? read32le(at)
                               : read64le(at);
  if (element == F32)
    return std::bit_cast<float>(static_cast<uint32_t>(bits));
  if (isFloat(element))
    return APFloat(semanticsOf(element), APInt(16, bits)).convertToDouble();
  if (element == U8 || element == U16)
    return static_cast<double>(bits);
  return static_cast<double>(llvm::SignExtend64(bits, 8 * width));
}

int64_t ConstantData::integerAt(int64_t index) const {
  if (element != ElementType::I64)
    return static_cast<int64_t>((*this)[index]);
  return read64le(&bytes[index * byteSize(element)]);
}

static std::vector<uint8_t> allocate(RankedTensorType type, double fill = 0) {
  ElementType element = elementTypeOf(type.getElementType()).value_or(ElementType::I8);
  int64_t width = byteSize(element);
  std::vector<uint8_t> bytes(type.getNumElements() * width);
  std::array<uint8_t, 8> one = {};
  storeElement(element, fill, one.data());
  if (one != decltype(one){})
    stridedCopy(type.getNumElements(), width, one.data(), {0}, bytes.data(), {1});
  return bytes;
}

ConstantData ConstantData::own(RankedTensorType type, std::vector<uint8_t> bytes) {
  auto owner = std::make_shared<const std::vector<uint8_t>>(std::move(bytes));
  return {type, elementTypeOf(type.getElementType()).value_or(ElementType::I8), *owner, owner};
}

ConstantData ConstantData::of(RankedTensorType type, ArrayRef<double> values) {
  if (values.size() == 1)
    return own(type, allocate(type, values.front()));
  ElementType element = elementTypeOf(type.getElementType()).value_or(ElementType::I8);
  std::vector<uint8_t> bytes = allocate(type);
  for (auto [index, value] : llvm::enumerate(values))
    storeElement(element, value, &bytes[index * byteSize(element)]);
  return own(type, std::move(bytes));
}

std::optional<double> ConstantData::getSplat() const {
  int64_t width = byteSize(element);
  if (bytes.empty() || bytes.drop_front(width) != bytes.drop_back(width) ||
      (element == ElementType::I64 && !fitsDouble(integerAt(0))))
    return std::nullopt;
  return (*this)[0];
}

/// Whether `value` only rearranges constants, and `accept` takes each of those.
static bool rearrangesConstants(Value value, function_ref<bool(Value)> accept) {
  SmallVector<Value> pending = {value};
  llvm::SmallPtrSet<Operation *, 8> seen;
  while (!pending.empty()) {
    Value next = pending.pop_back_val();
    Operation *op = next.getDefiningOp();
    auto type = dyn_cast<RankedTensorType>(next.getType());
    if (!op || !type || !type.hasStaticShape() || !elementTypeOf(type.getElementType()))
      return false;
    if (!seen.insert(op).second)
      continue;
    if (isa<MoveOpInterface>(op))
      llvm::append_range(pending, op->getOperands());
    else if (!op->hasTrait<OpTrait::ConstantLike>() || !accept(next))
      return false;
  }
  return true;
}

bool isConstant(Value value) {
  return rearrangesConstants(value, [](Value) { return true; });
}

bool isConstantWithData(Value value) {
  return rearrangesConstants(value, [](Value source) {
    Attribute attr;
    matchPattern(source, m_Constant(&attr));
    auto resource = dyn_cast_or_null<DenseResourceElementsAttr>(attr);
    if (!resource)
      return isa_and_present<DenseElementsAttr>(attr);
    return resource.getRawHandle().getBlob() &&
           std::ssize(resource.getData()) ==
               typeOf(source).getNumElements() * byteSize(elementTypeOf(source));
  });
}

FailureOr<ConstantData> readConstant(Value value, Attribute attr) {
  RankedTensorType type = typeOf(value);
  ElementType element = elementTypeOf(value);
  int64_t width = byteSize(element), size = type.getNumElements();
  auto view = [&](ArrayRef<char> raw) {
    return ConstantData{type, element, {reinterpret_cast<const uint8_t *>(raw.data()), raw.size()}};
  };
  if (auto resource = dyn_cast_or_null<DenseResourceElementsAttr>(attr)) {
    StringRef key = resource.getRawHandle().getKey();
    if (!resource.getRawHandle().getBlob())
      return emitError(value.getLoc()) << "the file has no data for the constant '" << key
                                       << "': export the model with its weights, not elided";
    if (std::ssize(resource.getData()) != size * width)
      return emitError(value.getLoc())
             << "the constant '" << key << "' has " << resource.getData().size() << " bytes, but "
             << type << " needs " << size * width;
    return view(resource.getData());
  }
  auto dense = dyn_cast_or_null<DenseElementsAttr>(attr);
  if (!dense || dense.size() != size || elementTypeOf(dense.getElementType()) != element)
    return emitError(value.getLoc(), "expected a dense or dense_resource constant of type ")
           << type;
  // MLIR packs i1 and i48 more tightly than the machine does.
  if (element == ElementType::Bool || element == ElementType::I48) {
    auto widen = [&](const APInt &bits) { return bits.roundToDouble(element == ElementType::I48); };
    return ConstantData::of(type, llvm::map_to_vector(dense.getValues<APInt>(), widen));
  }
  ConstantData data = view(dense.getRawData());
  if (!dense.isSplat() || size == 1)
    return data;
  std::vector<uint8_t> bytes(size * width);
  stridedCopy(size, width, data.bytes.data(), {0}, bytes.data(), {1});
  return ConstantData::own(type, std::move(bytes));
}

static void mapChannels(const ChannelMap &map, ArrayRef<ConstantData> inputs,
                        MutableArrayRef<uint8_t> result) {
  int64_t width = byteSize(inputs.front().element);
  int64_t pixels = std::ssize(result) / width / map.size();
  for (int64_t lane = 0; lane < map.size(); ++lane)
    if (std::optional<ChannelMap::Source> source = map.sourceOf(lane))
      stridedCopy(pixels, width, &inputs[source->operand].bytes[source->index * width],
                  map.getOperandSize(source->operand), &result[lane * width], map.size());
}

static void arrange(ArrangeWeightsOp op, const ConstantData &trained, uint8_t *result) {
  ConvLanes lanes = lanesOf(op);
  ArrayRef<int64_t> shape = shapeOf(op.getResult());
  int64_t width = byteSize(trained.element), taps = shape[1] * shape[2], inputs = shape[3];
  int64_t groups = std::ssize(lanes.inputs) / inputs, outputs = shape[0] / groups;
  for (int64_t group = 0; group < groups; ++group)
    for (int64_t tap = 0; tap < taps; ++tap)
      arrangeWeights(lanes, trained.bytes.data(), taps, width,
                     {tap, group * outputs, outputs, group * inputs, inputs},
                     result + (group * outputs * taps + tap) * inputs * width, taps * inputs);
}

static void mapPixels(PixelMapOp op, const ConstantData &input, uint8_t *result) {
  ArrayRef<int64_t> shape = input.type.getShape();
  int64_t pixel = shape[3] * byteSize(input.element);
  for (int64_t image : op.getImages())
    for (int64_t line : op.getLines())
      for (int64_t column : op.getColumns()) {
        if (image >= 0 && line >= 0 && column >= 0)
          std::memcpy(result, &input.bytes[((image * shape[1] + line) * shape[2] + column) * pixel],
                      pixel);
        result += pixel;
      }
}

static void concatPixels(PixelConcatOp op, ArrayRef<ConstantData> inputs, uint8_t *result) {
  SmallVector<int64_t> strides = denseStrides(shapeOf(op.getResult()));
  for (const ConstantData &input : inputs) {
    ArrayRef<int64_t> shape = input.type.getShape();
    int64_t width = byteSize(input.element);
    stridedCopy(shape, width, input.bytes.data(), denseStrides(shape), result, strides);
    result += shape[op.getAxis()] * strides[op.getAxis()] * width;
  }
}

static void reorder(const Relayout &order, const ConstantData &input, uint8_t *result) {
  SmallVector<int64_t> shape, strides;
  for (Relayout::Loop loop : order.getLoops()) {
    shape.push_back(loop.size);
    strides.push_back(loop.stride);
  }
  stridedCopy(shape, byteSize(input.element), input.bytes.data(), strides, result,
              denseStrides(shape));
}

/// The result of `op`, which only rearranges `inputs`.
static ConstantData rearrange(Operation *op, ArrayRef<ConstantData> inputs) {
  Value value = op->getResult(0);
  RankedTensorType type = typeOf(value);
  auto relayout = dyn_cast<RelayoutOp>(op);
  if (isa<TransferOp>(op) || (relayout && relayout.getOrder().isReshape()))
    return ConstantData{type, elementTypeOf(value), inputs[0].bytes, inputs[0].owner};
  auto weights = dyn_cast<ArrangeWeightsOp>(op);
  auto pixels = dyn_cast<PixelMapOp>(op);
  double fill = weights ? static_cast<double>(weights.getInserted()) : 0;
  std::vector<uint8_t> bytes = allocate(type, pixels ? pixels.getPadValue() : fill);
  if (weights)
    arrange(weights, inputs[0], bytes.data());
  else if (pixels)
    mapPixels(pixels, inputs[0], bytes.data());
  else if (std::optional<ChannelMap> map = channelMapOf(op))
    mapChannels(*map, inputs, bytes);
  else if (relayout)
    reorder(relayout.getOrder(), inputs[0], bytes.data());
  else if (isa<TransposeOp>(op))
    reorder(Relayout::transpose(inputs[0].type.getShape(), {0, 3, 2, 1}), inputs[0], bytes.data());
  else
    concatPixels(cast<PixelConcatOp>(op), inputs, bytes.data());
  return ConstantData::own(type, std::move(bytes));
}

/// `shared` keeps the values with several uses, which would else be evaluated once for each path.
static FailureOr<ConstantData> evaluate(Value value, DenseMap<Value, ConstantData> &shared) {
  if (auto known = shared.find(value); known != shared.end())
    return known->second;
  Attribute attr;
  Operation *op = value.getDefiningOp();
  if (matchPattern(value, m_Constant(&attr)) || !op || !isa<MoveOpInterface>(op))
    return readConstant(value, attr);
  SmallVector<ConstantData> inputs;
  for (Value operand : op->getOperands()) {
    FailureOr<ConstantData> input = evaluate(operand, shared);
    if (failed(input))
      return failure();
    inputs.push_back(std::move(*input));
  }
  ConstantData data = rearrange(op, inputs);
  if (!value.hasOneUse())
    shared[value] = data;
  return data;
}

FailureOr<ConstantData> evaluateConstant(Value value) {
  DenseMap<Value, ConstantData> shared;
  return evaluate(value, shared);
}

std::optional<ConstantData> getConstantData(Value value) {
  if (!isConstantWithData(value))
    return std::nullopt;
  return evaluateConstant(value);
}

std::optional<double> getSplatValue(Value value) {
  while (auto relayout = value.getDefiningOp<RelayoutOp>()) {
    if (elementTypeOf(relayout.getInput()) != elementTypeOf(value))
      break;
    value = relayout.getInput();
  }
  SplatElementsAttr splat;
  if (matchPattern(value, m_Constant(&splat))) {
    if (isa<FloatType>(splat.getElementType()))
      return splat.getSplatValue<APFloat>().convertToDouble();
    if (auto integer = dyn_cast<IntegerType>(splat.getElementType())) {
      APSInt bits(splat.getSplatValue<APInt>(), integer.isUnsigned() || integer.getWidth() == 1);
      std::optional<int64_t> number = bits.tryExtValue();
      return number && fitsDouble(*number) ? std::optional<double>(*number) : std::nullopt;
    }
  }
  std::optional<ConstantData> data = getConstantData(value);
  return data ? data->getSplat() : std::nullopt;
}

std::optional<double> getLiveSplatValue(Value value) {
  if (!value.getDefiningOp<ChannelMapOp>())
    return getSplatValue(value);
  SmallVector<Value> sources =
      composeMaps(value, ChannelMap::identity(channelsOf(value)), llvm::IsaPred<ChannelMapOp>)
          .inputs;
  std::optional<double> first = getSplatValue(sources.front());
  auto isSame = [&](Value source) {
    std::optional<double> own = getSplatValue(source);
    return own && APFloat(*own).bitwiseIsEqual(APFloat(*first));
  };
  return first && llvm::all_of(sources, isSame) ? first : getSplatValue(value);
}

DenseElementsAttr toAttribute(const ConstantData &data) {
  if (data.element != ElementType::Bool && data.element != ElementType::I48)
    return DenseElementsAttr::getFromRawBuffer(
        data.type, {reinterpret_cast<const char *>(data.bytes.data()), data.bytes.size()});
  SmallVector<APInt> values;
  for (int64_t index = 0; index < data.size(); ++index)
    values.emplace_back(data.type.getElementTypeBitWidth(), static_cast<int64_t>(data[index]),
                        /*isSigned=*/true, /*implicitTrunc=*/true);
  return DenseElementsAttr::get(data.type, values);
}

/// `arith` has signless integers only, so an unsigned constant is a relayout of a signless one.
static Value materialize(OpBuilder &builder, Location loc, DenseElementsAttr attr) {
  auto integer = dyn_cast<IntegerType>(attr.getElementType());
  if (!integer || integer.isSignless())
    return arith::ConstantOp::create(builder, loc, attr);
  Value bits = materialize(builder, loc, attr.bitcast(builder.getIntegerType(integer.getWidth())));
  return RelayoutOp::create(builder, loc, attr.getType(), bits);
}

Value createConstant(OpBuilder &builder, Location loc, const ConstantData &data) {
  return materialize(builder, loc, toAttribute(data));
}

Value createSplat(OpBuilder &builder, Location loc, RankedTensorType type, double value) {
  return materialize(builder, loc,
                     toAttribute(ConstantData::of(type.clone({1}), value)).resizeSplat(type));
}

std::array<Value, 2> createFactors(OpBuilder &builder, Location loc, int64_t channels,
                                   FixedPointScale scale) {
  auto type = RankedTensorType::get(channels, builder.getI32Type());
  return {createSplat(builder, loc, type, scale.multiplier),
          createSplat(builder, loc, type.clone(builder.getI8Type()), scale.shift)};
}

} // namespace accel
