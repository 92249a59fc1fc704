#include "Search.h"

#include "Allocate.h"
#include "Emit.h"
#include "Fit.h"
#include "Planner.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace accel::schedule {
namespace {

class Search {
public:
  Search(const Graph &graph, int64_t cyclesToBeat)
      : graph(graph), profile(graph), cyclesToBeat(cyclesToBeat) {}
  std::optional<Candidate> run();
  std::optional<Candidate> tryBudget(const Budget &budget);
  /// Why nothing was found.
  llvm::Error explain() const;

private:
  std::optional<Candidate> tryPlan(const Plan &plan, const Budget &budget);
  std::optional<Candidate> tryResidentShare(double resident);

  const Graph &graph;
  Profile profile;
  int64_t cyclesToBeat;
  /// At first, what the loader takes.
  int64_t mostInstructions = 2'000'000;
  /// Different budgets often give the same plan.
  std::vector<Plan> misfits;
  std::optional<Plan> latestFit;
  /// What rules out every smaller budget too.
  std::optional<std::string> obstacle;
  /// Whether a smaller budget has changed nothing.
  bool isRepeat = false;
};

std::optional<Candidate> Search::tryPlan(const Plan &plan, const Budget &budget) {
  obstacle = findDramShortage(profile, plan);
  if (obstacle)
    return std::nullopt;
  std::optional<Stream> stream = emitPlan(graph, plan, mostInstructions);
  if (!stream)
    obstacle = llvm::formatv(
        "takes more than the limit of {0} instructions: a larger scratchpad needs fewer",
        mostInstructions);
  if (!stream || !allocateScratchpads(graph.target(), *stream))
    return std::nullopt;
  std::vector<int64_t> dramBytes = allocateDram(graph, *stream);
  stream->resolveAddresses([](const Buffer &buffer) {
    return buffer.memory != isa::Memory::Accumulators && !buffer.constant;
  });
  Order order = orderStream(graph.target(), *stream, cyclesToBeat);
  return Candidate{std::move(*stream), std::move(order), std::move(dramBytes), budget};
}

std::optional<Candidate> Search::tryBudget(const Budget &budget) {
  std::optional<Plan> plan = planGraph(profile, budget);
  isRepeat = plan && plan == latestFit;
  if (!plan || isRepeat || llvm::is_contained(misfits, *plan))
    return std::nullopt;
  std::optional<Candidate> candidate = tryPlan(*plan, budget);
  if (candidate)
    latestFit = std::move(plan);
  else
    misfits.push_back(std::move(*plan));
  return candidate;
}

/// A plan can fail to fit by fragmentation, and is then made again for less of the scratchpad.
std::optional<Candidate> Search::tryResidentShare(double resident) {
  for (double total : {0.92, 0.8, 0.65, 0.5})
    if (std::optional<Candidate> candidate = tryBudget({resident, total});
        candidate || obstacle || isRepeat)
      return candidate;
  return std::nullopt;
}

std::optional<Candidate> Search::run() {
  // A longer program is in its steady state nearly throughout, and one try has to do.
  constexpr int64_t longProgram = 150'000;
  if (profile.leastCycles() > static_cast<double>(cyclesToBeat))
    return std::nullopt;
  std::optional<Candidate> best;
  int64_t clearlyFaster = INT64_MAX;
  for (double resident : {0.42, 0.15, 0.0}) {
    std::optional<Candidate> next = tryResidentShare(resident);
    if (!next && !latestFit && !obstacle)
      continue;
    if (!next || next->order.cycles >= clearlyFaster)
      break;
    const Order &order = next->order;
    int64_t instructions = std::ssize(next->stream.tasks);
    if (order.isFarAbove(cyclesToBeat))
      break;
    bool isLast = order.isNearBound() || instructions > longProgram;
    // A later try needs more DRAM and more energy, so it has to be clearly faster.
    clearlyFaster = order.cycles - order.cycles / 400;
    mostInstructions = instructions * 3 / 2;
    best = std::move(next);
    if (isLast)
      break;
  }
  return best;
}

llvm::Error Search::explain() const {
  if (obstacle)
    return llvm::make_error<DoesNotFit>(-1, *obstacle);
  int32_t worst = 0;
  int64_t needed = 0;
  for (int32_t layer = 0; layer < std::ssize(graph.layers); ++layer)
    if (int64_t bytes = leastScratchpad(profile, layer); bytes > needed)
      std::tie(worst, needed) = std::pair(layer, bytes);
  // The estimate leaves out fragmentation, so a size is tried before it is named.
  Graph larger = graph;
  for (Device &device : larger.program.target.devices)
    device.dramBytes = INT64_MAX;
  for (;; needed += needed / 4) {
    needed = static_cast<int64_t>(llvm::alignTo(needed, 1024));
    for (Device &device : larger.program.target.devices)
      device.scratchpadBytes = std::max(device.scratchpadBytes, needed);
    if (Search(larger, INT64_MAX).tryResidentShare(0) || needed > INT32_MAX)
      break;
  }
  int64_t size = llvm::min_element(graph.target().devices, [](const Device &a, const Device &b) {
                   return a.scratchpadBytes < b.scratchpadBytes;
                 })->scratchpadBytes;
  return llvm::make_error<DoesNotFit>(
      graph.layers[worst].source,
      llvm::formatv("does not fit a scratchpad of {0} bytes: {1} KiB would do", size,
                    needed / 1024));
}

} // namespace

llvm::Expected<Candidate> findBestCandidate(const Graph &graph, std::optional<Budget> budget) {
  if (llvm::Error error = checkAccumulators(graph))
    return error;
  Search search(graph, INT64_MAX);
  if (std::optional<Candidate> best = budget ? search.tryBudget(*budget) : search.run())
    return std::move(*best);
  return search.explain();
}

std::optional<Candidate> findFasterCandidate(const Graph &graph, int64_t cyclesToBeat) {
  if (llvm::errorToBool(checkAccumulators(graph)))
    return std::nullopt;
  return Search(graph, cyclesToBeat).run();
}

} // namespace accel::schedule
