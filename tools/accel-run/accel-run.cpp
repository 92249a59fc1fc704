// Runs a compiled program on the interpreter, and says what it cost.
#include "accel/Runtime/Floats.h"
#include "accel/Runtime/Inspection.h"
#include "accel/Runtime/Npy.h"
#include "accel/Runtime/Report.h"
#include "accel/Runtime/Session.h"
#include "accel/Support/Text.h"
#include "accel/Support/Tool.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

using namespace accel;
namespace cl = llvm::cl;

namespace {

cl::OptionCategory running("Running");
cl::opt<std::string> programPath(cl::Positional, cl::desc("<program.accel>"), cl::cat(running));
cl::list<std::string> inputPaths("input", cl::desc("An input array; repeat it for each, in order"),
                                 cl::value_desc("x.npy"), cl::cat(running));
cl::list<std::string> outputPaths("output", cl::desc("Where to save an output; repeat it likewise"),
                                  cl::value_desc("y.npy"), cl::cat(running));
cl::opt<bool> timingOnly("timing-only", cl::desc("Count cycles without computing values"),
                         cl::cat(running));
cl::opt<bool> check("check", cl::desc("Fault when an unwritten or filler lane reaches a result"),
                    cl::cat(running));
cl::opt<bool> floats("floats",
                     cl::desc("Take and give f32 where the program has quantised integers"),
                     cl::cat(running));
cl::opt<unsigned> repeat("repeat", cl::desc("Run this often, and report the fastest time"),
                         cl::init(1), cl::cat(running));
cl::opt<unsigned> resetEvery("reset-every",
                             cl::desc("Reset the program's state after every so many runs"),
                             cl::value_desc("runs"), cl::cat(running));
cl::opt<unsigned> threads("threads", cl::desc("The most host threads (default: all)"), cl::init(0),
                          cl::cat(running));
cl::opt<int64_t> hostLoopLimit("host-loop-limit",
                               cl::desc("The most trips that a host op's loops may take"),
                               cl::init(SessionOptions().hostLoopLimit), cl::cat(running));

cl::OptionCategory reporting("Reporting");
// `main` renames it: LLVM registers a --stats of its own, which has to go first.
cl::opt<std::string> statsPath("save-stats", cl::desc("Save the statistics"),
                               cl::value_desc("stats.json"), cl::cat(reporting));
cl::opt<std::string> tracePath("trace", cl::desc("Save a trace that Perfetto opens"),
                               cl::value_desc("trace.json"), cl::cat(reporting));
cl::opt<std::string> reportPath("report", cl::desc("Save a report that any browser opens"),
                                cl::value_desc("report.html"), cl::cat(reporting));
cl::opt<bool> quiet("quiet", cl::desc("Print no summary"), cl::cat(reporting));
cl::opt<std::string> targetToPrint("print-target",
                                   cl::desc("Print a target as a file to copy and edit, and exit"),
                                   cl::value_desc("name or file"), cl::cat(reporting));

cl::OptionCategory inspecting("Looking into the machine");
cl::list<std::string> preloads("preload", cl::desc("Fill memory from a .npy, .hex or raw file"),
                               cl::value_desc("[core:]memory:address=file"), cl::cat(inspecting));
cl::list<std::string> dumps("dump", cl::desc("Save memory at the end to a .npy, .hex or raw file"),
                            cl::value_desc("[core:]memory:address:bytes=file"),
                            cl::cat(inspecting));
cl::opt<std::string> stopAfter("stop-after", cl::desc("End the run after this instruction"),
                               cl::value_desc("[[phase:]core:]index"), cl::cat(inspecting));
cl::opt<std::string> writeLog("write-log",
                              cl::desc("Log each instruction's writes as hex for $readmemh"),
                              cl::value_desc("prefix"), cl::cat(inspecting));
cl::opt<unsigned> prefill("prefill", cl::desc("What memory holds until it is written"),
                          cl::value_desc("byte"), cl::init(0), cl::cat(inspecting));

bool inspects() {
  return !preloads.empty() || !dumps.empty() || !stopAfter.empty() || !writeLog.empty();
}

llvm::Error checkOptions() {
  if (programPath.empty())
    return makeError("name a program to run; see --help");
  if (timingOnly && (!outputPaths.empty() || check || inspects()))
    return makeError("--timing-only computes no values to save, check or look into");
  if (!stopAfter.empty() && !outputPaths.empty())
    return makeError("--stop-after ends the run before it has outputs; use --dump");
  if (floats && inspects())
    return makeError("--floats does not go with looking into the machine: give the integers");
  if (repeat < 1 || hostLoopLimit < 1)
    return makeError("--repeat and --host-loop-limit must be 1 or more");
  if (threads > 1024)
    return makeError("--threads must be at most 1024");
  if (prefill > UINT8_MAX)
    return makeError("--prefill must be from 0 to 255");
  return llvm::Error::success();
}

void showProgress(int64_t done, int64_t total) {
  llvm::errs() << "\r\x1b[K";
  if (done < total)
    llvm::errs() << "run " << done << " of " << total;
}

SessionOptions sessionOptions(const char *argv0) {
  SessionOptions options;
  options.machine.check = check;
  options.machine.threads = threads;
  options.machine.prefill = prefill;
  options.hostLoopLimit = hostLoopLimit;
  options.resetEvery = resetEvery;
  options.hostLibrary = hostLibraryBeside(llvm::sys::fs::getMainExecutable(argv0, &programPath));
  if (!quiet && llvm::errs().is_displayed())
    options.progress = showProgress;
  return options;
}

/// Steps through `last`, or to the end of the program.
llvm::Error stepThrough(Session &session, std::optional<InstructionId> last, OutputFiles &files) {
  WriteLog log(writeLog, files);
  for (std::optional<InstructionId> id; !last || id != last;) {
    if (llvm::Error error = session.step().moveInto(id))
      return error;
    if (!id)
      return last ? makeError("--stop-after: the program has no instruction {0}:{1}:{2}",
                              last->phase, last->core, last->index)
                  : llvm::Error::success();
    if (!writeLog.empty())
      if (llvm::Error error = log.record(session.program(), *session.machine(), *id))
        return error;
  }
  return llvm::Error::success();
}

llvm::Expected<std::vector<Array>> inspectRun(Session &session, llvm::ArrayRef<ArrayView> inputs,
                                              OutputFiles &files) {
  std::optional<InstructionId> last;
  if (!stopAfter.empty())
    if (llvm::Error error = parseInstructionId(stopAfter).moveInto(last))
      return locate("--stop-after", std::move(error));
  llvm::Expected<Machine &> machine = session.start(inputs);
  if (!machine)
    return machine.takeError();
  for (const std::string &request : preloads)
    if (llvm::Error error = preload(*machine, request))
      return locate("--preload=" + request, std::move(error));
  if (llvm::Error error = stepThrough(session, last, files))
    return error;
  for (const std::string &request : dumps)
    if (llvm::Error error = dump(*machine, request, files))
      return locate("--dump=" + request, std::move(error));
  if (last)
    return std::vector<Array>();
  return session.finish();
}

/// The input at `index`, or why the program cannot take the file.
llvm::Expected<Array> readInput(const isa::Program &program, size_t index) {
  llvm::Expected<Array> array = readNpy(inputPaths[index]);
  if (array || index >= program.inputs.size())
    return array;
  const isa::HostTensor &wanted = program.tensors[program.inputs[index]];
  return makeError("{0}; input {1} is {2}", llvm::toString(array.takeError()), index,
                   printArrayType(wanted.type, wanted.shape));
}

llvm::Error computeValues(Session &session, OutputFiles &files) {
  const isa::Program &program = session.program();
  if (inputPaths.empty() && !program.inputs.empty())
    return makeError("give the program's inputs with --input, or count cycles with --timing-only");
  if (!outputPaths.empty() && outputPaths.size() != program.outputs.size())
    return makeError("give one --output for each of the program's {0} outputs, not {1}",
                     program.outputs.size(), outputPaths.size());
  std::vector<Array> inputs(inputPaths.size()), outputs;
  for (auto [index, input] : llvm::enumerate(inputs))
    if (llvm::Error error = readInput(program, index).moveInto(input))
      return error;
  std::vector<ArrayView> views(inputs.begin(), inputs.end());
  if (inspects()) {
    if (llvm::Error error = inspectRun(session, views, files).moveInto(outputs))
      return error;
  } else {
    for (unsigned run = 0; run < repeat; ++run) {
      session.resetState();
      if (llvm::Error error =
              (floats ? runOnFloats(session, views) : session.run(views)).moveInto(outputs))
        return error;
    }
  }
  for (auto [path, output] : llvm::zip(outputPaths, outputs))
    if (llvm::Error error = files.add(path, std::bind_front(printNpy, ArrayView(output))))
      return error;
  return llvm::Error::success();
}

llvm::Error report(const Session &session, OutputFiles &files) {
  const isa::Program &program = session.program();
  Statistics statistics = session.statistics();
  std::pair<llvm::StringRef, std::function<void(llvm::raw_ostream &)>> reports[] = {
      {statsPath, [&](auto &stream) { printStatisticsJson(statistics, stream); }},
      {tracePath, [&](auto &stream) { printTrace(program, session.timeline(), stream); }},
      {reportPath,
       [&](auto &stream) { printReport(program, session.timeline(), statistics, stream); }},
  };
  bool stdoutIsTaken = llvm::is_contained(outputPaths, "-") ||
                       llvm::any_of(dumps, [](auto &dump) { return dump.ends_with("=-"); });
  for (const auto &[path, print] : reports) {
    stdoutIsTaken |= path == "-";
    if (!path.empty())
      if (llvm::Error error = files.add(path, print))
        return error;
  }
  if (llvm::Error error = files.commit())
    return error;
  if (!quiet && !stdoutIsTaken)
    printSummary(statistics, llvm::outs());
  return llvm::Error::success();
}

llvm::Error runTool(const char *argv0) {
  if (!targetToPrint.empty()) {
    llvm::Expected<Target> target = loadTarget(targetToPrint);
    if (target)
      llvm::outs() << printTarget(*target);
    return target.takeError();
  }
  if (llvm::Error error = checkOptions())
    return error;
  auto session = Session::load(programPath, sessionOptions(argv0));
  if (!session)
    return session.takeError();
  OutputFiles files;
  files.spare(programPath);
  for (const std::string &path : inputPaths)
    files.spare(path);
  for (llvm::StringRef request : preloads)
    files.spare(request.split('=').second);
  if (!timingOnly)
    if (llvm::Error error = computeValues(**session, files))
      return error;
  llvm::Error error = report(**session, files);
  llvm::BuryPointer(std::move(*session));
  return error;
}

} // namespace

int main(int argc, char **argv) {
  Tool tool("accel-run", argc, argv);
  cl::getRegisteredOptions()["stats"]->removeArgument();
  statsPath.setArgStr("stats");
  cl::HideUnrelatedOptions({&running, &reporting, &inspecting});
  cl::ParseCommandLineOptions(argc, argv, "Runs a compiled program on the interpreter\n");
  return tool.finish(runTool(argv[0]));
}
