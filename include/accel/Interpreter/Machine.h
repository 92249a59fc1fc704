// Computes the values of a program by executing its instructions against modelled memories.
#ifndef ACCEL_INTERPRETER_MACHINE_H
#define ACCEL_INTERPRETER_MACHINE_H

#include "accel/ISA/Program.h"

#include "llvm/Support/Error.h"

#include <functional>
#include <memory>

namespace accel {

/// The host's instruction sets for which there are kernels. All of them give the same bits.
enum class SimdLevel : uint8_t { Portable, Avx2, Avx512, Neon };

template <>
inline constexpr std::array enumNames<SimdLevel> = {"portable", "avx2", "avx512", "neon"};

/// The levels that this host can run, the fastest last.
std::vector<SimdLevel> supportedSimdLevels();

/// The bytes of dense, row-major tensors.
using InputArrays = llvm::ArrayRef<llvm::ArrayRef<uint8_t>>;
using OutputArrays = llvm::ArrayRef<llvm::MutableArrayRef<uint8_t>>;

/// Names the instruction `program.phases[phase].cores[core][index]`.
struct InstructionId {
  int32_t phase = 0;
  int32_t core = 0;
  int32_t index = 0;

  bool operator==(const InstructionId &) const = default;
};

/// A byte of a core's scratchpad or accumulators, or of its device's DRAM.
struct MemoryLocation {
  int32_t core = 0;
  isa::Memory memory = isa::Memory::Scratchpad;
  int64_t address = 0;
};

class Machine;

struct MachineOptions {
  /// Faults when an unwritten or filler lane is downloaded, or a live accumulator overflows.
  bool check = false;
  /// The most host threads to use. Zero stands for one for each hardware thread.
  unsigned threads = 1;
  /// Defaults to the environment variable ACCEL_SIMD, and then to the host's fastest level.
  std::optional<SimdLevel> simd;
  /// What every byte of every memory holds until it is written.
  uint8_t prefill = 0;
  /// Runs a host call. A `BatchRunner` calls it from several threads at once.
  std::function<llvm::Error(const isa::HostCall &, InputArrays, OutputArrays)> hostCall;
  /// Called after each instruction. A machine that has an observer runs in the order of `step`.
  std::function<void(const Machine &, InstructionId)> observer;
};

/// The memories of a target and one program that runs on them, any number of times.
class Machine {
public:
  /// `program` must have passed the verifier, and must outlive the machine.
  static llvm::Expected<Machine> create(const isa::Program &program, MachineOptions options = {});
  Machine(Machine &&) noexcept;
  Machine &operator=(Machine &&) noexcept;
  ~Machine();

  SimdLevel simdLevel() const;

  /// Like `start` and then `finish`, but on several threads if it can. There is an array for each
  /// of the program's inputs and outputs.
  llvm::Error run(InputArrays inputs, OutputArrays outputs);

  /// Gives the program's variables their initial values, and abandons a run that has been started.
  /// Otherwise each run that finishes leaves them for the next.
  void resetState();

  /// Begins a run: restores the constants, and takes the host's steps up to the first instruction.
  /// The inputs must stay alive until the run has finished.
  llvm::Error start(InputArrays inputs);
  /// Executes one instruction, after any host steps before it, and names it; or nothing at the end
  /// of the program. The cores take turns, and a core whose receive has no data yet is passed over.
  llvm::Expected<std::optional<InstructionId>> step();
  /// Steps until `last` has been executed. It is an error if the program ends first.
  llvm::Error runThrough(InstructionId last);
  /// Executes the rest of the run, and hands over its results.
  llvm::Error finish(OutputArrays outputs);

  /// The size of a memory. For DRAM, that is as much as the program uses.
  int64_t memorySize(int32_t core, isa::Memory memory) const;
  llvm::Error read(MemoryLocation from, llvm::MutableArrayRef<uint8_t> bytes) const;
  /// Changes memory for the run that has been started. Check mode takes the bytes as live.
  llvm::Error write(MemoryLocation to, llvm::ArrayRef<uint8_t> bytes);

private:
  class Impl;
  explicit Machine(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl;
};

/// The arrays of one run.
struct BatchItem {
  std::vector<llvm::ArrayRef<uint8_t>> inputs;
  std::vector<llvm::MutableArrayRef<uint8_t>> outputs;
};

/// Runs a program on many inputs, on a machine for each of `options.threads`. A program with
/// variables has one machine, and runs in order.
class BatchRunner {
public:
  /// `program` must have passed the verifier, and must outlive the runner.
  BatchRunner(const isa::Program &program, MachineOptions options);

  size_t threads() const { return machines.size(); }
  /// Runs the program once for each item. If any fail, the error is that of the first of them.
  llvm::Error run(llvm::ArrayRef<BatchItem> items);

private:
  const isa::Program &program;
  MachineOptions options;
  /// Each is made by the first call that needs it.
  std::vector<std::optional<Machine>> machines;
};

} // namespace accel

#endif // ACCEL_INTERPRETER_MACHINE_H
