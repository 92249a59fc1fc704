// A conv on a few channels wastes most lanes of each tap's tile. Unrolled, its taps share tiles.
#include "MapOps.h"
#include "Patches.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/HostSide.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accel::layout {

/// The function's arguments, and what the host makes of them without arithmetic.
static DenseSet<Value> findGraphInputs(Block &block, const HostSide &host) {
  DenseSet<Value> inputs;
  if (block.isEntryBlock())
    inputs.insert_range(block.getArguments());
  for (Operation &op : block)
    if (llvm::isa<MoveOpInterface>(op) && host.runs(&op) &&
        llvm::all_of(op.getOperands(), [&](Value operand) {
          return inputs.contains(operand) || isConstant(operand);
        }))
      inputs.insert(op.getResult(0));
  return inputs;
}

static Feed feedOf(GroupedConvOp conv) {
  Feed feed{conv.getInput(), {}, conv.getInputZp()};
  while (Value earlier =
             feed.source.hasOneUse() ? uniformlyMapped(feed.source.getDefiningOp()) : Value()) {
    std::optional<int64_t> padValue = operandFor(feed.source.getDefiningOp(), feed.padValue);
    if (!padValue)
      break;
    feed.steps.push_back(feed.source.getDefiningOp());
    feed.source = earlier;
    feed.padValue = *padValue;
  }
  return feed;
}

Value unrollFeed(GroupedConvOp conv, const Feed &feed, const Window &window,
                 std::array<int64_t, 2> size) {
  OpBuilder builder(conv);
  int64_t channels = tapsOf(window) * channelsOf(conv.getInput());
  auto typeLike = [&](Value value) {
    return typeOf(value).clone({shapeOf(value)[0], size[0], size[1], channels});
  };
  auto both = [&](int64_t WindowAxis::*field) {
    return std::array{window[0].*field, window[1].*field};
  };
  Value patches = createLike<UnrollPatchesOp>(builder, conv, typeLike(feed.source), feed.source,
                                              both(&WindowAxis::kernel), both(&WindowAxis::stride),
                                              both(&WindowAxis::dilation), padsOf(window),
                                              static_cast<double>(feed.padValue));
  for (Operation *step : llvm::reverse(feed.steps)) {
    for (OpOperand &factor : step->getOpOperands().drop_front()) {
      SmallVector<int64_t> shape(shapeOf(factor.get()).size(), 1);
      shape.back() = channels;
      factor.set(createSplat(builder, step->getLoc(), typeOf(factor.get()).clone(shape),
                             *getSplatValue(factor.get())));
    }
    step->moveBefore(conv);
    step->setOperand(0, patches);
    patches = step->getResult(0);
    patches.setType(typeLike(patches));
  }

  return patches;
}

double costOfFeed(const Feed &feed, int64_t rows, const Pricing &pricing) {
  ElementType type = elementTypeOf(feed.source);
  return pricing.model.vectorCost(rows * std::ssize(feed.steps), type) +
         pricing.model.memoryCost(rows * pricing.target.lanes * byteSize(type));
}

static void unroll(GroupedConvOp conv, const Feed &feed) {
  Value patches = unrollFeed(conv, feed, conv.getWindow(), {shapeOf(conv)[1], shapeOf(conv)[2]});
  OpBuilder builder(conv);
  auto [trained, lanes] = weightsOf(conv);
  int64_t taps = tapsOf(conv.getWindow());
  std::vector<int32_t> inputs;
  for (int64_t tap = 0; tap < taps; ++tap)
    for (int32_t channel : lanes.inputs)
      inputs.push_back(channel == ChannelMap::filler
                           ? channel
                           : static_cast<int32_t>(tap * lanes.groupInputs + channel));
  RankedTensorType type = typeOf(trained);
  Value flat = builder.createOrFold<RelayoutOp>(
      conv.getLoc(), type.clone({lanes.groupOutputs, 1, 1, taps * lanes.groupInputs}), trained);
  Value weights = builder.createOrFold<ArrangeWeightsOp>(
      conv.getLoc(), type.clone({std::ssize(lanes.outputs), 1, 1, std::ssize(inputs)}), flat,
      lanes.outputs, inputs, 1, conv.getWeightZp());

  conv.getInputMutable().assign(patches);
  conv.getWeightsMutable().assign(weights);
  conv.setStride({1, 1});
  conv.setDilation({1, 1});
  conv.setPad({0, 0, 0, 0});
}

