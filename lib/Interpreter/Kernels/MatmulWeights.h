// Turns weight tiles into words, as [output row][tap][input row][word of the row][output lane].
// That is how `Quads` tiles of i8 and `InputMajor` tiles of f32 are stored, so those are used as
// they lie unless a gate applies.
#ifndef ACCEL_LIB_INTERPRETER_KERNELS_MATMULWEIGHTS_H
#define ACCEL_LIB_INTERPRETER_KERNELS_MATMULWEIGHTS_H

#include "Products.h"

namespace accel::interpreter::ACCEL_LEVEL {

/// The weights from lane `input` to the output lanes from `output` on.
template <typename Number, typename Element>
ACCEL_INLINE Vec<Number> readCells(const uint8_t *tile, isa::TileFormat format, int64_t lanes,
                                   int64_t input, int64_t output) {
  if (format == isa::TileFormat::InputMajor)
    return widen<Number, Element>(tile + (input * lanes + output) * sizeof(Element));
  if constexpr (sizeof(Element) == 1)
    if (format == isa::TileFormat::Quads) {
      using Word = std::conditional_t<std::is_signed_v<Element>, int32_t, uint32_t>;
      Vec<Word> quads = load<Vec<Word>>(tile + (input / 4 * lanes + output) * 4);
      return convert<Number>(quads << static_cast<Word>(24 - input % 4 * 8) >> 24);
    }
  uint8_t column[vectorLanes * sizeof(Element)];
  for (int64_t lane = 0; lane < vectorLanes; ++lane)
    store(column + lane * sizeof(Element),
          load<Element>(tile + ((output + lane) * lanes + input) * sizeof(Element)));
  return widen<Number, Element>(column);
}

/// Says which cells of a word are on.
template <typename Products>
class WordGate {
public:
  /// Keeps the low and the high bytes of the input labels apart, so that those of a word can be
  /// compared with an output's in one step.
  WordGate(const isa::Gate &gate, const KernelCall &call) : gate(gate), lanes(call.lanes) {
    auto count = static_cast<int64_t>(gate.inputs.size());
    int64_t stride = count + vectorLanes;
    lowInputs = call.workspace.gate.take<Label>(2 * stride);
    highInputs = lowInputs + stride;
    for (int64_t lane = 0; lane < count; lane += std::min(lanes, vectorLanes)) {
      Vec<uint16_t> labels = loadRow(&gate.inputs[lane], lanes);
      store(lowInputs + lane, convert<Label>(labels));
      if constexpr (sizeof(Label) == 1)
        store(highInputs + lane, convert<Label>(labels >> 8));
    }
  }

  ACCEL_INLINE void selectOutputs(Chunk chunk) {
    Words labels = convert<uint32_t>(loadRow(&gate.outputs[chunk.row * lanes + chunk.lane], lanes));
    constexpr uint32_t mask = std::numeric_limits<Label>::max();
    liveOutputs = labels != 0;
    lowOutputs = bitCast<Labels>((labels & mask) * (UINT32_MAX / mask));
    highOutputs = bitCast<Labels>((labels >> 8) * (UINT32_MAX / mask));
  }

  /// All ones in the cells that are on, of the word whose first input lane is `input`.
  ACCEL_INLINE Ints maskOf(int64_t input) const {
    auto matches = bitCast<Labels>(Ints(load<int32_t>(lowInputs + input))) == lowOutputs;
    if constexpr (sizeof(Label) == 1)
      matches &= bitCast<Labels>(Ints(load<int32_t>(highInputs + input))) == highOutputs;
    return bitCast<Ints>(matches) & liveOutputs;
  }

private:
  using Label = std::conditional_t<Products::depth == 4, uint8_t,
                                   std::conditional_t<Products::depth == 2, uint16_t, uint32_t>>;
  using Labels = Vec<Label, vectorLanes * Products::depth>;

