// Rewrites among `accel` ops that come ahead of the lowerings. Each starts from the first op of
// what it rewrites, and a driver that comes from the other end gives the same values.
#include "Lowerings.h"
#include "accel/Dialect/Accel/ConvForms.h"
#include "accel/Dialect/Accel/Normalizations.h"

using namespace mlir;

namespace accel {

static constexpr int aheadOfLowerings = 2;

/// The host's unrolling of patches, and the 1x1 conv on them, become the conv that they came from.
static LogicalResult rollPatchesUp(UnrollPatchesOp patches, PatternRewriter &rewriter) {
  ChannelMap lanes = ChannelMap::identity(channelsOf(patches));
  SmallVector<Operation *> steps;
  GroupedConvOp conv;
  for (Value value = patches; !conv;) {
    Operation *user = value.hasOneUse() ? *value.user_begin() : nullptr;
    if (!user || user->getOperand(0) != value)
      return rewriter.notifyMatchFailure(patches, "does not only feed a conv");
    if (std::optional<ChannelMap> map = channelMapOf(user); map && user->getNumOperands() == 1)
      lanes = lanes.then(map->getEntries());
    else if (uniformlyMapped(user))
      steps.push_back(user);
    else if (conv = dyn_cast<GroupedConvOp>(user); !conv)
      return rewriter.notifyMatchFailure(patches, "feeds no conv");
    value = user->getResult(0);
  }
  std::optional<int64_t> padValue = conv.getInputZp();
  for (Operation *step : llvm::reverse(steps))
    padValue = padValue ? operandFor(step, *padValue) : padValue;
  auto [flat, arranged] = weightsOf(conv);
  auto holdsItsChannel = [](int32_t trained, int32_t given) {
    return trained == given || trained == ChannelMap::filler;
  };
  if (!padValue || static_cast<double>(*padValue) != patches.getPadValue() ||
      arranged.groups != 1 || windowOf(conv) != Window() ||
      channelsOf(flat) != channelsOf(patches) ||
      llvm::count(arranged.inputs, ChannelMap::filler) + channelsOf(flat) != lanes.size() ||
      !llvm::all_of_zip(arranged.inputs, lanes.getEntries(), holdsItsChannel))
    return rewriter.notifyMatchFailure(patches, "its conv does more than sum each patch");

  rewriter.setInsertionPoint(conv);
  Value input = patches.getInput();
  int64_t channels = channelsOf(input);
  for (Operation *step : steps) {
    Operation *copy = step->clone();
    copy->setOperand(0, input);
    for (OpOperand &factor : copy->getOpOperands().drop_front()) {
      SmallVector<int64_t> shape(shapeOf(factor.get()).size(), 1);
      shape.back() = channels;
      factor.set(createSplat(rewriter, step->getLoc(), typeOf(factor.get()).clone(shape),
                             *getSplatValue(factor.get())));
    }
    copy->getResult(0).setType(typeOf(input).clone(elementOf(step->getResult(0))));
    input = rewriter.insert(copy)->getResult(0);
  }
  auto typeFor = [&](int64_t filters) {
    return typeOf(flat).clone({filters, patches.getKernel()[0], patches.getKernel()[1], channels});
  };
  Value trained =
      rewriter.createOrFold<RelayoutOp>(conv.getLoc(), typeFor(arranged.groupOutputs), flat);
  Value weights = rewriter.createOrFold<ArrangeWeightsOp>(
      conv.getLoc(), typeFor(channelsOf(conv)), trained, arranged.outputs,
      ChannelMap::identity(channels).getEntries(), 1, conv.getWeightZp());
  Value old = conv.getInput();
  rewriter.modifyOpInPlace(conv, [&] {
    conv.getInputMutable().assign(input);
    conv.getWeightsMutable().assign(weights);
    conv.setStride(patches.getStride());
    conv.setDilation(patches.getDilation());
    conv.setPad(patches.getPad());
  });
  for (bool isLast = false; !isLast;) {
    Operation *op = old.getDefiningOp();
    isLast = op == patches;
    old = op->getOperand(0);
    rewriter.eraseOp(op);
  }
  return success();
}

/// The machine takes a map in two steps, of which the shift matrices are the first.
static LogicalResult joinShiftMatmul(ShiftMatmulOp op, PatternRewriter &rewriter) {
  auto users = llvm::filter_to_vector(op->getUsers(), llvm::IsaPred<ChannelMapOp>);
  if (users.empty())
    return rewriter.notifyMatchFailure(op, "feeds no map");
  auto user = cast<ChannelMapOp>(users.front());
  MappedValues both = composeMaps(user.getInputs(), *channelMapOf(user),
                                  [&](Operation *inner) { return inner == op; });
  if (llvm::is_contained(both.inputs, op.getResult()))
    return rewriter.notifyMatchFailure(op, "only gives filler its pixels");
  rewriter.modifyOpInPlace(user, [&] {
    user.getInputsMutable().assign(both.inputs);
    user.setLanes(both.map.getEntries());
  });
  rewriter.modifyOpInPlace(op, [] {}); // So that the driver comes back to it.
  return success();
}

template <typename Op>
static LogicalResult scatterByConv(Op op, PatternRewriter &rewriter) {
  if (!scattersBytes(op))
    return rewriter.notifyMatchFailure(op, "is no scattering of i8 features");
  replaceWithConv(rewriter, op);
  return success();
}

/// Each group's sums are narrowed before they are joined, as back ends fuse that with the conv.
static LogicalResult splitGroups(GroupedConvOp conv, PatternRewriter &rewriter) {
  if (conv.getGroups() == 1 || elementOf(conv).isFloat())
    return rewriter.notifyMatchFailure(conv, "has no groups of integers");
  splitConv(rewriter, conv, equalPieces(weightsOf(conv).lanes, conv.getGroups()),
            /*wholeEpilogue=*/false);
  return success();
}

template <typename Op>
static LogicalResult expand(Op op, PatternRewriter &rewriter) {
  expandNormalization(rewriter, op);
  return success();
}

void populatePreparations(RewritePatternSet &patterns, StandardDialect dialect) {
  patterns.add(expand<SoftmaxOp>, aheadOfLowerings)
      .add(expand<LayerNormOp>, aheadOfLowerings)
      .add(expand<RmsNormOp>, aheadOfLowerings);
  patterns.add(rollPatchesUp, aheadOfLowerings).add(joinShiftMatmul, aheadOfLowerings + 1);
  if (dialect == StandardDialect::Tosa)
    patterns.add(scatterByConv<ChannelMapOp>, aheadOfLowerings)
        .add(scatterByConv<ShiftMatmulOp>, aheadOfLowerings)
        .add(splitGroups, aheadOfLowerings);
}

} // namespace accel