namespace {
/// What a conv takes in one of its two forms.
struct Work {
  int64_t tiles = 0;
  int64_t inputRows = 0;
};
} // namespace

/// As it is, and unrolled.
static std::pair<Work, Work> workOf(GroupedConvOp conv, const Feed &feed, const ConvLanes &trained,
                                    int64_t lanes) {
  int64_t outputRows = rowsFor(trained.groupOutputs, lanes);
  int64_t rows = rowsFor(trained.groupInputs, lanes);
  int64_t patchRows = rowsFor(tapsOf(conv.getWindow()) * trained.groupInputs, lanes);
  // Another reader has the input loaded in any case.
  int64_t loadedPixels = feed.source.hasOneUse() ? pixelsOf(feed.source) : 0;
  return {{tapsOf(conv.getWindow()) * rows * outputRows, loadedPixels * rows},
          {patchRows * outputRows, pixelsOf(conv.getResult()) * patchRows}};
}

static bool patchesOverlap(GroupedConvOp conv) {
  return llvm::any_of(llvm::enumerate(conv.getWindow()), [&](auto entry) {
    const WindowAxis &axis = entry.value();
    return (axis.kernel - 1) * axis.dilation >= axis.stride && shapeOf(conv)[entry.index() + 1] > 1;
  });
}

void unrollPatches(Block &block, const Pricing &pricing, const Decisions &decisions) {
  HostSide host(block);
  DenseSet<Value> graphInputs = findGraphInputs(block, host);
  for (GroupedConvOp conv : llvm::to_vector(block.getOps<GroupedConvOp>())) {
    Feed feed = feedOf(conv);
    if (!graphInputs.contains(feed.source) || !host.provides(conv.getWeights()))
      continue;
    ConvLanes trained = weightsOf(conv).lanes;
    auto [before, after] = workOf(conv, feed, trained, pricing.target.lanes);
    if (trained.groups != 1 || conv.getGroups() != 1 || after.tiles == before.tiles)
      continue;
    int64_t rowBytes = pricing.target.lanes * byteSize(elementTypeOf(feed.source));
    auto costOf = [&](Work work) {
      return pricing.model.convCost(work.tiles, pixelsOf(conv.getResult()),
                                    elementTypeOf(conv.getInput())) +
             costOfFeed(feed, work.inputRows, pricing);
    };
    bool mayUnroll = pricing.target.hostUnrolls || !patchesOverlap(conv);
    if (packPixels(conv, feed, std::min(costOf(before), costOf(mayUnroll ? after : before)),
                   pricing, decisions))
      continue;
    if (!mayUnroll) {
      if (decisions)
        decisions.missed(conv.getLoc(), "putting neighbouring pixels side by side does not pay");
      continue;
    }
    auto stake =
        llvm::formatv("{0} tiles become {1}, and the input's bytes change by {2}", before.tiles,
                      after.tiles, (after.inputRows - before.inputRows) * rowBytes);
    if (costOf(after) < costOf(before)) {
      unroll(conv, feed);
      if (decisions)
        decisions.passed(conv.getLoc(), "the host unrolls the conv's patches: " + stake.str());
    } else if (decisions) {
      decisions.missed(conv.getLoc(), "unrolling the conv's patches does not pay: " + stake.str());
    }
  }
}

} // namespace accel::layout
