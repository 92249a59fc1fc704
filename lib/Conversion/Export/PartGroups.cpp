// Undoes the packing and the folds that only the machine's gating makes safe.
#include "Lowerings.h"

using namespace mlir;

namespace accel {

/// Whether an inserted cell joins a live input lane to a live output lane.
static bool sharesBlocks(const ConvLanes &lanes, int64_t blocks) {
  int64_t outputs = std::ssize(lanes.outputs) / blocks, inputs = std::ssize(lanes.inputs) / blocks;
  for (int64_t output = 0; output < std::ssize(lanes.outputs); ++output) {
    int64_t group = lanes.outputGroup(output), first = output / outputs * inputs;
    for (int64_t input = first; group >= 0 && input < first + inputs; ++input)
      if (lanes.inputGroup(input) >= 0 && lanes.inputGroup(input) != group)
        return true;
  }
  return false;
}

/// The lanes of one side of a conv, group by group in the trained order. Filler makes the groups
/// equally wide.
static std::vector<int32_t> sortIntoGroups(ArrayRef<int32_t> channels, int64_t groups,
                                           int64_t groupWidth) {
  std::vector<std::vector<int32_t>> members(groups);
  size_t width = 1;
  for (auto [lane, channel] : llvm::enumerate(channels)) {
    if (channel == ChannelMap::filler)
      continue;
    std::vector<int32_t> &group = members[channel / groupWidth];
    group.push_back(static_cast<int32_t>(lane));
    width = std::max(width, group.size());
  }
  std::vector<int32_t> lanes;
  for (std::vector<int32_t> &group : members) {
    llvm::sort(group, [&](int32_t a, int32_t b) {
      return std::tie(channels[a], a) < std::tie(channels[b], b);
    });
    group.resize(width, ChannelMap::filler);
    llvm::append_range(lanes, group);
  }
  return lanes;
}

/// The entries of the map that takes `lanes`, picked from `size` lanes, back to where they were.
static std::vector<int32_t> scatter(ArrayRef<int32_t> lanes, int64_t size) {
  std::vector<int32_t> entries(size, ChannelMap::filler);
  for (auto [position, lane] : llvm::enumerate(lanes))
    if (lane != ChannelMap::filler)
      entries[lane] = static_cast<int32_t>(position);
  return entries;
}

/// Replaces `conv` with one of the trained groups, between two channel maps.
static void partGroups(GroupedConvOp conv, ArrangeWeightsOp weights, PatternRewriter &rewriter) {
  Location loc = conv.getLoc();
  ConvLanes lanes = lanesOf(weights);
  std::vector<int32_t> inputs = sortIntoGroups(lanes.inputs, lanes.groups, lanes.groupInputs);
  std::vector<int32_t> outputs = sortIntoGroups(lanes.outputs, lanes.groups, lanes.groupOutputs);
  auto gather = [&](Value value, const std::vector<int32_t> &entries) {
    return createChannelMap(rewriter, loc, value, ChannelMap(channelsOf(value), entries));
  };
  ChannelMap trainedInputs =
      ChannelMap(lanes.groups * lanes.groupInputs, lanes.inputs).then(inputs);
  ChannelMap trainedOutputs =
      ChannelMap(lanes.groups * lanes.groupOutputs, lanes.outputs).then(outputs);
  ArrayRef<int64_t> shape = shapeOf(weights);
  auto type = weights.getType().clone(
      {std::ssize(outputs), shape[1], shape[2], std::ssize(inputs) / lanes.groups});

  SmallVector<Value> operands = {gather(conv.getInput(), inputs),
                                 ArrangeWeightsOp::create(rewriter, loc, type, weights.getTrained(),
                                                          trainedOutputs.getEntries(),
                                                          trainedInputs.getEntries(), lanes.groups,
                                                          conv.getWeightZp())};
  if (conv.getBias())
    operands.push_back(gather(conv.getBias(), outputs));
  auto parted = GroupedConvOp::create(rewriter, loc, withChannels(conv, std::ssize(outputs)),
                                      operands, conv->getAttrs());
  parted.setGroups(lanes.groups);
  rewriter.replaceOp(conv, gather(parted, scatter(outputs, channelsOf(conv))));
}

namespace {
struct PartGroups : OpRewritePattern<GroupedConvOp> {
  PartGroups(MLIRContext *context, ExportOptions options)
      : OpRewritePattern(context, /*benefit=*/3), options(options) {}

  LogicalResult matchAndRewrite(GroupedConvOp conv, PatternRewriter &rewriter) const override {
    auto weights = conv.getWeights().getDefiningOp<ArrangeWeightsOp>();
    if (!weights)
      return rewriter.notifyMatchFailure(conv, "has no inserted weights");
    if (weights.getInserted() == conv.getWeightZp()) {
      if (options.assumeFinite || !isFloat(elementTypeOf(conv.getInput())) ||
          !sharesBlocks(lanesOf(weights), conv.getGroups()))
        return rewriter.notifyMatchFailure(conv, "its inserted weights add nothing");
      emitRemark(conv.getLoc())
          << "restored this conv's " << weights.getGroups()
          << " groups, because a zero between groups would turn an Inf in one into NaN in another;"
             " assume-finite keeps the layout";
    }
    partGroups(conv, weights, rewriter);
    return success();
  }

  ExportOptions options;
};
} // namespace

void populatePartGroupsPatterns(RewritePatternSet &patterns, ExportOptions options) {
  patterns.add<PartGroups>(patterns.getContext(), options);
}

} // namespace accel
