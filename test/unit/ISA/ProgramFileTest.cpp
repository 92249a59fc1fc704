#include "accel/ISA/ProgramFile.h"

#include "Programs.h"
#include "accel/ISA/Fields.h"

#include <gmock/gmock.h>

namespace accel::isa::test {
namespace {

using testing::HasSubstr;

std::string encode(const Program &program) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  encodeProgram(program, stream);
  return bytes;
}

llvm::Expected<Program> decode(llvm::StringRef bytes) {
  return decodeProgram(llvm::MemoryBuffer::getMemBufferCopy(bytes));
}

std::string errorOf(llvm::StringRef bytes) { return llvm::toString(decode(bytes).takeError()); }

Program withConstants() {
  Program program = programOf("ref16x4", {{{load(0, 4)}, {conv(0, 4)}}});
  program.constants = {{0, 0, Bytes::own({1, 2, 3})},
                       {1, 64, Bytes::own(std::vector<uint8_t>(100, 9))},
                       {2, 0, Bytes::own({1, 2, 3})}};
  return program;
}

TEST(ProgramFile, RandomProgramsComeBackUnchanged) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    Program program = randomProgram(seed);
    Program read = llvm::cantFail(decode(encode(program)));
    EXPECT_TRUE(identical(read, program)) << seed;
    EXPECT_FALSE(identical(read, randomProgram(seed + 1))) << seed;
    EXPECT_EQ(encode(read), encode(program)) << seed;
  }
}

TEST(ProgramFile, ConstantsAreAlignedSharedAndNotCopied) {
  std::string bytes = encode(withConstants());
  Program program = llvm::cantFail(decodeProgram(llvm::MemoryBuffer::getMemBuffer(bytes)));
  EXPECT_TRUE(identical(program, withConstants()));
  EXPECT_EQ(program.constants[0].contents.data.data(), program.constants[2].contents.data.data());
  const auto *last = reinterpret_cast<const char *>(program.constants[1].contents.data.data());
  EXPECT_EQ(last + 100, bytes.data() + bytes.size());
  EXPECT_EQ((last - bytes.data()) % 64, 0);
}

TEST(ProgramFile, EveryFlippedBitAndEveryTruncationIsNoticed) {
  std::string bytes = encode(withConstants());
  for (size_t bit = 0; bit < 8 * bytes.size(); ++bit) {
    std::string damaged = bytes;
    damaged[bit / 8] ^= 1 << (bit % 8);
    // An earlier version has fewer fields, which the description names: it is the same program.
    if (damaged[8] != 1 && damaged[8] != 2)
      ASSERT_NE(errorOf(damaged), "") << bit;
  }
  for (size_t size = 8; size < bytes.size(); ++size)
    ASSERT_THAT(errorOf(bytes.substr(0, size)), HasSubstr("cut short")) << size;
  EXPECT_THAT(errorOf(bytes + "x"), HasSubstr("bytes after its end"));
}

TEST(ProgramFile, NamesAnotherVersion) {
  std::string bytes = encode(withConstants());
  bytes[8] = 4;
  EXPECT_THAT(errorOf(bytes), HasSubstr("has version 4, and this accel reads versions 1 to 3"));
}

TEST(ProgramFile, HostProgramsDoNotNest) {
  Program program = withConstants();
  program.hostPrograms = {withConstants()};
  program.hostPrograms[0].hostPrograms = {withConstants()};
  EXPECT_THAT(errorOf(encode(program)), HasSubstr("a host program has host programs"));
}

TEST(ProgramFile, AnInvalidProgramWithAGoodChecksumIsRefused) {
  EXPECT_THAT(errorOf(encode(programOf("ref16", {{{load(0, 1)}, {load(1 << 19, 1)}}}))),
              HasSubstr("phase 0, core 0, instruction 1 (load): it writes bytes [524288, "));
  Program program = withConstants();
  std::get<Load>(program.phases[0].cores[0][0].operation).input.type = ElementType{99};
  EXPECT_THAT(errorOf(encode(program)), HasSubstr("an index is out of range"));
}

} // namespace
} // namespace accel::isa::test
