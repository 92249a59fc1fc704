#include "Layout.h"

#include "accel/Support/ChannelMap.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <numeric>

namespace accel::layout {

static constexpr int32_t filler = ChannelMap::filler;

Layout::Layout(int64_t channels, std::vector<int32_t> list)
    : entries(std::move(list)), positions(channels, -1), unchanged(size() == channels) {
  for (int32_t position = 0; position < size(); ++position) {
    assert(entries[position] < channels && "a layout holds its own channels");
    unchanged &= entries[position] == position;
    if (entries[position] != filler)
      positions[entries[position]] = position;
  }
}

Layout Layout::identity(int64_t channels) {
  std::vector<int32_t> entries(channels);
  std::iota(entries.begin(), entries.end(), 0);
  return {channels, std::move(entries)};
}

Groups bundle(const Groups &groups, int64_t count) {
  Groups bundles(llvm::divideCeil(groups.size(), count));
  for (auto [index, group] : llvm::enumerate(groups))
    llvm::append_range(bundles[index / count], group);
  return bundles;
}

Layout padGroups(int64_t channels, const Groups &groups, int64_t alignment, int64_t leastWidth) {
  std::vector<int32_t> entries;
  for (const std::vector<int32_t> &group : groups) {
    size_t end = entries.size() + llvm::alignTo(std::max(std::ssize(group), leastWidth), alignment);
    llvm::append_range(entries, group);
    entries.resize(end, filler);
  }
  return {channels, std::move(entries)};
}

bool keepsBlocks(const Layout &layout, const Groups &groups, int64_t alignment) {
  if (layout.size() % (std::ssize(groups) * alignment) != 0)
    return false;
  int64_t width = layout.size() / std::ssize(groups);
  for (auto [index, group] : llvm::enumerate(groups))
    for (int32_t channel : group)
      if (int32_t position = layout.positionOf(channel);
          position >= 0 && std::cmp_not_equal(position / width, index))
        return false;
  return true;
}

namespace {

struct Item {
  int32_t channel;
  Hint hint;
};
using ItemRun = llvm::MutableArrayRef<Item>;

/// Rows that fill up, one group after another.
class Grid {
public:
  explicit Grid(int64_t lanes) : lanes(lanes), ends(lanes) {}

  void addGroup(llvm::MutableArrayRef<Item> items, Packing packing);
  Layout finish(int64_t channels) &&;

private:
  void reserve(llvm::MutableArrayRef<Item> items, Packing packing);
  void addPiece(ItemRun piece);
  int64_t bestRowFor(ItemRun piece) const;
  bool accepts(int64_t row, int64_t lane) const {
    return row < ends[lane] && entries[row * lanes + lane] == filler;
  }

  int64_t lanes;
  int64_t placed = 0;
  std::vector<int32_t> entries;
  std::vector<int64_t> freeInRow;
  /// The rows that the current group may use: from `firstRow` to each lane's end.
  int64_t firstRow = 0;
  std::vector<int64_t> ends;
};

} // namespace

/// Sorts `items` by piece, and returns the pieces.
static llvm::SmallVector<ItemRun> splitIntoPieces(llvm::MutableArrayRef<Item> items) {
  auto byPiece = [](const Item &a, const Item &b) {
    return std::pair(a.hint.piece, a.channel) < std::pair(b.hint.piece, b.channel);
  };
  if (!llvm::is_sorted(items, byPiece))
    llvm::sort(items, byPiece);
  llvm::SmallVector<ItemRun> pieces;
  while (!items.empty()) {
    pieces.push_back(
        items.take_while([&](const Item &item) { return item.hint.piece == items[0].hint.piece; }));
    items = items.drop_front(pieces.back().size());
  }
  return pieces;
}

/// Gives a lane to each item that has none, and finds the rows that the items need.
void Grid::reserve(llvm::MutableArrayRef<Item> items, Packing packing) {
  int64_t rows = std::ssize(freeInRow);
  firstRow = packing == Packing::Dense ? placed / lanes : rows;
  llvm::fill(ends, firstRow);
  auto takeSlot = [&](int64_t lane) {
    while (ends[lane] < rows && entries[ends[lane] * lanes + lane] != filler)
      ++ends[lane];
    ++ends[lane];
  };
  for (const Item &item : items)
    if (item.hint.lane >= 0)
      takeSlot(item.hint.lane);
  for (Item &item : items)
    if (item.hint.lane < 0)
      takeSlot(item.hint.lane = static_cast<int32_t>(llvm::min_element(ends) - ends.begin()));
  int64_t end = *llvm::max_element(ends);
  if (packing == Packing::Padded)
    llvm::fill(ends, end);
  freeInRow.resize(std::max(rows, end), lanes);
  entries.resize(freeInRow.size() * lanes, filler);
}

int64_t Grid::bestRowFor(ItemRun piece) const {
  llvm::SmallVector<int64_t, 64> inLane(lanes);
  llvm::SmallVector<int32_t, 64> used;
  for (const Item &item : piece)
    if (inLane[item.hint.lane]++ == 0)
      used.push_back(item.hint.lane);
  int64_t best = firstRow, most = 0;
  for (int64_t row = firstRow; row < std::ssize(freeInRow) && most < std::ssize(piece); ++row) {
    if (freeInRow[row] <= most)
      continue;
    int64_t count = 0;
    for (int32_t lane : used)
      count += accepts(row, lane) ? inLane[lane] : 0;
    if (count > most)
      std::tie(best, most) = std::pair(row, count);
  }
  return best;
}

void Grid::addPiece(ItemRun piece) {
  while (!piece.empty()) {
    int64_t row = bestRowFor(piece);
    size_t left = 0;
    for (const Item &item : piece) {
      if (!accepts(row, item.hint.lane)) {
        piece[left++] = item;
        continue;
      }
      entries[row * lanes + item.hint.lane] = item.channel;
      --freeInRow[row];
    }
    piece = piece.take_front(left);
  }
}

void Grid::addGroup(llvm::MutableArrayRef<Item> items, Packing packing) {
  reserve(items, packing);
  llvm::SmallVector<ItemRun> pieces = splitIntoPieces(items);
  llvm::sort(pieces, [](ItemRun a, ItemRun b) {
    return std::pair(b.size(), a.data()) < std::pair(a.size(), b.data());
  });
  for (ItemRun piece : pieces)
    addPiece(piece);
  placed += std::ssize(items);
}

Layout Grid::finish(int64_t channels) && {
  while (!entries.empty() && entries.back() == filler)
    entries.pop_back();
  return {channels, std::move(entries)};
}

static llvm::SmallVector<Item> itemsOf(const Hints &hints, llvm::ArrayRef<int32_t> channels) {
  llvm::SmallVector<Item> items(channels.size());
  for (auto [item, channel] : llvm::zip_equal(items, channels))
    item = {channel, hints[channel]};
  return items;
}

Layout gather(const Hints &hints, const Groups &groups, int64_t lanes, Packing packing) {
  Grid grid(lanes);
  for (const std::vector<int32_t> &group : groups) {
    llvm::SmallVector<Item> items = itemsOf(hints, group);
    grid.addGroup(items, packing);
  }
  return std::move(grid).finish(std::ssize(hints));
}

Layout keepPieces(const Hints &hints, llvm::ArrayRef<int32_t> channels, int64_t lanes) {
  Grid grid(lanes);
  llvm::SmallVector<Item> items = itemsOf(hints, channels);
  for (ItemRun piece : splitIntoPieces(items))
    grid.addGroup(piece, Packing::Padded);
  return std::move(grid).finish(std::ssize(hints));
}

} // namespace accel::layout
