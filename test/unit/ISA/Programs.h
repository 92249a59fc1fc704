// Small instructions and programs for tests.
#ifndef ACCEL_TEST_UNIT_ISA_PROGRAMS_H
#define ACCEL_TEST_UNIT_ISA_PROGRAMS_H

#include "accel/ISA/Program.h"

#include <random>

namespace accel::isa::test {

/// Pixels of one row of 16 lanes, one after another.
inline Operand dense(Memory memory, int64_t address) {
  ElementType type = memory == Memory::Accumulators ? ElementType::I32 : ElementType::I8;
  return {.memory = memory, .type = type, .address = address, .pixelStride = 16 * byteSize(type)};
}
inline Operand scratchpad(int64_t address) { return dense(Memory::Scratchpad, address); }

inline Window threeByThree(int32_t pixels) {
  return {.y = {.kernel = 3, .pad = 1}, .x = {.inputSize = pixels, .kernel = 3, .pad = 1}};
}

inline Load load(int64_t to, int32_t pixels, int64_t from = 0) {
  return {scratchpad(to), {.width = pixels}, dense(Memory::Dram, from)};
}
inline Store store(int64_t from, int32_t pixels, int64_t to = 0) {
  return {dense(Memory::Dram, to), {.width = pixels}, scratchpad(from)};
}
/// Nine tiles.
inline Matmul conv(int64_t from, int32_t pixels, int64_t to = 0) {
  return {.output = dense(Memory::Accumulators, to),
          .block = {.width = pixels},
          .input = scratchpad(from),
          .window = threeByThree(pixels),
          .weights = 65536};
}
inline Drain drain(int64_t to, int32_t pixels, int64_t from = 0) {
  return {scratchpad(to), {.width = pixels}, dense(Memory::Accumulators, from)};
}
inline Depthwise depthwise(int64_t to, int32_t pixels, int64_t from) {
  return {.output = scratchpad(to),
          .block = {.width = pixels},
          .input = scratchpad(from),
          .window = threeByThree(pixels),
          .weights = 65536};
}
inline Send send(int32_t peer, int64_t from, int32_t pixels) {
  return {peer, {.width = pixels}, scratchpad(from)};
}
inline Receive receive(int32_t peer, int64_t to, int32_t pixels) {
  return {peer, {.width = pixels}, scratchpad(to)};
}

/// One phase, with the code of the target's first cores.
inline Program programOf(llvm::StringRef target, std::vector<std::vector<Instruction>> cores) {
  Program program{.target = llvm::cantFail(parseTarget(target))};
  program.dramBytes.assign(program.target.devices.size(), 1 << 16);
  cores.resize(program.target.numCores());
  program.phases.push_back({{}, std::move(cores)});
  return program;
}

/// A valid program of two phases on a random target, crowded into few addresses so that its
/// instructions conflict often. Both ends of a transfer are added at once, so it cannot deadlock.
inline Program randomProgram(unsigned seed) {
  std::mt19937 random(seed);
  auto below = [&](int64_t limit) { return static_cast<int32_t>(random() % limit); };
  Program program;
  Target &target = program.target;
  target.devices.resize(1 + below(3));
  target.devices.back().clockHz = below(3) == 0 ? 4e8 : 1e9;
  target.coresPerDevice = 1 + below(3);
  target.queueDepth = 1 << below(6);
  target.dramBytesPerCycle = below(2) == 0 ? 3.75 : 16;
  target.dramLatency = below(40);
  target.deviceLink.latency = below(120);
  target.coreLink.latency = below(30);
  target.scratchpadRowsPerCycle = below(2) * 0.75 * (1 + below(6));
  target.dramBurstBytes = below(2) == 0 ? 1 : 16 << below(6);
  target.instructionFetch = below(2) == 0;
  program.dramBytes.assign(target.devices.size(), 1 << 16);
  program.layers.resize(5);
  int64_t spread = 8 << below(5);
  for (int phase = 0; phase < 2; ++phase) {
    auto &cores = program.phases.emplace_back().cores;
    cores.resize(target.numCores());
    for (int64_t i = 0; i < 60 * target.numCores(); ++i) {
      int32_t core = below(target.numCores()), peer = below(target.numCores());
      int32_t pixels = 1 + below(8), layer = below(6) - 1;
      int64_t a = 64 * below(spread), b = 64 * below(spread);
      std::array<Operation, 5> choices = {load(a, pixels, b), store(a, pixels, b),
                                          conv(a, pixels, b), drain(a, pixels, b),
                                          depthwise(a, pixels, b)};
      bool transfers = peer != core && below(3) == 0;
      cores[core].push_back({transfers ? send(peer, a, pixels) : choices[below(5)], layer});
      if (transfers)
        cores[peer].push_back({receive(core, b, pixels), layer});
    }
  }
  return program;
}

} // namespace accel::isa::test

#endif // ACCEL_TEST_UNIT_ISA_PROGRAMS_H
