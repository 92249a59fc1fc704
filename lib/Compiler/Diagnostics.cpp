#include "accel/Compiler/Diagnostics.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Diagnostics.h"
#include "llvm/Support/WithColor.h"

#include <array>

namespace accel {

static void print(mlir::Diagnostic &diagnostic, llvm::StringRef tool, llvm::raw_ostream &to) {
  std::string where;
  llvm::raw_string_ostream stream(where);
  if (auto file = diagnostic.getLocation()->findInstanceOf<mlir::FileLineColLoc>())
    stream << file.getFilename().getValue() << ":" << file.getLine() << ":" << file.getColumn();
  else if (auto name = diagnostic.getLocation()->findInstanceOf<mlir::NameLoc>())
    stream << name.getName().getValue();
  else
    stream << tool;
  // In the order of `DiagnosticSeverity`.
  using Printer = llvm::raw_ostream &(*)(llvm::raw_ostream &, llvm::StringRef, bool);
  const std::array<Printer, 4> printers = {llvm::WithColor::note, llvm::WithColor::warning,
                                           llvm::WithColor::error, llvm::WithColor::remark};
  printers[static_cast<size_t>(diagnostic.getSeverity())](to, where, false) << diagnostic << "\n";
  for (mlir::Diagnostic &note : diagnostic.getNotes())
    print(note, tool, to);
}

void printDiagnostics(mlir::MLIRContext &context, llvm::StringLiteral tool,
                      llvm::raw_ostream &stream) {
  context.printOpOnDiagnostic(false);
  context.getDiagEngine().registerHandler(
      [tool, &stream](mlir::Diagnostic &diagnostic) { print(diagnostic, tool, stream); });
}

} // namespace accel
