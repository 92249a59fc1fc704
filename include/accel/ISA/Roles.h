// What an instruction's schema says beyond its fields: its unit, and the role of each address.
#ifndef ACCEL_ISA_ROLES_H
#define ACCEL_ISA_ROLES_H

#include "accel/ISA/Instruction.h"
#include "accel/Support/Schema.h"

namespace accel::isa {

template <typename... Fields>
struct InstructionSchema : Schema<Fields...> {
  constexpr InstructionSchema(const char *name, Unit unit, Fields... fields)
      : Schema<Fields...>(name, fields...), unit(unit) {}
  Unit unit;
};

enum class Access : uint8_t {
  Writes,      ///< The instruction's block.
  Reads,       ///< As many pixels and rows.
  ReadsWindow, ///< The pixels that the instruction's window slides over.
};

/// The memories that an operand may lie in. The first three are those of `Memory`.
enum class Place : uint8_t { Scratchpad, Accumulators, Dram, OnChip };

/// A field that holds an `Operand`, an optional one, or a list of `Input`s.
template <typename Op, typename T>
struct OperandField : Field<Op, T> {
  constexpr OperandField(const char *name, T Op::*member, Access access, Place place,
                         const char *description = "")
      : Field<Op, T>(name, member, description), access(access), place(place) {}
  Access access;
  Place place;
};

/// The values that an integer may have in the binary encoding. BinaryLayout.cpp gives the bits of
/// each.
enum class Bound : uint8_t {
  Address,  ///< In the operand's memory, or else on chip.
  Stride,   ///< Likewise, with a sign.
  Count,    ///< Up to the rows of an on-chip memory.
  Step,     ///< A window's kernel, stride or dilation.
  Pad,      ///< Likewise, with a sign.
  Channels, ///< Only zero without a shift circuit.
  Shift,
  Core,
  Word,
};

/// An integer of an instruction, or an optional one.
template <typename Op, typename T>
struct NumberField : Field<Op, T> {
  constexpr NumberField(const char *name, T Op::*member, Bound bound, const char *description = "")
      : Field<Op, T>(name, member, description), bound(bound) {}

  Bound bound;
};

/// The scratchpad address of weights: `op.weightRows(lanes)` rows of `op.weightType`.
template <typename Op>
struct WeightsField : NumberField<Op, int64_t> {
  constexpr WeightsField(const char *name, int64_t Op::*member, const char *description)
      : NumberField<Op, int64_t>(name, member, Bound::Address, description) {}
};

} // namespace accel::isa

#endif // ACCEL_ISA_ROLES_H
