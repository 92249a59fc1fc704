// A compiled program: instructions for each core, constants, and the host's part of the work.
#ifndef ACCEL_ISA_PROGRAM_H
#define ACCEL_ISA_PROGRAM_H

#include "accel/ISA/Instruction.h"
#include "accel/Support/Target.h"

#include "llvm/ADT/ArrayRef.h"

#include <memory>
#include <string>

namespace accel::isa {

/// Immutable bytes, and whatever keeps them alive: a buffer, or a mapped file.
struct Bytes {
  llvm::ArrayRef<uint8_t> data;
  std::shared_ptr<const void> owner;

  static Bytes own(std::vector<uint8_t> bytes) {
    auto owner = std::make_shared<const std::vector<uint8_t>>(std::move(bytes));
    return {*owner, owner};
  }
};

/// A dense, row-major array in the host's memory.
struct HostTensor {
  ElementType type = ElementType::I8;
  std::vector<int64_t> shape;
  /// The contents of a constant; empty otherwise.
  Bytes contents;
  /// What the model calls an input or an output, if it says.
  std::string name;
  /// If the scale is not zero, an element `q` stands for `scale * (q - zeroPoint)`.
  double scale = 0;
  int64_t zeroPoint = 0;
};

/// A tensor that keeps its value from one run to the next.
struct Variable {
  /// The tensor that a run reads. When the run has finished, it gets the value of `next`.
  int32_t tensor = 0;
  int32_t next = 0;
  /// Its value before the first run and after a reset. Empty for zeros.
  Bytes initial;
};

/// Elements of a host tensor. The offset and the strides count elements.
struct HostView {
  int32_t tensor = 0;
  int64_t offset = 0;
  std::vector<int64_t> strides;
};

/// Copies elements between host tensors whose elements have the same size.
struct HostCopy {
  std::vector<int64_t> shape;
  HostView from;
  HostView to;
};

/// Writes an NHWC host tensor to a device's DRAM as dense rows, [image][line][pixel][row].
struct Upload {
  int32_t tensor = 0;
  int32_t device = 0;
  int64_t address = 0;
  /// The pixels written for each image.
  int32_t height = 1;
  int32_t width = 1;
  /// The patch of the tensor that each of them takes, as [ky][kx][channel]. A 1x1 window unrolls
  /// nothing, and a negative pad skips pixels.
  Window window;
  /// For each lane of each row, its element of the patch, or -1 for filler.
  std::vector<int32_t> lanes;
};

/// Reads dense rows, [image][line][pixel][row], from a device's DRAM into an NHWC host tensor.
struct Download {
  int32_t tensor = 0;
  int32_t device = 0;
  int64_t address = 0;
  /// The pixels read for each image, and where the first goes in the tensor.
  int32_t height = 1;
  int32_t width = 1;
  int32_t top = 0;
  int32_t left = 0;
  /// For each lane of each row, the channel that it goes to, or -1.
  std::vector<int32_t> lanes;
};

/// The bytes of DRAM that an upload or a download covers.
template <typename Step>
int64_t dramBytesOf(const Step &step, const isa::HostTensor &tensor) {
  return tensor.shape[0] * step.height * step.width * static_cast<int64_t>(step.lanes.size()) *
         byteSize(tensor.type);
}

/// What the ops of one layer in a host call cost.
struct HostWork {
  /// Index into the program's layers, or -1.
  int32_t layer = -1;
  int64_t steps = 0;
  /// The steps that are multiply-adds.
  int64_t macs = 0;
  /// Of the call's operands and results.
  int64_t bytes = 0;
};

/// Runs ops that the machine cannot: either `source` or `program`, from `inputs` to `outputs`.
struct HostCall {
  /// An MLIR module of tensor ops, with a function `main`.
  std::string source;
  std::vector<int32_t> inputs;
  std::vector<int32_t> outputs;
  /// An index into `Program::hostPrograms`.
  std::optional<int32_t> program;
  /// Without any, the call is priced by the sizes of its tensors.
  std::vector<HostWork> work;
};

using HostStep = std::variant<HostCopy, Upload, Download, HostCall>;

/// The host's steps, then the instructions of each core. A phase starts when the one before it has
/// finished on every core. Memories keep their contents.
struct Phase {
  std::vector<HostStep> host;
  /// One list for each core of the target, or none.
  std::vector<std::vector<Instruction>> cores;
};

/// Bytes that are in the DRAM of `device` at cycle 0.
struct Constant {
  int32_t device = 0;
  int64_t address = 0;
  Bytes contents;
};

/// A layer of the source model, for statistics.
struct Layer {
  std::string name;
  /// One of those that docs/running.md lists, such as "conv" or "softmax".
  std::string kind;
  /// Multiply-adds of the source's conv or matmul.
  int64_t usefulMacs = 0;
  /// The least time that the layer could take on each of three resources of one core.
  double floorMatrix = 0;
  double floorVector = 0;
  double floorDram = 0;
  /// How the layer is split over cores, in words; empty on one core.
  std::string split;
  /// For a conv, its trained groups and their widths.
  int64_t groups = 0;
  int64_t groupInputs = 0;
  int64_t groupOutputs = 0;
  /// For a conv, the live cells in each tile of one tap, as [output row][input row].
  int64_t tileColumns = 0;
  std::vector<int32_t> tileCells;
  /// If it must run between two barriers, the number of those before it; else -1. A barrier is a
  /// pool over a whole map, of which all that follows needs every channel.
  int32_t section = -1;
};

/// Whether a layer of this kind is made of steps of several kinds, around a reduction of channels.
inline bool combinesChannels(std::string_view kind) {
  return kind == "reduce" || kind == "softmax" || kind.ends_with("norm");
}

/// A decision of the compiler, for the report.
struct Note {
  std::string layer;
  std::string text;
};

/// The most scratchpad bytes that a core holds at once while `layer` runs.
struct MemorySample {
  int32_t core = 0;
  int32_t layer = 0;
  int64_t scratchpadBytes = 0;
};

struct Program {
  Target target;
  std::vector<HostTensor> tensors;
  /// The tensors that are the arguments and the results of the source function.
  std::vector<int32_t> inputs;
  std::vector<int32_t> outputs;
  std::vector<Constant> constants;
  /// The bytes of DRAM that the program uses on each device, from address 0.
  std::vector<int64_t> dramBytes;
  std::vector<Phase> phases;

  std::vector<Layer> layers;
  std::vector<Note> notes;
  std::vector<MemorySample> memory;
  /// The number of source ops that fall back to the host.
  int64_t hostOps = 0;
  /// The cycles of the same model at -O0, if the compiler measured them; else zero.
  int64_t baselineCycles = 0;
  /// Host segments as programs for `ref16`, which the host interprets. They make no
  /// host calls themselves.
  std::vector<Program> hostPrograms;
  std::vector<Variable> variables;
  /// Whether the model combines the entries along its inputs' first axis, whose size was open. More
  /// entries are then not more runs.
  bool combinesEntries = false;
};

} // namespace accel::isa

#endif // ACCEL_ISA_PROGRAM_H
