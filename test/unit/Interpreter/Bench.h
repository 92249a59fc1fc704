// Lays out operands in one core's memories, and runs instructions on them.
#ifndef ACCEL_TEST_INTERPRETER_BENCH_H
#define ACCEL_TEST_INTERPRETER_BENCH_H

#include "Reference.h"

#include "accel/Interpreter/Machine.h"

#include "gmock/gmock.h"

namespace accel::test {

/// The error's message, or nothing for success.
inline std::string messageOf(llvm::Error error) { return llvm::toString(std::move(error)); }

/// A machine for `program`, which must pass the verifier.
Machine machineFor(const isa::Program &program, MachineOptions options = {});

class Bench {
public:
  explicit Bench(int64_t lanes = 16) : lanes(lanes) {}

  /// Room for `count` elements. They take `values` in turn, over and over.
  int64_t place(ElementType type, int64_t count, llvm::ArrayRef<double> values = 0.0,
                isa::Memory memory = isa::Memory::Scratchpad);
  /// Dense rows, as [line][pixel][row].
  isa::Operand rows(ElementType type, const isa::Block &block, llvm::ArrayRef<double> values = 0.0,
                    isa::Memory memory = isa::Memory::Scratchpad);
  /// One scale for all lanes.
  isa::Scale scale(int32_t multiplier, int32_t shift, bool doubleRound = false);

  /// A program of `operations`, whose memories are as large as `contents`.
  isa::Program program(llvm::ArrayRef<isa::Operation> operations) const;
  /// The memories after `operations`.
  Contents run(llvm::ArrayRef<isa::Operation> operations, SimdLevel level) const;
  /// Runs `operations` at each SIMD level, expects the same bits from all, and gives the first
  /// `count` elements of `result`.
  std::vector<double> results(llvm::ArrayRef<isa::Operation> operations, const isa::Operand &result,
                              int64_t count) const;

  int64_t lanes;
  Contents contents;
};

} // namespace accel::test

#endif // ACCEL_TEST_INTERPRETER_BENCH_H
