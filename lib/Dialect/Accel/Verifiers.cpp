// The numbered rules of each op's description.
#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/BitVector.h"

#include <cmath>

using namespace mlir;
using namespace accel;

static bool allBelow(ArrayRef<int32_t> entries, int64_t end) {
  return llvm::all_of(entries, [&](int32_t entry) { return entry >= -1 && entry < end; });
}

template <typename Op>
static LogicalResult verifyPadValue(Op op) {
  Type element = elementOf(op.getResult());
  double value = op.getPadValue();
  if (element.isFloat() || (value == std::floor(value) && value >= limitOf(element, false) &&
                            value <= limitOf(element, true)))
    return success();
  return op.emitOpError("(C3) the pad value ") << value << " is no " << element;
}

static LogicalResult verifyWindow(Operation *op, int64_t channels) {
  std::array expected = slidShape(shapeOf(op->getOperand(0)), windowOf(op), channels);
  if (shapeOf(op->getResult(0)) != ArrayRef(expected))
    return op->emitOpError("(C2) expected a result of shape ")
           << ArrayRef(expected) << ", not " << op->getResult(0).getType();
  return success();
}

template <typename Op>
static LogicalResult verifyZeroPoints(Op op, Type input, Type weights) {
  for (auto [type, zeroPoint] : {std::pair{input, op.getInputZp()}, {weights, op.getWeightZp()}})
    if (zeroPoint != 0 &&
        !(type.isInteger() && llvm::isIntN(type.getIntOrFloatBitWidth(), zeroPoint)))
      return op.emitOpError("(C5) the zero point ") << zeroPoint << " does not suit " << type;
  return success();
}

template <typename Conv>
static LogicalResult verifyConv(Conv op, int64_t channels) {
  if (failed(verifyWindow(op, channels)))
    return failure();
  Type input = elementOf(op.getInput()), weights = elementOf(op.getWeights()),
       result = elementOf(op.getResult());
  if (convResultElement(input, weights) != result)
    return op.emitOpError("(C3) cannot convolve ")
           << input << " with " << weights << " to " << result;
  if (op.getBias() && op.getBias().getType() != RankedTensorType::get({channels}, result))
    return op.emitOpError("(C4) expected a bias of ") << channels << " x " << result;
  return verifyZeroPoints(op, input, weights);
}

LogicalResult GroupedConvOp::verify() {
  ArrayRef<int64_t> weights = shapeOf(getWeights());
  if (weights[0] % getGroups() != 0 || channelsOf(getInput()) != getGroups() * weights[3])
    return emitOpError("(C1) ") << channelsOf(getInput()) << " input channels and " << weights[0]
                                << " filters of " << weights[3] << " do not make " << getGroups()
                                << " groups";
  auto arrange = getWeights().getDefiningOp<ArrangeWeightsOp>();
  if (arrange && std::ssize(arrange.getInputs()) != channelsOf(getInput()))
    return emitOpError("(C1) the weights are arranged for ")
           << arrange.getInputs().size() << " input lanes, not " << channelsOf(getInput());
  return verifyConv(*this, weights[0]);
}

LogicalResult DepthwiseConvOp::verify() {
  if (channelsOf(getWeights()) != channelsOf(getInput()))
    return emitOpError("(C1) has weights for ")
           << channelsOf(getWeights()) << " channels, not " << channelsOf(getInput());
  return verifyConv(*this, channelsOf(getInput()));
}

LogicalResult PoolOp::verify() {
  Type input = elementOf(getInput()), result = elementOf(getResult());
  if (input != result && !(getKind() == PoolKind::Sum && input.isInteger() && result.isInteger(32)))
    return emitOpError("(C1) cannot pool ") << input << " to " << result;
  return verifyWindow(*this, channelsOf(getInput()));
}

