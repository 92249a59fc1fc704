// A range of lines, columns, rows or tasks.
#ifndef ACCEL_SUPPORT_INTERVAL_H
#define ACCEL_SUPPORT_INTERVAL_H

#include <algorithm>
#include <compare>
#include <cstdint>

namespace accel {

/// The half-open range [begin, end).
struct Interval {
  int32_t begin = 0;
  int32_t end = 0;

  int32_t size() const { return end - begin; }
  bool empty() const { return end <= begin; }
  bool contains(Interval other) const { return begin <= other.begin && other.end <= end; }
  Interval intersect(Interval other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  Interval hull(Interval other) const {
    if (empty() || other.empty())
      return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
  auto operator<=>(const Interval &) const = default;
};

} // namespace accel

#endif // ACCEL_SUPPORT_INTERVAL_H
