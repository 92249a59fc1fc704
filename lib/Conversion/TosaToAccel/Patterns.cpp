#include "Patterns.h"

#include "accel/Conversion/Import.h"
#include "accel/Conversion/Normalizations.h"

using namespace mlir;

namespace accel {

namespace {
/// A normalisation goes to the host from its maximum on, if the machine could not take that.
class HostSoftmaxes {
public:
  explicit HostSoftmaxes(FunctionOpInterface function) {
    for (Block &block : function.getFunctionBody())
      normalizations.insert_range(findNormalizations(block));
  }

  /// Ops must be asked about in order: a maximum that is still there then stays on the host.
  bool claim(Operation *op) {
    auto isOnHost = [&](Value operand) {
      Operation *source = operand.getDefiningOp();
      return claimed.contains(source) ||
             (isa_and_present<tosa::ReduceMaxOp>(source) && normalizations.contains(source));
    };
    if (normalizations.contains(op) &&
        (widensInput(op) || llvm::any_of(op->getOperands(), isOnHost)))
      claimed.insert(op);
    return claimed.contains(op);
  }

private:
  /// The host takes the narrow input of an integer softmax over the last axis, in any layout.
  static bool widensInput(Operation *op) {
    return isa<tosa::RescaleOp>(op) && llvm::any_of(op->getUsers(), [](Operation *user) {
             auto maximum = dyn_cast<tosa::ReduceMaxOp>(user);
             return maximum && maximum.getAxis() + 1 == shapeOf(maximum.getInput()).size();
           });
  }

  DenseSet<Operation *> normalizations, claimed;
};

struct ImportPattern : RewritePattern {
  ImportPattern(MLIRContext *context, StringRef name, TosaImport import,
                std::shared_ptr<HostSoftmaxes> softmaxes)
      : RewritePattern(name, /*benefit=*/1, context), import(std::move(import)),
        softmaxes(std::move(softmaxes)) {}

  LogicalResult matchAndRewrite(Operation *op, PatternRewriter &rewriter) const override {
    if (softmaxes->claim(op))
      return rewriter.notifyMatchFailure(op, "a softmax goes to the host as a whole");
    if (!isImportable(op))
      return rewriter.notifyMatchFailure(op, "has a shape or a type that the machine has not");
    ImportBuilder builder(rewriter, op);
    Imported result = import(op, builder);
    return result.value ? builder.replace(result.value)
                        : rewriter.notifyMatchFailure(op, result.reason);
  }

  TosaImport import;
  std::shared_ptr<HostSoftmaxes> softmaxes;
};
} // namespace

void populateTosaToAccelPatterns(RewritePatternSet &patterns, FunctionOpInterface function) {
  if (!patterns.getContext()->getLoadedDialect<tosa::TosaDialect>())
    return;
  populateTosaWideningPatterns(patterns);
  TosaImports imports;
  addElementwiseImports(imports);
  addLayoutImports(imports);
  addTensorImports(imports);
  auto softmaxes = std::make_shared<HostSoftmaxes>(function);
  for (const auto &[name, import] : imports)
    patterns.add<ImportPattern>(patterns.getContext(), name, import, softmaxes);
}

} // namespace accel
