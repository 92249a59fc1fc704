#include "accel/Support/Target.h"

#include <gmock/gmock.h>

namespace accel {
namespace {

using testing::HasSubstr;

Target parse(llvm::StringRef text) {
  llvm::Expected<Target> target = parseTarget(text, "chip.yaml");
  EXPECT_EQ(llvm::toString(target.takeError()), "") << text.str();
  return target ? *target : Target();
}

std::string errorOf(llvm::StringRef text) {
  return llvm::toString(parseTarget(text, "chip.yaml").takeError());
}

TEST(Target, BuiltIns) {
  EXPECT_EQ(parse("ref16"), Target());
  EXPECT_EQ(parse("ref16x4").devices.size(), 4U);
  EXPECT_EQ(parse("ref16x2x2").deviceIndexOf(3), 1);
  EXPECT_TRUE(parse("ref16-rot").shiftCircuit);
  EXPECT_EQ(parse("edge16"), parse("name: edge16\nscratchpad: 384 KiB\n"
                                   "dram_bytes_per_cycle: 3.75\ndram_latency: 500"));
  EXPECT_EQ(parse("wide64"), parse("{name: wide64, lanes: 64, tile_load_cycles: 64, scratchpad: "
                                   "4 MiB, accumulators: 512 KiB, dram_bytes_per_cycle: 64}"));
  EXPECT_THAT(llvm::toString(loadTarget("ref61").takeError()), HasSubstr("(ref16, ref16x4, "));
}

TEST(Target, BothPrintedFormsReadBack) {
  std::vector<Target> targets = builtInTargets();
  targets.push_back(parse("name: \"a: #b, \\\"µ\\\"\"\nio_device: 1\nmac8_pj: 0.1\n"
                          "devices: [{clock: 1.5 GHz}, {dram: 1000001}, {}]"));
  for (const Target &target : targets) {
    EXPECT_EQ(parse(printTarget(target)), target);
    EXPECT_EQ(parse(printTargetBriefly(target)), target);
  }
}

TEST(Target, FilesAsPeopleTypeThem) {
  Target wanted{.name = "chip", .lanes = 32, .devices = {{.scratchpadBytes = 256 << 10}}};
  for (const char *text : {
           "lanes: 32\nscratchpad: 262144\n",
           "lanes: 32\r\nscratchpad: 256KiB\r\n",
           "\xEF\xBB\xBFlanes: 32\nscratchpad: 256 KiB",
           "\xEF\xBB\xBF# Mine\n\n---\nlanes:   32.0  # wide\n\nscratchpad : \"0.25 mib\"  \n...\n",
           "{\"scratchpad\": \"256 KiB\", \"lanes\": 32}",
       })
    EXPECT_EQ(parse(text), wanted) << text;
  std::u16string wide = u"\uFEFFlanes: 32\r\nscratchpad: 256 KiB\r\n";
  EXPECT_EQ(parse({reinterpret_cast<const char *>(wide.data()), 2 * wide.size()}), wanted);
}

TEST(Target, KeysApplyFromGeneralToParticularInAnyOrder) {
  Target target = parse("devices:\n  - clock: 2 GHz\n  - dram: 1 MiB\n"
                        "clock: 500 MHz\nbase: edge16\n");
  EXPECT_THAT(target.devices, testing::ElementsAre(Device{2e9, 384 << 10},
                                                   Device{5e8, 384 << 10, 64 << 10, 1 << 20}));
  EXPECT_EQ(target.dramLatency, 500);
}

TEST(Target, AliasesStandForTheirAnchors) {
  EXPECT_EQ(parse("devices:\n- &small {scratchpad: &size 128 KiB}\n- *small\n"
                  "- {<<: *small, accumulators: *size}")
                .devices,
            parse("devices: [{}, {}, {accumulators: 128 KiB}]\nscratchpad: 128 KiB").devices);
}

TEST(Target, ErrorsNameTheLine) {
  std::pair<const char *, const char *> cases[] = {
      {"\nscratchpd: 1 MiB", "chip.yaml:2: unknown key 'scratchpd'; did you mean 'scratchpad'?"},
      {"\r\n\r\nLanes: 8", ":3: unknown key 'Lanes'; did you mean 'lanes'?"},
      {"scratchpad_size: 8", "did you mean 'scratchpad'?"},
      {"voltage_level: 1", "the keys are base, name, devices"},
      {"devices:\n- {}\n- lanes: 8", ":3: unknown device key 'lanes'"},
      {"\nscratchpad: 512 KB", ":2: 'scratchpad' takes a size in B, KiB, MiB or GiB"},
      {"dram_bytes_per_cycle: 3,75", ":1: 'dram_bytes_per_cycle' takes a number such as"},
      {"dram_bytes_per_cycle: nan", "must be from 0.01 to 1000000, not nan"},
      {"clock: 800", ":1: 'clock' must be from 1 MHz to 10 GHz, not 800 Hz"},
      {"queue_depth: 1.5", "takes a whole number"},
      {"shift_circuit: maybe", "takes true or false"},
      {"name: a\nlanes: 24", ":2: 'lanes' must be a power of two, not 24"},
      {"devices: 2\nio_device: 2", ":2: 'io_device' must be from 0 to 1, not 2"},
      {"devices: 1000000", "'devices' must be from 1 to 64"},
      {"devices: []", "'devices' must be from 1 to 64, not 0"},
      {"devices: 64\ncores_per_device: 8", ":2: 'cores_per_device' gives 512 cores in all"},
      {"devices: 64\nscratchpad: 64 MiB", "come to 3 GiB more than the limit of 1 GiB"},
      {"lanes: 8\n\nlanes: 8", ":3: 'lanes' is set on line 1 too"},
      {"base: ref17", "'base' takes one of ref16, "},
      {"name: a\nlanes:", ":2: 'lanes' takes one value"},
      {"lanes = 16", ":1: expected 'key: value'"},
      {"lanes: 8\nscratchpad:1MiB", ":2: 'scratchpad:1MiB' takes one value (put a space after"},
      {"devices:\n  - {}\n\t- {}", "indent with spaces"},
      {"scratchpad: 512\u00A0KiB", "no-break space"},
      {"lanes: 8\n# 5 \xB5s", "not UTF-8"},
      {"scratchpad: 0.3 MiB", "takes a whole number of bytes"},
      {"", ":1: expected 'key: value'"},
      {"lanes: 8\nname: \"open", ":2: not valid YAML"},
      {"lanes: 8\n---\nlanes: 4", ":3: expected the end of the target"},
  };
  for (auto [text, message] : cases)
    EXPECT_THAT(errorOf(text), HasSubstr(message)) << text;
}

} // namespace
} // namespace accel
