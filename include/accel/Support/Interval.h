// A range of lines, columns, rows or tasks, and a box of three.
#ifndef ACCEL_SUPPORT_INTERVAL_H
#define ACCEL_SUPPORT_INTERVAL_H

#include "llvm/ADT/ArrayRef.h"

#include <compare>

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

/// A block of pixels: images, lines and columns.
struct Box : std::array<Interval, 3> {
  static Box of(llvm::ArrayRef<int64_t> shape) {
    auto all = [&](size_t axis) { return Interval{0, static_cast<int32_t>(shape[axis])}; };
    return {all(0), all(1), all(2)};
  }
  int64_t pixels() const {
    return int64_t{std::max(at(0).size(), 0)} * std::max(at(1).size(), 0) *
           std::max(at(2).size(), 0);
  }
  bool contains(const Box &other) const {
    return at(0).contains(other[0]) && at(1).contains(other[1]) && at(2).contains(other[2]);
  }
  Box intersect(const Box &other) const {
    return {at(0).intersect(other[0]), at(1).intersect(other[1]), at(2).intersect(other[2])};
  }
  Box hull(const Box &other) const {
    return {at(0).hull(other[0]), at(1).hull(other[1]), at(2).hull(other[2])};
  }
};

} // namespace accel

#endif // ACCEL_SUPPORT_INTERVAL_H
