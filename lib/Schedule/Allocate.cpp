#include "Allocate.h"

#include "accel/ISA/Timing.h"
#include "accel/Target/Tuning.h"

#include "llvm/ADT/STLExtras.h"

#include <limits>

namespace accel::schedule {
namespace {

/// Told of a buffer that finds no room. Says whether to go on with the others.
using OnMisfit = llvm::function_ref<bool(const Buffer &)>;
bool giveUp(const Buffer &) { return false; }

constexpr int64_t unlimited = std::numeric_limits<int64_t>::max() / 2;

/// For each task, roughly the cycles of work that `core` has before it.
std::vector<int64_t> workBefore(const Stream &stream, int32_t core) {
  std::vector<int64_t> work = {0};
  work.reserve(stream.tasks.size() + 1);
  for (const Task &task : stream.tasks) {
    bool counts = task.core == core && task.unit != isa::Unit::Drain;
    work.push_back(work.back() + (counts ? task.time.busy : 0));
  }
  return work;
}

/// Packs long-lived buffers, the largest first, each at the lowest address that is free from well
/// before its life to well after it, or else for as long around it as any address is.
class Packer {
public:
  Packer(std::vector<Buffer *> buffers, llvm::ArrayRef<int64_t> work)
      : buffers(std::move(buffers)), work(work) {
    llvm::stable_sort(this->buffers, [](Buffer *a, Buffer *b) { return a->size > b->size; });
  }

  /// Keeps up to `slack` cycles between two uses of an address.
  bool pack(int64_t capacity, int64_t slack, bool leaveReserve, OnMisfit onMisfit = giveUp) {
    for (auto [count, buffer] : llvm::enumerate(buffers)) {
      findNeighbours(*buffer, llvm::ArrayRef(buffers).take_front(count), slack);
      int64_t ceiling = capacity - (leaveReserve ? buffer->reserve : 0);
      for (int64_t gap = slack;; gap = gap > tuning::leastSlack ? gap / 2 : 0) {
        buffer->address = lowestFree(buffer->size, gap);
        if (buffer->address + buffer->size <= ceiling)
          break;
        if (gap == 0 && !onMisfit(*buffer))
          return false;
        if (gap == 0)
          break;
      }
    }
    return true;
  }

private:
  struct Neighbour {
    int64_t begin, end;
    /// The cycles between its life and the buffer's; negative if they overlap.
    int64_t distance;
  };

  void findNeighbours(const Buffer &buffer, llvm::ArrayRef<Buffer *> placed, int64_t slack) {
    neighbours.clear();
    for (const Buffer *other : placed) {
      Interval both = buffer.life.intersect(other->life);
      int64_t distance = both.empty() ? work[both.begin] - work[both.end] : -1;
      if (distance < slack)
        neighbours.push_back({other->address, other->address + other->size, distance});
    }
    llvm::sort(neighbours, [](Neighbour a, Neighbour b) { return a.begin < b.begin; });
  }

  int64_t lowestFree(int64_t size, int64_t gap) const {
    int64_t address = 0;
    for (Neighbour neighbour : neighbours) {
      if (neighbour.begin >= address + size)
        break;
      if (neighbour.distance < gap)
        address = std::max(address, neighbour.end);
    }
    return address;
  }

  std::vector<Buffer *> buffers;
  llvm::ArrayRef<int64_t> work;
  std::vector<Neighbour> neighbours;
};

/// When each part of a scratchpad was last in use.
class UseMap {
public:
  explicit UseMap(int64_t capacity) : spans{{0, 0}, {capacity, 0}} {}

  void use(const Buffer &buffer) {
    size_t first = splitAt(buffer.address), last = splitAt(buffer.address + buffer.size);
    for (size_t i = first; i < last; ++i)
      spans[i].until = std::max(spans[i].until, buffer.life.end);
    auto end = spans.begin() + last;
    spans.erase(
        std::unique(spans.begin() + first, end, [](Span a, Span b) { return a.until == b.until; }),
        end);
  }

  struct Place {
    int64_t address;
    int32_t freeSince;
  };

  /// The `size` bytes that have been free since the earliest task, if that is no later
  /// than `now`. With `lowest` the first that is free at all.
  std::optional<Place> find(int64_t size, int32_t now, bool lowest) const {
    std::optional<Place> best;
    int32_t limit = now;
    for (size_t first = 0; spans[first].begin + size <= spans.back().begin;) {
      int32_t until = 0;
      size_t latest = first;
      for (size_t i = first; spans[i].begin < spans[first].begin + size && until <= limit; ++i)
        if (spans[i].until >= until)
          until = spans[latest = i].until;
      if (until <= limit) {
        best = {spans[first].begin, until};
        limit = until - 1;
        if (lowest)
          break;
      }
      first = latest + 1;
    }
    return best;
  }

private:
  /// Ends where the next begins.
  struct Span {
    int64_t begin;
    int32_t until;
  };

  size_t splitAt(int64_t address) {
    auto next = llvm::partition_point(spans, [&](Span span) { return span.begin < address; });
    if (next->begin != address)
      next = spans.insert(next, {address, std::prev(next)->until});
    return next - spans.begin();
  }

