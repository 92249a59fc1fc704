#include "accel/Host/Outline.h"

#include "../Lowering/Lowering.h"
#include "Segments.h"

#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace accel {

using host::doesWork;

bool host::isView(Operation &op) {
  return isa<tensor::ExpandShapeOp, tensor::CollapseShapeOp, tensor::ReshapeOp, tosa::ReshapeOp>(
      op);
}

bool host::doesWork(Operation &op) {
  return !op.hasTrait<OpTrait::ConstantLike>() && !op.hasTrait<OpTrait::IsTerminator>() &&
         !isView(op) && !isa<tensor::EmptyOp, linalg::FillOp>(op);
}

int64_t countHostOps(HostOp op) {
  return std::max<int64_t>(1, llvm::count_if(*op.getBody(), doesWork));
}

static OwningOpRef<ModuleOp> copyForHost(Region &body) {
  OpBuilder builder(body.getContext());
  Location unknown = builder.getUnknownLoc();
  OwningOpRef<ModuleOp> module = ModuleOp::create(unknown);
  auto main = func::FuncOp::create(
      unknown, "main",
      builder.getFunctionType(body.getArgumentTypes(), body.front().back().getOperandTypes()));
  module->push_back(main);
  IRMapping mapping;
  body.cloneInto(&main.getBody(), mapping);
  Operation *yield = &main.front().back();
  builder.setInsertionPoint(yield);
  func::ReturnOp::create(builder, yield->getLoc(), yield->getOperands());
  yield->erase();
  // Errors at run time name the layer. The path of the model's file stays out of the program.
  for (Operation &layer : main.front()) {
    Location name = NameLoc::get(builder.getStringAttr(layerName(layer.getLoc())));
    layer.walk([&](Operation *inner) { inner->setLoc(name); });
  }
  main.walk([&](Block *block) {
    for (BlockArgument argument : block->getArguments())
      argument.setLoc(unknown);
  });
  return module;
}

std::string serializeForHost(Region &body) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  // No flag on the command line may elide a constant.
  copyForHost(body)->print(stream, OpPrintingFlags()
                                       .enableDebugInfo()
                                       .elideLargeElementsAttrs(INT64_MAX)
                                       .elideLargeResourceString(INT64_MAX));
  return text;
}

static bool has64Bits(Type type) {
  Type element = getElementTypeOrSelf(type);
  return element.isF64() || element.isInteger(64);
}

static StringRef reasonFor(Operation *op) {
  if (isa<tosa::ArgMaxOp>(op) || (isa<linalg::LinalgOp>(op) && op->getNumResults() > 1))
    return "the machine cannot find the position of a value";
  if (isa<tosa::GatherOp, tosa::ScatterOp>(op) ||
      op->walk([](tensor::ExtractOp) { return WalkResult::interrupt(); }).wasInterrupted())
    return "the machine's addresses cannot depend on data";
  if (isa<RegionBranchOpInterface, tosa::IfOp, tosa::WhileOp>(op))
    return "the machine has no branches or loops";
  if (llvm::any_of(op->getOperandTypes(), has64Bits) ||
      llvm::any_of(op->getResultTypes(), has64Bits))
    return "the machine has no 64-bit lanes";
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (op->getName().stripDialect().starts_with("reduce") ||
      (structured && structured.getNumDpsInputs() == 1 && structured.getNumReductionLoops() > 0))
    return "the machine cannot reduce in this way along these axes";
  return "the machine has no instruction for it with these operands";
}

/// One diagnostic for each reason, at the first op that has it.
static void explain(HostOp segment, bool noHost) {
  llvm::MapVector<StringRef, SmallVector<Operation *>> byReason;
  for (Operation &op : *segment.getBody())
    if (doesWork(op))
      byReason[reasonFor(&op)].push_back(&op);
  if (Operation *last = segment.getBody()->back().getPrevNode(); byReason.empty())
    byReason[reasonFor(last)].push_back(last);
  for (auto &[reason, ops] : byReason) {
    llvm::SetVector<StringRef> names;
    for (Operation *op : ops)
      names.insert(op->getName().getStringRef());
    std::string subject = llvm::join(names, ", ");
    if (ops.size() > 1)
      subject = (Twine(ops.size()) + " ops (" + subject + ")").str();
    if (noHost)
      emitError(ops.front()->getLoc())
          << subject << " would run on the host, which is ruled out: " << reason;
    else
      emitRemark(ops.front()->getLoc()) << subject << " will run on the host: " << reason;
  }
  segment.walk(
      [](Operation *op) {
        if (host::hasUnknownLength(op))
          emitRemark(op->getLoc())
              << "the length of this loop is unknown, so host_cycles counts one trip";
      });
}

/// Lowers the segment as a run would, so that a compiled program does not fail to load.
static LogicalResult verifyLowers(HostOp op) {
  host::Segment trial;
  if (succeeded(trial.lower(serializeHostSegment(op))))
    return success();
  const auto &[where, message] = trial.getError();
  auto culprit = llvm::find_if(
      *op.getBody(), [&](Operation &inner) { return layerName(inner.getLoc()) == where; });
  return emitError(culprit == op.getBody()->end() ? op.getLoc() : culprit->getLoc(),
                   "neither the machine nor the host can run this op: ")
         << message;
}

LogicalResult outlineHostSegments(func::FuncOp function, bool noHost) {
  if (function.isExternal())
    return success();
  if (!function.getBody().hasOneBlock())
    return emitError(function.getLoc(), "cannot compile a function with branches between blocks");
  Block &body = function.front();
  if (llvm::none_of(llvm::make_pointer_range(body), host::isLeftOver))
    return success();
  for (Operation &op : body)
    if (host::isLeftOver(&op) && !isOpTriviallyDead(&op) && failed(host::verifyAllowed(&op)))
      return failure();
  FailureOr<SmallVector<HostOp>> segments = host::buildSegments(body);
  if (failed(segments))
    return failure();
  for (HostOp segment : *segments) {
    if (failed(verifyLowers(segment)))
      return failure();
    explain(segment, noHost);
  }
  return failure(noHost && !segments->empty());
}

} // namespace accel
