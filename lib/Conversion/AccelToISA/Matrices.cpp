// Lowers the ops whose weight tiles are a feature map: matmuls and transpositions.
#include "GraphBuilder.h"

using namespace mlir;

namespace accel::lowering {

/// Tiles load from DRAM, where the DMA gathers their rows.
static void takeWeights(GraphBuilder &builder, schedule::Conv &conv, Value weights, int64_t core,
                        bool byOutputs) {
  conv.matmul.format = byOutputs ? isa::TileFormat::OutputMajor : isa::TileFormat::InputMajor;
  conv.computedWeights = builder.gather(weights, core);
  builder.graph.tensors[conv.computedWeights].external = true;
}

schedule::Layer lowerMatmul(GraphBuilder &builder, MatmulOp op) {
  auto inputs = static_cast<int32_t>(channelsOf(op.getInput()));
  schedule::Conv conv = makeConv(ConvLanes::trained(1, channelsOf(op), inputs), builder.lanes(),
                                 elementTypeOf(op.getInput()), elementTypeOf(op.getMatrices()));
  conv.matmul.inputZeroPoint = static_cast<int32_t>(op.getInputZp());
  conv.matmul.weightZeroPoint = static_cast<int32_t>(op.getWeightZp());
  takeWeights(builder, conv, op.getMatrices(), coreOf(op), op.getTransposed());
  int32_t lines = boxOf(op)[1].size(), pixels = boxOf(op.getMatrices())[1].size(), end = 0;
  for (int32_t pick : op.getPicks()) {
    if (conv.matrices.empty() || conv.matrices.back().firstPixel != pick * pixels)
      conv.matrices.push_back({{end, end}, pick * pixels, 0, inputs});
    conv.matrices.back().lines.end = end += lines;
  }
  return {.inputs = {builder.viewOf(op.getInput(), coreOf(op)).asInput()},
          .window = isaWindowOf(op, 0),
          .work = std::move(conv)};
}

/// Each row of the input is a matrix, of which line `x` of the result picks lane `x`.
void lowerTranspose(GraphBuilder &builder, TransposeOp op) {
  auto lanes = static_cast<int32_t>(builder.lanes());
  Box box = boxOf(op);
  int32_t images = box[0].size(), channels = box[1].size(), pixels = boxOf(op.getInput())[1].size();
  int64_t size = byteSize(elementTypeOf(op.getInput()));
  ElementType bits = size == 1 ? ElementType::I8 : size == 2 ? ElementType::I16 : ElementType::I32;
  schedule::Conv conv =
      makeConv(ConvLanes::trained(1, pixels, lanes), lanes, ElementType::I8, bits);
  conv.matmul.movesData = true;
  conv.drain.output.type = bits;
  takeWeights(builder, conv, op.getInput(), coreOf(op), /*byOutputs=*/true);

  std::vector<uint8_t> identity(pixelsOf(op) * lanes);
  for (int32_t image = 0; image < images; ++image)
    for (int32_t channel = 0; channel < channels; ++channel) {
      int32_t line = image * channels + channel, count = std::min(lanes, channels - channel);
      identity[int64_t{line} * lanes + channel % lanes] = 1;
      if (channel % lanes == 0)
        conv.matrices.push_back({{line, line + count}, image * pixels, channel / lanes, count});
    }
  auto type = withChannels(op, lanes).clone(IntegerType::get(op.getContext(), 8));
  View input = builder.addConstant(ConstantData::own(type, std::move(identity)), coreOf(op));
  builder.setView(op, builder.addLayer({.source = builder.sourceOf(op, "transpose"),
                                        .inputs = {input.asInput()},
                                        .window = {{channels}},
                                        .work = std::move(conv)},
                                       op.getType(), builder.rowsOf(pixels), coreOf(op)));
}

} // namespace accel::lowering
