// A first conv where the host may not repeat values. The host puts a block of pixels in each pixel,
// and the conv becomes a smaller one over those blocks. A block may span several strides. Then each
// of the outputs that it holds the start of, a phase, has a conv of its own.
#include "MapOps.h"
#include "Patches.h"
#include "accel/Dialect/Accel/Fusion.h"

#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace accel::layout {
namespace {

constexpr int64_t mostPhases = 8;

/// Along one axis, some taps of one phase.
struct TapRun {
  Interval blocks;
  /// The places in a block that they read.
  SmallVector<int32_t> offsets;
  /// For each block and offset, the trained tap, or -1 for a weight of zero.
  SmallVector<int32_t> taps;
};

/// One axis of the conv, in blocks of `phases` strides.
struct PackedAxis {
  /// Zero times an Inf is no zero, so a run of floats has the same offsets in each of its blocks.
  SmallVector<TapRun> runsOf(int64_t phase) const;
  int64_t block() const { return phases * axis.stride; }
  int64_t blocksRead(int64_t phase) const {
    return (phase * axis.stride + (axis.kernel - 1) * axis.dilation) / block() + 1;
  }
  int64_t phaseOutputs() const { return llvm::divideCeilSigned(outputs, phases); }
  /// The window that makes the blocks.
  WindowAxis window() const {
    int64_t reach = (phaseOutputs() + blocksRead(phases - 1) - 1) * block();
    return {block(), block(), 1, axis.padBefore,
            std::max<int64_t>(reach - axis.padBefore - inputs, 0)};
  }
  int64_t blocks() const { return (axis.padBefore + inputs + window().padAfter) / block(); }

  WindowAxis axis;
  int64_t inputs, outputs, phases;
  bool onFloats;
};

SmallVector<TapRun> PackedAxis::runsOf(int64_t phase) const {
  SmallVector<TapRun> runs;
  for (int32_t index = 0; index < blocksRead(phase); ++index) {
    TapRun run = {{index, index + 1}};
    for (int32_t offset = 0; offset < block(); ++offset) {
      auto [tap, rest] = std::div(index * block() + offset - phase * axis.stride, axis.dilation);
      bool isTap = rest == 0 && tap >= 0 && tap < axis.kernel;
      if (isTap || !onFloats) {
        run.offsets.push_back(offset);
        run.taps.push_back(isTap ? static_cast<int32_t>(tap) : -1);
      }
    }
    if (!runs.empty() && runs.back().blocks.end == index && runs.back().offsets == run.offsets) {
      ++runs.back().blocks.end;
      runs.back().taps.append(run.taps);
    } else if (!run.offsets.empty()) {
      runs.push_back(std::move(run));
    }
  }
  return runs;
}

class PixelBlocks {
public:
  PixelBlocks(GroupedConvOp conv, int64_t linePhases, int64_t columnPhases)
      : conv(conv), weights(weightsOf(conv)), y(axisOf(1, linePhases)), x(axisOf(2, columnPhases)) {
  }

  /// The tiles for each output pixel.
  double tiles(int64_t lanes) const {
    return 1.0 * count().blocks * tilesOfBlock(lanes) / phases();
  }
  double cost(const Feed &feed, const Pricing &pricing) const;
  void apply(const Feed &feed);
  std::string describe() const { return llvm::formatv("{0}x{1}", y.block(), x.block()); }

private:
  /// Over all phases.
  struct Count {
    int64_t convs = 0, blocks = 0;
  };
  Count count() const;
  int64_t phases() const { return y.phases * x.phases; }
  int64_t inputRows(int64_t lanes) const {
    return rowsFor(y.block() * x.block() * weights.lanes.groupInputs, lanes);
  }
  int64_t tilesOfBlock(int64_t lanes) const {
    return inputRows(lanes) * rowsFor(weights.lanes.groupOutputs, lanes);
  }
  PackedAxis axisOf(size_t axis, int64_t count) const {
    return {conv.getWindow()[axis - 1], shapeOf(conv.getInput())[axis], shapeOf(conv)[axis], count,
            isFloat(elementTypeOf(conv))};
  }
  Value weightsFor(OpBuilder &builder, const TapRun &lines, const TapRun &columns) const;
  Value createPhase(OpBuilder &builder, Value blocks, int64_t line, int64_t column,
                    ArrayRef<Operation *> epilogue) const;

