// What the ops of a host segment cost: their steps, and the bytes that cross DRAM.
#include "Segments.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Dialect/Accel/Trips.h"
#include "accel/Host/Outline.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace accel {
namespace {

/// Loops multiply counts without bound, so they are doubles.
struct Steps {
  double all = 0, macs = 0;
  Steps operator+(Steps other) const { return {all + other.all, macs + other.macs}; }
  Steps operator*(double times) const { return {all * times, macs * times}; }
};

double elementsOf(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  return type                                    ? static_cast<double>(type.getNumElements())
         : isa<tosa::shapeType>(value.getType()) ? 0
                                                 : 1;
}

double iterationsOf(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return structured ? llvm::product_of(structured.getStaticLoopRanges(), 1.0)
                    : elementsOf(op->getResult(0));
}

std::optional<int64_t> tripsOf(Operation *loop) {
  // A while loop is counted by following it.
  return countTrips(loop, isa<scf::ForOp>(loop) ? INT64_MAX : 1'000'000);
}

double macsOf(Operation *op) {
  auto perResult = [&](double count) { return count * elementsOf(op->getResult(0)); };
  auto filterOf = [](auto conv) {
    return elementsOf(conv.getWeight()) / shapeOf(conv.getWeight())[0];
  };
  return llvm::TypeSwitch<Operation *, double>(op)
      .Case<tosa::Conv2DOp, tosa::Conv3DOp>([&](auto conv) { return perResult(filterOf(conv)); })
      .Case([&](tosa::DepthwiseConv2DOp conv) {
        return perResult(llvm::product_of(shapeOf(conv.getWeight()).take_front(2), 1.0));
      })
      .Case([&](tosa::TransposeConv2DOp conv) {
        return elementsOf(conv.getWeight()) * pixelsOf(conv.getInput());
      })
      .Case([&](tosa::MatMulOp matmul) { return perResult(channelsOf(matmul.getA())); })
      .Case([&](tosa::FFT2dOp fft) {
        return 4 * perResult(llvm::product_of(shapeOf(fft.getInputReal()).drop_front(), 1.0));
      })
      .Case([&](tosa::RFFT2dOp fft) {
        return 2 * perResult(llvm::product_of(shapeOf(fft.getInputReal()).drop_front(), 1.0));
      })
      .Case([&](linalg::LinalgOp structured) {
        bool multiplies = llvm::any_of(llvm::make_pointer_range(*structured.getBlock()),
                                       llvm::IsaPred<arith::MulFOp, arith::MulIOp>);
        return multiplies && structured.getNumReductionLoops() > 0 ? iterationsOf(op) : 0;
      })
      .Default(0.0);
}

/// The elements that the op reads or writes of `operand`, if that is only a part that it picks.
std::optional<double> partMoved(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (operand.getOperandNumber() == 0 &&
      isa<tosa::GatherOp, tosa::SliceOp, tensor::ExtractOp, tensor::ExtractSliceOp>(op))
    return elementsOf(op->getResult(0));
  if (operand.getOperandNumber() == 0 && isa<tosa::ScatterOp>(op))
    return elementsOf(op->getOperand(2));
  if (operand.getOperandNumber() == 1 && isa<tensor::InsertOp, tensor::InsertSliceOp>(op))
    return elementsOf(op->getOperand(0));
  return std::nullopt;
}

/// If the op's result is one of its operands with a part overwritten, that operand.
OpOperand *updatedBy(Operation *op) {
  if (isa<tosa::ScatterOp>(op))
    return &op->getOpOperand(0);
  return isa<tensor::InsertOp, tensor::InsertSliceOp>(op) ? &op->getOpOperand(1) : nullptr;
}

Steps stepsOf(Operation *op) {
  if (!host::doesWork(*op))
    return {};
  if (host::isLoop(op) || isa<scf::IfOp, tosa::IfOp>(op)) {
    Steps both, dearer;
    for (Region &region : op->getRegions()) {
      Steps own;
      for (Operation &inner : region.getOps())
        own = own + stepsOf(&inner);
      both = both + own;
      dearer = own.all > dearer.all ? own : dearer;
    }
    return host::isLoop(op) ? both * static_cast<double>(tripsOf(op).value_or(1)) : dearer;
  }
  if (double macs = macsOf(op); macs > 0)
    return {macs, macs};
  for (OpOperand &operand : op->getOpOperands())
    if (std::optional<double> moved = partMoved(operand))
      return {*moved};
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  double read = 0;
  for (Value input : structured ? structured.getDpsInputs() : SmallVector<Value>(op->getOperands()))
    read += isa<ShapedType>(input.getType()) ? elementsOf(input) : 0;
  return {std::max({read, structured ? iterationsOf(op) : 0,
                    llvm::sum_of(llvm::map_range(op->getResults(), elementsOf))})};
}

/// How often `op` runs in a run of its segment.
double runsOf(Operation *op) {
  double runs = 1;
  while (!isa<HostOp>(op = op->getParentOp()))
    if (host::isLoop(op))
      runs *= static_cast<double>(tripsOf(op).value_or(1));
    else if (isa<linalg::LinalgOp, tensor::GenerateOp>(op))
      runs *= iterationsOf(op);
  return runs;
}

/// Adds the ops that read `value`, through any views, and how many of its elements each does.
void findReads(Value value, SmallVectorImpl<std::pair<Operation *, double>> &reads) {
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    if (isa<YieldOp>(user) && user->getParentOp() == value.getParentBlock()->getParentOp())
      continue;
    // What is overwritten in place is not read, but what then reads the rest does.
    if (host::isView(*user) || updatedBy(user) == &use)
      findReads(user->getResult(0), reads);
    else
      reads.emplace_back(user, runsOf(user) * partMoved(use).value_or(elementsOf(value)));
  }
}

