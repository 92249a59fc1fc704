// The fields of a program's structs. The program file, the ISA's text and the reference page all
// follow from these lists, as do each instruction's unit and the memory that it reads and writes.
//
// A file knows a field by its position, and leaves out a field that has its default. So add fields,
// alternatives and enumerators at the end only, and never change a default.
#ifndef ACCEL_ISA_FIELDS_H
#define ACCEL_ISA_FIELDS_H

#include "accel/ISA/Program.h"
#include "accel/ISA/Roles.h"

namespace accel {

// clang-format off
template <> inline constexpr auto schema<isa::Rotation> = Schema{
    "rotation",
    Field{"channels", &isa::Rotation::channels, "The channels of a pixel; 0 for a plain read"},
    Field{"amount", &isa::Rotation::amount,
          "Lane l of row r reads channel ((first_row + r) * lanes + l - amount) mod channels"},
    Field{"first_row", &isa::Rotation::firstRow, "The first row of the rotated pixel to read"}};

template <> inline constexpr auto schema<isa::Operand> = Schema{
    "operand",
    Field{"memory", &isa::Operand::memory},
    Field{"type", &isa::Operand::type},
    Field{"address", &isa::Operand::address,
          "Bytes, as are the strides; all are multiples of the number of lanes"},
    Field{"line_stride", &isa::Operand::lineStride, "From one line of pixels to the next"},
    Field{"pixel_stride", &isa::Operand::pixelStride, "From one pixel of a line to the next"},
    Field{"row_stride", &isa::Operand::rowStride, "From one row of a pixel to the next"},
    Field{"ring_lines", &isa::Operand::ringLines,
          "If not 0, line y lies at (first_line + y) mod ring_lines"},
    Field{"first_line", &isa::Operand::firstLine},
    Field{"rotation", &isa::Operand::rotation, "A read through the shift circuit"}};

template <> inline constexpr auto schema<isa::Block> = Schema{
    "block",
    Field{"height", &isa::Block::height, "Lines"},
    Field{"width", &isa::Block::width, "Pixels in a line"},
    Field{"rows", &isa::Block::rows, "Rows in a pixel"}};

template <> inline constexpr auto schema<isa::WindowAxis> = Schema{
    "window_axis",
    Field{"input_size", &isa::WindowAxis::inputSize,
          "Positions outside [0, input_size) read the pad row"},
    Field{"kernel", &isa::WindowAxis::kernel,
          "Tap k of output p reads position p * stride + k * dilation - pad"},
    Field{"stride", &isa::WindowAxis::stride},
    Field{"dilation", &isa::WindowAxis::dilation},
    Field{"pad", &isa::WindowAxis::pad}};

template <> inline constexpr auto schema<isa::Window> = Schema{
    "window",
    Field{"y", &isa::Window::y},
    Field{"x", &isa::Window::x},
    Field{"pad_value", &isa::Window::padValue,
          "Every lane of the pad row, before a zero point is subtracted"}};

template <> inline constexpr auto schema<isa::Scale> = Schema{
    "scale",
    Field{"address", &isa::Scale::address,
          "In the scratchpad: an i32 multiplier for each lane, then an i8 shift for each"},
    Field{"row_stride", &isa::Scale::rowStride, "From the parameters of one row to the next"},
    Field{"double_round", &isa::Scale::doubleRound, "TOSA's double rounding"}};

template <> inline constexpr auto schema<isa::Clamp> = Schema{
    "clamp",
    Field{"low", &isa::Clamp::low},
    Field{"high", &isa::Clamp::high},
    Field{"ignore_nan", &isa::Clamp::ignoreNan, "NaN becomes low"}};

template <> inline constexpr auto schema<isa::Epilogue> = Schema{
    "epilogue",
    Field{"bias", &isa::Epilogue::bias,
          "Scratchpad address of a row of the sum's type for each row"},
    Field{"scale", &isa::Epilogue::scale, "Integers only"},
    Field{"zero_point", &isa::Epilogue::zeroPoint, "Added; integers only"},
    Field{"clamp", &isa::Epilogue::clamp, "The only step that saturates"},
    Field{"table", &isa::Epilogue::table,
          "Scratchpad address of a TOSA table: 256 i8, or 513 i16 for an i32 output"},
    Field{"activation", &isa::Epilogue::activation, "Floats only"},
    Field{"alpha", &isa::Epilogue::alpha, "The slope of leaky_relu"}};

template <> inline constexpr auto schema<isa::Gate> = Schema{
    "gate",
    Field{"inputs", &isa::Gate::inputs,
          "A label for each lane read. A cell is on if its two labels are equal and not 0"},
    Field{"outputs", &isa::Gate::outputs,
          "A label for each lane written; 0 marks filler. Without labels, every cell is on"}};

template <> inline constexpr auto schema<isa::Input> = Schema{
    "input",
    Field{"operand", &isa::Input::operand},
    Field{"zero_point", &isa::Input::zeroPoint,
          "An integer becomes scale((value - zero_point) << left_shift)"},
    Field{"left_shift", &isa::Input::leftShift},
    Field{"scale", &isa::Input::scale}};

template <> inline constexpr auto schema<isa::Matmul> = isa::InstructionSchema{
    "matmul", isa::Unit::Matrix,
    isa::OperandField{"output", &isa::Matmul::output, isa::Access::Writes, isa::Place::Accumulators,
                      "Of the sum's type"},
    Field{"block", &isa::Matmul::block, "The size of the output"},
    isa::OperandField{"input", &isa::Matmul::input, isa::Access::ReadsWindow, isa::Place::Scratchpad},
    Field{"window", &isa::Matmul::window},
    Field{"groups", &isa::Matmul::groups,
          "Each group reads input_rows rows and gives block.rows / groups"},
    Field{"input_rows", &isa::Matmul::inputRows},
    Field{"input_zero_point", &isa::Matmul::inputZeroPoint},
    isa::WeightsField{"weights", &isa::Matmul::weights,
          "Scratchpad address of the tiles, as [output row][ky][kx][input row]"},
    Field{"weight_type", &isa::Matmul::weightType},
    Field{"format", &isa::Matmul::format,
          "quads is [in / 4][out][4 in], input_major [in][out], output_major [out][in]"},
    Field{"weight_zero_point", &isa::Matmul::weightZeroPoint},
    Field{"gate", &isa::Matmul::gate},
    Field{"accumulate", &isa::Matmul::accumulate,
          "Adds to the accumulators rather than setting them"},
    Field{"moves_data", &isa::Matmul::movesData, "Counts as shift_rows in the statistics"}};

template <> inline constexpr auto schema<isa::Drain> = isa::InstructionSchema{
    "drain", isa::Unit::Drain,
    isa::OperandField{"output", &isa::Drain::output, isa::Access::Writes, isa::Place::Scratchpad},
    Field{"block", &isa::Drain::block},
    isa::OperandField{"input", &isa::Drain::input, isa::Access::Reads, isa::Place::Accumulators},
    Field{"epilogue", &isa::Drain::epilogue}};

template <> inline constexpr auto schema<isa::Depthwise> = isa::InstructionSchema{
    "depthwise", isa::Unit::Vector,
    isa::OperandField{"output", &isa::Depthwise::output, isa::Access::Writes, isa::Place::OnChip},
    Field{"block", &isa::Depthwise::block, "The size of the output"},
    isa::OperandField{"input", &isa::Depthwise::input, isa::Access::ReadsWindow, isa::Place::OnChip},
    Field{"window", &isa::Depthwise::window},
    Field{"input_zero_point", &isa::Depthwise::inputZeroPoint},
    isa::WeightsField{"weights", &isa::Depthwise::weights,
          "Scratchpad address of the weight rows, as [row][ky][kx]"},
    Field{"weight_type", &isa::Depthwise::weightType},
    Field{"weight_zero_point", &isa::Depthwise::weightZeroPoint},
    Field{"epilogue", &isa::Depthwise::epilogue}};

template <> inline constexpr auto schema<isa::Pool> = isa::InstructionSchema{
    "pool", isa::Unit::Vector,
    Field{"kind", &isa::Pool::kind},
    isa::OperandField{"output", &isa::Pool::output, isa::Access::Writes, isa::Place::OnChip},
    Field{"block", &isa::Pool::block, "The size of the output"},
    isa::OperandField{"input", &isa::Pool::input, isa::Access::ReadsWindow, isa::Place::OnChip},
    Field{"window", &isa::Pool::window},
    Field{"input_zero_point", &isa::Pool::inputZeroPoint},
    isa::OperandField{"resume", &isa::Pool::resume, isa::Access::Reads, isa::Place::OnChip,
                      "Results of an earlier pool, to carry on from"},
    Field{"divisor", &isa::Pool::divisor,
          "Of an average; 0 for the number of taps inside the input"},
    Field{"epilogue", &isa::Pool::epilogue}};

template <> inline constexpr auto schema<isa::Elementwise> = isa::InstructionSchema{
    "elementwise", isa::Unit::Vector,
    Field{"kind", &isa::Elementwise::kind},
    isa::OperandField{"output", &isa::Elementwise::output, isa::Access::Writes, isa::Place::OnChip},
    Field{"block", &isa::Elementwise::block},
    isa::OperandField{"inputs", &isa::Elementwise::inputs, isa::Access::Reads, isa::Place::OnChip,
                      "As many as the kind takes"},
    Field{"shift", &isa::Elementwise::shift, "The rounding right shift of an integer mul"},
    Field{"epilogue", &isa::Elementwise::epilogue, "None for a cast"}};

template <> inline constexpr auto schema<isa::SelectLanes> = isa::InstructionSchema{
    "select_lanes", isa::Unit::Vector,
    isa::OperandField{"output", &isa::SelectLanes::output, isa::Access::Writes, isa::Place::OnChip},
    Field{"block", &isa::SelectLanes::block},
    isa::OperandField{"if_clear", &isa::SelectLanes::ifClear, isa::Access::Reads, isa::Place::OnChip},
    isa::OperandField{"if_set", &isa::SelectLanes::ifSet, isa::Access::Reads, isa::Place::OnChip},
    Field{"mask", &isa::SelectLanes::mask, "0 or 1 for each lane of each row"}};

template <> inline constexpr auto schema<isa::Load> = isa::InstructionSchema{
    "load", isa::Unit::Load,
    isa::OperandField{"output", &isa::Load::output, isa::Access::Writes, isa::Place::Scratchpad},
    Field{"block", &isa::Load::block},
    isa::OperandField{"input", &isa::Load::input, isa::Access::Reads, isa::Place::Dram}};

template <> inline constexpr auto schema<isa::Store> = isa::InstructionSchema{
    "store", isa::Unit::Store,
    isa::OperandField{"output", &isa::Store::output, isa::Access::Writes, isa::Place::Dram},
    Field{"block", &isa::Store::block},
    isa::OperandField{"input", &isa::Store::input, isa::Access::Reads, isa::Place::Scratchpad}};

template <> inline constexpr auto schema<isa::Send> = isa::InstructionSchema{
    "send", isa::Unit::Send,
    Field{"peer", &isa::Send::peer, "The receiving core"},
    Field{"block", &isa::Send::block, "Travels as [line][row][pixel]"},
    isa::OperandField{"input", &isa::Send::input, isa::Access::Reads, isa::Place::OnChip}};

template <> inline constexpr auto schema<isa::Receive> = isa::InstructionSchema{
    "receive", isa::Unit::Receive,
    Field{"peer", &isa::Receive::peer, "The sending core"},
    Field{"block", &isa::Receive::block, "As many bytes as the matching send"},
    isa::OperandField{"output", &isa::Receive::output, isa::Access::Writes, isa::Place::Scratchpad}};

template <> inline constexpr auto schema<isa::Instruction> = Schema{
    "instruction",
    Field{"operation", &isa::Instruction::operation},
    Field{"layer", &isa::Instruction::layer}};

template <> inline constexpr auto schema<isa::HostTensor> = Schema{
    "tensor",
    Field{"type", &isa::HostTensor::type},
    Field{"shape", &isa::HostTensor::shape},
    Field{"contents", &isa::HostTensor::contents, "The bytes of a constant"},
    Field{"name", &isa::HostTensor::name, "The model's name for an input, an output or a variable"},
    Field{"scale", &isa::HostTensor::scale, "If not 0, `q` stands for `scale * (q - zero_point)`"},
    Field{"zero_point", &isa::HostTensor::zeroPoint}};

template <> inline constexpr auto schema<isa::Variable> = Schema{
    "variable",
    Field{"tensor", &isa::Variable::tensor, "What a run reads"},
    Field{"next", &isa::Variable::next, "Its value for the next run"},
    Field{"initial", &isa::Variable::initial, "Its bytes at first; zeros without them"}};

template <> inline constexpr auto schema<isa::HostView> = Schema{
    "view",
    Field{"tensor", &isa::HostView::tensor},
    Field{"offset", &isa::HostView::offset, "Elements, as are the strides"},
    Field{"strides", &isa::HostView::strides}};

template <> inline constexpr auto schema<isa::HostCopy> = Schema{
    "host_copy",
    Field{"shape", &isa::HostCopy::shape},
    Field{"from", &isa::HostCopy::from},
    Field{"to", &isa::HostCopy::to}};

template <> inline constexpr auto schema<isa::Upload> = Schema{
    "upload",
    Field{"tensor", &isa::Upload::tensor, "NHWC"},
    Field{"device", &isa::Upload::device},
    Field{"address", &isa::Upload::address, "In DRAM, as [image][line][pixel][row]"},
    Field{"height", &isa::Upload::height, "The pixels written for each image"},
    Field{"width", &isa::Upload::width},
    Field{"window", &isa::Upload::window, "The patch that each pixel takes, as [ky][kx][channel]"},
    Field{"lanes", &isa::Upload::lanes,
          "For each lane of each row, its element of the patch, or -1 for filler"}};

template <> inline constexpr auto schema<isa::Download> = Schema{
    "download",
    Field{"tensor", &isa::Download::tensor, "NHWC"},
    Field{"device", &isa::Download::device},
    Field{"address", &isa::Download::address, "In DRAM, as [image][line][pixel][row]"},
    Field{"height", &isa::Download::height, "The pixels read for each image"},
    Field{"width", &isa::Download::width},
    Field{"top", &isa::Download::top, "Where the first pixel goes in the tensor"},
    Field{"left", &isa::Download::left},
    Field{"lanes", &isa::Download::lanes, "For each lane of each row, its channel, or -1"}};

template <> inline constexpr auto schema<isa::HostCall> = Schema{
    "host_call",
    Field{"source", &isa::HostCall::source, "An MLIR module of tensor ops, with a function main"},
    Field{"inputs", &isa::HostCall::inputs, "Tensors"},
    Field{"outputs", &isa::HostCall::outputs, "Tensors"},
    Field{"program", &isa::HostCall::program, "A host program to run, in place of a source"}};

template <> inline constexpr auto schema<isa::Phase> = Schema{
    "phase",
    Field{"host", &isa::Phase::host},
    Field{"cores", &isa::Phase::cores}};

template <> inline constexpr auto schema<isa::Constant> = Schema{
    "constant",
    Field{"device", &isa::Constant::device},
    Field{"address", &isa::Constant::address, "In DRAM"},
    Field{"contents", &isa::Constant::contents}};

template <> inline constexpr auto schema<isa::Layer> = Schema{
    "layer",
    Field{"name", &isa::Layer::name},
    Field{"kind", &isa::Layer::kind},
    Field{"useful_macs", &isa::Layer::usefulMacs},
    Field{"floor_matrix", &isa::Layer::floorMatrix},
    Field{"floor_vector", &isa::Layer::floorVector},
    Field{"floor_dram", &isa::Layer::floorDram},
    Field{"split", &isa::Layer::split},
    Field{"groups", &isa::Layer::groups},
    Field{"group_inputs", &isa::Layer::groupInputs},
    Field{"group_outputs", &isa::Layer::groupOutputs},
    Field{"tile_columns", &isa::Layer::tileColumns},
    Field{"tile_cells", &isa::Layer::tileCells}};

template <> inline constexpr auto schema<isa::Note> = Schema{
    "note",
    Field{"layer", &isa::Note::layer},
    Field{"text", &isa::Note::text}};

template <> inline constexpr auto schema<isa::MemorySample> = Schema{
    "memory_sample",
    Field{"core", &isa::MemorySample::core},
    Field{"layer", &isa::MemorySample::layer},
    Field{"scratchpad_bytes", &isa::MemorySample::scratchpadBytes}};

template <> inline constexpr auto schema<isa::Program> = Schema{
    "program",
    Field{"target", &isa::Program::target},
    Field{"tensors", &isa::Program::tensors},
    Field{"inputs", &isa::Program::inputs},
    Field{"outputs", &isa::Program::outputs},
    Field{"constants", &isa::Program::constants},
    Field{"dram_bytes", &isa::Program::dramBytes},
    Field{"phases", &isa::Program::phases},
    Field{"layers", &isa::Program::layers},
    Field{"notes", &isa::Program::notes},
    Field{"memory", &isa::Program::memory},
    Field{"host_ops", &isa::Program::hostOps},
    Field{"baseline_cycles", &isa::Program::baselineCycles},
    Field{"host_programs", &isa::Program::hostPrograms},
    Field{"variables", &isa::Program::variables},
    Field{"combines_entries", &isa::Program::combinesEntries}};
// clang-format on

namespace isa {

/// The name of an instruction or a host step in the ISA's text.
template <typename... Ts>
llvm::StringRef mnemonicOf(const std::variant<Ts...> &operation) {
  return std::array{schema<Ts>.name...}[operation.index()];
}

} // namespace isa
} // namespace accel

#endif // ACCEL_ISA_FIELDS_H
