#include "accel/Runtime/Inspection.h"

#include "accel/ISA/Fields.h"
#include "accel/Runtime/Npy.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace accel {
namespace {

constexpr size_t bytesPerHexLine = 16;

/// A number in decimal, or in hex after "0x". A leading zero does not make it octal.
template <typename Integer>
bool parseNumber(llvm::StringRef text, Integer &value) {
  unsigned radix = text.consume_front_insensitive("0x") ? 16 : 10;
  return llvm::to_integer(text, value, radix) && value >= 0;
}

/// `line`, with a space for each comment. `inComment` carries a `/* */` from one line to the next.
std::string withoutComments(llvm::StringRef line, bool &inComment) {
  std::string code;
  while (!line.empty() && (inComment || !line.starts_with("//"))) {
    if (line.consume_front(inComment ? "*/" : "/*")) {
      inComment = !inComment;
      code += ' ';
      continue;
    }
    if (!inComment)
      code += line.front();
    line = line.drop_front();
  }
  return code;
}

/// Writes the bytes of a `$readmemh` file. Its addresses count from `base`.
llvm::Error preloadHex(Machine &machine, MemoryLocation base, llvm::StringRef text) {
  MemoryLocation next = base;
  bool inComment = false;
  int line = 0;
  for (llvm::StringRef rest : llvm::split(text, '\n')) {
    ++line;
    std::string code = withoutComments(rest, inComment);
    llvm::erase(code, '_');
    llvm::SmallVector<llvm::StringRef> words;
    llvm::SplitString(code, words);
    for (llvm::StringRef word : words) {
      uint64_t value = 0;
      bool isAddress = word.starts_with("@");
      if (!llvm::to_integer(word.drop_front(isAddress), value, 16) || value >> (isAddress ? 40 : 8))
        return makeError("line {0}: expected a byte or an @address in hex, not '{1}'", line, word);
      if (isAddress) {
        next.address = static_cast<int64_t>(base.address + value);
        continue;
      }
      if (llvm::Error error = machine.write(next, {static_cast<uint8_t>(value)}))
        return locate("line " + llvm::Twine(line), std::move(error));
      ++next.address;
    }
  }
  return inComment ? makeError("a /* comment does not end") : llvm::Error::success();
}

/// Where an instruction writes. A send writes nowhere.
std::optional<std::pair<isa::Operand, isa::Block>> outputOf(const isa::Operation &operation) {
  return std::visit(
      [](const auto &op) -> std::optional<std::pair<isa::Operand, isa::Block>> {
        if constexpr (requires { op.output; })
          return std::pair(op.output, op.block);
        return std::nullopt;
      },
      operation);
}

/// The rows of a block as an address and a size, with neighbours joined.
std::vector<std::pair<int64_t, int64_t>> runsOf(const isa::Operand &operand,
                                                const isa::Block &block, int64_t rowBytes) {
  std::vector<std::pair<int64_t, int64_t>> runs;
  for (int64_t y = 0; y < block.height; ++y) {
    int64_t line = operand.ringLines == 0 ? y : (operand.firstLine + y) % operand.ringLines;
    for (int64_t x = 0; x < block.width; ++x) {
      for (int64_t row = 0; row < block.rows; ++row) {
        int64_t address = operand.address + line * operand.lineStride + x * operand.pixelStride +
                          row * operand.rowStride;
        if (runs.empty() || runs.back().first + runs.back().second != address)
          runs.emplace_back(address, 0);
        runs.back().second += rowBytes;
      }
    }
  }
  return runs;
}

llvm::Expected<std::vector<uint8_t>> readMemory(const Machine &machine, MemoryLocation from,
                                                int64_t size) {
  // A read of nothing checks the location, before the size is trusted with an allocation.
  if (llvm::Error error = machine.read(from, {}))
    return error;
  if (int64_t limit = machine.memorySize(from.core, from.memory); size > limit - from.address)
    return makeError("{0} bytes at address {1} lie outside the {2}, which has {3}", size,
                     from.address, nameOf(from.memory), limit);
  std::vector<uint8_t> bytes(size);
  if (llvm::Error error = machine.read(from, bytes))
    return error;
  return bytes;
}

/// Reads `[CORE:]MEMORY:ADDRESS`, such as `scratchpad:0x100` or `1:dram:4096`.
llvm::Expected<MemoryLocation> parseLocation(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, ':');
  if (parts.size() == 2)
    parts.insert(parts.begin(), "0");
  MemoryLocation location;
  std::optional<isa::Memory> memory =
      parts.size() == 3 ? parseEnum<isa::Memory>(parts[1]) : std::nullopt;
  if (!memory || !parseNumber(parts[0], location.core) || !parseNumber(parts[2], location.address))
    return makeError("expected [CORE:]MEMORY:ADDRESS, where the memory is scratchpad, "
                     "accumulators or dram, not '{0}'",
                     text);
  location.memory = *memory;
  return location;
}

