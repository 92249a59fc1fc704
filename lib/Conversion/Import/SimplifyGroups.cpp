// Recognises grouped convs and rotations in an exporter's slices and concats.
#include "Frame.h"
#include "Simplify.h"

using namespace mlir;

namespace accel {

namespace {
/// A conv on a slice of channels, and the per-channel ops after it, which only a concat uses.
struct Branch {
  Value source;
  int64_t firstChannel = 0;
  GroupedConvOp conv;
  SmallVector<Operation *, 3> tail;
};
} // namespace

/// The one operand of a lane-wise op that is not a constant.
static Value dataOperandOf(Operation *op) {
  if (!isa<EpilogueOpInterface, ElementwiseOp>(op))
    return {};
  auto data = llvm::filter_to_vector(op->getOperands(), std::not_fn(isConstant));
  return data.size() == 1 ? data.front() : Value();
}

static std::optional<Branch> branchOf(Value value) {
  Branch branch;
  while (!branch.conv) {
    Operation *op = value ? value.getDefiningOp() : nullptr;
    if (!op || !value.hasOneUse())
      return std::nullopt;
    branch.conv = dyn_cast<GroupedConvOp>(op);
    if (!branch.conv)
      branch.tail.push_back(op);
    value = dataOperandOf(op);
  }
  std::reverse(branch.tail.begin(), branch.tail.end());
  auto slice = branch.conv.getInput().getDefiningOp<ChannelMapOp>();
  if (!slice || slice.getInputs().size() != 1 || slice.getLanes().front() == ChannelMap::filler ||
      slice.getLanes() != ArrayRef(sequence(channelsOf(slice), slice.getLanes().front())) ||
      branch.conv.getWeights().getDefiningOp<ArrangeWeightsOp>())
    return std::nullopt;
  branch.source = slice.getInputs().front();
  branch.firstChannel = slice.getLanes().front();
  return branch;
}

static bool haveEqualGroups(GroupedConvOp a, GroupedConvOp b) {
  return windowOf(a) == windowOf(b) && a.getInputZp() == b.getInputZp() &&
         a.getWeightZp() == b.getWeightZp() && !a.getBias() == !b.getBias() &&
         channelsOf(a.getWeights()) == channelsOf(b.getWeights()) &&
         channelsOf(a) / a.getGroups() == channelsOf(b) / b.getGroups();
}

static bool haveEqualTables(TableOp a, TableOp b) {
  std::optional<ConstantData> first = getConstantData(a.getTable()),
                              second = getConstantData(b.getTable());
  return first && second && first->bytes == second->bytes;
}

static bool differInChannelsOnly(Operation *a, Operation *b) {
  auto matches = [](Value x, Value y) {
    return withChannels(x, 1) == withChannels(y, 1) && isConstant(x) == isConstant(y);
  };
  return a->getName() == b->getName() &&
         a->getName().compareOpProperties(a->getPropertiesStorage(), b->getPropertiesStorage()) &&
         llvm::all_of_zip(a->getOperands(), b->getOperands(), matches) &&
         matches(a->getResult(0), b->getResult(0)) &&
         (!isa<TableOp>(a) || haveEqualTables(cast<TableOp>(a), cast<TableOp>(b)));
}

static bool continues(Branch &last, Branch &next) {
  return next.source == last.source &&
         next.firstChannel == last.firstChannel + channelsOf(last.conv.getInput()) &&
         haveEqualGroups(last.conv, next.conv) &&
         llvm::all_of_zip(last.tail, next.tail, differInChannelsOnly);
}

static Value concatChannels(ImportBuilder &builder, ValueRange values) {
  return builder.channelMap(values, ChannelMap::concat(llvm::map_to_vector(values, channelsOf)));
}

static Value join(ImportBuilder &builder, MutableArrayRef<Branch> branches) {
  auto operandsAt = [&](auto opOf, unsigned index) {
    return llvm::map_to_vector(branches,
                               [&](Branch &branch) { return opOf(branch)->getOperand(index); });
  };
  auto convOf = [](Branch &branch) { return branch.conv; };
  Branch &first = branches.front();
  Value weights = builder.concat(operandsAt(convOf, 1), Images);
  int64_t filters = shapeOf(weights).front();
  int64_t groups = filters / (channelsOf(first.conv) / first.conv.getGroups());
  Value input = gatherAlong(builder, first.source, Lanes,
                            sequence(groups * channelsOf(weights), first.firstChannel));
  SmallVector<Value> operands = {input, weights};
  if (first.conv.getBias())
    operands.push_back(concatChannels(builder, operandsAt(convOf, 2)));
  Value value = builder.clone(first.conv, operands, withChannels(first.conv, filters));
  value.getDefiningOp<GroupedConvOp>().setGroups(groups);

  for (size_t step = 0; step < first.tail.size(); ++step) {
    Operation *op = first.tail[step];
    operands = op->getOperands();
    for (OpOperand *operand : perChannelOperands(op)) {
      unsigned index = operand->getOperandNumber();
      auto opOf = [&](Branch &branch) { return branch.tail[step]; };
      operands[index] =
          isConstant(operand->get()) ? concatChannels(builder, operandsAt(opOf, index)) : value;
    }
    value = builder.clone(op, operands, withChannels(op->getResult(0), filters));
  }
  return value;
}

static LogicalResult joinGroups(ChannelMapOp op, PatternRewriter &rewriter) {
  if (op.getInputs().size() < 2)
    return rewriter.notifyMatchFailure(op, "is no concat");
  ImportBuilder builder(rewriter, op);
  SmallVector<Value> inputs;
  for (ValueRange rest = op.getInputs(); !rest.empty();) {
    SmallVector<Branch> run;
    for (Value input : rest) {
      std::optional<Branch> branch = branchOf(input);
      if (!branch || (!run.empty() && !continues(run.back(), *branch)))
        break;
      run.push_back(*branch);
    }
    inputs.push_back(run.size() > 1 ? join(builder, run) : rest.front());
    rest = rest.drop_front(std::max<size_t>(run.size(), 1));
  }
  if (inputs.size() == op.getInputs().size())
    return rewriter.notifyMatchFailure(op, "joins no equal convs on neighbouring slices");
  return builder.replace(builder.channelMap(
      inputs, ChannelMap(llvm::map_to_vector(inputs, channelsOf), op.getLanes().vec())));
}

static LogicalResult recogniseRotation(ChannelMapOp op, PatternRewriter &rewriter) {
  if (shapeOf(op).size() != 4 || isConstant(op))
    return rewriter.notifyMatchFailure(op, "is no feature map");
  auto isSlice = [&](Operation *inner) {
    return isa<ChannelMapOp>(inner) && inner->getNumOperands() == 1 &&
           channelsOf(inner->getResult(0)) < channelsOf(inner->getOperand(0)) &&
           llvm::is_contained(op.getInputs(), inner->getResult(0));
  };
  MappedValues composed = composeMaps(op.getInputs(), *channelMapOf(op), isSlice);
  std::optional<int64_t> amount = composed.map.getRotation();
  if (!amount)
    return rewriter.notifyMatchFailure(op, "is no rotation");
  ImportBuilder builder(rewriter, op);
  return builder.replace(
      builder.create<CyclicShuffleOp>(op.getType(), composed.inputs.front(), *amount));
}

void populateGroupPatterns(RewritePatternSet &patterns) {
  patterns.add(joinGroups).add(recogniseRotation);
}

} // namespace accel
