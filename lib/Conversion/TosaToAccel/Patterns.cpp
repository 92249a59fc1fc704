#include "Patterns.h"

#include "accel/Conversion/Import.h"

using namespace mlir;

namespace accel {

namespace {
struct ImportPattern : RewritePattern {
  using Import = std::function<Imported(Operation *, ImportBuilder &)>;

  ImportPattern(MLIRContext *context, StringRef name, Import import)
      : RewritePattern(name, /*benefit=*/1, context), import(std::move(import)) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    if (!isImportable(op))
      return rewriter.notifyMatchFailure(op, "has a shape or a type that the machine has not");
    if (isInHostSoftmax(op))
      return rewriter.notifyMatchFailure(op, "a softmax goes to the host as a whole");
    ImportBuilder builder(rewriter, op);
    Imported result = import(op, builder);
    return result.value ? builder.replace(result.value)
                        : rewriter.notifyMatchFailure(op, result.reason);
  }

  Import import;
};
} // namespace

void addImport(RewritePatternSet &patterns, StringRef name, ImportPattern::Import import) {
  patterns.add<ImportPattern>(patterns.getContext(), name, std::move(import));
}

void populateTosaToAccelPatterns(RewritePatternSet &patterns) {
  if (!patterns.getContext()->getLoadedDialect<tosa::TosaDialect>())
    return;
  populateTosaElementwisePatterns(patterns);
  populateTosaLayoutPatterns(patterns);
  populateTosaTensorPatterns(patterns);
  populateTosaVariancePatterns(patterns);
}

} // namespace accel
