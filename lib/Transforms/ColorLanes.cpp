// Chooses lanes so that no value has to change its lane, and no conv needs an extra row.
//
// This is edge coloring, with the lanes as colors. An edge is a channel followed through channel
// maps. A vertex is a node, or a group of a conv, and needs as many rows as it has edges in its
// fullest lane. With one producer and one consumer for each channel the graph is bipartite, and
// swaps along alternating paths solve it. They serve as a heuristic where an edge has more ends.
#include "Planners.h"
#include "accel/Target/Tuning.h"

#include "llvm/ADT/IntEqClasses.h"

#include <map>

using namespace mlir;

namespace accel::layout {
namespace {

/// The vertices of an edge, in order, each with the number of times that it holds the edge.
using Vertices = SmallVector<std::pair<int32_t, int32_t>, 6>;

/// The channels of some nodes, numbered in one sequence, and joined into edges.
class Edges {
public:
  Edges(const ChannelGraph &graph, ArrayRef<NodeId> nodes);

  int64_t size() const { return edges.getNumClasses(); }
  int32_t of(NodeId node, int64_t channel) const {
    return static_cast<int32_t>(edges[starts.at(node) + channel]);
  }

private:
  void join(unsigned a, unsigned b);

  DenseMap<NodeId, unsigned> starts;
  llvm::IntEqClasses edges;
  /// By leader, the nodes in which a conv writes the edge.
  std::vector<SmallVector<NodeId, 2>> homes;
};

/// Up to a row of edges that are in the same vertices, and have different lanes.
struct Piece {
  const Vertices *vertices;
  ArrayRef<int32_t> edges;
  llvm::BitVector lanes;
};

class Balancer {
public:
  Balancer(int64_t vertices, int64_t lanes)
      : lanes(lanes), loads(vertices * lanes), movable(vertices) {}

  /// Gives the edges the lanes that are emptiest in their vertices.
  void addPiece(const Vertices &vertices, ArrayRef<int32_t> edges);
  void balance();

  std::vector<Piece> pieces;

private:
  int32_t &load(int64_t vertex, int64_t lane) { return loads[vertex * lanes + lane]; }
  void toggle(Piece &piece, int64_t lane);
  int64_t priceOfMove(const Piece &piece, int64_t from, int64_t to);
  bool swapAlongPath(int32_t vertex, int64_t a, int64_t b);
  bool balanceVertex(int32_t vertex);

