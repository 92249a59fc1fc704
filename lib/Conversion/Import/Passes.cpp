// The import passes, and the import that other passes start with.
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Ops.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace accel {
#define GEN_PASS_DEF_CONVERTLINALGTOACCEL
#define GEN_PASS_DEF_CONVERTTOSATOACCEL
#define GEN_PASS_DEF_IMPORT
#define GEN_PASS_DEF_SIMPLIFY
#define GEN_PASS_REGISTRATION
#include "accel/Conversion/ImportPasses.h.inc"
} // namespace accel

using namespace mlir;

namespace accel {

namespace {
template <auto Populate>
LogicalResult importDialect(FunctionOpInterface function) {
  RewritePatternSet patterns(function.getContext());
  Populate(patterns, function);
  return importWith(function, std::move(patterns));
}

struct ConvertTosaToAccel : impl::ConvertTosaToAccelBase<ConvertTosaToAccel> {
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), importDialect<populateTosaToAccelPatterns>)))
      signalPassFailure();
  }
};

struct ConvertLinalgToAccel : impl::ConvertLinalgToAccelBase<ConvertLinalgToAccel> {
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), importDialect<populateLinalgToAccelPatterns>)))
      signalPassFailure();
  }
};

struct Import : impl::ImportBase<Import> {
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), importFunction)))
      signalPassFailure();
  }
};

struct Simplify : impl::SimplifyBase<Simplify> {
  void runOnOperation() override {
    if (failed(forEachFunction(getOperation(), simplifyFunction)))
      signalPassFailure();
  }
};

} // namespace

void registerImportDependencies(DialectRegistry &registry) {
  registry.insert<AccelDialect, arith::ArithDialect, linalg::LinalgDialect>();
}

void registerImportPasses() { registerImportGeneratedPasses(); }

} // namespace accel
