// The binary encoding: its bits, its bounds, and decoding.
#include "accel/ISA/Binary.h"

#include "Programs.h"
#include "accel/ISA/Fields.h"
#include "accel/ISA/Verifier.h"

#include <gmock/gmock.h>

namespace accel::isa::test {
namespace {

using testing::HasSubstr;

void expectRoundTrip(const Program &program) {
  for (int64_t core = 0; core < program.target.numCores(); ++core) {
    auto phases =
        llvm::cantFail(decodeCore(llvm::cantFail(encodeCore(program, core)), program.target));
    ASSERT_EQ(phases.size(), program.phases.size());
    for (auto [phase, decoded] : llvm::zip_equal(program.phases, phases))
      EXPECT_TRUE(
          llvm::equal(phase.cores[core], decoded, [](const Instruction &a, const Instruction &b) {
            return identical(a.operation, b.operation);
          }));
  }
}

TEST(Binary, DecodesToTheSameInstructions) {
  for (unsigned seed = 0; seed < 20; ++seed)
    expectRoundTrip(randomProgram(seed));
  Matmul gated = conv(0, 3);
  gated.gate = {std::vector<uint16_t>(16, 65535), std::vector<uint16_t>(16, 0)};
  gated.inputZeroPoint = INT32_MIN;
  gated.window.padValue = -0.0;
  Input rotated = {scratchpad(64), -7, 3, Scale{32, -80, true}};
  rotated.operand.rotation = {12, -5, 0};
  Elementwise sum = {ElementwiseKind::Add, scratchpad(0), {}, {{scratchpad(16)}, rotated}};
  sum.epilogue = {.bias = 0, .clamp = Clamp{-0.1, INFINITY}, .alpha = 0.3F};
  SelectLanes select = {.mask = std::vector<uint8_t>(32, 1)};
  expectRoundTrip(
      programOf("ref16-rot", {{{gated}, {sum}, {select}, {Pool{.resume = scratchpad(0)}}}}));
}

TEST(Binary, PutsFieldsFromTheLowestBitOn) {
  Send op = send(3, 32, 1);
  std::vector<uint8_t> code = llvm::cantFail(encodeCore(programOf("ref16x4", {{{op}}}), 0));
  ASSERT_EQ(code.size(), 256);
  // Opcode 9 in 5 bits, peer 3 in 8, and a height of 1 in 16.
  EXPECT_EQ(code[0] | code[1] << 8, 9 | 3 << 5 | 1 << 13);
  EXPECT_EQ(encodedBytes(op, {}), 24);
}

TEST(Binary, NamesAFieldThatIsOutOfBounds) {
  Load op = load(0, 1);
  op.output.lineStride = 1 << 20;
  EXPECT_EQ(llvm::toString(verify(programOf("ref16", {{{op}}}))), "");
  EXPECT_EQ(llvm::toString(verify(programOf("soc16", {{{op}}}))),
            "phase 0, core 0, instruction 0 (load): output.line_stride is 1048576, which does not "
            "fit its 16 bits in the binary encoding");
  SelectLanes select = {.block = {.rows = 2000}, .mask = std::vector<uint8_t>(32000)};
  EXPECT_THAT(llvm::toString(verify(programOf("soc16", {{{select}}}))), HasSubstr("limit is 3840"));
}

TEST(Binary, DamagedCodeGivesAnErrorOrInstructions) {
  Program program = randomProgram(1);
  std::vector<uint8_t> code = llvm::cantFail(encodeCore(program, 0));
  auto messageOf = [&](llvm::ArrayRef<uint8_t> bytes) {
    return llvm::toString(decodeCore(bytes, program.target).takeError());
  };
  EXPECT_THAT(messageOf(llvm::ArrayRef(code).drop_back()), HasSubstr("no whole number of blocks"));
  EXPECT_THAT(messageOf(std::vector<uint8_t>(256, 0xff)), HasSubstr("byte 0 cannot be decoded"));
  EXPECT_NE(messageOf(llvm::ArrayRef(code).take_front(256)), "");
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<uint8_t> damaged = code;
    damaged[random() % 1024] = random();
    refused += !messageOf(damaged).empty();
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(0), testing::Lt(300)));
}

} // namespace
} // namespace accel::isa::test
