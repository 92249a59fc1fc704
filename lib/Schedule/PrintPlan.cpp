#include "Planner.h"

#include "llvm/Support/FormatVariadic.h"

namespace accel::schedule {

static std::string describe(const Storage &storage, const Tensor &tensor) {
  std::string chip = storage.lines < tensor.lines()
                         ? llvm::formatv("a ring of {0} lines", storage.lines).str()
                     : storage.resident ? "the scratchpad, resident"
                                        : "the scratchpad";
  if (storage.replaces >= 0)
    chip += ", in place";
  return storage.lines == 0 ? "DRAM" : storage.inDram ? chip + ", and DRAM" : chip;
}

static std::string describeWeights(const Tiling &tiling) {
  std::string text = tiling.heldBytes == 0           ? ""
                     : tiling.heldBytes == INT64_MAX ? ", weights held"
                                                     : ", some weights held";
  if (tiling.passRows != 0)
    text += llvm::formatv(" for {0} rows at a time", tiling.passRows);
  if (tiling.matrixShare > 0)
    text += llvm::formatv(", {0:P0} on the matrix unit", tiling.matrixShare);
  return text;
}

void printPlan(const Graph &graph, const Plan &plan, llvm::raw_ostream &stream) {
  for (auto [index, stage] : llvm::enumerate(plan.stages)) {
    const Stage::Member &last = stage.members.back();
    stream << llvm::formatv("stage {0}: core {1}, stripe height {2}\n", index,
                            graph.outputOf(graph.layers[last.layer]).core, tallestStripe(last));
    for (const auto &[number, tiling, progress] : stage.members) {
      const Layer &layer = graph.layers[number];
      const isa::Layer &source = graph.program.layers[layer.source];
      stream << llvm::formatv(
          "  {0} '{1}': tiles of {2}x{3} pixels by {4} lanes{5}{6}; result in {7}\n", source.kind,
          source.name, tiling.lines, tiling.columns, tiling.rows * graph.target().lanes,
          describeWeights(tiling), tiling.limits.streamInput ? ", input streamed" : "",
          describe(plan.tensors[layer.output], graph.outputOf(layer)));
    }
  }
}

} // namespace accel::schedule
