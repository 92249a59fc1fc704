// Paces the layers of a stage, and sizes the rings between them.
#ifndef ACCEL_LIB_SCHEDULE_STRIPES_H
#define ACCEL_LIB_SCHEDULE_STRIPES_H

#include "Plan.h"
#include "Profile.h"

namespace accel::schedule {

/// Sets each member's progress, so that the stage's last layers take `stripes` even steps and every
/// other layer stays just far enough ahead.
void paceStage(const Profile &profile, int32_t stripes, Stage &stage);

/// The most lines that `member` does in one step.
int32_t tallestStripe(const Stage::Member &member);

/// The most lines of `producer`'s output that the stage needs at once; zero if it reads none.
int32_t linesInFlight(const Profile &profile, const Stage &stage, const Stage::Member &producer);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_STRIPES_H
