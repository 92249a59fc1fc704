// Chooses each layer's split.
#include "Costs.h"
#include "accel/Target/Tuning.h"

#include "llvm/Support/DebugLog.h"

#include <limits>

#define DEBUG_TYPE "partition"

using namespace mlir;
using namespace accel;
using namespace accel::partition;

namespace {

/// An index into each layer's choices.
using Assignment = std::vector<uint16_t>;

enum class Family : uint8_t { Any, Spatial, Channel };

/// What a caller asks for, beyond its hints.
struct Goal {
  PartitionMode mode = PartitionMode::Auto;
  Aggregation aggregation = Aggregation::Auto;
  std::optional<size_t> switchAt;
  /// The cycles that a byte of weights on a device is worth.
  double bytePrice = 0;
};

/// Keeps the costs that it has found, for any number of goals.
class Planner {
public:
  Planner(const Network &network, const TargetCostModel &model, std::vector<int32_t> working,
          const PartitionHints &hints);

  /// The fastest plan whose weights fit `room`, or else the one with the fewest.
  PartitionPlan plan(const Goal &wanted, int64_t room);

private:
  SmallVector<uint16_t> allowedChoices(size_t layer, Family family) const;
  double exchange(size_t layer, uint16_t choice, size_t read, uint16_t sourceChoice);
  double costOf(size_t layer, uint16_t choice, const Assignment &earlier);
  Assignment search(function_ref<Family(size_t)> familyOf);
  size_t bestSwitch();
  Assignment solve(double bytePrice);
  Assignment solveWithin(int64_t room);
  int64_t dramBytes(const Assignment &assignment) const;

