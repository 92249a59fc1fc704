// Turns a plan into instructions.
#ifndef ACCEL_LIB_SCHEDULE_EMIT_H
#define ACCEL_LIB_SCHEDULE_EMIT_H

#include "StreamBuilder.h"

#include <map>
#include <memory>

namespace accel::schedule {

/// Nothing if the plan takes more than `mostInstructions`.
std::optional<Stream> emitPlan(const Graph &graph, const Plan &plan, int64_t mostInstructions);

/// Emits the tiles of one layer, in order.
class LayerEmitter {
public:
  LayerEmitter(StreamBuilder &builder, const Stage::Member &member)
      : builder(builder), graph(builder.graph), index(member.layer), layer(graph.layers[index]),
        output(graph.outputOf(layer)), tiling(member.tiling) {}
  virtual ~LayerEmitter() = default;

  /// How often the layer goes over the tiles of a stripe.
  virtual size_t countPasses() const { return 1; }
  virtual void startPass(size_t /*pass*/, Interval /*stripe*/) {}
  /// Emits the rows of this pass, for these pixels of the layer's domain.
  virtual void emitTile(Interval lines, Interval columns) = 0;

protected:
  /// The scratchpad address of `size` bytes of parameters. Unless they are held from an earlier
  /// tile, `load` is called to bring them there. `key` tells the layer's blocks apart.
  int64_t place(int64_t key, int64_t size, llvm::function_ref<void(int64_t)> load);
  /// Later tiles load their parameters again.
  void dropHeld();
  /// Loads a block from DRAM, where it stands once.
  int64_t placeBlock(int64_t key, const ParameterBlock &block, int64_t size);
  /// Points the parameters of a template at those of `rows`.
  void bindParameters(isa::Operation &operation, Interval rows);
  /// Gives a depthwise conv or a pool the window and the input for `section` of its output, which
  /// lies in one image of `imageLines` lines.
  void bindWindow(isa::Operand &input, isa::Window &window, const Section &section,
                  int32_t imageLines);
  /// Gives `operation` its parameters and `section` of the output to write, and appends it.
  void finish(isa::Operation operation, const Section &section);

  /// Some output rows in chunks, cut wherever an input goes from one segment to the next.
  llvm::SmallVector<Interval> chunksWithinSegments(Interval rows) const;
  llvm::SmallVector<Interval> chunksWithinSegments() const {
    return chunksWithinSegments({0, rowsOf(graph, layer)});
  }

  StreamBuilder &builder;
  const Graph &graph;
  int32_t index;
  const Layer &layer;
  const Tensor &output;
  const Tiling &tiling;

private:
  std::map<int64_t, int64_t> inDram, held;
  std::optional<int64_t> heldBuffer;
  int64_t heldBytes = 0;
};

std::unique_ptr<LayerEmitter> makeConvEmitter(StreamBuilder &builder, const Stage::Member &member);
/// For lane-wise layers and selects.
std::unique_ptr<LayerEmitter> makeVectorEmitter(StreamBuilder &builder,
                                                const Stage::Member &member);
/// For a depthwise conv of which the matrix unit has a share.
std::unique_ptr<LayerEmitter> makeSharedEmitter(StreamBuilder &builder,
                                                const Stage::Member &member);
std::unique_ptr<LayerEmitter> makeMoveEmitter(StreamBuilder &builder, const Stage::Member &member);

} // namespace accel::schedule

#endif // ACCEL_LIB_SCHEDULE_EMIT_H
