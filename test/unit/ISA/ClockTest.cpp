// The timing rules of docs/machine.md, counted by hand.
#include "accel/ISA/Clock.h"

#include "Programs.h"
#include "accel/ISA/Verifier.h"

#include <gmock/gmock.h>

namespace accel::isa::test {
namespace {

using testing::HasSubstr;

Timeline timelineOf(const Program &program) {
  EXPECT_EQ(llvm::toString(verify(program)), "");
  return llvm::cantFail(runClock(program));
}

int64_t cyclesOf(llvm::StringRef target, std::vector<std::vector<Instruction>> cores) {
  return timelineOf(programOf(target, std::move(cores))).cycles;
}

TEST(Clock, WorkedExamples) {
  EXPECT_EQ(cyclesOf("ref16", {{{conv(0, 100)}}}), 900 + 32);
  EXPECT_EQ(cyclesOf("ref16", {{{conv(0, 4)}}}), 144 + 32);
  EXPECT_EQ(cyclesOf("ref16", {{{conv(0, 100)}, {drain(2048, 100)}}}), 932 + 100 + 4);
  EXPECT_EQ(cyclesOf("ref16", {{{load(0, 100)}, {load(1600, 100)}}}), 200 + 100);
  EXPECT_EQ(cyclesOf("ref16", {{{depthwise(2048, 100, 0)}}}), 450 + 4);
  EXPECT_EQ(cyclesOf("ref16x4", {{{send(1, 0, 100)}}, {{receive(0, 0, 100)}}}), 400 + 500);
}

TEST(Clock, IndependentUnitsOverlap) {
  EXPECT_EQ(cyclesOf("ref16", {{{load(4096, 100)}, {conv(0, 100)}}}), 1 + 932);
}

TEST(Clock, ABufferIsNotRefilledWhileItIsRead) {
  EXPECT_EQ(cyclesOf("ref16", {{{conv(0, 100)}, {load(1584, 1)}}}), 932 + 1 + 100);
}

TEST(Clock, AFullQueueStallsTheCore) {
  std::vector<Instruction> code(3, {conv(0, 100)});
  code.push_back({load(4096, 1)});
  auto startOfLoad = [&](llvm::StringRef target) {
    return timelineOf(programOf(target, {code})).events[0][0][3].start;
  };
  EXPECT_EQ(startOfLoad("queue_depth: 2"), 3);
  EXPECT_EQ(startOfLoad("queue_depth: 1"), 902);
}

TEST(Clock, CoresShareTheirDevicesDramOnly) {
  Timeline timeline =
      timelineOf(programOf("ref16x2x2", {{{load(0, 100)}}, {{load(0, 100)}}, {{load(0, 100)}}}));
  EXPECT_EQ(timeline.events[0][0][0].start, 0);
  EXPECT_EQ(timeline.events[0][1][0].start, 100);
  EXPECT_EQ(timeline.events[0][2][0].start, 0);
}

TEST(Clock, CoresShareTheirDevicesPort) {
  EXPECT_EQ(cyclesOf("ref16x2x2", {{{send(2, 0, 100)}},
                                   {{send(3, 0, 100)}},
                                   {{receive(0, 0, 100)}},
                                   {{receive(1, 0, 100)}}}),
            800 + 500);
  EXPECT_EQ(cyclesOf("ref16x2x2", {{{send(1, 0, 100)}}, {{receive(0, 0, 100)}}}), 100 + 20);
}

TEST(Clock, AReaderWaitsForASlowReceiveThatAQuickOneOverwrote) {
  EXPECT_EQ(cyclesOf("ref16x2x2", {{{receive(2, 0, 1)}, {receive(1, 0, 1)}, {store(0, 1)}},
                                   {{send(0, 0, 1)}},
                                   {{send(0, 0, 1)}}}),
            4 + 500 + 1 + 100);
}

TEST(Clock, CyclesAreThoseOfTheFirstDevice) {
  EXPECT_EQ(cyclesOf("devices: [{}, {clock: 500 MHz}]", {{}, {{conv(0, 100)}}}), 2 * 932);
}

TEST(Clock, UnitsShareTheScratchpadsRows) {
  // A depthwise conv reads 900 rows and 9 of weights, and writes 100.
  EXPECT_EQ(cyclesOf("scratchpad_rows_per_cycle: 1", {{{depthwise(2048, 100, 0)}}}), 1009 + 4);
  EXPECT_EQ(cyclesOf("scratchpad_rows_per_cycle: 3", {{{depthwise(2048, 100, 0)}}}), 450 + 4);
  // A matmul reads 900 rows, and 9 tiles of 16. Its sums count nothing.
  EXPECT_EQ(cyclesOf("scratchpad_rows_per_cycle: 1", {{{conv(0, 100)}}}), 1044 + 32);
  // A load and a drain want a row each. The load is a cycle ahead, so the drain does its last
  // alone.
  Timeline both =
      timelineOf(programOf("scratchpad_rows_per_cycle: 1", {{{load(0, 100)}, {drain(2048, 100)}}}));
  EXPECT_EQ(both.events[0][0][0].end, 1 + 2 * 99);
  EXPECT_EQ(both.events[0][0][1].end, 1 + 2 * 99 + 1);
}

TEST(Clock, ATransferGoesAtThePaceOfItsSlowerEnd) {
  // The receiver's drain wants a row a cycle too, so both take twice as long.
  Timeline timeline =
      timelineOf(programOf("{cores_per_device: 2, scratchpad_rows_per_cycle: 1}",
                           {{{send(1, 0, 100)}}, {{drain(4096, 500)}, {receive(0, 0, 100)}}}));
  EXPECT_EQ(timeline.events[0][0][0].end, 1 + 200);
  EXPECT_EQ(timeline.cycles, 500 + 100 + 4);
}

TEST(Clock, EachRunPaysForTheBurstsThatItTouches) {
  Load apart = load(0, 100), again = load(0, 100);
  apart.input.pixelStride = 32;
  again.input.pixelStride = 0;
  EXPECT_EQ(cyclesOf("dram_burst_bytes: 64", {{{load(0, 100)}}}), 100 + 100);
  EXPECT_EQ(cyclesOf("dram_burst_bytes: 64", {{{load(0, 100, 16)}}}), 104 + 100);
  EXPECT_EQ(cyclesOf("dram_burst_bytes: 64", {{{apart}}}), 400 + 100);
  EXPECT_EQ(cyclesOf("dram_burst_bytes: 64", {{{again}}}), 400 + 100);
}

TEST(Clock, CodeComesFromDramFirst) {
  EXPECT_EQ(cyclesOf("instruction_fetch: true", {{{conv(0, 100)}}}), 16 + 100 + 932);
  // Eight loads of 40 bytes take two blocks. The seventh waits for the second.
  std::vector<Instruction> code(8, {load(0, 1)});
  Timeline timeline = timelineOf(programOf("instruction_fetch: true", {code}));
  EXPECT_EQ(timeline.events[0][0][5].start, 116 + 5);
  EXPECT_EQ(timeline.events[0][0][6].start, 132);
}

TEST(Clock, APhaseIsABarrier) {
  Program program = programOf("ref16x4", {{{conv(0, 100)}}});
  program.phases.emplace_back();
  program.phases.push_back(programOf("ref16x4", {{}, {{load(0, 100)}}}).phases[0]);
  EXPECT_EQ(timelineOf(program).cycles, 932 + 200);
}

TEST(Clock, ADeadlockSaysWhatEachCoreWaitsFor) {
  Program program = programOf(
      "ref16x4", {{{receive(1, 0, 1)}, {send(1, 0, 1)}}, {{receive(0, 0, 1)}, {send(0, 0, 1)}}});
  std::string message = llvm::toString(runClock(program).takeError());
  EXPECT_THAT(message, HasSubstr("deadlock in phase 0"));
  EXPECT_THAT(message, HasSubstr("core 0: instruction 0 (receive) waits for core 1 to send"));
  EXPECT_THAT(message, HasSubstr("core 1: instruction 1 (send) waits for instruction 0 (receive)"));
}

TEST(Clock, BoundsItsComparisons) {
  // With so long a latency, each store is compared with every load before it.
  std::vector<Instruction> code;
  for (int64_t i = 0; i < 1000; ++i)
    code.insert(code.end(), {{load(0, 1)}, {store(16, 1, 16)}});
  EXPECT_THAT(
      llvm::toString(runClock(programOf("dram_latency: 100000", {code}), 100'000).takeError()),
      HasSubstr("the limit on comparisons"));
  EXPECT_EQ(llvm::toString(runClock(programOf("dram_latency: 0", {code}), 100'000).takeError()),
            "");
}

} // namespace
} // namespace accel::isa::test
