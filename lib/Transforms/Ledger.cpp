#include "Ledger.h"

namespace accel::layout {

Ledger::Ledger(const ChannelGraph &graph, const Pricing &pricing)
    : graph(graph), pricing(pricing), plan(graph), terms(termOfConv(0) + graph.convs.size()),
      isStale(terms.size()) {
  for (size_t term = 0; term < terms.size(); ++term)
    invalidate(term);
}

double Ledger::price(size_t term) const {
  if (term >= termOfConv(0))
    return pricing.costOf(plan, graph.convs[term - termOfConv(0)]);
  if (term >= termOfRead(0))
    return pricing.costOf(plan, graph.reads[term - termOfRead(0)]);
  return pricing.costOf(plan, static_cast<NodeId>(term));
}

void Ledger::invalidate(size_t term) {
  if (!isStale.test(term))
    stale.push_back(term);
  isStale.set(term);
}

double Ledger::refresh(size_t term) {
  if (!isStale.test(term))
    return terms[term];
  isStale.reset(term);
  oldTerms.emplace_back(term, std::exchange(terms[term], price(term)));
  sum += terms[term] - oldTerms.back().second;
  return terms[term];
}

double Ledger::total() {
  for (size_t term : stale)
    refresh(term);
  stale.clear();
  return sum;
}

double Ledger::costOfRead(ReadId read) { return refresh(termOfRead(read)); }

double Ledger::costOfWork(NodeId node) {
  double cost = refresh(node);
  for (ConvId conv : graph.nodes[node].convs)
    cost += refresh(termOfConv(conv));
  return cost;
}

void Ledger::place(NodeId id, Layout layout) {
  const Node &node = graph.nodes[id];
  if (node.pinned || layout == plan[id])
    return;
  oldLayouts.emplace_back(id, std::exchange(plan.layouts[id], std::move(layout)));
  invalidate(id);
  for (ReadId read : llvm::concat<const ReadId>(node.readsIn, node.readsOut))
    invalidate(termOfRead(read));
  for (ConvId conv : node.convs)
    invalidate(termOfConv(conv));
}

bool Ledger::attempt(llvm::function_ref<bool()> change) {
  constexpr double roundingError = 1e-12;
  double before = total();
  if (openAttempts == 0) {
    oldLayouts.clear();
    oldTerms.clear();
  }
  size_t layoutsBefore = oldLayouts.size(), termsBefore = oldTerms.size();
  ++openAttempts;
  bool isPromising = change();
  --openAttempts;
  if (isPromising && total() < before * (1 - roundingError))
    return true;
  for (; oldLayouts.size() > layoutsBefore; oldLayouts.pop_back())
    plan.layouts[oldLayouts.back().first] = std::move(oldLayouts.back().second);
  for (; oldTerms.size() > termsBefore; oldTerms.pop_back())
    terms[oldTerms.back().first] = oldTerms.back().second;
  for (size_t term : std::exchange(stale, {}))
    isStale.reset(term);
  sum = before;
  return false;
}

} // namespace accel::layout
