// Lays weights and parameters out in DRAM.
#include "Allocate.h"

#include "accel/Support/StridedCopy.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace accel::schedule {
namespace {

/// A multiple of any target's lanes, and of this one's bursts.
int64_t alignmentOfConstants(const Target &target) {
  return std::max<int64_t>(256, target.dramBurstBytes);
}

/// Writes the tiles of `product` from `trained`, whose elements have `size` bytes. Every byte of
/// an inserted cell is `inserted`.
void writeTiles(const Graph &graph, const Layer &layer, const Product &product,
                const uint8_t *trained, int64_t size, uint8_t inserted, uint8_t *tiles) {
  const Conv &conv = std::get<Conv>(layer.work);
  int64_t lanes = graph.target().lanes, inputs = product.groupInputRows() * lanes;
  int32_t groupRows = product.outputRows.size() / product.groups;
  // A tile has the inputs outermost, in runs of four or of one; one-byte runs of four move at once.
  int64_t run = conv.matmul.format == isa::TileFormat::Quads ? 4 : 1;
  int64_t unit = size == 1 ? run : size, units = run * size / unit;
  std::vector<uint8_t> cells(lanes * inputs * size);
  for (int32_t row = 0; row < product.outputRows.size(); ++row) {
    int64_t firstInput = product.inputRows.begin * lanes + row / groupRows * inputs;
    for (int32_t y = product.tapsY.begin; y < product.tapsY.end; ++y) {
      for (int32_t x = product.tapsX.begin; x < product.tapsX.end; ++x, tiles += cells.size()) {
        llvm::fill(cells, inserted);
        arrangeWeights(conv.lanes, trained, layer.window.taps(), size,
                       {y * layer.window.x.kernel + x, (product.outputRows.begin + row) * lanes,
                        lanes, firstInput, inputs},
                       cells.data(), inputs);
        stridedCopy({units, inputs / run, lanes}, unit, cells.data(),
                    {1, units, inputs / run * units}, tiles, {1, lanes * units, units});
      }
    }
  }
}

void writeDiagonalTiles(const Graph &graph, const Layer &layer, int32_t row, uint8_t *tiles) {
  const isa::Depthwise &depthwise = *sharableDepthwise(graph, layer);
  const Parameter &weights = layer.parameters[depthwise.weights];
  int64_t lanes = graph.target().lanes, size = byteSize(depthwise.weightType);
  int64_t run = formatFor(depthwise.weightType) == isa::TileFormat::Quads ? 4 : 1;
  std::fill_n(tiles, weights.rowBytes * lanes, depthwise.weightZeroPoint);
  for (int64_t tap = 0; tap < layer.window.taps(); ++tap)
    for (int64_t lane = 0; lane < lanes; ++lane)
      std::copy_n(&weights.bytes[row * weights.rowBytes + (tap * lanes + lane) * size], size,
                  tiles +
                      ((tap * lanes + lane - lane % run) * lanes + lane * run + lane % run) * size);
}

void writeBlock(const Graph &graph, const ParameterBlock &block, uint8_t *bytes) {
  const Layer &layer = graph.layers[block.layer];
  if (block.isDiagonal)
    return writeDiagonalTiles(graph, layer, block.rows.begin, bytes);
  if (block.product) {
    const Conv &conv = std::get<Conv>(layer.work);
    return writeTiles(graph, layer, *block.product, conv.constantWeights.data.data(),
                      byteSize(conv.matmul.weightType), conv.matmul.weightZeroPoint, bytes);
  }
  for (const Parameter &parameter : layer.parameters)
    bytes = std::copy_n(parameter.bytes.data() + block.rows.begin * parameter.rowBytes,
                        parameter.bytesOf(block.rows.size()), bytes);
}

/// Weights that the host provides are arranged as constants are, but by their indices.
isa::Upload uploadOf(const Graph &graph, const ParameterBlock &block, const Product &product,
                     std::vector<int32_t> &indices) {
  const Layer &layer = graph.layers[block.layer];
  isa::Upload upload = {std::get<Conv>(layer.work).hostWeights};
  while (std::ssize(indices) < graph.program.tensors[upload.tensor].shape.back())
    indices.push_back(static_cast<int32_t>(indices.size()));
  upload.lanes.resize(product.tiles() * graph.target().lanes * graph.target().lanes);
  writeTiles(graph, layer, product, reinterpret_cast<const uint8_t *>(indices.data()),
             sizeof(int32_t), 0xff, reinterpret_cast<uint8_t *>(upload.lanes.data()));
  return upload;
}

/// The constant bytes of one device.
class Image {
public:
  /// `capacity` bytes are enough, so that they never move.
  Image(int64_t base, int64_t capacity) : base(base) { bytes.reserve(capacity); }