  std::vector<Span> spans;
};

/// Places transient buffers as they come, round the packed ones, and if it can also clear of those
/// that start within `slack` cycles. Both lists are by birth.
bool placeTransients(llvm::ArrayRef<Buffer *> transients, llvm::ArrayRef<Buffer *> packed,
                     llvm::ArrayRef<int64_t> work, int64_t capacity, int64_t slack,
                     bool lowest = false, OnMisfit onMisfit = giveUp) {
  UseMap exact(capacity), ahead(capacity);
  llvm::ArrayRef<Buffer *> upcoming = packed;
  for (Buffer *buffer : transients) {
    Interval life = buffer->life;
    while (!packed.empty() && packed.front()->life.begin < life.end)
      exact.use(*packed.consume_front());
    while (!upcoming.empty() && work[upcoming.front()->life.begin] <= work[life.end] + slack)
      ahead.use(*upcoming.consume_front());
    int64_t size = std::max<int64_t>(buffer->size, 1);
    std::optional<UseMap::Place> place = ahead.find(size, life.begin, lowest);
    // Room that has only just come free leaves no time to prefetch, which is worse.
    if (!place || (place->freeSince > 0 && work[life.begin] - work[place->freeSince] < slack))
      place = exact.find(size, life.begin, lowest);
    if (!place && !onMisfit(*buffer))
      return false;
    if (!place)
      continue;
    buffer->address = place->address;
    exact.use(*buffer);
    ahead.use(*buffer);
  }
  return true;
}

void allocateScratchpad(const Target &target, Stream &stream, int32_t core, bool mayCrowd,
                        std::vector<const Buffer *> &misfits) {
  std::vector<Buffer *> packed, transients;
  for (Buffer &buffer : stream.buffers)
    if (buffer.core == core && buffer.memory == isa::Memory::Scratchpad)
      (buffer.transient ? transients : packed).push_back(&buffer);
  for (std::vector<Buffer *> *buffers : {&packed, &transients})
    llvm::stable_sort(*buffers, [](Buffer *a, Buffer *b) { return a->life.begin < b->life.begin; });
  int64_t capacity = target.deviceOf(core).scratchpadBytes / target.lanes * target.lanes;
  std::vector<int64_t> work = workBefore(stream, core);
  Packer packer(packed, work);
  // No more slack is of use than the time that it takes to refill the scratchpad.
  for (auto slack = static_cast<int64_t>(isa::dramCycles(target, capacity));
       slack >= tuning::leastSlack; slack /= 3)
    if (packer.pack(capacity, slack, true) &&
        placeTransients(transients, packed, work, capacity, slack / 4))
      return;
  size_t known = misfits.size();
  auto note = [&](const Buffer &buffer) { return misfits.emplace_back(&buffer) != nullptr; };
  if (!packer.pack(capacity, 0, true))
    packer.pack(capacity, 0, false, note);
  if (misfits.size() == known && !placeTransients(transients, packed, work, capacity, 0, false,
                                                  mayCrowd ? OnMisfit(giveUp) : note))
    placeTransients(transients, packed, work, capacity, 0, /*lowest=*/true, note);
}

/// The host writes and reads its tensors between phases, so they live that long.
void extendToHostSteps(const Graph &graph, Stream &stream) {
  for (auto [number, phase] : llvm::enumerate(graph.program.phases)) {
    auto next = llvm::partition_point(
        stream.tasks, [&](const Task &task) { return task.phase < static_cast<int32_t>(number); });
    auto start = static_cast<int32_t>(next - stream.tasks.begin());
    auto extend = [&](const auto &step) {
      if constexpr (requires { step.address; }) {
        Buffer &buffer = stream.buffers[stream.dramBuffers[step.address]];
        buffer.life = buffer.life.hull({start, start + 1});
      }
    };
    for (const isa::HostStep &step : phase.host)
      std::visit(extend, step);
  }
}

} // namespace

std::vector<const Buffer *> allocateScratchpads(const Target &target, Stream &stream,
                                                bool mayCrowd) {
  std::vector<const Buffer *> misfits;
  for (int32_t core = 0; core < target.numCores(); ++core)
    allocateScratchpad(target, stream, core, mayCrowd, misfits);
  return misfits;
}

std::vector<int64_t> allocateDram(const Graph &graph, Stream &stream) {
  const Target &target = graph.target();
  extendToHostSteps(graph, stream);
  std::vector<int64_t> used(target.devices.size());
  // Nothing orders one core's accesses after another's, so each has a region of its own.
  for (int32_t core = 0; core < target.numCores(); ++core) {
    std::vector<Buffer *> buffers;
    for (auto [tensor, buffer] : llvm::zip_equal(graph.tensors, stream.dramBuffers))
      if (buffer >= 0 && tensor.core == core && tensor.constant.data.empty())
        buffers.push_back(&stream.buffers[buffer]);
    std::vector<int64_t> work = workBefore(stream, core);
    work.push_back(work.back());
    auto slack =
        static_cast<int64_t>(isa::dramCycles(target, target.deviceOf(core).scratchpadBytes));
    Packer(buffers, work).pack(unlimited, slack, false);
    int64_t &end = used[target.deviceIndexOf(core)], base = end;
    for (Buffer *buffer : buffers) {
      buffer->address += base;
      end = std::max(end, buffer->address + buffer->size);
    }
  }
  return used;
}

} // namespace accel::schedule
