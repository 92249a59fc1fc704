// Chooses lanes so that no value has to change its lane, and no conv needs an extra row.
//
// A strand is a channel followed through maps, and has one lane. A bag is a node, or a group of a
// conv, and needs as many rows as it has strands in its fullest lane. With a producer and a
// consumer for each strand this is edge coloring of a bipartite graph, which swaps along
// alternating paths solve. The same swaps serve, as a heuristic, where strands are in more bags.
#include "Planners.h"

#include "llvm/ADT/IntEqClasses.h"

#include <map>
#include <numeric>

using namespace mlir;

namespace accel::layout {
namespace {

/// The bags of a strand, in order, each with the number of times that it holds the strand.
using Bags = SmallVector<std::pair<int32_t, int32_t>, 6>;

/// The channels of some nodes, numbered in one sequence, and joined into strands.
class Strands {
public:
  Strands(const ChannelGraph &graph, ArrayRef<NodeId> nodes);

  int64_t size() const { return strands.getNumClasses(); }
  int32_t of(NodeId node, int64_t channel) const {
    return static_cast<int32_t>(strands[starts.at(node) + channel]);
  }

private:
  void join(unsigned a, unsigned b);

  DenseMap<NodeId, unsigned> starts;
  llvm::IntEqClasses strands;
  /// By leader, the nodes in which a conv writes the strand.
  std::vector<SmallVector<NodeId, 2>> homes;
};

/// Up to a row of strands that are in the same bags, and have different lanes.
struct Piece {
  const Bags *bags;
  ArrayRef<int32_t> strands;
  llvm::BitVector lanes;
};

class Balancer {
public:
  Balancer(int64_t bags, int64_t lanes) : lanes(lanes), loads(bags * lanes), movable(bags) {}

  /// Gives the strands the lanes that are emptiest in their bags.
  void addPiece(const Bags &bags, ArrayRef<int32_t> strands);
  void balance();

  std::vector<Piece> pieces;

private:
  int32_t &load(int64_t bag, int64_t lane) { return loads[bag * lanes + lane]; }
  void toggle(Piece &piece, int64_t lane);
  int64_t priceOfMove(const Piece &piece, int64_t from, int64_t to);
  bool swapAlongPath(int32_t bag, int64_t a, int64_t b);
  bool balanceBag(int32_t bag);

