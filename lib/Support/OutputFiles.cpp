#include "accel/Support/OutputFiles.h"

#include "accel/Support/Text.h"

#include "llvm/ADT/SmallString.h"

namespace accel {

namespace fs = llvm::sys::fs;

static llvm::Error cannotWrite(llvm::StringRef path, llvm::Error error) {
  return locate("cannot write '" + path + "'", std::move(error));
}

llvm::Error OutputFiles::Output::flush() const {
  stream->flush();
  std::error_code error = stream->error();
  stream->clear_error();
  return cannotWrite(path, llvm::errorCodeToError(error));
}

OutputFiles::~OutputFiles() {
  for (Output &output : outputs) {
    llvm::consumeError(output.flush());
    if (output.temporary)
      llvm::consumeError(output.temporary->discard());
  }
}

llvm::Expected<llvm::raw_ostream &> OutputFiles::open(llvm::StringRef path) {
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
    std::error_code error;
    auto stream = std::make_unique<llvm::raw_fd_ostream>(path, error);
    if (error)
      return cannotWrite(path, llvm::errorCodeToError(error));
    return *outputs.emplace_back(Output{path.str(), std::nullopt, std::move(stream)}).stream;
  }
  // Replace the file that a symbolic link points to, and not the link.
  llvm::SmallString<128> destination;
  if (fs::real_path(path, destination))
    destination = path;
  llvm::Expected<fs::TempFile> file = fs::TempFile::create(destination + ".%%%%%%.tmp");
  if (!file)
    return cannotWrite(path, file.takeError());
  auto stream = std::make_unique<llvm::raw_fd_ostream>(file->FD, /*shouldClose=*/false);
  outputs.push_back({std::string(destination), std::move(*file), std::move(stream)});
  return *outputs.back().stream;
}

llvm::Error OutputFiles::add(llvm::StringRef path, Printer print) {
  llvm::Expected<llvm::raw_ostream &> stream = open(path);
  if (!stream)
    return stream.takeError();
  print(*stream);
  return outputs.back().flush();
}

llvm::Error OutputFiles::commit() {
  for (const Output &output : outputs)
    if (llvm::Error error = output.flush())
      return error;
  while (!outputs.empty()) {
    Output output = std::move(outputs.back());
    outputs.pop_back();
    if (output.temporary)
      if (llvm::Error error = output.temporary->keep(output.path))
        return cannotWrite(output.path, std::move(error));
  }
  return llvm::Error::success();
}

llvm::Error writeFile(llvm::StringRef path, Printer print) {
  OutputFiles files;
  if (llvm::Error error = files.add(path, print))
    return error;
  return files.commit();
}

} // namespace accel
