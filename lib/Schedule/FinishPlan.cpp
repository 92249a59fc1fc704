// The decisions that depend on a stage's neighbours, and so wait until all stages are known.
#include "Planner.h"
#include "accel/Target/Tuning.h"

namespace accel::schedule {
namespace {

/// A conv whose input trickles in, from the vector unit or a link, starts on the rows that it has.
/// Only the output rows that fit the accumulators together can do so.
void startEagerly(const Profile &profile, const Plan &plan, Stage::Member &member) {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[member.layer];
  const LayerProfile &work = profile.layers[member.layer];
  if (!std::holds_alternative<Conv>(layer.work) || !plan.tensors[layer.output].planar)
    return;
  bool trickles = llvm::any_of(work.reads, [&](Read read) {
    double vector = 0;
    for (int32_t tensor = read.tensor;
         plan.tensors[tensor].planar && plan.tensors[tensor].lines > 0;) {
      const LayerProfile &producer = profile.layers[graph.tensors[tensor].producer];
      vector += producer.vector;
      if (producer.crossesCores || vector > work.matrix * tuning::tricklingShare)
        return true;
      if (producer.vector == 0 || producer.reads.empty())
        break;
      tensor = producer.reads.front().tensor;
    }
    return false;
  });
  if (trickles)
    member.tiling.eagerRows =
        static_cast<int32_t>(2 * accumulatorSlot(graph, layer) / member.tiling.pixels());
}

void shareRing(const Profile &profile, Plan &plan, const Stage &stage,
               const Stage::Member &member) {
  int32_t tensor = ringToShare(profile, stage, member),
          output = profile.graph.layers[member.layer].output;
  Storage &storage = plan.tensors[output];
  if (tensor < 0 || storage.lines == 0 || plan.tensors[tensor].lines == 0 ||
      plan.tensors[tensor].planar != storage.planar)
    return;
  storage.replaces = tensor;
  int32_t lines = std::max(storage.lines, plan.tensors[tensor].lines);
  for (int32_t sharer = output; sharer >= 0; sharer = plan.tensors[sharer].replaces)
    plan.tensors[sharer].lines = lines;
}

/// An element-wise layer overwrites an operand of its own size that nothing else still reads.
void workInPlace(const Profile &profile, Plan &plan, const Stage &stage,
                 const Stage::Member &member) {
  const Graph &graph = profile.graph;
  const Layer &layer = graph.layers[member.layer];
  Storage &storage = plan.tensors[layer.output];
  for (Read read : profile.layers[member.layer].reads) {
    const Storage &source = plan.tensors[read.tensor];
    // In a striped stage, an earlier reader may come back to lines that this layer has passed.
    auto comesBack = [&](const Stage::Member &other) {
      return &other != &member && member.progress.size() > 1 &&
             llvm::any_of(profile.layers[other.layer].reads,
                          [&](Read r) { return r.tensor == read.tensor; });
    };
    if (mayOverwrite(profile, member.layer, read) &&
        source.lines == graph.tensors[read.tensor].lines() &&
        storage.lines == graph.outputOf(layer).lines() && source.planar == storage.planar &&
        (source.resident || source.stage == storage.stage) &&
        llvm::none_of(stage.members, comesBack))
      storage.replaces = read.tensor;
  }
  if (storage.replaces < 0 && member.progress.size() > 1)
    shareRing(profile, plan, stage, member);
}

} // namespace

void finishPlan(const Profile &profile, Plan &plan) {
  const Graph &graph = profile.graph;
  llvm::sort(plan.stages, [](const Stage &a, const Stage &b) {
    return a.members.back().layer < b.members.back().layer;
  });
  for (auto [index, stage] : llvm::enumerate(plan.stages))
    for (Stage::Member &member : stage.members) {
      plan.tensors[graph.layers[member.layer].output].stage = static_cast<int32_t>(index);
      startEagerly(profile, plan, member);
      workInPlace(profile, plan, stage, member);
    }
}

} // namespace accel::schedule