/// Writes bytes as Verilog's `$readmemh` reads them into an array of bytes.
void printHex(int64_t address, llvm::ArrayRef<uint8_t> bytes, llvm::raw_ostream &stream) {
  stream << '@' << llvm::utohexstr(address, /*LowerCase=*/true);
  for (auto [index, byte] : llvm::enumerate(bytes))
    stream << (index % bytesPerHexLine == 0 ? '\n' : ' ') << llvm::hexdigit(byte >> 4, true)
           << llvm::hexdigit(byte & 15, true);
  stream << '\n';
}

} // namespace

llvm::Expected<InstructionId> parseInstructionId(llvm::StringRef text) {
  llvm::SmallVector<llvm::StringRef> parts;
  text.split(parts, ':');
  while (parts.size() < 3)
    parts.insert(parts.begin(), "0");
  InstructionId id;
  if (parts.size() != 3 || !parseNumber(parts[0], id.phase) || !parseNumber(parts[1], id.core) ||
      !parseNumber(parts[2], id.index))
    return makeError("expected [[PHASE:]CORE:]INDEX, not '{0}'", text);
  return id;
}

llvm::Error preload(Machine &machine, llvm::StringRef request) {
  auto [where, path] = request.split('=');
  if (path.empty())
    return makeError("expected [CORE:]MEMORY:ADDRESS=FILE");
  llvm::Expected<MemoryLocation> location = parseLocation(where);
  if (!location)
    return location.takeError();
  if (path.ends_with(".npy")) {
    llvm::Expected<Array> array = readNpy(path);
    return array ? machine.write(*location, array->data) : array.takeError();
  }
  auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return makeError("cannot read '{0}': {1}", path, file.getError().message());
  llvm::StringRef contents = (*file)->getBuffer();
  if (path.ends_with(".hex"))
    return preloadHex(machine, *location, contents);
  return machine.write(*location, llvm::arrayRefFromStringRef(contents));
}

llvm::Error dump(const Machine &machine, llvm::StringRef request, OutputFiles &files) {
  auto [range, path] = request.split('=');
  auto [where, count] = range.rsplit(':');
  int64_t size = 0;
  if (path.empty() || !where.contains(':') || !parseNumber(count, size))
    return makeError("expected [CORE:]MEMORY:ADDRESS:BYTES=FILE");
  llvm::Expected<MemoryLocation> location = parseLocation(where);
  if (!location)
    return location.takeError();
  llvm::Expected<std::vector<uint8_t>> bytes = readMemory(machine, *location, size);
  if (!bytes)
    return bytes.takeError();
  return files.add(path, [&](llvm::raw_ostream &stream) {
    if (path.ends_with(".npy"))
      printNpy({ElementType::U8, size, *bytes}, stream);
    else if (path.ends_with(".hex"))
      printHex(0, *bytes, stream);
    else
      stream << llvm::toStringRef(*bytes);
  });
}

llvm::Expected<llvm::raw_ostream &> WriteLog::streamFor(const Target &target, int64_t core,
                                                        isa::Memory memory) {
  bool isDram = memory == isa::Memory::Dram;
  std::string path = llvm::formatv("{0}.{1}{2}.{3}.hex", prefix, isDram ? "device" : "core",
                                   isDram ? target.deviceIndexOf(core) : core, nameOf(memory));
  if (auto known = streams.find(path); known != streams.end())
    return *known->second;
  llvm::Expected<llvm::raw_ostream &> stream = files.open(path);
  if (stream)
    streams[path] = &*stream;
  return stream;
}

llvm::Error WriteLog::record(const isa::Program &program, const Machine &machine,
                             InstructionId id) {
  const isa::Operation &operation = program.phases[id.phase].cores[id.core][id.index].operation;
  auto output = outputOf(operation);
  if (!output)
    return llvm::Error::success();
  const auto &[operand, block] = *output;
  llvm::Expected<llvm::raw_ostream &> stream = streamFor(program.target, id.core, operand.memory);
  if (!stream)
    return stream.takeError();
  *stream << llvm::formatv("// {0}:{1}:{2} {3}\n", id.phase, id.core, id.index,
                           isa::mnemonicOf(operation));
  int64_t rowBytes = program.target.lanes * byteSize(operand.type);
  for (auto [address, size] : runsOf(operand, block, rowBytes)) {
    auto bytes = readMemory(machine, {id.core, operand.memory, address}, size);
    if (!bytes)
      return bytes.takeError();
    printHex(address, *bytes, *stream);
  }
  return llvm::Error::success();
}

} // namespace accel
