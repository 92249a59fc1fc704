// Lowers a tree of pixel maps, concats, relayouts and transfers to one move.
#include "GraphBuilder.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using accel::schedule::Move;

namespace accel::lowering {

bool isPixelMove(Operation *op) {
  auto relayout = dyn_cast<RelayoutOp>(op);
  return relayout ? relayout.movesPixelsOnly()
                  : llvm::isa<PixelMapOp, PixelConcatOp, TransferOp>(op);
}

/// A move has one pad value, so an op that pads is the last of its tree.
static bool joinsItsUsers(const GraphBuilder &builder, Operation *op) {
  if (!op || !isPixelMove(op) || builder.host.runs(op))
    return false;
  auto map = dyn_cast<PixelMapOp>(op);
  if (map && pads(map))
    return false;
  // What has crossed a link is not sent again, neither to a second user nor on to a third core.
  bool mayTransfer = llvm::isa<TransferOp, PixelConcatOp>(op);
  return (!mayTransfer || op->hasOneUse()) && llvm::all_of(op->getUsers(), [&](Operation *user) {
           return isPixelMove(user) && !builder.host.runs(user) &&
                  !(llvm::isa<TransferOp>(op) && llvm::isa<TransferOp>(user));
         });
}

namespace {

/// Finds the source of each pixel of a tree's result.
class PixelTracer {
public:
  struct Source {
    int32_t input = -1;
    Move::Pixel pixel;
  };

  PixelTracer(GraphBuilder &builder, Operation *root)
      : sources(pixelsOf(root->getResult(0))), builder(builder) {
    Requests all(sources.size());
    for (auto [index, request] : llvm::enumerate(all))
      request.first = request.second = static_cast<int64_t>(index);
    traceOp(root, std::move(all));
  }

  std::vector<Source> sources;
  SmallVector<schedule::Input, 2> inputs;

private:
  /// Pairs of a pixel of the result and the pixel of some value that it is.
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
};

void PixelTracer::traceValue(Value value, int64_t core, Requests requests) {
  if (requests.empty())
    return;
  if (joinsItsUsers(builder, value.getDefiningOp()))
    return traceOp(value.getDefiningOp(), std::move(requests));
  int64_t width = shapeOf(value)[2];
  for (auto [result, pixel] : requests)
    sources[result] = {static_cast<int32_t>(inputs.size()),
                       {static_cast<int32_t>(pixel / width), static_cast<int32_t>(pixel % width)}};
  inputs.push_back(builder.plainViewOf(value, core).asInput());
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

using Sources = ArrayRef<PixelTracer::Source>;

Move::Pixel operator-(Move::Pixel a, Move::Pixel b) {
  return {a.line - b.line, a.column - b.column};
}

/// One line as runs of evenly spaced sources, each over every `period`-th column.
std::vector<Move::Rectangle> runsOf(Sources line, int32_t number, int32_t period) {
  std::vector<Move::Rectangle> runs;
  for (int32_t phase = 0; phase < period; ++phase) {
    for (int32_t x = phase; x < std::ssize(line); x += period) {
      Move::Rectangle *run = x == phase ? nullptr : &runs.back();
      if (run && run->input == line[x].input && run->columns == 1)
        run->perColumn = line[x].pixel - run->origin;
      if (run && run->input == line[x].input && run->at(0, run->columns) == line[x].pixel)
        ++run->columns;
      else
        runs.push_back({line[x].input, {number, number + 1}, x, 1, period, line[x].pixel});
    }
  }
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

Move coverWithRectangles(Sources sources, int64_t width) {
  // Resizes and transposed convs interleave columns, which no single stride follows.
  constexpr int32_t longestPeriod = 16;
  Move move;
  std::vector<size_t> open;
  for (int32_t number = 0; !sources.empty(); ++number, sources = sources.drop_front(width)) {
    std::vector<Move::Rectangle> runs = runsOf(sources.take_front(width), number, 1);
    for (int32_t period = 2; period <= longestPeriod && period < std::ssize(runs); ++period)
      if (auto other = runsOf(sources.take_front(width), number, period);
          other.size() < runs.size())
        runs = std::move(other);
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
  if (joinsItsUsers(builder, op))
    return;
  Value result = op->getResult(0);
  PixelTracer tracer(builder, op);
  bool crosses = llvm::any_of(tracer.inputs, [&](const schedule::Input &input) {
    return builder.graph.shapeOf(input).core != coreOf(op);
  });
  schedule::Layer layer = {.source = builder.sourceOf(op, crosses ? "transfer" : "copy"),
                           .inputs = std::move(tracer.inputs),
                           .work = coverWithRectangles(tracer.sources, shapeOf(result)[2])};
  if (auto map = dyn_cast<PixelMapOp>(op))
    layer.window.padValue = map.getPadValue();
  builder.setView(result, builder.addLayer(std::move(layer), result,
                                           builder.rowsOf(channelsOf(result)), coreOf(op)));
}

} // namespace accel::lowering
