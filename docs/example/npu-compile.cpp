// A compiler for another machine, which borrows accel's channel passes. The machine has 32 lanes,
// an op of its own, and a library that runs convs. All other work goes on to linalg.
#include "accel/Conversion/Export.h"
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Transforms/ChooseLayouts.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;

namespace npu {

constexpr int64_t lanes = 32;

/// Stands for any op that accel does not know. It sees its tensors in the source's layout.
struct DenoiseOp : Op<DenoiseOp, OpTrait::OneOperand, OpTrait::OneResult> {
  using Op::Op;
  static StringRef getOperationName() { return "npu.denoise"; }
  static ArrayRef<StringRef> getAttributeNames() { return {}; }
};

struct NpuDialect : Dialect {
  explicit NpuDialect(MLIRContext *context)
      : Dialect(getDialectNamespace(), context, TypeID::get<NpuDialect>()) {
    addOperations<DenoiseOp>();
  }
  static StringRef getDialectNamespace() { return "npu"; }
};

/// On this machine a shift matrix costs four times what a weight tile does.
struct Costs : accel::LayoutCostModel {
  double convCost(int64_t tiles, int64_t pixels, accel::ElementType) const override {
    return static_cast<double>(tiles * pixels);
  }
  double shiftCost(int64_t tiles, int64_t pixels, accel::ElementType type) const override {
    return 4 * convCost(tiles, pixels, type);
  }
  double vectorCost(int64_t steps, accel::ElementType) const override {
    return static_cast<double>(steps) / 8;
  }
  double memoryCost(int64_t bytes) const override { return static_cast<double>(bytes) / 64; }
};

/// Calls the library for `conv`. Each call gets a declaration that says which weight tiles to run.
void lowerToCall(accel::GroupedConvOp conv, SymbolTable &symbols) {
  OpBuilder builder(conv);
  auto type = builder.getFunctionType(conv->getOperandTypes(), conv->getResultTypes());
  auto callee = func::FuncOp::create(conv.getLoc(), "npu_conv", type, conv->getAttrs());
  callee.setPrivate();
  SmallVector<Attribute> tiles;
  for (const std::vector<int32_t> &inputRows : accel::weightsOf(conv).lanes.liveTiles(lanes))
    tiles.push_back(builder.getDenseI32ArrayAttr(inputRows));
  callee->setAttr("live_tiles", builder.getArrayAttr(tiles));
  symbols.insert(callee);
  conv->replaceAllUsesWith(
      func::CallOp::create(builder, conv.getLoc(), callee, conv->getOperands()));
  conv.erase();
}

LogicalResult compile(func::FuncOp function, SymbolTable &symbols) {
  Costs costs;
  if (failed(
          accel::chooseLayouts(function, {.name = "npu", .lanes = lanes}, {.costModel = &costs})))
    return failure();
  function.walk([&](accel::GroupedConvOp conv) { lowerToCall(conv, symbols); });
  // This also evaluates the arranged weights that the calls take.
  RewritePatternSet patterns(function.getContext());
  accel::populateAccelToLinalgPatterns(patterns);
  return accel::exportWith(function, std::move(patterns));
}

} // namespace npu

int main(int argc, char **argv) {
  if (argc != 2) {
    llvm::errs() << "usage: npu-compile model.mlir\n";
    return 1;
  }
  DialectRegistry registry;
  registry.insert<npu::NpuDialect, arith::ArithDialect, func::FuncDialect, linalg::LinalgDialect,
                  math::MathDialect, tensor::TensorDialect, tosa::TosaDialect>();
  accel::registerImportDependencies(registry);
  MLIRContext context(registry);
  context.loadAllAvailableDialects();

  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler diagnostics(sources, &context);
  OwningOpRef<ModuleOp> module = parseSourceFile<ModuleOp>(argv[1], sources, &context);
  if (!module)
    return 1;
  SymbolTable symbols(*module);
  for (func::FuncOp function : llvm::to_vector(module->getOps<func::FuncOp>()))
    if (!function.isExternal() && failed(npu::compile(function, symbols)))
      return 1;
  module->print(llvm::outs());
  return 0;
}
