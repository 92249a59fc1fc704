// What check mode refuses, and what it lets through.
#include "Programs.h"

namespace accel::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

/// Runs twice, since a second run must not profit from what the first has written.
std::string check(const isa::Program &program, uint8_t value = 1) {
  Machine machine = machineFor(program, {.check = true});
  Bytes input(program.tensors[0].shape[3], value), output(program.tensors[1].shape[3]);
  std::string message = messageOf(machine.run({input}, {output}));
  EXPECT_EQ(messageOf(machine.run({input}, {output})), message);
  return message;
}

std::vector<uint16_t> labels(size_t count) {
  std::vector<uint16_t> list(count, 1);
  list.resize(16);
  return list;
}

/// Multiplies the input by a tile of 127s, of which `loadedRows` rows are loaded.
isa::Program dense(isa::Gate gate, int32_t inputs, int32_t outputs, int32_t loadedRows = 16) {
  isa::Operand tile = scratch(256);
  tile.rowStride = 16;
  isa::Matmul matmul{
      .output = sums(), .input = scratch(0), .weights = 256, .gate = std::move(gate)};
  isa::Program program = wrapped(
      {isa::Load{tile, {1, 1, loadedRows}, dram(64)}, matmul, isa::Drain{scratch(16), {}, sums()}},
      inputs, outputs);
  program.constants = {{0, 64, isa::Bytes::own(Bytes(16, 127))}};
  return program;
}

template <typename Op>
Op &instruction(isa::Program &program, size_t index) {
  return std::get<Op>(program.phases[0].cores[0][index].operation);
}

TEST(Check, NamesTheReadOfAnUnwrittenRow) {
  EXPECT_EQ(
      check(wrapped({add(16, 0, 64), add(64, 0, 0)})),
      "check failed: channel 0 of tensor 1 is downloaded from an undefined lane at dram "
      "address 16 of device 0: phase 0, core 0, instruction 1 (elementwise) reads unwritten "
      "lanes, first at scratchpad address 64; stored by phase 0, core 0, instruction 3 (store)");
}

TEST(Check, RefusesAnOutputThatWasNeverStored) {
  EXPECT_THAT(check(rowProgram({{}})), HasSubstr("nothing has written that address"));
}

TEST(Check, AllowsGarbageThatReachesNoResult) {
  EXPECT_EQ(check(wrapped({add(128, 64, 64), add(16, 0, 0)}, 10, 10)), "");
}

/// Widens the input into two rows of i32 at address 64, and narrows the row at `address`.
isa::Program throughWideRows(isa::Memory memory, int64_t address) {
  isa::Operand wide = row(memory, 64, ElementType::I32),
               read = row(memory, address, ElementType::I32);
  wide.rowStride = 64;
  isa::Operation narrow = isa::Elementwise{ElementwiseKind::Copy, scratch(16), {}, {{read}}};
  if (memory == isa::Memory::Accumulators)
    narrow = isa::Drain{scratch(16), {}, read};
  return wrapped(
      {isa::Elementwise{ElementwiseKind::Copy, wide, {1, 1, 2}, {{scratch(0)}}}, narrow});
}

TEST(Check, RefusesAReadThatStraddlesRows) {
  for (isa::Memory memory : {isa::Memory::Scratchpad, isa::Memory::Accumulators}) {
    EXPECT_EQ(check(throughWideRows(memory, 128)), "");
    EXPECT_THAT(check(throughWideRows(memory, 80)),
                AllOf(HasSubstr("instruction 2"), HasSubstr("straddles"), HasSubstr("address 80")));
  }
}

TEST(Check, FollowsWideRowsThroughACopyOfBytes) {
  isa::Program program = throughWideRows(isa::Memory::Scratchpad, 128);
  instruction<isa::Store>(program, 3).input.address = 80;
  EXPECT_THAT(check(program), AllOf(HasSubstr("downloaded"), HasSubstr("straddles")));
}

