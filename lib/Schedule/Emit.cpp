#include "Emit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace accel::schedule {

int64_t LayerEmitter::place(int64_t key, int64_t size, llvm::function_ref<void(int64_t)> load) {
  if (auto entry = held.find(key); entry != held.end())
    return entry->second;
  bool holds = size <= tiling.heldBytes - heldBytes;
  // The weights of a short pass go by like any piece.
  if (holds && !heldBuffer)
    heldBuffer = builder.newBuffer(isa::Memory::Scratchpad, 0, tiling.holdsInput, output.core);
  int64_t address = holds ? held[key] = builder.grow(*heldBuffer, size)
                          : builder.newBuffer(isa::Memory::Scratchpad, size, true, output.core);
  heldBytes += holds ? size : 0;
  load(address);
  return address;
}

void LayerEmitter::dropHeld() {
  held.clear();
  heldBuffer.reset();
  heldBytes = 0;
}

int64_t LayerEmitter::placeBlock(int64_t key, const ParameterBlock &block, int64_t size) {
  return place(key, size, [&](int64_t address) {
    auto [entry, isNew] = inDram.try_emplace(key);
    if (isNew)
      entry->second = builder.newParameters(block, size);
    builder.loadParameters(entry->second, address, size);
  });
}

void LayerEmitter::bindParameters(isa::Operation &operation, Interval rows) {
  if (layer.parameters.empty())
    return;
  // Rows that have nothing of their own share one block.
  if (parameterBytes(layer, 1) == parameterBytes(layer, 0))
    rows = {};
  int64_t block = placeBlock(-1 - (int64_t{rows.begin} << 32 | rows.end), {0, index, rows},
                             parameterBytes(layer, rows.size()));
  llvm::SmallVector<int64_t> addresses;
  for (const Parameter &parameter : layer.parameters)
    addresses.push_back(std::exchange(block, block + parameter.bytesOf(rows.size())));
  auto bind = [&](int64_t &address, isa::ParameterRows) { address = addresses[address]; };
  std::visit([&](auto &op) { isa::forEachParameter(op, 0, bind); }, operation);
}

void LayerEmitter::bindWindow(isa::Operand &input, isa::Window &window, const Section &section,
                              int32_t imageLines) {
  isa::WindowAxis windowY = layer.window.y;
  if (imageLines != output.height)
    windowY.inputSize = imageLines;
  AxisPart y = partOfImage(windowY, imageLines, section.lines, {0, windowY.kernel});
  AxisPart x = partOf(layer.window.x, section.columns);
  window = {y.window, x.window, layer.window.padValue};
  bind(input, builder.fetch(layer.inputs.front(), {y.inputs, x.inputs, section.rows}));
}

void LayerEmitter::finish(isa::Operation operation, const Section &section) {
  bindParameters(operation, section.rows);
  isa::Operand written = builder.destination(section);
  std::visit(
      [&](auto &op) {
        op.block = section.block();
        if constexpr (requires { op.output; })
          bind(op.output, written);
      },
      operation);
  builder.append(std::move(operation));
  builder.commit(section, written);
}

llvm::SmallVector<Interval> LayerEmitter::chunksWithinSegments(Interval all) const {
  llvm::SmallVector<Interval> chunks;
  for (int32_t row = all.begin; row < all.end; row = chunks.back().end) {
    int32_t rows = all.end - row;
    for (const Input &input : layer.inputs)
      rows = std::min(rows, input.from(row).rows);
    chunks.append(splitEvenly({row, row + rows}, tiling.rows));
  }
  return chunks;
}

static std::unique_ptr<LayerEmitter> makeEmitter(StreamBuilder &builder,
                                                 const Stage::Member &member) {
  const Layer &layer = builder.graph.layers[member.layer];
  if (std::holds_alternative<Conv>(layer.work))
    return makeConvEmitter(builder, member);
  if (std::holds_alternative<Move>(layer.work))
    return makeMoveEmitter(builder, member);
  return (member.tiling.matrixShare > 0 || member.tiling.tailLine != INT32_MAX
              ? makeSharedEmitter
              : makeVectorEmitter)(builder, member);
}

