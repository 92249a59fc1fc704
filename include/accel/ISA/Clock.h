// The machine's clock. It never looks at data.
#ifndef ACCEL_ISA_CLOCK_H
#define ACCEL_ISA_CLOCK_H

#include "accel/ISA/Program.h"

namespace accel::isa {

/// An instruction holds its unit during [start, end), and finishes at `finish`.
struct Event {
  int64_t start = 0;
  int64_t end = 0;
  int64_t finish = 0;
};

struct Timeline {
  int64_t cycles = 0;
  /// Indexed by phase, core and instruction.
  std::vector<std::vector<std::vector<Event>>> events;
  /// The cycle at which each phase starts.
  std::vector<int64_t> phaseStarts;
};

/// Times a verified program. Fails if it would deadlock, with what each core waits for. With
/// long latencies, finding conflicts can take quadratic time, which `maxComparisons` bounds.
llvm::Expected<Timeline> runClock(const Program &program,
                                  int64_t maxComparisons = int64_t{1} << 32);

} // namespace accel::isa

#endif // ACCEL_ISA_CLOCK_H
