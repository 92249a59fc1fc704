#include "accel/Runtime/Session.h"

#include "Batch.h"
#include "HostSegments.h"
#include "accel/ISA/ProgramFile.h"
#include "accel/ISA/Verifier.h"
#include "accel/Support/Text.h"

#include "llvm/Support/Path.h"

#include <chrono>

namespace accel {

/// How many runs of a batch each thread takes between two reports of progress.
static constexpr size_t runsPerReport = 32;

std::string hostLibraryBeside(llvm::StringRef binary) {
  return (llvm::sys::path::parent_path(binary) + "/../lib/libAccelHost.so").str();
}

Session::Session(isa::Program program, SessionOptions options)
    : code(std::move(program)), options(std::move(options)) {}

Session::~Session() = default;

llvm::Expected<std::unique_ptr<Session>> Session::fromVerified(isa::Program program,
                                                               SessionOptions options) {
  std::unique_ptr<Session> session(new Session(std::move(program), std::move(options)));
  if (llvm::Error error = isa::runClock(session->code).moveInto(session->times))
    return error;
  return session;
}

llvm::Expected<std::unique_ptr<Session>> Session::create(isa::Program program,
                                                         SessionOptions options) {
  if (llvm::Error error = isa::verify(program))
    return error;
  return fromVerified(std::move(program), std::move(options));
}

llvm::Expected<std::unique_ptr<Session>> Session::load(llvm::StringRef path,
                                                       SessionOptions options) {
  llvm::Expected<isa::Program> program = isa::readProgram(path);
  if (!program)
    return program.takeError();
  return fromVerified(std::move(*program), std::move(options));
}

Statistics Session::statistics() const {
  Statistics statistics = computeStatistics(code, times);
  statistics.runSeconds = fastestSeconds;
  return statistics;
}

llvm::Error Session::prepare() {
  startedInputs.reset();
  if (interpreter)
    return llvm::Error::success();
  host = std::make_unique<HostSegments>(code);
  if (llvm::Error error = host->compile(options))
    return error;
  options.machine.hostCall = std::bind_front(&HostSegments::run, host.get());
  batches.emplace(code, options.machine);
  return Machine::create(code, options.machine).moveInto(interpreter);
}

llvm::Error Session::runItems(llvm::ArrayRef<BatchItem> items) {
  // A thread takes a run of its own, unless there are more cores to share out than runs.
  auto threads = static_cast<int64_t>(batches->threads());
  if (threads > 1 && items.size() > 1 &&
      std::ssize(items) >= std::min(threads, code.target.numCores()))
    return batches->run(items);
  for (const BatchItem &item : items)
    if (llvm::Error error = interpreter->run(item.inputs, item.outputs))
      return error;
  return llvm::Error::success();
}

llvm::Expected<std::vector<Array>> Session::run(llvm::ArrayRef<ArrayView> inputs) {
  llvm::Expected<int64_t> runs = countRuns(code, inputs);
  if (!runs)
    return runs.takeError();
  if (llvm::Error error = prepare())
    return error;
  auto begin = std::chrono::steady_clock::now();
  llvm::Expected<std::vector<Array>> outputs = allocateOutputs(code, *runs);
  if (!outputs)
    return outputs.takeError();
  for (int64_t done = 0; done < *runs;) {
    std::vector<BatchItem> items;
    int64_t end = *runs;
    if (int64_t period = options.resetEvery; period > 0 && !code.variables.empty()) {
      if (done % period == 0)
        resetState();
      end = std::min(end - done, period - done % period) + done;
    }
    for (; done < end && items.size() < runsPerReport * batches->threads(); ++done)
      items.push_back(sliceRun(inputs, *outputs, done, *runs));
    if (llvm::Error error = runItems(items))
      return error;
    if (options.progress)
      options.progress(done, *runs);
  }
  double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - begin).count();
  fastestSeconds = std::min(seconds, fastestSeconds.value_or(seconds));
  return outputs;
}

void Session::resetState() {
  startedInputs.reset();
  if (interpreter)
    interpreter->resetState();
}

llvm::Expected<Machine &> Session::start(llvm::ArrayRef<ArrayView> inputs) {
  llvm::Expected<int64_t> runs = countRuns(code, inputs);
  if (!runs)
    return runs.takeError();
  if (*runs != 1)
    return makeError("only one run can be stepped or inspected, and the inputs make {0}", *runs);
  if (llvm::Error error = prepare())
    return error;
  std::vector<std::vector<uint8_t>> copies;
  for (const ArrayView &input : inputs)
    copies.push_back(input.data.vec());
  startedViews.assign(copies.begin(), copies.end());
  if (llvm::Error error = interpreter->start(startedViews))
    return error;
  startedInputs = std::move(copies);
  return *interpreter;
}

llvm::Expected<std::optional<InstructionId>> Session::step() {
  if (!startedInputs)
    return makeError("no run has been started");
  return interpreter->step();
}

llvm::Expected<std::vector<Array>> Session::finish() {
  if (!startedInputs)
    return makeError("no run has been started");
  llvm::Expected<std::vector<Array>> outputs = allocateOutputs(code, 1);
  if (!outputs)
    return outputs.takeError();
  llvm::Error error = interpreter->finish(sliceRun({}, *outputs, 0, 1).outputs);
  startedInputs.reset();
  if (error)
    return error;
  return outputs;
}

} // namespace accel
