// Emits a conv: for each chunk of output rows, its products and then a drain.
#include "Emit.h"

#include "llvm/ADT/STLExtras.h"

#include "llvm/ADT/DenseMap.h"

namespace accel::schedule {
namespace {

using isa::Operand;

class ConvEmitter : public LayerEmitter {
public:
  ConvEmitter(StreamBuilder &builder, const Stage::Member &member);
  size_t countPasses() const override { return passes.size(); }
  void startPass(size_t number, Interval lines) override;
  void emitTile(Interval lines, Interval columns) override;

private:
  struct Chunk {
    Interval rows;
    std::vector<Product> products;
    std::vector<isa::Gate> gates;
    /// The products of all chunks before it.
    int64_t firstKey = 0;
  };

  void setGates();
  void selectMatrix(const Matrix &next);
  isa::Gate gateOf(const Product &product) const;
  int64_t placeWeights(const Product &product, int64_t key);
  void loadFilters(const Product &product, int64_t address);
  void loadMatrix(const Product &product, int64_t address);
  Section inputOf(const Section &section, Interval tapsY, Interval tapsX) const;
  Operand fetch(const Section &tile, const Product &product, const Section &needed);
  void emitProduct(const Section &section, const Product &product, isa::Matmul matmul,
                   const Operand &sums);

