#include "accel/Reader/Diagnostics.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/WithColor.h"

#include <array>

namespace accel {

static void print(mlir::Diagnostic &diagnostic, llvm::StringRef tool, llvm::raw_ostream &to) {
  std::string where;
  llvm::raw_string_ostream stream(where);
  auto file = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>();
  auto name = diagnostic.getLocation()->findInstanceOf<mlir::NameLoc>();
  if (file)
    stream << file.getFilename().getValue();
  if (file && file.getLine() > 0) // A framework's file has no lines.
    stream << ":" << file.getLine() << ":" << file.getColumn();
  if (name)
    stream << (file ? ": " : "") << name.getName().getValue();
  if (where.empty())
    stream << tool;
  // In the order of `DiagnosticSeverity`.
  using Printer = llvm::raw_ostream &(*)(llvm::raw_ostream &, llvm::StringRef, bool);
  const std::array<Printer, 4> printers = {llvm::WithColor::note, llvm::WithColor::warning,
                                           llvm::WithColor::error, llvm::WithColor::remark};
  printers[static_cast<size_t>(diagnostic.getSeverity())](to, where, false) << diagnostic << "\n";
  for (mlir::Diagnostic &note : diagnostic.getNotes())
    print(note, tool, to);
}

llvm::StringRef explainSyntax(llvm::StringRef text) {
  constexpr std::array<std::array<llvm::StringLiteral, 2>, 3> causes = {{
      {R"(tosa\.const"?(\(\))? *<?\{value =|tosa\.fully_connected|new_shape =|quantization_info =|)"
       R"(tosa\..*(min_(fp|int) =|double_round =|mode = "|shift = [0-9]|size = array|multiples =))",
       "this is TOSA from before version 1.0 as MLIR 22 writes it; export the model again with a "
       "current front end, such as tosa-converter-for-tflite 2026.2 or torch-mlir"},
      {R"(tosa\.[a-z0-9_]+[[:space:]]([^:"]|[[:space:]])*(values|pad|stride|perms|axis|kernel|min_val|scale32)\()",
       "this TOSA syntax is newer than MLIR 22; print the model in generic form "
       "(--mlir-print-op-generic), or use a front end built on an older LLVM, such as "
       "tosa-converter-for-tflite==2026.2.0"},
      {R"(= (torch|stablehlo|onnx|tfl|tf)\.[a-zA-Z])",
       "the model is still in a framework's dialect; lower it to TOSA or to linalg on tensors "
       "first"},
  }};
  for (auto [pattern, advice] : causes)
    if (llvm::Regex(pattern, llvm::Regex::Newline).match(text))
      return advice;
  return {};
}

void printDiagnostics(mlir::MLIRContext &context, llvm::StringLiteral tool,
                      llvm::raw_ostream &stream) {
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [tool, &stream](mlir::Diagnostic &diagnostic) { print(diagnostic, tool, stream); });
}

} // namespace accel
