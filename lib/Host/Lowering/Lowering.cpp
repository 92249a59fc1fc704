#include "Lowering.h"

#include "accel/Dialect/Accel/Queries.h"
#include "accel/Host/LowerTosa.h"
#include "accel/Reader/Nesting.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVMPass.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/MathToFuncs/MathToFuncs.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Pipelines/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Verifier.h"
#include "mlir/InitAllDialects.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/MemoryBufferRef.h"

using namespace mlir;

namespace accel::host {

Segment::Segment() : context(MLIRContext::Threading::DISABLED) {
  registerAllDialects(context);
  context.loadDialect<bufferization::BufferizationDialect, linalg::LinalgDialect, LLVM::LLVMDialect,
                      tensor::TensorDialect, tosa::TosaDialect>();
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
    if (diagnostic.getSeverity() == DiagnosticSeverity::Error && error.message.empty())
      error = {layerName(diagnostic.getLocation()), diagnostic.str()};
  });
}

/// Only the body of `main` is kept, without discardable attributes: those of a module, a function
/// or an op could steer the lowering.
LogicalResult Segment::load(StringRef source) {
  Location loc = UnknownLoc::get(&context);
  if (isBytecode(llvm::MemoryBufferRef(source, "segment")))
    return emitError(loc, "expected the text of an MLIR module");
  if (failed(verifyNesting(source, StringAttr::get(&context), defaultNestingLimit)))
    return failure();
  // The lexer needs a terminating zero.
  OwningOpRef<ModuleOp> parsed = parseSourceString<ModuleOp>(source.str(), &context);
  if (!parsed)
    return failure();
  auto main = parsed->lookupSymbol<func::FuncOp>("main");
  if (!main || !llvm::hasSingleElement(*parsed->getBody()) || !main.getBody().hasOneBlock())
    return emitError(loc, "expected one function, 'main', of one block");
  signature = main.getFunctionType();
  if (failed(verifySource(main)))
    return failure();
  module = ModuleOp::create(loc);
  function = func::FuncOp::create(main.getLoc(), functionName, signature);
  module->push_back(function);
  function.getBody().takeBody(main.getBody());
  function.getBody().walk(
      [&](Operation *op) { op->setDiscardableAttrs(ArrayRef<NamedAttribute>()); });
  return verify(*module);
}

static LogicalResult decomposeSoftmaxes(func::FuncOp function) {
  IRRewriter rewriter(function.getContext());
  return failure(function
                     .walk([&](linalg::SoftmaxOp op) {
                       FailureOr<SmallVector<Value>> results = op.decomposeOperation(rewriter);
                       if (succeeded(results))
                         rewriter.replaceOp(op, *results);
                       return WalkResult(LogicalResult(results));
                     })
                     .wasInterrupted());
}

/// Once TOSA is lowered, the ops say what is unsigned, and `arith` wants signless types.
static void dropSignedness(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [](IntegerType type) { return IntegerType::get(type.getContext(), type.getWidth()); });
  replacer.addReplacement([&](DenseIntElementsAttr attr) -> Attribute {
    return attr.bitcast(replacer.replace(attr.getElementType()));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true, /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

static MemRefType bufferFor(Value tensor) {
  return MemRefType::get(shapeOf(tensor), typeOf(tensor).getElementType());
}

/// LLVM takes long to compile a constant with more elements than this.
static constexpr int64_t smallConstantSize = 64;

/// The bytes of a large constant, if they are laid out as in a buffer.
static ArrayRef<char> largeDataOf(arith::ConstantOp op) {
  auto type = dyn_cast<RankedTensorType>(op.getType());
  if (!type || type.getNumElements() <= smallConstantSize || type.getElementType().isIndex() ||
      !llvm::is_contained({8U, 16U, 32U, 64U}, type.getElementTypeBitWidth()))
    return {};
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(op.getValue()))
    return resource.getData();
  auto dense = cast<DenseElementsAttr>(op.getValue());
  return dense.isSplat() ? ArrayRef<char>() : dense.getRawData();
}

/// Makes `function` read and write the caller's buffers, and gives the constants among them.
static std::vector<ArrayRef<char>> passBuffers(func::FuncOp function) {
  Block &body = function.front();
  auto builder = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &body);
  for (BlockArgument input : body.getArguments()) {
    auto tensor =
        bufferization::ToTensorOp::create(builder, input.getType(), input, /*restrict=*/true);
    input.replaceAllUsesExcept(tensor, tensor);
    input.setType(bufferFor(tensor));
  }
  Operation *terminator = body.getTerminator();
  builder.setInsertionPoint(terminator);
  for (Value result : terminator->getOperands())
    bufferization::MaterializeInDestinationOp::create(
        builder, Type(), result, body.addArgument(bufferFor(result), function.getLoc()),
        /*restrict=*/true, /*writable=*/true);
  terminator->setOperands({});
  std::vector<ArrayRef<char>> constants;
  function.walk([&](arith::ConstantOp op) {
    if (ArrayRef<char> data = largeDataOf(op); !data.empty()) {
      constants.push_back(data);
      builder.setInsertionPointToStart(&body);
      op.replaceAllUsesWith(bufferization::ToTensorOp::create(
                                builder, op.getType(), body.addArgument(bufferFor(op), op.getLoc()),
                                /*restrict=*/true)
                                .getResult());
      op.erase();
    }
  });
  body.addArgument(MemRefType::get({StatusWords}, builder.getI64Type()), function.getLoc());
  function.setFunctionType(builder.getFunctionType(body.getArgumentTypes(), {}));
  return constants;
}

