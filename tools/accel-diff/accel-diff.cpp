// Runs a model through stock MLIR beside its compiled program, and names the layer that differs.
#include "../ModelOptions.h"
#include "accel/Compiler/Compiler.h"
#include "accel/Dialect/Accel/Queries.h"
#include "accel/Diff/Diff.h"
#include "accel/Reader/Diagnostics.h"
#include "accel/Runtime/Npy.h"
#include "accel/Runtime/Session.h"
#include "accel/Support/Text.h"
#include "accel/Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"

using namespace accel;

namespace {

struct Options : ModelOptions {
  cl::list<std::string> inputs{"input", cl::value_desc("x.npy"), in,
                               cl::desc("An input array; repeat it for each, in order")};
  cl::opt<double> tolerance{
      "tolerance", cl::init(DiffOptions().tolerance), in,
      cl::desc("The error that floats may have, as a part of a tensor's largest magnitude (1e-4)")};
  cl::opt<int64_t> loopLimit{"host-loop-limit", cl::init(DiffOptions().loopLimit), in,
                             cl::desc("The most trips that the model's loops may take")};
};

template <typename T>
mlir::FailureOr<T> orReport(mlir::MLIRContext &context, llvm::Expected<T> value) {
  if (value)
    return std::move(*value);
  return mlir::emitError(mlir::UnknownLoc::get(&context), llvm::toString(value.takeError()));
}

mlir::FailureOr<std::vector<Array>> compileAndRun(mlir::func::FuncOp function,
                                                  const CompileOptions &compile,
                                                  const SessionOptions &run,
                                                  llvm::ArrayRef<ArrayView> inputs) {
  mlir::MLIRContext &context = *function.getContext();
  // Each part of the model would repeat the remarks on the whole.
  mlir::ScopedDiagnosticHandler quiet(&context, [](mlir::Diagnostic &diagnostic) {
    return mlir::success(diagnostic.getSeverity() == mlir::DiagnosticSeverity::Remark);
  });
  mlir::FailureOr<isa::Program> program = compileFunction(function, compile);
  if (mlir::failed(program))
    return mlir::failure();
  auto session = orReport(context, Session::create(std::move(*program), run));
  if (mlir::failed(session))
    return mlir::failure();
  return orReport(context, (*session)->run(inputs));
}

void report(const Difference &difference) {
  const Mismatch &m = difference.mismatch;
  mlir::Location loc = difference.layer->getLoc();
  mlir::emitError(loc)
      << llvm::formatv(
             "the first layer that differs is {0} ({1}): {2} of {3} elements differ, by up to "
             "{4:e2} where the largest magnitude is {5:e2}; at [{6}] the source gives {7} and the "
             "program {8}",
             layerName(loc), difference.layer->getName(), m.wrongElements, m.elements,
             std::abs(m.expected - m.actual), m.magnitude,
             llvm::make_range(m.position.begin(), m.position.end()), printNumber(m.expected),
             printNumber(m.actual))
             .str();
}

mlir::LogicalResult runTool(const Options &options, const std::string &binary,
                            mlir::MLIRContext &context) {
  if (!(options.tolerance >= 0))
    return mlir::emitError(mlir::UnknownLoc::get(&context), "--tolerance must be 0 or more");
  mlir::FailureOr<Target> target = orReport(context, loadTarget(options.target));
  if (mlir::failed(target))
    return mlir::failure();
  std::vector<Array> arrays;
  for (const std::string &path : options.inputs) {
    mlir::FailureOr<Array> array = orReport(context, readNpy(path));
    if (mlir::failed(array))
      return mlir::failure();
    arrays.push_back(std::move(*array));
  }
  mlir::FailureOr<Model> model = options.readModel(context);
  if (mlir::failed(model))
    return mlir::failure();

  std::vector<ArrayView> inputs(arrays.begin(), arrays.end());
  CompileOptions compile{.target = *target, .asPublished = options.asPublished};
  SessionOptions run{.hostLibrary = hostLibraryBeside(binary), .hostLoopLimit = options.loopLimit};
  mlir::FailureOr<std::optional<Difference>> found = findDifference(
      model->entry, inputs,
      [&](mlir::func::FuncOp part) { return compileAndRun(part, compile, run, inputs); },
      {options.tolerance, options.loopLimit});
  if (mlir::failed(found))
    return mlir::failure();
  if (const std::optional<Difference> &difference = *found) {
    report(*difference);
    return mlir::failure();
  }
  llvm::outs() << "The program gives the source's results.\n";
  return mlir::success();
}

} // namespace

int main(int argc, char **argv) {
  Tool tool("accel-diff", argc, argv);
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv, "Finds where a compiled model departs from its source\n");
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  printDiagnostics(context, "accel-diff");
  std::string binary = llvm::sys::fs::getMainExecutable(argv[0], reinterpret_cast<void *>(&report));
  return mlir::succeeded(runTool(options, binary, context)) ? tool.finish(llvm::Error::success())
                                                            : 1;
}