  const Conv &conv;
  const Input &input;
  /// The lines of an image, on each side. A conv that reads line for line sees one tall image.
  int32_t outputHeight;
  isa::WindowAxis windowY;
  std::vector<Chunk> chunks;
  /// The chunks of each pass, and of the present one.
  llvm::SmallVector<Interval> passes;
  Interval pass;
  Interval stripe;
  /// That of the latest tile, in a matmul.
  const Matrix *matrix = nullptr;
  /// The parts of the input that this tile has fetched.
  llvm::SmallVector<std::pair<Section, Operand>> fetched;
};

ConvEmitter::ConvEmitter(StreamBuilder &builder, const Stage::Member &member)
    : LayerEmitter(builder, member), conv(std::get<Conv>(layer.work)), input(layer.inputs.front()),
      outputHeight(output.height), windowY(layer.window.y) {
  if (readsLineForLine(graph, layer))
    outputHeight = windowY.inputSize = output.lines();
  int64_t key = 0;
  for (Interval all :
       splitEvenly({0, output.rows}, tiling.passRows ? tiling.passRows : output.rows)) {
    auto first = static_cast<int32_t>(chunks.size());
    for (Interval rows : splitEvenly(all, tiling.rows))
      key += std::ssize(chunks
                            .emplace_back(rows, productsOf(graph, layer, tiling, rows),
                                          std::vector<isa::Gate>(), key)
                            .products);
    passes.push_back({first, static_cast<int32_t>(chunks.size())});
  }
  setGates();
}

void ConvEmitter::startPass(size_t number, Interval lines) {
  pass = passes[number];
  stripe = lines;
  if (number == 0)
    fetched.clear();
  if (tiling.passRows != 0)
    dropHeld();
}

void ConvEmitter::setGates() {
  for (Chunk &chunk : chunks) {
    chunk.gates.clear();
    for (const Product &product : chunk.products)
      chunk.gates.push_back(gateOf(product));
  }
}

void ConvEmitter::selectMatrix(const Matrix &next) {
  const Matrix *last = std::exchange(matrix, &next);
  if (last != matrix)
    dropHeld();
  if (!last || last->inputs != next.inputs)
    setGates();
}

/// Numbers the labels from 1, so that they take few bits.
isa::Gate withSmallLabels(isa::Gate gate) {
  llvm::SmallDenseMap<uint32_t, uint16_t, 32> numbers = {{0, 0}};
  for (uint16_t &label : llvm::concat<uint16_t>(gate.inputs, gate.outputs))
    label = numbers.try_emplace(label, numbers.size()).first->second;
  return gate;
}

isa::Gate ConvEmitter::gateOf(const Product &product) const {
  int64_t lanes = graph.target().lanes;
  auto labels = [&](Interval rows, int64_t (ConvLanes::*groupOf)(int64_t) const) {
    std::vector<uint16_t> result(rows.size() * lanes);
    for (int64_t lane = rows.begin * lanes; uint16_t &label : result) {
      int64_t group = (conv.lanes.*groupOf)(lane++);
      label = group < 0 ? 0 : group % UINT16_MAX + 1;
    }
    return result;
  };
  isa::Gate gate = {labels(product.inputRows, &ConvLanes::inputGroup),
                    labels(product.outputRows, &ConvLanes::outputGroup)};
  if (matrix)
    for (auto [lane, label] : llvm::enumerate(gate.inputs))
      label = std::cmp_less(product.inputRows.begin * lanes + lane, matrix->inputs) ? label : 0;
  size_t inputs = gate.inputs.size() / product.groups,
         outputs = gate.outputs.size() / product.groups;
  for (int32_t group = 0; group < product.groups; ++group) {
    auto in = llvm::ArrayRef(gate.inputs).slice(group * inputs, inputs);
    auto out = llvm::ArrayRef(gate.outputs).slice(group * outputs, outputs);
    if (!llvm::all_equal(in) || !llvm::all_equal(out) || in.front() != out.front())
      return withSmallLabels(std::move(gate));
  }
  return {};
}

/// A tile is one row of as many pixels as there are lanes.
void ConvEmitter::loadMatrix(const Product &product, int64_t address) {
  const Tensor &weights = graph.tensors[conv.computedWeights];
  auto lanes = static_cast<int32_t>(graph.target().lanes);
  int64_t tile = tileBytes(graph, conv), outputRowBytes = product.inputRows.size() * tile;
  Operand from =
      advance(builder.locateInDram(conv.computedWeights), 0, matrix->firstPixel, matrix->firstRow);
  from.type = conv.matmul.weightType;
  Operand to = {isa::Memory::Scratchpad, from.type, address, outputRowBytes,
                graph.rowBytes(weights), tile};
  if (conv.matmul.format == isa::TileFormat::InputMajor) {
    Interval inputs =
        Interval{product.inputRows.begin * lanes, product.inputRows.end * lanes}.intersect(
            {0, matrix->inputs});
    to.rowStride = outputRowBytes;
    return builder.append(isa::Load{to,
                                    {1, inputs.size(), product.outputRows.size()},
                                    advance(from, 0, inputs.begin, product.outputRows.begin)});
  }
  from.lineStride = lanes * from.pixelStride;
  from = advance(from, product.outputRows.begin, 0, product.inputRows.begin);
  auto outputs =
      std::min(static_cast<int32_t>(conv.lanes.outputs.size()) - product.outputRows.begin * lanes,
               product.outputRows.size() * lanes);
  int32_t wholeRows = outputs / lanes, rows = product.inputRows.size();
  if (wholeRows > 0)
    builder.append(isa::Load{to, {wholeRows, lanes, rows}, from});
  if (outputs % lanes != 0)
    builder.append(isa::Load{
        advance(to, wholeRows, 0, 0), {1, outputs % lanes, rows}, advance(from, wholeRows, 0, 0)});
}

/// A conv's computed weights have an image for each output, so a tile is a row of several images.
void ConvEmitter::loadFilters(const Product &product, int64_t address) {
  const Tensor &weights = graph.tensors[conv.computedWeights];
  auto lanes = static_cast<int32_t>(graph.target().lanes);
  int64_t tile = tileBytes(graph, conv);
  for (int32_t row = product.outputRows.begin; row < product.outputRows.end; ++row) {
    isa::Block block = {std::min(lanes, weights.images - row * lanes), product.tapsX.size(),
                        product.inputRows.size()};
    for (int32_t y = product.tapsY.begin; y < product.tapsY.end; ++y) {
      Operand from =
          advance(builder.locateInDram(conv.computedWeights), row * lanes * weights.height + y,
                  product.tapsX.begin, product.inputRows.begin);
      from.lineStride *= weights.height;
      Operand to = {isa::Memory::Scratchpad, weights.type, address, tile / lanes,
                    tile * block.rows,       tile};
      builder.append(isa::Load{to, block, from});
      address += tile * block.rows * block.width;
    }
  }
}

int64_t ConvEmitter::placeWeights(const Product &product, int64_t key) {
  int64_t size = product.tiles() * tileBytes(graph, conv);
  if (conv.computedWeights < 0)
    return placeBlock(key, {0, index, product.outputRows, product}, size);
  return place(key, size, [&](int64_t address) {
    if (matrix)
      loadMatrix(product, address);
    else
      loadFilters(product, address);
  });
}

/// The pixels of the input that some taps of `section` read.
Section ConvEmitter::inputOf(const Section &section, Interval tapsY, Interval tapsX) const {
  Section needed = {{}, partOf(layer.window.x, section.columns, tapsX).inputs, {}};
  for (Interval lines : splitAtMultiples(section.lines, outputHeight))
    needed.lines = needed.lines.hull(partOfImage(windowY, outputHeight, lines, tapsY).inputs);
  return needed;
}

/// The input from the corner of `needed` on, which is a part of what `product` reads for `tile`.
Operand ConvEmitter::fetch(const Section &tile, const Product &product, const Section &needed) {
  Section section;
  if (tiling.limits.streamInput) {
    section = inputOf(tile, product.tapsY, product.tapsX);
    section.rows = product.inputRows;
  } else {
    section = inputOf(tiling.holdsInput ? Section{stripe, {0, output.width}} : tile,
                      {0, windowY.kernel}, {0, layer.window.x.kernel});
    for (Segment segment : input.segments)
      if (section.rows.end <= product.inputRows.begin)
        section.rows = {section.rows.end, section.rows.end + segment.rows};
  }
  auto *entry = llvm::find_if(fetched, [&](const auto &known) { return known.first == section; });
  if (entry == fetched.end()) {
    if (tiling.limits.streamInput)
      fetched.clear();
    entry = &fetched.emplace_back(section, builder.fetch(input, section));
  }
  if (needed.block().pixels() == 0)
    return entry->second;
  return advance(entry->second, needed.lines.begin - section.lines.begin,
                 needed.columns.begin - section.columns.begin,
                 product.inputRows.begin - section.rows.begin);
}

void ConvEmitter::emitProduct(const Section &section, const Product &product, isa::Matmul matmul,
                              const Operand &sums) {
  matmul.groups = product.groups;
  matmul.inputRows = product.groupInputRows();
  matmul.accumulate = product.accumulate;
  matmul.window = {
      {}, partOf(layer.window.x, section.columns, product.tapsX).window, layer.window.padValue};
  for (Interval lines : splitAtMultiples(section.lines, outputHeight)) {
    Section part = {lines, section.columns, product.outputRows};
    matmul.block = part.block();
    matmul.window.y = partOfImage(windowY, outputHeight, lines, product.tapsY).window;
    bind(matmul.input, fetch(section, product, inputOf(part, product.tapsY, product.tapsX)));
    matmul.output = advance(sums, lines.begin - section.lines.begin, 0,
                            product.outputRows.begin - section.rows.begin);
    builder.append(matmul);
  }
}

void ConvEmitter::emitTile(Interval lines, Interval columns) {
  if (!conv.matrices.empty())
    selectMatrix(matrixAt(conv.matrices, lines.begin));
  if (!tiling.holdsInput)
    fetched.clear();
  for (const Chunk &chunk : llvm::ArrayRef(chunks).slice(pass.begin, pass.size())) {
    int64_t key = chunk.firstKey;
    Section section = {lines, columns, chunk.rows};
    Operand sums = builder.newBlock(isa::Memory::Accumulators, conv.matmul.output.type,
                                    section.block(), output.core);
    for (auto [product, gate] : llvm::zip_equal(chunk.products, chunk.gates)) {
      isa::Matmul matmul = conv.matmul;
      matmul.gate = gate;
      matmul.weights = placeWeights(product, key++);
      emitProduct(section, product, std::move(matmul), sums);
    }
    isa::Drain drain = conv.drain;
    drain.input = sums;
    finish(drain, section);
  }
}

} // namespace

std::unique_ptr<LayerEmitter> makeConvEmitter(StreamBuilder &builder, const Stage::Member &member) {
  return std::make_unique<ConvEmitter>(builder, member);
}

} // namespace accel::schedule
