#include "Bench.h"

#include "accel/ISA/Verifier.h"

namespace accel::test {

Machine machineFor(const isa::Program &program, MachineOptions options) {
  if (llvm::Error error = isa::verify(program))
    llvm::reportFatalUsageError(std::move(error));
  return llvm::cantFail(Machine::create(program, std::move(options)));
}

int64_t Bench::place(ElementType type, int64_t count, llvm::ArrayRef<double> values,
                     isa::Memory memory) {
  Bytes &bytes = contents[static_cast<size_t>(memory)];
  int64_t address = std::ssize(bytes), size = byteSize(type);
  bytes.resize(address + (count * size + lanes - 1) / lanes * lanes);
  for (int64_t i = 0; i < count; ++i)
    if (double value = values[i % values.size()]; isFloat(type))
      writeFloat(&bytes[address + i * size], type, static_cast<float>(value));
    else
      writeInteger(&bytes[address + i * size], type, static_cast<int64_t>(value));
  return address;
}

isa::Operand Bench::rows(ElementType type, const isa::Block &block, llvm::ArrayRef<double> values,
                         isa::Memory memory) {
  int64_t row = lanes * byteSize(type);
  int64_t address = place(type, block.pixels() * block.rows * lanes, values, memory);
  return {memory, type, address, block.width * block.rows * row, block.rows * row, row};
}

isa::Scale Bench::scale(int32_t multiplier, int32_t shift, bool doubleRound) {
  int64_t address = place(ElementType::I32, lanes, static_cast<double>(multiplier));
  place(ElementType::I8, lanes, static_cast<double>(shift));
  return {address, 0, doubleRound};
}

isa::Program Bench::program(llvm::ArrayRef<isa::Operation> operations) const {
  isa::Program program;
  program.target.lanes = lanes;
  program.target.shiftCircuit = true;
  Device &device = program.target.devices[0];
  device.scratchpadBytes = std::max(device.scratchpadBytes, std::ssize(contents[0]));
  device.accumulatorBytes = std::max(device.accumulatorBytes, std::ssize(contents[1]));
  program.dramBytes = {std::ssize(contents[2])};
  auto &code = program.phases.emplace_back().cores.emplace_back();
  for (const isa::Operation &operation : operations)
    code.push_back({operation});
  return program;
}

Contents Bench::run(llvm::ArrayRef<isa::Operation> operations, SimdLevel level) const {
  isa::Program code = program(operations);
  Machine machine = machineFor(code, {.simd = level});
  Contents after = contents;
  EXPECT_EQ(messageOf(machine.start({})), "");
  for (size_t memory = 0; memory < isa::numMemories; ++memory)
    EXPECT_EQ(messageOf(machine.write({0, static_cast<isa::Memory>(memory)}, after[memory])), "");
  EXPECT_EQ(messageOf(machine.finish({})), "");
  for (size_t memory = 0; memory < isa::numMemories; ++memory)
    EXPECT_EQ(messageOf(machine.read({0, static_cast<isa::Memory>(memory)}, after[memory])), "");
  return after;
}

std::vector<double> Bench::results(llvm::ArrayRef<isa::Operation> operations,
                                   const isa::Operand &result, int64_t count) const {
  Contents after = run(operations, SimdLevel::Portable);
  for (SimdLevel level : supportedSimdLevels())
    EXPECT_TRUE(run(operations, level) == after) << nameOf(level).str() << " differs";
  const uint8_t *element = &after[static_cast<size_t>(result.memory)][result.address];
  std::vector<double> values;
  for (int64_t i = 0; i < count; ++i, element += byteSize(result.type))
    values.push_back(isFloat(result.type) ? readFloat(element, result.type)
                                          : static_cast<double>(readInteger(element, result.type)));
  return values;
}

} // namespace accel::test