  mutable GroupedConvOp conv;
  ConvWeights weights;
  PackedAxis y, x;
};

PixelBlocks::Count PixelBlocks::count() const {
  auto along = [](const PackedAxis &axis) {
    Count count;
    for (int64_t phase = 0; phase < axis.phases; ++phase)
      for (const TapRun &run : axis.runsOf(phase))
        count = {count.convs + 1, count.blocks + run.blocks.size()};
    return count;
  };
  Count lines = along(y), columns = along(x);
  return {lines.convs * columns.convs, lines.blocks * columns.blocks};
}

double PixelBlocks::cost(const Feed &feed, const Pricing &pricing) const {
  int64_t lanes = pricing.target.lanes, images = shapeOf(conv)[0];
  int64_t pixels = images * y.phaseOutputs() * x.phaseOutputs();
  auto [convs, blocks] = count();
  ElementType type = elementTypeOf(conv.getInput());
  // The sums of a phase's convs are added, and the phases are put together.
  int64_t steps = convs == 1 ? 0 : convs * pixels * rowsFor(weights.lanes.groupOutputs, lanes);
  return pricing.model.convCost(blocks * tilesOfBlock(lanes), pixels, type) +
         pricing.model.vectorCost(steps, type) +
         costOfFeed(feed, images * y.blocks() * x.blocks() * inputRows(lanes), pricing);
}

Value PixelBlocks::weightsFor(OpBuilder &builder, const TapRun &lines,
                              const TapRun &columns) const {
  const ConvLanes &lanes = weights.lanes;
  Location loc = conv.getLoc();
  RankedTensorType type = typeOf(weights.trained);
  int64_t filters = lanes.groupOutputs, channels = lanes.groupInputs;
  int64_t height = lines.blocks.size(), width = columns.blocks.size();
  int64_t down = std::ssize(lines.offsets), across = std::ssize(columns.offsets);
  Value picked = builder.createOrFold<PixelMapOp>(
      loc, type.clone({filters, height * down, width * across, channels}), weights.trained,
      sequence(filters), lines.taps, columns.taps, static_cast<double>(conv.getWeightZp()));
  Value packed = builder.createOrFold<RelayoutOp>(
      loc, type.clone({filters, height, width, down * across * channels}), picked,
      Relayout::transpose({filters, height, down, width, across, channels}, {0, 1, 3, 2, 4, 5}));
  std::vector<int32_t> inputs(y.block() * x.block() * lanes.inputs.size(), ChannelMap::filler);
  for (int64_t pixel = 0; pixel < down * across; ++pixel) {
    int64_t place = lines.offsets[pixel / across] * x.block() + columns.offsets[pixel % across];
    for (auto [lane, channel] : llvm::enumerate(lanes.inputs))
      if (channel != ChannelMap::filler)
        inputs[place * lanes.inputs.size() + lane] =
            static_cast<int32_t>(pixel * channels + channel);
  }
  return builder.createOrFold<ArrangeWeightsOp>(
      loc, type.clone({std::ssize(lanes.outputs), height, width, std::ssize(inputs)}), packed,
      lanes.outputs, inputs, 1, conv.getWeightZp());
}

/// A conv cannot skip inputs. So all are padded to start as early as the last, and to end as late
/// as the first, and the outputs too many are dropped.
Value PixelBlocks::createPhase(OpBuilder &builder, Value blocks, int64_t line, int64_t column,
                               ArrayRef<Operation *> epilogue) const {
  SmallVector<TapRun> down = y.runsOf(line), across = x.runsOf(column);
  int64_t top = down.back().blocks.begin, left = across.back().blocks.begin;
  int64_t bottom = down.front().blocks.end, right = across.front().blocks.end;
  auto sized = [&](Value like, int64_t height, int64_t width) {
    return typeOf(like).clone({shapeOf(like)[0], height, width, channelsOf(like)});
  };
  RankedTensorType type = sized(conv, y.blocks() + top - bottom + 1, x.blocks() + left - right + 1);
  Value sum;
  for (const TapRun &lines : down) {
    for (const TapRun &columns : across) {
      std::array<int64_t, 2> ones = {1, 1};
      std::array<int64_t, 4> pad = {top - lines.blocks.begin, lines.blocks.end - bottom,
                                    left - columns.blocks.begin, columns.blocks.end - right};
      Value part = createLike<GroupedConvOp>(builder, conv, type, blocks,
                                             weightsFor(builder, lines, columns),
                                             sum ? Value() : conv.getBias(), 1, ones, ones, pad,
                                             conv.getInputZp(), conv.getWeightZp());
      sum = !sum ? part
                 : createLike<ElementwiseOp>(builder, conv, type, ElementwiseKind::Add,
                                             ValueRange{sum, part});
    }
  }
  for (Operation *step : epilogue) {
    Operation *copy = builder.clone(*step);
    copy->setOperand(0, sum);
    sum = copy->getResult(0);
    sum.setType(type.clone(elementOf(sum)));
  }
  return builder.createOrFold<PixelMapOp>(
      conv.getLoc(), sized(sum, y.phaseOutputs(), x.phaseOutputs()), sum, sequence(shapeOf(sum)[0]),
      sequence(y.phaseOutputs(), top), sequence(x.phaseOutputs(), left));
}

void PixelBlocks::apply(const Feed &feed) {
  SmallVector<Operation *> epilogue = fusedEpilogueOf(conv);
  Value result = (epilogue.empty() ? conv.getOperation() : epilogue.back())->getResult(0);
  Value blocks = unrollFeed(conv, feed, {y.window(), x.window()}, {y.blocks(), x.blocks()});
  OpBuilder builder(result.getDefiningOp());
  auto join = [&](int64_t axis, int64_t count, auto partAt) {
    auto parts = llvm::map_to_vector(sequence(count), partAt);
    return builder.createOrFold<PixelConcatOp>(
        conv.getLoc(), withSize(parts.front(), axis, count * shapeOf(parts.front())[axis]), parts,
        axis);
  };
  Value all = join(1, y.phases, [&](int64_t line) {
    return join(2, x.phases, [&](int64_t column) {
      return createPhase(builder, blocks, line, column, epilogue);
    });
  });
  auto interleave = [](const PackedAxis &axis) {
    return llvm::map_to_vector(sequence(axis.outputs), [&](int64_t output) {
      return static_cast<int32_t>(output % axis.phases * axis.phaseOutputs() +
                                  output / axis.phases);
    });
  };
  result.replaceAllUsesWith(builder.createOrFold<PixelMapOp>(conv.getLoc(), result.getType(), all,
                                                             sequence(shapeOf(all)[0]),
                                                             interleave(y), interleave(x)));
  for (Operation *step : llvm::reverse(epilogue))
    step->erase();
  conv.erase();
}

} // namespace