TEST(Check, RefusesParametersThatDidNotComeByDma) {
  isa::Elementwise biased = add(16, 0, 0);
  biased.epilogue.bias = 64;
  isa::Operand bias = row(isa::Memory::Scratchpad, 64, ElementType::I32);
  isa::Program loaded =
      wrapped({isa::Load{bias, {}, row(isa::Memory::Dram, 64, bias.type)}, biased});
  loaded.constants = {{0, 64, isa::Bytes::own(Bytes(64))}};
  EXPECT_EQ(check(loaded), "");
  EXPECT_THAT(
      check(wrapped({isa::Elementwise{ElementwiseKind::Copy, bias, {}, {{scratch(0)}}}, biased})),
      HasSubstr(
          "instruction 2 (elementwise): its bias at scratchpad address 64 did not come by DMA"));

  isa::Program program = wrapped({biased});
  Machine machine = machineFor(program, {.check = true});
  Bytes input(16), output(16);
  ASSERT_EQ(messageOf(machine.start({input})), "");
  ASSERT_EQ(messageOf(machine.write({0, isa::Memory::Scratchpad, 64}, Bytes(64))), "");
  EXPECT_EQ(messageOf(machine.finish({output})), "");
}

TEST(Check, AllowsAnOverlapRowForRowOnly) {
  auto copyOfTwoRows = [](int64_t from, int64_t stride) {
    isa::Elementwise copy = {ElementwiseKind::Copy, scratch(0), {1, 1, 2}, {{scratch(from)}}};
    copy.output.rowStride = 16;
    copy.inputs[0].operand.rowStride = stride;
    return wrapped({add(16, 0, 0), copy});
  };
  EXPECT_EQ(check(copyOfTwoRows(0, 16)), "");
  for (auto [from, stride] : {std::pair(16, -16), {0, 0}, {16, 16}})
    EXPECT_THAT(check(copyOfTwoRows(from, stride)), HasSubstr("other than row for row"));
}

TEST(Check, FollowsUploadedFiller) {
  EXPECT_THAT(check(wrapped({add(16, 0, 0)}, 10, 11)),
              AllOf(HasSubstr("channel 10"), HasSubstr("an upload leaves filler"),
                    HasSubstr("instruction 2 (store)")));
}

TEST(Check, FillerNeedsAGate) {
  EXPECT_THAT(check(dense({}, 10, 16)),
              HasSubstr("instruction 2 (matmul) multiplies filler into a live lane, first at "
                        "scratchpad address 10"));
  EXPECT_THAT(check(dense({labels(11), labels(16)}, 10, 16)), HasSubstr("multiplies filler"));
  EXPECT_EQ(check(dense({labels(10), labels(16)}, 10, 16)), "");
}

TEST(Check, FillerStaysInItsGroup) {
  isa::Gate gate{labels(10), labels(5)};
  gate.inputs[12] = gate.outputs[5] = 2;
  EXPECT_EQ(check(dense(gate, 10, 5)), "");
  EXPECT_THAT(check(dense(gate, 10, 6)), AllOf(HasSubstr("channel 5"), HasSubstr("address 12")));
}

TEST(Check, GatedOutputsAreFiller) {
  EXPECT_EQ(check(dense({labels(16), labels(7)}, 16, 7)), "");
  EXPECT_THAT(check(dense({labels(16), labels(7)}, 16, 8)),
              HasSubstr("(matmul) gates lanes off, first at accumulators address 28"));
}

TEST(Check, UnwrittenWeightsCountWhereCellsAreOn) {
  EXPECT_EQ(check(dense({labels(12), labels(16)}, 16, 16, 12)), "");
  EXPECT_THAT(check(dense({labels(13), labels(16)}, 16, 16, 12)),
              HasSubstr("(matmul) reads unwritten lanes, first at scratchpad address 448"));
}

TEST(Check, AccumulatorsMustBeSetFirst) {
  isa::Program program = dense({}, 16, 16);
  instruction<isa::Matmul>(program, 2).accumulate = true;
  EXPECT_THAT(check(program), HasSubstr("unwritten lanes, first at accumulators address 0"));
}

TEST(Check, ParametersMustBeWritten) {
  for (const isa::Epilogue &epilogue :
       {isa::Epilogue{.bias = 1024}, {.scale = {{1024}}}, {.table = 1024}}) {
    isa::Program program = dense({}, 16, 16);
    instruction<isa::Drain>(program, 3).epilogue = epilogue;
    EXPECT_THAT(check(program),
                HasSubstr("(drain) reads unwritten lanes, first at scratchpad address 1024"));
  }
  EXPECT_THAT(
      check(wrapped({isa::Depthwise{.output = scratch(16), .input = scratch(0), .weights = 64}})),
      HasSubstr("(depthwise) reads unwritten lanes, first at scratchpad address 64"));
}