LogicalResult MatmulOp::verify() {
  ArrayRef<int64_t> input = shapeOf(getInput()), matrices = shapeOf(getMatrices());
  int64_t outputs = matrices[getTransposed() ? 1 : 3];
  if (input[2] != 1 || matrices[2] != 1 || matrices[getTransposed() ? 3 : 1] != input[3] ||
      shapeOf(getResult()) != withChannels(getInput(), outputs).getShape())
    return emitOpError("(C1) the shapes are not those of a product of matrices");
  if (std::ssize(getPicks()) != input[0] ||
      llvm::any_of(getPicks(), [&](int32_t pick) { return pick < 0 || pick >= matrices[0]; }))
    return emitOpError("(C2) expected ") << input[0] << " picks, each below " << matrices[0];
  Type left = elementOf(getInput()), right = elementOf(getMatrices());
  if (matmulResultElement(left, right) != elementOf(getResult()))
    return emitOpError("(C3) cannot multiply ")
           << left << " by " << right << " to " << elementOf(getResult());
  return verifyZeroPoints(*this, left, right);
}

LogicalResult ReduceOp::verify() {
  int64_t channels = channelsOf(getResult());
  if (channels == 0 || channelsOf(getInput()) % channels != 0 ||
      shapeOf(getResult()) != withChannels(getInput(), channels).getShape())
    return emitOpError("(C1) cannot reduce ") << getInput().getType() << " to " << getType();
  Type input = elementOf(getInput()), result = elementOf(getResult());
  bool widens = getKind() == PoolKind::Sum && input.isInteger() && result.isInteger(32);
  if ((input != result && !widens) || input.getIntOrFloatBitWidth() > 32)
    return emitOpError("(C2) cannot reduce ") << input << " to " << result;
  if (getKind() == PoolKind::Average)
    return emitOpError("(C3) an average is a sum and a division");
  return success();
}

static LogicalResult verifyFloats(Operation *op) {
  return elementOf(op->getOperand(0)).isFloat() ? success() : op->emitOpError("(C1) needs floats");
}

LogicalResult SoftmaxOp::verify() { return verifyFloats(*this); }
LogicalResult LayerNormOp::verify() { return verifyFloats(*this); }
LogicalResult RmsNormOp::verify() { return verifyFloats(*this); }

LogicalResult TransposeOp::verify() {
  ArrayRef<int64_t> shape = shapeOf(getInput());
  if (shape[2] != 1 || getType() != typeOf(getInput()).clone({shape[0], shape[3], 1, shape[1]}) ||
      getType().getElementTypeBitWidth() > 32)
    return emitOpError("(C1) cannot transpose ") << getInput().getType() << " to " << getType();
  return success();
}

LogicalResult ElementwiseOp::verify() {
  ElementwiseKind kind = getKind();
  if (getInputs().size() != arityOf(kind))
    return emitOpError("(C1) ") << nameOf(kind) << " takes " << arityOf(kind) << " operands";
  ArrayRef<int64_t> shape = shapeOf(getResult());
  for (Value input : getInputs())
    for (auto [axis, size] : llvm::enumerate(shapeOf(input)))
      if (size != shape[axis] && (size != 1 || axis == 3))
        return emitOpError("(C2) cannot broadcast ") << input.getType() << " to " << getType();
  if (kind == ElementwiseKind::Cast)
    return success();
  ValueRange values = getInputs();
  Type result = elementOf(getResult());
  bool valid = true;
  if (kind == ElementwiseKind::Select) {
    valid = elementOf(values.front()).isInteger(1);
    values = values.drop_front();
  } else if (isComparison(kind)) {
    valid = result.isInteger(1);
    result = elementOf(values.front());
  }
  for (Value value : values)
    valid &= result.isFloat() ? elementOf(value) == result : elementOf(value).isInteger();
  if (!valid || !existsFor(kind, result.isFloat()))
    return emitOpError("(C3) the element types do not suit ") << nameOf(kind);
  return success();
}

LogicalResult RescaleOp::verify() {
  Type input = elementOf(getInput()), result = elementOf(getResult());
  if (!input.isInteger() || !result.isInteger() || shapeOf(getInput()) != shapeOf(getResult()))
    return emitOpError("(C1) expected integer tensors of one shape");
  for (auto [factor, bits] : {std::pair<Value, unsigned>{getMultiplier(), 32}, {getShift(), 8}})
    if (channelsOf(factor) != channelsOf(getInput()) || !elementOf(factor).isInteger(bits))
      return emitOpError("(C2) expected ")
             << channelsOf(getInput()) << " x i" << bits << ", not " << factor.getType();
  for (auto [type, isUnsigned] :
       {std::pair{input, getInputUnsigned()}, {result, getOutputUnsigned()}})
    if (isUnsigned && !type.isInteger(8) && !type.isInteger(16))
      return emitOpError("(C3) ") << type << " cannot be unsigned";
  return success();
}

