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
    isa::NumberField{"channels", &isa::Rotation::channels, isa::Bound::Channels,
          "The channels of a pixel; 0 for a plain read"},
    isa::NumberField{"amount", &isa::Rotation::amount, isa::Bound::Channels,
          "Lane l of row r reads channel ((first_row + r) * lanes + l - amount) mod channels"},
    isa::NumberField{"first_row", &isa::Rotation::firstRow, isa::Bound::Channels,
          "The first row of the rotated pixel to read"}};

template <> inline constexpr auto schema<isa::Operand> = Schema{
    "operand",
    Field{"memory", &isa::Operand::memory},
    Field{"type", &isa::Operand::type},
    isa::NumberField{"address", &isa::Operand::address, isa::Bound::Address,
          "Bytes, as are the strides; all are multiples of the number of lanes"},
    isa::NumberField{"line_stride", &isa::Operand::lineStride,
          isa::Bound::Stride, "From one line of pixels to the next"},
    isa::NumberField{"pixel_stride", &isa::Operand::pixelStride,
          isa::Bound::Stride, "From one pixel of a line to the next"},
    isa::NumberField{"row_stride", &isa::Operand::rowStride,
          isa::Bound::Stride, "From one row of a pixel to the next"},
    isa::NumberField{"ring_lines", &isa::Operand::ringLines, isa::Bound::Count,
          "If not 0, line y lies at (first_line + y) mod ring_lines"},
    isa::NumberField{"first_line", &isa::Operand::firstLine, isa::Bound::Count},
    Field{"rotation", &isa::Operand::rotation, "A read through the shift circuit"}};

template <> inline constexpr auto schema<isa::Block> = Schema{
    "block",
    isa::NumberField{"height", &isa::Block::height, isa::Bound::Count, "Lines"},
    isa::NumberField{"width", &isa::Block::width, isa::Bound::Count, "Pixels in a line"},
    isa::NumberField{"rows", &isa::Block::rows, isa::Bound::Count, "Rows in a pixel"}};

template <> inline constexpr auto schema<isa::WindowAxis> = Schema{
    "window_axis",
    isa::NumberField{"input_size", &isa::WindowAxis::inputSize, isa::Bound::Count,
          "Positions outside [0, input_size) read the pad row"},
    isa::NumberField{"kernel", &isa::WindowAxis::kernel, isa::Bound::Step,
          "Tap k of output p reads position p * stride + k * dilation - pad"},
    isa::NumberField{"stride", &isa::WindowAxis::stride, isa::Bound::Step},
    isa::NumberField{"dilation", &isa::WindowAxis::dilation, isa::Bound::Step},
    isa::NumberField{"pad", &isa::WindowAxis::pad, isa::Bound::Pad}};

template <> inline constexpr auto schema<isa::Window> = Schema{
    "window",
    Field{"y", &isa::Window::y},
    Field{"x", &isa::Window::x},
    Field{"pad_value", &isa::Window::padValue,
          "Every lane of the pad row, before a zero point is subtracted"}};

template <> inline constexpr auto schema<isa::Scale> = Schema{
    "scale",
    isa::NumberField{"address", &isa::Scale::address, isa::Bound::Address,
          "In the scratchpad: an i32 multiplier for each lane, then an i8 shift for each"},
    isa::NumberField{"row_stride", &isa::Scale::rowStride,
          isa::Bound::Stride, "From the parameters of one row to the next"},
    Field{"double_round", &isa::Scale::doubleRound, "TOSA's double rounding"}};

template <> inline constexpr auto schema<isa::Clamp> = Schema{
    "clamp",
    Field{"low", &isa::Clamp::low},
    Field{"high", &isa::Clamp::high},
    Field{"ignore_nan", &isa::Clamp::ignoreNan, "NaN becomes low"}};

