#include "Patterns.h"

#include "accel/Conversion/Import.h"

using namespace mlir;

namespace accel {

namespace {
struct ImportPattern : RewritePattern {
  ImportPattern(MLIRContext *context, StringRef name, TosaImport import)
      : RewritePattern(name, /*benefit=*/1, context), import(std::move(import)) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    if (!isImportable(op))
      return rewriter.notifyMatchFailure(op, "has a shape or a type that the machine has not");
    ImportBuilder builder(rewriter, op);
    Imported result = import(op, builder);
    return result.value ? builder.replace(result.value)
                        : rewriter.notifyMatchFailure(op, result.reason);
  }

  TosaImport import;
};
} // namespace

void populateTosaToAccelPatterns(RewritePatternSet &patterns, FunctionOpInterface) {
  if (!patterns.getContext()->getLoadedDialect<tosa::TosaDialect>())
    return;
  populateTosaWideningPatterns(patterns);
  TosaImports imports;
  addElementwiseImports(imports);
  addLayoutImports(imports);
  addTensorImports(imports);
  for (const auto &[name, import] : imports)
    patterns.add<ImportPattern>(patterns.getContext(), name, import);
}

} // namespace accel
