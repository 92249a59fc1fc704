// Runs, constants, stepping, several cores and batches.
#include "Programs.h"

#include <cstdlib>

namespace accel::test {
namespace {

using isa::Memory;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

isa::Constant constant(int64_t address, size_t size, uint8_t value) {
  return {0, address, isa::Bytes::own(Bytes(size, value))};
}

TEST(Machine, RunsRepeatedly) {
  isa::Program program = wrapped({add(16, 0, 0)});
  Machine machine = machineFor(program);
  EXPECT_THAT(runOnce(machine, Bytes(16, 3)), Each(6));
  EXPECT_THAT(runOnce(machine, Bytes(16, 5)), Each(10));
}

TEST(Machine, EachRunStartsFromThePrefill) {
  isa::Program program = wrapped({add(16, 0, 16)});
  Machine machine = machineFor(program, {.prefill = 100});
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(runOnce(machine, Bytes(16, 3)), Each(103));
}

TEST(Machine, RefusesArraysOfTheWrongSize) {
  isa::Program program = wrapped({});
  Machine machine = machineFor(program);
  Bytes right(16), wrong(15);
  EXPECT_EQ(messageOf(machine.run({wrong}, {right})), "input 0 must have 16 bytes, not 15");
  EXPECT_EQ(messageOf(machine.run({right}, {wrong})), "output 0 must have 16 bytes, not 15");
  EXPECT_THAT(messageOf(machine.run({}, {right})), HasSubstr("1 inputs, but 0 were given"));
  EXPECT_EQ(messageOf(machine.step().takeError()), "no run has been started");
}

TEST(Machine, RefusesAWindowTooLargeToLayOut) {
  isa::Pool pool{.output = scratch(16), .input = scratch(0)};
  pool.window.y.kernel = pool.window.x.kernel = 1 << 15;
  EXPECT_EQ(messageOf(Machine::create(wrapped({pool})).takeError()),
            "phase 0, core 0, instruction 1 (pool): its padded input passes the limit of 1 GiB");
}

TEST(Machine, RefusesTagsTooManyToCheck) {
  isa::Matmul matmul{.output = sums(), .block = {.rows = 64}, .input = {}};
  matmul.window.y.inputSize = matmul.window.x.inputSize = 1 << 11;
  isa::Program program = wrapped({matmul});
  machineFor(program);
  EXPECT_THAT(messageOf(Machine::create(program, {.check = true}).takeError()),
              HasSubstr("check mode's limit"));
}

TEST(Machine, WeightsThatWereUsedUnpackedArePackedLater) {
  isa::Depthwise plain{.output = scratch(16), .input = scratch(0), .weights = 32}, strided = plain;
  strided.window.x.stride = 2;
  isa::Program program = wrapped({add(32, 0, 0), strided, add(32, 32, 0), plain, strided});
  Machine machine = machineFor(program);
  EXPECT_THAT(runOnce(machine, Bytes(16, 2)), Each(12));
}

TEST(Machine, TakesItsSimdLevelFromTheEnvironment) {
  isa::Program program = wrapped({});
  setenv("ACCEL_SIMD", "portable", 1);
  EXPECT_EQ(machineFor(program).simdLevel(), SimdLevel::Portable);
  setenv("ACCEL_SIMD", "mmx", 1);
  EXPECT_THAT(messageOf(Machine::create(program).takeError()), HasSubstr("ACCEL_SIMD 'mmx'"));
  unsetenv("ACCEL_SIMD");
  EXPECT_EQ(machineFor(program).simdLevel(), supportedSimdLevels().back());
}

TEST(Constants, AreRestoredAfterTheProgramOverwritesThem) {
  isa::Load loadConstant{scratch(32), {}, dram(64)};
  isa::Program program =
      wrapped({loadConstant, add(16, 0, 32), isa::Store{dram(64), {}, scratch(16)}, loadConstant,
               add(16, 0, 32)});
  program.constants = {constant(64, 16, 10)};
  Machine machine = machineFor(program);
  for (int run = 0; run < 2; ++run)
    EXPECT_THAT(runOnce(machine, Bytes(16, 1)), Each(12));
}

TEST(Constants, OverwrittenTileGivesTheNewWeights) {
  isa::Operand tile = scratch(256), everyRow = scratch(0);
  tile.rowStride = 16;
  isa::Matmul matmul{.output = sums(), .input = scratch(0), .weights = 256};
  isa::Program program =
      wrapped({isa::Load{tile, {1, 1, 16}, dram(64)}, matmul,
               isa::Elementwise{ElementwiseKind::Copy, tile, {1, 1, 16}, {{everyRow}}}, matmul,
               isa::Drain{scratch(16), {}, sums()}});
  program.constants = {constant(64, 16, 1)};
  Machine machine = machineFor(program);
  EXPECT_THAT(runOnce(machine, Bytes(16, 2)), Each(64));
}

TEST(Constants, OneLoadMaySpanSeveral) {
  isa::Operand both = scratch(32), ring = dram(64);
  both.lineStride = 16;
  ring = {Memory::Dram, ElementType::I8, 64, 64, 0, 0, 2, 1};
  isa::Program program = wrapped({isa::Load{both, {2}, ring}, add(16, 32, 48)});
  program.constants = {constant(64, 16, 10), constant(128, 16, 3), constant(72, 4, 20)};
  Machine machine = machineFor(program, {.check = true});
  EXPECT_THAT(runOnce(machine, Bytes(16)),
              ElementsAre(13, 13, 13, 13, 13, 13, 13, 13, 23, 23, 23, 23, 13, 13, 13, 13));
}

TEST(Stepping, ReadsAndWritesBetweenInstructions) {
  isa::Program program = wrapped({isa::Load{scratch(32), {}, dram(64)}, add(16, 0, 32)});
  program.constants = {constant(64, 16, 10)};
  Machine machine = machineFor(program, {.check = true});
  Bytes input(16, 1), seen(16);
  ASSERT_EQ(messageOf(machine.start({input})), "");
  EXPECT_EQ(llvm::cantFail(machine.step()), (InstructionId{0, 0, 0}));
  ASSERT_EQ(messageOf(machine.read({0, Memory::Dram, 64}, seen)), "");
  EXPECT_THAT(seen, Each(10));
  ASSERT_EQ(messageOf(machine.write({0, Memory::Dram, 64}, {40})), "");
  ASSERT_EQ(messageOf(machine.runThrough({0, 0, 2})), "");
  ASSERT_EQ(messageOf(machine.read({0, Memory::Scratchpad, 16}, seen)), "");
  EXPECT_EQ(seen[0], 41);
  EXPECT_EQ(seen[1], 11);
  EXPECT_THAT(messageOf(machine.runThrough({0, 0, 1})), HasSubstr("ended before instruction 1"));
  EXPECT_EQ(llvm::cantFail(machine.step()), std::nullopt);
  EXPECT_THAT(runOnce(machine, input), Each(11));
}

TEST(Stepping, RefusesRangesOutsideTheMemories) {
  isa::Program program = wrapped({});
  Machine machine = machineFor(program);
  Bytes bytes(16);
  EXPECT_THAT(messageOf(machine.read({0, Memory::Dram, 4081}, bytes)),
              HasSubstr("outside the 4096"));
  EXPECT_THAT(messageOf(machine.read({0, Memory::Dram, -1}, bytes)), HasSubstr("outside"));
  EXPECT_THAT(messageOf(machine.read({1, Memory::Dram, 0}, bytes)), HasSubstr("no core 1"));
}

TEST(Stepping, ObserverSeesEachInstructionAfterIt) {
  isa::Program program = wrapped({add(16, 0, 0), add(16, 16, 16)});
  Bytes seen;
  auto observer = [&](const Machine &machine, InstructionId id) {
    EXPECT_EQ(id.index, std::ssize(seen));
    llvm::cantFail(machine.read({id.core, Memory::Scratchpad, 16}, seen.emplace_back()));
  };
  Machine machine = machineFor(program, {.observer = observer});
  runOnce(machine, Bytes(16, 3));
  EXPECT_THAT(seen, ElementsAre(0, 6, 12, 12));
}

TEST(Cores, PassRowsRoundARingOnAnyNumberOfThreads) {
  constexpr int cores = 5, laps = 20;
  std::vector<std::vector<isa::Operation>> code(cores);
  code[0] = {isa::Load{scratch(0), {}, dram(0)}};
  for (int hop = 0; hop < cores * laps - 1; ++hop) {
    int from = hop % cores, to = (hop + 1) % cores;
    code[from].emplace_back(isa::Send{to, {}, scratch(0)});
    code[to].emplace_back(isa::Receive{from, {}, scratch(16)});
    code[to].emplace_back(isa::Elementwise{
        ElementwiseKind::Copy, scratch(0), {}, {{scratch(16)}}, 0, {.zeroPoint = 1}});
  }
  code.back().emplace_back(isa::Store{dram(16), {}, scratch(0)});
  isa::Program program = rowProgram(code);
  for (const MachineOptions &options :
       {MachineOptions{.check = true}, {.threads = 1}, {.threads = 2}, {.threads = 8}}) {
    Machine machine = machineFor(program, options);
    for (uint8_t input : {1, 7})
      EXPECT_THAT(runOnce(machine, Bytes(16, input)), Each(input + cores * laps - 1));
  }
}

TEST(Cores, SendPassesAReceiveThatWaitsForIt) {
  isa::Program program = rowProgram(
      {{isa::Receive{1, {}, scratch(32)}, add(48, 32, 32), isa::Load{scratch(0), {}, dram(0)},
        isa::Send{1, {}, scratch(0)}, isa::Send{1, {}, scratch(48)}},
       {isa::Receive{0, {}, scratch(0)}, add(16, 0, 0), isa::Send{0, {}, scratch(16)},
        isa::Receive{0, {}, scratch(32)}, isa::Store{dram(16), {}, scratch(32)}}});
  for (unsigned threads : {1, 2}) {
    Machine machine = machineFor(program, {.threads = threads});
    EXPECT_THAT(runOnce(machine, Bytes(16, 3)), Each(12));
  }
}

TEST(Cores, ThatShareDramGiveOneResultOnAnyNumberOfThreads) {
  std::vector<isa::Operation> slow(2000, add(32, 0, 0));
  slow.insert(slow.end(),
              {isa::Load{scratch(0), {}, dram(0)}, isa::Store{dram(32), {}, scratch(0)}});
  isa::Program program = rowProgram(
      {slow, {isa::Load{scratch(0), {}, dram(32)}, isa::Store{dram(16), {}, scratch(0)}}});
  program.target.devices.resize(1);
  program.target.coresPerDevice = 2;
  program.dramBytes.resize(1);
  std::get<isa::Download>(program.phases[1].host[0]).device = 0;
  Machine machine = machineFor(program, {.threads = 2});
  for (uint8_t input = 1; input < 20; ++input)
    EXPECT_THAT(runOnce(machine, Bytes(16, input)), Each(input));
}

TEST(Cores, AFailedHostStepEndsTheRunOnEveryThread) {
  isa::Program program = rowProgram({{add(0, 0, 0)}, {add(0, 0, 0)}});
  program.phases[1].host.emplace_back(isa::HostCall{});
  Bytes input(16), output(16);
  EXPECT_THAT(messageOf(machineFor(program, {.threads = 2}).run({input}, {output})),
              HasSubstr("nothing to run them"));
}

TEST(Cores, DeadlockIsAnError) {
  auto echo = [](int32_t peer) {
    return std::vector<isa::Operation>{isa::Receive{peer, {}, scratch(0)},
                                       isa::Send{peer, {}, scratch(0)}};
  };
  EXPECT_THAT(messageOf(Machine::create(rowProgram({echo(1), echo(0)})).takeError()),
              HasSubstr("wait for each other"));
}

TEST(Batch, RunsEachItemAndReportsTheFirstFailure) {
  isa::Program program = wrapped({add(16, 0, 0)});
  std::vector<Bytes> inputs, outputs(50, Bytes(16));
  std::vector<BatchItem> items;
  for (Bytes &output : outputs)
    items.push_back({{inputs.emplace_back(16, inputs.size())}, {output}});
  BatchRunner runner(program, {.threads = 3});
  ASSERT_EQ(messageOf(runner.run(items)), "");
  for (size_t i = 0; i < outputs.size(); ++i)
    EXPECT_THAT(outputs[i], Each(2 * i));

  items[20].inputs.clear();
  items[21].inputs.clear();
  EXPECT_THAT(messageOf(runner.run(items)), testing::StartsWith("item 20: "));
}

} // namespace
} // namespace accel::test
