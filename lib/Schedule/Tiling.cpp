#include "Tiling.h"
#include "accel/ISA/Binary.h"
#include "accel/Target/Tuning.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

namespace accel::schedule {

int64_t accumulatorSlot(const Graph &graph, const Layer &layer) {
  ElementType sums =
      isLanewise<isa::Depthwise>(layer)
          ? sumTypeOf(std::get<isa::Depthwise>(std::get<Lanewise>(layer.work).operation).input.type)
          : std::get<Conv>(layer.work).matmul.output.type;
  int64_t rows = graph.target().deviceOf(graph.outputOf(layer).core).accumulatorBytes /
                 (graph.target().lanes * byteSize(sums));
  return std::max<int64_t>(rows / 2, 1);
}

const isa::Depthwise *sharableDepthwise(const Graph &graph, const Layer &layer) {
  if (!isLanewise<isa::Depthwise>(layer) || layer.window.taps() == 1 ||
      accumulatorSlot(graph, layer) == 1)
    return nullptr;
  return &std::get<isa::Depthwise>(std::get<Lanewise>(layer.work).operation);
}

int64_t tileBytes(const Graph &graph, const Conv &conv) {
  return graph.target().lanes * graph.target().lanes * byteSize(conv.matmul.weightType);
}

int64_t parameterBytes(const Layer &layer, int32_t rows) {
  int64_t bytes = 0;
  for (const Parameter &parameter : layer.parameters)
    bytes += parameter.bytesOf(rows);
  return bytes;
}

int64_t inputBlockBytes(const Graph &graph, const Input &input, const isa::Window &window,
                        const Tiling &tiling) {
  const Tensor &shape = graph.shapeOf(input);
  int64_t lines = std::min<int64_t>(reach(window.y, tiling.lines), shape.lines());
  int64_t columns = std::min<int64_t>(reach(window.x, tiling.columns), shape.width);
  int64_t rows = input.rotation.channels != 0 ? input.segments.front().rows : 1;
  return lines * columns * rows * graph.rowBytes(shape);
}

/// The most bytes that one row of any operand of a tile takes.
static int64_t widestBlock(const Graph &graph, const Layer &layer, const Tiling &tiling) {
  int64_t bytes = tiling.pixels() * graph.rowBytes(graph.outputOf(layer));
  if (std::holds_alternative<Move>(layer.work))
    return bytes;
  isa::Window window = poolsWholeImages(graph, layer) ? isa::Window{} : layer.window;
  for (const Input &input : layer.inputs)
    bytes = std::max(bytes, inputBlockBytes(graph, input, window, tiling));
  return bytes;
}

static void shapeTile(Tiling &tiling, const Tensor &domain, int64_t pixels, bool square = false) {
  // A square tile is a little wider than high, as a line lies together in DRAM.
  int64_t lines =
      square ? std::clamp<int64_t>(std::llround(std::sqrt(pixels / 2)), 1, tiling.limits.lines) : 1;
  tiling.columns = evenPart(domain.width, pixels / lines);
  tiling.lines = evenPart(tiling.limits.lines, pixels / tiling.columns);
}

/// Halves the tile until one row of each operand fits a piece, or until that no longer helps.
static void shrinkToPiece(const Graph &graph, const Layer &layer, Tiling &tiling) {
  Tiling least = tiling;
  least.lines = least.columns = 1;
  int64_t most = std::max(tiling.limits.pieceBytes, widestBlock(graph, layer, least));
  while (widestBlock(graph, layer, tiling) > most) {
    int32_t &side = tiling.lines > 1 ? tiling.lines : tiling.columns;
    side = ceilDiv(side, 2);
  }
}

/// The most rows that an instruction's mask may have, or each side of its gate.
static int64_t mostListedRows(const Graph &graph, const Layer &layer) {
  int64_t bits = std::holds_alternative<Select>(layer.work) ? 1 : 0;
  if (const auto *conv = std::get_if<Conv>(&layer.work))
    bits = 2 * std::bit_width(std::min<uint64_t>(conv->lanes.groups, UINT16_MAX));
  return bits == 0 ? INT32_MAX : isa::maxLaneListBits / (bits * graph.target().lanes);
}

Tiling chooseTiling(const Graph &graph, const Layer &layer, const TilingLimits &limits) {
  const Tensor &output = graph.outputOf(layer), &domain = domainOf(graph, layer);
  const auto *conv = std::get_if<Conv>(&layer.work);
  Tiling tiling;
  tiling.limits = limits;
  if (conv && !conv->matrices.empty())
    tiling.limits.lines = std::min(limits.lines, conv->matrices.front().lines.size());
  int64_t piece = limits.pieceBytes, piecePixels = piece / graph.rowBytes(output);
  int64_t rows = 0;
  if (conv) {
    int64_t slot = accumulatorSlot(graph, layer);
    slot *= limits.fillsAccumulators && slot > 1 ? 2 : 1;
    if (limits.streamInput && limits.pixels == 0)
      piecePixels /= std::min(tuning::fewRows, output.rows);
    shapeTile(tiling, domain,
              std::min<int64_t>({slot, piecePixels, limits.pixels ? limits.pixels : slot}),
              limits.pixels != 0 && reach(layer.window.y, 1) > layer.window.y.stride);
    if (limits.streamInput)
      shrinkToPiece(graph, layer, tiling);
    int64_t rowWeights =
        std::ssize(conv->tiles.front()) * layer.window.taps() * tileBytes(graph, *conv);
    rows = std::min(
        {slot / tiling.pixels(), piece / (tiling.pixels() * graph.rowBytes(output)),
         limits.streamInput && limits.pixels != 0
             ? slot
             : std::max<int64_t>(tuning::fewRows, piece / std::max<int64_t>(rowWeights, 1))});
  } else {
    shapeTile(tiling, domain, piecePixels);
    shrinkToPiece(graph, layer, tiling);
    rows = piece / widestBlock(graph, layer, tiling);
  }
  if (int64_t rowParameters = parameterBytes(layer, 1) - parameterBytes(layer, 0))
    rows = std::min(rows, piece / 2 / rowParameters);
  if (limits.pipelineRows && !poolsRows(layer))
    rows = std::min<int64_t>(rows, ceilDiv(output.rows, limits.style->chunks));
  if (isLanewise<isa::Depthwise>(layer))
    rows = std::min<int64_t>(rows, limits.style->mostDepthwiseSteps /
                                       (tiling.pixels() * layer.window.taps()));
  tiling.rows = evenPart(rowsOf(graph, layer), std::min(rows, mostListedRows(graph, layer)));
  return tiling;
}

/// The runs of `rows` that are consecutive in one tensor.
static llvm::SmallVector<Interval> addressableRuns(const Input &input,
                                                   llvm::ArrayRef<int32_t> rows) {
  llvm::SmallVector<Interval> runs;
  int32_t segmentEnd = 0;
  for (int32_t row : rows) {
    if (!runs.empty() && runs.back().end == row && row < segmentEnd) {
      ++runs.back().end;
      continue;
    }
    runs.push_back({row, row + 1});
    segmentEnd = row + input.from(row).rows;
  }
  return runs;
}

/// The input rows of the products for some output rows. Eager ones follow the order in which each
/// tensor's rows are made, and take those of this core before those that cross a link.
static llvm::SmallVector<Interval> inputPartsOf(const Graph &graph, const Input &input,
                                                llvm::ArrayRef<int32_t> rows, int32_t most,
                                                bool eager) {
  auto tensorOf = [&](Interval part) -> const Tensor & {
    return graph.tensors[input.from(part.begin).tensor];
  };
  llvm::SmallVector<Interval> parts;
  for (Interval run : addressableRuns(input, rows))
    parts.append(splitEvenly(
        run, eager ? std::min(most, ceilDiv(tensorOf(run).rows, tuning::fewRows)) : most));
  auto arrival = [&](Interval part) {
    const Tensor &tensor = tensorOf(part);
    bool isMoved =
        tensor.producer >= 0 && std::holds_alternative<Move>(graph.layers[tensor.producer].work);
    return std::tuple(isMoved, 1.0 * (input.from(part.begin).firstRow + part.size()) / tensor.rows,
                      part.begin);
  };
  if (eager)
    llvm::sort(parts, [&](Interval a, Interval b) { return arrival(a) < arrival(b); });
  return parts;
}

/// The most output rows, input rows and taps that one product may have.
struct ProductSize {
  int32_t outputRows, inputRows, tapsY, tapsX;
};

static ProductSize largestProduct(const Graph &graph, const Layer &layer, const Tiling &tiling,
                                  int32_t outputRows) {
  const Conv &conv = std::get<Conv>(layer.work);
  // A shift matrix is a product of its own, so that equal ones are stored once.
  int64_t piece = tiling.limits.pieceBytes;
  int64_t tiles = conv.matmul.movesData ? 1 : piece / tileBytes(graph, conv);
  auto take = [&](int32_t wanted) {
    int32_t taken = evenPart(wanted, tiles);
    tiles /= taken;
    return taken;
  };
  isa::Window window = layer.window;
  window.x.kernel = take(window.x.kernel);
  window.y.kernel = take(window.y.kernel);
  ProductSize size = {take(outputRows), 1, 1, 1};
  if (tiling.limits.streamInput) {
    auto block = [&] { return inputBlockBytes(graph, layer.inputs.front(), window, tiling); };
    for (int32_t *kernel : {&window.y.kernel, &window.x.kernel})
      if (block() > piece)
        *kernel = 1;
    tiles = std::min(tiles, piece / block());
  }
  size.inputRows =
      static_cast<int32_t>(std::clamp<int64_t>(tiles, 1, mostListedRows(graph, layer)));
  size.tapsY = window.y.kernel;
  size.tapsX = window.x.kernel;
  return size;
}

/// Makes `next` one more group of `product`, if it is the next block on the same diagonal.
static bool appendGroup(Product &product, const Product &next, const Input &input,
                        int64_t mostTiles, int64_t mostRows) {
  if (next.outputRows.begin != product.outputRows.end ||
      next.inputRows.begin != product.inputRows.end ||
      next.outputRows.size() * product.groups != product.outputRows.size() ||
      next.inputRows.size() != product.groupInputRows() || next.tapsY != product.tapsY ||
      next.tapsX != product.tapsX || next.accumulate != product.accumulate ||
      product.tiles() + next.tiles() > mostTiles ||
      next.inputRows.end - product.inputRows.begin > mostRows ||
      input.from(product.inputRows.begin).rows < next.inputRows.end - product.inputRows.begin)
    return false;
  ++product.groups;
  product.outputRows.end = next.outputRows.end;
  product.inputRows.end = next.inputRows.end;
  return true;
}

std::vector<Product> productsOf(const Graph &graph, const Layer &layer, const Tiling &tiling,
                                Interval rows) {
  const Conv &conv = std::get<Conv>(layer.work);
  const Input &input = layer.inputs.front();
  int64_t mostTiles = conv.matmul.movesData || tiling.limits.streamInput
                          ? 1
                          : tiling.limits.pieceBytes / tileBytes(graph, conv);
  std::vector<Product> products;
  for (Interval alike = {0, rows.begin}; alike.end < rows.end;) {
    alike = {alike.end, alike.end + 1};
    while (alike.end < rows.end && conv.tiles[alike.end] == conv.tiles[alike.begin])
      ++alike.end;
    ProductSize size = largestProduct(graph, layer, tiling, alike.size());
    bool accumulate = false;
    for (Interval inputRows : inputPartsOf(graph, input, conv.tiles[alike.begin], size.inputRows,
                                           rows.begin < tiling.eagerRows))
      for (Interval tapsY : splitEvenly({0, layer.window.y.kernel}, size.tapsY))
        for (Interval tapsX : splitEvenly({0, layer.window.x.kernel}, size.tapsX)) {
          for (Interval outputRows : splitEvenly(alike, size.outputRows)) {
            Product next = {outputRows, 1, inputRows, tapsY, tapsX, accumulate};
            if (products.empty() ||
                !appendGroup(products.back(), next, input, mostTiles, mostListedRows(graph, layer)))
              products.push_back(next);
          }
          accumulate = true;
        }
  }
  return products;
}

} // namespace accel::schedule
