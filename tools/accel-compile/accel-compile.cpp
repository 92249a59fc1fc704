// Compiles a model in TOSA, linalg or `accel` to a program.
#include "../ModelOptions.h"
#include "accel/Compiler/Compiler.h"
#include "accel/Dialect/AccelISA/Translate.h"
#include "accel/ISA/ProgramFile.h"
#include "accel/Reader/Diagnostics.h"
#include "accel/Registration.h"
#include "accel/Support/OutputFiles.h"
#include "accel/Support/Tool.h"

#include "mlir/IR/AsmState.h"
#include "mlir/Support/Timing.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/WithColor.h"

using namespace accel;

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

struct Options : ModelOptions {
  cl::opt<std::string> output{"o", cl::value_desc("file"), in,
                              cl::desc("The output; text goes to standard output without it")};
  cl::opt<Emit> emit{"emit", cl::desc("What to write"), in,
                     cl::values(clEnumValN(Emit::Program, "program", "A program file"),
                                clEnumValN(Emit::Accel, "accel", "The laid-out and placed IR"),
                                clEnumValN(Emit::Isa, "isa", "The program as accel_isa text"))};
  cl::opt<bool> noHost{"no-host", cl::desc("Refuse ops that would run on the host"), in};
  cl::opt<bool> baseline{"baseline", cl::desc("Also time the model at -O0, for the report"), in};
  cl::opt<bool> explain{"explain", cl::desc("Print each choice of layout and of split"), in};
  cl::opt<bool> printCandidates{"print-candidates",
                                cl::desc("Print what was tried, and why each lost"), in};
  cl::opt<bool> printPlan{"print-plan", cl::desc("Print the stages and tiles of the schedule"), in};
  EnumOption<PartitionMode> partition{"partition", "How to split layers over cores", category};
  EnumOption<Objective> objective{"objective", "What the split minimises", category};
  EnumOption<Aggregation> aggregation{"aggregation", "What a split by input channels sends",
                                      category};
  cl::opt<std::string> switchAt{
      "switch-at", cl::value_desc("layer"), in,
      cl::desc("The first layer that --partition=switch splits by channels")};
};

llvm::Error write(const Options &options, const isa::Program &program, mlir::ModuleOp module) {
  auto print = [&](llvm::raw_ostream &stream) {
    if (options.emit == Emit::Program)
      isa::encodeProgram(program, stream);
    else if (options.emit == Emit::Accel)
      module.print(stream);
    else
      isa::exportToMlir(program, *module.getContext())->print(stream);
  };
  return writeFile(options.output.empty() ? "-" : options.output.getValue(), print,
                   {options.model.getValue(), options.target.getValue()});
}

} // namespace

int main(int argc, char **argv) {
  Tool tool("accel-compile", argc, argv);
  Options options;
  registerPasses();
  mlir::registerAsmPrinterCLOptions();
  mlir::registerPassManagerCLOptions();
  mlir::registerDefaultTimingManagerCLOptions();
  cl::HideUnrelatedOptions(options.category);
  cl::ParseCommandLineOptions(
      argc, argv,
      "Compiles a model in TOSA or linalg for an accelerator.\n"
      "MLIR's flags work too, such as --mlir-print-ir-after-all and --mlir-timing.\n");
  if (options.emit == Emit::Program && options.output.empty())
    return tool.finish(llvm::createStringError("name the program's file with -o"));
  llvm::Expected<Target> target = loadTarget(options.target);
  if (!target)
    return tool.finish(target.takeError());

  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  printDiagnostics(context, "accel-compile");
  mlir::FailureOr<Model> model = options.readModel(context);
  if (mlir::failed(model))
    return 1;
  mlir::FailureOr<isa::Program> program = compileFunction(
      model->entry,
      {.target = *target,
       .asPublished = options.asPublished,
       .noHost = options.noHost,
       .measureBaseline = options.baseline,
       .partition = {options.partition, options.objective, options.aggregation, options.switchAt},
       .printCandidates = options.printCandidates,
       .printPlan = options.printPlan,
       .instrument = [](mlir::PassManager &passes) {
         mlir::applyDefaultTimingPassManagerCLOptions(passes);
         return mlir::applyPassManagerCLOptions(passes);
       }});
  if (mlir::failed(program))
    return 1;
  if (options.explain)
    for (const isa::Note &note : program->notes)
      llvm::WithColor::remark(llvm::errs(), note.layer) << note.text << "\n";
  return tool.finish(write(options, *program, *model->module));
}
