// Emits a move: each rectangle by the vector unit, the DMA or a link, as its source lies.
#include "Emit.h"

namespace accel::schedule {
namespace {

using isa::Operand;

class MoveEmitter : public LayerEmitter {
public:
  MoveEmitter(StreamBuilder &builder, const Stage::Member &member)
      : LayerEmitter(builder, member), chunks(chunksWithinSegments()) {}

  void emitTile(Interval lines, Interval columns) override;

private:
  void emitRectangle(const Move::Rectangle &rectangle, const Section &section,
                     const Operand &written);
  void copy(const Operand &from, int32_t fromCore, const Operand &to, const isa::Block &block);
  void fill(const Operand &to, const isa::Block &block);

  llvm::SmallVector<Interval> chunks;
};

void MoveEmitter::copy(const Operand &from, int32_t fromCore, const Operand &to,
                       const isa::Block &block) {
  if (fromCore != output.core) {
    builder.append(isa::Send{output.core, block, builder.onChip(from, block, fromCore)}, fromCore);
    builder.append(isa::Receive{fromCore, block, to});
  } else if (from.memory == isa::Memory::Dram) {
    builder.append(isa::Load{to, block, from});
  } else {
    builder.append(isa::Elementwise{ElementwiseKind::Copy, to, block, {{from}}});
  }
}

/// A pool over nothing but the pad row.
void MoveEmitter::fill(const Operand &to, const isa::Block &block) {
  builder.append(isa::Pool{PoolKind::Max, to, block, to, {{0}, {0}, layer.window.padValue}});
}

void MoveEmitter::emitRectangle(const Move::Rectangle &rectangle, const Section &section,
                                const Operand &written) {
  Interval lines = rectangle.lines.intersect(section.lines);
  Interval steps = Interval{ceilDiv(section.columns.begin - rectangle.column, rectangle.columnStep),
                            ceilDiv(section.columns.end - rectangle.column, rectangle.columnStep)}
                       .intersect({0, rectangle.columns});
  if (lines.empty() || steps.empty())
    return;
  int32_t column = rectangle.column + steps.begin * rectangle.columnStep;
  Operand to =
      advance(written, lines.begin - section.lines.begin, column - section.columns.begin, 0);
  to.pixelStride *= rectangle.columnStep;
  if (rectangle.input < 0)
    return fill(to, {lines.size(), steps.size(), section.rows.size()});

  Segment segment = layer.inputs[rectangle.input].from(section.rows.begin);
  Operand source = builder.locate(segment.tensor);
  source.type = to.type;
  auto strideOf = [&](Move::Pixel step) {
    return step.line * source.lineStride + step.column * source.pixelStride;
  };
  // A ring wraps only under an operand that steps from each line to the next.
  bool lineByLine = rectangle.perLine == Move::Pixel{1, 0};
  bool atOnce = lineByLine || rectangle.perLine.line == 0 || source.ringLines == 0;
  for (Interval part : splitEvenly(lines, atOnce ? lines.size() : 1)) {
    Move::Pixel first = rectangle.at(part.begin - rectangle.lines.begin, steps.begin);
    Operand from = advance(source, first.line, first.column, segment.firstRow);
    from.pixelStride = strideOf(rectangle.perColumn);
    if (!lineByLine)
      from = withLineStride(from, strideOf(rectangle.perLine));
    copy(from, graph.tensors[segment.tensor].core, advance(to, part.begin - lines.begin, 0, 0),
         {part.size(), steps.size(), section.rows.size()});
  }
}

void MoveEmitter::emitTile(Interval lines, Interval columns) {
  for (Interval rows : chunks) {
    Section section = {lines, columns, rows};
    Operand written = builder.destination(section);
    for (const Move::Rectangle &rectangle : std::get<Move>(layer.work).rectangles)
      emitRectangle(rectangle, section, written);
    builder.commit(section, written);
  }
}

} // namespace

std::unique_ptr<LayerEmitter> makeMoveEmitter(StreamBuilder &builder, const Stage::Member &member) {
  return std::make_unique<MoveEmitter>(builder, member);
}

} // namespace accel::schedule
