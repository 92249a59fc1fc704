// Emits the layers of the vector unit: depthwise convs, pools, element-wise ops and selects.
#include "Emit.h"

#include "llvm/ADT/STLExtras.h"

namespace accel::schedule {
namespace {

using isa::Operand;

class VectorEmitter : public LayerEmitter {
public:
  VectorEmitter(StreamBuilder &builder, const Stage::Member &member)
      : LayerEmitter(builder, member), domain(domainOf(graph, layer)),
        chunks(chunksWithinSegments()), partialResults(chunks.size()),
        imageLines(readsLineForLine(graph, layer) ? domain.lines() : domain.height) {}

  void emitTile(Interval lines, Interval columns) override;

private:
  Operand fetchBroadcast(const Input &input, const Section &section);
  void emitLanewise(const Section &section);
  void emitPartOfPool(const Section &section, std::optional<Operand> &partial);
  void emitPoolOfRows(Interval lines, Interval columns);
  void emitSelect(const Section &section);

  const Tensor &domain;
  llvm::SmallVector<Interval> chunks;
  /// For each chunk of a whole-image pool, its result so far.
  std::vector<std::optional<Operand>> partialResults;
  int32_t imageLines;
};

Operand VectorEmitter::fetchBroadcast(const Input &input, const Section &section) {
  const Tensor &shape = graph.shapeOf(input);
  Section read = section;
  if (shape.lines() != domain.lines()) {
    int32_t image = shape.images == 1 ? 0 : section.lines.begin / domain.height;
    int32_t first =
        image * shape.height + (shape.height == 1 ? 0 : section.lines.begin % domain.height);
    read.lines = {first, first + (shape.height == 1 ? 1 : section.lines.size())};
  }
  if (shape.width == 1)
    read.columns = {0, 1};
  Operand operand = builder.fetch(input, read);
  if (read.columns.size() < section.columns.size())
    operand.pixelStride = 0;
  if (read.lines.size() < section.lines.size())
    operand = withLineStride(operand, 0);
  return operand;
}

void VectorEmitter::emitLanewise(const Section &section) {
  isa::Operation operation = std::get<Lanewise>(layer.work).operation;
  if (auto *elementwise = std::get_if<isa::Elementwise>(&operation))
    for (auto [operand, input] : llvm::zip_equal(elementwise->inputs, layer.inputs))
      bind(operand.operand, fetchBroadcast(input, section));
  else if (auto *pool = std::get_if<isa::Pool>(&operation))
    bindWindow(pool->input, pool->window, section, imageLines);
  else if (auto *depthwise = std::get_if<isa::Depthwise>(&operation))
    bindWindow(depthwise->input, depthwise->window, section, imageLines);
  finish(std::move(operation), section);
}

/// Here `section` is a part of the input.
void VectorEmitter::emitPartOfPool(const Section &section, std::optional<Operand> &partial) {
  auto pool = std::get<isa::Pool>(std::get<Lanewise>(layer.work).operation);
  pool.window.y = {section.lines.size(), section.lines.size()};
  pool.window.x = {section.columns.size(), section.columns.size()};
  bind(pool.input, builder.fetch(layer.inputs.front(), section));
  if (section.lines.begin % domain.height != 0 || section.columns.begin != 0)
    pool.resume = partial;
  if (section.lines.end % domain.height == 0 && section.columns.end == domain.width) {
    int32_t image = section.lines.begin / domain.height;
    if (pool.kind == PoolKind::Average)
      pool.divisor = domain.height * domain.width;
    return finish(pool, {{image, image + 1}, {0, 1}, section.rows});
  }
  if (pool.kind == PoolKind::Average)
    pool.kind = PoolKind::Sum;
  pool.block = {1, 1, section.rows.size()};
  pool.epilogue = {};
  if (!partial) {
    ElementType wide = isFloat(pool.input.type) ? ElementType::F32 : ElementType::I32;
    partial = builder.newBlock(isa::Memory::Scratchpad, wide, pool.block, output.core,
                               /*transient=*/false);
  }
  pool.output = *partial;
  builder.append(pool);
}

/// The window slides over the rows as if they were pixels. That leaves one axis for the block.
void VectorEmitter::emitPoolOfRows(Interval lines, Interval columns) {
  Section result = {lines, columns, {0, 1}};
  auto pool = std::get<isa::Pool>(std::get<Lanewise>(layer.work).operation);
  bool byLines = lines.size() < columns.size();
  auto part = [&](Operand operand, int32_t index) {
    if (!byLines)
      return advance(operand, 0, index, 0);
    return withLineStride(advance(operand, index, 0, 0), operand.pixelStride);
  };
  pool.block = {std::max(lines.size(), columns.size()), 1, 1};
  std::optional<Operand> partial;
  for (Interval rows : chunks) {
    Operand input = builder.fetch(layer.inputs.front(), {lines, columns, rows}), written;
    isa::Pool step = pool;
    if (rows == chunks.back()) {
      written = builder.destination(result);
    } else {
      written = partial ? *partial
                        : builder.newBlock(isa::Memory::Scratchpad, output.type, result.block(),
                                           output.core);
    }
    step.window = {{pool.block.height}, {rows.size(), rows.size()}};
    for (int32_t index = 0; index < std::min(lines.size(), columns.size()); ++index) {
      bind(step.input, part(input, index));
      step.input.pixelStride = input.rowStride;
      bind(step.output, part(written, index));
      if (partial)
        step.resume = part(*partial, index);
      builder.append(step);
    }
    partial = written;
  }
  builder.commit(result, *partial);
}

void VectorEmitter::emitSelect(const Section &section) {
  int64_t lanes = graph.target().lanes;
  auto sources = llvm::ArrayRef(std::get<Select>(layer.work).sources)
                     .slice(section.rows.begin * lanes, section.rows.size() * lanes);
  Operand written = builder.destination(section),
          merged = builder.fetch(layer.inputs.front(), section);
  for (auto [number, input] : llvm::drop_begin(llvm::enumerate(layer.inputs))) {
    if (input.from(section.rows.begin).tensor < 0)
      break;
    isa::SelectLanes select = {written, section.block(), merged, builder.fetch(input, section)};
    select.ifClear.type = select.ifSet.type = written.type;
    for (uint8_t source : sources)
      select.mask.push_back(source == number);
    builder.append(std::move(select));
    merged = written;
  }
  builder.commit(section, written);
}

void VectorEmitter::emitTile(Interval tileLines, Interval columns) {
  if (poolsRows(layer))
    return emitPoolOfRows(tileLines, columns);
  for (Interval lines : splitAtMultiples(tileLines, imageLines)) {
    for (auto [rows, partial] : llvm::zip_equal(chunks, partialResults)) {
      if (std::holds_alternative<Select>(layer.work))
        emitSelect({lines, columns, rows});
      else if (poolsWholeImages(graph, layer))
        emitPartOfPool({lines, columns, rows}, partial);
      else
        emitLanewise({lines, columns, rows});
    }
  }
}

} // namespace

std::unique_ptr<LayerEmitter> makeVectorEmitter(StreamBuilder &builder,
                                                const Stage::Member &member) {
  return std::make_unique<VectorEmitter>(builder, member);
}

} // namespace accel::schedule
