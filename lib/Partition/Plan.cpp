// Chooses each layer's split.
#include "Halos.h"

#include <limits>

using namespace mlir;
using namespace accel;
using namespace accel::partition;

namespace {

/// An index into each node's choices.
using Assignment = std::vector<uint16_t>;

enum class Family : uint8_t { Any, Spatial, Channel };

class Planner {
public:
  Planner(const Network &network, const CostModel &costs, const PartitionOptions &options,
          int32_t cores);

  /// The cheapest assignment if a byte of weights on a device costs `bytePrice` cycles.
  Assignment solve(double bytePrice, std::optional<size_t> switchAt);
  int64_t dramBytes(const Assignment &assignment) const;
  const Split &splitOf(size_t node, const Assignment &assignment) const {
    return choices[node][assignment[node]].split;
  }

private:
  SmallVector<uint16_t> allowedChoices(size_t node, Family family) const;
  double exchange(size_t node, uint16_t choice, size_t read, uint16_t sourceChoice);
  double costOf(size_t node, uint16_t choice, const Assignment &earlier);
  Assignment search(function_ref<Family(size_t)> familyOf);
  size_t bestSwitch();

  const Network &network;
  const CostModel &costs;
  const PartitionOptions &options;
  std::vector<std::vector<Choice>> choices;
  DenseMap<std::tuple<size_t, unsigned, size_t, unsigned>, double> exchanges;
  double bytePrice = 0;
};

Planner::Planner(const Network &network, const CostModel &costs, const PartitionOptions &options,
                 int32_t cores)
    : network(network), costs(costs), options(options) {
  for (const Node &node : network.nodes) {
    choices.emplace_back();
    for (const Split &split : possibleSplits(node, cores))
      choices.back().push_back(costs.choiceOf(node, split));
  }
}

SmallVector<uint16_t> Planner::allowedChoices(size_t node, Family family) const {
  auto where = [&](auto accept) {
    return llvm::filter_to_vector(llvm::seq<uint16_t>(choices[node].size()), [&](uint16_t choice) {
      return accept(choices[node][choice].split);
    });
  };
  bool mustSum = options.aggregation != Aggregation::Auto && !network.nodes[node].tiles.empty();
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

double Planner::exchange(size_t node, uint16_t choice, size_t read, uint16_t sourceChoice) {
  auto [entry, isNew] = exchanges.try_emplace({node, choice, read, sourceChoice});
  const auto &[source, reads] = choices[node][choice].reads[read];
  if (isNew)
    entry->second = costs.exchangeCycles(network.nodes[source], choices[source][sourceChoice],
                                         choices[node][choice], reads);
  return entry->second;
}

double Planner::costOf(size_t node, uint16_t choice, const Assignment &earlier) {
  const Choice &own = choices[node][choice];
  // Exchanges from several sources overlap, and an old one has long been done.
  double longest = 0, total = 0;
  for (auto [index, read] : llvm::enumerate(own.reads)) {
    double cycles = exchange(node, choice, index, earlier[read.first]);
    longest = std::max(longest, cycles);
    total += cycles;
  }
  return own.cycles + longest + (total - longest) / 4 +
         bytePrice * static_cast<double>(own.dramBytes);
}

/// Keeps, for each choice of the latest node, the best assignment that ends in it. That is exact
/// on a chain; a skip connection is priced against the choices that each assignment has made.
Assignment Planner::search(function_ref<Family(size_t)> familyOf) {
  using Path = std::pair<double, Assignment>;
  std::vector<Path> paths = {{0, {}}};
  for (size_t node = 0; node < choices.size(); ++node) {
    std::vector<Path> next;
    for (uint16_t choice : allowedChoices(node, familyOf(node))) {
      std::pair<double, const Assignment *> best = {std::numeric_limits<double>::infinity(),
                                                    &paths.front().second};
      for (const auto &[cost, assignment] : paths)
        if (double total = cost + costOf(node, choice, assignment); total < best.first)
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
  for (size_t node = 0; node < choices.size(); ++node) {
    affected[node].push_back(node);
    for (const auto &read : choices[node][mixed[node]].reads)
      affected[read.first].push_back(node);
  }
  // Moves the switch one node on at a time, and keeps the change in cost.
  std::pair<double, size_t> best = {0, 0};
  double change = 0;
  for (size_t node = 0; node < choices.size(); ++node) {
    for (size_t other : affected[node])
      change -= costOf(other, mixed[other], mixed);
    mixed[node] = spatial[node];
    for (size_t other : affected[node])
      change += costOf(other, mixed[other], mixed);
    best = std::min(best, {change, node + 1});
  }
  return best.second;
}

Assignment Planner::solve(double price, std::optional<size_t> switchAt) {
  bytePrice = price;
  if (options.mode == PartitionMode::Auto)
    return search([](size_t) { return Family::Any; });
  size_t first = options.mode == PartitionMode::Channel ? 0 : choices.size();
  if (options.mode == PartitionMode::Switch)
    first = switchAt ? *switchAt : bestSwitch();
  return search([&](size_t node) { return node < first ? Family::Spatial : Family::Channel; });
}

int64_t Planner::dramBytes(const Assignment &assignment) const {
  int64_t bytes = 0;
  for (auto [node, choice] : llvm::zip_equal(choices, assignment))
    bytes += node[choice].dramBytes;
  return bytes;
}

/// The cores of the I/O device, and then those of the fastest devices.
std::vector<int32_t> chooseCores(const Target &target, int64_t count) {
  auto devices = llvm::to_vector(llvm::seq(std::ssize(target.devices)));
  llvm::sort(devices, [&](int64_t a, int64_t b) {
    auto rank = [&](int64_t device) {
      return std::tuple(device != target.ioDevice, -target.devices[device].clockHz, device);
    };
    return rank(a) < rank(b);
  });
  std::vector<int32_t> cores;
  for (int64_t device : ArrayRef(devices).take_front(count == 0 ? devices.size() : count))
    for (int64_t core = 0; core < target.coresPerDevice; ++core)
      cores.push_back(static_cast<int32_t>(device * target.coresPerDevice + core));
  return cores;
}

/// The DRAM of the smallest device, less its share of a few of the largest maps.
int64_t roomForWeights(const Network &network, ArrayRef<int32_t> cores) {
  int64_t room = std::numeric_limits<int64_t>::max(), largest = 0;
  for (int32_t core : cores)
    room = std::min(room, network.target.deviceOf(core).dramBytes);
  for (const Node &node : network.nodes)
    largest = std::max(largest, typeOf(node.result()).getNumElements() *
                                    byteSize(elementTypeOf(node.result())));
  // Biases and scales add a few percent.
  return (room - 4 * largest * network.target.coresPerDevice / std::ssize(cores)) / 100 * 96;
}

/// The fastest assignment whose weights fit `room`, or else the one with the fewest.
Assignment solveWithin(Planner &planner, int64_t room, std::optional<size_t> switchAt) {
  constexpr double leastPrice = 1e-4, mostPrice = 100;
  Assignment assignment = planner.solve(0, switchAt);
  double price = leastPrice;
  while (price < mostPrice && planner.dramBytes(assignment) > room) {
    assignment = planner.solve(price, switchAt);
    price *= 1.25;
  }
  return assignment;
}

} // namespace

FailureOr<PartitionPlan> accel::planPartition(func::FuncOp function, const Target &target,
                                              const PartitionOptions &options,
                                              const PartitionHints &hints) {
  Network network(function.front(), target);
  PartitionPlan plan = {chooseCores(target, hints.devices), {}, options.aggregation};
  if (options.mode == PartitionMode::None)
    plan.cores.resize(1);
  std::optional<size_t> switchAt;
  if (!options.switchAt.empty()) {
    auto named = llvm::find_if(network.nodes, [&](const Node &node) {
      return !node.isInput() && layerName(node.fused.root->getLoc()) == options.switchAt;
    });
    if (named == network.nodes.end())
      return emitError(function.getLoc())
             << "there is no layer '" << options.switchAt
             << "' to switch at; the statistics list the layers' names";
    switchAt = named - network.nodes.begin();
  }
  CostModel costs(network, plan.cores, hints);
  Planner planner(network, costs, options, static_cast<int32_t>(plan.cores.size()));
  int64_t room = options.objective == Objective::Memory ? 0 : roomForWeights(network, plan.cores);
  Assignment assignment = solveWithin(planner, room, switchAt);
  for (size_t node = 0; node < network.nodes.size(); ++node)
    plan.splits.push_back(planner.splitOf(node, assignment));
  chooseHalos(network, costs, plan);
  return plan;
}
