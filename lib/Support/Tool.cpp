#include "accel/Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

#include <cstdlib>

namespace accel {

Tool::Tool(llvm::StringLiteral name, int &argc, char **&argv) : init(argc, argv), name(name) {
  llvm::cl::SetVersionPrinter([](llvm::raw_ostream &to) { to << "accel " ACCEL_VERSION "\n"; });
  llvm::setBugReportMsg("This is a bug in accel. Please report it with the input and this text.\n");
  llvm::install_bad_alloc_error_handler(
      [](void *tool, const char *, bool) {
        llvm::errs() << static_cast<Tool *>(tool)->name << ": error: out of memory\n";
        llvm::sys::RunInterruptHandlers(); // Removes unfinished files.
        std::_Exit(EXIT_FAILURE);
      },
      this);
}

int Tool::finish(llvm::Error error) const {
  if (!error)
    return EXIT_SUCCESS;
  llvm::WithColor::error(llvm::errs(), name) << llvm::toString(std::move(error)) << '\n';
  return EXIT_FAILURE;
}

} // namespace accel
