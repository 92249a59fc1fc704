// Finds a block's layers and buffers.
#include "Workload.h"

#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/ConvForms.h"
#include "accel/Dialect/Accel/Fusion.h"

using namespace mlir;

namespace accel::backend {

static bool holdsFeatures(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type && type.hasStaticShape() && type.getRank() == 4 && type.getNumElements() > 0 &&
         elementTypeOf(type.getElementType()) && !isConstant(value);
}

static bool computes(Operation *op) {
  return op && isa_and_present<AccelDialect>(op->getDialect()) && !channelMapOf(op) &&
         (isa<GroupedConvOp>(op) || (!perChannelOperands(op).empty() && !isa<RelayoutOp>(op)));
}

/// Whether the op that gives `value` writes it straight into the concat that uses it.
static bool isWrittenInPlace(Value value, const ChannelMap::Run &run) {
  return run.size == channelsOf(value) && value.hasOneUse() && computes(value.getDefiningOp());
}

Workload::Workload(Block &block, const BackEndProfile &profile, bool assumeFinite)
    : profile(profile), assumeFinite(assumeFinite) {
  for (Operation &op : block) {
    bool givesFeatures = op.getNumResults() == 1 && holdsFeatures(op.getResult(0));
    if (givesFeatures && channelMapOf(&op))
      addMap(&op);
    else if (givesFeatures && computes(&op))
      addComputation(&op);
    else
      addBoundary(&op);
  }
  estimateSlowness();
}

Workload::Access Workload::addBuffer(Value value) {
  buffers.push_back({pixelsOf(value), channelsOf(value), byteSize(elementTypeOf(value))});
  return places[value] = {buffers.size() - 1, 0, channelsOf(value)};
}

Workload::Access Workload::accessTo(Value value) {
  if (auto place = places.find(value); place != places.end())
    return place->second;
  Access access = addBuffer(value);
  buffers.back().misalignments = buffers.back().barriers = 1;
  auto view = value.getDefiningOp<RelayoutOp>();
  buffers.back().isAtBoundary =
      isa<BlockArgument>(view && view.getOrder().isReshape() ? view.getInput() : value);
  return access;
}

Workload::Access Workload::destinationOf(Value value) {
  Operation *user = value.hasOneUse() ? *value.user_begin() : nullptr;
  std::optional<ChannelMap> map = user ? channelMapOf(user) : std::nullopt;
  if (!map || map->getShuffleGroups() || map->isScattered())
    return addBuffer(value);
  int64_t lane = 0;
  for (const ChannelMap::Run &run : map->getRuns()) {
    if (run.first && user->getOperand(run.first->operand) == value &&
        isWrittenInPlace(value, run)) {
      Value whole = user->getResult(0);
      Access place = places.contains(whole) ? places[whole] : addBuffer(whole);
      return places[value] = {place.buffer, lane, run.size, /*isSlice=*/true};
    }
    lane += run.size;
  }
  return addBuffer(value);
}

void Workload::addLayer(Layer layer) {
  for (const Access &read : layer.reads)
    buffers[read.buffer].misalignments += read.isSlice && profile.slicesMisalign;
  for (const Access &access : llvm::concat<const Access>(layer.reads, ArrayRef(layer.write))) {
    Buffer &buffer = buffers[access.buffer];
    buffer.misalignments += access.first % profile.alignment != 0;
    buffer.barriers += access.isSlice || buffer.layers.size() >= 2;
    if (!llvm::is_contained(buffer.layers, layers.size()))
      buffer.layers.push_back(layers.size());
  }
  layers.push_back(std::move(layer));
}

void Workload::addMap(Operation *op) {
  ChannelMap map = *channelMapOf(op);
  Value result = op->getResult(0);
  auto pixels = static_cast<double>(pixelsOf(result));
  auto partOf = [&](const ChannelMap::Run &run) {
    Access whole = accessTo(op->getOperand(run.first->operand));
    return Access{whole.buffer, whole.first + run.first->index, run.size,
                  whole.isSlice || run.size < whole.width};
  };
  std::vector<ChannelMap::Run> runs = map.getRuns();
  if (runs.size() == 1 && runs.front().first) {
    Access part = partOf(runs.front());
    places[result] = part;
    return;
  }
  Access whole = places.contains(result) ? places[result] : addBuffer(result);
  std::optional<int64_t> groups = map.getShuffleGroups();
  if (groups || map.isScattered()) {
    Layer layer{.reads =
                    llvm::map_to_vector<2>(op->getOperands(), [&](Value x) { return accessTo(x); }),
                .write = whole};
    double elements = pixels * static_cast<double>(map.size());
    layer.own[Charge::Op] = 1;
    layer.own[groups ? Charge::Transpose : Charge::Gather] = elements;
    if (groups)
      layer.own[Charge::NarrowTranspose] =
          elements / static_cast<double>(std::min(*groups, map.size() / *groups));
    for (const Access &access : llvm::concat<const Access>(layer.reads, ArrayRef(whole)))
      ++buffers[access.buffer].misalignments, ++buffers[access.buffer].barriers;
    return addLayer(std::move(layer));
  }
  int64_t lane = 0;
  for (const ChannelMap::Run &run : runs) {
    Layer copy{
        .write = {whole.buffer, std::exchange(lane, lane + run.size), run.size, /*isSlice=*/true}};
    if (run.first)
      copy.reads.push_back(partOf(run));
    if (run.first && copy.reads.front().buffer == whole.buffer &&
        copy.reads.front().first == copy.write.first)
      continue;
    copy.own[Charge::Op] = 1;
    copy.own[Charge::Copy] =
        pixels * static_cast<double>(llvm::alignTo(run.size, profile.alignment));
    addLayer(std::move(copy));
  }
}

void Workload::addComputation(Operation *op) {
  // A rescale that widens is part of the element-wise op that it feeds.
  if (isWideningRescale(op)) {
    Access narrow = accessTo(op->getOperand(0));
    places[op->getResult(0)] = narrow;
  }
  if (isWideningRescale(op) || fused.contains(op))
    return;
  SmallVector<Operation *> epilogue = epilogueOf(op->getResult(0));
  fused.insert_range(epilogue);
  Value result = (epilogue.empty() ? op : epilogue.back())->getResult(0);
  Layer layer{.hasActivation = !llvm::all_of(epilogue, llvm::IsaPred<RescaleOp>),
              .conv = dyn_cast<GroupedConvOp>(op)};
  for (Value operand : op->getOperands().take_front(layer.conv ? 1 : op->getNumOperands()))
    if (holdsFeatures(operand))
      layer.reads.push_back(accessTo(operand));
  if (profile.dialect == StandardDialect::Tosa && countUnreadColumns(op) > 0 &&
      !layer.reads.empty())
    layer.reads.front().isSlice = true;
  layer.write = destinationOf(result);
  if (layer.conv && !layer.reads.empty()) {
    layer.lanes = weightsOf(layer.conv).lanes;
    ConvForm form{equalPieces(layer.lanes, layer.conv.getGroups()),
                  /*isOneOp=*/layer.conv.getGroups() > 1 &&
                      profile.equalGroups != EqualGroups::Pieces,
                  /*takesActivation=*/layer.conv.getGroups() == 1};
    addLayer(std::move(layer));
    return setForm(layers.size() - 1, std::move(form));
  }
  layer.conv = {};
  int64_t width = channelsOf(result), taps = tapsOf(windowOf(op));
  auto elements =
      static_cast<double>(pixelsOf(result) * taps * llvm::alignTo(width, profile.alignment));
  Charge charge = isa<DepthwiseConvOp>(op) ? Charge::Depthwise
                  : isa<PoolOp>(op)        ? Charge::Pool
                  : isa<ElementwiseOp>(op) ? Charge::Elementwise
                                           : Charge::Copy;
  layer.own[Charge::Op] = 1;
  layer.own[charge] = elements;
  layer.isElementwise = charge == Charge::Elementwise;
  if (charge == Charge::Depthwise)
    layer.own[Charge::UnevenDepthwise] = elements * unevennessOf(width, profile.alignment);
  addLayer(std::move(layer));
}

/// What other ops read must lie as the source has it.
void Workload::addBoundary(Operation *op) {
  op->walk([&](Operation *user) {
    for (Value operand : user->getOperands()) {
      if (!places.contains(operand))
        continue;
      Buffer &buffer = buffers[places[operand].buffer];
      ++buffer.misalignments, ++buffer.barriers;
      buffer.isAtBoundary |= op->hasTrait<OpTrait::IsTerminator>();
    }
  });
}

/// The fuller the fast memory is during a buffer's life, the likelier is it to be left out.
void Workload::estimateSlowness() {
  auto bytesOf = [](const Buffer &buffer) {
    return buffer.pixels * buffer.width * buffer.elementBytes;
  };
  auto lifeOf = [](MutableArrayRef<int64_t> all, const Buffer &buffer) {
    return buffer.layers.empty()
               ? all.take_front(0)
               : all.take_front(buffer.layers.back() + 1).drop_front(buffer.layers.front());
  };
  // A conv's weights are buffered there first, and may take most of it.
  auto live = llvm::map_to_vector(layers, [&](const Layer &layer) {
    Value weights = layer.conv ? weightsOf(layer.conv).trained : Value();
    int64_t bytes = weights ? typeOf(weights).getNumElements() * byteSize(elementTypeOf(weights)) /
                                  layer.lanes.groups
                            : 0;
    return std::min(bytes, profile.fastMemory * 7 / 10);
  });
  for (const Buffer &buffer : buffers)
    for (int64_t &bytes : lifeOf(live, buffer))
      bytes += bytesOf(buffer);
  for (Buffer &buffer : buffers) {
    if (buffer.layers.empty() || profile.fastMemory == 0)
      continue;
    // Memory fragments, so buffers start to be left out before they fill it.
    constexpr double usable = 0.8;
    double fits = usable * static_cast<double>(profile.fastMemory) /
                  static_cast<double>(*llvm::max_element(lifeOf(live, buffer)));
    buffer.slowness = buffer.isAtBoundary || bytesOf(buffer) > profile.fastMemory
                          ? 1
                          : std::clamp(2 * (1 - fits), 0.0, 1.0);
  }
}

void Workload::countForm(const Layer &layer, int64_t sign) {
  const ConvForm &form = layer.form;
  if (form.pieces.size() < 2)
    return;
  auto misaligns = [&](int64_t ConvPiece::*first) {
    return llvm::any_of(
        form.pieces, [&](const ConvPiece &piece) { return piece.*first % profile.alignment != 0; });
  };
  Buffer &input = buffers[layer.reads.front().buffer], &output = buffers[layer.write.buffer];
  input.barriers += sign;
  input.misalignments += sign * (profile.slicesMisalign || misaligns(&ConvPiece::firstInput));
  if (form.takesActivation || !layer.hasActivation) {
    output.barriers += sign;
    output.misalignments += sign * misaligns(&ConvPiece::firstOutput);
  }
}

void Workload::setForm(size_t layer, ConvForm form) {
  countForm(layers[layer], -1);
  layers[layer].form = std::move(form);
  countForm(layers[layer], 1);
}

} // namespace accel::backend
