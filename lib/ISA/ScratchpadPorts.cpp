#include "ScratchpadPorts.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace accel::isa {

/// Demands round down and paces up, so that a time that comes out whole takes no cycle more.
static constexpr double demandUnit = 0x1p24;
static constexpr int64_t fullPace = int64_t{1} << 32;

void ScratchpadPorts::advanceTo(int64_t cycle) {
  for (Work &work : running)
    work.left -= Fixed{work.pace} * (cycle - now);
  now = cycle;
}

void ScratchpadPorts::addDemand(const Work &work, int sign) {
  for (const User &user : work.users)
    wanted[user.core] += sign * static_cast<int64_t>(demandUnit * static_cast<double>(user.bytes) /
                                                     static_cast<double>(target.lanes * work.busy));
}

void ScratchpadPorts::setPaces() {
  soonest = INT64_MAX;
  for (Work &work : running) {
    double share = 1;
    for (const User &user : work.users)
      if (user.bytes > 0 && wanted[user.core] > 0)
        share =
            std::min(share, demandUnit * target.scratchpadRowsPerCycle / target.cycleOf(user.core) /
                                static_cast<double>(wanted[user.core]));
    work.pace = static_cast<int64_t>(std::ceil(share * fullPace));
    soonest =
        std::min(soonest, now + static_cast<int64_t>((work.left + work.pace - 1) / work.pace));
  }
}

void ScratchpadPorts::start(int64_t cycle, int64_t busy, const Users &users) {
  advanceTo(cycle);
  addDemand(running.emplace_back(users, busy, Fixed{busy} * fullPace), 1);
  setPaces();
}

llvm::SmallVector<ScratchpadPorts::Users, 2> ScratchpadPorts::takeEnded() {
  advanceTo(soonest);
  llvm::SmallVector<Users, 2> ended;
  llvm::erase_if(running, [&](const Work &work) {
    if (work.left > 0)
      return false;
    addDemand(work, -1);
    ended.push_back(work.users);
    return true;
  });
  setPaces();
  return ended;
}

} // namespace accel::isa
