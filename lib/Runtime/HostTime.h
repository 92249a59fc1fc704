// The time that the host takes, by the rules of docs/machine.md.
#ifndef ACCEL_LIB_RUNTIME_HOSTTIME_H
#define ACCEL_LIB_RUNTIME_HOSTTIME_H

#include "accel/ISA/Clock.h"

namespace accel {

/// Work of the host's, ahead of the instructions of `phase`.
struct HostActivity {
  size_t phase;
  /// Into `Statistics::layers`.
  size_t layer;
  /// On a clock that runs on while the host works.
  int64_t start;
  int64_t cycles;
  int64_t macs;
};

/// In order. Handing over the graph's inputs and outputs takes no time.
std::vector<HostActivity> hostActivitiesOf(const isa::Program &program,
                                           const isa::Timeline &timeline);

/// `timeline` on the clock of `host`.
isa::Timeline waitForHost(isa::Timeline timeline, llvm::ArrayRef<HostActivity> host);

} // namespace accel

#endif // ACCEL_LIB_RUNTIME_HOSTTIME_H
