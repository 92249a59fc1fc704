#include "Shares.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace mlir;

namespace accel::partition {

static bool poolsWholeImages(const Layer &layer) {
  auto pool = dyn_cast<PoolOp>(layer.root);
  return pool && pool.getKernel() == shapeOf(pool.getInput()).slice(1, 2) &&
         llvm::all_of(pool.getPad(), [](int64_t pad) { return pad == 0; });
}

/// A result in f16 or bf16 is already rounded, so it is no partial sum.
static bool hasWideSums(const Layer &layer) {
  ElementType type = elementTypeOf(layer.root->getResult(0));
  return type != ElementType::F16 && type != ElementType::BF16;
}

static bool fits(const Layer &layer, const Split &split) {
  Operation *op = layer.root;
  bool byInputs = split.kind == Split::Kind::Inputs;
  if (byInputs && !(hasWideSums(layer) &&
                    (llvm::isa<GroupedConvOp>(op)
                         ? !split.cutsPixels()
                         : poolsWholeImages(layer) && !split.cutsChannels() && split.grid[0] == 1)))
    return false;
  if (split.cutsPixels() && !llvm::isa<SplittableOpInterface>(op))
    return false;
  // A part must read some pixel that is not padding.
  for (auto [parts, window] : llvm::zip(llvm::drop_begin(split.grid), layer.window))
    if (parts > 1 && std::max(window.padBefore, window.padAfter) >= window.extent())
      return false;
  Box box = boxOf(byInputs ? op->getOperand(0) : layer.result);
  return llvm::all_of(llvm::seq(3), [&](int axis) { return split.grid[axis] <= box[axis].size(); });
}

SmallVector<Split> possibleSplits(const Layer &layer, int32_t cores) {
  SmallVector<Split> splits = {Split{}};
  // A conv's second operand is weights that the machine computes.
  bool splitsChannels = layer.isChannelwise || (layer.isConv() && layer.operands.size() == 1);
  if (layer.isInput() || cores == 1 ||
      (!splitsChannels && !llvm::isa<SplittableOpInterface>(layer.root)))
    return splits;
  splits.push_back({Split::Kind::Replicated});
  SmallVector<int32_t> divisors = llvm::filter_to_vector(
      llvm::seq_inclusive(1, cores), [&](int32_t parts) { return cores % parts == 0; });
  for (int32_t images : divisors)
    for (int32_t lines : divisors)
      for (int32_t columns : divisors) {
        int32_t parts = images * lines * columns;
        // Lines are what stripes follow, so columns are cut only as well, or on a wide tensor.
        ArrayRef<int64_t> shape = shapeOf(layer.root->getOperand(0));
        if (cores % parts != 0 || (columns > lines && shape[2] <= shape[1]))
          continue;
        for (Split::Kind kind : {Split::Kind::Outputs, Split::Kind::Inputs})
          if (Split split = {kind, {images, lines, columns, cores / parts}};
              (splitsChannels || (parts == cores && kind == Split::Kind::Outputs)) &&
              fits(layer, split))
            splits.push_back(split);
      }
  return splits;
}

/// Cuts `value` along `grid`, axis by axis, in proportion to the cores' clocks.
static SmallVector<Extent, 0> cut(const Network &network, Value value,
                                  const std::array<int32_t, 4> &grid, ArrayRef<int32_t> cores) {
  auto speed = [&](size_t first, size_t count) {
    return llvm::sum_of(llvm::map_range(cores.slice(first, count), [&](int32_t core) {
      return network.target.deviceOf(core).clockHz;
    }));
  };
  SmallVector<Extent, 0> extents(cores.size());
  auto used = static_cast<size_t>(llvm::product_of(grid));
  for (size_t core = 0; core < used; ++core) {
    size_t group = used;
    for (size_t axis = 0; axis < 4; ++axis) {
      size_t first = core / group * group, part = group / grid[axis],
             before = (core - first) / part * part;
      double size = axis == 3 ? network.rowsOf(value) : static_cast<double>(shapeOf(value)[axis]);
      auto boundary = [&](size_t count) {
        return static_cast<int32_t>(std::lround(size * speed(first, count) / speed(first, group)));
      };
      Interval range = {boundary(before), boundary(before + part)};
      if (axis == 3)
        extents[core].rows = llvm::to_vector(llvm::seq(range.begin, range.end));
      else
        extents[core].box[axis] = range;
      group = part;
    }
  }
  return extents;
}

Shares sharesOf(const Network &network, const Layer &layer, const Split &split,
                ArrayRef<int32_t> cores) {
  Shares shares(cores.size());
  bool byInputs = split.kind == Split::Kind::Inputs;
  // Every core adds up a pool's partial results, which are few.
  bool everywhere = split.kind == Split::Kind::Replicated || (byInputs && split.cutsPixels());
  SmallVector<Extent, 0> owned(cores.size(), network.whole(layer.result)), summed(cores.size());
  if (!everywhere)
    owned = cut(network, layer.result, split.grid, cores);
  if (byInputs)
    summed = cut(network, layer.root->getOperand(0), split.grid, cores);
  for (auto [share, own, sum] : llvm::zip_equal(shares, owned, summed))
    share = {own, own, sum};
  return shares;
}

Extent needOf(const Network &network, const Layer &layer, const Split &split, const Share &share,
              OpOperand &operand) {
  if (split.kind == Split::Kind::Inputs)
    return share.summed;
  return share.computed.empty() ? Extent{} : network.need(layer, operand, share.computed);
}

std::vector<Shares> layOutShares(const Network &network, PartitionPlan &plan,
                                 function_ref<bool(int32_t, ArrayRef<Box>)> decide) {
  std::vector<Shares> all;
  std::vector<SmallVector<Box>> needed;
  for (auto [layer, split] : llvm::zip_equal(network.layers, plan.splits)) {
    all.push_back(sharesOf(network, layer, split, plan.cores));
    needed.push_back(
        llvm::map_to_vector(all.back(), [](const Share &share) { return share.owned.box; }));
  }
  for (auto index = static_cast<int32_t>(all.size()) - 1; index >= 0; --index) {
    const Layer &layer = network.layers[index];
    Split &split = plan.splits[index];
    if (decide)
      split.recomputesHalo = decide(index, needed[index]);
    for (auto [core, share] : llvm::enumerate(all[index])) {
      if (split.recomputesHalo && !share.owned.empty())
        share.computed.box = needed[index][core];
      for (OpOperand *operand : layer.operands) {
        Extent need = needOf(network, layer, split, share, *operand);
        for (const auto &[source, rows] : network.sourcesOf(operand->get(), need.rows))
          if (plan.splits[source].grid == split.grid)
            needed[source][core] = needed[source][core].hull(need.box);
      }
    }
  }
  return all;
}

std::string describe(const Split &split) {
  if (split.kind == Split::Kind::Replicated)
    return "replicated";
  std::string text;
  auto [images, lines, columns, channels] = split.grid;
  if (split.cutsPixels())
    text = images > 1 ? llvm::formatv("spatial {0}x{1}x{2}", images, lines, columns).str()
                      : llvm::formatv("spatial {0}x{1}", lines, columns).str();
  if (split.cutsChannels())
    text += llvm::formatv("{0}channel {1}", text.empty() ? "" : ", ", channels);
  if (split.kind == Split::Kind::Inputs)
    text += ", by inputs";
  if (split.recomputesHalo)
    text += ", halo recomputed";
  return text.empty() ? "one core" : text;
}

} // namespace accel::partition