/// A large splat takes a few bytes of text, and would take all of its size in LLVM.
static void fillSplats(func::FuncOp function) {
  IRRewriter rewriter(function.getContext());
  function.walk([&](arith::ConstantOp op) {
    auto splat = dyn_cast<SplatElementsAttr>(op.getValue());
    if (!splat || splat.getNumElements() <= smallConstantSize)
      return;
    rewriter.setInsertionPoint(op);
    Value element =
        arith::ConstantOp::create(rewriter, op.getLoc(), splat.getSplatValue<TypedAttr>());
    Value empty = tensor::EmptyOp::create(rewriter, op.getLoc(), op.getType(), ValueRange());
    rewriter.replaceOpWithNewOp<linalg::FillOp>(op, element, empty);
  });
}

/// A strided `memref.copy` would call a support library.
static void copyWithLoops(func::FuncOp function) {
  IRRewriter rewriter(function.getContext());
  function.walk([&](memref::CopyOp op) {
    rewriter.setInsertionPoint(op);
    rewriter.replaceOpWithNewOp<linalg::CopyOp>(op, op.getSource(), op.getTarget());
  });
}

/// LLVM has no intrinsics for these, and upstream's `log(1 + x)` and `exp(x) - 1` cancel.
static LogicalResult callLibraryNearZero(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateMathToLibmConversionPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal(
      [](Operation *op) { return !isa<math::Log1pOp, math::ExpM1Op>(op); });
  return applyPartialConversion(module, target, std::move(patterns));
}

template <typename... Passes>
static LogicalResult runPasses(Operation *op, Passes... passes) {
  PassManager manager(op->getName(), PassManager::Nesting::Implicit);
  manager.enableVerifier(false);
  (manager.addPass(std::move(passes)), ...);
  return failure(failed(manager.run(op)) || failed(verify(op)));
}

LogicalResult Segment::lowerToLoops() {
  // A `for` loop of the source may have bounds that come from data, so its trips are counted too.
  // The pass for that would fold TOSA's ops, so it comes after them.
  bool hasLoops =
      function.walk([](scf::ForOp) { return WalkResult::interrupt(); }).wasInterrupted();
  if (failed(decomposeSoftmaxes(function)) || failed(lowerTosa(function)) ||
      (hasLoops && failed(runPasses(function, createForToWhileLoopPass()))))
    return failure();
  dropSignedness(*module);
  constants = passBuffers(function);
  if (failed(runPasses(*module, createReconcileUnrealizedCastsPass(),
                       createConvertElementwiseToLinalgPass(), createCanonicalizerPass(),
                       createLinalgElementwiseOpFusionPass(), createCSEPass())))
    return failure();
  fillSplats(function);
  if (failed(runPasses(
          *module, bufferization::createOneShotBufferizePass({.allowReturnAllocsFromLoops = true}),
          createCanonicalizerPass())) ||
      failed(verifyMemory(function)))
    return failure();
  copyWithLoops(function);
  if (failed(runPasses(*module, createConvertLinalgToLoopsPass(), createLowerAffinePass(),
                       arith::createArithExpandOpsPass())))
    return failure();
  FailureOr<std::vector<Check>> inserted = insertChecks(function);
  checks = inserted.value_or(std::vector<Check>());
  return inserted;
}

LogicalResult Segment::lowerToLLVM() {
  PassManager deallocation(&context, ModuleOp::getOperationName(), PassManager::Nesting::Implicit);
  bufferization::buildBufferDeallocationPipeline(deallocation, {});
  deallocation.addPass(bufferization::createOptimizeAllocationLivenessPass());
  if (failed(deallocation.run(*module)) || failed(callLibraryNearZero(*module)))
    return failure();
  function->setAttr("llvm.bareptr", UnitAttr::get(&context));
  LogicalResult converted = runPasses(
      *module, memref::createExpandStridedMetadataPass(), createLowerAffinePass(),
      // A processor's own bf16 instructions flush small values to zero.
      math::createMathExtendToSupportedTypes({.extraTypeStrs = {"f16"}, .targetTypeStr = "f32"}),
      arith::createArithEmulateUnsupportedFloats(
          {.sourceTypeStrs = {"bf16"}, .targetTypeStr = "f32"}),
      createConvertMathToFuncs(), createConvertMathToLLVMPass(), createConvertMathToLibmPass(),
      arith::createArithExpandOpsPass({.includeBf16 = true}), createSCFToControlFlowPass(),
      createFinalizeMemRefToLLVMConversionPass({.useGenericFunctions = true}),
      createConvertFuncToLLVMPass(), createConvertIndexToLLVMPass(),
      createArithToLLVMConversionPass(), createConvertControlFlowToLLVMPass(),
      createUBToLLVMConversionPass(), createReconcileUnrealizedCastsPass());
  auto verifyConverted = [](Operation *op) -> WalkResult {
    if (isa<LLVM::LLVMDialect>(op->getDialect()) || isa<ModuleOp, UnrealizedConversionCastOp>(op))
      return success();
    return emitError(op->getLoc(), "MLIR has no lowering of ") << op->getName();
  };
  return failure(failed(converted) || module->walk(verifyConverted).wasInterrupted());
}

LogicalResult Segment::lower(StringRef source) {
  return failure(failed(load(source)) || failed(lowerToLoops()) || failed(lowerToLLVM()));
}

} // namespace accel::host
