#include "accel/ISA/Binary.h"

#include "BinaryLayout.h"
#include "accel/ISA/Verifier.h"
#include "accel/Support/Text.h"

#include "llvm/ADT/StringExtras.h"

namespace accel::isa {
namespace {

using Path = llvm::ArrayRef<const char *>;

std::string nameAt(Path path) {
  return llvm::join(llvm::map_range(path, [](const char *name) { return llvm::StringRef(name); }),
                    ".");
}

int64_t bytesOfWords(int64_t bits) {
  return llvm::divideCeilSigned(bits, 8 * wordBytes) * wordBytes;
}

bool fits(int64_t value, Slot slot) {
  int64_t count = value / slot.unit;
  return value % slot.unit == 0 &&
         (count == 0 ||
          (slot.isSigned ? llvm::isIntN(slot.bits, count) : llvm::isUIntN(slot.bits, count)));
}

/// Appends `operation` to `code`, or says why it cannot.
std::string encodeInstruction(Operation operation, const Target &target,
                              std::vector<uint8_t> &code) {
  std::string problem;
  int64_t start = std::ssize(code), used = 0;
  walkSlots(operation, target, [&](int64_t &value, Slot slot, Path path) {
    if (problem.empty() && !fits(value, slot))
      problem = llvm::formatv("{0} is {1}, which does not fit its {2} bits in the binary encoding",
                              nameAt(path), value, slot.bits);
    code.resize(start + bytesOfWords(used + slot.bits));
    auto bits =
        static_cast<uint64_t>(value / slot.unit) & llvm::maskTrailingOnes<uint64_t>(slot.bits);
    for (int64_t bit = used; bits != 0; bit += 8 - bit % 8) {
      code[start + bit / 8] |= bits << bit % 8;
      bits >>= 8 - bit % 8;
    }
    used += slot.bits;
  });
  if (problem.empty() && bytesOfWords(used) > maxInstructionBytes)
    problem = llvm::formatv("it takes {0} bytes in the binary encoding, whose limit is {1}",
                            bytesOfWords(used), maxInstructionBytes);
  return problem;
}

/// Takes one instruction from the front of `code`, or says why it cannot.
const char *decodeInstruction(llvm::ArrayRef<uint8_t> &code, const Target &target,
                              Operation &operation) {
  int64_t used = 0;
  const char *problem = walkSlots(operation, target, [&](int64_t &value, Slot slot, Path) {
    uint64_t bits = 0;
    for (unsigned bit = 0; bit < slot.bits; ++bit, ++used)
      if (used / 8 < std::ssize(code))
        bits |= uint64_t{code[used / 8] >> used % 8 & 1U} << bit;
    value = slot.unit *
            (slot.isSigned ? llvm::SignExtend64(bits, slot.bits) : static_cast<int64_t>(bits));
  });
  if (problem)
    return problem;
  if (bytesOfWords(used) > std::min(std::ssize(code), maxInstructionBytes))
    return "it is cut short, or too long";
  code = code.drop_front(bytesOfWords(used));
  return nullptr;
}

void printSlots(llvm::raw_ostream &stream, const Target &target, Operation operation) {
  int64_t used = 0, fixedBits = 0;
  auto count = [&](int64_t &, Slot slot, Path) { fixedBits += slot.bits; };
  walkSlots(operation, target, count);
  stream << llvm::formatv("\n### {0} in binary\n\nOpcode {1}. {2} bits, and then its lists.\n\n",
                          mnemonicOf(operation), operation.index() + 1, fixedBits);
  if (auto *elementwise = std::get_if<Elementwise>(&operation))
    elementwise->inputs.resize(1);
  stream << "| First bit | Fields, with their bits |\n|---| ---";
  llvm::StringRef group;
  walkSlots(operation, target, [&](int64_t &, Slot slot, Path path) {
    if (slot.bits == 0)
      return;
    if (std::exchange(group, path.front()) != path.front())
      stream << llvm::formatv(" |\n| {0} | {1}`{2}`", used, used == fixedBits ? "Each of " : "",
                              group)
             << (path.size() > 1 ? ": " : "");
    else
      stream << ", ";
    stream << nameAt(path.drop_front()) << (slot.isSigned ? " ±" : " ") << slot.bits;
    used += slot.bits;
  });
  stream << " |\n";
}

} // namespace

int64_t encodedBytes(const Operation &operation, const Target &target) {
  int64_t bits = 0;
  Operation copy = operation;
  walkSlots(copy, target, [&](int64_t &, Slot slot, Path) { bits += slot.bits; });
  return bytesOfWords(bits);
}

llvm::Expected<std::vector<uint8_t>> encodeCore(const Program &program, size_t core) {
  std::vector<uint8_t> code;
  for (auto [number, phase] : llvm::enumerate(program.phases)) {
    if (!phase.cores.empty())
      for (auto [index, instruction] : llvm::enumerate(phase.cores[core]))
        if (std::string problem = encodeInstruction(instruction.operation, program.target, code);
            !problem.empty())
          return llvm::make_error<StepError>(number, core, index, mnemonicOf(instruction.operation),
                                             problem);
    code.resize(blocksOfCode(std::ssize(code)) * fetchBlockBytes);
  }
  return code;
}

llvm::Error verifyEncodable(const Program &program) {
  for (int64_t core = 0; core < program.target.numCores(); ++core)
    if (llvm::Error error = encodeCore(program, core).takeError())
      return error;
  return llvm::Error::success();
}

llvm::Expected<std::vector<std::vector<Instruction>>> decodeCore(llvm::ArrayRef<uint8_t> bytes,
                                                                 const Target &target) {
  if (bytes.size() % fetchBlockBytes != 0)
    return makeError("the code is no whole number of blocks of {0} bytes", fetchBlockBytes);
  std::vector<std::vector<Instruction>> phases;
  for (llvm::ArrayRef<uint8_t> rest = bytes; !rest.empty();) {
    std::vector<Instruction> &code = phases.emplace_back();
    while (llvm::any_of(rest.take_front(wordBytes), llvm::identity())) {
      size_t offset = bytes.size() - rest.size();
      if (const char *problem = decodeInstruction(rest, target, code.emplace_back().operation))
        return makeError("the instruction at byte {0} cannot be decoded: {1}", offset, problem);
    }
    if (rest.empty())
      return makeError("the code of phase {0} has no end", phases.size() - 1);
    rest = rest.take_back(llvm::alignDown(rest.size() - 1, fetchBlockBytes));
  }
  return phases;
}

void printEncodingReference(llvm::raw_ostream &stream, const Target &target) {
  stream << llvm::formatv(
      "\n## The binary encoding\n\nThese are the bits on `{0}`, from the lowest on. ± marks two's "
      "complement.\n[The ISA](isa.md#the-binary-encoding) has the rules for any target.\n",
      target.name);
  forEachAlternative<Operation>([&](const auto &blank) { printSlots(stream, target, blank); });
}

} // namespace accel::isa
