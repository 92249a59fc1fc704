// Orders layers so that few bytes are live at once.
#include "Geometry.h"

#include "accel/Schedule/Schedule.h"
#include "accel/Target/Tuning.h"

#include "llvm/ADT/STLExtras.h"

#include "llvm/ADT/DenseSet.h"

#include <map>
#include <set>

namespace accel::schedule {
namespace {

/// Runs layers one by one, and counts the bytes of computed tensors that are still to be read.
class Liveness {
public:
  explicit Liveness(const Graph &graph)
      : reads(graph.layers.size()), readers(graph.tensors.size()), graph(graph),
        unread(graph.tensors.size()) {
    for (auto [index, layer, tensors] : llvm::enumerate(graph.layers, reads)) {
      llvm::SmallVector<int32_t> all;
      for (const Input &input : layer.inputs)
        llvm::append_range(
            all, llvm::map_range(input.segments, [](Segment segment) { return segment.tensor; }));
      if (const auto *conv = std::get_if<Conv>(&layer.work))
        all.push_back(conv->computedWeights);
      for (int32_t tensor : all) {
        if (tensor < 0 || graph.tensors[tensor].producer < 0 || llvm::is_contained(tensors, tensor))
          continue;
        tensors.push_back(tensor);
        readers[tensor].push_back(static_cast<int32_t>(index));
        ++unread[tensor];
      }
    }
  }

  /// The change in live bytes if `layer` ran now.
  int64_t growth(int32_t layer) const {
    int32_t output = graph.layers[layer].output;
    int64_t bytes = unread[output] > 0 ? bytesOf(output) : 0;
    for (int32_t tensor : reads[layer])
      bytes -= unread[tensor] == 1 ? bytesOf(tensor) : 0;
    return bytes;
  }

  void run(int32_t layer) {
    peak = std::max(peak, live + bytesOf(graph.layers[layer].output));
    live += growth(layer);
    for (int32_t tensor : reads[layer])
      --unread[tensor];
  }

  std::vector<llvm::SmallVector<int32_t>> reads, readers;
  int64_t peak = 0;

private:
  int64_t bytesOf(int32_t tensor) const { return graph.bytes(graph.tensors[tensor]); }

  const Graph &graph;
  std::vector<int32_t> unread;
  int64_t live = 0;
};

/// Always takes the ready layer that adds the fewest bytes, of the first few in the given order.
std::vector<int32_t> orderGreedily(const Graph &graph, Liveness &liveness) {
  std::vector<size_t> waiting;
  std::set<int32_t> ready;
  for (auto [layer, tensors] : llvm::enumerate(liveness.reads)) {
    waiting.push_back(tensors.size());
    if (tensors.empty())
      ready.insert(static_cast<int32_t>(layer));
  }
  std::vector<int32_t> order;
  while (!ready.empty()) {
    auto cost = [&](int32_t layer) {
      return std::pair(graph.layers[layer].phase, liveness.growth(layer));
    };
    auto next = std::min_element(
        ready.begin(), std::next(ready.begin(), std::min(ready.size(), tuning::readyLayersTried)),
        [&](int32_t a, int32_t b) { return cost(a) < cost(b); });
    int32_t layer = order.emplace_back(ready.extract(next).value());
    liveness.run(layer);
    for (int32_t reader : liveness.readers[graph.layers[layer].output])
      if (--waiting[reader] == 0)
        ready.insert(reader);
  }
  return order;
}

} // namespace

static void reorder(Graph &graph, llvm::ArrayRef<int32_t> order) {
  std::vector<Layer> layers;
  for (int32_t layer : order) {
    graph.tensors[graph.layers[layer].output].producer = static_cast<int32_t>(layers.size());
    layers.push_back(std::move(graph.layers[layer]));
  }
  graph.layers = std::move(layers);
}

static void orderForLowPeak(Graph &graph) {
  // Across cores, the given order is also that of the exchanges.
  if (llvm::any_of(graph.tensors,
                   [&](const Tensor &tensor) { return tensor.core != graph.tensors.front().core; }))
    return;
  Liveness given(graph), greedy = given;
  for (int32_t layer = 0; layer < std::ssize(graph.layers); ++layer)
    given.run(layer);
  std::vector<int32_t> order = orderGreedily(graph, greedy);
  if (greedy.peak >= given.peak)
    return;
  reorder(graph, order);
}

/// What else the layers from one matmul to the next need, such as attention's values and its mask,
/// goes ahead of the first. One stage can then hold them all.
static void keepAttentionTogether(Graph &graph) {
  Liveness liveness(graph);
  auto order = llvm::to_vector(llvm::seq<int32_t>(std::ssize(graph.layers)));
  std::map<int32_t, int32_t> latestMatmul;
  for (auto [index, layer] : llvm::enumerate(graph.layers)) {
    if (matricesOf(layer).empty())
      continue;
    auto [scores, isFirst] = latestMatmul.try_emplace(graph.outputOf(layer).core, index);
    int32_t first = std::exchange(scores->second, index);
    if (isFirst || graph.layers[first].phase != layer.phase)
      continue;
    auto between = llvm::make_range(std::find(order.rend() - index, order.rend(), first).base() - 1,
                                    order.begin() + index + 1);
    auto sourcesOf = [&](int32_t reader) {
      return llvm::map_range(liveness.reads[reader],
                             [&](int32_t tensor) { return graph.tensors[tensor].producer; });
    };
    llvm::DenseSet<int32_t> following = {first}, needed = {static_cast<int32_t>(index)};
    for (int32_t other : between)
      if (llvm::any_of(sourcesOf(other),
                       [&](int32_t source) { return following.contains(source); }))
        following.insert(other);
    for (int32_t other : llvm::reverse(between))
      if (needed.contains(other))
        needed.insert_range(sourcesOf(other));
    if (needed.contains(first))
      std::ranges::stable_partition(between, [&](int32_t other) {
        return needed.contains(other) && !following.contains(other);
      });
  }
  reorder(graph, order);
}

void orderLayers(Graph &graph) {
  orderForLowPeak(graph);
  keepAttentionTogether(graph);
}

} // namespace accel::schedule
