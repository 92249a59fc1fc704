// The instructions of the reference ISA.
//
// Each instruction does the work of one unit on a block of `height` x `width` pixels of some rows
// each. Addresses and strides count bytes, and are multiples of the number of lanes.
#ifndef ACCEL_ISA_INSTRUCTION_H
#define ACCEL_ISA_INSTRUCTION_H

#include "accel/Support/ElementType.h"
#include "accel/Support/Operations.h"

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

namespace accel::isa {

enum class Memory : uint8_t { Scratchpad, Accumulators, Dram };
enum class Unit : uint8_t { Matrix, Drain, Vector, Load, Store, Send, Receive };
inline constexpr size_t numMemories = 3;
inline constexpr size_t numUnits = 7;

/// A read through the shift circuit. The operand's address is that of row 0 of the pixel's
/// `channels`. Lane l of row r reads channel ((firstRow + r) * lanes + l - amount) mod channels,
/// and is filler if (firstRow + r) * lanes + l >= channels.
struct Rotation {
  int32_t channels = 0; ///< Zero for a plain read.
  int32_t amount = 0;
  int32_t firstRow = 0;
};

/// A block of rows in one memory. Row r of pixel (y, x) is at
/// `address + line * lineStride + x * pixelStride + r * rowStride`, where `line` is y or, in a
/// ring, (firstLine + y) mod ringLines. Strides may be zero or negative.
struct Operand {
  Memory memory = Memory::Scratchpad;
  ElementType type = ElementType::I8;
  int64_t address = 0;
  int64_t lineStride = 0;
  int64_t pixelStride = 0;
  int64_t rowStride = 0;
  int32_t ringLines = 0; ///< Zero for no ring.
  int32_t firstLine = 0;
  Rotation rotation;
};

/// The size of the block that an instruction writes.
struct Block {
  int32_t height = 1;
  int32_t width = 1;
  int32_t rows = 1;

  int64_t pixels() const { return int64_t{height} * width; }
};

/// One axis of a sliding window. Tap k of output position p reads input position
/// `p * stride + k * dilation - pad`, or the pad row if that lies outside [0, inputSize).
struct WindowAxis {
  int32_t inputSize = 1; ///< May be zero: then every tap reads the pad row.
  int32_t kernel = 1;
  int32_t stride = 1;
  int32_t dilation = 1;
  int32_t pad = 0;
};

struct Window {
  WindowAxis y, x;
  /// The value in every lane of the pad row, before a zero point is subtracted.
  double padValue = 0;

  int64_t taps() const { return int64_t{y.kernel} * x.kernel; }
};

/// A fixed-point rescale. The parameters of row r are in the scratchpad at
/// `address + r * rowStride`: an i32 multiplier for each lane, then an i8 shift for each lane.
/// A shift is clamped to [2, 62].
struct Scale {
  int64_t address = 0;
  int64_t rowStride = 0;
  bool doubleRound = false;
};

struct Clamp {
  double low = 0;
  double high = 0;
  /// Whether NaN becomes `low` rather than staying NaN.
  bool ignoreNan = false;
};

/// The steps that finish a result, in this order. Then a float is rounded to the output's type
/// and an integer is truncated to it: the clamp is what saturates.
struct Epilogue {
  /// Scratchpad address of a dense row of the sum's type for each row of the block.
  std::optional<int64_t> bias;
  std::optional<Scale> scale; ///< Integers only.
  int32_t zeroPoint = 0;      ///< Added; integers only.
  std::optional<Clamp> clamp;
  /// Scratchpad address of a TOSA table. For an 8-bit output it is 256 i8, indexed by the value's
  /// low byte as an i8, plus 128. For an i32 output it is 513 i16, interpolated at the value's low
  /// 16 bits.
  std::optional<int64_t> table;
  Activation activation = Activation::None; ///< Floats only.
  float alpha = 0;
};

/// How the lanes x lanes cells of a weight tile are stored.
enum class TileFormat : uint8_t {
  Quads,       ///< [inputs / 4][outputs][4 inputs]; 8-bit weights only.
  InputMajor,  ///< [inputs][outputs]
  OutputMajor, ///< [outputs][inputs]: a tile that loads transposed.
};

/// Switches weight cells off. It has a label for each lane of each row that the instruction reads
/// and writes. A cell is on if both its lanes have the same label, and that is not zero. An output
/// lane labelled zero is filler.
struct Gate {
  std::vector<uint16_t> inputs; ///< Empty, like `outputs`, if every cell is on.
  std::vector<uint16_t> outputs;
};

/// Matrix unit: a block of a convolution, into the accumulators. Each of `groups` groups reads
/// `inputRows` rows and gives `block.rows / groups` rows.
///
/// A float sum starts at -0, or at the accumulator's value, and takes one fused multiply-add for
/// each cell that is on, in the order tap, input row, input lane.
struct Matmul {
  Operand output;
  Block block;
  Operand input;
  Window window;
  int32_t groups = 1;
  int32_t inputRows = 1;
  int32_t inputZeroPoint = 0;
  /// Scratchpad address of the tiles, dense, in the order [output row][ky][kx][input row].
  int64_t weights = 0;
  ElementType weightType = ElementType::I8;
  TileFormat format = TileFormat::Quads;
  int32_t weightZeroPoint = 0;
  Gate gate;
  /// Adds to the accumulators rather than setting them.
  bool accumulate = false;
  /// Marks the tiles as shift matrices. Only the statistics look at it.
  bool movesData = false;

