// How the instructions that run at once share the bandwidth of their scratchpads.
#ifndef ACCEL_LIB_ISA_SCRATCHPADPORTS_H
#define ACCEL_LIB_ISA_SCRATCHPADPORTS_H

#include "accel/Support/Target.h"

#include "llvm/ADT/SmallVector.h"

namespace accel::isa {

/// Rates are in fixed point, so that the result does not depend on how time is cut into steps.
class ScratchpadPorts {
public:
  /// An instruction, with the bytes that it reads and writes in its core's scratchpad.
  struct User {
    int32_t core = 0;
    int32_t index = 0;
    int64_t bytes = 0;
  };
  /// One instruction, or a send and its receive.
  using Users = llvm::SmallVector<User, 2>;

  explicit ScratchpadPorts(const Target &target) : target(target), wanted(target.numCores()) {}

  /// At `cycle`, starts work that takes `busy` cycles if nothing slows it.
  void start(int64_t cycle, int64_t busy, const Users &users);
  /// The cycle at which the next work ends, unless more starts before. `INT64_MAX` if there is
  /// none.
  int64_t nextEnd() const { return soonest; }
  /// Goes on to that cycle, and takes out all work that ends there.
  llvm::SmallVector<Users, 2> takeEnded();

private:
  __extension__ using Fixed = __int128;
  struct Work {
    Users users;
    int64_t busy = 0;
    /// The cycles that are left at full pace, and those that a cycle does now.
    Fixed left = 0;
    int64_t pace = 0;
  };

  void advanceTo(int64_t cycle);
  void addDemand(const Work &work, int sign);
  void setPaces();

  const Target &target;
  std::vector<Work> running;
  /// For each core, the rows a cycle that its running instructions want.
  std::vector<int64_t> wanted;
  int64_t now = 0;
  int64_t soonest = INT64_MAX;
};

} // namespace accel::isa

#endif // ACCEL_LIB_ISA_SCRATCHPADPORTS_H
