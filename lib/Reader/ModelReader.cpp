#include "Steps.h"

#include "accel/Conversion/OnnxToTosa.h"
#include "accel/Dialect/Accel/Constants.h"
#include "accel/Dialect/Accel/Ops.h"
#include "accel/Host/Crossing.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/IR/TensorInferTypeOpInterfaceImpl.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"

using namespace mlir;

namespace accel {

void registerModelDialects(DialectRegistry &registry) {
  registry.insert<AccelDialect, affine::AffineDialect, arith::ArithDialect, cf::ControlFlowDialect,
                  func::FuncDialect, linalg::LinalgDialect, math::MathDialect,
                  ml_program::MLProgramDialect, quant::QuantDialect, scf::SCFDialect,
                  tensor::TensorDialect, tosa::TosaDialect>();
  tensor::registerInferTypeOpInterfaceExternalModels(registry);
}

static void attachResources(func::FuncOp function, const ReadOptions &options) {
  if (options.resources.empty())
    return;
  AttrTypeWalker walker;
  walker.addWalk([&](DenseResourceElementsAttr attr) {
    if (auto entry = options.resources.find(attr.getRawHandle().getKey().str());
        entry != options.resources.end())
      attr.getRawHandle().getResource()->setBlob(UnmanagedAsmResourceBlob::allocateWithAlign(
          entry->second, llvm::divideCeil(attr.getType().getElementTypeBitWidth(), 8)));
  });
  function.walk([&](Operation *op) { walker.walk(op->getAttrDictionary()); });
}

static LogicalResult verifyKnown(Operation *op) {
  if (!op->isRegistered())
    return emitError(op->getLoc()) << "cannot compile '" << op->getName()
                                   << "': lower the model to TOSA or to linalg on tensors first";
  if (auto custom = dyn_cast<tosa::CustomOp>(op))
    return emitError(op->getLoc())
           << "cannot compile the custom operator '" << custom.getOperatorName()
           << "' (tosa.custom): only its author knows what it computes";
  // Reading a blob in place checks that it is there, and whole.
  DenseResourceElementsAttr blob;
  if (matchPattern(op, m_Constant(&blob)) && !op->use_empty() && isConstant(op->getResult(0)))
    return evaluateConstant(op->getResult(0));
  return success();
}

static LogicalResult verifySignature(func::FuncOp function) {
  if (function.getNumResults() == 0)
    return emitError(function.getLoc()) << "@" << function.getName() << " returns nothing";
  for (auto [side, types] :
       {std::pair{"input", function.getArgumentTypes()}, {"result", function.getResultTypes()}})
    for (auto [index, type] : llvm::enumerate(types))
      if (!isa<TensorType>(type) || !elementTypeOf(cast<TensorType>(type).getElementType()))
        return emitError(function.getLoc()) << side << " " << index << " is " << type
                                            << ", but must be a tensor of i1, i8, i16, i32, i48, "
                                               "i64, ui8, ui16, f16, bf16 or f32";
  return success();
}

LogicalResult verifyPrepared(func::FuncOp function) {
  if (!function.getBody().hasOneBlock() ||
      !llvm::all_of(function.getArgumentTypes(), host::canCross) ||
      !llvm::all_of(function.getResultTypes(), host::canCross))
    return emitError(
        function.getLoc(),
        "expected one block on tensors of static shape: run --accel-prepare-model first");
  return success();
}

FailureOr<func::FuncOp> prepareModel(ModuleOp module, const ReadOptions &options) {
  FailureOr<func::FuncOp> entry = reader::isolateEntry(module, options);
  if (failed(entry))
    return failure();
  attachResources(*entry, options);
  if ((options.hasOnnx && failed(lowerOnnx(*entry))) ||
      entry->walk([](Operation *op) { return WalkResult(verifyKnown(op)); }).wasInterrupted() ||
      failed(reader::stripQuantisedTypes(*entry)) || failed(verifySignature(*entry)) ||
      failed(reader::bindShapes(*entry, options)))
    return failure();
  return entry;
}

FailureOr<Model> readModel(std::unique_ptr<llvm::MemoryBuffer> buffer, MLIRContext &context,
                           const ReadOptions &options) {
  DialectRegistry registry;
  registerModelDialects(registry);
  context.appendDialectRegistry(registry);
  OwningOpRef<ModuleOp> module = reader::parse(std::move(buffer), context, options.limits);
  FailureOr<func::FuncOp> entry =
      module ? prepareModel(*module, options) : FailureOr<func::FuncOp>();
  return failed(entry) ? FailureOr<Model>() : Model{std::move(module), *entry};
}

FailureOr<Model> readModelFile(StringRef path, MLIRContext &context, const ReadOptions &options) {
  auto buffer = llvm::MemoryBuffer::getFileOrSTDIN(path, /*IsText=*/false,
                                                   /*RequiresNullTerminator=*/false);
  if (!buffer)
    return emitError(UnknownLoc::get(&context))
           << "cannot read '" << path << "': " << buffer.getError().message();
  return readModel(std::move(*buffer), context, options);
}

} // namespace accel
