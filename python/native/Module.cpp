// The compiler and the runtime, as the Python package needs them. accel/_native.pyi has the types.
#include "Support.h"

#include "accel/Support/Target.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Signals.h"

#include <new>
#include <pthread.h>

using namespace accel;
using namespace accel::python;

namespace {

std::vector<std::string> namesOfBuiltInTargets() {
  std::vector<std::string> names;
  for (const Target &target : builtInTargets())
    names.push_back(target.name);
  return names;
}

void writeFiles(const std::vector<std::pair<path, nb::bytes>> &contents,
                const std::vector<path> &inputs) {
  // LLVM takes the signals over to remove unfinished files, and would keep them from Python.
  llvm::scope_exit giveSignalsBack([] { llvm::sys::unregisterHandlers(); });
  OutputFiles files;
  for (const path &input : inputs)
    files.spare(input.native());
  for (const auto &[name, data] : contents)
    raiseIf(files.add(name.native(), [&](llvm::raw_ostream &stream) { stream << viewOf(data); }));
  raiseIf(files.commit());
}

} // namespace

NB_MODULE(_native, module) {
  // A MemoryError, as from `new`, where LLVM's containers would abort.
  llvm::install_bad_alloc_error_handler([](void *, const char *, bool) { throw std::bad_alloc(); });
  // The child's thread is not the one that locked it, so it gets a new lock.
  pthread_atfork([] { forkLock.lock(); }, [] { forkLock.unlock(); },
                 [] { new (&forkLock) std::shared_mutex; });
  module.attr("version") = ACCEL_VERSION;
  nb::exception<AccelError> base(module, "AccelError", PyExc_RuntimeError);
  nb::exception<CompileError> derived(module, "CompileError", base);
  bindSession(module);
  bindCompiler(module);
  module.def("built_in_targets", namesOfBuiltInTargets);
  module.def("load_target",
             [](const path &name) { return printTarget(valueOf(loadTarget(name.native()))); });
  module.def("parse_target",
             [](const std::string &text) { return printTarget(valueOf(parseTarget(text))); });
  module.def("write_files", writeFiles, nb::arg("files"), nb::arg("inputs") = nb::tuple());
}
