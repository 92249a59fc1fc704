// The import passes, and the import that other passes start with.
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Ops.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace accel {
#define GEN_PASS_DEF_CONVERTLINALGTOACCEL
#define GEN_PASS_DEF_CONVERTTOSATOACCEL
#define GEN_PASS_DEF_SIMPLIFY
#define GEN_PASS_REGISTRATION
#include "accel/Conversion/ImportPasses.h.inc"
} // namespace accel

using namespace mlir;

namespace accel {

namespace {
struct ConvertTosaToAccel : impl::ConvertTosaToAccelBase<ConvertTosaToAccel> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateTosaToAccelPatterns(patterns, getOperation());
    if (failed(importWith(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

struct ConvertLinalgToAccel : impl::ConvertLinalgToAccelBase<ConvertLinalgToAccel> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    populateLinalgToAccelPatterns(patterns, getOperation());
    if (failed(importWith(getOperation(), std::move(patterns))))
      signalPassFailure();
  }
};

struct Simplify : impl::SimplifyBase<Simplify> {
  void runOnOperation() override {
    if (failed(simplifyFunction(getOperation())))
      signalPassFailure();
  }
};
} // namespace

LogicalResult importFunction(func::FuncOp function) {
  auto isImported = [](Operation &op) {
    return isa_and_present<AccelDialect>(op.getDialect()) ||
           isa<arith::ConstantOp, func::ReturnOp>(op);
  };
  if (llvm::all_of(function.getOps(), isImported))
    return success();
  RewritePatternSet patterns(function.getContext());
  populateTosaToAccelPatterns(patterns, function);
  populateLinalgToAccelPatterns(patterns, function);
  return importWith(function, std::move(patterns));
}

void registerImportDependencies(DialectRegistry &registry) {
  registry.insert<AccelDialect, arith::ArithDialect, linalg::LinalgDialect>();
}

void registerImportPasses() { registerImportGeneratedPasses(); }

} // namespace accel
