// A program as the files that a machine would be loaded with.
#include "accel/ISA/Binary.h"
#include "accel/ISA/ProgramFile.h"
#include "accel/ISA/Verifier.h"
#include "accel/Support/OutputFiles.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

namespace accel::isa {

static std::string hostPath(llvm::StringRef folder) { return (folder + "/host.accel").str(); }

static std::string imagePath(llvm::StringRef folder, llvm::StringRef kind, size_t index) {
  return llvm::formatv("{0}/{1}{2}.bin", folder, kind, index);
}

/// Up to the end of its last constant.
static std::vector<uint8_t> dramImageOf(const Program &program, size_t device) {
  std::vector<uint8_t> image;
  for (const auto &[owner, address, contents] : program.constants) {
    if (std::cmp_not_equal(owner, device))
      continue;
    image.resize(std::max(image.size(), address + contents.data.size()));
    llvm::copy(contents.data, image.begin() + address);
  }
  return image;
}

llvm::Error writeBinaryFolder(Program program, llvm::StringRef folder, llvm::StringRef source) {
  std::vector<std::vector<uint8_t>> codes(program.target.numCores());
  for (auto [core, code] : llvm::enumerate(codes))
    if (llvm::Error error = encodeCore(program, core).moveInto(code))
      return error;
  if (std::error_code error = llvm::sys::fs::create_directories(folder))
    return makeError("cannot make the folder '{0}': {1}", folder, error.message());
  OutputFiles files;
  files.spare(source);
  auto add = [&](llvm::StringRef kind, size_t index, llvm::ArrayRef<uint8_t> bytes) {
    return files.add(imagePath(folder, kind, index),
                     [&](llvm::raw_ostream &stream) { stream << llvm::toStringRef(bytes); });
  };
  for (auto [core, code] : llvm::enumerate(codes))
    if (llvm::Error error = add("core", core, code))
      return error;
  for (size_t device = 0; device < program.target.devices.size(); ++device)
    if (llvm::Error error = add("dram", device, dramImageOf(program, device)))
      return error;
  program.constants.clear();
  for (Phase &phase : program.phases)
    phase.cores.clear();
  if (llvm::Error error = files.add(
          hostPath(folder), [&](llvm::raw_ostream &stream) { encodeProgram(program, stream); }))
    return error;
  return files.commit();
}

static llvm::Expected<Bytes> readImage(const std::string &path) {
  auto file = llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!file)
    return makeError("cannot read '{0}': {1}", path, file.getError().message());
  return Bytes{llvm::arrayRefFromStringRef((*file)->getBuffer()), std::move(*file)};
}

static llvm::Error addCode(Program &program, size_t core, const std::string &path) {
  llvm::Expected<Bytes> image = readImage(path);
  if (!image)
    return image.takeError();
  auto phases = decodeCore(image->data, program.target);
  if (!phases)
    return locate(path, phases.takeError());
  if (phases->size() != program.phases.size())
    return makeError("{0}: it has code for {1} phases, and the program has {2}", path,
                     phases->size(), program.phases.size());
  for (auto [phase, code] : llvm::zip_equal(program.phases, *phases)) {
    if (code.empty())
      continue;
    phase.cores.resize(program.target.numCores());
    phase.cores[core] = std::move(code);
  }
  return llvm::Error::success();
}

llvm::Expected<Program> readBinaryFolder(llvm::StringRef folder) {
  Program program;
  if (llvm::Error error = readProgram(hostPath(folder)).moveInto(program))
    return error;
  for (int64_t core = 0; core < program.target.numCores(); ++core)
    if (llvm::Error error = addCode(program, core, imagePath(folder, "core", core)))
      return error;
  for (int32_t device = 0; device < std::ssize(program.target.devices); ++device) {
    llvm::Expected<Bytes> image = readImage(imagePath(folder, "dram", device));
    if (!image)
      return image.takeError();
    if (!image->data.empty())
      program.constants.push_back({device, 0, *image});
  }
  if (llvm::Error error = verify(program))
    return locate(folder, std::move(error));
  return program;
}

} // namespace accel::isa
