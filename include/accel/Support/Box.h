// A block of pixels of a feature map.
#ifndef ACCEL_SUPPORT_BOX_H
#define ACCEL_SUPPORT_BOX_H

#include "accel/Support/Interval.h"

#include "llvm/ADT/ArrayRef.h"

namespace accel {

/// Images, lines and columns.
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

#endif // ACCEL_SUPPORT_BOX_H