template <> inline constexpr auto schema<isa::Epilogue> = Schema{
    "epilogue",
    isa::NumberField{"bias", &isa::Epilogue::bias, isa::Bound::Address,
          "Scratchpad address of a row of the sum's type for each row"},
    Field{"scale", &isa::Epilogue::scale, "Integers only"},
    isa::NumberField{"zero_point", &isa::Epilogue::zeroPoint, isa::Bound::Word,
          "Added; integers only"},
    Field{"clamp", &isa::Epilogue::clamp, "The only step that saturates"},
    isa::NumberField{"table", &isa::Epilogue::table, isa::Bound::Address,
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
    isa::NumberField{"zero_point", &isa::Input::zeroPoint, isa::Bound::Word,
          "An integer becomes scale((value - zero_point) << left_shift)"},
    isa::NumberField{"left_shift", &isa::Input::leftShift, isa::Bound::Shift},
    Field{"scale", &isa::Input::scale}};

template <> inline constexpr auto schema<isa::Matmul> = isa::InstructionSchema{
    "matmul", isa::Unit::Matrix,
    isa::OperandField{"output", &isa::Matmul::output, isa::Access::Writes, isa::Place::Accumulators,
                      "Of the sum's type"},
    Field{"block", &isa::Matmul::block, "The size of the output"},
    isa::OperandField{"input", &isa::Matmul::input, isa::Access::ReadsWindow, isa::Place::Scratchpad},
    Field{"window", &isa::Matmul::window},
    isa::NumberField{"groups", &isa::Matmul::groups, isa::Bound::Count,
          "Each group reads input_rows rows and gives block.rows / groups"},
    isa::NumberField{"input_rows", &isa::Matmul::inputRows, isa::Bound::Count},
    isa::NumberField{"input_zero_point", &isa::Matmul::inputZeroPoint, isa::Bound::Word},
    isa::WeightsField{"weights", &isa::Matmul::weights,
          "Scratchpad address of the tiles, as [output row][ky][kx][input row]"},
    Field{"weight_type", &isa::Matmul::weightType},
    Field{"format", &isa::Matmul::format,
          "quads is [in / 4][out][4 in], input_major [in][out], output_major [out][in]"},
    isa::NumberField{"weight_zero_point", &isa::Matmul::weightZeroPoint, isa::Bound::Word},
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
    isa::NumberField{"input_zero_point", &isa::Depthwise::inputZeroPoint, isa::Bound::Word},
    isa::WeightsField{"weights", &isa::Depthwise::weights,
          "Scratchpad address of the weight rows, as [row][ky][kx]"},
    Field{"weight_type", &isa::Depthwise::weightType},
    isa::NumberField{"weight_zero_point", &isa::Depthwise::weightZeroPoint, isa::Bound::Word},
    Field{"epilogue", &isa::Depthwise::epilogue}};

template <> inline constexpr auto schema<isa::Pool> = isa::InstructionSchema{
    "pool", isa::Unit::Vector,
    Field{"kind", &isa::Pool::kind},
    isa::OperandField{"output", &isa::Pool::output, isa::Access::Writes, isa::Place::OnChip},
    Field{"block", &isa::Pool::block, "The size of the output"},
    isa::OperandField{"input", &isa::Pool::input, isa::Access::ReadsWindow, isa::Place::OnChip},
    Field{"window", &isa::Pool::window},
    isa::NumberField{"input_zero_point", &isa::Pool::inputZeroPoint, isa::Bound::Word},
    isa::OperandField{"resume", &isa::Pool::resume, isa::Access::Reads, isa::Place::OnChip,
                      "Results of an earlier pool, to carry on from"},
    isa::NumberField{"divisor", &isa::Pool::divisor, isa::Bound::Word,
          "Of an average; 0 for the number of taps inside the input"},
    Field{"epilogue", &isa::Pool::epilogue}};

template <> inline constexpr auto schema<isa::Elementwise> = isa::InstructionSchema{
    "elementwise", isa::Unit::Vector,
    Field{"kind", &isa::Elementwise::kind},
    isa::OperandField{"output", &isa::Elementwise::output, isa::Access::Writes, isa::Place::OnChip},
    Field{"block", &isa::Elementwise::block},
    isa::OperandField{"inputs", &isa::Elementwise::inputs, isa::Access::Reads, isa::Place::OnChip,
                      "As many as the kind takes"},
    isa::NumberField{"shift", &isa::Elementwise::shift, isa::Bound::Shift,
          "The rounding right shift of an integer mul"},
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
    isa::NumberField{"peer", &isa::Send::peer, isa::Bound::Core, "The receiving core"},
    Field{"block", &isa::Send::block, "Travels as [line][row][pixel]"},
    isa::OperandField{"input", &isa::Send::input, isa::Access::Reads, isa::Place::OnChip}};

template <> inline constexpr auto schema<isa::Receive> = isa::InstructionSchema{
    "receive", isa::Unit::Receive,
    isa::NumberField{"peer", &isa::Receive::peer, isa::Bound::Core, "The sending core"},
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

template <> inline constexpr auto schema<isa::HostWork> = Schema{
    "host_work",
    Field{"layer", &isa::HostWork::layer},
    Field{"steps", &isa::HostWork::steps},
    Field{"macs", &isa::HostWork::macs, "The steps that are multiply-adds"},
    Field{"bytes", &isa::HostWork::bytes, "What it reads from DRAM and writes there"}};

template <> inline constexpr auto schema<isa::HostCall> = Schema{
    "host_call",
    Field{"source", &isa::HostCall::source, "An MLIR module of tensor ops, with a function main"},
    Field{"inputs", &isa::HostCall::inputs, "Tensors"},
    Field{"outputs", &isa::HostCall::outputs, "Tensors"},
    Field{"program", &isa::HostCall::program, "A host program to run, in place of a source"},
    Field{"work", &isa::HostCall::work, "What it costs. It has no effect on values"}};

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
    Field{"tile_cells", &isa::Layer::tileCells},
    Field{"section", &isa::Layer::section, "The barriers before it, if it lies between two"}};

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
