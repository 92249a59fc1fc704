// Tiles a graph of layers, gives everything an address, and orders the instructions.
#ifndef ACCEL_SCHEDULE_SCHEDULE_H
#define ACCEL_SCHEDULE_SCHEDULE_H

#include "accel/ISA/Clock.h"
#include "accel/Schedule/Graph.h"
#include "accel/Target/CostModel.h"

#include "llvm/Support/Error.h"

namespace accel::schedule {

/// Why a model does not fit its target.
struct Misfit {
  /// Index into the program's layers, or -1 if no one layer is the cause.
  int32_t layer = -1;
  std::string reason;
};

/// Shares of the scratchpad, and what else a plan may use.
struct Budget {
  /// For the tensors that stay in it from one stage to another.
  double resident = 0;
  /// For everything; the rest allows for fragmentation and for prefetching.
  double total = 1;
  /// Whether the matrix unit may help with depthwise convs, which costs weights and energy.
  bool sharesDepthwise = false;
  /// Into `tuning::styles`.
  size_t style = 0;
};

/// Reorders the layers, so that a graph on one core needs less memory at its peak, and so that
/// nothing interrupts attention.
void orderLayers(Graph &graph);

/// A program that the clock has timed, and that still lacks its constants.
struct Draft {
  isa::Program program;
  isa::Timeline timeline;
  /// Of the fullest device. Unless it is asked for or decides the fit, equal constants count twice.
  int64_t dramBytes = 0;
  int64_t instructions = 0;
  /// Whether it needs more DRAM than a device has.
  bool isOverfull = false;
  /// Whether other styles are worth a try.
  bool mayImprove = false;
  /// Whether a smaller budget is not worth a try.
  bool isFinal = false;
  struct Details;
  std::shared_ptr<Details> details;
};

struct Attempt {
  std::optional<Draft> draft;
  /// Why there is none.
  std::string reason;
  /// Whether a plan for a smaller total might fit.
  bool isFragmented = false;
};

/// Schedules one graph, for one budget at a time.
class Scheduler {
public:
  Scheduler(Graph graph, std::shared_ptr<const TargetCostModel> costs,
            bool countsDramExactly = false);

  /// Gives up on a program that clearly takes more than `cyclesToBeat`. An error is a bug.
  llvm::Expected<Attempt> attempt(Budget budget, int64_t cyclesToBeat);
  /// Likewise for a plan that has, for each stretch of layers, the fastest stages of all so far.
  llvm::Expected<Attempt> attemptBestParts(int64_t cyclesToBeat);
  /// Why no attempt fitted, and what size would do.
  Misfit explainMisfit() const;
  /// Prints the stages of a draft, with each layer's tiles and where its result is kept.
  void printPlan(const Draft &draft, llvm::raw_ostream &stream) const;
  /// Adds the constants, and verifies the program.
  llvm::Expected<isa::Program> finish(Draft draft) const;

private:
  struct State;
  std::shared_ptr<State> state;
};

} // namespace accel::schedule

#endif // ACCEL_SCHEDULE_SCHEDULE_H
