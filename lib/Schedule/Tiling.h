// How one layer is cut into instructions.
#ifndef ACCEL_LIB_SCHEDULE_TILING_H
#define ACCEL_LIB_SCHEDULE_TILING_H

#include "Geometry.h"
#include "accel/Target/Tuning.h"

namespace accel::schedule {

struct TilingLimits {
  /// The most lines that the layer does at a time.
  int32_t lines = 1;
  /// The size of the pieces in which weights, and feature maps that live in DRAM, pass through.
  int64_t pieceBytes = 0;
  /// Cuts the rows finely, so that the next layer can start on the first of them.
  bool pipelineRows = false;
  /// Loads a conv's input anew for each instruction, rather than once for each tile.
  bool streamInput = false;
  /// If not zero, a conv's tiles have no more pixels, and are shaped for a small halo.
  int32_t pixels = 0;
  /// Lets one chunk fill the accumulators, although the next must then wait for its drain.
  bool fillsAccumulators = false;
  const tuning::Style *style = tuning::styles.data();

  bool operator==(const TilingLimits &) const = default;
};

/// A tile is `lines` x `columns` pixels, and is done in chunks of `rows` rows.
struct Tiling {
  int32_t lines = 1;
  int32_t columns = 1;
  int32_t rows = 1;
  TilingLimits limits;
  /// So many bytes of weights and parameters stay in the scratchpad from one tile to the next.
  int64_t heldBytes = 0;
  /// If not zero, a conv goes over the tiles of a stripe once for every so many output rows, and
  /// holds the weights of those only.
  int32_t passRows = 0;
  /// Loads the input once for all tiles and passes of a stripe.
  bool holdsInput = false;
  /// The share of a depthwise conv that the matrix unit does, as diagonal tiles.
  double matrixShare = 0;
  /// From this line on, the matrix unit has nothing else to do.
  int32_t tailLine = INT32_MAX;
  /// So many of a conv's first output rows take their input in parts, as the parts become ready.
  int32_t eagerRows = 0;

  int64_t pixels() const { return int64_t{lines} * columns; }
  int64_t tilesIn(const Tensor &domain) const {
    return int64_t{ceilDiv(domain.lines(), lines)} * ceilDiv(domain.width, columns);
  }
  bool operator==(const Tiling &) const = default;
};

Tiling chooseTiling(const Graph &graph, const Layer &layer, const TilingLimits &limits);

/// The accumulator rows that one chunk of a conv may fill, so that the next can run beside it.
int64_t accumulatorSlot(const Graph &graph, const Layer &layer);

/// The layer's instruction, if it is a depthwise conv that the matrix unit could help with.
const isa::Depthwise *sharableDepthwise(const Graph &graph, const Layer &layer);
/// The bytes of one weight tile of a conv.
int64_t tileBytes(const Graph &graph, const Conv &conv);
/// The bytes of the parameters of `rows` output rows, a conv's weights apart.
int64_t parameterBytes(const Layer &layer, int32_t rows);
/// The bytes of one row of the block of `input` that a tile reads through `window`.
int64_t inputBlockBytes(const Graph &graph, const Input &input, const isa::Window &window,
                        const Tiling &tiling);

/// The work of one `Matmul`.
struct Product {
  Interval outputRows;
  int32_t groups = 1;
  /// The rows of the layer's input, for all groups.
  Interval inputRows;
  Interval tapsY, tapsX;
  bool accumulate = false;

  int32_t groupInputRows() const { return inputRows.size() / groups; }
  int64_t tiles() const {
    return int64_t{outputRows.size()} * groupInputRows() * tapsY.size() * tapsX.size();
  }
};

/// The products that give `rows` of a conv: every live tile once, and no other.
std::vector<Product> productsOf(const Graph &graph, const Layer &layer, const Tiling &tiling,
                                Interval rows);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_TILING_H
