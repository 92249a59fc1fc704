#include "Candidates.h"
#include "accel/Target/Tuning.h"

using namespace mlir;

namespace accel::layout {

SmallVector<int64_t> bundleSizes(const Conv &conv, int64_t lanes) {
  int64_t groups = conv.lanes.groups;
  auto rows = [&](int64_t count) {
    return rowsFor(count * conv.lanes.groupInputs, lanes) +
           rowsFor(count * conv.lanes.groupOutputs, lanes);
  };
  // A larger bundle has more tiles for each group, so it has to take fewer rows for each.
  SmallVector<int64_t> sizes;
  for (int64_t count = 1; count < std::min(groups, lanes + 1); ++count)
    if (rows(count + 1) > rows(count) &&
        (sizes.empty() || rows(count) * sizes.back() < rows(sizes.back()) * count))
      sizes.push_back(count);
  sizes.push_back(groups);
  return sizes;
}

/// The channels of `source` that `read` takes into each of `groups`.
static Groups groupsBehind(const Read &read, NodeId source, int64_t channels,
                           const Groups &groups) {
  Groups result;
  llvm::BitVector seen(channels);
  for (const std::vector<int32_t> &group : groups) {
    result.emplace_back();
    for (int32_t channel : group) {
      auto [operand, index] = read.channels[channel];
      if (operand < 0 || read.sources[operand] != source || seen.test(index))
        continue;
      seen.set(index);
      result.back().push_back(index);
    }
  }
  return result;
}

Candidates::Candidates(const ChannelGraph &graph, NodeId id, int64_t lanes)
    : node(&graph.nodes[id]), lanes(lanes), whole{node->liveChannels()} {
  add(Layout::identity(node->channels()), ordered);
  add(Layout(node->channels(), whole.front()), ordered);
  for (ConvId conv : node->convs)
    addGrouping(graph.convs[conv], graph.convs[conv].sideAt(id).groups);
  hasOwnGrouping = !groupings.empty();
  for (ReadId index : node->readsOut) {
    const Read &read = graph.reads[index];
    const Node &target = graph.nodes[read.target];
    if (target.kind != Node::Kind::ConvInput)
      continue;
    if (const Conv &conv = graph.convs[target.convs.front()]; conv.isGrouped())
      addGrouping(conv, groupsBehind(read, id, node->channels(), conv.input.groups));
  }
}

void Candidates::addGrouping(const Conv &conv, const Groups &groups) {
  if (!conv.isGrouped() || groupings.size() == tuning::mostGroupings)
    return;
  Groups tiles = complete(bundle(groups, conv.groupsPerTile(lanes)));
  if (llvm::is_contained(groupings, tiles))
    return;
  groupings.push_back(std::move(tiles));
  for (int64_t count : bundleSizes(conv, lanes))
    add(padded(groups, count), ordered);
}

Groups Candidates::complete(Groups groups) const {
  llvm::BitVector missing = node->live;
  for (std::vector<int32_t> &group : groups) {
    llvm::erase_if(group, [&](int32_t channel) { return !node->live.test(channel); });
    for (int32_t channel : group)
      missing.reset(channel);
  }
  llvm::append_range(groups.emplace_back(), missing.set_bits());
  llvm::erase_if(groups, [](const std::vector<int32_t> &group) { return group.empty(); });
  return groups;
}

Layout Candidates::padded(const Groups &groups, int64_t count) const {
  Groups bundles = complete(bundle(groups, count));
  return preferIdentity(*node,
                        padGroups(node->channels(), bundles, bundles.size() > 1 ? lanes : 1));
}

void Candidates::add(Layout layout, Choices &choices) const {
  layout = preferIdentity(*node, std::move(layout));
  if (!llvm::is_contained(choices, layout))
    choices.push_back(std::move(layout));
}

void Candidates::addHinted(const Hints &hints, Choices &choices) const {
  Layout pieces = keepPieces(hints, whole.front(), lanes);
  bool hasFewestRows = rowsFor(pieces.size(), lanes) == rowsFor(node->live.count(), lanes);
  add(std::move(pieces), choices);
  if (!hasFewestRows)
    add(gather(hints, whole, lanes, Packing::Padded), choices);
  for (const Groups &groups : groupings)
    for (Packing packing : {Packing::Padded, Packing::Dense})
      add(gather(hints, groups, lanes, packing), choices);
}

Layout Candidates::gatherForConvs(const Hints &hints) const {
  return preferIdentity(
      *node, gather(hints, hasOwnGrouping ? groupings.front() : whole, lanes, Packing::Padded));
}

} // namespace accel::layout
