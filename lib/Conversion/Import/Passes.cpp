// The import passes, and the import that other passes start with.
#include "accel/Conversion/Import.h"
#include "accel/Dialect/Accel/Queries.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace accel {

#define GEN_PASS_DEF_CONVERTLINALGTOACCEL
#define GEN_PASS_DEF_CONVERTTOSATOACCEL
#define GEN_PASS_DEF_IMPORT
#define GEN_PASS_DEF_SIMPLIFY
#include "accel/Conversion/ImportPasses.h.inc"

namespace {
template <auto Populate>
LogicalResult importDialect(FunctionOpInterface function) {
  RewritePatternSet patterns(function.getContext());
  Populate(patterns, function);
  return importWith(function, std::move(patterns));
}

template <typename Generated, auto Run>
struct OnFunctions : Generated {
  void runOnOperation() override {
    if (failed(forEachFunction(this->getOperation(), Run)))
      this->signalPassFailure();
  }
};

struct ConvertTosaToAccel : OnFunctions<impl::ConvertTosaToAccelBase<ConvertTosaToAccel>,
                                        importDialect<populateTosaToAccelPatterns>> {};
struct ConvertLinalgToAccel : OnFunctions<impl::ConvertLinalgToAccelBase<ConvertLinalgToAccel>,
                                          importDialect<populateLinalgToAccelPatterns>> {};
struct Import : OnFunctions<impl::ImportBase<Import>, importFunction> {};
struct Simplify : OnFunctions<impl::SimplifyBase<Simplify>, simplifyFunction> {};

} // namespace

void registerImportDependencies(DialectRegistry &registry) {
  registry.insert<AccelDialect, arith::ArithDialect, linalg::LinalgDialect>();
}

} // namespace accel
