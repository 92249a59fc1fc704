#include "accel/Support/OutputFiles.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"

namespace accel {

namespace fs = llvm::sys::fs;

static llvm::Error cannotWrite(llvm::StringRef path, std::error_code error) {
  return locate("cannot write '" + path + "'", llvm::errorCodeToError(error));
}

llvm::Error OutputFiles::Output::flush() const {
  stream->flush();
  std::error_code error = stream->error();
  stream->clear_error();
  return cannotWrite(path, error);
}

OutputFiles::~OutputFiles() {
  for (const Output &output : outputs) {
    llvm::consumeError(output.flush());
    if (!output.temporary.empty()) {
      std::ignore = fs::remove(output.temporary);
      llvm::sys::DontRemoveFileOnSignal(output.temporary);
    }
  }
}

llvm::Expected<llvm::raw_ostream &> OutputFiles::open(llvm::StringRef path) {
  Output output{path.str()};
  std::error_code error;
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
    output.stream = std::make_unique<llvm::raw_fd_ostream>(path, error);
  } else {
    if (llvm::any_of(inputs, [&](const std::string &input) { return fs::equivalent(input, path); }))
      return makeError("'{0}' is an input, and would be lost: name another file for the output",
                       path);
    // Replace the file that a symbolic link points to, and not the link.
    if (llvm::SmallString<128> real; !fs::real_path(path, real))
      output.path = real.str();
    if (llvm::any_of(outputs, [&](const Output &other) { return other.path == output.path; }))
      return makeError("'{0}' is named for two outputs", path);
    // LLVM's `TempFile` would replace every '%' in the path, a folder's too.
    output.temporary =
        llvm::formatv("{0}.{1:x-}.tmp", output.path, llvm::sys::Process::GetRandomNumber());
    output.stream =
        std::make_unique<llvm::raw_fd_ostream>(output.temporary, error, fs::CD_CreateNew);
  }
  if (error)
    return cannotWrite(path, error);
  if (!output.temporary.empty()) {
    llvm::sys::RemoveFileOnSignal(output.temporary);
    if (llvm::ErrorOr<fs::perms> permissions = fs::getPermissions(output.path))
      std::ignore = fs::setPermissions(output.temporary, *permissions);
  }
  return *outputs.emplace_back(std::move(output)).stream;
}

llvm::Error OutputFiles::add(llvm::StringRef path, Printer print) {
  llvm::Expected<llvm::raw_ostream &> stream = open(path);
  if (!stream)
    return stream.takeError();
  print(*stream);
  return outputs.back().flush();
}

llvm::Error OutputFiles::commit() {
  for (const Output &output : outputs) {
    // A network file system may say only on closing that it is full.
    if (!output.temporary.empty())
      output.stream->close();
    if (llvm::Error error = output.flush())
      return error;
  }
  for (const Output &output : outputs)
    if (!output.temporary.empty())
      if (std::error_code error = fs::rename(output.temporary, output.path))
        return cannotWrite(output.path, error);
  return llvm::Error::success();
}

llvm::Error writeFile(llvm::StringRef path, Printer print, llvm::ArrayRef<std::string> inputs) {
  OutputFiles files;
  for (const std::string &input : inputs)
    files.spare(input);
  if (llvm::Error error = files.add(path, print))
    return error;
  return files.commit();
}

} // namespace accel
