// Small files that would ask for far more time than their instructions' steps show.
#include "Programs.h"
#include "accel/ISA/Verifier.h"

#include <gmock/gmock.h>

namespace accel::isa::test {
namespace {

using testing::HasSubstr;

TEST(Limits, CountEachConstantForEachLoad) {
  Program program = programOf("ref16", {std::vector<Instruction>(1 << 16, {load(0, 1)})});
  program.constants.resize(1 << 10);
  EXPECT_EQ(llvm::toString(verify(program)), "");
  program.constants.resize(1 << 17);
  EXPECT_THAT(llvm::toString(verify(program)), HasSubstr("2^40"));
}

TEST(Limits, CountTheInputThatAWindowSkips) {
  Depthwise wide = depthwise(0, 1, 0);
  wide.input.pixelStride = 0;
  wide.window.x.inputSize = 1 << 26;
  EXPECT_EQ(llvm::toString(verify(programOf("ref16", {{{wide}}}))), "");
  EXPECT_THAT(llvm::toString(verify(programOf("ref16", {std::vector<Instruction>(2000, {wide})}))),
              HasSubstr("2^40"));
}

TEST(Limits, CountEveryChannelOfARotation) {
  Store rotated = store(0, 1 << 11);
  rotated.input.pixelStride = rotated.input.rowStride = 0;
  rotated.input.rotation.channels = 1 << 22;
  EXPECT_THAT(llvm::toString(verify(programOf("ref16-rot", {{{rotated}}}))), HasSubstr("1 GiB"));
}

} // namespace
} // namespace accel::isa::test
