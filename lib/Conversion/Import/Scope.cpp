// Which ops a pass imports: all, or only those that an export gives back as they were.
#include "Normalizations.h"
#include "Unroll.h"

#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Fusion.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace accel {

/// On a function of which `importLayers` has left a part.
static constexpr StringLiteral partlyImportedAttrName = "accel.partly_imported";

static LogicalResult importOps(FunctionOpInterface function,
                               std::optional<ArrayRef<Operation *>> only) {
  RewritePatternSet patterns(function.getContext());
  populateTosaToAccelPatterns(patterns, function);
  populateLinalgToAccelPatterns(patterns, function);
  return importWith(function, std::move(patterns), only);
}

LogicalResult importFunction(FunctionOpInterface function) {
  function->removeAttr(partlyImportedAttrName);
  dissolveLayers(function);
  auto isImported = [](Operation &op) {
    return isAccel(&op) || isa<arith::ConstantOp>(op) || op.hasTrait<OpTrait::IsTerminator>();
  };
  if (llvm::all_of(function.getFunctionBody().getOps(), isImported))
    return success();
  unrollLoops(function);
  return importOps(function, std::nullopt);
}

static SmallVector<Operation *> opsOf(FunctionOpInterface function) {
  SmallVector<Operation *> ops;
  function.getFunctionBody().walk<WalkOrder::PreOrder>([&](Operation *op) { ops.push_back(op); });
  return ops;
}

template <typename Op>
static bool contains(Operation *op) {
  return op->walk([](Op) { return WalkResult::interrupt(); }).wasInterrupted();
}

/// Whether the importers would rebuild `op` from ops of other kinds.
static bool isTakenApart(Operation *op, const DenseSet<Operation *> &constants) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return isa<tosa::Conv3DOp, tosa::GatherOp, tosa::MatMulOp, tosa::ResizeOp, tosa::ReverseOp,
               tosa::TileOp, tosa::TransposeConv2DOp>(op);
  if (linalg::isaConvolutionOpInterface(structured)) {
    auto dims = linalg::inferConvolutionDims(structured); // It fails on a quantised conv.
    return succeeded(dims) ? dims->outputImage.size() > 2 : isa<linalg::Conv3DNdhwcDhwcfQOp>(op);
  }
  if (linalg::isaContractionOpInterface(structured))
    return !constants.contains(op->getOperand(1).getDefiningOp());
  return contains<tensor::ExtractOp>(op) && contains<linalg::IndexOp>(op);
}

static bool isFeatureMapType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() >= 4;
}

/// Whether `op` is a matmul of integers with constant weights, or finishes one of `dense`.
static bool isDense(Operation *op, const DenseSet<Operation *> &constants,
                    const DenseSet<Operation *> &dense) {
  if (auto matmul = dyn_cast<tosa::MatMulOp>(op))
    return elementOf(matmul).isInteger() && constants.contains(matmul.getB().getDefiningOp());
  return isa<tosa::AddOp, tosa::ClampOp, tosa::RescaleOp, tosa::ReshapeOp>(op) &&
         dense.contains(op->getOperand(0).getDefiningOp());
}

LogicalResult importLayers(FunctionOpInterface function, bool forBackEnd) {
  dissolveLayers(function);
  SmallVector<Operation *> ops = opsOf(function);
  DenseSet<Operation *> constants, dense, normalizations, wanted;
  for (Block &block : function.getFunctionBody())
    normalizations.insert_range(findNormalizations(block));
  for (Operation *op : ops)
    if (llvm::all_of(op->getOperands(),
                     [&](Value x) { return constants.contains(x.getDefiningOp()); }))
      constants.insert(op);
    else if (forBackEnd && isDense(op, constants, dense))
      dense.insert(op);
  for (Operation *op : llvm::reverse(ops)) {
    bool isLayer = (llvm::any_of(op->getOperandTypes(), isFeatureMapType) ||
                    llvm::any_of(op->getResultTypes(), isFeatureMapType)) &&
                   !isTakenApart(op, constants) && !normalizations.contains(op);
    if (constants.contains(op)
            ? (forBackEnd && op->getNumOperands() > 0) ||
                  llvm::any_of(op->getUsers(),
                               [&](Operation *user) { return wanted.contains(user); })
            : (isLayer || dense.contains(op)) && !op->hasTrait<OpTrait::IsTerminator>())
      wanted.insert(op);
    else if (isa_and_present<tosa::TosaDialect, linalg::LinalgDialect>(op->getDialect()) &&
             op->getNumResults() > 0 && !constants.contains(op))
      function->setAttr(partlyImportedAttrName, UnitAttr::get(function.getContext()));
  }
  llvm::erase_if(ops, [&](Operation *op) { return !wanted.contains(op); });
  return importOps(function, ops);
}

LogicalResult importRestFor(FunctionOpInterface function, StandardDialect dialect) {
  if (!function->removeAttr(partlyImportedAttrName))
    return success();
  SmallVector<Operation *> ops = opsOf(function);
  llvm::erase_if(ops, [&](Operation *op) {
    return isa_and_present<tosa::TosaDialect>(op->getDialect()) ==
           (dialect == StandardDialect::Tosa);
  });
  return importOps(function, ops);
}

} // namespace accel
