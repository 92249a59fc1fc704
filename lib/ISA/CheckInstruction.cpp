// The verifier's rules for one instruction.
#include "Checker.h"
#include "accel/ISA/Operands.h"
#include "accel/ISA/Ranges.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

namespace accel::isa {
namespace {

using Kind = ElementwiseKind;

constexpr double maxRowSteps = 0x1p32;
/// Zero strides let a few bytes of memory stand for a block of any size.
constexpr double maxReadBytes = 0x1p30;

bool isSum(ElementType type) {
  return type == ElementType::I32 || type == ElementType::I48 || type == ElementType::F32;
}

bool everyWindowMeetsInput(const WindowAxis &axis, int64_t outputs) {
  return llvm::all_of(llvm::seq<int64_t>(outputs), [&](int64_t output) {
    int64_t origin = output * axis.stride - axis.pad;
    int64_t tap = std::max<int64_t>(0, llvm::divideCeilSigned(-origin, axis.dilation));
    return tap < axis.kernel && origin + tap * axis.dilation < axis.inputSize;
  });
}

/// Each function returns whether every rule so far holds, so that later ones can rely on them.
struct InstructionChecker {
  Checker &check;
  int64_t core;
  int64_t lanes = check.target.lanes;

  int64_t sizeOf(Memory memory) const {
    if (memory == Memory::Dram)
      return check.program.dramBytes[check.target.deviceIndexOf(core)];
    const Device &device = check.target.deviceOf(core);
    return memory == Memory::Scratchpad ? device.scratchpadBytes : device.accumulatorBytes;
  }

  double bytesOf(const Block &block, ElementType type) const {
    return elementCount({block.height, block.width, block.rows, lanes, byteSize(type)});
  }

  /// A block of which each row takes `steps` steps.
  bool block(const Block &block, double steps = 1) const {
    double rowSteps = steps * elementCount({block.height, block.width, block.rows});
    return check.inRange("block.height", block.height, 1, Checker::maxCount) &&
           check.inRange("block.width", block.width, 1, Checker::maxCount) &&
           check.inRange("block.rows", block.rows, 1, Checker::maxCount) &&
           check.require(rowSteps <= maxRowSteps, "it passes the limit of 2^32 row steps") &&
           check.addWork(rowSteps * static_cast<double>(lanes));
  }

  bool windowed(const Block &output, const Window &window, ElementType type,
                int64_t inputRows = 1) const {
    return check.window(window, output.height, output.width, type) &&
           block(output, elementCount({window.taps(), inputRows}));
  }

  bool stride(llvm::StringRef name, int64_t bytes, int64_t count) const {
    return check.aligned(name, bytes) &&
           check.require(elementCount({std::abs(bytes), count - 1}) <= Checker::maxOffset,
                         "{0} of {1} reaches outside every memory", name, bytes);
  }

  bool rotation(const Rotation &rotation) const {
    if (rotation.channels == 0)
      return check.require(rotation.amount == 0 && rotation.firstRow == 0,
                           "a rotation needs its channels");
    return check.require(check.target.shiftCircuit, "the target has no shift circuit") &&
           check.inRange("rotation.channels", rotation.channels, 1, 1 << 22) &&
           check.inRange("rotation.amount", rotation.amount, -(1 << 22), 1 << 22) &&
           check.inRange("rotation.first_row", rotation.firstRow, 0, 1 << 22);
  }

  /// A rotation reaches every row of its channels.
  Block reachOf(const Operand &operand, Block block) const {
    if (operand.rotation.channels > block.rows * lanes)
      block.rows = static_cast<int32_t>(llvm::divideCeilSigned(operand.rotation.channels, lanes));
    return block;
  }

  bool operand(llvm::StringRef name, const Operand &operand, const Block &block,
               Place place) const {
    bool placed = place == Place::OnChip ? operand.memory != Memory::Dram
                                         : operand.memory == static_cast<Memory>(place);
    return check.require(placed, "{0} cannot be in the {1}", name, nameOf(operand.memory)) &&
           check.require(operand.type != ElementType::I64, "i64 exists on the host only") &&
           check.require(operand.memory != Memory::Accumulators || isSum(operand.type),
                         "the accumulators hold i32, i48 or f32, not {0}", nameOf(operand.type)) &&
           check.inRange("ring_lines", operand.ringLines, 0, Checker::maxCount) &&
           check.inRange("first_line", operand.firstLine, 0, std::max(operand.ringLines - 1, 0)) &&
           rotation(operand.rotation) && check.aligned("address", operand.address) &&
           stride("line_stride", operand.lineStride, std::max(block.height, operand.ringLines)) &&
           stride("pixel_stride", operand.pixelStride, block.width) &&
           stride("row_stride", operand.rowStride, reachOf(operand, block).rows);
  }