/// The chunks of all tiles, each of which is at least one instruction.
static int64_t countChunks(const Graph &graph, const Plan &plan) {
  int64_t chunks = 0;
  for (const Stage &stage : plan.stages) {
    for (const Stage::Member &member : stage.members) {
      const Tensor &domain = domainOf(graph, graph.layers[member.layer]);
      chunks += member.tiling.tilesIn(domain) * ceilDiv(domain.rows, member.tiling.rows);
    }
  }
  return chunks;
}

/// The lines of each tile. No tile has lines of two matrices.
static llvm::SmallVector<Interval> splitStripe(const Layer &layer, Interval stripe, int32_t most) {
  llvm::SmallVector<Interval> tiles;
  for (llvm::ArrayRef<Matrix> matrices = matricesOf(layer); !stripe.empty();
       stripe.begin = tiles.back().end)
    tiles.append(splitEvenly(
        matrices.empty() ? stripe : stripe.intersect(matrixAt(matrices, stripe.begin).lines),
        most));
  return tiles;
}

/// Returns false once the stream has more than `mostInstructions`.
static bool emitStripe(StreamBuilder &builder, const Stage::Member &member, LayerEmitter &emitter,
                       Interval stripe, int64_t mostInstructions) {
  const Layer &layer = builder.graph.layers[member.layer];
  int32_t width = domainOf(builder.graph, layer).width;
  for (size_t pass = 0; pass < emitter.countPasses(); ++pass) {
    emitter.startPass(pass, stripe);
    for (Interval lines : splitStripe(layer, stripe, member.tiling.lines))
      for (Interval columns : splitEvenly({0, width}, member.tiling.columns)) {
        emitter.emitTile(lines, columns);
        if (builder.size() > mostInstructions)
          return false;
      }
  }
  return true;
}

/// From attention's second matmul on, a stage runs one step late, for which each ring has a stripe
/// to spare. The matrix unit then has the last stripe to do while the vector unit is on the next.
static size_t firstLateMember(const Graph &graph, const Stage &stage) {
  size_t matmuls = 0;
  return llvm::find_if(stage.members,
                       [&](const Stage::Member &member) {
                         return !matricesOf(graph.layers[member.layer]).empty() &&
                                member.progress.size() > 1 && ++matmuls == 2;
                       }) -
         stage.members.begin();
}

std::optional<Stream> emitPlan(const Graph &graph, const Plan &plan, int64_t mostInstructions) {
  if (countChunks(graph, plan) > mostInstructions)
    return std::nullopt;
  StreamBuilder builder(graph, plan);
  for (auto [index, stage] : llvm::enumerate(plan.stages)) {
    auto emitters = llvm::map_to_vector(
        stage.members, [&](const Stage::Member &member) { return makeEmitter(builder, member); });
    size_t steps = stage.members.front().progress.size(), firstLate = firstLateMember(graph, stage);
    for (size_t turn = 0; turn <= steps; ++turn) {
      for (auto [number, member, emitter] : llvm::enumerate(stage.members, emitters)) {
        size_t step = number < firstLate ? turn : turn - 1;
        if (step >= steps)
          continue;
        builder.enter(static_cast<int32_t>(index), member.layer);
        Interval stripe = {step == 0 ? 0 : member.progress[step - 1], member.progress[step]};
        if (!stripe.empty() && !emitStripe(builder, member, *emitter, stripe, mostInstructions))
          return std::nullopt;
      }
    }
  }
  // The host may pass a tensor through DRAM that no instruction touches.
  for (auto [index, tensor] : llvm::enumerate(graph.tensors))
    if (tensor.external)
      builder.locateInDram(static_cast<int32_t>(index));
  return builder.take();
}

} // namespace accel::schedule
