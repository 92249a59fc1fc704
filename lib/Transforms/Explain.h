// Tells the user what a plan does to each grouped conv and each map, and what is at stake.
#ifndef ACCEL_TRANSFORMS_EXPLAIN_H
#define ACCEL_TRANSFORMS_EXPLAIN_H

#include "Pricing.h"

namespace accel::layout {

/// Sends decisions to the context's remarks and to a callback.
class Decisions {
public:
  Decisions(mlir::FunctionOpInterface function, llvm::StringRef pass,
            DecisionCallback callback = {})
      : function(function), pass(pass), callback(std::move(callback)) {}

  /// If not, there is no need to put decisions into words.
  explicit operator bool() const;

  /// A gain was made, or was not.
  void passed(mlir::Location loc, llvm::StringRef text) const { report(true, loc, text); }
  void missed(mlir::Location loc, llvm::StringRef text) const { report(false, loc, text); }

private:
  void report(bool isGain, mlir::Location loc, llvm::StringRef text) const;

  mutable mlir::FunctionOpInterface function;
  llvm::StringRef pass;
  DecisionCallback callback;
};

/// A machine like `ref16` but for its lanes, for the figures of a pass that has no target.
Target targetWithLanes(int64_t lanes);

/// "concat", "slice", "rotation" and so on, for the map that a read comes through.
llvm::StringRef nameOfMap(const Read &read);

/// The cycles of the shift matrices that would compute the read in the layout that the IR has.
int64_t shiftCyclesOf(const Read &read, const Target &target);

void explainGroups(const Plan &plan, const Target &target, const Decisions &decisions);

/// The filler that no conv's weights could take, and that a map adds or strips at run time.
void explainRunTimePadding(const Plan &plan, const Decisions &decisions);

/// How the target computes each read, given the work of each.
void explainReads(const Plan &plan, llvm::ArrayRef<ReadWork> works, const Pricing &pricing,
                  const Decisions &decisions);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_EXPLAIN_H
