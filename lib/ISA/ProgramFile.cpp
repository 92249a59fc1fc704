#include "accel/ISA/ProgramFile.h"

#include "Encoding.h"
#include "accel/ISA/Verifier.h"
#include "accel/Support/Text.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

#include <cstring>

namespace accel::isa {
namespace {

constexpr llvm::StringLiteral magic = "\x89"
                                      "ACCEL\r\n";
/// Each version only added fields: 2 host programs, and 3 variables and the tensors' names.
constexpr uint64_t firstVersion = 1, lastVersion = 3;
constexpr size_t sectionAlignment = 64;

/// The description follows the header: the list of sections, and then the program.
struct Header {
  std::array<char, magic.size()> start;
  llvm::support::ulittle64_t version;
  llvm::support::ulittle64_t descriptionBytes;
  llvm::support::ulittle64_t descriptionHash;
};

/// Constant data. Each section starts at the first aligned offset after the one before it.
struct Section {
  uint64_t bytes = 0;
  uint64_t hash = 0;
};

size_t paddingAfter(size_t offset) { return llvm::alignTo(offset, sectionAlignment) - offset; }

} // namespace
} // namespace accel::isa

template <>
inline constexpr auto accel::schema<accel::isa::Section> =
    Schema{"section", Field{"bytes", &isa::Section::bytes}, Field{"hash", &isa::Section::hash}};

namespace accel::isa {
namespace {

llvm::Error damaged(const llvm::Twine &why) {
  return llvm::createStringError("the program file is damaged: " + why);
}

llvm::Expected<llvm::ArrayRef<uint8_t>> readDescription(llvm::ArrayRef<uint8_t> file) {
  if (!llvm::toStringRef(file).starts_with(magic))
    return makeError("not an accel program; accel-compile makes one from a model");
  Header header{};
  if (file.size() < sizeof header)
    return damaged("it is cut short");
  std::memcpy(&header, file.data(), sizeof header);
  if (header.version < firstVersion || header.version > lastVersion)
    return makeError("the program file has version {0}, and this accel reads versions {1} to {2}",
                     uint64_t{header.version}, firstVersion, lastVersion);
  if (header.descriptionBytes > file.size() - sizeof header)
    return damaged("it is cut short");
  llvm::ArrayRef<uint8_t> description = file.slice(sizeof header, header.descriptionBytes);
  if (llvm::xxh3_64bits(description) != header.descriptionHash)
    return damaged("the checksum of its instructions is wrong");
  return description;
}

/// Finds and checks `sections` in `file`, from `offset` to its end.
llvm::Expected<std::vector<Bytes>> readSections(llvm::ArrayRef<Section> sections, const Bytes &file,
                                                size_t offset) {
  std::vector<Bytes> result;
  for (const Section &section : sections) {
    size_t begin = offset + paddingAfter(offset);
    if (begin > file.data.size() || section.bytes > file.data.size() - begin)
      return damaged("it is cut short");
    llvm::ArrayRef<uint8_t> data = file.data.slice(begin, section.bytes);
    if (llvm::xxh3_64bits(data) != section.hash ||
        llvm::any_of(file.data.slice(offset, begin - offset), llvm::identity()))
      return damaged("the checksum of its constants is wrong");
    result.push_back({data, file.owner});
    offset = begin + section.bytes;
  }
  if (offset != file.data.size())
    return damaged("it has bytes after its end");
  return result;
}

} // namespace

void encodeProgram(const Program &program, llvm::raw_ostream &stream) {
  Encoder encoder, table;
  encoder.write(program);
  std::vector<Section> sections;
  for (llvm::ArrayRef<uint8_t> data : encoder.sections)
    sections.push_back({data.size(), llvm::xxh3_64bits(data)});
  table.write(sections);
  std::string description = std::move(table.output) + encoder.output;

  Header header{};
  llvm::copy(magic, header.start.begin());
  header.version = lastVersion;
  header.descriptionBytes = description.size();
  header.descriptionHash = llvm::xxh3_64bits(description);
  size_t bytes = sizeof header + description.size();
  for (llvm::ArrayRef<uint8_t> data : encoder.sections)
    bytes += paddingAfter(bytes) + data.size();
  stream.reserveExtraSpace(bytes);
  stream.write(reinterpret_cast<const char *>(&header), sizeof header) << description;
  size_t offset = sizeof header + description.size();
  for (llvm::ArrayRef<uint8_t> data : encoder.sections) {
    stream.write_zeros(paddingAfter(offset)) << llvm::toStringRef(data);
    offset += paddingAfter(offset) + data.size();
  }
}

llvm::Expected<Program> decodeProgram(std::unique_ptr<llvm::MemoryBuffer> buffer) {
  Bytes file{llvm::arrayRefFromStringRef(buffer->getBuffer()), std::move(buffer)};
  llvm::Expected<llvm::ArrayRef<uint8_t>> description = readDescription(file.data);
  if (!description)
    return description.takeError();
  Decoder decoder(*description);
  std::vector<Section> sections;
  decoder.read(sections);
  if (llvm::Error error = readSections(sections, file, sizeof(Header) + description->size())
                              .moveInto(decoder.sections))
    return error;
  Program program;
  decoder.read(program);
  if (!decoder.rest.empty())
    decoder.fail("bytes follow the program");
  if (!decoder.problem.empty())
    return makeError("cannot read the program file: {0}", decoder.problem);
  if (llvm::Error error = verify(program))
    return error;
  return program;
}

llvm::Expected<Program> readProgram(llvm::StringRef path) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(path, /*IsText=*/false,
                                                 /*RequiresNullTerminator=*/false);
  if (!file)
    return makeError("cannot read '{0}': {1}", path, file.getError().message());
  llvm::Expected<Program> program = decodeProgram(std::move(*file));
  if (!program)
    return locate(path, program.takeError());
  return program;
}

} // namespace accel::isa
