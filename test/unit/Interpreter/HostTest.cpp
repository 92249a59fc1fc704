// The host's steps.
#include "Programs.h"

#include <numeric>
#include <random>

namespace accel::test {
namespace {

using enum ElementType;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr uint8_t prefill = 0x7f;

isa::Program hostProgram(std::vector<isa::HostTensor> tensors, std::vector<isa::HostStep> steps) {
  isa::Program program;
  program.tensors = std::move(tensors);
  program.inputs = {0};
  program.outputs = {1};
  program.dramBytes = {1 << 20};
  program.phases = {{std::move(steps)}};
  return program;
}

Bytes uploadNaively(const isa::Upload &step, const isa::HostTensor &tensor, const Bytes &input) {
  const isa::Window &window = step.window;
  int64_t size = byteSize(tensor.type), channels = tensor.shape[3];
  Bytes rows, pad(size), filler(size, prefill);
  if (isFloat(tensor.type))
    writeFloat(pad.data(), tensor.type, static_cast<float>(window.padValue));
  else
    writeInteger(pad.data(), tensor.type, static_cast<int64_t>(window.padValue));
  for (int64_t pixel = 0; pixel < tensor.shape[0] * step.height * step.width; ++pixel)
    for (int32_t element : step.lanes) {
      int64_t image = pixel / step.width / step.height, tap = element / channels;
      int64_t y = pixel / step.width % step.height * window.y.stride +
                  tap / window.x.kernel * window.y.dilation - window.y.pad;
      int64_t x = pixel % step.width * window.x.stride + tap % window.x.kernel * window.x.dilation -
                  window.x.pad;
      const uint8_t *source = element < 0 ? filler.data() : pad.data();
      if (element >= 0 && y >= 0 && y < tensor.shape[1] && x >= 0 && x < tensor.shape[2])
        source = &input[(((image * tensor.shape[1] + y) * tensor.shape[2] + x) * channels +
                         element % channels) *
                        size];
      rows.insert(rows.end(), source, source + size);
    }
  return rows;
}

TEST(Upload, UnrollsRandomPatches) {
  std::mt19937 engine(1);
  auto between = [&](int low, int high) {
    return low + static_cast<int>(engine() % (high - low + 1));
  };
  for (int trial = 0; trial < 400; ++trial) {
    auto axis = [&](int most) {
      return isa::WindowAxis{between(1, most), between(1, 4), between(1, 2), between(1, 2),
                             between(-1, 3)};
    };
    isa::Upload step{0, 0, 32, between(1, 6), between(1, 30), {axis(8), axis(50), -3}};
    isa::HostTensor tensor{
        std::array{I8, I8, F16, F32}[between(0, 3)],
        {between(1, 2), step.window.y.inputSize, step.window.x.inputSize, between(1, 5)}};
    auto patch = static_cast<int32_t>(step.window.taps() * tensor.shape[3]);
    step.lanes = firstLanes(patch, (patch / 16 + 1) * 16);
    std::swap(step.lanes[between(0, patch)], step.lanes[trial % 2 == 0 ? between(0, patch) : 0]);

    Bytes input(std::reduce(tensor.shape.begin(), tensor.shape.end(), byteSize(tensor.type),
                            std::multiplies()));
    std::ranges::generate(input, std::ref(engine));
    isa::Program program = hostProgram({tensor, {I8, {1}}}, {step});
    Machine machine = machineFor(program, {.prefill = prefill});
    Bytes expected = uploadNaively(step, tensor, input);
    expected.resize(expected.size() + 64, prefill);
    Bytes actual(expected.size());
    ASSERT_EQ(messageOf(machine.start({input})), "");
    ASSERT_EQ(messageOf(machine.read({0, isa::Memory::Dram, 32}, actual)), "");
    ASSERT_EQ(actual, expected) << "trial " << trial;
  }
}

TEST(Download, PlacesPixelsAndChannels) {
  isa::Upload upload{.width = 2, .window = {{1}, {2}}, .lanes = firstLanes(3)};
  isa::Download download{.tensor = 1, .width = 2, .top = 1, .left = 1, .lanes = firstLanes(0)};
  download.lanes[0] = 1;
  download.lanes[2] = 0;
  isa::Program program = hostProgram({{I8, {2, 1, 2, 3}}, {I8, {2, 2, 3, 2}}}, {upload, download});
  Machine machine = machineFor(program, {.check = true});
  EXPECT_THAT(runOnce(machine, {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 24),
              ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 3, 1, 6, 4, //
                          0, 0, 0, 0, 0, 0, 0, 0, 9, 7, 12, 10));
}

TEST(Download, LeavesTheBytesAfterTheOutputAlone) {
  for (int32_t channels : {1, 15, 16, 17, 33}) {
    std::vector<int32_t> lanes = firstLanes(channels, 48);
    isa::HostTensor tensor{I8, {1, 1, 1, channels}};
    isa::Program program =
        hostProgram({tensor, tensor},
                    {isa::Upload{.lanes = lanes}, isa::Download{.tensor = 1, .lanes = lanes}});
    Machine machine = machineFor(program, {.prefill = prefill});
    Bytes input(channels), memory(64, 0xee), expected = memory;
    std::iota(input.begin(), input.end(), 1);
    llvm::copy(input, expected.begin());
    EXPECT_EQ(messageOf(machine.run({input}, {llvm::MutableArrayRef(memory).take_front(channels)})),
              "");
    EXPECT_EQ(memory, expected);
  }
}

TEST(HostCopy, TransposesAndReverses) {
  isa::HostCopy copy{{3, 2}, {0, 2, {-1, 3}}, {1, 0, {2, 1}}};
  isa::Program program = hostProgram({{I8, {2, 3}}, {U8, {3, 2}}}, {copy});
  Machine machine = machineFor(program);
  EXPECT_THAT(runOnce(machine, {1, 2, 3, 4, 5, 6}, 6), ElementsAre(3, 6, 2, 5, 1, 4));
}

TEST(HostCall, GoesToTheCallback) {
  isa::Program program = hostProgram({{I8, {1}}, {I8, {1}}, {I8, {1}, isa::Bytes::own({5})}},
                                     {isa::HostCall{"module", {0, 2}, {1}}});
  auto multiply = [](const isa::HostCall &call, InputArrays inputs, OutputArrays outputs) {
    outputs[0][0] = inputs[0][0] * inputs[1][0];
    return llvm::Error::success();
  };
  Machine machine = machineFor(program, {.hostCall = multiply});
  EXPECT_THAT(runOnce(machine, {7}, 1), ElementsAre(35));

  Bytes byte(1);
  EXPECT_THAT(messageOf(machineFor(program).run({byte}, {byte})), HasSubstr("ops for the host"));
}

} // namespace
} // namespace accel::test