  int64_t lanes;
  std::vector<int32_t> loads;
  /// By vertex, its pieces that are less than a row.
  std::vector<SmallVector<int32_t>> movable;
  /// The loads that balancing may still look at, in proportion to the problem's size.
  int64_t effortLeft = 0;
};

} // namespace

Edges::Edges(const ChannelGraph &graph, ArrayRef<NodeId> nodes) {
  for (NodeId id : nodes) {
    const Node &node = graph.nodes[id];
    starts[id] = homes.size();
    bool isWritten = node.kind == Node::Kind::Tensors && !node.convs.empty();
    homes.resize(homes.size() + node.channels(), SmallVector<NodeId, 2>(isWritten, id));
  }
  edges.grow(homes.size());
  for (NodeId id : nodes)
    for (ReadId index : graph.nodes[id].readsIn) {
      const Read &read = graph.reads[index];
      auto firsts = llvm::map_to_vector(
          read.sources, [&](NodeId source) { return starts.lookup_or(source, ~0U); });
      unsigned target = starts[id];
      for (auto [channel, source] : llvm::enumerate(read.channels))
        if (source.operand >= 0 && firsts[source.operand] != ~0U)
          join(target + channel, firsts[source.operand] + source.index);
    }
  edges.compress();
}

/// Two channels of one conv's result are not joined: a chain of such ties could put them all in
/// one lane.
void Edges::join(unsigned a, unsigned b) {
  a = edges.findLeader(a);
  b = edges.findLeader(b);
  if (a == b || llvm::any_of(homes[a], [&](NodeId home) { return is_contained(homes[b], home); }))
    return;
  unsigned leader = edges.join(a, b);
  homes[leader].append(homes[leader == a ? b : a]);
}

void Balancer::toggle(Piece &piece, int64_t lane) {
  piece.lanes.flip(lane);
  for (auto [vertex, count] : *piece.vertices)
    load(vertex, lane) += piece.lanes.test(lane) ? count : -count;
}

void Balancer::addPiece(const Vertices &vertices, ArrayRef<int32_t> edges) {
  SmallVector<std::pair<int64_t, int64_t>, 16> byLoad;
  for (int64_t lane = 0; lane < lanes; ++lane) {
    byLoad.emplace_back(0, lane);
    for (auto [vertex, count] : vertices)
      byLoad.back().first += int64_t{count} * load(vertex, lane);
  }
  llvm::sort(byLoad);
  if (std::ssize(edges) < lanes)
    for (auto [vertex, count] : vertices)
      movable[vertex].push_back(static_cast<int32_t>(pieces.size()));
  effortLeft += tuning::coloringEffort * std::ssize(vertices) * std::ssize(edges);
  pieces.push_back({&vertices, edges, llvm::BitVector(lanes)});
  for (auto [load, lane] : ArrayRef(byLoad).take_front(edges.size()))
    toggle(pieces.back(), lane);
}

/// Half the change in the sum of all loads' squares, which is least when every vertex is even.
int64_t Balancer::priceOfMove(const Piece &piece, int64_t from, int64_t to) {
  effortLeft -= std::ssize(*piece.vertices);
  int64_t price = 0;
  for (auto [vertex, count] : *piece.vertices)
    price += int64_t{count} * (load(vertex, to) - load(vertex, from) + count);
  return price;
}

/// Evens `vertex` out between two lanes, then the vertices that this upsets, and so on. Keeps the
/// moves up to the best point on the way.
bool Balancer::swapAlongPath(int32_t vertex, int64_t a, int64_t b) {
  auto swap = [&](int32_t piece) {
    toggle(pieces[piece], a);
    toggle(pieces[piece], b);
  };
  SmallVector<int32_t> moved, pending = {vertex};
  int64_t total = 0, best = 0;
  size_t keep = 0;
  while (!pending.empty() && moved.size() < tuning::longestSwapPath && effortLeft > 0) {
    int32_t next = pending.pop_back_val();
    auto [from, to] = load(next, a) > load(next, b) ? std::pair(a, b) : std::pair(b, a);
    if (load(next, from) - load(next, to) < 2)
      continue;
    std::pair<int64_t, int32_t> cheapest = {INT64_MAX, -1};
    for (int32_t id : movable[next])
      if (pieces[id].lanes.test(from) && !pieces[id].lanes.test(to) && !is_contained(moved, id))
        cheapest = std::min(cheapest, {priceOfMove(pieces[id], from, to), id});
    auto [price, id] = cheapest;
    if (id < 0)
      continue;
    swap(id);
    moved.push_back(id);
    llvm::append_range(pending, llvm::make_first_range(*pieces[id].vertices));
    total += price;
    if (total < best)
      std::tie(best, keep) = std::pair(total, moved.size());
  }
  for (int32_t id : ArrayRef(moved).drop_front(keep))
    swap(id);
  return keep > 0;
}

bool Balancer::balanceVertex(int32_t vertex) {
  auto [least, most] = std::ranges::minmax(ArrayRef(&load(vertex, 0), lanes));
  bool improved = false;
  int64_t failuresLeft = most - least < 2 ? 0 : lanes;
  for (int64_t a = 0; a < lanes && failuresLeft > 0; ++a)
    for (int64_t b = 0; b < lanes && failuresLeft > 0; ++b) {
      if (load(vertex, a) - load(vertex, b) < 2)
        continue;
      bool swapped = swapAlongPath(vertex, a, b);
      improved |= swapped;
      failuresLeft -= !swapped;
    }
  return improved;
}

void Balancer::balance() {
  bool improved = true;
  for (int sweep = 0; improved && sweep < tuning::coloringSweeps; ++sweep) {
    improved = false;
    for (int32_t vertex = 0; vertex < std::ssize(movable); ++vertex)
      improved |= balanceVertex(vertex);
  }
}

/// The vertices of each edge, and their number.
static std::pair<std::vector<Vertices>, int32_t>
findVertices(const ChannelGraph &graph, ArrayRef<NodeId> nodes, const Edges &edges, int64_t lanes) {
  std::vector<Vertices> verticesOf(edges.size());
  int32_t vertex = 0;
  for (NodeId id : nodes) {
    const Node &node = graph.nodes[id];
    Groups contents = {node.liveChannels()};
    for (ConvId index : node.convs)
      if (const Conv &conv = graph.convs[index]; conv.isGrouped())
        for (std::vector<int32_t> &group :
             bundle(conv.sideAt(id).groups, conv.groupsPerTile(lanes)))
          if (node.convs.size() == 1 || !llvm::is_contained(contents, group))
            contents.push_back(std::move(group));
    for (const std::vector<int32_t> &channels : contents) {
      for (int32_t channel : channels) {
        if (!node.live.test(channel))
          continue;
        Vertices &vertices = verticesOf[edges.of(id, channel)];
        if (vertices.empty() || vertices.back().first != vertex)
          vertices.emplace_back(vertex, 0);
        ++vertices.back().second;
      }
      ++vertex;
    }
  }
  return {std::move(verticesOf), vertex};
}

std::vector<Hints> colorLanes(const ChannelGraph &graph, ArrayRef<NodeId> nodes, int64_t lanes) {
  Edges edges(graph, nodes);
  auto [verticesOf, vertices] = findVertices(graph, nodes, edges, lanes);

  // Edges in the same vertices are interchangeable, so they go together in whole rows.
  std::map<Vertices, size_t> cellIds;
  Groups cells;
  for (int32_t edge = 0; edge < edges.size(); ++edge) {
    auto [cell, isNew] = cellIds.try_emplace(verticesOf[edge], cells.size());
    cells.resize(cellIds.size());
    cells[cell->second].push_back(edge);
  }
  Balancer balancer(vertices, lanes);
  for (ArrayRef<int32_t> cell : cells)
    for (size_t first = 0; first < cell.size(); first += lanes)
      balancer.addPiece(verticesOf[cell.front()], cell.drop_front(first).take_front(lanes));
  balancer.balance();

  Hints ofEdge(edges.size());
  for (auto [index, piece] : llvm::enumerate(balancer.pieces))
    for (auto [edge, lane] : llvm::zip_equal(piece.edges, piece.lanes.set_bits()))
      ofEdge[edge] = {static_cast<int32_t>(lane), static_cast<int32_t>(index)};
  std::vector<Hints> hints;
  for (NodeId id : nodes)
    for (auto [channel, hint] : llvm::enumerate(hints.emplace_back(graph.nodes[id].channels())))
      hint = ofEdge[edges.of(id, static_cast<int64_t>(channel))];
  return hints;
}

} // namespace accel::layout