  int64_t lanes;
  std::vector<int32_t> loads;
  /// By bag, its pieces that are less than a row.
  std::vector<SmallVector<int32_t>> movable;
  /// The loads that balancing may still look at, in proportion to the problem's size.
  int64_t effortLeft = 0;
};

} // namespace

Strands::Strands(const ChannelGraph &graph, ArrayRef<NodeId> nodes) {
  for (NodeId id : nodes) {
    const Node &node = graph.nodes[id];
    starts[id] = homes.size();
    bool isWritten = node.kind == Node::Kind::Tensors && !node.convs.empty();
    homes.resize(homes.size() + node.channels(), SmallVector<NodeId, 2>(isWritten, id));
  }
  strands.grow(homes.size());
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
  strands.compress();
}

/// Two channels of one conv's result are not joined: a chain of such ties could put them all in
/// one lane.
void Strands::join(unsigned a, unsigned b) {
  a = strands.findLeader(a);
  b = strands.findLeader(b);
  if (a == b || llvm::any_of(homes[a], [&](NodeId home) { return is_contained(homes[b], home); }))
    return;
  unsigned leader = strands.join(a, b);
  homes[leader].append(homes[leader == a ? b : a]);
}

void Balancer::toggle(Piece &piece, int64_t lane) {
  piece.lanes.flip(lane);
  for (auto [bag, count] : *piece.bags)
    load(bag, lane) += piece.lanes.test(lane) ? count : -count;
}

void Balancer::addPiece(const Bags &bags, ArrayRef<int32_t> strands) {
  SmallVector<std::pair<int64_t, int64_t>, 16> byLoad;
  for (int64_t lane = 0; lane < lanes; ++lane) {
    byLoad.emplace_back(0, lane);
    for (auto [bag, count] : bags)
      byLoad.back().first += int64_t{count} * load(bag, lane);
  }
  llvm::sort(byLoad);
  if (std::ssize(strands) < lanes)
    for (auto [bag, count] : bags)
      movable[bag].push_back(static_cast<int32_t>(pieces.size()));
  constexpr int64_t effortPerEntry = 256;
  effortLeft += effortPerEntry * std::ssize(bags) * std::ssize(strands);
  pieces.push_back({&bags, strands, llvm::BitVector(lanes)});
  for (auto [load, lane] : ArrayRef(byLoad).take_front(strands.size()))
    toggle(pieces.back(), lane);
}

/// Half the change in the sum of all loads' squares, which is least when every bag is even.
int64_t Balancer::priceOfMove(const Piece &piece, int64_t from, int64_t to) {
  effortLeft -= std::ssize(*piece.bags);
  int64_t price = 0;
  for (auto [bag, count] : *piece.bags)
    price += int64_t{count} * (load(bag, to) - load(bag, from) + count);
  return price;
}

/// Evens `bag` out between two lanes, then the bags that this upsets, and so on. Keeps the moves up
/// to the best point on the way.
bool Balancer::swapAlongPath(int32_t bag, int64_t a, int64_t b) {
  constexpr size_t longestPath = 32;
  auto swap = [&](int32_t piece) {
    toggle(pieces[piece], a);
    toggle(pieces[piece], b);
  };
  SmallVector<int32_t> moved, pending = {bag};
  int64_t total = 0, best = 0;
  size_t keep = 0;
  while (!pending.empty() && moved.size() < longestPath && effortLeft > 0) {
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
    llvm::append_range(pending, llvm::make_first_range(*pieces[id].bags));
    total += price;
    if (total < best)
      std::tie(best, keep) = std::pair(total, moved.size());
  }
  for (int32_t id : ArrayRef(moved).drop_front(keep))
    swap(id);
  return keep > 0;
}

bool Balancer::balanceBag(int32_t bag) {
  auto [least, most] = std::ranges::minmax(ArrayRef(&load(bag, 0), lanes));
  bool improved = false;
  int64_t failuresLeft = most - least < 2 ? 0 : lanes;
  for (int64_t a = 0; a < lanes && failuresLeft > 0; ++a)
    for (int64_t b = 0; b < lanes && failuresLeft > 0; ++b) {
      if (load(bag, a) - load(bag, b) < 2)
        continue;
      bool swapped = swapAlongPath(bag, a, b);
      improved |= swapped;
      failuresLeft -= !swapped;
    }
  return improved;
}

void Balancer::balance() {
  constexpr int mostSweeps = 8;
  bool improved = true;
  for (int sweep = 0; improved && sweep < mostSweeps; ++sweep) {
    improved = false;
    for (int32_t bag = 0; bag < std::ssize(movable); ++bag)
      improved |= balanceBag(bag);
  }
}

/// The bags of each strand, and their number.
static std::pair<std::vector<Bags>, int32_t>
fillBags(const ChannelGraph &graph, ArrayRef<NodeId> nodes, const Strands &strands, int64_t lanes) {
  std::vector<Bags> bagsOf(strands.size());
  int32_t bag = 0;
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
        Bags &bags = bagsOf[strands.of(id, channel)];
        if (bags.empty() || bags.back().first != bag)
          bags.emplace_back(bag, 0);
        ++bags.back().second;
      }
      ++bag;
    }
  }
  return {std::move(bagsOf), bag};
}

std::vector<Hints> colorLanes(const ChannelGraph &graph, ArrayRef<NodeId> nodes, int64_t lanes) {
  Strands strands(graph, nodes);
  auto [bagsOf, bags] = fillBags(graph, nodes, strands, lanes);

  // Strands in the same bags are interchangeable, so they go together in whole rows.
  std::map<Bags, size_t> cellIds;
  Groups cells;
  for (int32_t strand = 0; strand < strands.size(); ++strand) {
    auto [cell, isNew] = cellIds.try_emplace(bagsOf[strand], cells.size());
    cells.resize(cellIds.size());
    cells[cell->second].push_back(strand);
  }
  Balancer balancer(bags, lanes);
  for (ArrayRef<int32_t> cell : cells)
    for (size_t first = 0; first < cell.size(); first += lanes)
      balancer.addPiece(bagsOf[cell.front()], cell.drop_front(first).take_front(lanes));
  balancer.balance();

  Hints ofStrand(strands.size());
  for (auto [index, piece] : llvm::enumerate(balancer.pieces))
    for (auto [strand, lane] : llvm::zip_equal(piece.strands, piece.lanes.set_bits()))
      ofStrand[strand] = {static_cast<int32_t>(lane), static_cast<int32_t>(index)};
  std::vector<Hints> hints;
  for (NodeId id : nodes)
    for (auto [channel, hint] : llvm::enumerate(hints.emplace_back(graph.nodes[id].channels())))
      hint = ofStrand[strands.of(id, static_cast<int64_t>(channel))];
  return hints;
}

} // namespace accel::layout
