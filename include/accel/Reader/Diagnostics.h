// How the tools show errors and remarks.
#ifndef ACCEL_READER_DIAGNOSTICS_H
#define ACCEL_READER_DIAGNOSTICS_H

#include "mlir/IR/MLIRContext.h"
#include "llvm/Support/raw_ostream.h"

namespace accel {

/// The likely reason why MLIR 22 rejects `text`, and the way out. Empty if there is none.
llvm::StringRef explainSyntax(llvm::StringRef text);

/// Sends the context's diagnostics to `stream`. One without a location names `tool`. The
/// source line is left out, since one line of a model can hold megabytes of weights.
void printDiagnostics(mlir::MLIRContext &context, llvm::StringLiteral tool,
                      llvm::raw_ostream &stream = llvm::errs());

} // namespace accel

#endif // ACCEL_READER_DIAGNOSTICS_H
