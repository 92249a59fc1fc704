// Tries a few budgets for the scratchpad, and keeps the fastest result.
#ifndef ACCEL_LIB_SCHEDULE_SEARCH_H
#define ACCEL_LIB_SCHEDULE_SEARCH_H

#include "Order.h"

#include "accel/Schedule/Schedule.h"

namespace accel::schedule {

/// A stream that is allocated and ordered, but for its constants.
struct Candidate {
  Stream stream;
  Order order;
  /// On each device, without the constants.
  std::vector<int64_t> dramBytes;
  Budget budget;
};

/// Tries only `budget`, if there is one. Fails with `DoesNotFit`.
llvm::Expected<Candidate> findBestCandidate(const Graph &graph, std::optional<Budget> budget);

/// Nothing if the graph does not fit, or clearly takes more than `cyclesToBeat`.
std::optional<Candidate> findFasterCandidate(const Graph &graph, int64_t cyclesToBeat);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_SEARCH_H