bool packPixels(GroupedConvOp conv, const Feed &feed, double costToBeat, const Pricing &pricing,
                const Decisions &decisions) {
  int64_t lanes = pricing.target.lanes;
  auto isHuge = [&](const WindowAxis &axis) {
    return std::max(axis.stride, axis.dilation) > lanes;
  };
  if (llvm::any_of(conv.getWindow(), isHuge))
    return false;
  std::optional<PixelBlocks> best;
  for (int64_t lines = 1; lines <= std::min(mostPhases, shapeOf(conv)[1]); ++lines)
    for (int64_t columns = 1; columns <= std::min(mostPhases / lines, shapeOf(conv)[2]);
         ++columns) {
      PixelBlocks packing(conv, lines, columns);
      // Blocks of one pixel are the conv as it is.
      bool packs = lines * columns * llvm::product_of(conv.getStride()) > 1;
      if (double cost = packing.cost(feed, pricing); packs && cost < costToBeat) {
        costToBeat = cost;
        best.emplace(std::move(packing));
      }
    }
  if (decisions && best)
    decisions.passed(
        conv.getLoc(),
        llvm::formatv(
            "the host puts {0} pixels side by side, which leaves {1:F1} tiles for an output pixel",
            best->describe(), best->tiles(lanes))
            .str());
  if (best)
    best->apply(feed);
  return best.has_value();
}

} // namespace accel::layout
