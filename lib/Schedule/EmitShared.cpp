// Emits a depthwise conv on both units. The vector unit takes the first rows, which are the first
// to be ready, and the matrix unit the last, as diagonal tiles. They share the row between by
// lines.
#include "Emit.h"

#include <cmath>

namespace accel::schedule {
namespace {

class SharedEmitter : public LayerEmitter {
public:
  SharedEmitter(StreamBuilder &builder, const Stage::Member &member)
      : LayerEmitter(builder, member), depthwise(*sharableDepthwise(graph, layer)) {}
  void emitTile(Interval lines, Interval columns) override;

private:
  void emitOnVector(const Section &section);
  void emitOnMatrix(const Section &section);

  const isa::Depthwise &depthwise;
  /// The lines of one row by which the matrix unit is behind its share.
  double owed = 0;
};

void SharedEmitter::emitOnVector(const Section &section) {
  isa::Depthwise op = depthwise;
  bindWindow(op.input, op.window, section, output.height);
  finish(op, section);
}

void SharedEmitter::emitOnMatrix(const Section &section) {
  int64_t lanes = graph.target().lanes, slot = accumulatorSlot(graph, layer);
  isa::Matmul matmul = {.input = depthwise.input,
                        .inputZeroPoint = depthwise.inputZeroPoint,
                        .weightType = depthwise.weightType,
                        .format = formatFor(depthwise.weightType),
                        .weightZeroPoint = depthwise.weightZeroPoint};
  // The gate keeps each lane to itself.
  for (int64_t lane = 0; lane < lanes; ++lane)
    matmul.gate.inputs.push_back(static_cast<uint16_t>(lane + 1));
  matmul.gate.outputs = matmul.gate.inputs;
  matmul.weights =
      placeBlock(section.rows.begin, {.layer = index, .rows = section.rows, .isDiagonal = true},
                 layer.window.taps() * lanes * lanes * byteSize(matmul.weightType));
  int32_t width = evenPart(section.columns.size(), slot);
  for (Interval lines : splitEvenly(section.lines, evenPart(section.lines.size(), slot / width)))
    for (Interval columns : splitEvenly(section.columns, width)) {
      Section part = {lines, columns, section.rows};
      matmul.block = part.block();
      bindWindow(matmul.input, matmul.window, part, output.height);
      matmul.output = builder.newBlock(isa::Memory::Accumulators, sumTypeOf(matmul.input.type),
                                       matmul.block, output.core);
      builder.append(matmul);
      finish(isa::Drain{depthwise.output, {}, matmul.output, depthwise.epilogue}, part);
    }
}

void SharedEmitter::emitTile(Interval tileLines, Interval columns) {
  for (Interval lines : splitAtMultiples(tileLines, output.height)) {
    const Target &target = graph.target();
    double share = tiling.matrixShare;
    if (lines.begin >= tiling.tailLine)
      share = 1 / (1 + target.vectorStepsPerCycle *
                           isa::matrixCycles(target, 1, lines.size() * columns.size(),
                                             ElementType::I8) /
                           (lines.size() * columns.size()));
    owed += share * output.rows * lines.size();
    auto [whole, part] =
        std::div(std::clamp(static_cast<int32_t>(std::lround(owed)), 0, output.rows * lines.size()),
                 lines.size());
    owed -= whole * lines.size() + part;
    Interval middle = {output.rows - whole - (part > 0 ? 1 : 0), output.rows - whole};
    for (Interval rows : chunksWithinSegments({0, middle.begin}))
      emitOnVector({lines, columns, rows});
    if (part > 0) {
      emitOnVector({{lines.begin, lines.end - part}, columns, middle});
      emitOnMatrix({{lines.end - part, lines.end}, columns, middle});
    }
    for (int32_t row = middle.end; row < output.rows; ++row)
      emitOnMatrix({lines, columns, {row, row + 1}});
  }
}

} // namespace

std::unique_ptr<LayerEmitter> makeSharedEmitter(StreamBuilder &builder,
                                                const Stage::Member &member) {
  return std::make_unique<SharedEmitter>(builder, member);
}

} // namespace accel::schedule
