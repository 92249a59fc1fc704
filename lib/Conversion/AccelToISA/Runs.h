// Finds the parts of a list that one stride can walk.
#ifndef ACCEL_LIB_CONVERSION_ACCELTOISA_RUNS_H
#define ACCEL_LIB_CONVERSION_ACCELTOISA_RUNS_H

#include "llvm/ADT/SmallVector.h"

#include <cstdint>

namespace accel::lowering {

/// A place in one of some sources, or in none if `source` is -1.
template <typename Place>
struct Origin {
  int32_t source = -1;
  Place place = {};
};

/// `count` entries from `position` on, which come from evenly spaced places of one source.
template <typename Place>
struct Run {
  int32_t position = 0;
  int32_t count = 1;
  Origin<Place> first;
  Place step = {};
};

/// Cuts the entries `originOf(0)` to `originOf(size - 1)` into runs, each as long as it can be.
template <typename Place, typename OriginOf>
llvm::SmallVector<Run<Place>> findRuns(int32_t size, OriginOf originOf) {
  llvm::SmallVector<Run<Place>> runs;
  Origin<Place> previous;
  for (int32_t position = 0; position < size; ++position) {
    Origin<Place> origin = originOf(position);
    Place step = origin.place - previous.place;
    if (position > 0 && origin.source == previous.source &&
        (runs.back().count == 1 || runs.back().step == step)) {
      runs.back().step = step;
      ++runs.back().count;
    } else {
      runs.push_back({position, 1, origin});
    }
    previous = origin;
  }
  return runs;
}

} // namespace accel::lowering

#endif // ACCEL_LIB_CONVERSION_ACCELTOISA_RUNS_H
