// The ISA as naive loops, one element at a time. It shares no code with the interpreter.
#ifndef ACCEL_TEST_INTERPRETER_REFERENCE_H
#define ACCEL_TEST_INTERPRETER_REFERENCE_H

#include "accel/ISA/Instruction.h"

#include <array>

namespace accel::test {

using Bytes = std::vector<uint8_t>;
/// The contents of one core's memories, indexed by `isa::Memory`.
using Contents = std::array<Bytes, isa::numMemories>;

int64_t readInteger(const uint8_t *element, ElementType type);
void writeInteger(uint8_t *element, ElementType type, int64_t value);
float readFloat(const uint8_t *element, ElementType type);
void writeFloat(uint8_t *element, ElementType type, float value);

/// The memories after `operation`. Knows no link and no transcendental function.
Contents executeNaively(const isa::Operation &operation, int64_t lanes, const Contents &before);

} // namespace accel::test

#endif // ACCEL_TEST_INTERPRETER_REFERENCE_H
