#include "accel/Support/ChannelMap.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace accel {

static std::vector<int32_t> sequence(int64_t first, int64_t count) {
  std::vector<int32_t> entries(count);
  std::iota(entries.begin(), entries.end(), static_cast<int32_t>(first));
  return entries;
}

ChannelMap::ChannelMap(llvm::ArrayRef<int64_t> operandSizes, std::vector<int32_t> entries)
    : starts{0}, entries(std::move(entries)) {
  for (int64_t size : operandSizes)
    starts.push_back(starts.back() + static_cast<int32_t>(size));
  assert(llvm::all_of(this->entries, [&](int32_t x) { return x >= filler && x < starts.back(); }));
}

ChannelMap ChannelMap::concat(llvm::ArrayRef<int64_t> operandSizes) {
  return {operandSizes, sequence(0, llvm::sum_of(operandSizes))};
}

ChannelMap ChannelMap::slice(int64_t channels, int64_t first, int64_t count) {
  return {channels, sequence(first, count)};
}

ChannelMap ChannelMap::rotation(int64_t channels, int64_t amount) {
  std::vector<int32_t> entries = sequence(0, channels);
  std::rotate(entries.begin(), entries.end() - llvm::mod(amount, channels), entries.end());
  return {channels, std::move(entries)};
}

std::optional<ChannelMap::Source> ChannelMap::sourceOf(int64_t lane) const {
  int32_t entry = entries[lane];
  if (entry == filler)
    return std::nullopt;
  auto operand = static_cast<int32_t>(llvm::upper_bound(starts, entry) - starts.begin() - 1);
  return Source{operand, entry - starts[operand]};
}

ChannelMap ChannelMap::then(llvm::ArrayRef<int32_t> next) const {
  ChannelMap result = *this;
  result.entries.resize(next.size());
  for (auto [entry, lane] : llvm::zip_equal(result.entries, next))
    entry = lane == filler ? filler : entries[lane];
  return result;
}

bool ChannelMap::isIdentity() const { return getRotation() == 0; }

std::optional<int64_t> ChannelMap::getRotation() const {
  if (getNumOperands() != 1 || size() != starts.back() || entries.empty() ||
      entries.front() == filler)
    return std::nullopt;
  for (int64_t lane = 0; lane < size(); ++lane)
    if (entries[lane] != (entries.front() + lane) % size())
      return std::nullopt;
  return (size() - entries.front()) % size();
}

std::optional<int64_t> ChannelMap::getShuffleGroups() const {
  int64_t width = size() > 2 ? entries[1] : 0;
  if (size() != starts.back() || width < 2 || size() % width != 0)
    return std::nullopt;
  int64_t groups = size() / width;
  for (int64_t lane = 0; lane < size(); ++lane)
    if (entries[lane] != lane % groups * width + lane / groups)
      return std::nullopt;
  return groups;
}

std::vector<ChannelMap::Run> ChannelMap::getRuns() const {
  std::vector<Run> runs;
  std::optional<Source> expected;
  for (int64_t lane = 0; lane < size(); ++lane) {
    if (std::optional<Source> source = sourceOf(lane); runs.empty() || source != expected)
      runs.push_back({expected = source});
    ++runs.back().size;
    if (expected)
      ++expected->index;
  }
  return runs;
}

bool ChannelMap::isScattered() const {
  constexpr int64_t fewRuns = 16, shortRun = 4;
  return !getShuffleGroups() &&
         std::ssize(getRuns()) - getNumOperands() > std::max(fewRuns, size() / shortRun);
}

ChannelMap::Row ChannelMap::getRow(int64_t row, int64_t lanes) const {
  Row result;
  bool keepsLanes = true;
  for (int64_t lane = row * lanes; lane < std::min(size(), (row + 1) * lanes); ++lane) {
    std::optional<Source> channel = sourceOf(lane);
    if (!channel)
      continue;
    keepsLanes &= channel->index % lanes == lane % lanes;
    Source source{channel->operand, static_cast<int32_t>(channel->index / lanes)};
    if (!llvm::is_contained(result.sources, source))
      result.sources.push_back(source);
  }
  llvm::sort(result.sources);
  if (!keepsLanes)
    result.kind = RowKind::Shift;
  else if (!result.sources.empty())
    result.kind = result.sources.size() == 1 ? RowKind::Address : RowKind::Select;
  return result;
}

bool repeatsEntries(llvm::ArrayRef<int32_t> entries) {
  llvm::SmallDenseSet<int32_t> seen;
  return std::ranges::adjacent_find(entries, std::greater_equal()) != entries.end() &&
         llvm::any_of(entries,
                      [&](int32_t entry) { return entry >= 0 && !seen.insert(entry).second; });
}

} // namespace accel
