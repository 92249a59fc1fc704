// Lowers a tree of pixel maps, concats, relayouts and transfers to one move.
#include "GraphBuilder.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using accel::schedule::Move;

namespace accel::lowering {

bool isPixelMove(Operation *op) {
  return llvm::isa<MoveOpInterface>(op) && !perChannelOperands(op).empty();
}

/// A move has one pad value, so an op that pads is the last of its tree.
static bool joinsItsUsers(Operation *op) {
  if (!op || !isPixelMove(op))
    return false;
  auto map = dyn_cast<PixelMapOp>(op);
  if ((map && pads(map)) || op->getNumOperands() >= operandsOfAPart)
    return false;
  // What has crossed a link is not sent again, neither to a second user nor on to a third core.
  bool mayTransfer = llvm::isa<TransferOp, PixelConcatOp>(op);
  Operation *layer = op->getParentOp();
  return (!mayTransfer || layer->hasOneUse()) &&
         llvm::all_of(layer->getUsers(), [&](Operation *user) {
           return isPixelMove(user) && !runsOnHost(user) &&
                  !(llvm::isa<TransferOp>(op) && llvm::isa<TransferOp>(user));
         });
}

namespace {

using Source = Origin<Move::Pixel>;

/// Finds the source of each pixel of a tree's result.
class PixelTracer {
public:
  PixelTracer(GraphBuilder &builder, Operation *root) : builder(builder), root(root) {}

  /// The sources of `count` pixels from `first` on, until the next call.
  ArrayRef<Source> sourcesOf(int64_t first, int64_t count) {
    sources.assign(count, {});
    Requests all(count);
    for (int64_t index = 0; index < count; ++index)
      all[index] = {index, first + index};
    traceOp(root, std::move(all));
    return sources;
  }

  /// Those that the pixels so far come from.
  SmallVector<schedule::Input, 2> inputs;

private:
  /// Pairs of an index into `sources` and the pixel of some value that it is.
  using Requests = std::vector<std::pair<int64_t, int64_t>>;

  void traceValue(Value value, int64_t core, Requests requests);
  void traceOp(Operation *op, Requests requests);
  void trace(PixelMapOp op, Requests requests);
  void trace(PixelConcatOp op, const Requests &requests);
  void trace(RelayoutOp op, Requests requests);
  void trace(TransferOp op, Requests requests) {
    traceValue(op.getInput(), op.getFrom(), std::move(requests));
  }

