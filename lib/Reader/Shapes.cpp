// Gives every tensor of a model a static shape.
#include "Steps.h"

#include "accel/Dialect/Accel/Signature.h"
#include "accel/Reader/BatchEntries.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace accel::reader {

static bool isDynamic(Type type) {
  auto tensor = dyn_cast<TensorType>(type);
  return tensor && !tensor.hasStaticShape();
}

static bool hasOpenFirstSize(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() > 0 && tensor.isDynamicDim(0);
}

static bool isTosa(Operation *op) { return isa_and_present<tosa::TosaDialect>(op->getDialect()); }

static InFlightDiagnostic complainAbout(BlockArgument input) {
  return emitError(input.getOwner()->getParentOp()->getLoc())
         << "input " << input.getArgNumber() << " is " << input.getType();
}

static FailureOr<SmallVector<int64_t>> parseShape(BlockArgument input, StringRef text) {
  SmallVector<int64_t> shape;
  for (StringRef size : llvm::split(text, text.contains(',') ? ',' : 'x'))
    if (!llvm::to_integer(size.trim(), shape.emplace_back(), 10) || shape.back() < 1)
      return complainAbout(input) << ", and '" << text << "' is no shape such as 1x224x224x3";
  auto type = cast<TensorType>(input.getType());
  if (type.hasRank() && failed(verifyCompatibleShape(type.getShape(), shape)))
    return complainAbout(input) << ", and cannot have the shape " << text;
  return shape;
}

static FailureOr<SmallVector<int64_t>> bindBatch(BlockArgument input, int64_t batch) {
  auto type = dyn_cast<RankedTensorType>(input.getType());
  if (!type || llvm::any_of(type.getShape().drop_front(), ShapedType::isDynamic))
    return complainAbout(input) << ": give its dynamic sizes with --input-shape";
  SmallVector<int64_t> shape(type.getShape());
  shape.front() = batch;
  return shape;
}

/// TOSA's ops take any type that fits. Other users see the old one, through a cast.
static void refine(BlockArgument input, ArrayRef<int64_t> shape) {
  auto old = cast<TensorType>(input.getType());
  input.setType(old.clone(shape));
  if (llvm::all_of(input.getUsers(), isTosa))
    return;
  auto builder = OpBuilder::atBlockBegin(input.getOwner());
  auto view = tensor::CastOp::create(builder, input.getLoc(), old, input);
  input.replaceUsesWithIf(
      view, [&](OpOperand &use) { return use.getOwner() != view && !isTosa(use.getOwner()); });
}

/// `entries`, if given, overrules the options on every first size that is open.
static LogicalResult bindInputs(func::FuncOp function, const ReadOptions &options,
                                std::optional<int64_t> entries) {
  Block::BlockArgListType inputs = givenInputsOf(function);
  ArrayRef<std::string> shapes = options.inputShapes;
  size_t dynamic = llvm::count_if(function.getArgumentTypes(), isDynamic);
  bool namesAll = shapes.size() == inputs.size();
  if (!shapes.empty() && !namesAll && shapes.size() != dynamic)
    return emitError(function.getLoc())
           << "--input-shape is given " << shapes.size() << " times, but the model has "
           << inputs.size() << " inputs, " << dynamic << " of dynamic shape";
  if (options.batch && *options.batch < 1)
    return emitError(function.getLoc(), "--batch must be at least 1");
  for (BlockArgument input : inputs) {
    bool isOpen = isDynamic(input.getType());
    if (!isOpen && !namesAll)
      continue;
    auto shape = shapes.empty() ? bindBatch(input, options.batch.value_or(1))
                                : parseShape(input, shapes.consume_front());
    if (failed(shape))
      return failure();
    if (entries && hasOpenFirstSize(input.getType()))
      shape->front() = *entries;
    if (isOpen) {
      function.getContext()->loadDialect<tensor::TensorDialect>();
      refine(input, *shape);
    }
  }
  auto hasBatch = [&](Type type) {
    ArrayRef<int64_t> shape = cast<TensorType>(type).getShape();
    return !shape.empty() && shape.front() == options.batch;
  };
  if (options.batch && !entries && llvm::none_of(function.front().getArgumentTypes(), hasBatch))
    return emitError(function.getLoc())
           << "--batch is " << *options.batch << ", but no input has a first size that can be that";
  return success();
}

/// Returns each result in its most exact type.
static void updateSignature(func::FuncOp function) {
  Operation &end = function.front().back();
  for (OpOperand &result : end.getOpOperands())
    while (auto view = result.get().getDefiningOp<tensor::CastOp>()) {
      if (isDynamic(view.getSource().getType()))
        break;
      result.set(view.getSource());
      if (view->use_empty())
        view.erase();
    }
  function.setType(FunctionType::get(function.getContext(), function.front().getArgumentTypes(),
                                     end.getOperandTypes()));
}

static Operation *findDynamicOp(func::FuncOp function) {
  Operation *found = nullptr;
  function.walk([&](Operation *op) {
    found = llvm::any_of(op->getResultTypes(), isDynamic) ? op : nullptr;
    return found ? WalkResult::interrupt() : WalkResult::advance();
  });
  return found;
}