  Labels lowOutputs, highOutputs;
  Ints liveOutputs;
  const isa::Gate &gate;
  int64_t lanes;
  Label *lowInputs, *highInputs;
};

/// Writes the words that `read(tile, input lane, output lane)` gives, through the gate.
template <typename Products, typename Read>
ACCEL_INLINE void writeWords(const isa::Matmul &op, const KernelCall &call, uint8_t *words,
                             Read read) {
  const int64_t lanes = call.lanes, inputRows = op.inputRows, taps = op.window.taps();
  const int64_t tileBytes = lanes * lanes * byteSize(op.weightType);
  const int64_t wordBytes = 4 * lanes, packedTileBytes = wordBytes * lanes / Products::depth;
  const int64_t groupRows = op.block.rows / op.groups;
  const uint8_t *tiles = call.scratchpad + op.weights;
  const bool gated = !op.gate.inputs.empty();
  WordGate<Products> gate(op.gate, call);

  forEachChunk(op.block.rows, lanes, [&](Chunk chunk) ACCEL_INLINE_LAMBDA {
    if (gated)
      gate.selectOutputs(chunk);
    int64_t firstInput = chunk.row / groupRows * inputRows * lanes;
    const uint8_t *tile = tiles + chunk.row * taps * inputRows * tileBytes;
    uint8_t *to = words + chunk.row * taps * inputRows * packedTileBytes + 4 * chunk.lane;
    for (int64_t tap = 0; tap < taps; ++tap)
      for (int64_t row = 0; row < inputRows; ++row, tile += tileBytes)
        for (int64_t input = 0; input < lanes; input += Products::depth, to += wordBytes) {
          Ints word;
          [[clang::always_inline]] word = read(tile, input, chunk.lane);
          if (gated) {
            Ints mask = gate.maskOf(firstInput + row * lanes + input);
            word = (word & mask) | (Products::offWeight & ~mask);
          }
          store(to, word);
        }
  });
}

template <typename Products>
void repackTiles(const isa::Matmul &op, const KernelCall &call, uint8_t *words) {
  const int64_t lanes = call.lanes;
  const isa::TileFormat format = op.format;
  const int32_t zeroPoint = op.weightZeroPoint;
  if constexpr (isQuads<Products>)
    if (format == isa::TileFormat::Quads)
      return writeWords<Products>(op, call, words,
                                  [=](const uint8_t *tile, int64_t input, int64_t output) {
                                    return load<Ints>(tile + input * lanes + 4 * output);
                                  });

  withElementOf<Products>(op.weightType, [&]<typename Element>(Element) {
    writeWords<Products>(op, call, words, [=](const uint8_t *tile, int64_t input, int64_t output) {
      Ints word = 0;
      unrolled<Products::depth>([&](int i) {
        word |= placeWeight<Products>(
            readCells<typename Products::Number, Element>(tile, format, lanes, input + i, output),
            zeroPoint, i);
      });
      return word;
    });
  });
}

/// The words of the weights. Unless `packs`, they are those that the task's packing holds.
template <typename Products>
const uint8_t *weightWords(const isa::Matmul &op, const KernelCall &call, bool packs) {
  bool areWords = isQuads<Products> ? op.format == isa::TileFormat::Quads
                                    : op.format == isa::TileFormat::InputMajor &&
                                          op.weightType == ElementType::F32;
  if (areWords && op.gate.inputs.empty())
    return call.scratchpad + op.weights;
  uint8_t *words = call.task.weights.packing->values.take(op.block.rows * op.window.taps() *
                                                          op.inputRows * call.lanes * call.lanes *
                                                          sizeof(typename Products::Value));
  if (packs)
    repackTiles<Products>(op, call, words);
  return words;
}

} // namespace accel::interpreter::ACCEL_LEVEL

#endif // ACCEL_LIB_INTERPRETER_KERNELS_MATMULWEIGHTS_H
