// Compiles a model in TOSA, linalg or `accel` to a program.
#include "accel/Compiler/Compiler.h"
#include "accel/Compiler/Diagnostics.h"
#include "accel/Dialect/AccelISA/Translate.h"
#include "accel/ISA/ProgramFile.h"
#include "accel/Support/OutputFiles.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/WithColor.h"

using namespace accel;
namespace cl = llvm::cl;

namespace {

enum class Emit : uint8_t { Program, Accel, Isa };

/// An option that takes the names of an enumeration.
template <typename Enum>
struct EnumOption : cl::opt<Enum> {
  EnumOption(llvm::StringRef name, llvm::StringRef description, cl::OptionCategory &category)
      : cl::opt<Enum>(name, cl::desc(description), cl::cat(category)) {
    for (const char *value : enumNames<Enum>)
      this->getParser().addLiteralOption(value, parseEnum<Enum>(value).value_or(Enum{}), "");
  }
};

struct Options {
  cl::OptionCategory category{"accel-compile"};
  cl::cat in{category};
  cl::opt<std::string> input{cl::Positional, cl::Required, cl::desc("<model.mlir>"), in};
  cl::opt<std::string> output{"o", cl::value_desc("file"), in,
                              cl::desc("The output; text goes to standard output without it")};
  cl::opt<std::string> target{"target", cl::init("ref16"), cl::value_desc("name or file"), in,
                              cl::desc("The machine to compile for (ref16)")};
  cl::opt<Emit> emit{"emit", cl::desc("What to write"), in,
                     cl::values(clEnumValN(Emit::Program, "program", "A program file"),
                                clEnumValN(Emit::Accel, "accel", "The laid-out and placed IR"),
                                clEnumValN(Emit::Isa, "isa", "The program as accel_isa text"))};
  cl::opt<bool> asPublished{"O0", cl::desc("The channel methods as published, and no search"), in};
  cl::opt<bool> noHost{"no-host", cl::desc("Refuse ops that would run on the host"), in};
  cl::opt<bool> baseline{"baseline", cl::desc("Also time the model at -O0, for the report"), in};
  cl::opt<bool> explain{"explain", cl::desc("Print each choice of layout and of split"), in};
  cl::opt<std::string> entry{"entry", cl::desc("The function to compile"), in};
  cl::opt<int64_t> batch{"batch", cl::desc("The size of a dynamic batch (1)"), in};
  cl::list<std::string> inputShapes{"input-shape", cl::value_desc("1x224x224x3"), in,
                                    cl::desc("The shape of the next input with dynamic sizes")};
  EnumOption<PartitionMode> partition{"partition", "How to split layers over cores", category};
  EnumOption<Objective> objective{"objective", "What the split minimises", category};
  EnumOption<Aggregation> aggregation{"aggregation", "What a split by input channels sends",
                                      category};
  cl::opt<std::string> switchAt{
      "switch-at", cl::value_desc("layer"), in,
      cl::desc("The first layer that --partition=switch splits by channels")};
};

int report(llvm::Error error) {
  if (!error)
    return 0;
  llvm::WithColor::error(llvm::errs(), "accel-compile") << toString(std::move(error)) << "\n";
  return 1;
}

llvm::Error write(const Options &options, const isa::Program &program, mlir::ModuleOp module) {
  if (options.emit == Emit::Program)
    return isa::writeProgram(program, options.output);
  return writeFile(options.output.empty() ? "-" : options.output.getValue(),
                   [&](llvm::raw_ostream &stream) {
                     if (options.emit == Emit::Accel)
                       module.print(stream);
                     else
                       isa::exportToMlir(program, *module.getContext())->print(stream);
                   });
}

} // namespace

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  Options options;
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(argc, argv,
                              "Compiles a model in TOSA or linalg for an accelerator\n");
  if (options.emit == Emit::Program && options.output.empty())
    return report(llvm::createStringError("name the program's file with -o"));
  llvm::Expected<Target> target = loadTarget(options.target);
  if (!target)
    return report(target.takeError());

  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  printDiagnostics(context, "accel-compile");
  ReadOptions read = {options.entry, std::nullopt, options.inputShapes};
  if (options.batch.getNumOccurrences() > 0)
    read.batch = options.batch;
  mlir::FailureOr<Model> model = readModelFile(options.input, context, read);
  if (mlir::failed(model))
    return 1;
  mlir::FailureOr<isa::Program> program = compileFunction(
      model->entry,
      {*target,
       options.asPublished,
       options.noHost,
       options.baseline,
       {options.partition, options.objective, options.aggregation, options.switchAt}});
  if (mlir::failed(program))
    return 1;
  if (options.explain)
    for (const isa::Note &note : program->notes)
      llvm::WithColor::remark(llvm::errs(), note.layer) << note.text << "\n";
  return report(write(options, *program, *model->module));
}
