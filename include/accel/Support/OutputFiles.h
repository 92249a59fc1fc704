// Output files that are whole or absent, even after a full disk or a signal.
#ifndef ACCEL_SUPPORT_OUTPUTFILES_H
#define ACCEL_SUPPORT_OUTPUTFILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <memory>
#include <string>
#include <vector>

namespace accel {

using Printer = llvm::function_ref<void(llvm::raw_ostream &)>;

/// Files that appear together, or not at all.
class OutputFiles {
public:
  OutputFiles() = default;
  OutputFiles(const OutputFiles &) = delete;
  OutputFiles &operator=(const OutputFiles &) = delete;
  ~OutputFiles();

  /// Makes it an error to name the file at `input` for an output.
  void spare(llvm::StringRef input) { inputs.push_back(input.str()); }

  /// A stream to a temporary file beside `path`. Standard output ("-"), a pipe or a device cannot
  /// be replaced, and is written directly.
  llvm::Expected<llvm::raw_ostream &> open(llvm::StringRef path);
  /// Opens `path`, and prints to it.
  llvm::Error add(llvm::StringRef path, Printer print);
  /// Gives each temporary file its name, if every write has succeeded. Call it once.
  llvm::Error commit();

private:
  struct Output {
    std::string path;
    /// Empty if `path` is written directly.
    std::string temporary;
    std::unique_ptr<llvm::raw_fd_ostream> stream;

    llvm::Error flush() const;
  };
  std::vector<std::string> inputs;
  std::vector<Output> outputs;
};

/// Writes one file, whole or not at all. `llvm::writeToOutput` would keep what a full disk leaves.
/// It must be none of `inputs`.
llvm::Error writeFile(llvm::StringRef path, Printer print, llvm::ArrayRef<std::string> inputs = {});

} // namespace accel

#endif // ACCEL_SUPPORT_OUTPUTFILES_H
