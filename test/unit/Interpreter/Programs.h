// Small whole programs, which take a tensor of i8 and give one.
#ifndef ACCEL_TEST_INTERPRETER_PROGRAMS_H
#define ACCEL_TEST_INTERPRETER_PROGRAMS_H

#include "Bench.h"

namespace accel::test {

/// One row of 16 elements at `address`.
inline isa::Operand row(isa::Memory memory, int64_t address, ElementType type = ElementType::I8) {
  return {memory, type, address};
}
inline isa::Operand scratch(int64_t address) { return row(isa::Memory::Scratchpad, address); }
inline isa::Operand dram(int64_t address) { return row(isa::Memory::Dram, address); }
inline isa::Operand sums() { return row(isa::Memory::Accumulators, 0, ElementType::I32); }

inline isa::Elementwise add(int64_t output, int64_t left, int64_t right) {
  return {ElementwiseKind::Add, scratch(output), {}, {{scratch(left)}, {scratch(right)}}};
}

/// 0 to `count` - 1, then -1 up to `lanes`.
inline std::vector<int32_t> firstLanes(int32_t count, int32_t lanes = 16) {
  std::vector<int32_t> list(lanes, -1);
  for (int32_t lane = 0; lane < count; ++lane)
    list[lane] = lane;
  return list;
}

/// A program whose input is uploaded to DRAM address 0, and whose output is downloaded from
/// address 16 of the last device. Each core has a device of its own.
inline isa::Program rowProgram(llvm::ArrayRef<std::vector<isa::Operation>> cores,
                               int32_t inputs = 16, int32_t outputs = 16) {
  isa::Program program;
  program.target.devices.resize(cores.size());
  program.target.shiftCircuit = true;
  program.dramBytes.assign(cores.size(), 4096);
  program.tensors = {{ElementType::I8, {1, 1, 1, inputs}}, {ElementType::I8, {1, 1, 1, outputs}}};
  program.inputs = {0};
  program.outputs = {1};
  program.phases.resize(2);
  program.phases[0].host = {isa::Upload{.tensor = 0, .lanes = firstLanes(inputs)}};
  program.phases[1].host = {isa::Download{.tensor = 1,
                                          .device = static_cast<int32_t>(cores.size() - 1),
                                          .address = 16,
                                          .lanes = firstLanes(outputs)}};
  for (const std::vector<isa::Operation> &operations : cores) {
    std::vector<isa::Instruction> &code = program.phases[0].cores.emplace_back();
    for (const isa::Operation &operation : operations)
      code.push_back({operation});
  }
  return program;
}

/// Loads the input to scratchpad address 0, runs `body`, and stores the row at address 16.
inline isa::Program wrapped(std::vector<isa::Operation> body, int32_t inputs = 16,
                            int32_t outputs = 16) {
  body.insert(body.begin(), isa::Load{scratch(0), {}, dram(0)});
  body.emplace_back(isa::Store{dram(16), {}, scratch(16)});
  return rowProgram({body}, inputs, outputs);
}

inline Bytes runOnce(Machine &machine, const Bytes &input, size_t outputBytes = 16) {
  Bytes output(outputBytes);
  EXPECT_EQ(messageOf(machine.run({input}, {output})), "");
  return output;
}

} // namespace accel::test

#endif // ACCEL_TEST_INTERPRETER_PROGRAMS_H
