#include "accel/Runtime/Statistics.h"

#include "../ISA/Programs.h"
#include "accel/Runtime/Report.h"

#include "llvm/Support/JSON.h"

#include <gmock/gmock.h>

#include <map>

namespace accel::isa::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Statistics statisticsOf(const Program &program) {
  return computeStatistics(program, llvm::cantFail(runClock(program)));
}

/// A conv, and a depthwise conv that hides behind it.
Program twoLayers(llvm::StringRef target = "ref16") {
  Program program = programOf(target, {{{load(0, 100), 0},
                                        {conv(0, 100), 0},
                                        {depthwise(4096, 100, 0), 1},
                                        {drain(2048, 100), 0}}});
  program.layers = {{.name = "a", .kind = "conv", .usefulMacs = 230400, .floorMatrix = 900},
                    {.name = "b", .kind = "depthwise", .floorVector = 450}};
  return program;
}

TEST(Statistics, CountedByHand) {
  Statistics stats = statisticsOf(twoLayers());
  EXPECT_EQ(stats.cycles, 200 + 932 + 104);
  EXPECT_EQ(stats.floorCycles, 900);
  EXPECT_DOUBLE_EQ(stats.utilisation, 900.0 / 1236);
  EXPECT_DOUBLE_EQ(stats.framesPerSecond, 1e9 / 900);
  EXPECT_EQ(stats.dramBytes, 1600);
  EXPECT_THAT(stats.busy, ElementsAre(900, 100, 450, 100, 0, 0, 0));
  EXPECT_EQ(stats.peakScratchpadBytes, 65536 + 9 * 256);
  ASSERT_EQ(stats.layers.size(), 2U);
  EXPECT_EQ(stats.layers[0].cycles, 1236);
  EXPECT_EQ(stats.layers[0].bound, "matrix");
  EXPECT_EQ(stats.layers[1].cycles, 0);
  EXPECT_EQ(stats.layers[1].overlapCycles, 450);
  EXPECT_EQ(stats.layers[1].bound, "vector");
}

TEST(Statistics, TwiceTheBandwidthHalvesTheDmaTime) {
  EXPECT_EQ(statisticsOf(twoLayers("dram_bytes_per_cycle: 32")).devices[0].dramBusy, 50);
}

TEST(Statistics, EnergyAndAreaCountedByHand) {
  Statistics stats = statisticsOf(
      programOf("{devices: 2, accumulators: 128 KiB}", {{{load(0, 100)}, {conv(0, 100)}}}));
  // Multipliers, rescalers, memories, 9 rows and the ports' 24 bytes of scratchpad, and those
  // ports.
  double area = (256 + 32) * 0.004 + (16 + 96) * 0.007 + (512 + 128) * 0.0075 +
                (9 * 16 + 24) * 0.004 + 24 * 0.01;
  EXPECT_DOUBLE_EQ(stats.areaMm2, 2 * area);
  EXPECT_DOUBLE_EQ(stats.energy.arithmetic, 900 * 256 * 0.3);
  EXPECT_DOUBLE_EQ(stats.energy.dram, 1600 * 160);
  EXPECT_DOUBLE_EQ(stats.energy.onChip, (1600 + 900 * 16 + 9 * 256) * 12.5 + 1700 * 64 * 6.25);
  EXPECT_FALSE(stats.devices[1].on);
  EXPECT_NEAR(stats.energy.leakage, area * 5 * 1132, 1e-6); // 1 mW for 1 ns is 1 pJ.
}

TEST(Statistics, OnlyLinksBetweenDevicesHoldPorts) {
  Statistics stats = statisticsOf(programOf(
      "ref16x2x2",
      {{{send(1, 0, 100)}, {send(2, 0, 10)}}, {{receive(0, 0, 100)}}, {{receive(0, 0, 10)}}}));
  EXPECT_EQ(stats.linkBytes, 1760);
  ASSERT_EQ(stats.links.size(), 2U);
  EXPECT_EQ(stats.links[0].busy, 100);
  EXPECT_EQ(stats.devices[0].portOutBusy, 40);
  EXPECT_EQ(stats.devices[1].portInBusy, 40);
}

TEST(Statistics, LayersAddUpToTheTotals) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Statistics stats = statisticsOf(randomProgram(seed));
    auto sum = [&](auto member) {
      return llvm::sum_of(llvm::map_range(stats.layers, [&](auto &l) { return l.*member; }));
    };
    EXPECT_EQ(sum(&LayerStatistics::cycles), stats.cycles);
    EXPECT_NEAR(sum(&LayerStatistics::energyPj), stats.energyPj, 1e-9 * stats.energyPj);
    for (const DeviceStatistics &device : stats.devices)
      EXPECT_LE(std::max({device.dramBusy, device.portOutBusy, device.portInBusy}), stats.cycles);
  }
}

TEST(Trace, NoUnitDoesTwoThingsAtOnce) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    Program program = randomProgram(seed);
    std::string text;
    llvm::raw_string_ostream stream(text);
    printTrace(program, llvm::cantFail(runClock(program)), stream);
    llvm::json::Value trace = llvm::cantFail(llvm::json::parse(text));
    std::map<std::pair<int64_t, int64_t>, int64_t> free;
    int64_t events = 0;
    for (const llvm::json::Value &value : *trace.getAsObject()->getArray("traceEvents")) {
      const llvm::json::Object &event = *value.getAsObject();
      if (event.getString("ph") != "X")
        continue;
      int64_t &unit = free[{*event.getInteger("pid"), *event.getInteger("tid")}];
      ASSERT_GE(*event.getInteger("ts"), unit) << seed;
      unit = *event.getInteger("ts") + *event.getInteger("dur");
      ++events;
    }
    EXPECT_EQ(events, statisticsOf(program).instructions);
  }
}

TEST(Advice, NamesGroupsThatWasteLanes) {
  Program program = twoLayers();
  EXPECT_THAT(adviceOn(program, statisticsOf(program)), testing::IsEmpty());
  Layer &layer = program.layers[0];
  layer.groups = 2;
  layer.groupInputs = layer.groupOutputs = 12;
  layer.tileCells = {144, 0, 0, 144};
  std::vector<Advice> advice = adviceOn(program, statisticsOf(program));
  ASSERT_EQ(advice.size(), 1U);
  EXPECT_THAT(advice[0].text, HasSubstr("Groups of 12 channels waste 44% of the multipliers"));
  EXPECT_EQ(advice[0].cycles, 394);
  EXPECT_THAT(advice[0].layers, ElementsAre("a"));
}

TEST(Advice, NamesTilesThatServeFewPixels) {
  Program program = programOf("ref16", {{{conv(0, 4), 0}}});
  program.layers = {{.name = "dense", .kind = "conv"}};
  std::vector<Advice> advice = adviceOn(program, statisticsOf(program));
  ASSERT_EQ(advice.size(), 1U);
  EXPECT_THAT(advice[0].text, HasSubstr("waits for weight tiles"));
  EXPECT_EQ(advice[0].cycles, 9 * (16 - 4));
}

} // namespace
} // namespace accel::isa::test