  int64_t tiles() const { return window.taps() * inputRows * block.rows; }
  int64_t weightRows(int64_t lanes) const { return tiles() * lanes; }
};

/// Drain: accumulator rows through the epilogue to the scratchpad.
struct Drain {
  Operand output;
  Block block;
  Operand input;
  Epilogue epilogue;
};

/// Vector unit: a depthwise convolution. A float sum starts at -0 and takes one fused multiply-add
/// for each tap.
struct Depthwise {
  Operand output;
  Block block;
  Operand input;
  Window window;
  int32_t inputZeroPoint = 0;
  /// Scratchpad address of the weight rows, dense, in the order [row][ky][kx].
  int64_t weights = 0;
  ElementType weightType = ElementType::I8;
  int32_t weightZeroPoint = 0;
  Epilogue epilogue;

  int64_t weightRows(int64_t) const { return window.taps() * block.rows; }
};

/// Vector unit: a pool, in i32 or f32. An average divides as TOSA's does.
struct Pool {
  PoolKind kind = PoolKind::Max;
  Operand output;
  Block block;
  Operand input;
  Window window;
  int32_t inputZeroPoint = 0;
  /// Results of an earlier pool, to carry on from.
  std::optional<Operand> resume;
  /// What an average divides by. Zero stands for the number of its taps that lie inside the input.
  int32_t divisor = 0;
  Epilogue epilogue;
};

/// An operand of an element-wise step. An integer becomes `scale((value - zeroPoint) <<
/// leftShift)`.
struct Input {
  Operand operand;
  int32_t zeroPoint = 0;
  int32_t leftShift = 0;
  std::optional<Scale> scale;
};

/// Vector unit: one element-wise operation, in f32, in i32, or in i48 if an input is that wide.
/// `Cast` converts to the output's type as TOSA does, and takes no epilogue.
struct Elementwise {
  ElementwiseKind kind = ElementwiseKind::Copy;
  Operand output;
  Block block;
  std::vector<Input> inputs;
  /// The rounding right shift of an integer `Mul`.
  int32_t shift = 0;
  Epilogue epilogue;
};

/// Vector unit: a select by a constant mask, which has an entry for each lane of each row.
struct SelectLanes {
  Operand output;
  Block block;
  Operand ifClear;
  Operand ifSet;
  std::vector<uint8_t> mask;
};

/// DMA from DRAM to the scratchpad.
struct Load {
  Operand output;
  Block block;
  Operand input;
};

/// DMA from the scratchpad to DRAM.
struct Store {
  Operand output;
  Block block;
  Operand input;
};

/// Link: rows go to core `peer` in the order [line][row][pixel].
struct Send {
  int32_t peer = 0;
  Block block;
  Operand input;
};

/// Link: takes the rows of the matching send of core `peer`, which has as many bytes.
struct Receive {
  int32_t peer = 0;
  Block block;
  Operand output;
};

using Operation = std::variant<Matmul, Drain, Depthwise, Pool, Elementwise, SelectLanes, Load,
                               Store, Send, Receive>;

/// An output may overlap an input row for row. For any other overlap, the interpreter reads all
/// inputs before it writes, and check mode faults.
struct Instruction {
  Operation operation;
  /// Index into the program's layers, or -1.
  int32_t layer = -1;
};

} // namespace accel::isa

namespace accel {
template <>
inline constexpr std::array enumNames<isa::Memory> = {"scratchpad", "accumulators", "dram"};
template <>
inline constexpr std::array enumNames<isa::Unit> = {"matrix", "drain", "vector", "load",
                                                    "store",  "send",  "receive"};
template <>
inline constexpr std::array enumNames<isa::TileFormat> = {"quads", "input_major", "output_major"};
} // namespace accel

#endif // ACCEL_ISA_INSTRUCTION_H
