// Turns the ISA's text into a program file, and back.
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Dialect/AccelISA/Translate.h"
#include "accel/ISA/ProgramFile.h"
#include "accel/ISA/Reference.h"
#include "accel/Reader/Nesting.h"
#include "accel/Support/OutputFiles.h"
#include "accel/Support/Text.h"
#include "accel/Support/Tool.h"

#include "mlir/IR/Diagnostics.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/SourceMgr.h"

using namespace accel;
namespace cl = llvm::cl;

namespace {

enum class Action : uint8_t { IsaToProgram, ProgramToIsa, Reference };

cl::OptionCategory category("Translation");
cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input>"), cl::init("-"),
                               cl::cat(category));
cl::opt<std::string> outputPath("o", cl::desc("The output file"), cl::value_desc("file"),
                                cl::init("-"), cl::cat(category));
cl::opt<Action> action(
    cl::desc("What to do:"), cl::Required, cl::cat(category),
    cl::values(clEnumValN(Action::IsaToProgram, "isa-to-program", "Assemble accel_isa text"),
               clEnumValN(Action::ProgramToIsa, "program-to-isa", "Print a program as accel_isa"),
               clEnumValN(Action::Reference, "isa-reference", "Print every field, as Markdown")));

llvm::Error write(Printer print) { return writeFile(outputPath, print, inputPath.getValue()); }

int assemble(const Tool &tool, mlir::MLIRContext &context) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(inputPath);
  if (!file)
    return tool.finish(makeError("cannot read '{0}': {1}", inputPath, file.getError().message()));
  llvm::StringRef text = (*file)->getBuffer();
  auto name = mlir::StringAttr::get(&context, (*file)->getBufferIdentifier());
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(std::move(*file), llvm::SMLoc());
  mlir::SourceMgrDiagnosticHandler diagnostics(sources, &context);
  if (failed(verifyNesting(text, name, defaultNestingLimit)))
    return EXIT_FAILURE;
  auto module = mlir::parseSourceFile<mlir::ModuleOp>(sources, &context);
  if (!module)
    return EXIT_FAILURE;
  mlir::FailureOr<isa::Program> program = isa::importFromMlir(*module);
  return failed(program) ? EXIT_FAILURE : tool.finish(write([&](llvm::raw_ostream &stream) {
    isa::encodeProgram(*program, stream);
  }));
}

llvm::Error disassemble(mlir::MLIRContext &context) {
  llvm::Expected<isa::Program> program = isa::readProgram(inputPath);
  if (!program)
    return program.takeError();
  mlir::OwningOpRef<mlir::ModuleOp> module = isa::exportToMlir(*program, context);
  return write([&](llvm::raw_ostream &stream) {
    module->print(stream, mlir::OpPrintingFlags().assumeVerified());
  });
}

} // namespace

int main(int argc, char **argv) {
  Tool tool("accel-translate", argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Turns the ISA's text into a program file, and back\n");
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.loadDialect<isa_ops::AccelISADialect>();
  context.printOpOnDiagnostic(false);
  if (action == Action::IsaToProgram)
    return assemble(tool, context);
  return tool.finish(action == Action::ProgramToIsa ? disassemble(context)
                                                    : writeFile(outputPath, isa::printReference));
}