  GraphBuilder &builder;
  Operation *root;
  std::vector<Source> sources;
  DenseMap<std::pair<Value, int64_t>, int32_t> inputIndices;
};

void PixelTracer::traceValue(Value value, int64_t core, Requests requests) {
  if (requests.empty())
    return;
  if (joinsItsUsers(rootOf(value)))
    return traceOp(rootOf(value), std::move(requests));
  auto [input, isNew] = inputIndices.try_emplace({value, core}, inputs.size());
  if (isNew)
    inputs.push_back(builder.plainViewOf(value, core).asInput());
  int64_t width = shapeOf(value)[2];
  for (auto [result, pixel] : requests)
    sources[result] = {input->second,
                       {static_cast<int32_t>(pixel / width), static_cast<int32_t>(pixel % width)}};
}

void PixelTracer::traceOp(Operation *op, Requests requests) {
  TypeSwitch<Operation *>(op).Case<PixelMapOp, PixelConcatOp, RelayoutOp, TransferOp>(
      [&](auto move) { trace(move, std::move(requests)); });
}

void PixelTracer::trace(PixelMapOp op, Requests requests) {
  auto [images, lines, columns] = op.getAxes();
  ArrayRef<int64_t> input = shapeOf(op.getInput());
  for (auto &[result, pixel] : requests) {
    int64_t line = pixel / std::ssize(columns);
    int64_t n = images[line / lines.size()], y = lines[line % lines.size()],
            x = columns[pixel % columns.size()];
    pixel = n < 0 || y < 0 || x < 0 ? -1 : (n * input[1] + y) * input[2] + x;
  }
  llvm::erase_if(requests, [](auto request) { return request.second < 0; });
  traceValue(op.getInput(), coreOf(op), std::move(requests));
}

void PixelTracer::trace(PixelConcatOp op, const Requests &requests) {
  // Seen as [outer][run], the result's runs are those of the operands, one after another.
  auto runOf = [&](Value value) {
    return llvm::product_of(shapeOf(value).drop_back().drop_front(op.getAxis()));
  };
  int64_t whole = runOf(op.getResult()), start = 0;
  for (Value input : op.getInputs()) {
    int64_t run = runOf(input);
    Requests part;
    for (auto [result, pixel] : requests)
      if (int64_t offset = pixel % whole - start; offset >= 0 && offset < run)
        part.emplace_back(result, pixel / whole * run + offset);
    traceValue(input, coreOf(op), std::move(part));
    start += run;
  }
}

void PixelTracer::trace(RelayoutOp op, Requests requests) {
  Relayout order = op.getOrder();
  int64_t channels = channelsOf(op.getInput());
  for (auto &[result, pixel] : requests) {
    int64_t element = pixel * channels, source = 0;
    for (Relayout::Loop loop : llvm::reverse(order.getLoops())) {
      source += element % loop.size * loop.stride;
      element /= loop.size;
    }
    pixel = source / channels;
  }
  traceValue(op.getInput(), coreOf(op), std::move(requests));
}

/// Line `number` as runs of evenly spaced sources, each over every `period`-th column.
std::vector<Move::Rectangle> runsWithPeriod(ArrayRef<Source> line, int32_t number, int32_t period) {
  std::vector<Move::Rectangle> rectangles;
  for (int32_t phase = 0; phase < period; ++phase) {
    auto columns = static_cast<int32_t>(llvm::divideCeil(line.size() - phase, period));
    auto columnAt = [&](int32_t position) { return phase + position * period; };
    for (Run run :
         findRuns<Move::Pixel>(columns, [&](int32_t position) { return line[columnAt(position)]; }))
      rectangles.push_back({run.first.source,
                            {number, number + 1},
                            columnAt(run.position),
                            run.count,
                            period,
                            run.first.place,
                            {},
                            run.step});
  }
  return rectangles;
}

/// Resizes and transposed convs interleave columns, which no single stride follows.
std::vector<Move::Rectangle> fewestRuns(ArrayRef<Source> line, int32_t number) {
  constexpr int32_t longestPeriod = 16;
  std::vector<Move::Rectangle> runs = runsWithPeriod(line, number, 1);
  for (int32_t period = 2; period <= longestPeriod && period < std::ssize(runs); ++period)
    if (auto other = runsWithPeriod(line, number, period); other.size() < runs.size())
      runs = std::move(other);
  return runs;
}

/// Makes `run` the next line of `rectangle`, if it is that.
bool extend(Move::Rectangle &rectangle, const Move::Rectangle &run) {
  auto shape = [](const Move::Rectangle &r) {
    return std::tuple(r.input, r.column, r.columns, r.columnStep, r.perColumn);
  };
  if (shape(rectangle) != shape(run))
    return false;
  if (rectangle.lines.size() == 1)
    rectangle.perLine = run.origin - rectangle.origin;
  if (rectangle.at(rectangle.lines.size(), 0) != run.origin)
    return false;
  ++rectangle.lines.end;
  return true;
}

Move coverWithRectangles(PixelTracer &tracer, Value result) {
  // Tracing takes memory for each pixel, so it goes a few lines at a time.
  constexpr int64_t pixelsAtOnce = 1 << 14;
  int64_t width = shapeOf(result)[2], lines = pixelsOf(result) / width;
  Move move;
  std::vector<size_t> open;
  ArrayRef<Source> sources;
  for (int32_t number = 0; number < lines; ++number, sources = sources.drop_front(width)) {
    if (sources.empty())
      sources = tracer.sourcesOf(
          number * width, std::clamp<int64_t>(pixelsAtOnce / width, 1, lines - number) * width);
    std::vector<Move::Rectangle> runs = fewestRuns(sources.take_front(width), number);
    open.resize(runs.size(), SIZE_MAX);
    for (auto [run, rectangle] : llvm::zip_equal(runs, open)) {
      if (rectangle == SIZE_MAX || !extend(move.rectangles[rectangle], run)) {
        rectangle = move.rectangles.size();
        move.rectangles.push_back(run);
      }
    }
  }
  return move;
}

} // namespace

void lowerPixelMove(GraphBuilder &builder, Operation *op) {
  if (joinsItsUsers(op))
    return;
  Value result = op->getResult(0);
  PixelTracer tracer(builder, op);
  Move move = coverWithRectangles(tracer, result);
  bool crosses = llvm::any_of(tracer.inputs, [&](const schedule::Input &input) {
    return builder.graph.shapeOf(input).core != coreOf(op);
  });
  schedule::Layer layer = {.source = builder.sourceOf(op, crosses ? "transfer" : "copy"),
                           .inputs = std::move(tracer.inputs),
                           .work = std::move(move)};
  if (auto map = dyn_cast<PixelMapOp>(op))
    layer.window.padValue = map.getPadValue();
  builder.setView(op, builder.addLayer(std::move(layer), typeOf(result),
                                       builder.rowsOf(channelsOf(result)), coreOf(op)));
}

} // namespace accel::lowering
