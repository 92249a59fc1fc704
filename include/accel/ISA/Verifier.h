// Checks an untrusted program, so that the clock and the interpreter need not.
#ifndef ACCEL_ISA_VERIFIER_H
#define ACCEL_ISA_VERIFIER_H

#include "accel/ISA/Program.h"

namespace accel::isa {

/// A fault in one instruction, or in one host step.
class StepError : public llvm::ErrorInfo<StepError> {
public:
  static char ID;

  StepError(size_t phase, std::optional<size_t> core, size_t index, llvm::StringRef mnemonic,
            std::string reason)
      : phase(phase), core(core), index(index), mnemonic(mnemonic), reason(std::move(reason)) {}

  void log(llvm::raw_ostream &stream) const override;
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  size_t phase;
  std::optional<size_t> core; ///< Nothing for a host step.
  size_t index;
  llvm::StringRef mnemonic;
  std::string reason;
};

/// Succeeds if the program stays inside its memories and tensors, asks nothing of a unit that it
/// cannot do, and keeps to the limits in docs/limits.md. It is `runClock` that finds deadlocks.
llvm::Error verify(const Program &program);

} // namespace accel::isa

#endif // ACCEL_ISA_VERIFIER_H