  /// The steps of the instruction have counted `counted` of the rows.
  bool read(llvm::StringRef name, const Operand &input, const Block &block, Place place,
            const Block &counted) const {
    Block reach = reachOf(input, block);
    return operand(name, input, block, place) &&
           check.require(bytesOf(reach, input.type) <= maxReadBytes,
                         "{0} passes the limit of 1 GiB", name) &&
           check.addWork(
               std::max(bytesOf(reach, ElementType::I8) - bytesOf(counted, ElementType::I8), 0.0));
  }

  bool write(const Operand &output, const Block &block, Place place) const {
    double bytes = bytesOf(block, output.type);
    return operand("output", output, block, place) &&
           check.require(output.rotation.channels == 0, "only a read can be rotated") &&
           check.require(bytes <= static_cast<double>(sizeOf(output.memory)),
                         "it writes {0:F0} bytes to the {1}, which holds {2}", bytes,
                         nameOf(output.memory), sizeOf(output.memory));
  }

  bool sameClass(llvm::StringRef name, ElementType type, ElementType other) const {
    return check.require(isFloat(type) == isFloat(other), "{0} cannot be {1} beside {2}", name,
                         nameOf(type), nameOf(other));
  }
  bool sameType(llvm::StringRef name, ElementType type, ElementType wanted) const {
    return check.require(type == wanted, "{0} must be {1}, not {2}", name, nameOf(wanted),
                         nameOf(type));
  }
  bool narrow(llvm::StringRef name, ElementType type) const {
    return check.require(byteSize(type) <= 4, "{0} cannot be {1}", name, nameOf(type));
  }

  bool zeroPoint(llvm::StringRef name, int32_t value, ElementType type) const {
    return check.require(value == 0 || !isFloat(type), "{0} is for integers only", name) &&
           check.holds(name, value, type);
  }

  bool scale(const std::optional<Scale> &scale, const Block &block, ElementType type) const {
    return !scale || (check.require(!isFloat(type), "a scale is for integers only") &&
                      check.aligned("scale.address", scale->address) &&
                      stride("scale.row_stride", scale->rowStride, block.rows));
  }

  bool clamp(const Clamp &clamp, ElementType type) const {
    bool whole = clamp.low == std::floor(clamp.low) && clamp.high == std::floor(clamp.high);
    return check.require(clamp.low <= clamp.high, "a clamp needs low <= high") &&
           check.require(whole || isFloat(type), "an integer clamp needs whole bounds");
  }

  /// The epilogue of an instruction that computes on `type`.
  template <typename Op>
  bool finish(const Op &op, ElementType type) const {
    const Epilogue &epilogue = op.epilogue;
    bool takesTable = byteSize(op.output.type) == 1 || op.output.type == ElementType::I32;
    return sameClass("output", op.output.type, type) &&
           check.aligned("bias", epilogue.bias.value_or(0)) &&
           scale(epilogue.scale, op.block, type) &&
           zeroPoint("epilogue.zero_point", epilogue.zeroPoint, sumTypeOf(type)) &&
           (!epilogue.clamp || clamp(*epilogue.clamp, type)) &&
           check.aligned("table", epilogue.table.value_or(0)) &&
           check.require(!epilogue.table || takesTable, "a table needs an 8-bit or i32 output") &&
           check.require(epilogue.activation == Activation::None || isFloat(type),
                         "an activation is for floats only");
  }

  /// The operands that a matmul and a depthwise conv multiply.
  template <typename Op>
  bool factors(const Op &op) const {
    return narrow("input", op.input.type) && narrow("weight_type", op.weightType) &&
           sameClass("weight_type", op.weightType, op.input.type) &&
           zeroPoint("input_zero_point", op.inputZeroPoint, op.input.type) &&
           zeroPoint("weight_zero_point", op.weightZeroPoint, op.weightType) &&
           check.aligned("weights", op.weights);
  }

  bool laneList(llvm::StringRef name, size_t size, int64_t rows) const {
    return check.require(static_cast<int64_t>(size) == rows * lanes,
                         "{0} must have {1} entries, not {2}", name, rows * lanes, size);
  }

  /// What must hold before the blocks of the operands can be worked out.
  template <typename Op>
  bool sizes(const Op &op) const {
    if constexpr (requires { op.window; })
      return windowed(op.block, op.window, op.input.type);
    return block(op.block);
  }
  bool sizes(const Matmul &op) const {
    return check.inRange("groups", op.groups, 1, Checker::maxCount) &&
           check.inRange("groups * input_rows", int64_t{op.groups} * op.inputRows, 1,
                         Checker::maxCount) &&
           windowed(op.block, op.window, op.input.type, op.inputRows) &&
           check.require(op.block.rows % op.groups == 0, "{0} rows do not divide into {1} groups",
                         op.block.rows, op.groups);
  }

