// Tiles a graph of layers, gives everything an address, and orders the instructions.
#ifndef ACCEL_SCHEDULE_SCHEDULE_H
#define ACCEL_SCHEDULE_SCHEDULE_H

#include "accel/ISA/Clock.h"
#include "accel/Schedule/Graph.h"

#include "llvm/Support/Error.h"

namespace accel::schedule {

/// A memory of the target is too small.
struct DoesNotFit : llvm::ErrorInfo<DoesNotFit> {
  static char ID;

  DoesNotFit(int32_t layer, std::string reason) : layer(layer), reason(std::move(reason)) {}
  void log(llvm::raw_ostream &os) const override { os << reason; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  /// Index into the program's layers, or -1 if no one layer is the cause.
  int32_t layer;
  std::string reason;
};

/// Shares of the scratchpad.
struct Budget {
  /// For the tensors that stay in it from one stage to another.
  double resident = 0;
  /// For everything; the rest allows for fragmentation and for prefetching.
  double total = 1;
};

struct Scheduled {
  isa::Program program;
  isa::Timeline timeline;
  Budget budget;
};

/// Reorders the layers of a graph on one core, if another order needs less memory at its peak.
void orderForLowPeak(Graph &graph);

/// The fastest program among a few budgets. The `budget` of an earlier trial saves that search.
llvm::Expected<Scheduled> scheduleGraph(const Graph &graph, std::optional<Budget> budget = {});

/// A program that is only to be timed, and has no weights. Nothing if the graph does not fit, or
/// clearly takes more than `cyclesToBeat`.
llvm::Expected<std::optional<Scheduled>> scheduleOnTrial(const Graph &graph, int64_t cyclesToBeat);

} // namespace accel::schedule

#endif // ACCEL_SCHEDULE_SCHEDULE_H
