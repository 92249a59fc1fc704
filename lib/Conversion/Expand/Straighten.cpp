// Chooses one shape of pixels for each region of ops that work pixel by pixel.
#include "Steps.h"

#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Dialect/Accel/HostSide.h"

#include "llvm/ADT/EquivalenceClasses.h"

using namespace mlir;

namespace accel::expansion {
namespace {

using Pixels = std::array<int64_t, 3>;

class Straightener {
public:
  explicit Straightener(Block &body) : body(body), host(body) {}
  void run();

private:
  bool suitsAnyShape(Operation *op) const;
  void findRegions();
  Pixels shapeFor(Operation *op) const;
  Value inShape(Value value, Pixels pixels);

  Block &body;
  HostSide host;
  llvm::SetVector<Operation *> free;
  llvm::EquivalenceClasses<Value> regions;
  /// For each region, the rows that its neighbours give or take in each shape.
  DenseMap<Value, std::map<Pixels, int64_t>> votes;
  std::map<std::pair<void *, Pixels>, Value> reshaped;
};

} // namespace

static Pixels pixelShapeOf(Value value) {
  return {shapeOf(value)[0], shapeOf(value)[1], shapeOf(value)[2]};
}

static bool reshapesPixels(Operation *op) {
  auto relayout = dyn_cast_if_present<RelayoutOp>(op);
  return relayout && relayout.movesPixelsOnly() && relayout.getOrder().isReshape() &&
         elementOf(relayout) == elementOf(relayout.getInput());
}

/// The operands that have a pixel for each of the result's. The others are weights, or one pixel.
static SmallVector<OpOperand *> pixelOperandsOf(Operation *op) {
  SmallVector<OpOperand *> operands;
  for (OpOperand &operand : op->getOpOperands())
    if ((operand.getOperandNumber() == 0 || isa<ElementwiseOp, ChannelMapOpInterface>(op)) &&
        pixelsOf(operand.get()) > 1)
      operands.push_back(&operand);
  return operands;
}

bool Straightener::suitsAnyShape(Operation *op) const {
  if (host.runs(op) || !isa<ComputeOpInterface, EpilogueOpInterface, ChannelMapOpInterface>(op) ||
      isa<MatmulOp>(op) || windowOf(op) != Window() || pixelsOf(op->getResult(0)) == 1)
    return false;
  // An epilogue stays with the op that it finishes.
  if (Operation *source = op->getOperand(0).getDefiningOp();
      isEpilogue(op) && isa_and_present<ComputeOpInterface, EpilogueOpInterface>(source) &&
      !free.contains(source))
    return false;
  return llvm::all_of(pixelOperandsOf(op), [&](OpOperand *operand) {
    return pixelShapeOf(operand->get()) == pixelShapeOf(op->getResult(0));
  });
}

void Straightener::findRegions() {
  for (Operation &op : body) {
    if (!suitsAnyShape(&op) && (host.runs(&op) || !reshapesPixels(&op)))
      continue;
    free.insert(&op);
    regions.insert(op.getResult(0));
    for (OpOperand *operand : pixelOperandsOf(&op))
      if (!host.provides(operand->get()))
        regions.unionSets(op.getResult(0), operand->get());
  }
  // The host and a relayout give and take any shape at no further cost.
  auto isFixed = [&](Operation *op) {
    return !free.contains(op) && !host.runs(op) && !isa<RelayoutOp>(op);
  };
  for (Operation &op : body)
    for (Value value : op.getResults())
      if (regions.contains(value) && (isFixed(&op) || llvm::any_of(value.getUsers(), isFixed)))
        votes[regions.getLeaderValue(value)][pixelShapeOf(value)] += channelsOf(value);
}

Pixels Straightener::shapeFor(Operation *op) const {
  Value leader = regions.getLeaderValue(op->getResult(0));
  if (auto own = votes.find(leader); own != votes.end())
    return llvm::max_element(own->second,
                             [](const auto &a, const auto &b) {
                               return std::pair(a.second, b.first[2]) <
                                      std::pair(b.second, a.first[2]);
                             })
        ->first;
  Pixels pixels = pixelShapeOf(leader);
  return pixels[0] * pixels[1] < pixels[2] ? Pixels{1, pixelsOf(leader), 1} : pixels;
}

Value Straightener::inShape(Value value, Pixels pixels) {
  while (reshapesPixels(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  if (pixelShapeOf(value) == pixels)
    return value;
  Value &result = reshaped[{value.getAsOpaquePointer(), pixels}];
  OpBuilder builder(value.getContext());
  builder.setInsertionPointAfterValue(value);
  if (!result)
    result = builder.createOrFold<RelayoutOp>(
        value.getLoc(), typeOf(value).clone({pixels[0], pixels[1], pixels[2], channelsOf(value)}),
        value);
  return result;
}

void Straightener::run() {
  findRegions();
  auto shapes = llvm::map_to_vector(free, [&](Operation *op) { return shapeFor(op); });
  OpBuilder builder(body.getParentOp());
  for (auto [op, pixels] : llvm::zip_equal(free, shapes)) {
    if (isa<RelayoutOp>(op))
      continue;
    for (OpOperand *operand : pixelOperandsOf(op))
      operand->set(inShape(operand->get(), pixels));
    Value result = op->getResult(0);
    if (pixelShapeOf(result) == pixels)
      continue;
    builder.setInsertionPointAfter(op);
    auto back = RelayoutOp::create(builder, op->getLoc(), result.getType(), result);
    result.replaceAllUsesExcept(back, back);
    result.setType(typeOf(result).clone({pixels[0], pixels[1], pixels[2], channelsOf(result)}));
  }
  for (RelayoutOp op : llvm::to_vector(body.getOps<RelayoutOp>()))
    if (reshapesPixels(op) && reshapesPixels(op.getInput().getDefiningOp()))
      op.replaceAllUsesWith(inShape(op, pixelShapeOf(op)));
}

void straightenPixels(Block &body) { Straightener(body).run(); }

} // namespace accel::expansion
