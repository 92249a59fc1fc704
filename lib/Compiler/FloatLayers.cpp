// Says what the float layers of a quantised model cost.
#include "Steps.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Runtime/Statistics.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accel {

void remarkOnFloatLayers(func::FuncOp function, const schedule::Draft &draft) {
  bool hasIntegerConvs = false, hasFloats = false;
  for (LayerOp layer : function.getOps<LayerOp>()) {
    Operation *root = layer.getRoot();
    bool isFloat = elementOf(root->getOperands().back()).isFloat();
    hasIntegerConvs |= !isFloat && llvm::isa<GroupedConvOp>(root);
    hasFloats |= isFloat && llvm::isa<ComputeOpInterface, ActivationOp>(root);
  }
  if (!hasIntegerConvs || !hasFloats)
    return;
  Statistics statistics = computeStatistics(draft.program, draft.timeline);
  llvm::MapVector<StringRef, int64_t> cyclesByName;
  for (const LayerStatistics &layer : statistics.layers)
    if (isFloat(parseEnum<ElementType>(layer.type).value_or(ElementType::I8)))
      cyclesByName[layer.name] += layer.cycles;
  auto layers = cyclesByName.takeVector();
  llvm::stable_sort(layers, [](const auto &a, const auto &b) { return a.second > b.second; });
  int64_t cycles = llvm::sum_of(llvm::make_second_range(layers));

  constexpr size_t mostNames = 5;
  InFlightDiagnostic remark = emitRemark(function.getLoc());
  remark << llvm::formatv(
                "float layers of this quantised model take {0:N} cycles, {1:P1} of the run: ",
                cycles, static_cast<double>(cycles) / static_cast<double>(statistics.cycles))
                .str();
  llvm::interleaveComma(ArrayRef(layers).take_front(mostNames), remark, [&](const auto &layer) {
    remark << llvm::formatv("{0} ({1:N})", layer.first, layer.second).str();
  });
  if (layers.size() > mostNames)
    remark << ", and " << layers.size() - mostNames << " more, which the report lists";
}

} // namespace accel