/// The op that writes `value`, through any views, and how many of its elements it does.
std::pair<Operation *, double> findWrite(Value value) {
  while (value.getDefiningOp() && host::isView(*value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  Operation *op = value.getDefiningOp();
  OpOperand *updated = op ? updatedBy(op) : nullptr;
  if (!updated)
    return {op, op ? elementsOf(value) : 0};
  return {op, std::min(elementsOf(value), *partMoved(*updated) + findWrite(updated->get()).second)};
}

int64_t saturate(double count) { return static_cast<int64_t>(std::min(count, 0x1p60)); }

} // namespace

bool host::isLoop(Operation *op) { return isa<scf::ForOp, scf::WhileOp, tosa::WhileOp>(op); }

bool host::hasUnknownLength(Operation *op) { return isLoop(op) && !tripsOf(op); }

SmallVector<HostOpCost> priceHostOps(HostOp segment) {
  Block &body = *segment.getBody();
  DenseMap<Operation *, double> bytes;
  auto charge = [&](Operation *op, Value crossing, double elements) {
    bytes[body.findAncestorOpInBlock(*op)] +=
        elements * static_cast<double>(byteSize(elementTypeOf(crossing)));
  };
  for (auto [argument, input] : llvm::zip_equal(body.getArguments(), segment.getInputs())) {
    SmallVector<std::pair<Operation *, double>> reads;
    findReads(argument, reads);
    // No element crosses twice.
    for (double left = elementsOf(input); auto [op, elements] : llvm::reverse(reads)) {
      charge(op, input, std::min(left, elements));
      left -= std::min(left, elements);
    }
  }
  for (auto [value, result] : llvm::zip_equal(body.back().getOperands(), segment.getResults()))
    if (auto [op, elements] = findWrite(value); op)
      charge(op, result, elements);
  SmallVector<HostOpCost> costs;
  for (Operation &op : body)
    if (Steps steps = stepsOf(&op); steps.all > 0 || bytes.contains(&op))
      costs.push_back(
          {&op, saturate(steps.all), saturate(steps.macs), saturate(bytes.lookup(&op))});
  return costs;
}

} // namespace accel