LogicalResult ClampOp::verify() {
  if (!(getLow() <= getHigh()))
    return emitOpError("(C1) the low bound ") << getLow() << " is above the high one " << getHigh();
  Type element = elementOf(getInput());
  if (getLow() > limitOf(element, true) || getHigh() < limitOf(element, false))
    return emitOpError("(C2) no ") << element << " lies between the bounds";
  return success();
}

LogicalResult TableOp::verify() {
  auto fits = [&](unsigned bits, int64_t entries, unsigned resultBits) {
    return elementOf(getInput()).isInteger(bits) && elementOf(getTable()).isInteger(bits) &&
           channelsOf(getTable()) == entries && elementOf(getResult()).isInteger(resultBits);
  };
  if (fits(8, 256, 8) || fits(16, 513, 32))
    return success();
  return emitOpError("(C1) expected i8 through 256 x i8 to i8, or i16 through 513 x i16 to i32");
}

LogicalResult ActivationOp::verify() {
  if (elementOf(getInput()).isFloat())
    return success();
  return emitOpError("(C1) needs floats; integers go through accel.table");
}

static LogicalResult verifyLaneList(Operation *op, ArrayRef<int32_t> lanes) {
  Value result = op->getResult(0);
  if (op->getNumOperands() == 0 || shapeOf(result).empty())
    return op->emitOpError("(C1) needs an operand and a channel axis");
  int64_t channels = 0;
  for (Value input : op->getOperands()) {
    if (shapeOf(input).empty() || withChannels(input, channelsOf(result)) != result.getType())
      return op->emitOpError("(C1) ")
             << input.getType() << " differs from " << result.getType() << " in more than channels";
    channels += channelsOf(input);
  }
  if (std::ssize(lanes) != channelsOf(result) || !allBelow(lanes, channels))
    return op->emitOpError("(C2) expected ")
           << channelsOf(result) << " entries, each filler or below " << channels;
  return success();
}

LogicalResult ChannelMapOp::verify() { return verifyLaneList(*this, getLanes()); }
LogicalResult ShiftMatmulOp::verify() { return verifyLaneList(*this, getLanes()); }

LogicalResult CyclicShuffleOp::verify() {
  if (getAmount() >= 0 && getAmount() < channelsOf(getInput()))
    return success();
  return emitOpError("(C1) the amount ")
         << getAmount() << " is outside [0, " << channelsOf(getInput()) << ")";
}

LogicalResult ArrangeWeightsOp::verify() {
  ArrayRef<int64_t> trained = shapeOf(getTrained());
  int64_t width = channelsOf(getResult());
  if (getType() !=
          typeOf(getTrained()).clone({std::ssize(getOutputs()), trained[1], trained[2], width}) ||
      trained[0] % getGroups() != 0)
    return emitOpError("(C1) cannot arrange ")
           << getTrained().getType() << " in " << getGroups() << " groups as " << getType();
  int64_t channels = trained[3] * getGroups();
  if (!allBelow(getOutputs(), trained[0]) || !allBelow(getInputs(), channels))
    return emitOpError("(C2) an entry is no trained channel");
  llvm::BitVector seen(channels);
  for (int32_t channel : getInputs()) {
    if (channel == ChannelMap::filler)
      continue;
    if (seen.test(channel))
      return emitOpError("(C2) input channel ") << channel << " appears twice";
    seen.set(channel);
  }
  int64_t inputs = std::ssize(getInputs());
  if (width == 0 || inputs == 0 || inputs % width != 0 ||
      !lanesOf(*this).isBlockDiagonal(inputs / width))
    return emitOpError("(C3) live cells lie outside the result's groups of ") << width;
  return success();
}

