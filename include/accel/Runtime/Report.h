// The report on a program: one HTML file that needs no network.
#ifndef ACCEL_RUNTIME_REPORT_H
#define ACCEL_RUNTIME_REPORT_H

#include "accel/Runtime/Statistics.h"

namespace accel {

/// Something that the designer of the model, or of the machine, could change.
struct Advice {
  std::string text;
  /// Roughly the cycles at stake.
  int64_t cycles = 0;
  std::vector<std::string> layers;
};

/// What costs at least a hundredth of the run, the dearest first.
std::vector<Advice> adviceOn(const isa::Program &program, const Statistics &statistics);

/// `timeline` and `statistics` are those of `program`.
void printReport(const isa::Program &program, const isa::Timeline &timeline,
                 const Statistics &statistics, llvm::raw_ostream &stream);

} // namespace accel

#endif // ACCEL_RUNTIME_REPORT_H