  /// Returns the address of the `size` bytes that `write` gives.
  int64_t add(int64_t size, llvm::function_ref<void(uint8_t *)> write) {
    int64_t offset = std::ssize(bytes);
    bytes.resize(offset + size);
    write(&bytes[offset]);
    auto [known, isNew] = offsets.try_emplace(llvm::toStringRef(bytes).drop_front(offset), offset);
    if (!isNew)
      bytes.resize(offset);
    return base + known->second;
  }

  int64_t base;
  std::vector<uint8_t> bytes;

private:
  llvm::DenseMap<llvm::StringRef, int64_t> offsets;
};

} // namespace

std::vector<int64_t> dramWithConstants(const Target &target, const Stream &stream,
                                       std::vector<int64_t> used) {
  for (int64_t &bytes : used)
    bytes += alignmentOfConstants(target);
  for (const Buffer &buffer : stream.buffers)
    used[target.deviceIndexOf(buffer.core)] += buffer.constant ? buffer.size : 0;
  return used;
}

void placeConstants(const Graph &graph, Stream &stream, isa::Program &program) {
  struct Item {
    Buffer *buffer;
    const ParameterBlock *block;
    llvm::ArrayRef<uint8_t> contents;
  };
  std::vector<std::vector<Item>> devices(program.dramBytes.size());
  auto deviceOf = [&](const Buffer &buffer) { return graph.target().deviceIndexOf(buffer.core); };
  std::vector<int32_t> indices;
  for (const ParameterBlock &block : stream.parameters) {
    Buffer &buffer = stream.buffers[block.buffer];
    const Layer &layer = graph.layers[block.layer];
    if (!block.product || std::get<Conv>(layer.work).hostWeights < 0) {
      devices[deviceOf(buffer)].push_back({&buffer, &block, {}});
      continue;
    }
    int64_t &used = program.dramBytes[deviceOf(buffer)];
    isa::Upload upload = uploadOf(graph, block, *block.product, indices);
    upload.device = static_cast<int32_t>(deviceOf(buffer));
    upload.address = buffer.address = std::exchange(used, used + buffer.size);
    program.phases[layer.phase].host.emplace_back(std::move(upload));
  }
  for (auto [tensor, index] : llvm::zip_equal(graph.tensors, stream.dramBuffers))
    if (!tensor.constant.data.empty())
      devices[deviceOf(stream.buffers[index])].push_back(
          {&stream.buffers[index], nullptr, tensor.constant.data});

  for (auto [device, items, used] : llvm::enumerate(devices, program.dramBytes)) {
    int64_t base = used =
        static_cast<int64_t>(llvm::alignTo(used, alignmentOfConstants(graph.target())));
    for (const Item &item : items)
      used += item.buffer->size;
    if (items.empty())
      continue;
    Image image(base, used - base);
    for (const Item &item : items)
      item.buffer->address = image.add(item.buffer->size, [&](uint8_t *bytes) {
        if (item.block)
          writeBlock(graph, *item.block, bytes);
        else
          llvm::copy(item.contents, bytes);
      });
    used = base + std::ssize(image.bytes);
    program.constants.push_back(
        {static_cast<int32_t>(device), base, isa::Bytes::own(std::move(image.bytes))});
  }
}

} // namespace accel::schedule
