// Makes one plan of the best parts of several, by their times on the clock.
#include "Planner.h"

#include <map>
#include <set>

namespace accel::schedule {
namespace {

/// Where a core can change from one plan to another: after a layer, with the same tensors resident.
using Joint = std::pair<int32_t, std::set<int32_t>>;

/// A stage of one of the plans, as a way from one joint to the next.
struct Way {
  Joint from;
  const Plan *plan;
  const Stage *stage;
  int64_t cycles;
};

void addWays(const Profile &profile, const TimedPlan &timed, int32_t core,
             std::multimap<Joint, Way> &ways) {
  const Graph &graph = profile.graph;
  Joint joint = {-1, {}};
  int64_t done = 0;
  for (auto [stage, finish] : llvm::zip_equal(timed.plan.stages, timed.finishes)) {
    if (graph.outputOf(graph.layers[stage.members.front().layer]).core != core)
      continue;
    Way way = {joint, &timed.plan, &stage, std::max<int64_t>(finish - done, 0)};
    done += way.cycles;
    joint.first = stage.members.back().layer;
    std::erase_if(joint.second,
                  [&](int32_t tensor) { return profile.lastReader[tensor] <= joint.first; });
    for (const Stage::Member &member : stage.members)
      if (int32_t output = graph.layers[member.layer].output; timed.plan.tensors[output].resident)
        joint.second.insert(output);
    // Of two equal stages, the later plan's time counts, so that a lucky one is not taken twice.
    auto [first, last] = ways.equal_range(joint);
    auto known = std::find_if(first, last, [&](const auto &entry) {
      return entry.second.from == way.from && entry.second.stage->members == stage.members;
    });
    if (known != last)
      known->second = std::move(way);
    else
      ways.emplace(joint, std::move(way));
  }
}

} // namespace

Plan stitchPlans(const Profile &profile, llvm::ArrayRef<TimedPlan> plans) {
  Plan result = {{}, plans.front().plan.tensors};
  for (int32_t core = 0; core < std::ssize(profile.cores); ++core) {
    std::multimap<Joint, Way> ways;
    for (const TimedPlan &timed : plans)
      addWays(profile, timed, core, ways);
    std::map<Joint, std::pair<int64_t, const Way *>> fastest = {{{-1, {}}, {0, nullptr}}};
    for (const auto &[to, way] : ways) {
      int64_t cycles = fastest.at(way.from).first + way.cycles;
      if (auto [best, isNew] = fastest.try_emplace(to, cycles, &way); cycles < best->second.first)
        best->second = {cycles, &way};
    }
    // Tensors for other cores may be resident at the end, and any of them will do.
    auto ends =
        llvm::make_range(fastest.lower_bound({fastest.rbegin()->first.first, {}}), fastest.end());
    const Way *way = llvm::min_element(ends, [](const auto &a, const auto &b) {
                       return a.second.first < b.second.first;
                     })->second.second;
    for (; way; way = fastest.at(way->from).second) {
      for (Stage::Member &member : result.stages.emplace_back(*way->stage).members) {
        int32_t output = profile.graph.layers[member.layer].output;
        result.tensors[output] = way->plan->tensors[output];
        result.tensors[output].replaces = -1;
        member.tiling.eagerRows = 0;
      }
    }
  }
  finishPlan(profile, result);
  return result;
}

} // namespace accel::schedule