  /// Each instruction has `rules` of its own, beyond these.
  template <typename Op>
  bool operator()(const Op &op) const {
    if (!sizes(op))
      return false;
    forEachOperand(op, [&](const Operand &operand, const Block &block, const auto &field) {
      if (check.ok() && field.access == Access::Writes)
        write(operand, block, field.place);
      else if (check.ok())
        read(field.name, operand, block, field.place, op.block);
    });
    return check.ok() && rules(op);
  }

  template <typename Op>
  bool keepsType(const Op &op) const {
    forEachInput(op, [&](const Operand &input, const Block &, const auto &field) {
      sameType(field.name, input.type, op.output.type);
    });
    return check.ok();
  }

  bool rules(const Matmul &op) const {
    bool gated = !op.gate.inputs.empty() || !op.gate.outputs.empty();
    return factors(op) && sameType("output", op.output.type, sumTypeOf(op.input.type)) &&
           check.require(op.format != TileFormat::Quads || byteSize(op.weightType) == 1,
                         "the format quads is for 8-bit weights only") &&
           (!gated || (laneList("gate.inputs", op.gate.inputs.size(), windowBlock(op).rows) &&
                       laneList("gate.outputs", op.gate.outputs.size(), op.block.rows)));
  }

  bool rules(const Drain &op) const { return finish(op, op.input.type); }
  bool rules(const Depthwise &op) const { return factors(op) && finish(op, op.input.type); }

  bool rules(const Pool &op) const {
    bool countsTaps = op.kind == PoolKind::Average && op.divisor == 0;
    return narrow("input", op.input.type) &&
           zeroPoint("input_zero_point", op.inputZeroPoint, op.input.type) &&
           (!op.resume || (narrow("resume", op.resume->type) &&
                           sameClass("resume", op.resume->type, op.input.type))) &&
           check.inRange("divisor", op.divisor, 0, INT32_MAX) && finish(op, op.input.type) &&
           check.require(!countsTaps || (everyWindowMeetsInput(op.window.y, op.block.height) &&
                                         everyWindowMeetsInput(op.window.x, op.block.width)),
                         "an average would divide by zero: a window lies wholly in the padding");
  }

  bool input(const Input &input, const Block &block) const {
    ElementType type = input.operand.type;
    return zeroPoint("zero_point", input.zeroPoint, isFloat(type) ? type : ElementType::I32) &&
           check.inRange("left_shift", input.leftShift, 0, isFloat(type) ? 0 : 31) &&
           scale(input.scale, block, type);
  }

  bool rules(const Elementwise &op) const {
    if (!check.require(op.inputs.size() == arityOf(op.kind), "{0} takes {1} inputs, not {2}",
                       nameOf(op.kind), arityOf(op.kind), op.inputs.size()))
      return false;
    ElementType type = op.inputs.back().operand.type;
    for (auto [index, each] : llvm::enumerate(op.inputs)) {
      bool isCondition = op.kind == Kind::Select && index == 0;
      input(each, op.block);
      sameClass("an input", each.operand.type, isCondition ? ElementType::Bool : type);
    }
    check.require(existsFor(op.kind, isFloat(type)), "there is no {0} of {1}", nameOf(op.kind),
                  nameOf(type));
    check.inRange("shift", op.shift, 0, op.kind == Kind::Mul && !isFloat(type) ? 63 : 0);
    if (op.kind != Kind::Cast)
      return finish(op, isComparison(op.kind) ? ElementType::Bool : type);
    return check.require(identical(op.epilogue, {}), "a cast takes no epilogue");
  }

  bool rules(const SelectLanes &op) const {
    return keepsType(op) && laneList("mask", op.mask.size(), op.block.rows);
  }
  bool rules(const Load &op) const { return check.addDramAccess() && keepsType(op); }
  bool rules(const Store &op) const { return check.addDramAccess() && keepsType(op); }

  bool peer(int32_t peer) const {
    return check.isIndex("core", peer, check.target.numCores()) &&
           check.require(peer != core, "a core has no link to itself");
  }
  bool rules(const Send &op) const { return peer(op.peer); }
  bool rules(const Receive &op) const { return peer(op.peer); }
};

} // namespace

void checkInstruction(Checker &checker, const Operation &operation, int64_t core) {
  InstructionChecker instruction{checker, core};
  if (!std::visit(instruction, operation))
    return;
  for (const Range &range : rangesOf(operation, checker.target.lanes))
    checker.require(range.begin >= 0 && range.end <= instruction.sizeOf(range.memory),
                    "it {0} bytes [{1}, {2}) of the {3}, which has {4}",
                    range.written ? "writes" : "reads", range.begin, range.end,
                    nameOf(range.memory), instruction.sizeOf(range.memory));
}

} // namespace accel::isa
