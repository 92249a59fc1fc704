// Finds instructions that would pack an operand just as an earlier one has.
#ifndef ACCEL_LIB_INTERPRETER_REPEATS_H
#define ACCEL_LIB_INTERPRETER_REPEATS_H

#include "Task.h"

#include "accel/ISA/Ranges.h"

#include <deque>

namespace accel::interpreter {

/// Follows one operand of the multiplying instructions of one core.
class RepeatFinder {
public:
  enum Operand : uint8_t { Input, Weights };

  explicit RepeatFinder(Operand operand) : operand(operand) {}

  /// Takes the core's next task, which must stay where it is.
  void add(Task &task, llvm::ArrayRef<isa::Range> ranges);
  /// Ends a phase: gives each task its packing, and adds to `packings` as few as will do.
  void assignPackings(std::deque<Packing> &packings);

private:
  /// A packed operand whose scratchpad bytes, which lie in [begin, end), are still the same.
  struct Candidate {
    int64_t begin, end;
    const isa::Operation *operation;
    size_t lastUse;
  };
  struct Use {
    PackingUse *packing;
    /// The use that repeats this one, or zero.
    size_t next = 0;
  };

  void addUse(Task &task, const isa::Range &range);

  Operand operand;
  std::vector<Candidate> candidates;
  std::vector<Use> uses;
  std::vector<Packing *> idle;
};

} // namespace accel::interpreter

#endif // ACCEL_LIB_INTERPRETER_REPEATS_H