LogicalResult PixelMapOp::verify() {
  if (channelsOf(getInput()) != channelsOf(getResult()) ||
      elementOf(getInput()) != elementOf(getResult()))
    return emitOpError("(C1) changes the channels or the element type");
  for (auto [axis, entries] : llvm::enumerate(getAxes()))
    if (std::ssize(entries) != shapeOf(getResult())[axis] ||
        !allBelow(entries, shapeOf(getInput())[axis]))
      return emitOpError("(C2) expected ")
             << shapeOf(getResult())[axis] << " entries on axis " << axis << ", each pad or below "
             << shapeOf(getInput())[axis];
  return verifyPadValue(*this);
}

LogicalResult PixelConcatOp::verify() {
  int64_t axis = getAxis();
  if (axis < 0 || axis > 2)
    return emitOpError("(C1) the axis is ") << axis << ", not 0, 1 or 2";
  SmallVector<int64_t> shape(shapeOf(getResult()));
  int64_t rest = shape[axis];
  for (Value input : getInputs()) {
    rest -= shape[axis] = shapeOf(input)[axis];
    if (input.getType() != typeOf(getResult()).clone(shape))
      return emitOpError("(C2) ") << input.getType() << " is no part of " << getType();
  }
  if (rest != 0 || getInputs().empty())
    return emitOpError("(C2) the operands do not add up to ") << getType();
  return success();
}

LogicalResult RelayoutOp::verify() {
  Type from = elementOf(getInput()), to = elementOf(getResult());
  int64_t elements = typeOf(getInput()).getNumElements();
  if (elements != typeOf(getResult()).getNumElements() ||
      (from != to && !(from.isInteger() && to.isInteger(from.getIntOrFloatBitWidth()))))
    return emitOpError("(C1) cannot turn ") << getInput().getType() << " into " << getType();
  ArrayRef<int64_t> split = getSplit();
  if (getPermutation().size() != split.size() || !isPermutationVector(getPermutation()) ||
      llvm::any_of(split, [](int64_t size) { return size < 1; }) ||
      (!split.empty() && llvm::product_of(split) != elements))
    return emitOpError("(C2) expected a split of ") << elements << " elements, and its permutation";
  return success();
}

LogicalResult UnrollPatchesOp::verify() {
  int64_t channels = channelsOf(getInput()) * getKernel()[0] * getKernel()[1];
  if (elementOf(getInput()) != elementOf(getResult()) || channels != channelsOf(getResult()))
    return emitOpError("(C1) expected ") << channels << " channels of " << elementOf(getInput());
  return failure(failed(verifyWindow(*this, channels)) || failed(verifyPadValue(*this)));
}

LogicalResult TransferOp::verify() {
  if (getFrom() >= 0 && getTo() >= 0 && getFrom() != getTo())
    return success();
  return emitOpError("(C1) cannot go from core ") << getFrom() << " to core " << getTo();
}

LogicalResult LayerOp::verifyRegions() {
  Block *body = getBody();
  auto yield = body->empty() ? nullptr : dyn_cast<YieldOp>(body->back());
  if (!yield || !yield->getPrevNode() ||
      !llvm::equal(yield.getValues(), yield->getPrevNode()->getResults()) ||
      !llvm::equal(yield.getOperandTypes(), getOperation()->getResultTypes()))
    return emitOpError("(C1) the body must yield the result of its last op");
  Operation *root = getRoot();
  auto move = dyn_cast<MoveOpInterface>(root);
  auto transfer = dyn_cast<TransferOp>(root);
  if ((move ? move.getSide() == Side::Host : !isa<ComputeOpInterface, EpilogueOpInterface>(root)) ||
      !std::all_of(body->begin(), root->getIterator(),
                   [](Operation &op) { return isOperandRescale(&op); }) ||
      !llvm::equal(llvm::make_pointer_range(getEpilogue()), fusedEpilogueOf(root)))
    return emitOpError("(C2) no instruction does these ops together");
  if (transfer && getCore() != transfer.getTo())
    return emitOpError("(C3) a transfer's layer is on the core that receives");
  return success();
}

LogicalResult HostOp::verify() {
  Block *body = getBody();
  auto yield = body->empty() ? nullptr : dyn_cast<YieldOp>(body->back());
  if (yield && llvm::equal(body->getArgumentTypes(), getOperandTypes()) &&
      llvm::equal(yield.getOperandTypes(), getResultTypes()))
    return success();
  return emitOpError("(C1) the region must take the operands and yield the results");
}
