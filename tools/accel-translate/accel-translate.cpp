// Turns a program file into the ISA's text or its binary encoding, and back.
#include "accel/Dialect/AccelISA/Ops.h"
#include "accel/Dialect/AccelISA/Translate.h"
#include "accel/ISA/Binary.h"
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

enum class Action : uint8_t {
  IsaToProgram,
  ProgramToIsa,
  ProgramToBinary,
  BinaryToProgram,
  Reference
};

cl::OptionCategory category("Translation");
cl::opt<std::string> inputPath(cl::Positional, cl::desc("<input>"), cl::init("-"),
                               cl::cat(category));
cl::opt<std::string> outputPath("o", cl::desc("The output file, or the folder for binary code"),
                                cl::value_desc("file"), cl::init("-"), cl::cat(category));
cl::opt<Action> action(
    cl::desc("What to do:"), cl::Required, cl::cat(category),
    cl::values(clEnumValN(Action::IsaToProgram, "isa-to-program", "Assemble accel_isa text"),
               clEnumValN(Action::ProgramToIsa, "program-to-isa", "Print a program as accel_isa"),
               clEnumValN(Action::ProgramToBinary, "program-to-binary",
                          "Write each core's code and each device's DRAM into a folder"),
               clEnumValN(Action::BinaryToProgram, "binary-to-program", "Decode such a folder"),
               clEnumValN(Action::Reference, "isa-reference", "Print every field, as Markdown")));

cl::opt<std::string> targetName("target",
                                cl::desc("The target whose encoding --isa-reference gives"),
                                cl::value_desc("name|file"), cl::init("ref16"), cl::cat(category));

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

llvm::Error encode() {
  if (outputPath == "-")
    return makeError("--program-to-binary writes several files, so it needs -o FOLDER");
  llvm::Expected<isa::Program> program = isa::readProgram(inputPath);
  if (!program)
    return program.takeError();
  return isa::writeBinaryFolder(std::move(*program), outputPath, inputPath);
}

llvm::Error decode() {
  llvm::Expected<isa::Program> program = isa::readBinaryFolder(inputPath);
  if (!program)
    return program.takeError();
  return write([&](llvm::raw_ostream &stream) { isa::encodeProgram(*program, stream); });
}

llvm::Error writeReference() {
  llvm::Expected<Target> target = loadTarget(targetName);
  if (!target)
    return target.takeError();
  return write([&](llvm::raw_ostream &stream) { isa::printReference(stream, *target); });
}

} // namespace

int main(int argc, char **argv) {
  Tool tool("accel-translate", argc, argv);
  cl::HideUnrelatedOptions(category);
  cl::ParseCommandLineOptions(argc, argv, "Turns a program into text or binary code, and back\n");
  mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
  context.loadDialect<isa_ops::AccelISADialect>();
  context.printOpOnDiagnostic(false);
  if (action == Action::IsaToProgram)
    return assemble(tool, context);
  if (action == Action::ProgramToIsa)
    return tool.finish(disassemble(context));
  if (action == Action::ProgramToBinary)
    return tool.finish(encode());
  return tool.finish(action == Action::BinaryToProgram ? decode() : writeReference());
}
