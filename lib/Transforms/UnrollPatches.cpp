// A conv on a few channels wastes most lanes of each tap's tile. Unrolled, its taps share tiles.
#include "MapOps.h"
#include "Prepare.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/HostSide.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accel::layout {

/// The function's arguments, and what the host makes of them without arithmetic.
static DenseSet<Value> findGraphInputs(Block &block) {
  DenseSet<Value> inputs;
  if (block.isEntryBlock())
    inputs.insert_range(block.getArguments());
  for (Operation &op : block)
    if (llvm::isa<ChannelMapOp, CyclicShuffleOp, PixelMapOp, PixelConcatOp, RelayoutOp>(op) &&
        llvm::all_of(op.getOperands(), [&](Value operand) {
          return inputs.contains(operand) || isConstant(operand);
        }))
      inputs.insert(op.getResult(0));
  return inputs;
}

static int64_t tapsOf(GroupedConvOp conv) {
  auto [lines, columns] = windowOf(conv);
  return lines.kernel * columns.kernel;
}

static void unroll(GroupedConvOp conv) {
  OpBuilder builder(conv);
  auto [trained, lanes] = weightsOf(conv);
  int64_t taps = tapsOf(conv);
  Value patches = createLike<UnrollPatchesOp>(
      builder, conv,
      withChannels(conv.getResult(), taps * channelsOf(conv.getInput()))
          .clone(typeOf(conv.getInput()).getElementType()),
      conv.getInput(), shapeOf(trained).slice(1, 2), conv.getStride(), conv.getDilation(),
      conv.getPad(), static_cast<double>(conv.getInputZp()));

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
  int64_t inputBytes = 0;
};
} // namespace

/// As it is, and unrolled.
static std::pair<Work, Work> workOf(GroupedConvOp conv, const ConvLanes &trained, int64_t lanes) {
  Value input = conv.getInput();
  int64_t outputRows = rowsFor(trained.groupOutputs, lanes);
  int64_t rowBytes = lanes * byteSize(elementTypeOf(input));
  int64_t rows = rowsFor(trained.groupInputs, lanes);
  int64_t patchRows = rowsFor(tapsOf(conv) * trained.groupInputs, lanes);
  // Another reader has the input loaded in any case.
  int64_t loadedPixels = input.hasOneUse() ? pixelsOf(input) : 0;
  return {{tapsOf(conv) * rows * outputRows, loadedPixels * rows * rowBytes},
          {patchRows * outputRows, pixelsOf(conv.getResult()) * patchRows * rowBytes}};
}

void unrollPatches(Block &block, const Pricing &pricing, const Decisions &decisions) {
  HostSide host(block);
  DenseSet<Value> graphInputs = findGraphInputs(block);
  for (GroupedConvOp conv : block.getOps<GroupedConvOp>()) {
    if (!graphInputs.contains(conv.getInput()) || !host.provides(conv.getWeights()))
      continue;
    ConvLanes trained = weightsOf(conv).lanes;
    auto [before, after] = workOf(conv, trained, pricing.target.lanes);
    if (trained.groups != 1 || conv.getGroups() != 1 || after.tiles == before.tiles)
      continue;
    auto costOf = [&](Work work) {
      return pricing.model.convCost(work.tiles, pixelsOf(conv.getResult()),
                                    elementTypeOf(conv.getInput())) +
             pricing.model.memoryCost(work.inputBytes);
    };
    auto stake = llvm::formatv("{0} tiles become {1}, and the input's bytes change by {2}",
                               before.tiles, after.tiles, after.inputBytes - before.inputBytes);
    if (costOf(after) < costOf(before)) {
      unroll(conv);
      if (decisions)
        decisions.passed(conv.getLoc(), "the host unrolls the conv's patches: " + stake.str());
    } else if (decisions) {
      decisions.missed(conv.getLoc(), "unrolling the conv's patches does not pay: " + stake.str());
    }
  }
}

} // namespace accel::layout
