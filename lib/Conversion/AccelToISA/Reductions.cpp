// Lowers a reduction of all channels. The vector unit pools a pixel's rows into one, and the matrix
// unit combines the lanes of that.
#include "GraphBuilder.h"

using namespace mlir;

namespace accel::lowering {
namespace {

class Reduction {
public:
  Reduction(GraphBuilder &builder, ReduceOp op)
      : builder(builder), op(op), lanes(builder.lanes()), channels(channelsOf(op.getInput())),
        input(builder.plainViewOf(op.getInput(), coreOf(op))) {}

  schedule::Layer sum();
  schedule::Layer extreme();

private:
  schedule::Layer layerOn(std::initializer_list<View> views, auto work) {
    return {.source = builder.sourceOf(op, "reduce"),
            .inputs =
                llvm::map_to_vector<2>(views, [](const View &view) { return view.asInput(); }),
            .window = isaWindowOf(op, 0),
            .work = std::move(work)};
  }
  schedule::Segment addRow(schedule::Layer layer, Type element) {
    return builder.addLayer(std::move(layer), op.getType().clone(element), 1, coreOf(op))
        .rows.front();
  }
  schedule::Segment poolRows(ArrayRef<schedule::Segment> rows, Type element);

  GraphBuilder &builder;
  ReduceOp op;
  int64_t lanes, channels;
  View input;
};

} // namespace

schedule::Segment Reduction::poolRows(ArrayRef<schedule::Segment> rows, Type element) {
  if (rows.size() == 1 && element == elementOf(op.getInput()))
    return rows.front();
  isa::Pool pool = {op.getKind()};
  pool.input.type = elementTypeOf(op.getInput());
  pool.output.type = *elementTypeOf(element);
  pool.inputZeroPoint = static_cast<int32_t>(op.getKind() == PoolKind::Sum ? op.getInputZp() : 0);
  return addRow(layerOn({{rows.vec()}}, schedule::Lanewise{pool, /*poolsRows=*/true}), element);
}

schedule::Layer Reduction::sum() {
  ElementType type = elementTypeOf(op.getInput());
  Type wide = isFloat(type) ? Type(Float32Type::get(op.getContext()))
                            : IntegerType::get(op.getContext(), 32);
  int64_t whole = channels / lanes, tail = channels % lanes, zeroPoint = op.getInputZp();
  // The matrix unit is the busier, so it gets wide rows wherever those take it less time.
  if (std::ssize(input.rows) * byteSize(type) > (tail ? 2 : 1) * byteSize(ElementType::I32) &&
      (zeroPoint == 0 || byteSize(type) < byteSize(ElementType::I32))) {
    std::vector<schedule::Segment> rows = {poolRows(ArrayRef(input.rows).take_front(whole), wide)};
    if (tail)
      rows.push_back(poolRows(input.rows.back(), wide));
    input.rows = std::move(rows);
    channels = lanes + tail;
    type = *elementTypeOf(wide);
    zeroPoint = 0;
  }
  schedule::Conv conv = makeConvOfOnes(ConvLanes::trained(1, 1, channels), lanes, type);
  conv.matmul.inputZeroPoint = static_cast<int32_t>(zeroPoint);
  return layerOn({input}, std::move(conv));
}

/// Each round shifts the upper half of the lanes onto the lower. A value may count twice.
schedule::Layer Reduction::extreme() {
  Type element = elementOf(op.getInput());
  ElementType type = elementTypeOf(op.getInput());
  if (int64_t tail = channels % lanes; channels > lanes && tail != 0) {
    schedule::Select select = {std::vector<uint8_t>(lanes)};
    std::fill_n(select.sources.begin(), tail, 1);
    input.rows.back() =
        addRow(layerOn({{{input.rows.front()}}, {{input.rows.back()}}}, select), element);
  }
  View row = {{poolRows(input.rows, element)}};
  isa::Elementwise combine = {combinerOf(op.getKind())};
  combine.inputs.resize(2);
  combine.output.type = combine.inputs[0].operand.type = combine.inputs[1].operand.type = type;
  for (int64_t live = std::min(channels, lanes);;) {
    int64_t half = (live + 1) / 2;
    View upper = {{addRow(layerOn({row}, makeShift(sequence(half, live - half), row, lanes, type)),
                          element)}};
    schedule::Layer round = layerOn({row, upper}, schedule::Lanewise{combine});
    if (half == 1)
      return round;
    live = half;
    row = {{addRow(std::move(round), element)}};
  }
}

schedule::Layer lowerReduction(GraphBuilder &builder, ReduceOp op) {
  if (channelsOf(op) > 1)
    builder.error(op.getLoc())
        << "the machine reduces all channels at once; --accel-expand takes this op apart";
  Reduction reduction(builder, op);
  return op.getKind() == PoolKind::Sum ? reduction.sum() : reduction.extreme();
}

} // namespace accel::lowering