TEST(Check, WindowsTakeOnlyThePixelsThatTheyCover) {
  isa::Pool pool{.output = scratch(16), .input = scratch(0)};
  pool.input.pixelStride = 64;
  pool.window.x = {.inputSize = 2, .kernel = 2, .pad = 1};
  EXPECT_EQ(check(wrapped({pool})), "");
  pool.window.x.pad = 0;
  EXPECT_THAT(check(wrapped({pool})), HasSubstr("(pool) reads unwritten lanes"));
}

TEST(Check, SelectTakesOneSide) {
  isa::SelectLanes select{scratch(16), {}, scratch(64), scratch(0), Bytes(5, 1)};
  select.mask.resize(16);
  EXPECT_EQ(check(wrapped({select}, 16, 5)), "");
  EXPECT_THAT(check(wrapped({select}, 16, 6)), HasSubstr("channel 5"));
}

TEST(Check, RotationMovesFillerAndAddsItsOwn) {
  isa::Elementwise copy{ElementwiseKind::Copy, scratch(16), {}, {{scratch(0)}}};
  copy.inputs[0].operand.rotation = {10, 3};
  EXPECT_EQ(check(wrapped({copy}, 10, 10)), "");
  EXPECT_THAT(check(wrapped({copy}, 16, 11)), HasSubstr("reads past the channels of a rotation"));
  EXPECT_THAT(check(wrapped({copy}, 9, 10)), HasSubstr("channel 2"));
}

TEST(Check, FollowsRowsToAnotherCore) {
  isa::Program program =
      rowProgram({{isa::Send{1, {}, scratch(64)}},
                  {isa::Receive{0, {}, scratch(0)}, isa::Store{dram(16), {}, scratch(0)}}});
  EXPECT_THAT(check(program), AllOf(HasSubstr("core 0, instruction 0 (send) reads unwritten"),
                                    HasSubstr("stored by phase 0, core 1, instruction 1")));
}

/// Adds 16 * 127 * 127 to sums that start `room` below the largest i32.
isa::Program nearlyFull(int32_t room, isa::Gate gate = {}, int32_t inputs = 16) {
  isa::Program program = dense(std::move(gate), inputs, 1);
  instruction<isa::Matmul>(program, 2).accumulate = true;
  isa::Elementwise fill{ElementwiseKind::Copy, sums(), {}, {{scratch(0), 127}}};
  fill.epilogue.zeroPoint = INT32_MAX - room;
  std::vector<isa::Instruction> &code = program.phases[0].cores[0];
  code.insert(code.begin() + 1, {fill});
  return program;
}

TEST(Check, FindsOverflowInLiveLanes) {
  constexpr int32_t sum = 16 * 127 * 127;
  EXPECT_EQ(check(nearlyFull(sum), 127), "");
  EXPECT_EQ(check(nearlyFull(sum - 1), 127),
            "check failed: phase 0, core 0, instruction 3 (matmul) overflows at accumulators "
            "address 0: the sum 2147483648 is no i32");
}

TEST(Check, FindsOverflowAfterACleanRun) {
  isa::Program program = nearlyFull(0);
  Machine machine = machineFor(program, {.check = true});
  Bytes zeros(16), large(16, 127), output(1);
  EXPECT_EQ(messageOf(machine.run({zeros}, {output})), "");
  EXPECT_THAT(messageOf(machine.run({large}, {output})), HasSubstr("overflows"));
}

TEST(Check, AWriteFromOutsideVouchesForOneRunOnly) {
  isa::Program program = wrapped({add(16, 0, 64)});
  Machine machine = machineFor(program, {.check = true});
  Bytes input(16), output(16);
  ASSERT_EQ(messageOf(machine.start({input})), "");
  ASSERT_EQ(messageOf(machine.write({0, isa::Memory::Scratchpad, 64}, input)), "");
  EXPECT_EQ(messageOf(machine.finish({output})), "");
  EXPECT_THAT(messageOf(machine.run({input}, {output})), HasSubstr("reads unwritten lanes"));
}

TEST(Check, IgnoresOverflowInFiller) {
  isa::Gate gate{labels(8), labels(0)};
  gate.outputs[0] = 2;
  gate.outputs[15] = 1;
  EXPECT_EQ(check(nearlyFull(0, gate, 15), 127), "");
  EXPECT_THAT(check(nearlyFull(0, gate, 16), 127),
              HasSubstr("overflows at accumulators address 60"));
}

} // namespace
} // namespace accel::test
