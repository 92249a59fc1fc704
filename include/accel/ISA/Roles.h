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

/// The scratchpad address of weights: `op.weightRows(lanes)` rows of `op.weightType`.
template <typename Op>
struct WeightsField : Field<Op, int64_t> {
  constexpr WeightsField(const char *name, int64_t Op::*member, const char *description)
      : Field<Op, int64_t>(name, member, description) {}
};

} // namespace accel::isa

#endif // ACCEL_ISA_ROLES_H
