#include "accel/Support/Tool.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Debug.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

#include <csignal>
#include <cstdlib>
#include <unistd.h>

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
#ifndef NDEBUG // A release of LLVM has no --debug-only.
  if (const char *type = std::getenv("ACCEL_DEBUG")) {
    llvm::DebugFlag = true;
    llvm::setCurrentDebugTypes(&type, llvm::StringRef(type) == "all" ? 0 : 1);
  }
#endif
  // A write past the limit on a file's size then fails like any other.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGXCPU, [](int) {
    constexpr llvm::StringLiteral message = "error: the limit on processor time has been reached\n";
    std::ignore = ::write(STDERR_FILENO, message.data(), message.size());
    llvm::sys::RunInterruptHandlers();
    std::_Exit(EXIT_FAILURE);
  });
}

int Tool::finish(llvm::Error error) const {
  llvm::outs().flush();
  if (std::error_code code = llvm::outs().error(); code && !error)
    error = llvm::createStringError("cannot write to standard output: " + code.message());
  llvm::outs().clear_error();
  if (!error)
    return EXIT_SUCCESS;
  llvm::WithColor::error(llvm::errs(), name) << llvm::toString(std::move(error)) << '\n';
  return EXIT_FAILURE;
}

} // namespace accel