  const Network &network;
  std::vector<int32_t> cores;
  Estimator costs;
  std::vector<std::vector<Choice>> choices;
  DenseMap<std::tuple<size_t, unsigned, size_t, unsigned>, double> exchanges;
  Goal goal;
};

Planner::Planner(const Network &network, const TargetCostModel &model, std::vector<int32_t> working,
                 const PartitionHints &hints)
    : network(network), cores(std::move(working)), costs(network, model, cores, hints) {
  for (const Layer &layer : network.layers) {
    choices.emplace_back();
    for (const Split &split : possibleSplits(layer, static_cast<int32_t>(cores.size())))
      choices.back().push_back(costs.choiceOf(layer, split));
  }
}

SmallVector<uint16_t> Planner::allowedChoices(size_t layer, Family family) const {
  auto where = [&](auto accept) {
    return llvm::filter_to_vector(llvm::seq<uint16_t>(choices[layer].size()), [&](uint16_t choice) {
      return accept(choices[layer][choice].split);
    });
  };
  bool mustSum = goal.aggregation != Aggregation::Auto && network.layers[layer].isConv();
  SmallVector<uint16_t> allowed = where([&](const Split &split) {
    if (mustSum && split.cutsChannels() && split.kind != Split::Kind::Inputs)
      return false;
    return family == Family::Any || (split.cutsPixels() == (family == Family::Spatial) &&
                                     split.cutsChannels() == (family == Family::Channel));
  });
  if (!allowed.empty())
    return allowed;
  return where([](const Split &split) { return !split.cutsPixels() && !split.cutsChannels(); });
}

double Planner::exchange(size_t layer, uint16_t choice, size_t read, uint16_t sourceChoice) {
  auto [entry, isNew] = exchanges.try_emplace({layer, choice, read, sourceChoice});
  const auto &[source, reads] = choices[layer][choice].reads[read];
  if (isNew)
    entry->second = costs.exchangeCycles(network.layers[source], choices[source][sourceChoice],
                                         choices[layer][choice], reads);
  return entry->second;
}

double Planner::costOf(size_t layer, uint16_t choice, const Assignment &earlier) {
  const Choice &own = choices[layer][choice];
  // Exchanges from several sources overlap, and an old one has long been done.
  double longest = 0, total = 0;
  for (auto [index, read] : llvm::enumerate(own.reads)) {
    double cycles = exchange(layer, choice, index, earlier[read.first]);
    longest = std::max(longest, cycles);
    total += cycles;
  }
  return own.cycles + longest + (total - longest) * tuning::otherExchangesShare +
         goal.bytePrice * static_cast<double>(own.dramBytes);
}

/// Keeps, for each choice of the latest layer, the best assignment that ends in it. That is exact
/// on a chain; a skip connection is priced against the choices that each assignment has made.
Assignment Planner::search(function_ref<Family(size_t)> familyOf) {
  using Path = std::pair<double, Assignment>;
  std::vector<Path> paths = {{0, {}}};
  for (size_t layer = 0; layer < choices.size(); ++layer) {
    std::vector<Path> next;
    for (uint16_t choice : allowedChoices(layer, familyOf(layer))) {
      std::pair<double, const Assignment *> best = {std::numeric_limits<double>::infinity(),
                                                    &paths.front().second};
      for (const auto &[cost, assignment] : paths)
        if (double total = cost + costOf(layer, choice, assignment); total < best.first)
          best = {total, &assignment};
      next.emplace_back(best.first, *best.second).second.push_back(choice);
    }
    paths = std::move(next);
  }
  return llvm::min_element(paths)->second;
}

size_t Planner::bestSwitch() {
  Assignment spatial = search([](size_t) { return Family::Spatial; });
  Assignment mixed = search([](size_t) { return Family::Channel; });
  std::vector<SmallVector<size_t>> affected(choices.size());
  for (size_t layer = 0; layer < choices.size(); ++layer) {
    affected[layer].push_back(layer);
    for (const auto &read : choices[layer][mixed[layer]].reads)
      affected[read.first].push_back(layer);
  }
  // Moves the switch one layer on at a time, and keeps the change in cost.
  std::pair<double, size_t> best = {0, 0};
  double change = 0;
  for (size_t layer = 0; layer < choices.size(); ++layer) {
    for (size_t other : affected[layer])
      change -= costOf(other, mixed[other], mixed);
    mixed[layer] = spatial[layer];
    for (size_t other : affected[layer])
      change += costOf(other, mixed[other], mixed);
    best = std::min(best, {change, layer + 1});
  }
  return best.second;
}

Assignment Planner::solve(double bytePrice) {
  goal.bytePrice = bytePrice;
  if (goal.mode == PartitionMode::Auto)
    return search([](size_t) { return Family::Any; });
  size_t first = goal.mode == PartitionMode::Channel ? 0 : choices.size();
  if (goal.mode == PartitionMode::Switch)
    first = goal.switchAt ? *goal.switchAt : bestSwitch();
  return search([&](size_t layer) { return layer < first ? Family::Spatial : Family::Channel; });
}

int64_t Planner::dramBytes(const Assignment &assignment) const {
  int64_t bytes = 0;
  for (auto [layer, choice] : llvm::zip_equal(choices, assignment))
    bytes += layer[choice].dramBytes;
  return bytes;
}

Assignment Planner::solveWithin(int64_t room) {
  auto [leastPrice, mostPrice, step] = tuning::bytePrices;
  Assignment assignment = solve(0);
  if (dramBytes(assignment) <= room)
    return assignment;
  if (Assignment leanest = solve(mostPrice); dramBytes(leanest) > room)
    return leanest;
  double price = leastPrice;
  while (dramBytes(assignment) > room) {
    assignment = solve(price);
    price = std::min(price * step, mostPrice);
  }
  return assignment;
}

PartitionPlan Planner::plan(const Goal &wanted, int64_t room) {
  goal = wanted;
  PartitionPlan result = {cores, {}, goal.aggregation};
  Assignment assignment = solveWithin(room);
  for (auto [layer, choice] : llvm::zip_equal(choices, assignment))
    result.splits.push_back(layer[choice].split);
  chooseHalos(network, costs, result);
  for (size_t layer = 0; layer < choices.size(); ++layer)
    LDBG() << layerName(network.layers[layer].result.getLoc()) << ": "
           << describe(result.splits[layer]) << ", cost "
           << costOf(layer, assignment[layer], assignment);
  return result;
}

/// The DRAM of the smallest device, less its share of a few of the largest feature maps.
int64_t roomForWeights(const Network &network, ArrayRef<int32_t> cores) {
  int64_t room = std::numeric_limits<int64_t>::max(), largest = 0;
  for (int32_t core : cores)
    room = std::min(room, network.target.deviceOf(core).dramBytes);
  for (const Layer &layer : network.layers)
    largest = std::max(largest, typeOf(layer.result).getNumElements() *
                                    byteSize(elementTypeOf(layer.result)));
  // Biases and scales add a few percent.
  return (room - 4 * largest * network.target.coresPerDevice / std::ssize(cores)) / 100 * 96;
}

FailureOr<Goal> goalOf(const Network &network, const PartitionOptions &options, Location loc) {
  Goal goal = {options.mode, options.aggregation};
  if (options.switchAt.empty())
    return goal;
  auto named = llvm::find_if(network.layers, [&](const Layer &layer) {
    return !layer.isInput() && layerName(layer.root->getLoc()) == options.switchAt;
  });
  if (named == network.layers.end())
    return emitError(loc) << "there is no layer '" << options.switchAt
                          << "' to switch at; the statistics list the layers' names";
  goal.switchAt = named - network.layers.begin();
  return goal;
}

} // namespace

FailureOr<std::vector<PartitionPlan>> accel::planPartitions(func::FuncOp function,
                                                            const Target &target,
                                                            const TargetCostModel &costs,
                                                            ArrayRef<PartitionRequest> requests) {
  Network network(function.front(), target);
  std::vector<PartitionPlan> plans;
  std::optional<Planner> planner;
  std::tuple<std::vector<int32_t>, double, double> setting;
  for (const auto &[options, hints] : requests) {
    FailureOr<Goal> goal = goalOf(network, options, function.getLoc());
    if (failed(goal))
      return failure();
    std::vector<int32_t> cores = hints.cores.empty() ? listCoreSets(target).front() : hints.cores;
    if (options.mode == PartitionMode::None)
      cores.resize(1);
    if (!planner || setting != std::tuple(cores, hints.haloCost, hints.linkCost))
      planner.emplace(network, costs, cores, hints);
    setting = {cores, hints.haloCost, hints.linkCost};
    int64_t room = options.objective == Objective::Memory ? 0
                   : hints.ignoresDram                    ? INT64_MAX
                                                          : roomForWeights(network, cores);
    plans.push_back(planner->plan(*goal, room));
  }
  return plans;
}
