#include "ConflictTracker.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::schedule {

void ConflictTracker::add(int32_t id, llvm::ArrayRef<isa::Range> ranges,
                          llvm::SmallVectorImpl<int32_t> &conflicts) {
  size_t known = conflicts.size();
  for (const isa::Range &range : ranges) {
    std::map<int64_t, Span> &memory = spans[static_cast<size_t>(range.memory)];
    auto splitAt = [&](int64_t address) {
      auto next = memory.lower_bound(address);
      if (next != memory.end() && next->first == address)
        return next;
      return memory.emplace_hint(next, address,
                                 next == memory.begin() ? Span{} : std::prev(next)->second);
    };
    auto first = splitAt(range.begin), last = splitAt(range.end);
    for (auto &[address, span] : llvm::make_range(first, last)) {
      if (span.writer >= 0 && (conflicts.size() == known || conflicts.back() != span.writer))
        conflicts.push_back(span.writer);
      if (range.written)
        conflicts.append(span.readers);
      else
        span.readers.push_back(id);
    }
    if (range.written) {
      first->second = {id, {}};
      memory.erase(std::next(first), last);
    }
  }
  std::sort(conflicts.begin() + known, conflicts.end());
  conflicts.erase(std::unique(conflicts.begin() + known, conflicts.end()), conflicts.end());
  if (conflicts.size() > known && conflicts.back() == id)
    conflicts.pop_back();
}

} // namespace accel::schedule
