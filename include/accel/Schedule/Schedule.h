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

struct Scheduled {
  isa::Program program;
  isa::Timeline timeline;
};

/// A program that is only to be timed. It gets no weights.
struct Trial {
  /// The search stops early, or fails, on a graph that clearly takes more cycles than these.
  int64_t cyclesToBeat = INT64_MAX;
};

/// Reorders the layers of a graph on one core, if another order needs less memory at its peak.
void orderForLowPeak(Graph &graph);

/// The fastest program among a few strategies.
llvm::Expected<Scheduled> scheduleGraph(const Graph &graph, const std::optional<Trial> &trial = {});

} // namespace accel::schedule

#endif // ACCEL_SCHEDULE_SCHEDULE_H
