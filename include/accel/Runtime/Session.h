// A program that is ready to run. accel-run, the C API and Python are shells over this.
#ifndef ACCEL_RUNTIME_SESSION_H
#define ACCEL_RUNTIME_SESSION_H

#include "accel/ISA/Clock.h"
#include "accel/Interpreter/Machine.h"
#include "accel/Runtime/Array.h"
#include "accel/Runtime/Statistics.h"

namespace accel {

class HostSegments;

struct SessionOptions {
  /// Its `hostCall` is the session's to set.
  MachineOptions machine;
  /// Given to `dlopen`, if the program has host calls.
  std::string hostLibrary = "libAccelHost.so";
  /// The most trips that the loops of a host call may take.
  int64_t hostLoopLimit = 1'000'000;
  /// If not zero, `run` resets the state ahead of its first run and after every so many.
  int64_t resetEvery = 0;
  /// Told now and then how many of a batch's runs are done.
  std::function<void(int64_t done, int64_t total)> progress;
};

/// Where libAccelHost is for a tool in `bin`, or a library in `lib`, whose path is `binary`.
std::string hostLibraryBeside(llvm::StringRef binary);

/// For one thread at a time.
class Session {
public:
  /// Verifies and times `program`. Memories and host calls are set up when they are first needed.
  static llvm::Expected<std::unique_ptr<Session>> create(isa::Program program,
                                                         SessionOptions options = {});
  /// The same for the program file at `path`.
  static llvm::Expected<std::unique_ptr<Session>> load(llvm::StringRef path,
                                                       SessionOptions options = {});
  Session(const Session &) = delete;
  Session &operator=(const Session &) = delete;
  ~Session();

  const isa::Program &program() const { return code; }
  const isa::Timeline &timeline() const { return times; }
  /// The figures of one run. `runSeconds` is that of the fastest call of `run` so far.
  Statistics statistics() const;

  /// The inputs' first sizes may all be the same multiple of those compiled for. Then the program
  /// runs that many times, and the outputs' first sizes grow alike.
  llvm::Expected<std::vector<Array>> run(llvm::ArrayRef<ArrayView> inputs);

  /// Gives the program's variables their initial values. Otherwise each run leaves them for the
  /// next.
  void resetState();

  /// Begins one run on a copy of `inputs`. The machine shows its memories.
  llvm::Expected<Machine &> start(llvm::ArrayRef<ArrayView> inputs);
  /// Executes one instruction of that run, and names it; or nothing at the end.
  llvm::Expected<std::optional<InstructionId>> step();
  /// Completes the run that `start` began.
  llvm::Expected<std::vector<Array>> finish();
  /// Null before the first run.
  Machine *machine() { return interpreter ? &*interpreter : nullptr; }

private:
  Session(isa::Program program, SessionOptions options);
  static llvm::Expected<std::unique_ptr<Session>> fromVerified(isa::Program program,
                                                               SessionOptions options);
  llvm::Error prepare();
  llvm::Error runItems(llvm::ArrayRef<BatchItem> items);

  isa::Program code;
  SessionOptions options;
  isa::Timeline times;
  std::unique_ptr<HostSegments> host;
  std::optional<Machine> interpreter;
  std::optional<BatchRunner> batches;
  /// The inputs of the run that `start` began, until it ends.
  std::optional<std::vector<std::vector<uint8_t>>> startedInputs;
  std::vector<llvm::ArrayRef<uint8_t>> startedViews;
  std::optional<double> fastestSeconds;
};

} // namespace accel

#endif // ACCEL_RUNTIME_SESSION_H
