// A block as the channel passes see it: nodes that each have one layout, joined by maps and convs.
#ifndef ACCEL_TRANSFORMS_CHANNELGRAPH_H
#define ACCEL_TRANSFORMS_CHANNELGRAPH_H

#include "Layout.h"
#include "accel/Dialect/Accel/Queries.h"

#include "llvm/ADT/BitVector.h"

namespace accel::layout {

/// Indices into a `ChannelGraph`.
using NodeId = int32_t;
using ReadId = int32_t;
using ConvId = int32_t;

/// In place of a node, for a value that the host provides in any layout.
inline constexpr NodeId fromHost = -1;

/// Channels that have one layout. They are numbered as they are in the IR before the pass.
struct Node {
  enum class Kind : uint8_t {
    Tensors,   ///< The results of convs and of the per-channel ops that tie them together.
    ConvInput, ///< What a conv reads. Its weights can take the channels in any order.
    HostInput, ///< What a foreign op, the host or the function's caller reads.
  };
  Kind kind = Kind::Tensors;
  /// The channels that reach a result. A layout may leave the others out.
  llvm::BitVector live;
  /// Whether it must keep the layout that it has.
  bool pinned = false;

  /// The ops whose results it lays out.
  llvm::SmallVector<mlir::Operation *> ops;
  /// Their operands that have a constant, a bias or a weight for each channel.
  llvm::SmallVector<mlir::OpOperand *> parameters;
  /// The vector steps that they spend on each row, and the narrowest type among them.
  int64_t stepsPerRow = 0;
  ElementType type = ElementType::I64;

  llvm::SmallVector<ReadId, 2> readsIn, readsOut;
  /// The convs that write a `Tensors` node, or read a `ConvInput`.
  llvm::SmallVector<ConvId, 2> convs;

  int64_t channels() const { return live.size(); }
  std::vector<int32_t> liveChannels() const;
};

/// The way of a value into a node. It stands for all the maps that the value came through.
struct Read {
  llvm::SmallVector<mlir::OpOperand *, 1> uses;
  /// The first op of the block that needs the value.
  mlir::Operation *firstUser = nullptr;
  /// The last of those maps, if there is one.
  mlir::Operation *map = nullptr;

  /// The values behind the maps, and their nodes.
  llvm::SmallVector<mlir::Value, 2> inputs;
  llvm::SmallVector<NodeId, 2> sources;
  NodeId target = 0;
  /// For each channel of the target, a channel of an input. Its operand is -1 if none is needed.
  std::vector<ChannelMap::Source> channels;
  /// Whether it takes one input's channels as they are.
  bool isDirect = false;

  int64_t pixels = 0;
  ElementType type = ElementType::I8;

  /// `channels` as a map. The inputs must still have the types that they had.
  ChannelMap getOriginalMap() const;
};

struct Conv {
  /// A node, and its channels in each trained group, in their trained order.
  struct Side {
    NodeId node = 0;
    Groups groups;
  };

  GroupedConvOp op;
  ConvLanes lanes;
  Side input, output;
  /// Whether it must keep the lanes that it has.
  bool pinned = false;
  int64_t taps = 1;
  int64_t pixels = 0;
  ElementType type = ElementType::I8;

  bool isGrouped() const { return lanes.groups > 1; }
  const Side &sideAt(NodeId node) const { return node == input.node ? input : output; }
  /// How many groups fit side by side in a tile; 1 if they are wider than half a row.
  int64_t groupsPerTile(int64_t rowLanes) const {
    return std::max<int64_t>(1, rowLanes / std::max(lanes.groupInputs, lanes.groupOutputs));
  }
};

/// What becomes of a conv whose weights the machine computes.
enum class ComputedWeights : uint8_t { Arrange, Pin };

struct ChannelGraph {
  /// First erases the block's unused `accel` ops.
  static ChannelGraph build(mlir::Block &block, ComputedWeights computedWeights);

  mlir::Block *block = nullptr;
  std::vector<Node> nodes;
  /// Both are in the order of the block.
  std::vector<Read> reads;
  std::vector<Conv> convs;
};

/// Whether `op` is a channel map, of any of the three kinds, on feature maps.
bool mapsFeatures(mlir::Operation *op);

} // namespace accel::layout

#endif // ACCEL_TRANSFORMS_CHANNELGRAPH_H