static LogicalResult inferTosaShapes(func::FuncOp function) {
  if (!function.getContext()->getLoadedDialect<tosa::TosaDialect>())
    return success();
  auto passes = PassManager::on<func::FuncOp>(function.getContext());
  passes.enableVerifier(false);
  passes.addPass(tosa::createTosaInferShapesPass());
  return passes.run(function);
}

/// linalg and `tensor` find static shapes by canonicalisation. TOSA's ops take no part in it,
/// because their folders take `Inf * 0` for 0.
static void foldDynamicSizes(func::FuncOp function) {
  MLIRContext *context = function.getContext();
  RewritePatternSet patterns(context);
  for (Dialect *dialect : context->getLoadedDialects())
    dialect->getCanonicalizationPatterns(patterns);
  for (RegisteredOperationName op : context->getRegisteredOperations())
    if (!isa<tosa::TosaDialect>(op.getDialect()))
      op.getCanonicalizationPatterns(patterns, context);
  // Whatever it leaves dynamic is reported afterwards. A round may leave more for the next.
  FrozenRewritePatternSet frozen(std::move(patterns));
  auto config = GreedyRewriteConfig().setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
  bool changed = true;
  for (int round = 0; changed && round < 10; ++round) {
    SmallVector<Operation *> ops;
    function.getBody().walk([&](Operation *op) {
      if (!isTosa(op))
        ops.push_back(op);
    });
    std::ignore = applyOpPatternsGreedily(ops, frozen, config, &changed);
  }
}

static LogicalResult verifySizes(Location loc, TypeRange types) {
  for (Type type : types) {
    auto tensor = dyn_cast<TensorType>(type);
    if (isDynamic(type))
      return emitError(loc) << "the sizes of " << type << " do not follow from the inputs' shapes";
    uint64_t elements = 1;
    for (uint64_t size : tensor ? tensor.getShape() : ArrayRef<int64_t>())
      elements = llvm::SaturatingMultiply(elements, size);
    if (elements == 0)
      return emitError(loc) << type << " has a size of zero";
    if (!llvm::isUInt<31>(elements))
      return emitError(loc) << type << " has 2^31 elements or more";
  }
  return success();
}

/// Gives the ops the shapes that follow from those of the inputs.
static LogicalResult inferShapes(func::FuncOp function) {
  updateSignature(function);
  if (failed(inferTosaShapes(function)))
    return failure();
  updateSignature(function);
  if (failed(verify(function)))
    return failure();
  if (findDynamicOp(function))
    foldDynamicSizes(function);
  updateSignature(function);
  return verify(function);
}

/// An op that takes an open first size for a number to compute with, or null.
static Operation *findOpThatCountsEntries(func::FuncOp function) {
  llvm::SetVector<Operation *> counts;
  function.walk([&](tensor::DimOp op) {
    if (op.getConstantIndex() == 0 && hasOpenFirstSize(op.getSource().getType()))
      counts.insert(op);
  });
  for (size_t next = 0; next < counts.size(); ++next)
    for (Operation *user : counts[next]->getUsers()) {
      if (isa<arith::SIToFPOp, arith::UIToFPOp, linalg::LinalgOp, linalg::YieldOp>(user))
        return user;
      if (isa<arith::ArithDialect>(user->getDialect()) && !isa<arith::CmpIOp>(user))
        counts.insert(user);
    }
  return nullptr;
}

/// Where the model combines the entries along an open first axis, if it does.
static std::optional<Location> findCombinedEntries(func::FuncOp function,
                                                   const ReadOptions &options) {
  if (llvm::none_of(function.getArgumentTypes(), hasOpenFirstSize))
    return std::nullopt;
  if (Operation *op = findOpThatCountsEntries(function))
    return op->getLoc();
  OwningOpRef<func::FuncOp> probe = function.clone();
  // A model that fails for other sizes has one entry built in, whatever its type says. Any fault
  // that it has for the size in the options is reported later.
  ScopedDiagnosticHandler quiet(function.getContext(), [](Diagnostic &) {});
  if (failed(bindInputs(*probe, options, probedEntries)) || failed(inferShapes(*probe)) ||
      findDynamicOp(*probe))
    return std::nullopt;
  Operation *op = findOpThatCombinesEntries(*probe);
  return op ? std::optional(op->getLoc()) : std::nullopt;
}

LogicalResult bindShapes(func::FuncOp function, const ReadOptions &options) {
  if (std::optional<Location> where = findCombinedEntries(function, options)) {
    if (!options.batch && options.inputShapes.empty())
      return emitError(*where,
                       "this op may combine the entries along an input's dynamic first axis, "
                       "so that axis is no batch: give its size with --batch or --input-shape");
    function->setAttr(combinesEntriesAttrName, UnitAttr::get(function.getContext()));
  }
  bool isOpen = findDynamicOp(function) || llvm::any_of(function.getArgumentTypes(), isDynamic);
  if (failed(bindInputs(function, options, std::nullopt)) ||
      failed(verifySizes(function.getLoc(), function.front().getArgumentTypes())) ||
      (isOpen && failed(inferShapes(function))))
    return failure();
  WalkResult walk = function.walk(
      [](Operation *op) { return WalkResult(verifySizes(op->getLoc(), op->getResultTypes())); });
  return failure(walk.wasInterrupted());
}

} // namespace accel::reader
